//! The outcome and the value of one token on each vertex of a graph.

use std::fmt;
use std::sync::Arc;

use grundy_core::{Budget, Convention, Error, Outcome, Result, Value};
use grundy_engine::retrograde::{Labels, Outcomes};
use serde::Serialize;

use crate::game::{Game, NamedGraph};

/// Every vertex of a `graph:` game, solved.
///
/// ```
/// use grundy::{Budget, Convention, Notation, Vertices};
///
/// let game = Notation::new().with_file("g", "a -> b -> c\nd -> d").game("graph:g")?;
/// let vertices = Vertices::outcomes(&game, Convention::Normal, &Budget::unlimited())?;
/// let outcomes: String = vertices.iter().map(|vertex| vertex.outcome.to_string()).collect();
/// assert_eq!(outcomes, "PNPD");
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Vertices {
    named: Arc<NamedGraph>,
    outcomes: Outcomes,
    labels: Option<Labels>,
}

/// What is known of one token on a vertex.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Vertex<'a> {
    /// The name, as the file has it.
    pub name: &'a str,
    /// Who wins.
    pub outcome: Outcome,
    /// The value, if [`Vertices::values`] was asked for.
    pub value: Option<Value>,
    /// How many moves the game lasts if the winner hurries and the loser delays; `None` in a draw.
    pub distance: Option<u64>,
}

impl Vertices {
    /// The outcomes and distances, which take linear time. Fails unless [`Game::is_graph`].
    pub fn outcomes(game: &Game, convention: Convention, budget: &Budget) -> Result<Self> {
        let named = game.can.graph.clone().ok_or_else(|| {
            Error::input(format!("`{game}` is not played with tokens on a graph"))
        })?;
        let outcomes = Outcomes::new(&named.graph, convention, budget)?;
        Ok(Self { named, outcomes, labels: None })
    }

    /// The outcomes and distances in normal play, and the values too.
    pub fn values(game: &Game, budget: &Budget) -> Result<Self> {
        let found = Self::outcomes(game, Convention::Normal, budget)?;
        let labels = Labels::new(&found.named.graph, &found.named.components, budget)?;
        Ok(Self { labels: Some(labels), ..found })
    }

    /// The vertices: ascending if every name is a number, and otherwise as the file names them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Vertex<'_>> {
        self.named.names.in_order().into_iter().map(|vertex| Vertex {
            name: self.named.names.name(vertex),
            outcome: self.outcomes.outcome(vertex),
            value: self.labels.as_ref().map(|labels| labels.value(&self.named.graph, vertex)),
            distance: self.outcomes.distance(vertex).map(u64::from),
        })
    }
}

impl Game {
    /// Whether the game is played with tokens on a graph, whose [`Vertices`] can be listed.
    pub fn is_graph(&self) -> bool {
        self.can.graph.is_some()
    }
}

impl fmt::Debug for Vertices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vertices").field("len", &self.named.names.len()).finish_non_exhaustive()
    }
}
