//! What is known about a position's value, and what a search wants to know.

/// The value of a position, or else the small values that it is known not to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Fact(pub(super) u32);

impl Fact {
    /// Only the values below this can be ruled out one by one.
    pub(super) const SMALL: u32 = 16;
    const EXACT: u32 = 1 << 31;

    /// A value that search finds is at most the number of moves, so it leaves the flag free.
    pub(super) fn exact(value: u32) -> Self {
        Self(Self::EXACT | value)
    }

    pub(super) fn other_than(value: u32) -> Self {
        Self(if value < Self::SMALL { 1 << value } else { 0 })
    }

    pub(super) fn at_most(bound: usize) -> Self {
        let bound = bound.min(Self::SMALL as usize - 1);
        Self((1 << Self::SMALL) - (2 << bound))
    }

    pub(super) fn value(self) -> Option<u32> {
        (self.0 >= Self::EXACT).then_some(self.0 & !Self::EXACT)
    }

    /// The least value that is not ruled out. The value must not be known.
    pub(super) fn least(self) -> u32 {
        self.0.trailing_ones()
    }

    /// Both facts together.
    pub(super) fn and(self, other: Self) -> Self {
        let both = self.0 | other.0;
        Self(if both < Self::EXACT { both } else { self.0.max(other.0) })
    }

    pub(super) fn settles(self, goal: Goal) -> bool {
        self.value().is_some()
            || matches!(goal, Goal::Is(value) if self.0 & Self::other_than(value).0 != 0)
    }
}

/// A question about one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// Whether it has this value, which is below [`Fact::SMALL`].
    Is(u32),
    /// Its value, by ruling out 0, 1, 2 and so on in turn.
    Value,
    /// Its value, from the values of all its options. This is better when values are large.
    Mex,
}

impl Goal {
    /// The cheapest question that tells whether a position has `value`.
    pub(super) fn is(value: u32) -> Self {
        if value < Fact::SMALL { Self::Is(value) } else { Self::Value }
    }
}
