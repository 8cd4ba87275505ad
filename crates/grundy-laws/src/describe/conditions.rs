//! A short condition that tells two sets of points apart.
//!
//! It is a decision list: each rule is a few atoms, and settles the points where they all hold. A beam
//! search weighs a rule's length against how mixed the points that it leaves are.

use grundy_core::{Budget, Result};

use super::atoms::{Atom, Atoms, Test};
use super::bits::Bits;

const LISTS: usize = 3;
const RULES: usize = 4;
const MAX_ATOMS: usize = 4;
/// How much polishing may hope to save.
const SLACK: u32 = 12;

#[derive(Clone)]
struct Rule {
    /// Each atom, and whether it must be true.
    atoms: Vec<(Atom, bool)>,
    verdict: bool,
    covers: Bits,
    cost: u32,
}

#[derive(Clone)]
struct List {
    rules: Vec<Rule>,
    /// The points that no rule settles, of those that must fail and of those that must hold.
    left: [Bits; 2],
    cost: u32,
}

/// A guess at what it costs to tell so many points from so many others.
fn disorder(some: u32, others: u32) -> f32 {
    if some == 0 || others == 0 {
        0.0
    } else {
        4.0 + 3.5 * ((some * others) as f32 / (some + others) as f32).sqrt()
    }
}

/// The few items with the least scores.
struct Best<T>(Vec<(f32, T)>, usize);

impl<T> Best<T> {
    #[inline]
    fn offer(&mut self, score: f32, item: impl FnOnce() -> T) {
        let Self(items, most) = self;
        if (items.len() < *most || score < items[*most - 1].0)
            && items.iter().all(|it| it.0 != score)
        {
            items.insert(items.partition_point(|it| it.0 < score), (score, item()));
            items.truncate(*most);
        }
    }
}

