//! What a game is handed when it is asked a question: its own tables, and the budget.

use std::any::Any;

use grundy_core::Budget;

/// The tables that one game keeps from one position to the next, at most one of each type.
#[derive(Default)]
pub(crate) struct Cache(Vec<Box<dyn Any + Send>>);

impl Cache {
    pub(crate) fn get<T: Any + Send + Default>(&mut self) -> &mut T {
        self.get_or(T::default)
    }

    pub(crate) fn get_or<T: Any + Send>(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let at = self.0.iter().position(|kept| kept.is::<T>()).unwrap_or_else(|| {
            self.0.push(Box::new(make()));
            self.0.len() - 1
        });
        self.0[at].downcast_mut().expect("it was found by its type")
    }

    /// The table of this type, if one has been made.
    pub(crate) fn peek<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|kept| kept.downcast_ref())
    }
}

pub(crate) struct Context<'a> {
    pub(crate) cache: &'a mut Cache,
    pub(crate) budget: &'a Budget,
    /// Whether a law that is only observed may answer, as [`Method::Guess`](super::Method::Guess).
    pub(crate) guess: bool,
}
