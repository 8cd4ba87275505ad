//! An expression of the rule language in names that get their values later, as those of a judge's input do.

use std::fmt::Display;

use grundy_core::budget::Meter;
use grundy_core::expr::{Expr, Fault, Fold, Integer, ListOp, Node};
use grundy_core::number::sequences::Primes;
use grundy_core::text::Text;
use grundy_core::{Budget, Error, Result};
use num_bigint::BigInt;

use crate::form::{self, Source, complaint};
use crate::run::lists::Lists;
use crate::run::machine::{Faulty, Host, Machine};

pub struct Template {
    text: String,
    expr: Expr,
    depth: u8,
    depths: Vec<u8>,
    uses: Vec<usize>,
    primes: Primes,
}

/// The value of a name: a number, a list, or lists that end at these places.
pub struct Input<'a> {
    pub numbers: Numbers<'a>,
    pub ends: &'a [usize],
}

pub enum Numbers<'a> {
    Words(&'a [u64]),
    Large(Vec<BigInt>),
}

/// What the value of a template comes to, from left to right.
pub enum Piece<'a> {
    Number(&'a dyn Display),
    /// A list within the list.
    Tuple(&'a [&'a dyn Display]),
    /// The numbers from one to another, which is no smaller.
    Range(&'a dyn Display, &'a dyn Display),
    /// The next piece is the first of a stretch that is repeated.
    Open,
    /// The end of that stretch, and how often it stands.
    Close(u64),
}

struct Watch<'a>(Meter<'a>, Option<Error>);

impl Host for Watch<'_> {
    fn turn(&mut self) -> bool {
        self.0.spend(16).map_err(|error| self.1 = Some(error)).is_ok()
    }
}

type Sink<'s> = dyn FnMut(Piece<'_>) -> Result<()> + 's;

impl Template {
    /// Each name comes with how deeply it nests, which is at most 2.
    pub fn read(text: Text<'_>, names: &[(String, u8)]) -> Result<Self> {
        let (expr, depth) = form::value(text, names)?;
        let uses = (0..names.len())
            .filter(|&name| expr.has(&|node| matches!(node, Node::Variable(own) if *own == name)))
            .collect();
        let depths = names.iter().map(|name| name.1).collect();
        Ok(Self {
            text: text.as_str().to_owned(),
            expr,
            depth,
            depths,
            uses,
            primes: Primes::default(),
        })
    }

    /// 0 for a number, 1 for a list of numbers, and so on.
    pub fn depth(&self) -> u8 {
        self.depth
    }

    /// The names that it needs, by their places.
    pub fn uses(&self) -> &[usize] {
        &self.uses
    }

    /// Whether this name stands for one number.
    pub fn is_number(&self, name: usize) -> bool {
        self.depths[name] == 0
    }

    /// If it only puts names side by side, those names.
    pub fn names(&self) -> Option<Vec<usize>> {
        fn gather(expr: &Expr, names: &mut Vec<usize>) -> bool {
            match &expr.node {
                Node::Variable(name) => names.push(*name),
                Node::List(ListOp::Make | ListOp::Join, items) => {
                    return items.iter().all(|item| gather(item, names));
                }
                _ => return false,
            }
            true
        }
        let mut names = Vec::new();
        (self.depth < 2 && gather(&self.expr, &mut names)).then_some(names)
    }

