//! An automaton as circles and arrows. The states stand on a ring, in the order of their first words.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use super::canvas::{Canvas, TOP};

const RADIUS: f64 = 17.0;

#[derive(Clone, Debug)]
pub(super) struct Diagram {
    pub(super) accepts: Vec<bool>,
    /// For each state, the columns that lead to each other.
    pub(super) arrows: Vec<BTreeMap<usize, Vec<String>>>,
}

fn step([x, y]: [f64; 2], angle: f64, distance: f64) -> [f64; 2] {
    [x + distance * angle.cos(), y + distance * angle.sin()]
}

fn bearing(from: [f64; 2], to: [f64; 2]) -> f64 {
    (to[1] - from[1]).atan2(to[0] - from[0])
}

impl Diagram {
    pub(super) fn draw(&self, canvas: &mut Canvas) -> [f64; 2] {
        let (count, theme) = (self.accepts.len() as f64, canvas.theme);
        let ring = (36.0 * count).clamp(130.0, 1500.0);
        let centre = [ring + 190.0, TOP + ring + 100.0];
        let outward = |state: usize| PI + TAU * state as f64 / count;
        let place = |state: usize| step(centre, outward(state), ring);
        let mut labels = Vec::new();
        for (from, (&to, columns)) in self
            .arrows
            .iter()
            .enumerate()
            .flat_map(|(from, it)| it.iter().map(move |it| (from, it)))
        {
            let (a, b) = (place(from), place(to));
            let (curve, label) = if from == to {
                let [start, end] = [-0.5, 0.5].map(|turn| outward(from) + turn);
                let curve = [
                    step(a, start, RADIUS),
                    step(a, start, 70.0),
                    step(a, end, 70.0),
                    step(a, end, RADIUS),
                ];
                (curve, step(a, outward(from), 84.0))
            } else {
                // An arrow bends to its left, so that the one back does not lie on it.
                let (along, length) = (bearing(a, b), (b[0] - a[0]).hypot(b[1] - a[1]));
                let bend = |share: f64, aside: f64| {
                    step(step(a, along, share * length), along - PI / 2.0, aside)
                };
                let [first, second] = [0.33, 0.67].map(|share| bend(share, 26.0));
                (
                    [
                        step(a, bearing(a, first), RADIUS),
                        first,
                        second,
                        step(b, bearing(b, second), RADIUS),
                    ],
                    bend(0.36, 19.0),
                )
            };
            canvas.arrow(curve, theme.faint);
            let more =
                if columns.len() > 4 { format!(" +{}", columns.len() - 3) } else { String::new() };
            labels.push((
                label,
                columns[..columns.len().min(if more.is_empty() { 4 } else { 3 })].join(" ") + &more,
            ));
        }
        for (at, text) in labels {
            let width = 7.2 * text.len() as f64;
            let area =
                super::canvas::Area { x: at[0] - width / 2.0, y: at[1] - 7.0, width, height: 14.0 };
            canvas.rectangle(area, theme.paper);
            canvas.text(at, "middle", 11.0, theme.ink, &text);
        }
        for (state, &accepts) in self.accepts.iter().enumerate() {
            let (fill, ink) =
                if accepts { (theme.mark, theme.paper) } else { (theme.rule, theme.ink) };
            canvas.dots([place(state)].into_iter(), 2.0 * RADIUS, fill);
            canvas.text(place(state), "middle", 14.0, ink, &state.to_string());
        }
        let bottom = centre[1] + ring + 110.0;
        canvas.label([24.0, bottom], "start", "Start in state 0. The coloured states accept. A * is any digit, and +5 is five more columns.");
        [(2.0 * centre[0]).max(660.0), bottom + 24.0]
    }
}
