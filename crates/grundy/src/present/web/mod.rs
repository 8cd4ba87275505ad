//! The library as JSON in and JSON out, for a web server or a WebAssembly host to pass along.

mod laws;
mod request;

use std::time::Duration;

use grundy_core::text::abridge;
use grundy_core::{Budget, Convention, Error, ErrorKind, Outcome, Result, Value};
use request::Request;
use serde::Serialize;
use serde_json::json;

use crate::game::{Game, GameInfo, Position};
use crate::present::play::board::BoardView;
use crate::present::play::{Drill, Opponent, Question, Trainer};
#[cfg(feature = "plots")]
use crate::present::plot::Plot;
use crate::query::sequence::Sequence;
use crate::solve::{Options, Solver};

const MAX_MOVES: u64 = 1000;
const MAX_VALUES: u64 = 100_000;

/// The names that [`respond`] answers to. `plot` needs the feature `plots`.
pub const ROUTES: &[&str] = &[
    "games", "solve", "values", "period", "plot", "board", "move", "reply", "drill", "mark",
    "formula", "losing", "moves", "form", "compare",
];

/// Answers one request of the web API: `route` is the name after `/api/`, and `request` and the
/// result are JSON. The request may come from a stranger: it can name no file, and what it asks
/// for is limited in size.
///
/// ```
/// let request = r#"{"game": "nim", "position": ["3", "4", "5"]}"#;
/// let answer = grundy::web::respond("solve", request, &grundy::Budget::unlimited())?;
/// assert!(answer.contains(r#""outcome":"N""#));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn respond(route: &str, request: &str, budget: &Budget) -> Result<String> {
    let handler = match route {
        "games" => return Ok(to_json(&GameInfo::all())),
        "solve" => solve,
        "values" => values,
        "period" => period,
        #[cfg(feature = "plots")]
        "plot" => plot,
        "board" => board,
        "move" => read_move,
        "reply" => reply,
        "drill" => drill,
        "mark" => mark,
        "formula" => laws::formula,
        "losing" => laws::losing,
        "moves" => moves,
        "form" => form,
        "compare" => compare,
        _ => return Err(Error::input(format!("there is no route called `{}`", abridge(route)))),
    };
    handler(&Request::read(request, budget)?, budget)
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results have only text as keys")
}

fn solve(request: &Request, budget: &Budget) -> Result<String> {
    let moves = request.number("moves", &request.moves, MAX_MOVES)?.unwrap_or(10);
    let mut options = Options::default()
        .convention(request.convention())
        .moves(moves as usize)
        .value(request.value)
        .explain(request.explain);
    options.players =
        request.number("players", &request.players, 1000)?.map(|count| count as usize);
    Ok(to_json(&Solver::new().guess(request.guess).solve(
        &request.position()?,
        &options,
        budget,
    )?))
}

fn moves(request: &Request, budget: &Budget) -> Result<String> {
    let limit = request.number("moves", &request.moves, MAX_MOVES)?.unwrap_or(MAX_MOVES);
    let limit = if request.count { 0 } else { limit as usize };
    Ok(to_json(&Solver::new().moves(&request.position()?, request.convention(), limit, budget)?))
}

fn form(request: &Request, budget: &Budget) -> Result<String> {
    Ok(to_json(&Solver::new().form(&request.position()?, budget)?))
}

fn compare(request: &Request, budget: &Budget) -> Result<String> {
    let other = request.other()?;
    if request.convention() == Convention::Misere {
        return Ok(to_json(&Solver::new().compare_misere(
            &request.position()?,
            &other.position()?,
            budget,
        )?));
    }
    Ok(to_json(&crate::query::compare::compare(
        &request.game()?,
        &other.game()?,
        request.range()?.1,
        budget,
    )?))
}

fn values(request: &Request, budget: &Budget) -> Result<String> {
    let (game, (from, to), convention) = (request.game()?, request.range()?, request.convention());
    let most = if game.is_grid() { MAX_VALUES.isqrt() } else { MAX_VALUES };
    if to - from >= most {
        return Err(Error::input(format!("a request may list at most {most} heaps of this game")));
    }
    let mut cells = Vec::new();
    Solver::new().tabulate(&game, from, to, convention, budget, |outcome, value| {
        let exact = value.as_ref().and_then(Value::to_u64).filter(|&it| it <= Request::MAX_HEAP);
        cells.push(
            exact.map(Into::into).or(value.map(|value| json!(value))).unwrap_or(json!(outcome)),
        );
    })?;
    let rows = || cells.chunks((to - from + 1) as usize).collect::<Vec<_>>();
    let values = if game.is_grid() { json!(rows()) } else { json!(cells) };
    Ok(json!({"game": game.name(), "convention": convention, "from": from, "to": to, "values": values}).to_string())
}

