//! Text into clauses of syntax trees. Names mean nothing yet.

use grundy_core::syntax::{Dialect, Form, Kind, Level, Parser, Tree};
use grundy_core::text::Text;
use grundy_core::{Error, Result};

/// The most numbers in a state.
const MAX_ARITY: usize = 32;
/// The most loops and conditions in a clause, which bounds the depth of recursion over them.
const MAX_QUALIFIERS: usize = 32;
/// The most parts that a result writes out, and the most parameters.
const MAX_ITEMS: usize = 256;

pub(crate) const SEQUENCE_HINT: &str = "a sequence is `a..b` with both ends included, a list, \
    `divisors(n)`, `prime_factors(n)`, `primes(n)`, `digits(n)` or `bits(n)`";

pub(crate) struct Syntax<'a> {
    pub(crate) parameters: Vec<(Text<'a>, Tree)>,
    pub(crate) state: Vec<Text<'a>>,
    pub(crate) clauses: Vec<ClauseSyntax<'a>>,
    /// The state and the clauses on one line, with no comments.
    pub(crate) line: String,
}

pub(crate) struct ClauseSyntax<'a> {
    /// `None` for `win`.
    pub(crate) result: Option<Vec<TargetSyntax>>,
    pub(crate) qualifiers: Vec<QualifierSyntax<'a>>,
}

pub(crate) struct TargetSyntax {
    pub(crate) state: Vec<Tree>,
    pub(crate) copies: Option<Tree>,
}

pub(crate) enum QualifierSyntax<'a> {
    If(Tree),
    /// `for name in first..bound step step`
    Range {
        name: Text<'a>,
        first: Tree,
        bound: Tree,
        step: Option<Tree>,
    },
    /// `for name in items`
    For {
        name: Text<'a>,
        items: Tree,
    },
}

