//! Evaluates expressions that have lists and loops, on words or on numbers of any size.

use grundy_core::expr::{Binary, Expr, Fault, Fold, Integer, ListOp, Node, Scope};
use grundy_core::number::sequences::{NamedSequence, Primes};
use num_bigint::BigInt;
use smallvec::SmallVec;

use super::lists::{Lists, MAX_ITEMS, NO_STEP, TOO_LONG};
use super::partitions::Partitions;
use crate::form::Source;

pub(crate) type Faulty<'e, T> = Result<T, (Fault, &'e Expr)>;
/// The rest of a loop. It says whether to go on.
type Body<'b, 'e, M> = dyn FnMut(&mut M) -> Faulty<'e, bool> + 'b;

/// Stands for a fault once the [`Host`] has said to stop.
pub(crate) const HALTED: Fault = Fault::Undefined("takes too long to compute");

pub(crate) trait Host {
    /// Hears of a turn of a loop, and says whether to go on.
    fn turn(&mut self) -> bool;
}

pub(crate) struct Machine<'a, I, H> {
    pub(crate) lists: Lists<'a, I>,
    pub(crate) variables: SmallVec<[I; 8]>,
    pub(crate) host: H,
    primes: &'a Primes,
    /// The items of the comprehensions that are open.
    pending: Vec<I>,
    is_halted: bool,
}

impl<I: Integer, H: Host> Scope<I> for Machine<'_, I, H> {
    #[inline]
    fn variable(&self, index: usize) -> I {
        self.variables[index].clone()
    }

    fn list<'e>(
        &mut self,
        expr: &'e Expr,
        operation: ListOp,
        operands: &'e [Expr],
    ) -> Faulty<'e, I> {
        let value = match operation {
            ListOp::Let => {
                let value = operands[0].evaluate_in(self)?;
                self.variables.push(value);
                let value = operands[1].evaluate_in(self)?;
                self.variables.pop();
                value
            }
            ListOp::Fold(fold, depth) => self.fold(expr, fold, depth, &operands[0])?,
            ListOp::Range | ListOp::Sequence(_) | ListOp::Partitions { .. } => {
                let (start, last) = (self.pending.len(), self.variables.len());
                self.each(Source::of(expr), true, &mut |this| {
                    this.collect(this.variable(last), expr)
                })?;
                self.collected(start, expr)?
            }
            _ => {
                let operands = self.values(operands)?;
                self.lists.apply(operation, &operands).map_err(|fault| (fault, expr))?
            }
        };
        while self.lists.work >= 16 && self.turn() {
            self.lists.work -= 16;
        }
        if self.is_halted { Err((HALTED, expr)) } else { Ok(value) }
    }
}

impl<'a, I: Integer, H: Host> Machine<'a, I, H> {
    pub(crate) fn new(lists: Lists<'a, I>, primes: &'a Primes, host: H) -> Self {
        Self {
            lists,
            variables: SmallVec::new(),
            host,
            primes,
            pending: Vec::new(),
            is_halted: false,
        }
    }

    #[inline]
    fn turn(&mut self) -> bool {
        self.is_halted = self.is_halted || !self.host.turn();
        !self.is_halted
    }

