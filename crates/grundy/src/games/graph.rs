//! Tokens on a directed graph that is read from a file. It may have cycles, and so draws.

use std::sync::Arc;

use grundy_core::text::{Text, abridge};
use grundy_core::{Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::retrograde::{Components, Digraph, Headway, Labels, Outcomes};
use grundy_engine::ruleset::{Moves, Ruleset};

use crate::game::{
    Builder, Context, Cycles, Definition, Description, Drills, Explanation, Facts, Game, GameInfo,
    Method, NamedGraph, PartOptions, Query, Request, Sample, Step, Theorem, Valued, Values,
    Verdict,
};
use crate::input::edges::EdgeList;

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "graph",
    usage: "graph:FILE VERTEX...",
    summary: "slide a token along an edge of a directed graph",
    rules: "The file holds a directed graph, as an edge list, CSV, DOT or another format, and each position word puts a token on a \
            vertex. A move slides one token along one edge. Tokens may share a vertex. If the graph has cycles, \
            play may go on for ever, which is a draw.",
    example: "graph:examples/roundabout.txt north lane",
    credit: "Sprague and Grundy; with cycles, Smith, and Fraenkel and Yesha",
    build,
};

/// With cycles, the values of a graph with at most this many edges take only a moment.
const SMALL: usize = 200_000;
/// How many moves an explanation shows.
const ROWS: usize = 16;

fn build(request: &Request<'_>) -> Result<Game> {
    let (name, EdgeList { names, edges, mut lease, .. }) = request.edges(true)?;
    let graph = Digraph::from_edges(names.len(), &edges);
    drop(edges);
    let components = Components::new(&graph, request.budget)?;
    lease.resize(request.budget, graph.bytes() + names.bytes() + 9 * names.len())?;
    Ok(Game::new(
        name,
        Tokens(Arc::new(NamedGraph { names, graph, components, _lease: lease })).game(),
    ))
}

struct Tokens(Arc<NamedGraph>);

#[derive(Default)]
struct Tables {
    /// For each convention.
    outcomes: [Option<Outcomes>; 2],
    labels: Option<Labels>,
}

impl Tokens {
    fn game(self) -> Builder<Self> {
        let graph = self.0.clone();
        let facts = Facts { keeps_commas: true, ..Facts::default() };
        Builder::new(self, facts).theorem().values().cycles().drills().graph(graph)
    }

    fn outcomes<'a>(
        &self,
        convention: Convention,
        cx: &'a mut Context<'_>,
    ) -> Result<&'a Outcomes> {
        Ok(match &mut cx.cache.get::<Tables>().outcomes[convention as usize] {
            Some(known) => known,
            empty => empty.insert(Outcomes::new(&self.0.graph, convention, cx.budget)?),
        })
    }

    fn labels<'a>(&self, cx: &'a mut Context<'_>) -> Result<&'a Labels> {
        Ok(match &mut cx.cache.get::<Tables>().labels {
            Some(known) => known,
            empty => empty.insert(Labels::new(&self.0.graph, &self.0.components, cx.budget)?),
        })
    }
}

impl Ruleset for Tokens {
    type Position = u32;

    fn moves(&self, &vertex: &u32, moves: &mut Moves<u32>) -> Result<()> {
        self.0.graph.options(vertex).iter().try_for_each(|&option| moves.push(option))
    }
}

impl Definition<u32> for Tokens {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<u32>> {
        let names = &self.0.names;
        let words = names.regroup(words);
        if words.is_empty() {
            let hint =
                format!("name the vertex of each token, such as `{}`", abridge(&names.word(0)));
            return Err(end.error("the tokens are missing").with_hint(hint));
        }
        words.into_iter().map(|word| names.find(word)).collect()
    }

    fn write(&self, tokens: &[u32]) -> Vec<String> {
        tokens.iter().map(|&vertex| self.0.names.word(vertex)).collect()
    }

    fn describe(&self, tokens: &[u32], Step { index, to }: &Step<u32>) -> Description {
        let [from, to] = [tokens[*index], to[0]].map(|vertex| self.0.names.word(vertex));
        let token = if tokens.len() > 1 { format!(" token {}", index + 1) } else { String::new() };
        Description {
            text: format!("move{token} from {from} to {to}"),
            short: Some(format!("{from}:{to}")),
        }
    }
}

