//! A part of a position of any game, so that a sum can mix games.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A part of a position of any game. Only the game that made it can read it.
#[derive(Clone)]
pub(crate) struct Part(Arc<dyn Key>);

pub(crate) trait Key: Any + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<P: Any + Eq + Hash + Send + Sync> Key for P {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        Key::equals(&*self.0, &*other.0)
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Key::feed(&*self.0, hasher);
    }
}

impl Part {
    pub(crate) fn new(part: impl Key) -> Self {
        Self(Arc::new(part))
    }

    pub(crate) fn typed<P: Any>(&self) -> &P {
        (&*self.0 as &dyn Any).downcast_ref().expect("a part stays with the game that made it")
    }
}

pub(super) fn erase<P: Key>(parts: Vec<P>) -> Vec<Part> {
    parts.into_iter().map(Part::new).collect()
}

pub(super) fn typed<P: Any + Clone>(parts: &[Part]) -> Vec<P> {
    parts.iter().map(|part| part.typed::<P>().clone()).collect()
}
