//! The linear methods against their definitions.

use std::collections::BTreeSet;

use grundy_core::Convention;

use super::plain::{plain_outcomes, random_edges};
use super::*;

fn graphs(seed: u64, most: u32) -> impl Iterator<Item = (Digraph, Vec<Vec<usize>>)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..400).map(move |_| {
        let vertices = rng.u32(1..=most);
        let edges = random_edges(&mut rng, vertices);
        let mut options = vec![Vec::new(); vertices as usize];
        edges.iter().for_each(|&[from, to]| options[from as usize].push(to as usize));
        (Digraph::from_edges(vertices as usize, &edges), options)
    })
}

#[test]
fn outcomes_and_distances_are_the_plain_ones() {
    for (graph, options) in graphs(1, 30) {
        for convention in [Convention::Normal, Convention::Misere] {
            let found = Outcomes::new(&graph, convention, &Budget::unlimited()).unwrap();
            let found: Vec<_> =
                graph.vertices().map(|at| (found.outcome(at), found.distance(at))).collect();
            assert_eq!(found, plain_outcomes(&options, convention), "{options:?}");
        }
    }
}

#[test]
fn components_agree_with_reachability() {
    for (graph, options) in graphs(2, 14) {
        let mut reach: Vec<BTreeSet<usize>> =
            options.iter().map(|row| row.iter().copied().collect()).collect();
        for via in 0..reach.len() {
            let onward = reach[via].clone();
            reach.iter_mut().filter(|row| row.contains(&via)).for_each(|row| row.extend(&onward));
        }
        let found = Components::new(&graph, &Budget::unlimited()).unwrap();
        for (from, row) in reach.iter().enumerate() {
            let circles = row.iter().any(|&at| reach[at].contains(&at));
            assert_eq!(found.may_circle(from as u32), circles, "{options:?}");
            for &to in &options[from] {
                assert_eq!(found.may_return(from as u32, to as u32), reach[to].contains(&from));
            }
        }
    }
}

#[test]
fn values_give_the_outcome_of_two_tokens_and_a_nim_heap() {
    const HEAPS: usize = 5;
    let budget = Budget::unlimited();
    for (graph, options) in graphs(3, 9) {
        let len = options.len();
        let number = |a: usize, b: usize, heap: usize| (a * len + b) * HEAPS + heap;
        let split = |at: usize| (at / HEAPS / len, at / HEAPS % len, at % HEAPS);
        let product: Vec<Vec<usize>> = (0..len * len * HEAPS)
            .map(split)
            .map(|(a, b, heap)| {
                let first = options[a].iter().map(|&a| number(a, b, heap));
                let second = options[b].iter().map(|&b| number(a, b, heap));
                first.chain(second).chain((0..heap).map(|heap| number(a, b, heap))).collect()
            })
            .collect();
        let components = Components::new(&graph, &budget).unwrap();
        let labels = Labels::new(&graph, &components, &budget).unwrap();
        for (at, (outcome, _)) in plain_outcomes(&product, Convention::Normal).iter().enumerate() {
            let (a, b, heap) = split(at);
            let [a, b] = [a, b].map(|vertex| labels.value(&graph, vertex as u32));
            let sum = a.plus(&grundy_core::number::Nat::from(heap).into()).plus(&b);
            assert_eq!(sum.outcome(), *outcome, "{options:?} at {:?}", split(at));
        }
    }
}