impl Theorem<u32> for Tokens {
    /// One token needs only the outcomes, which take linear time.
    fn decide(
        &self,
        tokens: &[u32],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<u32>>> {
        let (&[from], NamedGraph { graph, components, .. }) = (tokens, &*self.0) else {
            return Ok(None);
        };
        let outcomes = self.outcomes(query.convention, cx)?;
        let mut winning = Found::new(query.moves);
        if query.moves > 0 {
            let mut options = graph.options(from).to_vec();
            options.retain(|&to| outcomes.advances(from, to, components));
            options.sort_by_key(|&to| outcomes.distance(to));
            options.into_iter().for_each(|to| winning.add(|| Step { index: 0, to: vec![to] }));
        }
        Ok(Some(Verdict {
            outcome: outcomes.outcome(from),
            value: None,
            winning,
            method: Method::Retrograde,
        }))
    }

    fn explain(
        &self,
        tokens: &[u32],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let (from, NamedGraph { names, graph, components, .. }) = (tokens[0], &*self.0);
        let outcomes = self.outcomes(query.convention, cx)?;
        let (name, options) = (abridge(&names.word(from)), graph.options(from));
        let verb = if query.convention == Convention::Misere { "wins" } else { "loses" };
        if options.is_empty() {
            out.say(format!("There is no move from {name}, and a player with no move {verb}."));
            return Ok(());
        }
        out.say(format!(
            "A player with no move {verb}. Working back from there, a vertex is won if some move leads to a lost one, \
             and lost if every move leads to a won one.{}",
            if components.may_circle(from) { " A vertex that is never settled in this way is drawn." } else { "" }
        ));
        let mut shown = options.to_vec();
        let order = |outcome| {
            [Outcome::P, Outcome::D].iter().take_while(|&&first| first != outcome).count()
        };
        shown.sort_by_key(|&to| (order(outcomes.outcome(to)), outcomes.distance(to)));
        let mut rows = vec![vec![
            format!("from {name} to"),
            "the opponent".to_owned(),
            "moves left".to_owned(),
        ]];
        rows.extend(shown.iter().take(ROWS).map(|&to| {
            let fate = ["loses", "draws", "wins"][order(outcomes.outcome(to))].to_owned();
            let left = outcomes.distance(to).map_or("-".to_owned(), |left| left.to_string());
            vec![abridge(&names.word(to)), fate, left]
        }));
        if shown.len() > ROWS {
            rows.push(vec![format!("and {} more", shown.len() - ROWS)]);
        }
        out.table(rows, Vec::new());
        out.say(match outcomes.outcome(from) {
            Outcome::N => "Some move leaves the opponent lost, so the player to move wins.",
            Outcome::P => "Every move leaves the opponent a win, so the player to move loses.",
            Outcome::D => "No move leaves the opponent lost, but some move keeps the draw: play goes on for ever.",
        });
        let stalls = |&to: &u32| {
            outcomes.outcome(to) == Outcome::P && !outcomes.advances(from, to, components)
        };
        if options.iter().any(stalls) {
            out.say("A slower move that could lead round in a circle is not listed as winning.");
        }
        Ok(())
    }

    fn is_small(&self, _: &u32) -> bool {
        self.0.components.is_acyclic() || self.0.graph.edges() <= SMALL
    }
}

impl Values<u32> for Tokens {
    fn value(&self, &vertex: &u32, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        let method = if self.0.components.may_circle(vertex) {
            Method::Theorem("loopy-values")
        } else {
            Method::Theorem("mex")
        };
        Ok(Some((self.labels(cx)?.value(&self.0.graph, vertex), method)))
    }

    fn moves_to(
        &self,
        &vertex: &u32,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<u32>>> {
        let (labels, mut found) = (self.labels(cx)?, Found::new(limit));
        let Some(target) = target.to_u64() else { return Ok(Some(found)) };
        for &option in self.0.graph.options(vertex) {
            if labels.label(option).map(u64::from) == Some(target) {
                found.add(|| vec![option]);
            }
        }
        Ok(Some(found))
    }
}

impl Cycles<u32> for Tokens {
    fn circles(&self, &vertex: &u32, _: Convention, _: &mut Context<'_>) -> Result<bool> {
        Ok(self.0.components.may_circle(vertex))
    }

