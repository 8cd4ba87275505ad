//! Text into clauses of syntax trees. Names mean nothing yet.

use grundy_core::syntax::{Dialect, Form, Kind, Parser, Qualifier, Tree};
use grundy_core::text::Text;
use grundy_core::{Error, Result};

/// The most names in a state.
pub(crate) const MAX_ARITY: usize = 32;
/// The most parts that a result writes out, and the most definitions.
pub(crate) const MAX_ITEMS: usize = 256;

pub(crate) struct Syntax<'a> {
    pub(crate) definitions: Vec<Definition<'a>>,
    pub(crate) state: State<'a>,
    pub(crate) clauses: Vec<ClauseSyntax>,
    /// The state and the clauses on one line, with no comments.
    pub(crate) line: String,
}

/// A `let`.
pub(crate) struct Definition<'a> {
    pub(crate) name: Text<'a>,
    /// Only a function has them.
    pub(crate) arguments: Option<Vec<Text<'a>>>,
    pub(crate) body: Tree,
    /// All of it after the `let`, on one line.
    pub(crate) line: String,
}

pub(crate) struct State<'a> {
    pub(crate) names: Vec<Text<'a>>,
    /// Whether the last name has a star, and so stands for any further numbers.
    pub(crate) has_rest: bool,
}

pub(crate) struct ClauseSyntax {
    /// `None` for `win`.
    pub(crate) result: Option<Tree>,
    pub(crate) qualifiers: Vec<Qualifier>,
}

impl State<'_> {
    pub(crate) fn spelling(&self) -> String {
        let mut names: Vec<String> =
            self.names.iter().map(|name| name.as_str().to_owned()).collect();
        if let Some(last) = names.last_mut().filter(|_| self.has_rest) {
            last.insert(0, '*');
        }
        names.join(",")
    }
}

pub(crate) fn read(text: Text<'_>) -> Result<Syntax<'_>> {
    let mut reader = Reader { parser: Parser::new(text, Dialect::Rules)? };
    read_all(&mut reader).map_err(|error| reader.unclosed_bracket().unwrap_or(error))
}

fn read_all<'a>(reader: &mut Reader<'a>) -> Result<Syntax<'a>> {
    let mut definitions = Vec::new();
    reader.skip_separators();
    while reader.parser.eat("let") {
        reader.refuse_beyond(definitions.len(), MAX_ITEMS, "parameters and functions")?;
        definitions.push(reader.definition()?);
        reader.end_clause("`;`")?;
    }
    let start = reader.parser.at;
    let state = reader.state()?;
    let head = reader.spelling(start);
    let (mut clauses, mut spellings) = (Vec::new(), Vec::new());
    while clauses.is_empty() || reader.parser.peek().kind != Kind::End {
        reader.skip_line_ends();
        let start = reader.parser.at;
        let result = reader.result(state.names.len() > 1 || state.has_rest)?;
        clauses.push(ClauseSyntax { result, qualifiers: reader.parser.qualifiers()? });
        spellings.push(reader.spelling(start));
        reader.end_clause("`for`, `if` or `;`")?;
        reader.skip_repeated_state(&state)?;
    }
    Ok(Syntax { definitions, state, clauses, line: format!("{head} {}", spellings.join("; ")) })
}

struct Reader<'a> {
    parser: Parser<'a>,
}

