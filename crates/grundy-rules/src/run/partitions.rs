//! The partitions of a number, one at a time.

/// Each has its parts in falling order, and they come in falling dictionary order.
pub(crate) struct Partitions {
    parts: Vec<i64>,
    /// What the parts leave of the number. It is negative once there are no more.
    rest: i64,
    /// How many parts there must be, if that is given.
    count: Option<i64>,
    /// By how much each part is below the last, at least.
    gap: i64,
    has_started: bool,
}

impl Partitions {
    pub(crate) fn new(number: i64, count: Option<i64>, are_distinct: bool) -> Self {
        let mut this = Self {
            parts: Vec::new(),
            rest: number,
            count,
            gap: are_distinct.into(),
            has_started: false,
        };
        if count.is_some_and(|count| {
            count < 0 || this.least(count) > number.into() || count == 0 && number > 0
        }) {
            this.rest = -1;
        }
        this
    }

    /// The least sum of `count` parts.
    fn least(&self, count: i64) -> i128 {
        let count = i128::from(count);
        count + i128::from(self.gap) * (count * (count - 1) / 2)
    }

    /// How many parts must still come, if that is given.
    fn slots(&self) -> Option<i64> {
        self.count.map(|count| count - self.parts.len() as i64)
    }

    /// Whether the rest can be made up of parts that start with `part`.
    fn can_start(&self, part: i64) -> bool {
        let most = |count: i64| i128::from(count) * (i128::from(part) + 1) - self.least(count);
        let slots = self.slots().or((self.gap > 0).then_some(part));
        part > 0 && slots.is_none_or(|slots| most(slots) >= self.rest.into())
    }

    fn push(&mut self, part: i64) {
        self.parts.push(part);
        self.rest -= part;
    }

    pub(crate) fn next(&mut self) -> Option<&[i64]> {
        if std::mem::replace(&mut self.has_started, true) {
            loop {
                let last = self.parts.pop()?;
                self.rest += last;
                if self.can_start(last - 1) {
                    self.push(last - 1);
                    break;
                }
            }
        }
        while self.rest > 0 {
            let spare = self.rest - self.slots().map_or(0, |slots| self.least(slots - 1) as i64);
            self.push(self.parts.last().map_or(spare, |last| spare.min(last - self.gap)));
        }
        (self.rest == 0).then_some(&self.parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(number: i64, most: i64, gap: i64) -> Vec<Vec<i64>> {
        let after = |part: i64| {
            plain(number - part, part - gap, gap)
                .into_iter()
                .map(move |rest| [vec![part], rest].concat())
        };
        if number == 0 {
            vec![Vec::new()]
        } else {
            (1..=most.min(number)).rev().flat_map(after).collect()
        }
    }

    #[test]
    fn they_are_those_of_plain_recursion() {
        for number in -1..14 {
            for (count, are_distinct) in
                [None].into_iter().chain((-1..7).map(Some)).flat_map(|it| [(it, false), (it, true)])
            {
                let mut partitions = Partitions::new(number, count, are_distinct);
                let found: Vec<_> =
                    std::iter::from_fn(|| partitions.next().map(<[i64]>::to_vec)).collect();
                let mut wanted = plain(number, number, are_distinct.into());
                wanted.retain(|parts| count.is_none_or(|count| count == parts.len() as i64));
                assert_eq!(found, wanted, "{number} {count:?} {are_distinct}");
            }
        }
    }
}