impl Atoms<'_> {
    /// The text and cost of a condition that holds at `yes` and fails at `no`, if one costs below `bound`.
    pub(super) fn separate(
        &self,
        yes: Bits,
        no: Bits,
        mut bound: u32,
        budget: &Budget,
    ) -> Result<Option<(String, u32)>> {
        if yes.is_empty() || no.is_empty() {
            return Ok(Some((u8::from(no.is_empty()).to_string(), 0)));
        }
        let (mut lists, mut best) =
            (vec![List { rules: Vec::new(), left: [no, yes], cost: 0 }], None);
        while !lists.is_empty() {
            let mut longer = Best(Vec::new(), LISTS);
            for list in &lists {
                for verdict in [true, false] {
                    for rule in self.rules(list, verdict, bound + SLACK / 2, budget)? {
                        let mut list = list.clone();
                        list.left = list.left.map(|left| left - rule.covers);
                        list.cost += rule.cost;
                        list.rules.push(rule);
                        let rest = disorder(list.left[0].len(), list.left[1].len());
                        if rest == 0.0 && list.cost < bound + SLACK {
                            self.polish(&mut list, [no, yes], budget)?;
                            if list.cost < bound {
                                (bound, best) = (list.cost, Some(list));
                            }
                        } else if rest > 0.0 {
                            longer.offer(list.cost as f32 + rest, || list);
                        }
                    }
                }
            }
            // A list that has settled little for its cost will not end well.
            let is_hopeful =
                |(score, list): &(f32, List)| list.cost + 4 < bound && *score < bound as f32 + 24.0;
            lists = longer.0.into_iter().filter(is_hopeful).map(|it| it.1).collect();
        }
        Ok(best.map(|list| (self.text(&list.rules, [no, yes]), list.cost)))
    }

    /// Whether `rules` give the `points` their verdicts. What they leave gets the opposite of the last.
    fn is_right(&self, rules: &[Rule], mut points: [Bits; 2]) -> bool {
        for rule in rules {
            if !(points[usize::from(!rule.verdict)] & rule.covers).is_empty() {
                return false;
            }
            points = points.map(|points| points - rule.covers);
        }
        rules.last().is_some_and(|last| points[usize::from(last.verdict)].is_empty())
    }

    /// Drops the rules and atoms that later ones made needless, and swaps atoms for cheaper ones.
    fn polish(&self, list: &mut List, points: [Bits; 2], budget: &Budget) -> Result<()> {
        let rules = &mut list.rules;
        for at in (0..rules.len()).rev() {
            let rule = rules.remove(at);
            if !self.is_right(rules, points) {
                rules.insert(at, rule);
            }
        }
        for at in 0..rules.len() {
            for place in (0..rules[at].atoms.len()).rev() {
                let own = rules[at].atoms.remove(place);
                let others =
                    rules[at].atoms.iter().map(|(atom, is_true)| self.members(atom, *is_true));
                let others = others.fold(self.everywhere, |all, members| all & members);
                let cheaper = self.all.iter().take_while(|atom| atom.cost < own.0.cost);
                budget.spend(8 * cheaper.clone().count())?;
                let choices =
                    cheaper.flat_map(|atom| [(atom, true), (atom, false)]).chain([(&own.0, own.1)]);
                let nothing = (!rules[at].atoms.is_empty()).then_some(None);
                let choice = nothing.into_iter().chain(choices.map(Some)).find(|choice| {
                    rules[at].covers = choice
                        .map_or(others, |(atom, is_true)| others & self.members(atom, is_true));
                    self.is_right(rules, points)
                });
                if let Some((atom, is_true)) = choice.flatten() {
                    rules[at].atoms.insert(place, (atom.clone(), is_true));
                }
            }
        }
        list.cost = rules.iter().flat_map(|rule| &rule.atoms).map(|it| it.0.cost + 1).sum();
        Ok(())
    }

    /// Rules that give `verdict` to some of the points that are left, and to none wrongly.
    fn rules(&self, list: &List, verdict: bool, bound: u32, budget: &Budget) -> Result<Vec<Rule>> {
        let (wanted, unwanted) =
            (list.left[usize::from(verdict)], list.left[usize::from(!verdict)]);
        let totals = (wanted.len(), unwanted.len());
        let mut drafts =
            vec![Rule { atoms: Vec::new(), verdict, covers: self.everywhere, cost: 0 }];
        let mut pure = Best(Vec::new(), RULES);
        for _ in 0..MAX_ATOMS {
            let mut impure = Best(Vec::new(), RULES);
            for draft in &drafts {
                let (good, bad) = (wanted & draft.covers, unwanted & draft.covers);
                let counts = (good.len(), bad.len());
                let room = bound.saturating_sub(list.cost + draft.cost + 1);
                let usable = &self.all[..self.all.partition_point(|atom| atom.cost < room)];
                budget.spend(6 * usable.len() + 300 * self.groups.len())?;
                for atom in usable.iter().chain(&self.sets(good, bad)) {
                    let kept = ((good & atom.holds).len(), (bad & atom.holds).len());
                    for (is_true, (right, wrong)) in
                        [(true, kept), (false, (counts.0 - kept.0, counts.1 - kept.1))]
                    {
                        if right == 0 || wrong == counts.1 {
                            continue;
                        }
                        let cost = draft.cost + atom.cost + 1;
                        let score = cost as f32
                            + disorder(totals.0 - right, totals.1)
                            + disorder(right, wrong);
                        (if wrong == 0 { &mut pure } else { &mut impure }).offer(score, || Rule {
                            atoms: [&draft.atoms[..], &[(atom.clone(), is_true)]].concat(),
                            verdict,
                            covers: draft.covers & self.members(atom, is_true),
                            cost,
                        });
                    }
                }
            }
            drafts = impure.0.into_iter().map(|it| it.1).collect();
        }
        Ok(pure.0.into_iter().map(|it| it.1).collect())
    }

    /// For each term with few values, those that only `good` points have, and those that only `bad` do.
    fn sets(&self, good: Bits, bad: Bits) -> Vec<Atom> {
        let mut atoms = Vec::new();
        for ((term, groups), (some, none)) in
            self.groups.iter().flat_map(|it| [(it, (good, bad)), (it, (bad, good))])
        {
            let is_pure = |group: &Bits| !(*group & some).is_empty() && (*group & none).is_empty();
            let values: Vec<i64> =
                (0..).zip(groups).filter(|it| is_pure(it.1)).map(|it| it.0).collect();
            let own = &self.terms[*term];
            let listed =
                own.modulus.map_or(values.len(), |m| values.len().min(m as usize - values.len()));
            if listed > 1 {
                let holds = Bits::of(own.values.iter().map(|value| values.contains(value)));
                atoms.push(Atom {
                    term: *term,
                    test: Test::Among(values),
                    cost: own.cost + 1 + listed as u32,
                    holds,
                });
            }
        }
        atoms
    }

    fn text(&self, rules: &[Rule], points: [Bits; 2]) -> String {
        // Each clause is a choice between conjunctions.
        let mut reached = self.everywhere - (self.everywhere - points[0] - points[1]);
        let mut clauses: Vec<Vec<Vec<String>>> = Vec::new();
        for rule in rules {
            let (mut at, mut parts, mut either) = (reached, Vec::new(), Vec::new());
            for (atom, is_true) in &rule.atoms {
                let is_stated = *is_true == rule.verdict;
                let texts = self.texts(atom, is_stated, at);
                match (rule.verdict, is_stated) {
                    (true, true) | (false, false) => parts.extend(texts),
                    (true, false) if rule.atoms.len() == 1 => either = texts,
                    (true, false) if texts.len() > 1 => {
                        parts.push(format!("({})", texts.join(" or ")))
                    }
                    _ => parts.push(texts.join(" and ")),
                }
                at = at & self.members(atom, *is_true);
            }
            clauses.push(if rule.verdict && either.is_empty() {
                vec![parts]
            } else {
                parts.into_iter().chain(either).map(|it| vec![it]).collect()
            });
            reached = reached - rule.covers;
        }
        let choice = |cases: &[Vec<String>]| {
            let cases: Vec<String> = cases.iter().map(|parts| parts.join(" and ")).collect();
            (cases.join(" or "), cases.len() > 1)
        };
        let tight =
            |(text, is_choice): (String, bool)| if is_choice { format!("({text})") } else { text };
        let mut pairs = rules.iter().zip(&clauses).rev();
        let last = pairs.next().map(|it| choice(it.1)).unwrap_or_default();
        let whole = pairs.fold(last, |rest, (rule, cases)| {
            if rule.verdict {
                (format!("{} or {}", choice(cases).0, rest.0), true)
            } else {
                (format!("{} and {}", tight(choice(cases)), tight(rest)), false)
            }
        });
        whole.0
    }
}
