//! Tokens into syntax trees, by precedence climbing.

use std::ops::{Range, RangeInclusive};

use num_bigint::BigUint;

use super::lex::{self, Dialect, Kind, Token};
use super::{Binary, Comparison, Expr, Function, Node, Unary};
use crate::text::{Text, nearest};
use crate::{Error, Result};

/// How tightly each kind of operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Or,
    And,
    Not,
    Compare,
    BitOr,
    Xor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
    Power,
}

/// Each operator, its level, and the level of its right operand.
const BINARY: &[(&str, Binary, Level, Level)] = &[
    ("|", Binary::Or, Level::BitOr, Level::Xor),
    ("xor", Binary::Xor, Level::Xor, Level::BitAnd),
    ("&", Binary::And, Level::BitAnd, Level::Shift),
    ("<<", Binary::ShiftLeft, Level::Shift, Level::Sum),
    (">>", Binary::ShiftRight, Level::Shift, Level::Sum),
    ("+", Binary::Add, Level::Sum, Level::Product),
    ("-", Binary::Subtract, Level::Sum, Level::Product),
    ("*", Binary::Multiply, Level::Product, Level::Sign),
    ("/", Binary::Divide, Level::Product, Level::Sign),
    ("//", Binary::Divide, Level::Product, Level::Sign),
    ("%", Binary::Remainder, Level::Product, Level::Sign),
    ("**", Binary::Power, Level::Power, Level::Sign),
    ("^", Binary::Power, Level::Power, Level::Sign),
];

const COMPARISONS: &[(&str, Comparison)] = &[
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    (">", Comparison::Greater),
    (">=", Comparison::AtLeast),
];

/// Each function, how many arguments it takes, and a call to imitate.
const FUNCTIONS: &[(&str, Function, RangeInclusive<usize>, &str)] = &[
    ("min", Function::Min, 2..=usize::MAX, "min(a, b)"),
    ("max", Function::Max, 2..=usize::MAX, "max(a, b)"),
    ("abs", Function::Abs, 1..=1, "abs(a)"),
    ("gcd", Function::Gcd, 2..=usize::MAX, "gcd(a, b)"),
    ("lcm", Function::Lcm, 2..=usize::MAX, "lcm(a, b)"),
    ("isqrt", Function::Isqrt, 1..=1, "isqrt(n)"),
    ("iroot", Function::Iroot, 2..=2, "iroot(n, 3)"),
    ("ilog", Function::Ilog, 1..=2, "ilog(n, 2)"),
    ("popcount", Function::Popcount, 1..=1, "popcount(n)"),
    ("is_prime", Function::IsPrime, 1..=1, "is_prime(n)"),
    ("is_square", Function::IsSquare, 1..=1, "is_square(n)"),
];

