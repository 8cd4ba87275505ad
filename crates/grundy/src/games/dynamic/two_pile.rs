//! The two dynamic games on two piles, which differ in when play stops.

use grundy_core::expr::Formula;
use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Convention, ErrorKind, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};

use super::gap::GapTheorem;
use super::tables::{Least, Profiles, Reply};
use super::{MAX_DIGITS, compare, is_plain_rising};
use crate::game::{
    Builder, Context, Definition, Description, Explanation, Facts, Game, GameInfo, Legality, Look,
    Looks, Method, Numbers, Query, Request, Step, Theorem, Valued, Values, Verdict, heaps, tuple,
};
use crate::theory::reach::{afford, size, within_digits};
use crate::theory::verdict::verdict;
use crate::theory::zeckendorf::Fibonacci;

pub(in crate::games) const TWO_PILE: GameInfo = GameInfo {
    name: "two-pile",
    usage: "two-pile:F PILE PILE LIMIT",
    summary: "two piles with a moving limit, until either is empty",
    rules: "A move takes t counters from one pile, from 1 up to LIMIT. The next limit is F, an expression in t such as \
            `2*t`. Play stops as soon as either pile is empty.",
    example: "two-pile:2*t 9 13 4",
    credit: "Holshouser and Reiter",
    build: |request| build(request, &["t"], true),
};

pub(in crate::games) const TWO_PILE_GAP: GameInfo = GameInfo {
    name: "two-pile-gap",
    usage: "two-pile-gap:F PILE PILE LIMIT",
    summary: "two piles with a moving limit, until both are empty",
    rules: "A move takes t counters from one pile, from 1 up to LIMIT. The next limit is F, an expression in t and in d, \
            the difference of the piles before the move. Play goes on until the mover cannot move.",
    example: "two-pile-gap:t 5 17 4",
    credit: "Holshouser and Reiter; `2*t` by Larsson and Rubinstein-Salzedo",
    build: |request| build(request, &["t", "d"], false),
};

fn build(
    request: &Request<'_>,
    variables: &'static [&'static str],
    stops_early: bool,
) -> Result<Game> {
    let f = Formula::new(request.required("a move function")?, variables)?;
    Ok(Game::new(format!("{}:{f}", request.entry.name), TwoPile { f, stops_early }.game()))
}

struct TwoPile {
    f: Formula,
    /// Whether one empty pile ends the game.
    stops_early: bool,
}

/// The two piles and the limit.
type State = [Nat; 3];

/// A table in which piles a ≤ b have the number b × `stride` + a.
#[derive(Default)]
struct Strided<T> {
    stride: usize,
    table: T,
}

impl<T> Strided<T> {
    /// The number of a pair of piles, after starting afresh if the stride is too short for it.
    fn fit(&mut self, a: &Nat, b: &Nat, fresh: impl FnOnce() -> T) -> usize {
        let [a, b] = [a.min(b), a.max(b)].map(|pile| pile.at_most(u32::MAX as usize - 1));
        if a >= self.stride {
            *self = Self { stride: (a + 1).max(self.stride * 3 / 2), table: fresh() };
        }
        b.saturating_mul(self.stride).saturating_add(a).min(usize::MAX - 1)
    }
}

#[derive(Default)]
struct Tables {
    /// For each convention, a theorem and the length in bits of the piles that it is proved for.
    laws: [Option<(GapTheorem, u64)>; 2],
    fibonacci: Fibonacci,
    least: [Strided<Least>; 2],
    values: Strided<Profiles>,
}

impl TwoPile {
    fn game(self) -> Builder<Self> {
        let facts = Facts { width: Some(3), has_limit: true, ..Facts::default() };
        Builder::new(self, facts).theorem().values().numbers().looks().legality()
    }

    fn is_over(&self, [a, b, limit]: &State) -> bool {
        limit.is_zero() || if self.stops_early { a.min(b) } else { a.max(b) }.is_zero()
    }

    fn play(&self, state: &State, pile: usize, taken: &Nat) -> Result<State> {
        let mut next = state.clone();
        next[pile] = &state[pile] - taken;
        next[2] = self.f.at(&[taken, &state[0].abs_diff(&state[1])])?;
        Ok(next)
    }

