//! The definitions that tests hold the linear methods against, and graphs to try them on.

use grundy_core::{Convention, Outcome};

/// Edges that mostly lead down, so that finite and infinite values both occur.
pub fn random_edges(rng: &mut fastrand::Rng, vertices: u32) -> Vec<[u32; 2]> {
    let (count, upward) = (rng.u32(..=3 * vertices), rng.u8(..4));
    let edge = |_| {
        let [a, b] = [rng.u32(..vertices), rng.u32(..vertices)];
        if rng.u8(..8) < upward { Some([a, b]) } else { (a != b).then_some([a.max(b), a.min(b)]) }
    };
    (0..count).filter_map(edge).collect()
}

/// The outcome and distance of each vertex, found one distance at a time.
pub fn plain_outcomes(
    options: &[Vec<usize>],
    convention: Convention,
) -> Vec<(Outcome, Option<u32>)> {
    let mut known = vec![(Outcome::D, None); options.len()];
    for distance in 0.. {
        let before = known.clone();
        for (vertex, options) in options.iter().enumerate() {
            let mut next = options.iter().map(|&option| before[option].0);
            let outcome = match before[vertex].0 {
                Outcome::D if options.is_empty() => {
                    Outcome::lost_if(convention == Convention::Normal)
                }
                Outcome::D if next.clone().any(|next| next == Outcome::P) => Outcome::N,
                Outcome::D if next.all(|next| next == Outcome::N) => Outcome::P,
                _ => continue,
            };
            known[vertex] = (outcome, Some(distance));
        }
        if known == before {
            break;
        }
    }
    known
}
