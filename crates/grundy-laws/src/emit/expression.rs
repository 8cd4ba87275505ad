//! Expressions as text: in the rule language, in Python and in C++.

use std::collections::BTreeSet;

use grundy_core::expr::{Binary, Comparison, Expr, Node, Order, Unary};
use grundy_core::syntax::Level;
use num_traits::Signed;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    Rules,
    Python,
    Cpp,
}

pub(crate) struct Writer<'a> {
    syntax: Syntax,
    names: &'a [String],
    /// The functions that the text calls.
    pub(crate) called: BTreeSet<&'static str>,
}

/// Text, and how tightly it binds. `None` is looser than any operator.
type Piece = (String, Option<Level>);

const ATOM: Option<Level> = Some(Level::Power);

impl<'a> Writer<'a> {
    pub(crate) fn new(syntax: Syntax, names: &'a [String]) -> Self {
        Self { syntax, names, called: BTreeSet::new() }
    }

    pub(crate) fn write(&mut self, expr: &Expr) -> String {
        self.piece(expr, false).0
    }

    /// Text of which only its being 0 or not matters.
    pub(crate) fn condition(&mut self, expr: &Expr) -> String {
        self.piece(expr, true).0
    }

    /// Text that can stand beside any operator.
    pub(crate) fn operand(&mut self, expr: &Expr) -> String {
        self.within(expr, Level::Power, false)
    }

    fn within(&mut self, expr: &Expr, least: Level, is_tested: bool) -> String {
        // In C++ a comparison binds more tightly than an operation on bits.
        let is_doubtful =
            self.syntax == Syntax::Cpp && least > Level::Compare && least < Level::Sum;
        let (text, level) = self.piece(expr, is_tested);
        if level < Some(if is_doubtful { Level::Sum } else { least }) {
            format!("({text})")
        } else {
            text
        }
    }