    pub(crate) fn values<'e>(&mut self, exprs: &'e [Expr]) -> Faulty<'e, SmallVec<[I; 8]>> {
        exprs.iter().map(|expr| expr.evaluate_in(self)).collect()
    }

    fn word<'e>(&mut self, expr: &'e Expr) -> Faulty<'e, i64> {
        let number = expr.evaluate_in(self)?;
        number.to_i64().or((number < I::zero()).then_some(-1)).ok_or((Fault::Overflow, expr))
    }

    fn collect<'e>(&mut self, item: I, whole: &'e Expr) -> Faulty<'e, bool> {
        self.pending.push(item);
        if self.pending.len() > self.lists.room {
            Err((self.lists.too_long(), whole))
        } else {
            Ok(true)
        }
    }

    fn collected<'e>(&mut self, start: usize, whole: &'e Expr) -> Faulty<'e, I> {
        let list = self.lists.make(&self.pending[start..]).map_err(|fault| (fault, whole));
        self.pending.truncate(start);
        list
    }

    fn fold<'e>(
        &mut self,
        whole: &'e Expr,
        fold: Fold,
        depth: u8,
        body: &'e Expr,
    ) -> Faulty<'e, I> {
        let (start, mut total) = (self.pending.len(), None::<I>);
        self.produce(body, depth > 0, &mut |this, item| {
            match fold {
                Fold::Collect => return this.collect(item, whole),
                Fold::Sum => {
                    let sum = I::binary(Binary::Add, total.take().unwrap_or_else(I::zero), item);
                    total = Some(sum.map_err(|fault| (fault, whole))?);
                }
                Fold::Any | Fold::All if item.is_zero() == (fold == Fold::Any) => {}
                Fold::Any | Fold::All => {
                    total = Some(I::from(i64::from(fold == Fold::Any)));
                    return Ok(false);
                }
                Fold::Min | Fold::Max => {
                    if total.as_ref().is_none_or(|best| {
                        this.lists.order(&item, best, depth).is_lt() == (fold == Fold::Min)
                    }) {
                        total = Some(item);
                    }
                }
            }
            Ok(true)
        })?;
        match (fold, total) {
            _ if self.is_halted => Err((HALTED, whole)),
            (Fold::Collect, _) => self.collected(start, whole),
            (_, Some(total)) => Ok(total),
            (Fold::Min | Fold::Max, None) => {
                Err((Fault::Undefined("has no items to choose from"), whole))
            }
            (_, None) => Ok(I::from(i64::from(fold == Fold::All))),
        }
    }

    /// Gives `take` each item of a comprehension.
    fn produce<'e>(
        &mut self,
        body: &'e Expr,
        keeps_lists: bool,
        take: &mut dyn FnMut(&mut Self, I) -> Faulty<'e, bool>,
    ) -> Faulty<'e, bool> {
        match &body.node {
            Node::List(ListOp::For, parts) => {
                self.each(Source::of(&parts[0]), keeps_lists, &mut |this| {
                    this.produce(&parts[1], keeps_lists, take)
                })
            }
            Node::List(ListOp::Filter, parts) => Ok(parts[0].evaluate_in(self)?.is_zero()
                || self.produce(&parts[1], keeps_lists, take)?),
            _ => body.evaluate_in(self).and_then(|item| take(self, item)),
        }
    }

    /// Runs `body` with each item of `source` as the next variable, and says whether it got to the end. The lists that
    /// a turn makes last beyond it only if it `keeps_lists`.
    pub(crate) fn each<'e>(
        &mut self,
        source: Source<'e>,
        keeps_lists: bool,
        body: &mut Body<'_, 'e, Self>,
    ) -> Faulty<'e, bool> {
        match source {
            Source::Range(ends) => {
                let ends = self.range(ends)?;
                self.count(ends, keeps_lists, body)
            }
            Source::Listed(items) => {
                let items = self.values(items)?;
                self.run(items.into_iter(), keeps_lists, body)
            }
            Source::Named(NamedSequence::Primes, argument) => {
                let bound = self.word(argument)?;
                let fault = Fault::Undefined("is above 10^9, the limit of `primes`,");
                let sieve = self.primes.up_to(bound).ok_or((fault, argument))?;
                let primes = sieve
                    .primes_from(2)
                    .map(|prime| prime as i64)
                    .take_while(|&prime| prime <= bound);
                self.run(primes.map(I::from), keeps_lists, body)
            }
            Source::Named(named, argument) => {
                let (number, mut items) = (argument.evaluate_in(self)?, Vec::new());
                if let Some(word) = number.to_i64() {
                    named.list(word, &mut items);
                    return self.run(items.into_iter().map(I::from), keeps_lists, body);
                }
                let items =
                    named.list_large(&number.into(), 1 << 16).ok_or((Fault::Overflow, argument))?;
                let narrow = |item: &BigInt| I::literal(item, i64::try_from(item).ok()).ok();
                self.run(items.iter().filter_map(narrow), keeps_lists, body)
            }
            Source::Partitions { are_distinct, arguments, whole } => {
                let (number, count) = (
                    self.word(&arguments[0])?,
                    arguments.get(1).map(|it| self.word(it)).transpose()?,
                );
                if count.is_some_and(|count| count > MAX_ITEMS as i64 && count <= number) {
                    return Err((TOO_LONG, whole));
                }
                let (mut partitions, mark) =
                    (Partitions::new(number, count, are_distinct), self.lists.made.len());
                while let Some(parts) = partitions.next() {
                    let parts: SmallVec<[I; 16]> = parts.iter().map(|&part| part.into()).collect();
                    let list = self.lists.make(&parts).map_err(|fault| (fault, whole))?;
                    if !self.once(list, (!keeps_lists).then_some(mark), body)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Source::Stored(list) => {
                let list = list.evaluate_in(self)?;
                let mark = (!keeps_lists).then_some(self.lists.made.len());
                for place in 0..self.lists.items(&list).len() {
                    if !self.once(self.lists.items(&list)[place].clone(), mark, body)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }

    /// The first item, the bound and the step, which is not 0.
    pub(crate) fn range<'e>(&mut self, ends: &'e [Expr]) -> Faulty<'e, [I; 3]> {
        let range =
            [ends[0].evaluate_in(self)?, ends[1].evaluate_in(self)?, ends[2].evaluate_in(self)?];
        if range[2].is_zero() { Err((NO_STEP, &ends[2])) } else { Ok(range) }
    }

    pub(crate) fn count<'e>(
        &mut self,
        [first, bound, step]: [I; 3],
        keeps_lists: bool,
        body: &mut Body<'_, 'e, Self>,
    ) -> Faulty<'e, bool> {
        let rises = step > I::zero();
        let items = std::iter::successors(Some(first), |item| {
            I::binary(Binary::Add, item.clone(), step.clone()).ok()
        });
        self.run(
            items.take_while(|item| if rises { *item <= bound } else { *item >= bound }),
            keeps_lists,
            body,
        )
    }

    fn run<'e>(
        &mut self,
        items: impl Iterator<Item = I>,
        keeps_lists: bool,
        body: &mut Body<'_, 'e, Self>,
    ) -> Faulty<'e, bool> {
        let mark = (!keeps_lists).then_some(self.lists.made.len());
        for item in items {
            if !self.once(item, mark, body)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// One turn, after which the lists from `mark` on are dropped.
    #[inline]
    fn once<'e>(
        &mut self,
        item: I,
        mark: Option<usize>,
        body: &mut Body<'_, 'e, Self>,
    ) -> Faulty<'e, bool> {
        self.variables.push(item);
        let goes_on = self.turn() && body(self)?;
        self.variables.pop();
        self.lists.made.truncate(mark.unwrap_or(usize::MAX));
        Ok(goes_on)
    }
}
