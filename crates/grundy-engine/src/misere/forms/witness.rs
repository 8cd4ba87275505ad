//! A game that tells two forms apart, built as in Conway's proof that they differ.

use grundy_core::{Budget, Result};

use super::{Form, Forms};

impl Forms {
    /// A game whose sum with `lost` is lost, and whose sum with `won` is won. The two must differ.
    fn separate(&mut self, lost: Form, won: Form, budget: &Budget) -> Result<Form> {
        if let Some(&known) = self.witnesses.get(&[lost, won]) {
            return Ok(known);
        }
        let (mut witness, is_right_way) = self.distinguish(lost, won, budget)?;
        if !is_right_way {
            let mates = self[lost]
                .options
                .clone()
                .iter()
                .map(|&option| self.mate(option, budget))
                .collect::<Result<Vec<_>>>()?;
            witness = self.with_options([mates, vec![witness]].concat(), budget)?;
        }
        self.witnesses.insert([lost, won], witness);
        Ok(witness)
    }

    /// A game whose sums with `a` and with `b`, which must differ, have different outcomes; and whether that with `a` is lost.
    pub fn distinguish(&mut self, a: Form, b: Form, budget: &Budget) -> Result<(Form, bool)> {
        for size in 0..=self[a].genus.value.max(self[b].genus.value).max(3) {
            let [x, y] = [self.plus_heap(a, size, budget)?, self.plus_heap(b, size, budget)?]
                .map(|sum| self[sum].is_lost());
            if x != y {
                return Ok((self.heaps[size as usize], x));
            }
        }
        let is_linked =
            |x: Form, y: Form| !self[x].options.contains(&y) && !self[y].options.contains(&x);
        let pairs = self[b]
            .options
            .iter()
            .map(|&option| (a, option, true))
            .chain(self[a].options.iter().map(|&option| (b, option, false)));
        let linked = pairs
            .filter(|&(x, y, _)| is_linked(x, y))
            .min_by_key(|&(x, y, _)| self[x].birthday + self[y].birthday);
        let (x, y, is_first) = linked.expect(
            "games of one outcome are equal unless one is linked to an option of the other",
        );
        let mut options = Vec::new();
        for (moved, other) in [(x, y), (y, x)] {
            for option in self[moved].options.clone() {
                options.push(self.separate(option, other, budget)?);
            }
        }
        // Both sums with this game are lost.
        let link = if options.is_empty() {
            self.heap(1, budget)
        } else {
            self.with_options(options, budget)
        }?;
        Ok((link, is_first))
    }
}
