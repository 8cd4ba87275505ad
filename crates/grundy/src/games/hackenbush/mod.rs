//! Green Hackenbush on any graph, by the colon and fusion principles.

mod forest;

use std::sync::Arc;

use forest::{Cut, Forest};
use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::text::{Text, abridge, listing};
use grundy_core::{Error, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::retrograde::Digraph;
use grundy_engine::ruleset::{Moves, Ruleset};

use crate::game::{
    Builder, Context, Definition, Description, Drills, Explanation, Facts, Game, GameInfo, Method,
    PartOptions, Request, Sample, Step, Valued, Values,
};
use crate::input::edges::EdgeList;
use crate::input::names::Names;

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "hackenbush",
    usage: "hackenbush:FILE GROUND... [A~B...]",
    summary: "cut an edge of a drawing; what loses the ground falls",
    rules: "The file lists the edges of a drawing, one a line; loops and repeated edges count. The position words \
            name the vertices that stand on the ground, and then any edges that are already cut, as `a~b`. A move \
            cuts one edge, and every edge that is no longer joined to the ground falls away.",
    example: "hackenbush:examples/house.txt left right trunk",
    credit: "Conway; the fusion principle is from Berlekamp, Conway and Guy",
    build,
};

/// The most standing edges in a position that is searched.
const MAX_SEARCHED: usize = 500;
/// How many branches an explanation shows.
const ROWS: usize = 16;

fn build(request: &Request<'_>) -> Result<Game> {
    let (name, EdgeList { names, mut edges, mut lease, .. }) = request.edges(false)?;
    lease.resize(request.budget, 32 * edges.len() + 4 * names.len() + names.bytes())?;
    edges.iter_mut().for_each(|ends| ends.sort_unstable());
    edges.sort_unstable();
    let ends: Vec<[u32; 2]> =
        (0..).zip(&edges).flat_map(|(edge, ends)| ends.map(|vertex| [vertex, edge])).collect();
    let meeting = Digraph::from_edges(names.len(), &ends);
    Ok(Game::new(name, Picture { names, edges, meeting, _lease: lease }.game()))
}

/// All that the file draws.
struct Picture {
    names: Names,
    /// Ascending, so that the copies of an edge are neighbours.
    edges: Vec<[u32; 2]>,
    /// For each vertex, the edges that meet there.
    meeting: Digraph,
    _lease: Lease,
}

/// What is left of the picture. A move forgets the cuts in whatever falls, and takes the first copy
/// of a repeated edge, so that each position is reached under one name.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Drawing {
    ground: Arc<[u32]>,
    /// Ascending.
    cut: Vec<u32>,
}

impl Picture {
    fn game(self) -> Builder<Self> {
        let facts = Facts { keeps_commas: true, ..Facts::default() };
        Builder::new(self, facts).typed_search().values().drills()
    }

    fn edge_word(&self, edge: u32) -> String {
        self.edges[edge as usize].map(|vertex| self.names.word(vertex)).join("~")
    }

    /// Whether an earlier copy of the edge stands, so that cutting this one is no new move.
    fn is_copy(&self, drawing: &Drawing, Cut { edge, .. }: Cut) -> bool {
        edge.checked_sub(1).is_some_and(|before| {
            self.edges[before as usize] == self.edges[edge as usize]
                && drawing.cut.binary_search(&before).is_err()
        })
    }

    fn after(&self, drawing: &Drawing, forest: &Forest, cut: Cut) -> Drawing {
        let matters =
            |edge: &u32| self.edges[*edge as usize].iter().any(|&end| forest.stands(end, cut));
        let mut cuts: Vec<u32> = drawing.cut.iter().copied().filter(matters).collect();
        cuts.insert(cuts.partition_point(|&edge| edge < cut.edge), cut.edge);
        Drawing { ground: drawing.ground.clone(), cut: cuts }
    }

