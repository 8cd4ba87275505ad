//! The `grundy` command: arguments, text, files and progress around the library.

#![forbid(unsafe_code)]

mod args;
mod commands;
mod csv;
mod dialogue;
mod files;
mod output;
mod picture;
mod progress;
mod run;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use grundy::{Error, ErrorKind, Result};

/// Solves impartial games of the Nim family: who wins, how, and why.
#[derive(Parser)]
#[command(name = "grundy", version, arg_required_else_help = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  grundy solve nim 3 4 5 --explain
  grundy solve kayles 10^100 + subtract:1..3 21
  grundy batch subtract:1..3 input.txt --layout cases --win Chefu --lose Chef
  grundy values officers --to 1e6 --format summary
  grundy period 0.16
  grundy formula 'n -> n-1; n/2 if n > 0'
  grundy play wythoff 7 10

Exit status: 0 answered, whoever wins; 1 an I/O fault, a failed verify or a refuted formula;
2 bad input; 3 out of time, memory or reach; 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    /// Say who wins a position, its value and its winning moves
    Solve(commands::solve::Args),
    /// List every move from a position, with the value that it leaves
    Moves(commands::moves::Args),
    /// Answer many positions from a file or standard input, one answer a line
    Batch(commands::batch::Args),
    /// List the values of single heaps, the grid of a two-heap game, or the vertices of a graph
    Values(commands::values::Args),
    /// Find the period of a game's values, and prove it if a theorem can
    Period(commands::period::Args),
    /// Find which states of a game lose, or their values, as a formula, and prove it
    Formula(commands::formula::Args),
    /// List, count or sum the losing states in a box
    Losing(commands::losing::Args),
    /// Compute the misère quotient of a game of heaps
    Quotient(commands::quotient::Args),
    /// Give the misère canonical form of a position, with its birthday, genus and mate
    Form(commands::form::Args),
    /// Compare the values of two games, or two positions in misère play
    Compare(commands::compare::Args),
    /// Recheck a certificate
    Verify(commands::verify::Args),
    /// Count the winning and losing positions among heaps in a range
    Count(commands::count::Args),
    /// Find the periods of a whole family of games, into a file that a rerun resumes
    Sweep(commands::sweep::Args),
    /// Add, multiply and divide nimbers
    Calc(commands::calc::Args),
    /// Play a game against the computer
    Play(commands::play::Args),
    /// Practise with timed drills
    Train(commands::train::Args),
    /// Serve the web page and its API
    Serve(commands::serve::Args),
    /// List the games, or give the rules of one
    Games(commands::games::Args),
    /// Print the completion script for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

fn dispatch(command: Command) -> Result<ExitCode> {
    let done = match command {
        Command::Formula(args) => return commands::formula::run(&args),
        Command::Losing(args) => commands::losing::run(&args),
        Command::Solve(args) => commands::solve::run(&args),
        Command::Moves(args) => commands::moves::run(&args),
        Command::Batch(args) => commands::batch::run(&args),
        Command::Values(args) => commands::values::run(&args),
        Command::Period(args) => commands::period::run(&args),
        Command::Quotient(args) => commands::quotient::run(&args),
        Command::Form(args) => commands::form::run(&args),
        Command::Compare(args) => commands::compare::run(&args),
        Command::Verify(args) => commands::verify::run(&args),
        Command::Count(args) => commands::count::run(&args),
        Command::Calc(args) => commands::calc::run(&args),
        Command::Sweep(args) => commands::sweep::run(&args),
        Command::Play(args) => commands::play::run(&args),
        Command::Train(args) => commands::train::run(&args),
        Command::Serve(args) => commands::serve::run(&args),
        Command::Games(args) => commands::games::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "grundy", &mut script);
            output::print(String::from_utf8_lossy(&script))
        }
    };
    done.map(|()| ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    let error = match dispatch(Cli::parse().command) {
        Ok(status) => return status,
        Err(error) => error,
    };
    if output::is_closed_pipe(&error) {
        return ExitCode::SUCCESS;
    }
    let (status, advice) = match error.kind() {
        ErrorKind::Input => (2, None),
        ErrorKind::OutOfTime => {
            (3, Some("allow more with --time, as in `--time 10m` or `--time none`"))
        }
        ErrorKind::OutOfMemory => (3, Some("allow more with --memory")),
        ErrorKind::OutOfReach => (3, None),
        ErrorKind::Cancelled => (run::INTERRUPTED, None),
        _ => (1, None),
    };
    output::complain(&advise(error, advice));
    ExitCode::from(status)
}

/// Adds the flag that would lift a limit to whatever the library suggests.
fn advise(error: Error, advice: Option<&str>) -> Error {
    let hint = match (error.hint(), advice) {
        (_, None) => return error,
        (Some(hint), Some(advice)) => format!("{hint}, or {advice}"),
        (None, Some(advice)) => advice.to_owned(),
    };
    error.with_hint(hint)
}
