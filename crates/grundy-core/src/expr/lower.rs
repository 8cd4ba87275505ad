//! Syntax trees into expressions.

use std::ops::{Range, RangeInclusive};

use num_bigint::BigUint;

use super::{Binary, Comparison, Expr, Function, Node, Order, Unary};
use crate::Result;
use crate::syntax::literal::{self, DigitCount};
use crate::syntax::{Form, Level, Link, Tree};
use crate::text::{Text, nearest};

/// The height of the tallest expression, which a long sum reaches without any nesting.
const MAX_HEIGHT: usize = 250;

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
    ("factorial", Function::Factorial, 1..=1, "factorial(n)"),
    ("fibonacci", Function::Fibonacci, 1..=1, "fibonacci(n)"),
    ("binomial", Function::Binomial, 2..=2, "binomial(n, k)"),
    ("bit_length", Function::BitLength, 1..=1, "bit_length(n)"),
    ("lowbit", Function::Lowbit, 1..=1, "lowbit(n)"),
    ("lowfib", Function::Lowfib, 1..=1, "lowfib(n)"),
    ("valuation", Function::Valuation, 1..=2, "valuation(n, 2)"),
    ("least_prime", Function::LeastPrime, 1..=1, "least_prime(n)"),
    ("prime_index", Function::PrimeIndex, 1..=1, "prime_index(p)"),
    ("prime_count", Function::PrimeCount, 1..=1, "prime_count(n)"),
    ("beatty", Function::Beatty, 1..=2, "beatty(n)"),
];

impl Function {
    pub fn name(self) -> &'static str {
        FUNCTIONS.iter().find(|known| known.1 == self).map_or("", |known| known.0)
    }

    /// A call, with the usual second argument if that is left out.
    pub fn call(self, mut arguments: Vec<Expr>, span: &Range<usize>) -> Node {
        if arguments.len() == 1 && matches!(self, Self::Ilog | Self::Valuation | Self::Beatty) {
            let usual = if self == Self::Beatty { 1 } else { 2 };
            arguments.push(Expr::new(Node::number(usual), span.clone()));
        }
        Node::Call(self, arguments)
    }
}

/// Gives the variable or the parameter that a name stands for.
type Meaning<'a> = dyn Fn(Text<'_>) -> Result<Node> + 'a;

/// Lowers the trees that were read from one text.
pub struct Lowering<'a> {
    text: Text<'a>,
    digits: DigitCount,
}