/// A cursor over the tokens of a text.
pub struct Parser<'a> {
    text: Text<'a>,
    tokens: Vec<Token>,
    /// The index of the next token. Set it back to try another reading.
    pub at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// The most brackets and operators that may be open at once.
    pub(crate) const MAX_DEPTH: usize = 100;
    /// The height of the tallest tree, which a long sum reaches without any nesting.
    pub(crate) const MAX_HEIGHT: usize = 250;

    pub fn new(text: Text<'a>, dialect: Dialect) -> Result<Self> {
        Ok(Self { text, tokens: lex::tokens(text, dialect)?, at: 0, depth: 0 })
    }

    /// The text of a token's or an expression's span.
    pub fn text(&self, span: &Range<usize>) -> Text<'a> {
        self.text.slice(span.clone())
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.at]
    }

    /// The text of the last token taken.
    pub fn taken(&self) -> Text<'a> {
        self.text(&self.tokens[self.at - 1].span)
    }

    /// Takes the next token. The last one, [`Kind::End`], never runs out.
    pub fn advance(&mut self) -> Token {
        let token = self.peek().clone();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    /// Whether `symbol`, which may be a keyword, comes next.
    pub fn sees(&self, symbol: &str) -> bool {
        matches!(self.peek().kind, Kind::Symbol(next) if next == symbol)
    }

    /// Takes `symbol` if it comes next.
    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.sees(symbol);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    /// The error for a next token that is not `what`.
    pub fn expected(&self, what: &str) -> Error {
        let culprit = self.text(&self.peek().span);
        match self.peek().kind {
            Kind::End | Kind::LineEnd => culprit.error(format!("{what} is missing here")),
            Kind::Symbol("=") => culprit
                .error(format!("expected {what}, not `=`"))
                .with_hint("to compare two numbers, write `==`"),
            _ => culprit.error(format!("expected {what}, not {}", culprit.quoted())),
        }
    }

    /// Reads an expression, stopping before any `if` outside brackets.
    pub fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| parser.operation(Level::Or))
    }

    /// Reads an expression, stopping before any operator that binds more loosely than `**`.
    pub fn factor(&mut self) -> Result<Expr> {
        self.operand(Level::Sign)
    }

    /// Reads an expression that may be `A if C else B`.
    pub fn conditional(&mut self) -> Result<Expr> {
        let start = self.peek().span.start;
        let then = self.expression()?;
        if !self.eat("if") {
            return Ok(then);
        }
        let condition = self.expression()?;
        self.expect("else")?;
        let otherwise = self.nested(Self::conditional)?;
        self.build(Node::If(Box::new([condition, then, otherwise])), start)
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        if self.depth == Self::MAX_DEPTH {
            let message = format!("an expression may be nested at most {} deep", Self::MAX_DEPTH);
            return Err(self.text(&self.peek().span).error(message));
        }
        self.depth += 1;
        let expr = read(self);
        self.depth -= 1;
        expr
    }

    /// The expression from byte `start` to the end of the last token taken.
    fn build(&self, node: Node, start: usize) -> Result<Expr> {
        let last = &self.tokens[self.at - 1].span;
        let expr = Expr::new(node, start..last.end);
        if expr.height > Self::MAX_HEIGHT {
            let message = format!("an expression may chain at most {} operators", Self::MAX_HEIGHT);
            return Err(self.text(last).error(message));
        }
        Ok(expr)
    }

    fn operand(&mut self, level: Level) -> Result<Expr> {
        self.nested(|parser| parser.operation(level))
    }

    /// Reads operators of `least` and above.
    fn operation(&mut self, least: Level) -> Result<Expr> {
        let start = self.peek().span.start;
        let mut left = self.prefixed(least)?;
        loop {
            let binary =
                BINARY.iter().find(|(symbol, _, level, _)| *level >= least && self.sees(symbol));
            let node = if let Some(&(symbol, operator, _, level)) = binary {
                let mark = self.advance().span;
                let right = self.operand(level)?;
                if symbol == "^" && !left.is_constant() && !right.is_constant() {
                    let error = self.text(&mark).error("`^` could be a power or an xor here");
                    return Err(error.with_hint("write `**` for a power, or `xor`"));
                }
                Node::Binary(operator, Box::new([left, right]))
            } else if least <= Level::Compare && self.comparison().is_some() {
                let mut links = Vec::new();
                while let Some(comparison) = self.comparison() {
                    self.advance();
                    links.push((comparison, self.operand(Level::BitOr)?));
                }
                Node::Compare(Box::new(left), links)
            } else if least <= Level::And && self.eat("and") {
                Node::And(Box::new([left, self.operand(Level::Not)?]))
            } else if least <= Level::Or && self.eat("or") {
                Node::Or(Box::new([left, self.operand(Level::And)?]))
            } else {
                return Ok(left);
            };
            left = self.build(node, start)?;
        }
    }

    fn comparison(&self) -> Option<Comparison> {
        COMPARISONS.iter().find(|(symbol, _)| self.sees(symbol)).map(|&(_, comparison)| comparison)
    }

    fn prefixed(&mut self, least: Level) -> Result<Expr> {
        let start = self.peek().span.start;
        let (operator, level) = match self.peek().kind {
            Kind::Symbol("not") if least <= Level::Not => (Some(Unary::Not), Level::Not),
            Kind::Symbol("-") => (Some(Unary::Negate), Level::Sign),
            Kind::Symbol("~") => (Some(Unary::Invert), Level::Sign),
            Kind::Symbol("+") => (None, Level::Sign),
            _ => return self.primary(),
        };
        self.advance();
        let operand = self.operand(level)?;
        match operator {
            Some(operator) => self.build(Node::Unary(operator, Box::new(operand)), start),
            None => Ok(operand),
        }
    }

    fn primary(&mut self) -> Result<Expr> {
        let Token { kind, span } = self.peek().clone();
        if !matches!(kind, Kind::Number(_) | Kind::Name | Kind::Symbol("(")) {
            return Err(self.expected("a number, a name or `(`"));
        }
        self.advance();
        let node = match kind {
            Kind::Number(number) => Node::number(BigUint::from(&number)),
            Kind::Name if self.eat("(") => self.call(span.clone())?,
            Kind::Name => Node::Name(self.text(&span).as_str().into()),
            _ => {
                let inner = self.conditional()?;
                self.expect(")")?;
                inner.node
            }
        };
        self.build(node, span.start)
    }

    fn call(&mut self, name: Range<usize>) -> Result<Node> {
        let name = self.text(&name);
        let known = FUNCTIONS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(&name));
        let Some((_, function, counts, example)) = known else {
            let names = || FUNCTIONS.iter().map(|&(name, ..)| name);
            let error = name.error(format!("there is no function called {}", name.quoted()));
            return Err(error.with_hint(match nearest(&name, names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the functions are {}", names().collect::<Vec<_>>().join(", ")),
            }));
        };
        let mut arguments = Vec::new();
        while !self.sees(")") && (arguments.is_empty() || self.eat(",")) {
            arguments.push(self.conditional()?);
        }
        let close = self.peek().span.clone();
        self.expect(")")?;
        if !counts.contains(&arguments.len()) {
            let excess = if arguments.len() < *counts.start() { "few" } else { "many" };
            let message = format!("{} has too {excess} arguments", name.quoted());
            let error = name.through(self.text(&close)).error(message);
            return Err(error.with_hint(format!("write it as `{example}`")));
        }
        if *function == Function::Ilog && arguments.len() == 1 {
            arguments.push(Expr::new(Node::number(2), close));
        }
        Ok(Node::Call(*function, arguments))
    }
}
