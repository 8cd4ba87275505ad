//! Node Kayles and Arc Kayles, on any graph. Search sees only connected pieces, each relabelled so that most that are alike
//! become equal.

mod families;
mod graph;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use graph::{Graph, Piece, Play, members};
use grundy_core::text::Text;
use grundy_core::{Convention, Error, Result};
use grundy_engine::heaps::code::Code;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::ruleset::{Moves, Ruleset};

use crate::game::{
    Builder, Definition, Description, Drills, Facts, Game, GameInfo, Request, Sample, Step,
};
use crate::input::edges::EdgeList;
use crate::input::names::Names;

pub(super) const NODE: GameInfo = GameInfo {
    name: "node-kayles",
    usage: "node-kayles:GRAPH [VERTEX...]",
    summary: "delete a vertex of a graph, with its neighbours",
    rules: "A move picks a vertex, and deletes it and all its neighbours. The graph is a file, or `path(n)`, `cycle(n)`, \
            `complete(n)`, `grid(m,n)`, `queens(n)` or `petersen(n,k)`. The position words are the vertices that are already gone.",
    example: "'node-kayles:grid(3,4)'",
    credit: "Schaefer",
    build: |request| build(request, Play::Node),
};

pub(super) const ARC: GameInfo = GameInfo {
    name: "arc-kayles",
    usage: "arc-kayles:GRAPH [VERTEX...]",
    summary: "delete both ends of an edge of a graph",
    rules: "A move picks an edge, and deletes both its ends; a loop has only one. The graph and the position words are as in \
            `node-kayles`.",
    example: "'arc-kayles:petersen(5,2)'",
    credit: "Schaefer",
    build: |request| build(request, Play::Arc),
};

const MAX_VERTICES: usize = 4096;

fn build(request: &Request<'_>, play: Play) -> Result<Game> {
    let (name, EdgeList { names, edges, .. }) =
        match families::read(request.required("a graph")?, request.budget)? {
            Some((family, list)) => (format!("{}:{family}", request.entry.name), list),
            None => request.edges(false)?,
        };
    if names.len() > MAX_VERTICES {
        return Err(Error::out_of_reach(format!(
            "`{}` is played on at most {MAX_VERTICES} vertices",
            request.entry.name
        )));
    }
    // On a path these are Dawson's chess and Dawson's Kayles.
    let mut table =
        Code::new(if play == Play::Node { vec![0, 1, 3, 7] } else { vec![0, 0, 7] }, Vec::new())
            .table(Instructions::Auto);
    let paths = (0..=names.len())
        .map(|len| Ok(table.value(&len.into(), request.budget)?.at_most(usize::MAX) as u32))
        .collect::<Result<_>>()?;
    let rules = Kayles {
        whole: Piece::whole(Arc::new(Graph::new(names.len(), &edges, play))),
        names,
        play,
        paths,
    };
    Ok(Game::new(
        name,
        Builder::new(rules, Facts { keeps_commas: true, ..Facts::default() })
            .typed_search()
            .drills(),
    ))
}

struct Kayles {
    whole: Piece,
    names: Names,
    play: Play,
    /// The value of a path of each length.
    paths: Vec<u32>,
}

impl Ruleset for Kayles {
    type Position = Piece;

    fn moves(&self, piece: &Piece, moves: &mut Moves<Piece>) -> Result<()> {
        // Only the graph as it was given may have two moves that leave the same.
        let (is_given, mut listed) =
            (Arc::ptr_eq(&piece.graph, &self.whole.graph), hashbrown::HashSet::new());
        piece.each_move(self.play, |_, next| {
            if !is_given || listed.insert(next.alive.clone()) { moves.push(next) } else { Ok(()) }
        })
    }

    fn reduce(&self, piece: Piece, _: Convention, parts: &mut Vec<Piece>) {
        piece.reduce(self.play, parts);
    }

    fn cost(&self, piece: &Piece) -> u32 {
        (piece.graph.len as u32).pow(2)
    }

    fn heap_bytes(&self, piece: &Piece) -> usize {
        if Arc::ptr_eq(&piece.graph, &self.whole.graph) {
            8 * piece.alive.len()
        } else {
            piece.graph.bytes()
        }
    }

    fn key(&self, piece: &Piece) -> Option<u128> {
        piece.graph.key
    }

    fn known_value(&self, piece: &Piece) -> Option<u32> {
        let (len, gone) = (piece.graph.len, if self.play == Play::Node { 3 } else { 2 });
        piece.graph.is_cycle.map(|is_cycle| {
            if is_cycle { u32::from(self.paths[len - gone] == 0) } else { self.paths[len] }
        })
    }
}

impl Definition<Piece> for Kayles {
    fn read(&self, words: &[Text<'_>], _: Text<'_>) -> Result<Vec<Piece>> {
        let mut piece = self.whole.clone();
        for word in self.names.regroup(words) {
            piece.remove(self.names.find(word)? as usize);
        }
        Ok(vec![piece])
    }

    fn write(&self, parts: &[Piece]) -> Vec<String> {
        let gone: Vec<u64> =
            self.whole.alive.iter().zip(&parts[0].alive).map(|(all, alive)| all & !alive).collect();
        members(&gone).map(|vertex| self.names.word(vertex as u32)).collect()
    }

    fn describe(&self, parts: &[Piece], step: &Step<Piece>) -> Description {
        let mut picked = None;
        let _ = parts[0].each_move(self.play, |ends, next| {
            picked = picked.or((next.alive == step.to[0].alive).then_some(ends));
            Ok(())
        });
        let [a, b] = picked.unwrap_or_default().map(|vertex| self.names.word(vertex as u32));
        let short = if self.play == Play::Node { a } else { format!("{a}~{b}") };
        Description { text: format!("play {short}"), short: Some(short) }
    }
}

impl Drills<Piece> for Kayles {
    fn sample(&self, level: usize, _: &mut fastrand::Rng) -> Sample<Piece> {
        Sample {
            parts: vec![self.whole.clone()],
            moves: (self.names.len() / 4).saturating_sub(level),
        }
    }
}
