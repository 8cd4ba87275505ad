//! Text into a [`Program`].

use std::ops::Range;

use grundy_core::expr::{Binary, Dialect, Expr, Kind, Node, Parser};
use grundy_core::text::{Text, nearest};
use grundy_core::{Error, Result};

use crate::program::{Clause, Program, Sequence, Step, Target, complaint};
use crate::sequences::{Primes, Source};

/// The most numbers in a state.
const MAX_ARITY: usize = 32;
/// The most loops and conditions in a clause, which bounds the depth of recursion over them.
const MAX_STEPS: usize = 32;
/// The most parts that a result writes out, and the most parameters.
const MAX_ITEMS: usize = 256;

/// Reads rules, and gives the names of their parameters too. `settings` override those.
pub fn program(text: Text<'_>, settings: &[(String, i64)]) -> Result<(Program, Vec<String>)> {
    let parser = Parser::new(text, Dialect::Rules)?;
    let mut reader = Reader { parser, lets: Vec::new(), names: Vec::new() };
    let mut line = String::new();
    reader.skip_separators();
    while reader.parser.eat("let") {
        let (name, value) = reader.parameter(settings)?;
        line += &format!("let {name} = {}; ", spell(value));
        reader.lets.push((name, value));
    }
    let start = reader.parser.at;
    reader.names = reader.state()?;
    line += &reader.spelling(start);
    let (mut clauses, mut spellings) = (Vec::new(), Vec::new());
    while clauses.is_empty() || reader.parser.peek().kind != Kind::End {
        reader.skip_line_ends();
        let start = reader.parser.at;
        clauses.push(reader.clause()?);
        spellings.push(reader.spelling(start));
        reader.end_clause("`for`, `if` or `;`")?;
        reader.skip_repeated_state()?;
    }
    clauses.sort_by_key(|clause| clause.result.is_some());
    let program = Program {
        text: text.as_str().to_owned(),
        file: text.span().file,
        line: format!("{line} {}", spellings.join("; ")),
        names: reader.names,
        clauses,
        primes: Primes::default(),
    };
    Ok((program, reader.lets.into_iter().map(|(name, _)| name).collect()))
}

/// An expression for `value`. The least of all is the negative of no literal.
fn spell(value: i64) -> String {
    if value == i64::MIN { format!("{} - 1", value + 1) } else { value.to_string() }
}