    fn forest<'a>(&self, drawing: &Drawing, cx: &'a mut Context<'_>) -> Result<&'a Forest> {
        let last: &mut Option<(Drawing, Forest)> = cx.cache.get();
        last.take_if(|(known, _)| known != drawing);
        Ok(match last {
            Some((_, forest)) => forest,
            empty => &empty.insert((drawing.clone(), Forest::new(self, drawing, cx.budget)?)).1,
        })
    }
}

impl Ruleset for Picture {
    type Position = Drawing;

    fn moves(&self, drawing: &Drawing, moves: &mut Moves<Drawing>) -> Result<()> {
        let forest = Forest::new(self, drawing, moves.budget())?;
        if forest.edges() > MAX_SEARCHED {
            let message = format!("a drawing of over {MAX_SEARCHED} edges is too large to search");
            return Err(Error::out_of_reach(message));
        }
        let mut cuts: Vec<Cut> = forest.cuts().filter(|&cut| !self.is_copy(drawing, cut)).collect();
        cuts.sort_unstable();
        cuts.into_iter().try_for_each(|cut| moves.push(self.after(drawing, &forest, cut)))
    }

    fn heap_bytes(&self, drawing: &Drawing) -> usize {
        32 + 4 * drawing.cut.len()
    }
}

impl Definition<Drawing> for Picture {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Drawing>> {
        let (mut ground, mut cut) = (Vec::new(), Vec::new());
        let (mut grounded, mut copies) = (hashbrown::HashSet::new(), hashbrown::HashMap::new());
        for word in self.names.regroup(words) {
            let Some((a, b)) = word.split_once("~") else {
                ground
                    .extend(Some(self.names.find(word)?).filter(|&vertex| grounded.insert(vertex)));
                continue;
            };
            let mut ends = [self.names.find(a)?, self.names.find(b)?];
            ends.sort_unstable();
            let taken: &mut usize = copies.entry(ends).or_default();
            let edge = self.edges.partition_point(|other| *other < ends) + *taken;
            if self.edges.get(edge) != Some(&ends) {
                return Err(word.error(match taken {
                    0 => format!("the drawing has no edge {}", word.quoted()),
                    _ => format!("{} is cut more often than it is drawn", word.quoted()),
                }));
            }
            *taken += 1;
            cut.push(edge as u32);
        }
        if ground.is_empty() {
            let first = abridge(&self.names.word(0));
            let hint = format!("name the vertices that stand on the ground, such as `{first}`");
            return Err(end.error("the ground is missing").with_hint(hint));
        }
        cut.sort_unstable();
        Ok(vec![Drawing { ground: ground.into(), cut }])
    }

    fn write(&self, drawings: &[Drawing]) -> Vec<String> {
        let Drawing { ground, cut } = &drawings[0];
        let ground = ground.iter().map(|&vertex| self.names.word(vertex));
        ground.chain(cut.iter().map(|&edge| self.edge_word(edge))).collect()
    }

    fn describe(&self, drawings: &[Drawing], step: &Step<Drawing>) -> Description {
        let is_new = |edge: &&u32| drawings[0].cut.binary_search(edge).is_err();
        let word: String =
            step.to[0].cut.iter().filter(is_new).map(|&edge| self.edge_word(edge)).collect();
        Description { text: format!("cut {word}"), short: Some(word) }
    }
}

impl Values<Drawing> for Picture {
    fn value(&self, drawing: &Drawing, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        Ok(Some((Nat::from(self.forest(drawing, cx)?.value()).into(), Method::Theorem("fusion"))))
    }

