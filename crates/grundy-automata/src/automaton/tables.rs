//! Automata from plain tables, and back.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};
use hashbrown::HashMap;

use super::Automaton;
use crate::linear::Track;
use crate::numeration::Numeration;
use crate::relation::{Relation, Row};

impl Automaton {
    /// `relation` on `tracks`, which may come in any order, and more than once.
    pub fn of(
        numeration: &Numeration,
        relation: &Relation,
        tracks: &[Track],
        budget: &Budget,
    ) -> Result<Self> {
        let mut own = tracks.to_vec();
        own.sort_unstable();
        own.dedup();
        let layers: Vec<usize> = tracks.iter().map(|it| own.partition_point(|t| t < it)).collect();
        let (arity, rows) = (own.len(), relation.rows());
        // A key is a state of the table, and the digits of its column so far.
        let mut column = vec![0; tracks.len()];
        let step = |layer: usize, key: &mut [i64], digit: u8| {
            key[1 + layer] = digit.into();
            if layer + 1 < arity {
                return true;
            }
            column.iter_mut().zip(&layers).for_each(|(digit, &at)| *digit = key[1 + at] as u8);
            let next = rows[key[0] as usize].next.get(&column);
            key.fill(0);
            next.inspect(|&&next| key[0] = next as i64).is_some()
        };
        let accepts = |key: &[i64]| rows[key[0] as usize].accepts;
        Self::explore_valid(numeration, own, &vec![0; 1 + arity], step, accepts, budget)
    }

    /// The table, without a dead state. States are numbered by their first words.
    pub fn relation(&self, name: &'static str, budget: &Budget) -> Result<Relation> {
        let arity = self.tracks.len();
        let (mut states, mut numbers) = (vec![0], HashMap::<u32, usize>::from([(0, 0)]));
        let (mut rows, mut arrows, mut lease) = (Vec::new(), 0, Lease::default());
        while let Some(&state) = states.get(rows.len()) {
            let mut paths = vec![(Vec::new(), state)];
            for layer in 0..arity {
                let dead = self.graph.dead[self.below(layer)];
                let longer = paths.iter().flat_map(|(column, node)| {
                    let live = (0u8..).zip(self.row(layer, *node)).filter(move |it| *it.1 != dead);
                    live.map(move |(digit, &next)| ([column, &[digit][..]].concat(), next))
                });
                paths = longer.collect();
                budget.spend(40 * paths.len())?;
                lease.resize(budget, 100 * (arrows + paths.len() * self.numeration().radix()))?;
            }
            arrows += paths.len();
            let arrow = |(column, next): (Vec<u8>, u32)| {
                let number = numbers.entry(next).or_insert_with(|| {
                    states.push(next);
                    states.len() - 1
                });
                (column, *number)
            };
            let next = paths.into_iter().map(arrow).collect();
            rows.push(Row { accepts: self.graph.accepts[state as usize], next });
        }
        rows[0].next.insert(vec![0; arity], 0);
        Ok(Relation::trusted(name, arity, rows))
    }
}