struct Reader<'a> {
    parser: Parser<'a>,
    lets: Vec<(String, i64)>,
    /// The variables in scope: those of the state, and then of the loops read so far.
    names: Vec<String>,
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

    /// Reads a name that must differ from the parameters, and from those `taken`.
    fn new_name(&mut self, taken: &[String]) -> Result<String> {
        if self.parser.peek().kind != Kind::Name {
            return Err(self.parser.expected("a name"));
        }
        let name = self.here();
        self.parser.advance();
        let mut used = self.lets.iter().map(|(name, _)| name).chain(taken);
        match used.any(|used| used == name.as_str()) {
            true => Err(name.error(format!("the name {} is already in use", name.quoted()))),
            false => Ok(name.as_str().to_owned()),
        }
    }

    fn refuse_beyond(&self, count: usize, limit: usize, what: &str) -> Result<()> {
        match count < limit {
            true => Ok(()),
            false => Err(self.here().error(format!("the limit is {limit} {what}"))),
        }
    }

    fn parameter(&mut self, settings: &[(String, i64)]) -> Result<(String, i64)> {
        self.refuse_beyond(self.lets.len(), MAX_ITEMS, "parameters")?;
        let name = self.new_name(&[])?;
        self.parser.expect("=")?;
        let expr = self.bound(Parser::conditional)?;
        self.end_clause("`;`")?;
        let value = match settings.iter().rfind(|(set, _)| *set == name) {
            Some(&(_, value)) => value,
            None => expr.evaluate(&[]).map_err(|(fault, part)| {
                let culprit = self.parser.text(&part.span);
                culprit.error(format!("{} {}", culprit.quoted(), complaint(fault)))
            })?,
        };
        Ok((name, value))
    }

    /// Reads the names of the state, and the arrow.
    fn state(&mut self) -> Result<Vec<String>> {
        let advise = |error: Error| match error.hint() {
            Some(_) => error,
            None => error.with_hint("rules start with the state, as in `n ->` or `(a,b) ->`"),
        };
        let (enclosed, mut names) = (self.parser.eat("("), Vec::new());
        while names.is_empty() || self.parser.eat(",") {
            self.refuse_beyond(names.len(), MAX_ARITY, "numbers in a state")?;
            names.push(self.new_name(&names).map_err(advise)?);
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
        if after == Some(Kind::Symbol("->")) && self.state()? != self.names {
            let state = self.names.join(",");
            return Err(first.error(format!("every clause must have the same state, `{state}`")));
        }
        Ok(())
    }

    fn clause(&mut self) -> Result<Clause> {
        let arity = self.names.len();
        let mut result = self.result()?;
        let mut steps = Vec::new();
        while let Some(step) = self.step(steps.len())? {
            steps.push(step);
        }
        for Target { state, copies } in result.iter_mut().flatten() {
            state.iter_mut().chain(copies).try_for_each(|expr| self.bind(expr))?;
        }
        Ok(Clause { steps, result, names: self.names.split_off(arity) })
    }

    /// Reads a loop or a condition, which may stand on a new line, if one comes next.
    fn step(&mut self, count: usize) -> Result<Option<Step>> {
        let start = self.parser.at;
        self.skip_line_ends();
        if !self.parser.sees("for") && !self.parser.sees("if") {
            self.parser.at = start;
            return Ok(None);
        }
        self.refuse_beyond(count, MAX_STEPS, "loops and conditions in a clause")?;
        if self.parser.advance().kind == Kind::Symbol("if") {
            return Ok(Some(Step::If(self.bound(Parser::expression)?)));
        }
        let name = self.new_name(&self.names.clone())?;
        self.parser.expect("in")?;
        let sequence = self.sequence()?;
        self.names.push(name);
        Ok(Some(Step::For(sequence)))
    }

    fn result(&mut self) -> Result<Option<Vec<Target>>> {
        if self.parser.eat("win") {
            return Ok(None);
        }
        if !self.parser.sees("[") {
            return Ok(Some(vec![Target { state: self.next_state(false)?, copies: None }]));
        }
        let mut targets = Vec::new();
        loop {
            let states = self.list(|reader| reader.next_state(true))?;
            let copies = self.parser.eat("*").then(|| self.parser.factor()).transpose()?;
            for state in states {
                self.refuse_beyond(targets.len(), MAX_ITEMS, "parts in a result")?;
                targets.push(Target { state, copies: copies.clone() });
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

    /// Reads the state that a move leaves, with its names not yet bound.
    fn next_state(&mut self, in_list: bool) -> Result<Vec<Expr>> {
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
        let is_move =
            |side: &Expr| matches!(side.node, Node::Binary(Binary::Subtract | Binary::Divide, _));
        if matches!(&state[..], [Expr { node: Node::Or(sides), .. }] if sides.iter().all(is_move)) {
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

    fn sequence(&mut self) -> Result<Sequence> {
        const HINT: &str = "a sequence is `a..b` with both ends included, a list, `divisors(n)`, \
                            `prime_factors(n)`, `primes(n)`, `digits(n)` or `bits(n)`";
        if self.parser.sees("[") {
            return self.list(|reader| reader.bound(Parser::conditional)).map(Sequence::List);
        }
        let (start, name) = (self.parser.at, self.here());
        self.parser.advance();
        if self.parser.eat("(") {
            let mut named = Source::NAMED.into_iter();
            if let Some((_, source)) = named.find(|(known, _)| known.eq_ignore_ascii_case(&name)) {
                let argument = self.bound(Parser::conditional)?;
                self.parser.expect(")")?;
                return Ok(Sequence::Of(source, argument));
            }
            let names = Source::NAMED.into_iter().map(|(known, _)| known).chain(["range"]);
            if name.len() > 3 && nearest(&name, names).is_some() && !name.starts_with("is_") {
                let message = format!("there is no sequence called {}", name.quoted());
                return Err(name.error(message).with_hint(HINT));
            }
        }
        self.parser.at = start;
        let first = self.bound(Parser::expression)?;
        self.parser.expect("..").map_err(|error| error.with_hint(HINT))?;
        let bound = self.bound(Parser::expression)?;
        let step = match self.parser.eat("step") {
            true => self.bound(Parser::expression)?,
            false => Expr::new(Node::number(1), bound.span.clone()),
        };
        Ok(Sequence::Range(Box::new([first, bound, step])))
    }

    /// Reads an expression of the names that are in scope.
    fn bound(&mut self, read: fn(&mut Parser<'a>) -> Result<Expr>) -> Result<Expr> {
        let mut expr = read(&mut self.parser)?;
        self.bind(&mut expr)?;
        Ok(expr)
    }

    fn bind(&self, expr: &mut Expr) -> Result<()> {
        expr.bind(&mut |name, span| {
            let variable = self.names.iter().position(|known| known == name).map(Node::Variable);
            let parameter = self.lets.iter().find(|(known, _)| known == name);
            variable
                .or(parameter.map(|&(_, value)| Node::number(value)))
                .ok_or_else(|| self.unknown(span))
        })?;
        expr.fold();
        Ok(())
    }

    fn unknown(&self, span: Range<usize>) -> Error {
        let name = self.parser.text(&span);
        let known = self.lets.iter().map(|(name, _)| name).chain(&self.names);
        let known: Vec<String> = known.map(|name| format!("`{name}`")).collect();
        let advice = "`for` and `let` bring in others, from left to right";
        name.error(format!("{} is not defined here", name.quoted())).with_hint(match known.len() {
            0 => "a parameter may use only those before it".to_owned(),
            _ => format!("the names here are {}; {advice}", known.join(", ")),
        })
    }
}
