//! Forms in Conway's notation, such as `*[2#0]`.

use std::cmp::Ordering;

use grundy_core::{Budget, Error, Result};

use super::{Form, Forms};

const MAX_LENGTH: usize = 1 << 20;

/// A Nim heap or a list of options, and what is then done to it.
#[derive(Clone)]
pub(super) struct Term {
    base: String,
    is_list: bool,
    subscript: String,
}

fn numeral(size: u32) -> String {
    if size < 10 { size.to_string() } else { format!("&{size};") }
}

impl Term {
    fn text(&self, is_whole: bool) -> String {
        let Self { base, is_list, subscript } = self;
        let base = if *is_list && !(is_whole && subscript.is_empty()) {
            format!("({base})")
        } else {
            base.clone()
        };
        if subscript.bytes().all(|mark| mark == b'#') {
            base + subscript
        } else {
            format!("{base}[{subscript}]")
        }
    }
}

impl Forms {
    pub fn print(&mut self, form: Form, budget: &Budget) -> Result<String> {
        Ok(format!("*[{}]", self.term(form, budget)?.text(true)))
    }

    fn term(&mut self, form: Form, budget: &Budget) -> Result<Term> {
        if let Some(known) = self.terms.get(&form) {
            return Ok(known.clone());
        }
        let term = match (self[form].heap, self.derivation(form, budget)?) {
            (Some(size), _) => {
                Term { base: numeral(size), is_list: false, subscript: String::new() }
            }
            (_, Some((source, mark))) => self
                .term(source, budget)
                .map(|term| Term { subscript: term.subscript + &mark, ..term })?,
            _ => {
                let mut base = String::new();
                for option in self.ranked_options(form, budget)?.into_iter().rev() {
                    base += &self.term(option, budget)?.text(false);
                    if base.len() > MAX_LENGTH {
                        return Err(Error::out_of_reach(
                            "this form is too long to print, with over a million characters",
                        ));
                    }
                }
                Term { base, is_list: true, subscript: String::new() }
            }
        };
        self.terms.insert(form, term.clone());
        self.account(128 + term.base.len(), budget).map(|()| term)
    }

    /// An earlier form that gives this one by a mark of the subscript.
    fn derivation(&mut self, form: Form, budget: &Budget) -> Result<Option<(Form, String)>> {
        if self[form].heap.is_some() {
            return Ok(None);
        }
        let (even, birthday) = (self.even(form, budget)?, self[form].birthday);
        for size in (2 + u32::from(even != form)..birthday).step_by(2) {
            let heap = self.heap(size as usize, budget)?;
            if let Some(rest) =
                self.difference(form, heap, budget)?.filter(|&rest| self[rest].birthday < birthday)
            {
                return Ok(Some((rest, numeral(size))));
            }
            let sum = self.sum(form, heap, budget)?;
            if self[sum].birthday < birthday {
                return Ok(Some((sum, format!("-{}", numeral(size)))));
            }
        }
        Ok(match self[form].options[..] {
            _ if even != form => Some((even, "1".to_owned())),
            [only] => Some((only, "#".to_owned())),
            _ => None,
        })
    }

    fn ranked_options(&mut self, form: Form, budget: &Budget) -> Result<Vec<Form>> {
        if !self.ranked.contains_key(&form) {
            let ranked = self.rank(self[form].options.to_vec(), budget)?;
            self.ranked.insert(form, ranked);
        }
        Ok(self.ranked[&form].clone())
    }

    /// Sorts forms from the least up.
    pub(super) fn rank(&mut self, mut forms: Vec<Form>, budget: &Budget) -> Result<Vec<Form>> {
        for &form in &forms {
            let even = self.even(form, budget)?;
            self.ranked_options(even, budget)?;
        }
        forms.sort_by(|&a, &b| self.order(a, b));
        Ok(forms)
    }

    /// Both must have been ranked.
    fn order(&self, a: Form, b: Form) -> Ordering {
        let one = self.heaps[1];
        let partner = |form: Form| {
            if form == Self::ZERO { one } else { self.sums[&[form.min(one), form.max(one)]] }
        };
        let [x, y] = [a, b].map(|form| {
            if self[partner(form)].birthday < self[form].birthday { partner(form) } else { form }
        });
        if x == y {
            return (a != x).cmp(&(b != y));
        }
        let key = |form: Form| {
            (
                self[form].birthday,
                self[form].options.len(),
                self[form].genus.value,
                self[form].genus.exponents[0],
            )
        };
        let first_difference =
            || self.ranked[&x].iter().zip(&self.ranked[&y]).find(|(a, b)| a != b);
        key(x)
            .cmp(&key(y))
            .then_with(|| first_difference().map_or(Ordering::Equal, |(&a, &b)| self.order(a, b)))
    }
}