    fn headway(&self, &from: &u32, to: &[u32], cx: &mut Context<'_>) -> Result<Headway> {
        let labels = self.labels(cx)?;
        Ok(Headway {
            change: i64::from(labels.rank(to[0])) - i64::from(labels.rank(from)),
            may_return: self.0.components.may_return(from, to[0]),
        })
    }
}

impl Drills<u32> for Tokens {
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> Sample<u32> {
        let vertices = self.0.names.len();
        let token = |_| rng.u32(..vertices.max(1) as u32);
        Sample { parts: (0..vertices.min(1 + level / 3)).map(token).collect(), moves: 0 }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use grundy_core::{Budget, Convention, ErrorKind, Outcome};
    use grundy_engine::retrograde::plain::{plain_outcomes, random_edges};

    use crate::testing::{CONVENTIONS, next_positions};
    use crate::{Notation, Options, Position, Solver};

    fn position(file: &str, words: &str) -> Position {
        Notation::new().with_file("g", file).position(["graph:g", words]).unwrap()
    }

    /// Every position that play can reach, and the options of each.
    fn explore(root: Position) -> (Vec<Position>, Vec<Vec<usize>>, HashMap<String, usize>) {
        let mut numbers = HashMap::from([(root.to_string(), 0)]);
        let (mut all, mut options) = (vec![root], Vec::new());
        while let Some(position) = all.get(options.len()).cloned() {
            let number = |next: Position| {
                *numbers.entry(next.to_string()).or_insert_with(|| {
                    all.push(next);
                    all.len() - 1
                })
            };
            options.push(next_positions(&position).into_iter().map(number).collect());
        }
        (all, options, numbers)
    }

    /// The winner may make any listed move, and the loser any move at all: no play is endless.
    #[test]
    fn outcomes_are_the_plain_ones_and_listed_moves_end_the_game() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(5), Budget::unlimited());
        let (mut draws, mut withheld) = (0, 0);
        for round in 0..250 {
            let len = rng.u32(2..9);
            let edges = random_edges(&mut rng, len);
            let mut file = format!("v0 -> end\nv{} -> v0\n", len - 1);
            file.extend((0..len).map(|vertex| format!("v{vertex}\n")));
            file.extend(edges.iter().map(|[from, to]| format!("v{from} v{to}\n")));
            let (a, b) = (rng.u32(..len), len - 1);
            let words = match round % 5 {
                0 => format!("v{b}"),
                1 => format!("v{a} v{b}"),
                2 => format!("v{b} + nim 3"),
                3 => format!("v{a} + kayles 3 + graph:g v{b}"),
                _ => format!("v{a} v{b} v{b}"),
            };
            let (all, options, numbers) = explore(position(&file, &words));
            for convention in CONVENTIONS {
                if convention == Convention::Misere && all.len() > 100 {
                    continue;
                }
                let plain = plain_outcomes(&options, convention);
                let ask = Options::default().convention(convention).all_moves().explain(true);
                let (mut solver, mut play) = (Solver::new(), Vec::new());
                for (at, position) in all.iter().enumerate() {
                    let context = format!("{position} in {convention:?} play on\n{file}");
                    let answer = solver.solve(position, &ask, &budget).unwrap();
                    assert_eq!(answer.outcome, plain[at].0, "{context}");
                    let listed: Vec<usize> =
                        answer.winning.iter().map(|step| numbers[&step.to.to_string()]).collect();
                    let keeps: Vec<usize> = options[at]
                        .iter()
                        .copied()
                        .filter(|&to| plain[to].0 == Outcome::P)
                        .collect();
                    assert!(listed.iter().all(|to| keeps.contains(to)), "{context}");
                    assert_eq!(listed.is_empty(), keeps.is_empty(), "{context}");
                    assert_eq!(answer.winning_count, Some(listed.len().into()), "{context}");
                    let circles = position.parts().any(|(.., game, part)| {
                        solver.session(game).circles(part, convention, &budget).unwrap()
                    });
                    assert!(circles || listed.len() == keeps.len(), "{context}");
                    withheld += keeps.len() - listed.len();
                    draws += usize::from(answer.outcome == Outcome::D);
                    play.push(if answer.outcome == Outcome::P {
                        options[at].clone()
                    } else {
                        listed
                    });
                }
                let mut ends = HashSet::new();
                while let Some(at) = (0..all.len())
                    .rfind(|at| !ends.contains(at) && play[*at].iter().all(|to| ends.contains(to)))
                {
                    ends.insert(at);
                }
                assert_eq!(ends.len(), all.len(), "{words} in {convention:?} play on\n{file}");
            }
        }
        assert!(draws > 100 && withheld > 20, "{draws} draws, {withheld} moves withheld");
    }

    #[test]
    fn an_infinite_value_adds_to_an_ordinal() {
        let solve = |words| {
            let position = position("a -> a\na -> b\nb -> c\n", words);
            let answer =
                crate::solve(&position, &Options::default(), &Budget::unlimited()).unwrap();
            (answer.outcome, answer.value.unwrap().to_string())
        };
        assert_eq!(solve("a"), (Outcome::D, "inf(1)".to_owned()));
        assert_eq!(solve("a + nim w"), (Outcome::D, "inf(w+1)".to_owned()));
        assert_eq!(solve("a + nim w w+1"), (Outcome::N, "inf(0)".to_owned()));
        assert_eq!(solve("a a"), (Outcome::D, "inf()".to_owned()));
    }

    #[test]
    fn a_large_misere_sum_with_cycles_stops_at_the_budget() {
        let ring: String =
            (0..50).map(|at| format!("v{at} -> v{}, end\n", (at + 1) % 50)).collect();
        let position = position(&ring, "v1 v5 v9 v13 v17 v21 v25");
        let budget = Budget::unlimited().with_memory(1 << 22);
        let error = Solver::new().outcome(&position, Convention::Misere, &budget).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    }
}