    fn list<'e>(&mut self, items: impl IntoIterator<Item = &'e Expr>) -> String {
        items.into_iter().map(|item| self.write(item)).collect::<Vec<_>>().join(", ")
    }

    fn call(&mut self, name: &'static str, arguments: String) -> Piece {
        self.called.insert(name);
        (format!("{name}({arguments})"), ATOM)
    }

    fn piece(&mut self, expr: &Expr, is_tested: bool) -> Piece {
        let is_cpp = self.syntax == Syntax::Cpp;
        match &expr.node {
            Node::Number(number, None) if is_cpp => self.call("number", format!("\"{number}\"")),
            Node::Number(number, _) => {
                (number.to_string(), if number.is_negative() { Some(Level::Sum) } else { ATOM })
            }
            Node::List(..) => {
                unreachable!("neither a formula nor rules that are written out have lists")
            }
            Node::Variable(index) | Node::Parameter(index) => (self.names[*index].clone(), ATOM),
            Node::Unary(Unary::Not, operand) if is_cpp => {
                (format!("!{}", self.within(operand, Level::Power, true)), Some(Level::Sign))
            }
            Node::Unary(Unary::Not, operand) => {
                (format!("not {}", self.within(operand, Level::Not, true)), Some(Level::Not))
            }
            Node::Unary(operator, operand) => (
                format!(
                    "{}{}",
                    if *operator == Unary::Negate { '-' } else { '~' },
                    self.operand(operand)
                ),
                Some(Level::Sign),
            ),
            Node::Binary(operator, pair) => self.binary(*operator, pair),
            Node::Compare(first, links) => {
                let mut left = self.within(first, Level::BitOr, false);
                let mut text = left.clone();
                for (at, (comparison, right)) in links.iter().enumerate() {
                    text += &if is_cpp && at > 0 { format!(" && {left}") } else { String::new() };
                    left = self.within(right, Level::BitOr, false);
                    text += &format!(" {} {left}", symbol(*comparison));
                }
                (text, Some(if is_cpp && links.len() > 1 { Level::And } else { Level::Compare }))
            }
            Node::And(pair) | Node::Or(pair) => {
                let is_and = matches!(expr.node, Node::And(_));
                if is_cpp && !is_tested {
                    let [a, b] = pair.each_ref().map(|part| format!("Int({})", self.write(part)));
                    return (
                        if is_and { format!("{a} ? {b} : 0") } else { format!("{a} ? {a} : {b}") },
                        None,
                    );
                }
                let (level, words) =
                    if is_and { (Level::And, ["and", "&&"]) } else { (Level::Or, ["or", "||"]) };
                let [a, b] = pair.each_ref().map(|part| {
                    let is_mixed = is_cpp && !is_and && !matches!(part.node, Node::Or(_));
                    self.within(part, if is_mixed { Level::Not } else { level }, is_tested)
                });
                (format!("{a} {} {b}", words[usize::from(is_cpp)]), Some(level))
            }
            Node::If(parts) => {
                let (condition, then) = (
                    self.within(&parts[0], Level::Or, true),
                    self.within(&parts[1], Level::Or, is_tested),
                );
                let otherwise = self.piece(&parts[2], is_tested).0;
                (
                    if is_cpp {
                        format!("{condition} ? {then} : {otherwise}")
                    } else {
                        format!("{then} if {condition} else {otherwise}")
                    },
                    None,
                )
            }
            Node::Call(function, arguments) if is_cpp && arguments.len() > 2 => {
                let texts: Vec<String> =
                    arguments.iter().map(|argument| self.write(argument)).collect();
                let nested = texts
                    .into_iter()
                    .reduce(|a, b| self.call(function.name(), format!("{a}, {b}")).0);
                (nested.unwrap_or_default(), ATOM)
            }
            Node::Call(function, arguments) => {
                let arguments = self.list(arguments);
                self.call(function.name(), arguments)
            }
            Node::Among(operands) | Node::Item(_, operands) => {
                let (key, items) =
                    (self.within(&operands[0], Level::BitOr, false), self.list(&operands[1..]));
                match (&expr.node, is_cpp) {
                    (Node::Among(_), false) => {
                        (format!("{key} in [{items}]"), Some(Level::Compare))
                    }
                    (Node::Item(Order::Sorted, _), false) => {
                        (format!("sorted([{items}])[{key}]"), ATOM)
                    }
                    (_, false) => (format!("[{items}][{key}]"), ATOM),
                    (Node::Among(_), true) => self.call("among", format!("{key}, {{{items}}}")),
                    (Node::Item(Order::Sorted, _), true) => {
                        self.call("ranked", format!("{key}, {{{items}}}"))
                    }
                    (_, true) => self.call("item", format!("{key}, {{{items}}}")),
                }
            }
        }
    }

    fn binary(&mut self, operator: Binary, pair: &[Expr; 2]) -> Piece {
        let (symbol, level, helper) = match operator {
            Binary::Add => ("+", Level::Sum, None),
            Binary::Subtract => ("-", Level::Sum, None),
            Binary::Multiply => ("*", Level::Product, None),
            Binary::Divide => (
                if self.syntax == Syntax::Python { "//" } else { "/" },
                Level::Product,
                Some("quotient"),
            ),
            Binary::Remainder => ("%", Level::Product, Some("modulo")),
            Binary::Power => ("**", Level::Sign, Some("power")),
            Binary::ShiftLeft => ("<<", Level::Shift, Some("shift_left")),
            Binary::ShiftRight => (">>", Level::Shift, Some("shift_right")),
            Binary::And => ("&", Level::BitAnd, None),
            Binary::Or => ("|", Level::BitOr, None),
            Binary::Xor => {
                (if self.syntax == Syntax::Rules { "xor" } else { "^" }, Level::Xor, None)
            }
        };
        if let Some(helper) = helper.filter(|_| self.syntax == Syntax::Cpp) {
            let arguments = self.list(pair);
            return self.call(helper, arguments);
        }
        let is_same = matches!(pair[0].node, Node::Binary(own, _) if own == operator);
        let left = match level {
            Level::Sign => self.operand(&pair[0]),
            Level::Sum | Level::Product => self.within(&pair[0], level, false),
            _ if is_same => self.write(&pair[0]),
            _ => self.within(&pair[0], Level::Product, false),
        };
        let right = self.within(
            &pair[1],
            if level > Level::Sum { Level::Power } else { Level::Product },
            false,
        );
        (format!("{left} {symbol} {right}"), Some(level))
    }
}

fn symbol(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::Unequal => "!=",
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Greater => ">",
        Comparison::AtLeast => ">=",
    }
}