    /// The moves that take `taken` from the smaller and from the larger pile of `cell`.
    #[inline]
    fn replies(&self, stride: usize, cell: usize, taken: u64) -> Result<[Option<Reply>; 2]> {
        let (a, b) = (cell % stride, cell / stride);
        if a > b || taken > b as u64 || self.stops_early && a == 0 {
            return Ok([None, None]);
        }
        let limit = self.f.at_small([taken, (b - a) as u64])?;
        Ok([(a, b), (b, a)].map(|(from, other)| {
            let left = from.checked_sub(taken as usize)?;
            let (a, b) = (left.min(other), left.max(other));
            Some(Reply {
                cell: (if self.stops_early { a } else { b } > 0).then_some(b * stride + a),
                limit,
            })
        }))
    }

    /// The theorem that holds, and the piles to apply it to. While F is never 0, misère play that stops
    /// at one empty pile is normal play to the end, with a counter of each pile set aside.
    fn theorem(
        &self,
        [a, b, _]: &State,
        convention: Convention,
        cx: &mut Context<'_>,
    ) -> Result<Option<(GapTheorem, [Nat; 2])>> {
        let misere = convention == Convention::Misere;
        if misere && !self.stops_early || !is_plain_rising(&self.f) {
            return Ok(None);
        }
        within_digits(a.max(b), MAX_DIGITS)?;
        // Every theorem has F(1) ≥ 1, which is what misère play needs.
        let (bits, known) =
            (a.max(b).bits(), &mut cx.cache.get::<Tables>().laws[convention as usize]);
        if known.is_none_or(|(_, proved)| proved < bits) {
            *known = GapTheorem::find(&self.f, self.stops_early && !misere, bits, cx.budget)?
                .map(|theorem| (theorem, bits));
        }
        let Some((theorem, _)) = *known else { return Ok(None) };
        if theorem == GapTheorem::Fibonacci {
            cx.cache.get::<Tables>().fibonacci.reach(a.max(b), cx.budget)?;
        }
        Ok(Some((theorem, [a, b].map(|pile| pile - u64::from(misere)))))
    }

    /// The table of least winning moves, and the number of `state` in it.
    fn least<'a>(
        &self,
        [a, b, _]: &State,
        convention: Convention,
        cx: &'a mut Context<'_>,
    ) -> Result<(&'a Strided<Least>, usize)> {
        let least = &mut cx.cache.get::<Tables>().least[convention as usize];
        let (cell, stride) = (least.fit(a, b, Least::default), least.stride);
        let why = format!("no theorem for two piles covers `{}` in this convention", self.f);
        least.table.extend(cell + 1, cx.budget, &why, |least, cell, taken| {
            let replies = self.replies(stride, cell, taken)?;
            Ok(replies.into_iter().flatten().map(|reply| least.wins(reply, convention)).max())
        })?;
        Ok((least, cell))
    }

    fn solve(
        &self,
        state: &State,
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<State>>> {
        let (limit, mut found, mut meter) = (&state[2], Found::new(query.moves), cx.budget.meter());
        let Some((theorem, piles)) = self.theorem(state, query.convention, cx)? else {
            let (Strided { stride, table }, cell) = self.least(state, query.convention, cx)?;
            let smaller = usize::from(state[0] > state[1]);
            for taken in 1..=if query.moves > 0 { limit.at_most(cell / stride) as u64 } else { 0 } {
                meter.spend(16)?;
                for (reply, pile) in
                    self.replies(*stride, cell, taken)?.into_iter().zip([smaller, 1 - smaller])
                {
                    if reply.is_some_and(|reply| table.wins(reply, query.convention)) {
                        let next = self.play(state, pile, &taken.into())?;
                        found.add(|| next);
                    }
                }
            }
            return Ok(verdict(
                table.get(cell).is_none_or(|least| *limit < least),
                found,
                Method::Table,
            ));
        };
        let ([a, b], fibonacci) = (&piles, &cx.cache.get::<Tables>().fibonacci);
        let least = theorem.least(&self.f, fibonacci, a, b)?.filter(|least| least <= limit);
        let Some(least) = least.as_ref().filter(|_| query.moves > 0) else {
            return Ok(verdict(least.is_none(), found, theorem.method()));
        };
        // Each candidate costs a whole expansion here, so the rest are not counted unless asked for.
        let is_costly = theorem == GapTheorem::Fibonacci
            && a.max(b).bits() > 400
            && query.moves < Query::MAX_MOVES;
        for taken in theorem.candidates(fibonacci, a, b, limit).range(least..) {
            if is_costly && found.room() == 0 {
                found.count = None;
                break;
            }
            for pile in (0..2).filter(|&pile| *taken <= piles[pile]) {
                meter.spend(64 + 16 * a.max(b).heap_bytes())?;
                let next = self.play(state, pile, taken)?;
                let reply =
                    theorem.least(&self.f, fibonacci, &(&piles[pile] - taken), &piles[1 - pile])?;
                if reply.is_none_or(|least| next[2] < least) {
                    found.add(|| next);
                }
            }
        }
        Ok(verdict(false, found, theorem.method()))
    }

    fn value_steps([a, b, _]: &State) -> f64 {
        (size(a) + 1.0) * (size(b) + 1.0) * (size(a) + size(b)) * 4.0
    }
}

