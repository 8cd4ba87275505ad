//! The values for any move function. A heap's value is the least one whose latest occurrence is out
//! of its reach, which a tree of minimums over the latest occurrences finds in logarithmic time.

use grundy_core::budget::Lease;
use grundy_core::expr::Formula;
use grundy_core::{Budget, Result};
use grundy_engine::heaps::store::Store;
use grundy_engine::heaps::table::Generator;

pub(super) struct Latest {
    f: Formula,
    /// Leaf v is 1 more than the latest heap of value v, or 0. The last leaf is always 0.
    tree: Vec<usize>,
    /// How many heaps the tree has seen.
    seen: usize,
    lease: Lease,
}

impl Latest {
    pub(super) fn new(f: Formula) -> Self {
        Self { f, tree: vec![0; 2], seen: 0, lease: Lease::default() }
    }

    fn record(&mut self, value: usize, budget: &Budget) -> Result<()> {
        while value + 1 >= self.tree.len() / 2 {
            let leaves = self.tree.len() / 2;
            self.lease.resize(budget, leaves * 6 * size_of::<usize>())?;
            let mut tree = vec![0; 4 * leaves];
            tree[2 * leaves..3 * leaves].copy_from_slice(&self.tree[leaves..]);
            (1..2 * leaves)
                .rev()
                .for_each(|node| tree[node] = tree[2 * node].min(tree[2 * node + 1]));
            self.tree = tree;
        }
        self.seen += 1;
        let mut node = self.tree.len() / 2 + value;
        self.tree[node] = self.seen;
        while node > 1 {
            node /= 2;
            self.tree[node] = self.tree[2 * node].min(self.tree[2 * node + 1]);
        }
        Ok(())
    }

    /// The least value that no heap from `lowest` on has.
    fn least_missing(&self, lowest: usize) -> usize {
        let (mut node, leaves) = (1, self.tree.len() / 2);
        while node < leaves {
            node = 2 * node + usize::from(self.tree[2 * node] > lowest);
        }
        node - leaves
    }
}

impl Generator for Latest {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        let mut meter = budget.meter();
        for heap in self.seen..len {
            meter.spend(32)?;
            if heap == values.len() {
                let limit = super::jumps::limit(&self.f, &heap.into())?.at_most(heap);
                values.push(self.least_missing(heap - limit) as u32, budget)?;
            }
            self.record(values.get(heap) as usize, budget)?;
        }
        Ok(())
    }
}