impl<'a> Lowering<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Self { text, digits: DigitCount::default() }
    }

    pub fn lower(&mut self, tree: &Tree, meaning: &Meaning<'_>) -> Result<Expr> {
        let written = self.text.slice(tree.span.clone());
        let node = match &tree.form {
            Form::Number => self.literal(&tree.span)?,
            Form::Name => meaning(written)?,
            Form::Parentheses(inner) | Form::Prefix("+", inner) => self.lower(inner, meaning)?.node,
            Form::Prefix(symbol, operand) => {
                Node::Unary(Unary::of(symbol), Box::new(self.lower(operand, meaning)?))
            }
            Form::Chain(Level::Compare, first, links)
                if links.iter().any(|link| link.symbol.ends_with("in")) =>
            {
                let [link] = &links[..] else {
                    let error = written.error("`in` cannot be chained with another comparison");
                    return Err(error.with_hint("join the two with `and`"));
                };
                let among = Node::Among(self.look_up(first, &link.operand, meaning)?.1);
                if link.symbol == "in" {
                    among
                } else {
                    Node::Unary(Unary::Not, Box::new(Expr::new(among, tree.span.clone())))
                }
            }
            Form::Index(parts) => {
                let (order, operands) = self.look_up(&parts[1], &parts[0], meaning)?;
                Node::Item(order, operands)
            }
            Form::Chain(Level::Compare, first, links) => {
                let first = Box::new(self.lower(first, meaning)?);
                let link = |link: &Link| {
                    Ok((Comparison::of(link.symbol), self.lower(&link.operand, meaning)?))
                };
                Node::Compare(first, links.iter().map(link).collect::<Result<_>>()?)
            }
            Form::Chain(_, first, links) => {
                let first = self.lower(first, meaning)?;
                return links.iter().try_fold(first, |left, link| {
                    let right = self.lower(&link.operand, meaning)?;
                    self.link(left, link, right)
                });
            }
            Form::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let then = self.lower(then, meaning)?;
                let condition = self.lower(condition, meaning)?;
                Node::If(Box::new([condition, then, self.lower(otherwise, meaning)?]))
            }
            Form::Call(name, arguments) => {
                let function = self.function(tree, name, arguments.len())?;
                let arguments = arguments.iter().map(|argument| self.lower(argument, meaning));
                function.call(arguments.collect::<Result<_>>()?, &tree.span)
            }
            _ => return Err(written.error("expected a number, not a list")),
        };
        self.build(node, tree.span.clone(), &tree.span)
    }

    /// The `key`, and then the items of the `list`.
    fn look_up(
        &mut self,
        key: &Tree,
        list: &Tree,
        meaning: &Meaning<'_>,
    ) -> Result<(Order, Vec<Expr>)> {
        match &list.bare().form {
            Form::List(items) => {
                let operands = [key].into_iter().chain(items).map(|it| self.lower(it, meaning));
                Ok((Order::Written, operands.collect::<Result<_>>()?))
            }
            Form::Call(name, inner)
                if inner.len() == 1 && self.text.slice(name.clone()).as_str() == "sorted" =>
            {
                Ok((Order::Sorted, self.look_up(key, &inner[0], meaning)?.1))
            }
            _ => Err(self.text.slice(list.span.clone()).error("expected a list, such as `[1, 2]`")),
        }
    }

    pub fn literal(&mut self, span: &Range<usize>) -> Result<Node> {
        let written = self.text.slice(span.clone());
        let number = literal::value(written).map_err(|error| {
            if written.contains('.') {
                error.with_hint("all numbers are whole: write 1.5*t as `3*t/2`")
            } else {
                error
            }
        })?;
        self.digits.add(&number, written)?;
        Ok(Node::number(BigUint::from(&number)))
    }

    /// Joins two numbers by the operator of `link`, which is no comparison.
    pub fn link(&self, left: Expr, link: &Link, right: Expr) -> Result<Expr> {
        if link.symbol == "^" && !left.is_constant() && !right.is_constant() {
            let error =
                self.text.slice(link.span.clone()).error("`^` could be a power or an xor here");
            return Err(error.with_hint("write `**` for a power, or `xor`"));
        }
        let (span, pair) = (left.span.start..right.span.end, Box::new([left, right]));
        let node = match link.symbol {
            "and" => Node::And(pair),
            "or" => Node::Or(pair),
            symbol => Node::Binary(binary(symbol), pair),
        };
        self.build(node, span, &link.operand.span)
    }

    /// Refuses an expression that is too tall, and points at its `last` operand.
    pub fn build(&self, node: Node, span: Range<usize>, last: &Range<usize>) -> Result<Expr> {
        let expr = Expr::new(node, span);
        if expr.height > MAX_HEIGHT {
            let message = format!("an expression may chain at most {MAX_HEIGHT} operators");
            return Err(self.text.slice(last.clone()).error(message));
        }
        Ok(expr)
    }

    /// The function that `call` has by this `name`, if it takes `count` numbers.
    pub fn function(&self, call: &Tree, name: &Range<usize>, count: usize) -> Result<Function> {
        let name = self.text.slice(name.clone());
        let known = FUNCTIONS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(&name));
        let Some((_, function, counts, example)) = known else {
            let names = || FUNCTIONS.iter().map(|&(name, ..)| name);
            let error = name.error(format!("there is no function called {}", name.quoted()));
            return Err(error.with_hint(match nearest(&name, names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the functions are {}", names().collect::<Vec<_>>().join(", ")),
            }));
        };
        if !counts.contains(&count) {
            let excess = if count < *counts.start() { "few" } else { "many" };
            let message = format!("{} has too {excess} arguments", name.quoted());
            let error = self.text.slice(call.span.clone()).error(message);
            return Err(error.with_hint(format!("write it as `{example}`")));
        }
        Ok(*function)
    }
}

fn binary(symbol: &str) -> Binary {
    match symbol {
        "+" => Binary::Add,
        "-" => Binary::Subtract,
        "*" => Binary::Multiply,
        "/" | "//" => Binary::Divide,
        "%" => Binary::Remainder,
        "<<" => Binary::ShiftLeft,
        ">>" => Binary::ShiftRight,
        "&" => Binary::And,
        "|" => Binary::Or,
        "xor" => Binary::Xor,
        _ => Binary::Power,
    }
}

impl Comparison {
    pub fn of(symbol: &str) -> Self {
        match symbol {
            "==" => Self::Equal,
            "!=" => Self::Unequal,
            "<" => Self::Less,
            "<=" => Self::AtMost,
            ">" => Self::Greater,
            _ => Self::AtLeast,
        }
    }
}

impl Unary {
    pub fn of(symbol: &str) -> Self {
        match symbol {
            "not" => Self::Not,
            "~" => Self::Invert,
            _ => Self::Negate,
        }
    }
}