impl Ruleset for TwoPile {
    type Position = State;

    fn moves(&self, state: &State, moves: &mut Moves<State>) -> Result<()> {
        if self.is_over(state) {
            return Ok(());
        }
        let most = [0, 1].map(|pile| state[pile].clone().min(state[2].clone()));
        moves.foresee(&most.iter().sum())?;
        for (pile, most) in most.into_iter().enumerate() {
            Nat::ONE
                .up_to(most)
                .try_for_each(|taken| moves.push(self.play(state, pile, &taken)?))?;
        }
        Ok(())
    }

    fn heap_bytes(&self, state: &State) -> usize {
        state.iter().map(Nat::heap_bytes).sum()
    }
}

impl Definition<State> for TwoPile {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<State>> {
        Ok(vec![tuple::read(
            words,
            end,
            ["the first pile", "the second pile", "the limit"],
            "9 13 4",
        )?])
    }

    fn write(&self, parts: &[State]) -> Vec<String> {
        heaps::write(&parts[0])
    }

    fn describe(&self, parts: &[State], step: &Step<State>) -> Description {
        let pile = usize::from(parts[0][0] == step.to[0][0]);
        let taken = &parts[0][pile] - &step.to[0][pile];
        Description {
            text: format!("take {taken} from pile {}", pile + 1),
            ..Description::take(pile, &taken)
        }
    }
}