impl<'a> Reader<'a> {
    fn here(&self) -> Text<'a> {
        self.parser.text(&self.parser.peek().span)
    }

    /// A missing bracket is often noticed only at the end of its clause, so there the error points at its partner.
    fn unclosed_bracket(&mut self) -> Option<Error> {
        if !matches!(self.parser.peek().kind, Kind::End | Kind::Symbol(";")) {
            return None;
        }
        let (end, mut open) = (std::mem::take(&mut self.parser.at), Vec::new());
        while self.parser.at < end {
            match self.here().as_str() {
                "(" | "[" => open.push(self.here()),
                ")" | "]" => drop(open.pop()),
                _ => {}
            }
            self.parser.advance();
        }
        open.pop().map(|bracket| {
            let partner = if bracket.as_str() == "(" { ")" } else { "]" };
            bracket.error(format!("this bracket is never closed: a `{partner}` is missing"))
        })
    }

    fn skip_line_ends(&mut self) {
        while self.parser.peek().kind == Kind::LineEnd {
            self.parser.advance();
        }
    }

    fn skip_separators(&mut self) {
        self.skip_line_ends();
        while self.parser.eat(";") {
            self.skip_line_ends();
        }
    }

    fn end_clause(&mut self, expected: &str) -> Result<()> {
        if matches!(self.parser.peek().kind, Kind::LineEnd | Kind::End | Kind::Symbol(";")) {
            self.skip_separators();
            return Ok(());
        }
        let error = self.parser.expected(expected);
        Err(match self.here().as_str() {
            "else" => error.with_hint("put `A if C else B` in parentheses"),
            "," => error.with_hint("separate moves with `;`, and write a split as `[a, b]`"),
            _ => error,
        })
    }

    /// The tokens from number `start` up to here, with one space wherever there was a gap.
    fn spelling(&mut self, start: usize) -> String {
        let end = std::mem::replace(&mut self.parser.at, start);
        let (mut spelling, mut last) = (String::new(), None);
        while self.parser.at < end {
            let token = self.parser.advance();
            if token.kind == Kind::LineEnd {
                continue;
            }
            if last.replace(token.span.end).is_some_and(|last| last < token.span.start) {
                spelling.push(' ');
            }
            spelling += match token.kind {
                Kind::Symbol(symbol) => symbol,
                _ => self.parser.text(&token.span).as_str(),
            };
        }
        spelling
    }

    fn name(&mut self) -> Result<Text<'a>> {
        if self.parser.peek().kind != Kind::Name {
            return Err(self.parser.expected("a name"));
        }
        self.parser.advance();
        Ok(self.parser.taken())
    }

    fn refuse_beyond(&self, count: usize, limit: usize, what: &str) -> Result<()> {
        if count < limit {
            Ok(())
        } else {
            Err(self.here().error(format!("the limit is {limit} {what}")))
        }
    }

    fn definition(&mut self) -> Result<Definition<'a>> {
        let (start, name, mut arguments) = (self.parser.at, self.name()?, None);
        if self.parser.eat("(") {
            let names = arguments.insert(Vec::new());
            while !self.parser.sees(")") && (names.is_empty() || self.parser.eat(",")) {
                self.refuse_beyond(names.len(), MAX_ARITY, "arguments of a function")?;
                names.push(self.name()?);
            }
            self.parser.expect(")")?;
        }
        self.parser.expect("=")?;
        let body = self.parser.conditional()?;
        if self.parser.sees(",") || self.parser.sees("..") {
            let hint = "write a list in brackets, as in `[2, 7]`, and a range as in `range(1, 8)`";
            return Err(self.parser.expected("`;`").with_hint(hint));
        }
        Ok(Definition { name, arguments, body, line: self.spelling(start) })
    }

    /// Reads the names of the state, and the arrow.
    fn state(&mut self) -> Result<State<'a>> {
        let advise = |error: Error| match error.hint() {
            Some(_) => error,
            None => {
                error.with_hint("rules start with the state, as in `n ->`, `(a,b) ->` or `(*h) ->`")
            }
        };
        let (enclosed, mut names, mut has_rest) = (self.parser.eat("("), Vec::new(), false);
        while names.is_empty() || self.parser.eat(",") && !has_rest {
            self.refuse_beyond(names.len(), MAX_ARITY, "numbers in a state")?;
            has_rest = self.parser.eat("*");
            names.push(self.name().map_err(advise)?);
        }
        if has_rest && self.parser.peek().kind == Kind::Name {
            return Err(self.here().error("the name with a star must be the last of the state"));
        }
        if enclosed {
            self.parser.expect(")").map_err(advise)?;
        }
        let arrow = self.here();
        if self.parser.eat("=") && self.parser.sees(">") {
            return Err(advise(arrow.through(self.here()).error("the arrow is written `->`")));
        } else if arrow.as_str() == "=" {
            return Err(advise(arrow.error("expected `->`, not `=`")));
        }
        self.parser.expect("->").map_err(advise)?;
        Ok(State { names, has_rest })
    }

    /// A later clause may start with the state again.
    fn skip_repeated_state(&mut self, state: &State<'_>) -> Result<()> {
        let (start, first) = (self.parser.at, self.here());
        if self.parser.sees("let") {
            return Err(first.error("a `let` must come before the state and its arrow"));
        }
        let mut ahead = std::iter::repeat_with(|| self.parser.advance().kind);
        let after =
            ahead.find(|kind| !matches!(kind, Kind::Name | Kind::Symbol("(" | "," | "*" | ")")));
        self.parser.at = start;
        if after == Some(Kind::Symbol("->")) && self.state()?.spelling() != state.spelling() {
            return Err(first
                .error(format!("every clause must have the same state, `{}`", state.spelling())));
        }
        Ok(())
    }

    /// Reads what a move leaves, or `None` for `win`. A tuple needs no parentheses here.
    fn result(&mut self, is_tuple: bool) -> Result<Option<Tree>> {
        if self.parser.eat("win") {
            return Ok(None);
        }
        let mut items = vec![self.parser.expression()?];
        while is_tuple
            && !matches!(items[0].form, Form::Tuple(_) | Form::List(_))
            && self.parser.eat(",")
        {
            items.push(self.parser.expression()?);
        }
        let span = items[0].span.start..items[items.len() - 1].span.end;
        Ok(if items.len() == 1 {
            items.pop()
        } else {
            Some(Tree { form: Form::Tuple(items), span })
        })
    }
}