    fn moves_to(
        &self,
        drawing: &Drawing,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Drawing>>> {
        let (budget, mut found) = (cx.budget, Found::new(limit));
        let forest = self.forest(drawing, cx)?;
        if let Some(target) = target.to_u64().filter(|&target| target < forest.edges() as u64) {
            for cut in forest.cuts_to(target as u32, budget)? {
                if !self.is_copy(drawing, cut) {
                    found.add(|| vec![self.after(drawing, forest, cut)]);
                }
            }
        }
        Ok(Some(found))
    }

    fn explain_value(
        &self,
        drawing: &Drawing,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let forest = self.forest(drawing, cx)?;
        if forest.edges() == 0 {
            return Ok(());
        }
        out.say(
            "Branches that meet at a vertex add by xor, and an edge that carries the value v is worth v + 1 (the colon \
             principle). The vertices of a cycle, or of a path from ground to ground, can be fused into one, which \
             makes each of its edges a loop worth 1 (the fusion principle).",
        );
        let mut is_fused = vec![true; forest.nodes.len()];
        let mut rows = vec![["on the ground", "carries", "worth"].map(str::to_owned).to_vec()];
        let (mut terms, mut loops) = (Vec::new(), 0);
        for (at, node) in forest.nodes.iter().enumerate().skip(1) {
            let on_ground = is_fused[node.parent as usize];
            is_fused[at] = on_ground && !node.is_on_bridge();
            loops += usize::from(is_fused[at]);
            if on_ground && node.is_on_bridge() {
                terms.push(node.value + 1);
                let row = [
                    abridge(&self.edge_word(node.edge)),
                    node.value.to_string(),
                    (node.value + 1).to_string(),
                ];
                rows.extend((terms.len() <= ROWS).then(|| row.to_vec()));
            }
        }
        if terms.len() > ROWS {
            rows.push(vec![format!("and {} more", terms.len() - ROWS)]);
        }
        loops += forest.chord_nodes().filter(|&node| is_fused[node as usize]).count();
        if loops > 0 {
            terms.push(loops as u32 % 2);
            rows.push(vec![format!("loops: {loops}"), String::new(), (loops % 2).to_string()]);
        }
        out.table(rows, Vec::new());
        let working = if terms.len() > 1 {
            format!("{} = ", listing(&terms, " xor "))
        } else {
            String::new()
        };
        out.say(format!("So the drawing has the value {working}{}.", forest.value()));
        Ok(())
    }
}

impl Drills<Drawing> for Picture {
    /// The first vertex of the file stands on the ground.
    fn sample(&self, level: usize, _: &mut fastrand::Rng) -> Sample<Drawing> {
        let drawing = Drawing { ground: [0].into(), cut: Vec::new() };
        Sample { parts: vec![drawing], moves: 3usize.saturating_sub(level / 3) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};

    use grundy_core::{Budget, Convention, Outcome};

    use crate::testing::{Checker, next_positions};
    use crate::{Notation, Options, Position, Solver};

    /// Mostly a tree, so that long cycles with branches on them are common.
    fn draw(rng: &mut fastrand::Rng, vertices: usize, extra: usize) -> (Vec<[usize; 2]>, Notation) {
        let reach = rng.usize(1..4);
        let mut edges: Vec<_> =
            (1..vertices).map(|at| [at, rng.usize(at.saturating_sub(reach)..at)]).collect();
        edges.extend(
            (0..rng.usize(..=extra)).map(|_| [rng.usize(..vertices), rng.usize(..vertices)]),
        );
        rng.shuffle(&mut edges);
        let file: String = edges.iter().map(|[a, b]| format!("{a} -- {b}\n")).collect();
        (edges, Notation::new().with_file("h", file))
    }

    /// The value of the set of edges `left` by the mex rule alone, on the ground 0 and `other`.
    fn plain_value(
        edges: &[[usize; 2]],
        other: usize,
        left: u32,
        known: &mut HashMap<u32, u64>,
    ) -> u64 {
        let (mut reached, mut standing) = (1u32 | 1 << other, 0u32);
        for (edge, [a, b]) in edges.iter().enumerate().cycle().take(edges.len().pow(2)) {
            if left >> edge & 1 == 1 && reached & (1 << a | 1 << b) != 0 {
                (reached, standing) = (reached | 1 << a | 1 << b, standing | 1 << edge);
            }
        }
        if let Some(&value) = known.get(&standing) {
            return value;
        }
        let cuts = (0..edges.len()).filter(|edge| standing >> edge & 1 == 1);
        let options: BTreeSet<u64> =
            cuts.map(|edge| plain_value(edges, other, standing ^ 1 << edge, known)).collect();
        let value = (0..).find(|value| !options.contains(value)).unwrap();
        known.insert(standing, value);
        value
    }

    fn value(position: &Position) -> u64 {
        Solver::new().value(position, &Budget::unlimited()).unwrap().to_u64().unwrap()
    }

    #[test]
    fn small_drawings_agree_with_search_in_both_conventions() {
        let mut rng = fastrand::Rng::with_seed(8);
        for _ in 0..150 {
            let vertices = rng.usize(2..8);
            let (edges, notation) = draw(&mut rng, vertices, 4);
            let other = rng.usize(..vertices) * rng.usize(..2);
            let position = notation.position(["hackenbush:h", &format!("0 {other}")]).unwrap();
            let mut known = HashMap::new();
            assert_eq!(value(&position), plain_value(&edges, other, !0, &mut known), "{edges:?}");
            let mut checker = Checker::default();
            assert_eq!(value(&position), checker.value(&position), "{edges:?}");
            let ask = Options::default().convention(Convention::Misere).explain(true);
            let answer = crate::solve(&position, &ask, &Budget::unlimited()).unwrap();
            assert_eq!(
                answer.outcome == Outcome::P,
                checker.is_lost(&position, Convention::Misere)
            );
        }
    }

    #[test]
    fn the_cuts_to_each_value_are_those_found_one_by_one() {
        let mut rng = fastrand::Rng::with_seed(9);
        for _ in 0..300 {
            let vertices = rng.usize(2..40);
            let (edges, notation) = draw(&mut rng, vertices, 7);
            let ([a, b], other) = (edges[0], rng.usize(..vertices) * rng.usize(..2));
            let words = format!(
                "0 {other} {}",
                if rng.bool() { format!("{a}~{b}") } else { String::new() }
            );
            let position = notation.position(["hackenbush:h", &words]).unwrap();
            let next: Vec<_> =
                next_positions(&position).iter().map(|next| (value(next), next.words())).collect();
            for target in next.iter().map(|(value, _)| *value).collect::<BTreeSet<_>>() {
                let sum = notation
                    .position(["hackenbush:h", &words, "+ nim", &target.to_string()])
                    .unwrap();
                let ask = Options::default().all_moves().explain(target == 0);
                let answer = crate::solve(&sum, &ask, &Budget::unlimited()).unwrap();
                let cuts = answer.winning.iter().filter(|step| step.text.contains("cut"));
                let found: Vec<_> = cuts
                    .map(|step| step.to.words())
                    .map(|to| to[..to.len() - 3].to_vec())
                    .collect();
                let expected: Vec<_> = next
                    .iter()
                    .filter(|(value, _)| *value == target)
                    .map(|(_, words)| words.clone())
                    .collect();
                assert_eq!(found, expected, "{edges:?} from {words} to {target}");
                let again = notation.position(["hackenbush:h", &found[0].join(" ")]).unwrap();
                assert_eq!((again.words(), value(&again)), (found[0].clone(), target));
            }
        }
    }

    #[test]
    fn a_long_cycle_needs_no_deep_recursion() {
        let ring: String =
            (0..100_001).map(|at| format!("v{at} v{}\n", (at + 1) % 100_001)).collect();
        let position =
            Notation::new().with_file("h", ring).position(["hackenbush:h", "v0"]).unwrap();
        let answer =
            crate::solve(&position, &Options::default().explain(true), &Budget::unlimited())
                .unwrap();
        let cuts: Vec<_> = answer.winning.iter().map(|step| step.short.as_str()).collect();
        assert_eq!(cuts, ["v50000~v50001"]);
    }

    #[test]
    fn an_edge_is_cut_no_more_often_than_it_is_drawn() {
        let notation = Notation::new().with_file("h", "a b\nb a\nb c");
        let read =
            |words| notation.position(["hackenbush:h", words]).map_err(|error| error.to_string());
        assert_eq!(value(&read("a b~a").unwrap()), 2);
        assert!(read("a a~b a~b b~a").unwrap_err().contains("more often"));
        assert!(read("a a~c").unwrap_err().contains("no edge"));
        assert!(read("a~b").unwrap_err().contains("ground is missing"));
    }
}
