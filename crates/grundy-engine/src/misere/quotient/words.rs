//! Elements as words in the generators, and the relations between words.
//!
//! An element's name is its least sum. Every part of a least sum is least too, so the sums that are
//! not least but whose parts all are make a complete set of rewriting rules.

use super::{Element, Monoid, Sum};

impl Monoid {
    /// The name of each element.
    pub fn names(&self) -> Vec<String> {
        let generators = self.generators();
        self.elements().map(|x| spell(&self.least(x), &generators)).collect()
    }

    /// Each shortest word that is not a name, with its element.
    pub fn relations(&self) -> Vec<(String, Element)> {
        let generators = self.generators();
        let product =
            |sum: &[usize]| sum.iter().fold(0, |x, &heap| self.times(x, self.heaps[heap]));
        let is_least = |sum: &Sum| self.least(product(sum)) == *sum;
        let mut relations = Vec::new();
        for &heap in &generators {
            for rest in self
                .elements()
                .map(|x| self.least(x))
                .take_while(|rest| rest.first() <= Some(&heap))
            {
                let sum = [&[heap], &rest[..]].concat();
                if !is_least(&sum)
                    && (1..sum.len()).all(|at| is_least(&[&sum[..at], &sum[at + 1..]].concat()))
                {
                    relations.push((spell(&sum, &generators), product(&sum)));
                }
            }
        }
        relations
    }
}

/// The generators are a to z, then A to Z, and then (53), (54) and so on.
fn spell(sum: &Sum, generators: &[usize]) -> String {
    let power = |run: &[usize]| {
        let index = generators.partition_point(|&heap| heap < run[0]);
        let letter = ('a'..='z')
            .chain('A'..='Z')
            .nth(index)
            .map_or_else(|| format!("({})", index + 1), String::from);
        if run.len() == 1 { letter } else { format!("{letter}^{}", run.len()) }
    };
    if sum.is_empty() {
        "1".to_owned()
    } else {
        sum.chunk_by(|a, b| a == b).rev().map(power).collect()
    }
}