pub(crate) fn read(text: Text<'_>) -> Result<Syntax<'_>> {
    let mut reader = Reader { parser: Parser::new(text, Dialect::Rules)?, names: Vec::new() };
    let mut parameters = Vec::new();
    reader.skip_separators();
    while reader.parser.eat("let") {
        reader.refuse_beyond(parameters.len(), MAX_ITEMS, "parameters")?;
        let name = reader.name()?;
        reader.parser.expect("=")?;
        parameters.push((name, reader.parser.conditional()?));
        reader.end_clause("`;`")?;
    }
    let start = reader.parser.at;
    let state = reader.state()?;
    reader.names = state.iter().map(|name| name.as_str()).collect();
    let head = reader.spelling(start);
    let (mut clauses, mut spellings) = (Vec::new(), Vec::new());
    while clauses.is_empty() || reader.parser.peek().kind != Kind::End {
        reader.skip_line_ends();
        let start = reader.parser.at;
        clauses.push(reader.clause()?);
        spellings.push(reader.spelling(start));
        reader.end_clause("`for`, `if` or `;`")?;
        reader.skip_repeated_state()?;
    }
    Ok(Syntax { parameters, state, clauses, line: format!("{head} {}", spellings.join("; ")) })
}

struct Reader<'a> {
    parser: Parser<'a>,
    /// Those of the state.
    names: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn here(&self) -> Text<'a> {
        self.parser.text(&self.parser.peek().span)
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

    /// Reads the names of the state, and the arrow.
    fn state(&mut self) -> Result<Vec<Text<'a>>> {
        let advise = |error: Error| match error.hint() {
            Some(_) => error,
            None => error.with_hint("rules start with the state, as in `n ->` or `(a,b) ->`"),
        };
        let (enclosed, mut names) = (self.parser.eat("("), Vec::new());
        while names.is_empty() || self.parser.eat(",") {
            self.refuse_beyond(names.len(), MAX_ARITY, "numbers in a state")?;
            names.push(self.name().map_err(advise)?);
        }
        if enclosed {
            self.parser.expect(")").map_err(advise)?;
        }
        self.parser.expect("->").map_err(advise)?;
        Ok(names)
    }

    /// A later clause may start with the state again.
    fn skip_repeated_state(&mut self) -> Result<()> {
        let (start, first) = (self.parser.at, self.here());
        if self.parser.sees("let") {
            return Err(first.error("a `let` must come before the state and its arrow"));
        }
        let mut ahead = std::iter::repeat_with(|| self.parser.advance().kind);
        let after = ahead.find(|kind| !matches!(kind, Kind::Name | Kind::Symbol("(" | "," | ")")));
        self.parser.at = start;
        if after == Some(Kind::Symbol("->"))
            && !self.state()?.iter().map(|name| name.as_str()).eq(self.names.iter().copied())
        {
            let state = self.names.join(",");
            return Err(first.error(format!("every clause must have the same state, `{state}`")));
        }
        Ok(())
    }

    fn clause(&mut self) -> Result<ClauseSyntax<'a>> {
        let (result, mut qualifiers) = (self.result()?, Vec::new());
        while let Some(qualifier) = self.qualifier(qualifiers.len())? {
            qualifiers.push(qualifier);
        }
        Ok(ClauseSyntax { result, qualifiers })
    }

    /// Reads a loop or a condition, which may stand on a new line, if one comes next.
    fn qualifier(&mut self, count: usize) -> Result<Option<QualifierSyntax<'a>>> {
        let start = self.parser.at;
        self.skip_line_ends();
        if !self.parser.sees("for") && !self.parser.sees("if") {
            self.parser.at = start;
            return Ok(None);
        }
        self.refuse_beyond(count, MAX_QUALIFIERS, "loops and conditions in a clause")?;
        if self.parser.advance().kind == Kind::Symbol("if") {
            return Ok(Some(QualifierSyntax::If(self.parser.expression()?)));
        }
        let name = self.name()?;
        self.parser.expect("in")?;
        let first = self.parser.expression().map_err(|error| self.advise_on_list(error))?;
        if matches!(first.form, Form::List(_) | Form::Call(..)) && !self.parser.sees("..") {
            return Ok(Some(QualifierSyntax::For { name, items: first }));
        }
        self.parser.expect("..").map_err(|error| error.with_hint(SEQUENCE_HINT))?;
        let bound = self.parser.expression()?;
        let step = self.parser.eat("step").then(|| self.parser.expression()).transpose()?;
        Ok(Some(QualifierSyntax::Range { name, first, bound, step }))
    }

    fn result(&mut self) -> Result<Option<Vec<TargetSyntax>>> {
        if self.parser.eat("win") {
            return Ok(None);
        }
        if !self.parser.sees("[") {
            return Ok(Some(vec![TargetSyntax { state: self.next_state(false)?, copies: None }]));
        }
        let mut targets = Vec::new();
        loop {
            let states = self.list(|reader| reader.next_state(true))?;
            let copies = self.parser.eat("*").then(|| self.parser.factor()).transpose()?;
            for state in states {
                self.refuse_beyond(targets.len(), MAX_ITEMS, "parts in a result")?;
                targets.push(TargetSyntax { state, copies: copies.clone() });
            }
            let operator = self.here();
            if !["+", "-", "*", "/", "//", "%"].into_iter().any(|symbol| self.parser.eat(symbol)) {
                return Ok(Some(targets));
            }
            if operator.as_str() != "+" || !self.parser.sees("[") {
                let hint = "put the number of copies in parentheses, as in `[d] * (n/d)`";
                return Err(operator
                    .error("a list can only be repeated, or added to a list")
                    .with_hint(hint));
            }
        }
    }

    /// Reads the state that a move leaves.
    fn next_state(&mut self, in_list: bool) -> Result<Vec<Tree>> {
        let (arity, first, start) = (self.names.len(), self.here(), self.parser.at);
        let read = if in_list { Parser::conditional } else { Parser::expression };
        let mut state = Vec::new();
        // A parenthesis opens a tuple if a comma follows the first number, and otherwise a number.
        if self.parser.eat("(") && self.parser.conditional().is_ok() && self.parser.sees(",") {
            self.parser.at = start + 1;
            while state.is_empty() || self.parser.eat(",") {
                state.push(self.parser.conditional()?);
            }
            self.parser.expect(")")?;
        } else {
            self.parser.at = start;
            while state.is_empty() || !in_list && arity > 1 && self.parser.eat(",") {
                state.push(read(&mut self.parser)?);
            }
        }
        if matches!(&state[..], [only] if is_choice_of_moves(only)) {
            let error = first
                .through(self.parser.taken())
                .error("`or` gives one number here, not a choice of moves");
            return Err(
                error.with_hint("separate moves with `;`; for one move, write `(A if A else B)`")
            );
        }
        if state.len() == arity {
            return Ok(state);
        }
        let culprit = first.through(self.parser.taken());
        let numbers = if arity == 1 { "one number".to_owned() } else { format!("{arity} numbers") };
        let error =
            culprit.error(format!("a state has {numbers}, but this one has {}", state.len()));
        Err(error.with_hint(match arity {
            1 => "write a split into parts as a list: `[a, b]`".to_owned(),
            _ => format!("write each state like `({})`", self.names.join(",")),
        }))
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.parser.expect("[")?;
        let mut items = Vec::new();
        while !self.parser.eat("]") {
            items.push(item(self).map_err(|error| self.advise_on_list(error))?);
            if !self.parser.eat(",") && !self.parser.sees("]") {
                return Err(self.advise_on_list(self.parser.expected("`,` or `]`")));
            }
        }
        Ok(items)
    }

    fn advise_on_list(&self, error: Error) -> Error {
        match self.here().as_str() {
            "for" => error.with_hint("a loop follows its result: `n-k for k in 1..3`"),
            ".." => error.with_hint("a range has no brackets: `for k in 1..3`"),
            _ => error,
        }
    }
}

/// Whether `tree` is like `n-1 or n/2`.
fn is_choice_of_moves(tree: &Tree) -> bool {
    let is_move = |side: &Tree| {
        let Form::Chain(_, _, links) = &side.bare().form else { return false };
        links.last().is_some_and(|link| matches!(link.symbol, "-" | "/" | "//"))
    };
    matches!(&tree.bare().form, Form::Chain(Level::Or, first, links)
        if links.len() == 1 && is_move(first) && is_move(&links[0].operand))
}
