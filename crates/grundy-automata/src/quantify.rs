//! Existential quantifiers, placed so that no automaton reads more tracks than it must.

use crate::formula::{Formula, Shape, Test};
use crate::linear::{Linear, Track};

impl Formula {
    /// Holds if `body` does for some naturals on the `hidden` tracks.
    pub fn exists(hidden: &[Track], body: Self) -> Self {
        let mut hidden: Vec<Track> =
            hidden.iter().copied().filter(|&track| body.mentions(track)).collect();
        if hidden.is_empty() {
            return body;
        }
        if let Shape::Any(cases) = body.shape() {
            return Self::any(cases.iter().map(|case| Self::exists(&hidden, case.clone())));
        }
        let mut parts = match body.shape() {
            Shape::All(parts) => parts.clone(),
            _ => vec![body],
        };
        if let Some(simpler) = solve(&hidden, &parts).or_else(|| split(&hidden, &parts)) {
            return Self::exists(&hidden, simpler);
        }
        // Each step hides the track that joins the fewest others.
        while let Some((at, joined)) = (hidden.iter().map(|&track| joined(track, &parts)))
            .enumerate()
            .min_by_key(|(_, joined)| joined.len())
        {
            let within = |part: &Self| part.free().iter().all(|track| joined.contains(track));
            let (inner, outer): (Vec<Self>, Vec<Self>) = parts.into_iter().partition(within);
            parts = outer;
            parts.push(Self::new(Shape::Exists(hidden.remove(at), Self::all(inner))));
        }
        Self::all(parts)
    }

    /// This formula with `value` for `track`, unless a relation or a quantifier is in the way.
    fn substitute(&self, track: Track, value: &Linear) -> Option<Self> {
        let each = |parts: &[Self]| -> Option<Vec<Self>> {
            parts.iter().map(|part| part.substitute(track, value)).collect()
        };
        match self.shape() {
            _ if !self.mentions(track) => Some(self.clone()),
            Shape::Test(test, form) => Some(Self::test(*test, form.substitute(track, value)?)),
            Shape::Not(inner) => Some(!inner.substitute(track, value)?),
            Shape::All(parts) => each(parts).map(Self::all),
            Shape::Any(parts) => each(parts).map(Self::any),
            Shape::Truth(_) | Shape::Holds(..) | Shape::Exists(..) => None,
        }
    }
}

/// The tracks of the parts that mention `track`.
fn joined(track: Track, parts: &[Formula]) -> Vec<Track> {
    let parts = parts.iter().filter(|part| part.mentions(track));
    let mut tracks: Vec<Track> = parts.flat_map(Formula::free).copied().collect();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}

/// Removes a hidden track that an equation among the `parts` gives.
fn solve(hidden: &[Track], parts: &[Formula]) -> Option<Formula> {
    let mut equations: Vec<&Linear> = (parts.iter())
        .filter_map(|part| match part.shape() {
            Shape::Test(Test::Zero, form) => Some(form),
            _ => None,
        })
        .collect();
    equations.sort_by_key(|form| form.terms.len());
    let mut choices = equations.iter().flat_map(|form| hidden.iter().map(move |&it| (form, it)));
    choices.find_map(|(&form, track)| {
        let value = match form.coefficient(track) {
            1 => &Linear::track(track) - form,
            -1 => &Linear::track(track) + form,
            _ => return None,
        };
        let parts = parts.iter().map(|part| part.substitute(track, &value));
        Some(Formula::all(parts.collect::<Option<Vec<_>>>()?) & Formula::natural(&value))
    })
}

/// Multiplies out a lone choice between narrow cases that together would join many tracks.
fn split(hidden: &[Track], parts: &[Formula]) -> Option<Formula> {
    let is_wide = |part: &&Formula| {
        let narrow =
            |case: &Formula| case.free().len() <= 2 && matches!(case.shape(), Shape::Test(..));
        matches!(part.shape(), Shape::Any(cases) if cases.len() <= 8 && cases.iter().all(narrow))
            && hidden.iter().filter(|&&track| part.mentions(track)).count() >= 3
    };
    let [choice] = parts.iter().filter(is_wide).collect::<Vec<_>>()[..] else { return None };
    let Shape::Any(cases) = choice.shape() else { return None };
    let others = Formula::all(parts.iter().filter(|&part| part != choice).cloned());
    Some(Formula::any(cases.iter().map(|case| others.clone() & case.clone())))
}
