//! Tokens into syntax trees, by precedence climbing.

use std::ops::Range;

use super::lex::{self, Kind, Token};
use super::{Dialect, Form, Level, Link, Tree};
use crate::text::Text;
use crate::{Error, Result};

/// The level of an infix operator, and the level of its right operand.
fn levels(symbol: &str) -> Option<(Level, Level)> {
    Some(match symbol {
        "or" => (Level::Or, Level::And),
        "and" => (Level::And, Level::Not),
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in" => (Level::Compare, Level::BitOr),
        "|" => (Level::BitOr, Level::Xor),
        "xor" => (Level::Xor, Level::BitAnd),
        "&" => (Level::BitAnd, Level::Shift),
        "<<" | ">>" => (Level::Shift, Level::Sum),
        "+" | "-" => (Level::Sum, Level::Product),
        "*" | "/" | "//" | "%" => (Level::Product, Level::Sign),
        "**" | "^" => (Level::Power, Level::Sign),
        _ => return None,
    })
}

/// A cursor over the tokens of a text. It can be driven token by token, for the clauses around
/// expressions.
pub struct Parser<'a> {
    text: Text<'a>,
    dialect: Dialect,
    tokens: Vec<Token>,
    /// The index of the next token. Set it back to try another reading.
    pub at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: Text<'a>, dialect: Dialect) -> Result<Self> {
        Ok(Self { text, dialect, tokens: lex::tokens(text, dialect)?, at: 0, depth: 0 })
    }

    /// Reads all that is left as one expression.
    pub fn whole(&mut self) -> Result<Tree> {
        let tree = self.conditional()?;
        if self.peek().kind == Kind::End { Ok(tree) } else { Err(self.expected("an operator")) }
    }

    /// The text of a token's or a tree's span.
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
        self.dialect.unexpected(self.text, self.text(&self.peek().span), Some(what))
    }

    /// Reads an expression, stopping before any `if` outside brackets.
    pub fn expression(&mut self) -> Result<Tree> {
        self.operation(Level::Or)
    }

    /// Reads an expression, stopping before any operator that binds more loosely than `**`.
    pub fn factor(&mut self) -> Result<Tree> {
        self.operation(Level::Sign)
    }

    /// Reads an expression that may be `A if C else B`.
    pub fn conditional(&mut self) -> Result<Tree> {
        let then = self.expression()?;
        if !self.eat("if") {
            return Ok(then);
        }
        let (start, condition) = (then.span.start, self.expression()?);
        self.expect("else")?;
        let otherwise = self.nested(Self::conditional)?;
        Ok(self.tree(Form::If(Box::new([condition, then, otherwise])), start))
    }

    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let limit = self.dialect.max_depth();
        if self.depth == limit {
            let message = format!("an expression may be nested at most {limit} deep");
            return Err(self.text(&self.peek().span).error(message));
        }
        self.depth += 1;
        let read = read(self);
        self.depth -= 1;
        read
    }

    /// The tree from byte `start` to the end of the last token taken.
    pub(super) fn tree(&self, form: Form, start: usize) -> Tree {
        Tree { form, span: start..self.tokens[self.at - 1].span.end }
    }

    /// The infix operator that comes next, and its levels.
    fn infix(&self) -> Option<(&'static str, Level, Level)> {
        let Kind::Symbol(symbol) = self.peek().kind else { return None };
        let is_not_in = symbol == "not" && self.tokens[self.at + 1].kind == Kind::Symbol("in");
        let symbol = if is_not_in { "not in" } else { symbol };
        levels(symbol).map(|(level, right)| (symbol, level, right))
    }

    /// Reads operators of `least` and above.
    fn operation(&mut self, least: Level) -> Result<Tree> {
        let mut left = self.prefixed(least)?;
        while let Some((_, level, _)) = self.infix().filter(|&(_, level, _)| level >= least) {
            let (start, mut links) = (left.span.start, Vec::new());
            while let Some((symbol, _, right)) = self.infix().filter(|next| next.1 == level) {
                let span = self.advance().span;
                self.at += usize::from(symbol == "not in");
                let operand = if level == Level::Power {
                    self.nested(|parser| parser.operation(right))?
                } else {
                    self.operation(right)?
                };
                links.push(Link { symbol, span, operand });
            }
            left = self.tree(Form::Chain(level, Box::new(left), links), start);
        }
        Ok(left)
    }

    fn prefixed(&mut self, least: Level) -> Result<Tree> {
        let (symbol, level) = match self.peek().kind {
            Kind::Symbol("not") if least <= Level::Not => ("not", Level::Not),
            Kind::Symbol(sign @ ("-" | "~" | "+")) => (sign, Level::Sign),
            Kind::Symbol("*") if self.dialect == Dialect::Nimber => ("*", Level::Sign),
            _ => return self.primary(),
        };
        let start = self.advance().span.start;
        let operand = self.nested(|parser| parser.operation(level))?;
        Ok(self.tree(Form::Prefix(symbol, Box::new(operand)), start))
    }

    fn primary(&mut self) -> Result<Tree> {
        let Token { kind, span } = self.peek().clone();
        if !matches!(kind, Kind::Number | Kind::Name | Kind::Symbol("(" | "[")) {
            let has_names = self.dialect.is_program();
            return Err(self.expected(if has_names {
                "a number, a name or `(`"
            } else {
                "a number"
            }));
        }
        self.advance();
        let form = match kind {
            Kind::Number => Form::Number,
            Kind::Name if self.eat("(") => Form::Call(span.clone(), self.items(")")?),
            Kind::Name => Form::Name,
            Kind::Symbol("[") => Form::List(self.items("]")?),
            _ if self.dialect == Dialect::Rules => {
                let mut items = self.items(")")?;
                let has_comma = self.tokens[self.at - 2].kind == Kind::Symbol(",");
                match &items[..] {
                    [only]
                        if !has_comma
                            && !matches!(only.form, Form::Spread(_) | Form::Comprehension(..)) =>
                    {
                        Form::Parentheses(Box::new(items.swap_remove(0)))
                    }
                    _ => Form::Tuple(items),
                }
            }
            _ => {
                let inner = self.nested(Self::conditional)?;
                self.expect(")")?;
                Form::Parentheses(Box::new(inner))
            }
        };
        let tree = self.tree(form, span.start);
        self.indexed(tree)
    }

    /// Reads any indices and slices that follow `tree`.
    fn indexed(&mut self, tree: Tree) -> Result<Tree> {
        if !(self.dialect.is_program() && self.eat("[")) {
            return Ok(tree);
        }
        let (start, mut ends, mut colons) = (tree.span.start, [None, None, None], 0);
        loop {
            if !(self.sees(":") || colons > 0 && self.sees("]")) {
                ends[colons] = Some(self.nested(Self::conditional)?);
            }
            if colons == 2 || !self.eat(":") {
                break;
            }
            colons += 1;
        }
        self.expect("]")?;
        let form = match ends {
            [Some(index), ..] if colons == 0 => Form::Index(Box::new([tree, index])),
            _ => Form::Slice(Box::new(tree), Box::new(ends)),
        };
        let tree = self.tree(form, start);
        self.nested(|parser| parser.indexed(tree))
    }

    /// Reads expressions with commas between them, and then `close`.
    fn items(&mut self, close: &str) -> Result<Vec<Tree>> {
        let (mut items, is_rules) = (Vec::new(), self.dialect == Dialect::Rules);
        while !self.sees(close)
            && (items.is_empty() || self.eat(",") && !(is_rules && self.sees(close)))
        {
            let start = self.peek().span.start;
            let is_spread = is_rules && self.eat("*");
            let item = self.nested(Self::conditional)?;
            if is_rules && items.is_empty() && !is_spread && self.sees("for") {
                let qualifiers = self.nested(Self::qualifiers)?;
                items.push(self.tree(Form::Comprehension(Box::new(item), qualifiers), start));
                break;
            }
            items.push(if is_spread {
                self.tree(Form::Spread(Box::new(item)), start)
            } else {
                item
            });
        }
        self.expect(close).map_err(|error| match self.peek().kind {
            Kind::Symbol("..") => error.with_hint("a range has no brackets: `for k in 1..3`"),
            Kind::Symbol("for") => {
                error.with_hint("a loop in brackets makes one item at a time: `[(a, b) for ...]`")
            }
            _ => error,
        })?;
        Ok(items)
    }
}
