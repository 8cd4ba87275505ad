//! A game that is given by its misère canonical form.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::text::{Text, abridge};
use grundy_core::{Budget, Result};
use grundy_engine::misere::forms::{Form, Forms};
use grundy_engine::ruleset::{Moves, Ruleset};
use hashbrown::HashMap;

use crate::game::{
    Builder, Context, Definition, Description, Facts, Game, GameInfo, Method, Request, Step,
    Valued, Values,
};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "form",
    usage: "form:FORM [FORM...]",
    summary: "any game, by its misère form or by nested lists of its options",
    rules: "The game is written as its form is printed, as in `*[2#0]`, or as a list of its options, as in `{{2},0}`, where \
            a number is a Nim heap. It is first simplified, which changes no outcome in either convention. Position words are \
            forms that play has reached, and with none it is at the start.",
    example: "'form:{{2},0}'",
    credit: "Grundy and Smith; Conway",
    build,
};

/// A form with all that can follow it.
struct Tree {
    text: String,
    value: u32,
    options: Vec<Part>,
}

#[derive(Clone)]
struct Part(Arc<Tree>);

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        self.0.text == other.0.text
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.text.hash(hasher);
    }
}

fn read(word: Text<'_>, budget: &Budget) -> Result<Part> {
    fn grow(
        forms: &mut Forms,
        form: Form,
        known: &mut HashMap<Form, Part>,
        budget: &Budget,
    ) -> Result<Part> {
        if !known.contains_key(&form) {
            let options = forms[form]
                .options
                .clone()
                .iter()
                .map(|&option| grow(forms, option, known, budget))
                .collect::<Result<_>>()?;
            known.insert(
                form,
                Part(Arc::new(Tree {
                    text: forms.print(form, budget)?,
                    value: forms[form].genus.value,
                    options,
                })),
            );
        }
        Ok(known[&form].clone())
    }
    let mut forms = Forms::default();
    let form = forms.read(word, budget)?;
    grow(&mut forms, form, &mut HashMap::new(), budget)
}

fn build(request: &Request<'_>) -> Result<Game> {
    let start = read(request.required("a form")?, request.budget)?;
    let (name, facts) = (
        format!("form:{}", start.0.text),
        Facts { keeps_commas: true, digits_draw: true, ..Facts::default() },
    );
    Ok(Game::new(name, Builder::new(Given(start), facts).values()))
}

struct Given(Part);

impl Ruleset for Given {
    type Position = Part;

    fn moves(&self, part: &Part, moves: &mut Moves<Part>) -> Result<()> {
        part.0.options.iter().try_for_each(|option| moves.push(option.clone()))
    }
}

impl Definition<Part> for Given {
    fn read(&self, words: &[Text<'_>], _: Text<'_>) -> Result<Vec<Part>> {
        if words.is_empty() {
            return Ok(vec![self.0.clone()]);
        }
        words.iter().map(|&word| read(word, &word.budget())).collect()
    }

    fn write(&self, parts: &[Part]) -> Vec<String> {
        parts.iter().map(|part| part.0.text.clone()).collect()
    }

    fn describe(&self, parts: &[Part], step: &Step<Part>) -> Description {
        Description::new(format!(
            "move from {} to {}",
            abridge(&parts[step.index].0.text),
            abridge(&step.to[0].0.text)
        ))
    }
}

impl Values<Part> for Given {
    fn value(&self, part: &Part, _: &mut Context<'_>) -> Result<Option<Valued>> {
        Ok(Some((Nat::from(part.0.value).into(), Method::Theorem("mex"))))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_search() {
        for line in
            ["form:{{2},0}", "form:*[2[#2#]] + kayles 3", "form:*[[2],1] *[2#] 3", "form:*[2[#-2]]"]
        {
            crate::testing::Checker::default().check(line);
        }
    }
}
