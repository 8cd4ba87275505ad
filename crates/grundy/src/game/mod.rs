//! What a game is: a small core, optional capabilities, and the positions that games make together.
//! No particular game is here.

mod builder;
mod capability;
mod context;
mod definition;
mod ending;
mod erased;
mod explanation;
mod graph;
mod handle;
pub(crate) mod heaps;
mod info;
mod look;
mod method;
mod part;
mod playable;
mod position;
mod quotient;
pub(crate) mod rectangle;
pub(crate) mod row;
mod search;
mod session;
pub(crate) mod statement;
mod step;
pub(crate) mod tuple;

pub(crate) use builder::Builder;
pub(crate) use capability::{
    Cycles, Drills, Guise, Legality, Looks, NimSum, Numbers, Query, Sample, SingleHeaps, Statement,
    Theorem, Values, Verdict,
};
pub(crate) use context::{Cache, Context};
pub(crate) use definition::{Definition, Facts};
pub use explanation::{Block, Explanation};
pub(crate) use graph::NamedGraph;
pub use handle::Game;
pub(crate) use handle::Origin;
pub use info::GameInfo;
pub(crate) use info::Request;
pub(crate) use look::{Look, Mark, Surface};
pub(crate) use method::{Method, Valued};
pub(crate) use part::Part;
pub use playable::Playable;
pub use position::{Move, Position};
pub(crate) use position::{Term, move_bytes};
pub(crate) use session::Session;
pub(crate) use step::{Description, PartOptions, Step};