fn period(request: &Request, budget: &Budget) -> Result<String> {
    let to = request.number("to", &request.to, Request::MAX_HEAP)?;
    let game = request.game()?;
    let mut sequence = if game.has_kinds() || !request.kind.is_empty() {
        Sequence::of_kind(&game, &request.kind)
    } else {
        Sequence::new(&game)
    }?;
    let mut report = sequence.report(to, request.convention(), budget)?;
    let (stopped, mut answer) = (report.stopped.take(), json!(report));
    match stopped {
        Some(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
        Some(error) => answer["stopped"] = json!(error),
        None => {}
    }
    Ok(answer.to_string())
}

#[cfg(feature = "plots")]
fn plot(request: &Request, budget: &Budget) -> Result<String> {
    let (game, (from, to), convention) = (request.game()?, request.range()?, request.convention());
    let width = request.number("width", &request.width, 10_000)?;
    let plot = if request.wrap && !game.is_grid() && convention == Convention::Normal {
        let mut sequence = Sequence::new(&game)?;
        let found = sequence.period(Some(to), budget)?;
        Plot::period(&mut sequence, &found, budget)?
    } else {
        Plot::of(&game, from, to, convention, budget)?
    };
    Ok(json!({"svg": plot.drawn(request.dark, width.map(|width| width.max(280) as f64))})
        .to_string())
}

/// A position as the page shows it.
#[derive(Serialize)]
struct Scene<'a> {
    game: &'a str,
    position: Vec<String>,
    rules: Vec<String>,
    /// Who wins at the end.
    ending: String,
    /// Where the players have colours, that of the one to move.
    mover: Option<&'static str>,
    /// Once the game is over: `N` if the player to move has won, and `P` if the other has.
    result: Option<Outcome>,
    #[serde(flatten)]
    board: BoardView,
}

impl<'a> Scene<'a> {
    fn new(position: &'a Position, request: &Request, budget: &Budget) -> Result<Self> {
        let board = BoardView::new(position, request.start()?.as_ref(), budget)?;
        let end = Outcome::lost_if(request.convention() == Convention::Normal);
        let mut rules: Vec<_> = position.games().filter_map(Game::rules_in_words).collect();
        rules.dedup();
        let (game, result) = (position.game().name(), board.moves.is_empty().then_some(end));
        let (ending, mover) = (position.ending(request.convention()), board.mover());
        Ok(Self { game, position: position.words(), rules, ending, mover, result, board })
    }
}

fn board(request: &Request, budget: &Budget) -> Result<String> {
    Ok(to_json(&Scene::new(&request.position()?, request, budget)?))
}

fn read_move(request: &Request, budget: &Budget) -> Result<String> {
    Ok(to_json(&request.position()?.read_move(&request.typed("move", &request.step)?, budget)?))
}

fn reply(request: &Request, budget: &Budget) -> Result<String> {
    let mut opponent = Opponent::new(request.level, request.convention(), request.seed()?);
    let reply = opponent.reply(&request.position()?, budget)?;
    Ok(to_json(&reply.ok_or_else(|| Error::input("there is no move to make: the game is over"))?))
}

fn drill(request: &Request, budget: &Budget) -> Result<String> {
    let trainer = Trainer::new(&request.game()?, request.convention(), request.seed()?);
    let drill = trainer.drill(request.drill_number()?, budget)?;
    let scene = Scene::new(&drill.position, request, budget)?;
    let seconds = drill.time.as_secs();
    Ok(json!({"question": drill.question, "level": drill.level, "seconds": seconds, "board": scene}).to_string())
}

fn mark(request: &Request, budget: &Budget) -> Result<String> {
    let question: Question =
        request.question.ok_or_else(|| Error::input("the field `question` is missing"))?;
    let taken = Duration::try_from_secs_f64(request.seconds)
        .map_err(|cause| Error::input(format!("`seconds`: {cause}")))?;
    let level = Trainer::level(request.drill_number()?);
    let drill = Drill::new(request.position()?, request.convention(), question, level);
    Ok(to_json(&drill.mark(&request.typed("answer", &request.answer)?, taken, budget)?))
}
