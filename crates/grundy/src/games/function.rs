//! A game of heaps whose moves come from the host's own function.

use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::store::Store;
use grundy_engine::heaps::table::{Generator, Table};
use grundy_engine::ruleset::Moves;

use crate::game::Game;
use crate::game::heaps::HeapRules;

type Lister = dyn Fn(u64) -> Result<Vec<Vec<u64>>> + Send + Sync;

#[derive(Clone)]
struct Function(std::sync::Arc<Lister>);

impl Game {
    /// A game of heaps, in which `moves` lists for one heap the heaps that each move leaves. They
    /// must all be smaller than it. For other games, see [`Game::from_ruleset`].
    /// Checkpoints and sweeps know the game only by `name`.
    ///
    /// ```
    /// use grundy::{Budget, Game, Sequence};
    ///
    /// let halve = Game::from_fn("halve", |n| Ok((1..=n / 2).map(|k| vec![n - k]).collect()));
    /// let mut values = Sequence::new(&halve)?;
    /// values.extend_to(10, &Budget::unlimited())?;
    /// assert_eq!(values.get(10), Some(5));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn from_fn(
        name: &str,
        moves: impl Fn(u64) -> Result<Vec<Vec<u64>>> + Send + Sync + 'static,
    ) -> Self {
        let game = Self::new(name, Function(std::sync::Arc::new(moves)).game());
        Self { is_self_contained: false, ..game }
    }
}

impl Function {
    /// The distinct options, each in ascending order.
    fn options(&self, heap: &Nat) -> Result<Vec<Vec<Nat>>> {
        let too_large = || Error::out_of_reach("a function takes heaps below 2^64");
        let heap = heap.to_u64().ok_or_else(too_large)?;
        let mut options = (self.0)(heap)?;
        if let Some(piece) = options.iter().flatten().find(|&&piece| piece >= heap) {
            return Err(Error::input(format!("a move from heap {heap} leaves a heap of {piece}"))
                .with_hint("in a game of heaps, each move must leave smaller heaps"));
        }
        if heap == 0 && !options.is_empty() {
            return Err(Error::input("in a game of heaps, an empty heap can have no move"));
        }
        for option in &mut options {
            option.retain(|&piece| piece > 0);
            option.extend(option.is_empty().then_some(0));
            option.sort_unstable();
        }
        options.sort_unstable();
        options.dedup();
        Ok(options.into_iter().map(|option| option.into_iter().map(Nat::new).collect()).collect())
    }
}

impl Generator for Function {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        for heap in values.len()..len {
            budget.check()?;
            let options = self.options(&heap.into())?;
            let mut is_option = vec![false; options.len() + 1];
            for option in &options {
                let value =
                    option.iter().fold(0, |sum, piece| sum ^ values.get(piece.at_most(heap)));
                is_option.get_mut(value as usize).into_iter().for_each(|seen| *seen = true);
            }
            values.push(is_option.iter().take_while(|&&seen| seen).count() as u32, budget)?;
        }
        Ok(())
    }
}

impl HeapRules for Function {
    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        self.options(heap)?.into_iter().try_for_each(|option| moves.push_sum(option))
    }

    fn allows(&self, heap: &Nat, _: &Nat, pieces: &[Nat]) -> Result<bool> {
        let fits = |option: &Vec<Nat>| option.iter().filter(|piece| **piece > 0).eq(pieces);
        Ok(self.options(heap)?.iter().any(fits))
    }

    fn table(&self, _: Instructions) -> Table {
        Table::new(self.clone())
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;

    use crate::{Game, Options};

    #[test]
    fn kayles_as_a_function_is_kayles() {
        let splits = |rest: u64| (0..=rest).map(move |left| vec![left, rest - left]);
        let own = Game::from_fn("pins", move |n| {
            Ok((1..=n.min(2)).flat_map(|hit| splits(n - hit)).collect())
        });
        let (named, budget) = ("kayles".parse::<Game>().unwrap(), Budget::unlimited());
        for heap in 0..40 {
            let [own, named] = [&own, &named].map(|game| {
                let position = game.position([heap.to_string(), "5".to_owned()]).unwrap();
                crate::solve(&position, &Options::default(), &budget).unwrap()
            });
            assert_eq!((own.value, own.winning_count), (named.value, named.winning_count));
        }
        assert_eq!(crate::quotient(&own, Some(30), &budget).unwrap().order, 40);
    }

    #[test]
    fn a_move_must_leave_smaller_heaps() {
        let position = Game::from_fn("up", |n| Ok(vec![vec![n + 1]])).position(["3"]).unwrap();
        let error = crate::solve(&position, &Options::default(), &Budget::unlimited()).unwrap_err();
        assert!(error.message().contains("leaves a heap of 1"), "{error}");
    }
}
