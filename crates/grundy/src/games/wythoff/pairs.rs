//! The lost positions of two heaps. Their smaller and larger heaps form two Beatty sequences, which
//! hold each size once between them. The formulas are Wythoff's and Fraenkel's.

use std::collections::BTreeSet;

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Result};

pub(super) struct Pairs<'a> {
    spread: &'a Nat,
    /// M² + 4.
    radicand: Nat,
    misere: bool,
}

impl<'a> Pairs<'a> {
    pub(super) fn new(spread: &'a Nat, convention: Convention) -> Self {
        Self { spread, radicand: spread * spread + 4, misere: convention == Convention::Misere }
    }

    /// n·√(M² + 4), rounded down.
    fn scale(&self, n: &Nat) -> Nat {
        (n * n * &self.radicand).isqrt()
    }

    /// Whether the differences of the pairs are Mn + 1 rather than Mn.
    pub(super) fn is_shifted(&self) -> bool {
        self.misere && *self.spread > 1
    }

    /// Pair number `n`, smaller heap first.
    pub(super) fn get(&self, n: &Nat) -> [Nat; 2] {
        let m = self.spread;
        let gap = n * m + u64::from(self.is_shifted());
        let smaller = match n.to_u64() {
            _ if self.is_shifted() => (self.scale(&gap) + n * m * 2 + m - n * m * m - 2) / (m * 2),
            Some(0) if self.misere => return [2, 2].map(Nat::new),
            Some(1) if self.misere => Nat::ZERO,
            _ => (self.scale(n) + n * 2 - &gap) / 2,
        };
        [smaller.clone(), smaller + gap]
    }

    /// The number of the only pair that could be `a` and `b`.
    pub(super) fn index(&self, a: &Nat, b: &Nat) -> Nat {
        a.abs_diff(b) / self.spread
    }

    pub(super) fn contains(&self, a: &Nat, b: &Nat) -> bool {
        self.get(&self.index(a, b)).each_ref() == [a.min(b), a.max(b)]
    }

    /// The pairs, in either order, that one move reaches.
    pub(super) fn reached_from(
        &self,
        a: &Nat,
        b: &Nat,
        budget: &Budget,
    ) -> Result<BTreeSet<[Nat; 2]>> {
        let m = self.spread;
        let mut centres = vec![self.index(a, b)];
        for heap in [a, b] {
            let as_smaller = (self.scale(heap) + heap * m - heap * 2) / (m * 2);
            centres.extend([heap - &as_smaller, as_smaller]);
        }
        let near = |centre: &Nat| centre.saturating_sub(&Nat::new(2)).up_to(centre + 2);
        let is_move = |[c, d]: &[Nat; 2]| match a.checked_sub(c).zip(b.checked_sub(d)) {
            Some((k, l)) if k.is_zero() || l.is_zero() => k != l,
            Some((k, l)) => k.abs_diff(&l) < *m,
            None => false,
        };
        let mut reached = BTreeSet::new();
        for n in centres.iter().flat_map(near).collect::<BTreeSet<_>>() {
            budget.check()?;
            let [c, d] = self.get(&n);
            reached.extend([[c.clone(), d.clone()], [d, c]].into_iter().filter(is_move));
        }
        Ok(reached)
    }
}