    /// Gives `sink` the value. There is one of the `inputs` for each name that is used. If machine words are too short,
    /// `restart` is called and the pieces come again.
    pub fn evaluate<S>(
        &self,
        inputs: &[Input<'_>],
        budget: &Budget,
        state: &mut S,
        restart: impl Fn(&mut S),
        sink: impl Fn(&mut S, Piece<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut found = self.run::<i64>(inputs, budget, &mut |piece| sink(state, piece))?;
        if matches!(found, Err((Fault::Overflow, _))) {
            restart(state);
            found = self.run::<BigInt>(inputs, budget, &mut |piece| sink(state, piece))?;
        }
        found.map_err(|(fault, expr)| {
            let culprit = Text::new(&self.text).slice(expr.span.clone());
            culprit.error(format!(
                "{} {}",
                culprit.quoted(),
                complaint(fault).trim_end_matches(',')
            ))
        })
    }

    fn run<I: Integer + Display>(
        &self,
        inputs: &[Input<'_>],
        budget: &Budget,
        sink: &mut Sink<'_>,
    ) -> Result<Faulty<'_, ()>> {
        let (mut constants, mut variables) = (vec![I::zero()], vec![I::zero(); self.depths.len()]);
        for (&name, input) in self.uses.iter().zip(inputs) {
            let Some(value) = store(input, self.depths[name], &mut constants) else {
                return Ok(Err((Fault::Overflow, &self.expr)));
            };
            variables[name] = value;
        }
        let mut machine = Machine::new(
            Lists::new(&constants, Vec::new()),
            &self.primes,
            Watch(budget.meter(), None),
        );
        machine.variables = variables.into();
        let found = Walk { sink, depth: self.depth }.list(&mut machine, &self.expr, self.depth);
        machine.host.1.map_or(Ok(found.map(drop)), Err)
    }
}

/// Adds any lists of `input` to the `constants`, and gives its word.
fn store<I: Integer>(input: &Input<'_>, depth: u8, constants: &mut Vec<I>) -> Option<I> {
    let number = |place: usize| match &input.numbers {
        Numbers::Words(words) => i64::try_from(words[place])
            .ok()
            .map(I::from)
            .or_else(|| I::literal(&words[place].into(), None).ok()),
        Numbers::Large(numbers) => {
            I::literal(&numbers[place], i64::try_from(&numbers[place]).ok()).ok()
        }
    };
    let len = match &input.numbers {
        Numbers::Words(words) => words.len(),
        Numbers::Large(numbers) => numbers.len(),
    };
    let mut list = |items: &mut dyn ExactSizeIterator<Item = Option<I>>| {
        let start = constants.len();
        constants.push(I::from(items.len() as i64));
        for item in items {
            constants.push(item?);
        }
        Some(I::from(start as i64))
    };
    match depth {
        0 => number(0),
        1 => list(&mut (0..len).map(number)),
        _ => {
            let starts = [0].into_iter().chain(input.ends.iter().copied());
            let rows: Vec<Option<I>> = starts
                .zip(input.ends)
                .map(|(start, &end)| list(&mut (start..end).map(number)))
                .collect();
            list(&mut rows.into_iter())
        }
    }
}

/// Goes through the outermost list without making it, so that its ranges and copies may be of any size.
struct Walk<'w, 's> {
    sink: &'w mut Sink<'s>,
    depth: u8,
}

type Run<'m, 'b, I> = Machine<'m, I, Watch<'b>>;

impl Walk<'_, '_> {
    /// Says whether to go on.
    fn give<'e, I: Integer>(
        &mut self,
        machine: &mut Run<'_, '_, I>,
        piece: Piece<'_>,
    ) -> Faulty<'e, bool> {
        Ok((self.sink)(piece).map_err(|error| machine.host.1 = Some(error)).is_ok())
    }

    fn item<'e, I: Integer + Display>(
        &mut self,
        machine: &mut Run<'_, '_, I>,
        item: &I,
    ) -> Faulty<'e, bool> {
        if self.depth < 2 {
            return self.give(machine, Piece::Number(item));
        }
        let numbers = machine.lists.items(item).to_vec();
        self.give(
            machine,
            Piece::Tuple(&numbers.iter().map(|number| number as &dyn Display).collect::<Vec<_>>()),
        )
    }

    fn list<'e, I: Integer + Display>(
        &mut self,
        machine: &mut Run<'_, '_, I>,
        expr: &'e Expr,
        depth: u8,
    ) -> Faulty<'e, bool> {
        match &expr.node {
            _ if depth == 0 => {
                expr.evaluate_in(machine).and_then(|number| self.item(machine, &number))
            }
            Node::List(ListOp::Join, lists) => lists
                .iter()
                .try_fold(true, |goes_on, list| Ok(goes_on && self.list(machine, list, depth)?)),
            Node::List(ListOp::Repeat, operands) => {
                let times = operands[1].evaluate_in(machine)?.max(I::zero());
                let times =
                    times.to_u64().ok_or((Fault::Undefined("is too many copies"), &operands[1]))?;
                Ok(self.give(machine, Piece::Open)?
                    && self.list(machine, &operands[0], depth)?
                    && self.give(machine, Piece::Close(times))?)
            }
            Node::List(ListOp::Range, ends) if ends[2].word() == Some(1) => {
                let [first, last, _] = machine.range(ends)?;
                Ok(first > last || self.give(machine, Piece::Range(&first, &last))?)
            }
            Node::List(ListOp::Fold(Fold::Collect, _), body) => self.body(machine, &body[0]),
            _ => {
                let last = machine.variables.len();
                machine.each(Source::of(expr), false, &mut |machine| {
                    self.item(machine, &machine.variables[last].clone())
                })
            }
        }
    }

    /// The inside of a comprehension.
    fn body<'e, I: Integer + Display>(
        &mut self,
        machine: &mut Run<'_, '_, I>,
        body: &'e Expr,
    ) -> Faulty<'e, bool> {
        match &body.node {
            Node::List(ListOp::For, parts) if matches!(parts[1].node, Node::Variable(own) if own == machine.variables.len()) => {
                self.list(machine, &parts[0], self.depth)
            }
            Node::List(ListOp::For, parts) => {
                machine.each(Source::of(&parts[0]), false, &mut |machine| {
                    self.body(machine, &parts[1])
                })
            }
            Node::List(ListOp::Filter, parts) => {
                Ok(parts[0].evaluate_in(machine)?.is_zero() || self.body(machine, &parts[1])?)
            }
            _ => body.evaluate_in(machine).and_then(|item| self.item(machine, &item)),
        }
    }
}
