//! The statements that a law obeys the recursion of its game: that of losing states, or the mex rule.

use grundy_automata::{Formula, Linear, Relation, Test, Track};
use grundy_core::expr::{Binary, Comparison};
use grundy_core::{Convention, Error, Result};

use super::{Claim, Flaw, Reading, Statement, Statements, place, value_track};
use crate::translate::{Move, Part, Value};

impl Statements {
    /// For each move of rules that never split, the states from which it can leave a part in `set`.
    /// `empty` says whether to count a move that leaves nothing.
    pub(crate) fn reaching(&mut self, set: &Relation, empty: bool) -> Vec<Formula> {
        self.moves.clone().iter().map(|each| self.reach(each, set, empty)).collect()
    }

    fn reach(
        &mut self,
        Move { hidden, guard, parts }: &Move,
        set: &Relation,
        empty: bool,
    ) -> Formula {
        let (mut hidden, mut all) = (hidden.clone(), vec![guard.clone(), self.domain.clone()]);
        let arrives = match parts.as_deref() {
            Some([part]) => Formula::holds(
                set,
                &place(&mut self.translator, &part.state, &mut hidden, &mut all),
            ),
            _ => Formula::truth(empty),
        };
        Formula::exists(&hidden, Formula::all(all) & arrives)
    }

    /// The states that could lose: in misère play, those with a move.
    pub(crate) fn contenders(&self) -> Formula {
        let has_move = self.moves.iter().map(|it| Formula::exists(&it.hidden, it.guard.clone()));
        match self.question.convention {
            Convention::Normal => self.playing.clone(),
            Convention::Misere => self.playing.clone() & Formula::any(has_move),
        }
    }

    /// That `claim` obeys the recursion. The statements that are quickest to refute come first.
    pub(crate) fn recursion(&mut self, claim: &Claim) -> Result<Vec<Statement>> {
        let failures = match claim.reading {
            Reading::Losing if self.question.program.splits() => {
                return Err(Error::out_of_reach("rules that split need a law of values"));
            }
            Reading::Losing => {
                let (loses, contends) = (self.losing(claim), self.contenders());
                let is_normal = self.question.convention == Convention::Normal;
                let mut wins = self.reaching(&claim.relation, is_normal);
                let mut failures = vec![loses.clone() & !contends.clone()];
                failures.extend(wins.iter().map(|wins| loses.clone() & wins.clone()));
                // From a state that does not lose, a pass would not lead to one that does.
                for (wins, each) in wins.iter_mut().zip(self.moves.clone()) {
                    if let Some(each) = each.with_pass() {
                        *wins = self.reach(&each, &claim.relation, is_normal);
                    }
                }
                failures.push(contends & !loses & Formula::all(wins.into_iter().map(|wins| !wins)));
                failures
            }
            _ if self.question.convention == Convention::Misere => {
                return Err(Error::out_of_reach("misère play has no law of values"));
            }
            _ => self.mex_rule(claim)?,
        };
        Ok(failures.into_iter().map(|states| Statement { flaw: Flaw::Recursion, states }).collect())
    }

    /// Every state in play has a value, which no option has, though each smaller one is an option's.
    fn mex_rule(&mut self, claim: &Claim) -> Result<Vec<Formula>> {
        let (own, higher) = (value_track(), self.translator.track_after(value_track()));
        let with = |track| Formula::holds(&claim.relation, &[&self.tracks[..], &[track]].concat());
        let (has, has_higher) = (with(own), with(higher));
        let some = |formula| Formula::exists(&[own], formula);
        let mut is_value = self.value_on(own, claim.reading, None).1;
        if let Some(greatest) = claim.greatest.filter(|_| claim.reading == Reading::Value) {
            is_value = is_value & Formula::at_most(&Linear::track(own), &Linear::number(greatest));
        }
        let mut failures = vec![
            some(has.clone() & !(self.playing.clone() & is_value.clone())),
            self.playing.clone() & !some(has.clone()),
        ];
        let mut options = Vec::new();
        for Move { mut hidden, guard, parts } in self.moves.clone() {
            let mut all = vec![guard, self.domain.clone()];
            let parts = parts.unwrap_or_default();
            let tracks = parts
                .iter()
                .map(|it| place(&mut self.translator, &it.state, &mut hidden, &mut all));
            let tracks: Vec<Vec<Track>> = tracks.collect();
            all.push(self.worth(claim, &parts, &tracks, &mut hidden)?);
            options.push(Formula::exists(&hidden, Formula::all(all)));
        }
        failures.extend(options.iter().map(|option| some(has.clone() & option.clone())));
        let is_lower = Formula::less(&Linear::track(own), &Linear::track(higher));
        let is_due = is_value & Formula::exists(&[higher], has_higher & is_lower);
        failures.push(some(is_due & Formula::all(options.into_iter().map(|option| !option))));
        Ok(failures)
    }

    /// That `parts`, whose states are on `tracks`, together have the value on the value's track. A part
    /// that wins at once has no value, and nor has any sum with it.
    pub(crate) fn worth(
        &mut self,
        claim: &Claim,
        parts: &[Part],
        tracks: &[Vec<Track>],
        hidden: &mut Vec<Track>,
    ) -> Result<Formula> {
        let has =
            |state: &[Track], value| Formula::holds(&claim.relation, &[state, &[value]].concat());
        if let [part] = parts
            && part.copies.form == Linear::number(1)
        {
            return Ok(has(&tracks[0], value_track()));
        }
        let (mut all, mut values) = (Vec::new(), Vec::new());
        for (part, state) in parts.iter().zip(tracks) {
            let [own, added] = [(); 2].map(|()| self.translator.track_after(value_track()));
            let is = |form: Linear| Formula::equal(&Linear::track(added), &form);
            let is_even = Formula::test(Test::MultipleOf(2), part.copies.form.clone());
            let is_absent = Formula::equal(&part.copies.form, &Linear::default());
            let counts = Formula::exists(&[own], has(state, own)) | is_absent;
            all.push(is_even.choose(counts & is(Linear::default()), has(state, added)));
            values.push(self.value_on(added, claim.reading, claim.greatest).0);
            hidden.push(added);
        }
        let total = self.value_on(value_track(), claim.reading, None).0;
        let sums = self.translator.scoped(|translator| {
            let mut values = values.into_iter();
            let first = values.next().unwrap_or_else(|| Value::number(0));
            let sum =
                values.try_fold(first, |sum, value| translator.binary(Binary::Xor, sum, value))?;
            translator.compare(Comparison::Equal, &sum, &total)
        });
        self.translator.restart();
        match sums {
            Ok(sums) if parts.is_empty() || claim.reading == Reading::Value => {
                Ok(Formula::all(all) & sums)
            }
            _ => Err(Error::out_of_reach("these values have no automaton for their nim-sum")),
        }
    }
}
