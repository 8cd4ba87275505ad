//! Picks the cheapest sound method for a position: a theorem, the values of its parts, or search.

mod answer;
mod explain;
mod genus;
mod loopy;
mod misere;
mod players;
mod searching;
mod tabulate;
mod transfinite;
mod valued;

pub use answer::{Answer, Move, Options};
use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::text::abridge;
use grundy_core::{Budget, Convention, Error, ErrorKind, Outcome, Result, Value};
use grundy_engine::found::Found;

use crate::games::erased::{Part, Session};
use crate::games::family::{Query, Step, Verdict};
use crate::games::{Game, Position};

/// Solves one position. To solve many of one game, keep a [`Solver`].
pub fn solve(position: &Position, options: &Options, budget: &Budget) -> Result<Answer> {
    Solver::new().solve(position, options, budget)
}

/// Solves positions, keeping each game's tables for the next position of the same game.
#[derive(Default)]
pub struct Solver {
    sessions: Vec<(Game, Box<dyn Session>)>,
    sums: searching::Sums,
    races: Vec<misere::Race>,
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

/// Winning moves, each with the number of the term that it is made in.
type Winning = Found<(usize, Step<Part>)>;

/// An answer before it is put into words.
struct Solution {
    outcome: Outcome,
    value: Option<Value>,
    winning: Winning,
    methods: Vec<&'static str>,
    route: Route,
}

/// What settled the outcome.
enum Route {
    Theorem,
    /// The value of each part, and its method.
    Values(Vec<(Value, &'static str)>),
    Search,
    Quotient,
    Cycles(loopy::Working),
}

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Who wins `position`, with whatever else `options` asks for.
    pub fn solve(
        &mut self,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer> {
        if options.count {
            let once = options.clone().count(false);
            let mut answer =
                self.solve(position, &once.clone().moves(options.moves.max(1)), budget)?;
            if answer.winning_count.is_none() {
                answer = self.solve(position, &once.all_moves(), budget)?;
            }
            answer.winning.truncate(options.moves);
            return Ok(answer);
        }
        if let Some(players) = options.players.filter(|&players| players != 2) {
            return self.solve_among(players, position, options, budget);
        }
        let normal = options.convention == Convention::Normal;
        let query = Query {
            convention: options.convention,
            moves: options.moves.min(Options::MAX_MOVES),
            value: options.value && normal,
        };
        let wants_all = options.moves > Options::MAX_MOVES;
        let mut solution = self.settle_within_memory(position, query, wants_all, budget)?;
        let outcome = solution.outcome;
        self.complete(&mut solution, position, query, wants_all, budget)
            .map_err(|error| with_outcome(error, outcome))?;
        let explanation = match options.explain {
            true => Some(
                self.explain(position, &solution, query, budget)
                    .map_err(|error| with_outcome(error, outcome))?,
            ),
            false => None,
        };
        solution.into_answer(position, options, explanation, budget)
    }

    /// Who wins `position`, and nothing more.
    pub fn outcome(
        &mut self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome> {
        Ok(self.settle(position, Query { convention, moves: 0, value: false }, budget)?.outcome)
    }

    /// The value of `position` in normal play, whatever search it takes.
    pub fn value(&mut self, position: &Position, budget: &Budget) -> Result<Value> {
        if position.game().rules.traits().partisan {
            return Err(Error::input(format!(
                "`{}` is not impartial, so it has no value",
                position.game()
            )));
        }
        Ok(valued::total(&self.values(position, budget)?))
    }

    pub(crate) fn session(&mut self, game: &Game) -> &mut dyn Session {
        let index =
            self.sessions.iter().position(|(known, _)| known.is(game)).unwrap_or_else(|| {
                self.sessions.push((game.clone(), game.rules.clone().session()));
                self.sessions.len() - 1
            });
        &mut *self.sessions[index].1
    }

    /// Counts the moves before it makes a long list of them, and refuses one that cannot be had.
    fn settle_within_memory(
        &mut self,
        position: &Position,
        query: Query,
        wants_all: bool,
        budget: &Budget,
    ) -> Result<Solution> {
        const SHORT: usize = 256;
        let first =
            self.settle(position, Query { moves: query.moves.min(SHORT), ..query }, budget)?;
        let Found { moves, count, .. } = &first.winning;
        if query.moves <= SHORT || count.as_ref().is_some_and(|count| *count <= moves.len() as u64)
        {
            return Ok(first);
        }
        let known = |error| with_outcome(error, first.outcome);
        if wants_all && count.as_ref().is_some_and(|count| *count > Options::MAX_MOVES as u64) {
            return Err(known(too_many_moves(count.as_ref())));
        }
        let bytes = move_bytes(&position.words());
        let fitting = usize::try_from(budget.free_memory() / bytes as u64).unwrap_or(usize::MAX);
        if let Some(count) = count {
            Lease::new(budget, count.at_most(query.moves).saturating_mul(bytes)).map_err(known)?;
        }
        // With no count, one move more than fits is enough to show that the list does not.
        self.settle(
            position,
            Query { moves: query.moves.min(fitting.saturating_add(1)), ..query },
            budget,
        )
    }

    fn settle(&mut self, position: &Position, query: Query, budget: &Budget) -> Result<Solution> {
        if let [term] = &position.terms[..]
            && let Some(verdict) = self.session(&term.game).decide(&term.parts, query, budget)?
        {
            let Verdict { outcome, value, winning, method } = verdict;
            let winning = winning.map(|step| (0, step));
            return Ok(Solution {
                outcome,
                value,
                winning,
                methods: vec![method],
                route: Route::Theorem,
            });
        }
        if self.circles(position, query.convention, budget)? {
            return self.with_cycles(position, query, budget);
        }
        if self.values_decide(position, query, budget)? {
            return self.by_values(position, query, budget);
        }
        if query.convention == Convention::Misere
            && let Some(solution) = self.by_quotient(position, query, budget)?
        {
            return Ok(solution);
        }
        self.by_search(position, query, budget)
    }

    /// Whether the parts' values settle the position, and are the cheapest way to.
    fn values_decide(
        &mut self,
        position: &Position,
        query: Query,
        budget: &Budget,
    ) -> Result<bool> {
        if query.convention == Convention::Misere {
            return Ok(position.terms.iter().all(|term| term.game.rules.traits().misere_like_nim));
        }
        // A lone part's outcome is much cheaper to search for than its value.
        Ok(match position.parts().take(2).collect::<Vec<_>>()[..] {
            [(.., game, _)] if game.rules.traits().partisan => false,
            [(.., game, part)] => {
                query.value || self.session(game).known_value(part, budget)?.is_some()
            }
            _ => true,
        })
    }

    /// Adds the value and the moves that the first method left out, if they are cheap or required.
    fn complete(
        &mut self,
        solution: &mut Solution,
        position: &Position,
        query: Query,
        wants_all: bool,
        budget: &Budget,
    ) -> Result<()> {
        let is_small = position.parts().all(|(.., game, part)| game.rules.is_small(part));
        let has_value =
            query.convention == Convention::Normal && !position.game().rules.traits().partisan;
        if solution.outcome != Outcome::N {
            solution.winning = Found::new(0);
        } else if query.moves == 0 {
            solution.winning.count = None;
        } else if solution.winning.count.is_none()
            && matches!(solution.route, Route::Theorem)
            && (wants_all || is_small)
            && let Some(winning) =
                unless_spared(self.search_moves(position, query, budget), wants_all)?
        {
            solution.winning = winning;
            note(&mut solution.methods, searching::METHOD);
        }
        if has_value && solution.value.is_none() {
            if solution.outcome == Outcome::P {
                solution.value = Some(Value::ZERO);
            } else if (query.value || is_small)
                && let Some(values) = unless_spared(self.values(position, budget), query.value)?
            {
                values.iter().for_each(|(_, method)| note(&mut solution.methods, method));
                solution.value = Some(valued::total(&values));
            }
        }
        let Found { moves, count, .. } = &solution.winning;
        if wants_all && count.as_ref().is_none_or(|count| *count > moves.len() as u64) {
            Lease::new(budget, moves.len().saturating_mul(move_bytes(&position.words())))?;
            return Err(too_many_moves(count.as_ref()));
        }
        Ok(())
    }
}

impl Solution {
    fn into_answer(
        self,
        position: &Position,
        options: &Options,
        explanation: Option<crate::Explanation>,
        budget: &Budget,
    ) -> Result<Answer> {
        let words = position.words();
        let _lease =
            Lease::new(budget, self.winning.moves.len().saturating_mul(move_bytes(&words)))?;
        let put_into_words = |(term, step): &(usize, Step<Part>)| {
            // A spent budget still gives a short list that is already found.
            let may_go_on = if self.winning.moves.len() > 256 { budget.check() } else { Ok(()) };
            may_go_on.map(|()| position.describe(*term, step))
        };
        Ok(Answer {
            game: position.game().name().to_owned(),
            position: words,
            convention: options.convention,
            outcome: self.outcome,
            winner: options
                .players
                .filter(|_| self.outcome != Outcome::D)
                .map(|_| usize::from(self.outcome == Outcome::P)),
            value: self.value,
            winning: self.winning.moves.iter().map(put_into_words).collect::<Result<_>>()?,
            winning_count: self.winning.count.as_ref().map(Into::into),
            method: self.methods.join(" + "),
            explanation,
        })
    }
}

/// About the memory that one listed move from a position with these words takes.
pub(crate) fn move_bytes(words: &[String]) -> usize {
    256 + words.iter().map(|word| 48 + 4 * word.len()).sum::<usize>()
}

fn too_many_moves(count: Option<&Nat>) -> Error {
    let count = count.map_or("too many".to_owned(), |count| abridge(&count.to_string()));
    let message = format!(
        "there are {count} winning moves, and at most {} can be listed",
        Options::MAX_MOVES
    );
    Error::out_of_reach(message).with_hint("ask for a number of moves instead of all")
}

/// An extra that nobody insisted on is left out if the budget does not cover it.
fn unless_spared<T>(extra: Result<T>, is_required: bool) -> Result<Option<T>> {
    match extra {
        Err(error) if !is_required && error.is_limit() && error.kind() != ErrorKind::Cancelled => {
            Ok(None)
        }
        extra => extra.map(Some),
    }
}

fn note(methods: &mut Vec<&'static str>, method: &'static str) {
    if !methods.contains(&method) {
        methods.push(method);
    }
}

fn with_outcome(error: Error, outcome: Outcome) -> Error {
    error.with_learnt(match outcome {
        Outcome::N => "the player to move wins",
        Outcome::P => "the player to move loses",
        Outcome::D => "the game is drawn",
    })
}

impl Position {
    /// Puts a move in term number `term` into words.
    pub(crate) fn describe(&self, term: usize, step: &Step<Part>) -> Move {
        let (game, to) = (&self.terms[term].game, self.after(term, step));
        let description = game.rules.describe(&self.terms[term].parts, step);
        let is_sum = self.terms.len() > 1;
        let text = match is_sum {
            true => {
                format!("in game {} ({}), {}", term + 1, abridge(game.name()), description.text)
            }
            false => description.text,
        };
        let short = match description.short {
            Some(short) if is_sum => format!("{}:{short}", term + 1),
            Some(short) => short,
            None => to.words().join(","),
        };
        Move { to, text, short }
    }
}