impl Theorem<State> for TwoPile {
    fn decide(
        &self,
        parts: &[State],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<State>>> {
        let (state, normal) = (&parts[0], query.convention == Convention::Normal);
        if self.is_over(state) {
            return Ok(verdict(normal, Found::new(0), Method::NoMove));
        }
        let smaller = usize::from(state[0] > state[1]);
        match self.solve(state, query, cx) {
            Err(error)
                if error.kind() == ErrorKind::OutOfReach
                    && normal
                    && self.stops_early
                    && state[smaller] <= state[2] =>
            {
                Ok(verdict(
                    false,
                    Found::partial(query.moves, [self.play(state, smaller, &state[smaller])?]),
                    Method::ImmediateWin,
                ))
            }
            solved => solved,
        }
    }

    fn explain(
        &self,
        parts: &[State],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let state = &parts[0];
        if self.is_over(state) {
            super::explain_stuck(query.convention, out);
            return Ok(());
        }
        if self
            .decide(parts, Query { moves: 0, ..query }, cx)?
            .is_some_and(|found| found.method == Method::ImmediateWin)
        {
            out.say("The limit allows a whole pile to be taken, which wins at once.");
            return Ok(());
        }
        let Some((theorem, [a, b])) = self.theorem(state, query.convention, cx)? else {
            let (least, cell) = self.least(state, query.convention, cx)?;
            super::explain_table(out);
            compare(least.table.get(cell).map(Nat::new).as_ref(), &state[2], out);
            return Ok(());
        };
        if query.convention == Convention::Misere {
            out.say("Emptying a pile loses, so set one counter of each aside and play normally until the rest are gone.");
        }
        let (gap, smaller, fibonacci) =
            (a.abs_diff(&b), (&a).min(&b), &cx.cache.get::<Tables>().fibonacci);
        let (d, m) = (gap.brief(), smaller.brief());
        out.say(match (theorem, gap.lowest_bit()) {
            (GapTheorem::LowBitOrPile, None) => "The piles are equal, so the opponent can copy any move that does not empty one.".to_owned(),
            (_, None) => "The piles are equal, so the opponent can copy every move.".to_owned(),
            (GapTheorem::LowBit, Some(low)) => format!(
                "The piles differ by {d}, and the largest power of two that divides this is {}. Taking that much leaves a \
                 larger power, which is beyond the opponent's limit.", low.brief()
            ),
            (GapTheorem::LowBitOrPile, Some(low)) => format!(
                "The piles differ by {d}, and the largest power of two that divides this is {}. Taking that much sets the limit \
                 to {}. It wins if that is below the smaller pile, {m}; otherwise only emptying a pile does.",
                low.brief(), self.f.at(&[&low, &gap])?.brief()
            ),
            (GapTheorem::Fibonacci, Some(_)) => {
                let (last, count) = GapTheorem::fibonacci_count(fibonacci, &gap, smaller);
                let [term, below] = [last, last - 1].map(|index| fibonacci.get(index).brief());
                format!(
                    "The piles differ by {d}. As a greedy sum of Fibonacci numbers, that ends in {term}. Count how many of the \
                     Fibonacci numbers {below}, {term}, ... the smaller pile, {m}, can pay for in turn, stopping three short of \
                     the sum's next term: {count}. An even count makes {term} the least winning move, and an odd count {below}."
                )
            }
        });
        compare(theorem.least(&self.f, fibonacci, &a, &b)?.as_ref(), &state[2], out);
        Ok(())
    }

    fn is_small(&self, state: &State) -> bool {
        Self::value_steps(state) < 4e6
    }
}

impl Values<State> for TwoPile {
    fn value(&self, state: &State, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        if self.is_over(state) {
            return Ok(Some((Value::ZERO, Method::Table)));
        }
        afford(Self::value_steps(state), || {
            "no formula gives the values of dynamic Nim".to_owned()
        })?;
        let ([a, b, limit], values) = (state, &mut cx.cache.get::<Tables>().values);
        let (cell, stride) = (values.fit(a, b, || Profiles::new(usize::MAX)), values.stride);
        values
            .table
            .extend(cell + 1, cx.budget, |cell, taken| self.replies(stride, cell, taken))?;
        Ok(Some((
            Nat::from(values.table.value(cell, limit.to_u64().unwrap_or(u64::MAX))).into(),
            Method::Table,
        )))
    }
}

impl Numbers<State> for TwoPile {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<State>> {
        Some(vec![<&State>::try_from(numbers).ok()?.clone()])
    }

    fn numbers(&self, state: &State) -> Option<Vec<Nat>> {
        Some(state.to_vec())
    }
}

impl Looks<State> for TwoPile {
    fn look(&self, state: &State) -> Option<Look> {
        Some(Look::Heaps(state[..2].to_vec()))
    }

    fn caption(&self, state: &State) -> Option<String> {
        (!self.is_over(state)).then(|| format!("At most {} may be taken now.", state[2].brief()))
    }
}

impl Legality<State> for TwoPile {
    fn reach(&self, state: &State, wanted: &[State]) -> Result<Option<Vec<State>>> {
        match tuple::takes(&state[..2], &wanted[0][..2]).as_deref() {
            Some([(pile, taken)]) if *taken <= state[2] && !self.is_over(state) => {
                Ok(Some(vec![self.play(state, *pile, taken)?]))
            }
            _ => Ok(None),
        }
    }
}
