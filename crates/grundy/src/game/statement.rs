//! A game in the rule language, which is what a search for a law reads.

use std::sync::Arc;

use grundy_core::{Error, Result};
use grundy_engine::heaps::code::Code;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::subtraction::Amounts;
use grundy_laws::{MAX_ARITY, heaps};
use grundy_rules::Program;

use super::handle::Game;

impl Game {
    /// The rules of one part, which has `numbers` numbers if the game leaves that open.
    pub(crate) fn program(&self, numbers: Option<usize>) -> Result<Arc<Program>> {
        if numbers.is_some_and(|numbers| !(1..=MAX_ARITY).contains(&numbers)) {
            return Err(Error::input(format!("a state may have from 1 to {MAX_ARITY} heaps")));
        }
        let own = || self.can.statement.as_ref()?.rules(numbers);
        let program = match (&self.program, own().or_else(|| self.pattern().and_then(pattern))) {
            (Some(program), _) if program.has_rest() => {
                let error = Error::out_of_reach("a law is for states of a fixed length");
                return Err(
                    error.with_hint("give the state a name for each number, as in `(a,b,c) ->`")
                );
            }
            (Some(program), _) => program.clone(),
            (_, Some(rules)) => heaps::read(&rules)?,
            (_, None)
                if self.can.statement.is_some()
                    && self.can.single_heaps.is_none()
                    && numbers.is_none() =>
            {
                return Err(Error::input(format!("`{self}` is played with any number of heaps"))
                    .with_hint("say how many, as in `--heaps 3`"));
            }
            _ => {
                return Err(Error::out_of_reach(format!(
                    "`{self}` has no rules in terms of a few numbers"
                ))
                .with_hint("write the game in the rule language"));
            }
        };
        match numbers {
            Some(numbers) if program.arity() > 1 && numbers != program.arity() => {
                Err(Error::input(format!(
                    "a state of `{self}` has {} numbers, and not {numbers}",
                    program.arity()
                )))
            }
            _ => Ok(program),
        }
    }
}

/// The clauses in which a move takes from any `least` to `most` of so many heaps. `amount` is given each heap
/// that is lowered and its number among them, and writes its loop, if it has one, and the amount.
pub(crate) fn lowering(
    count: usize,
    sizes: std::ops::RangeInclusive<usize>,
    amount: impl Fn(&str, usize) -> [String; 2],
) -> Vec<String> {
    let names = heaps::names(count);
    let clause = |set: usize| {
        let (mut after, mut loops) = (names.clone(), String::new());
        for (number, place) in (0..count).filter(|place| set >> place & 1 == 1).enumerate() {
            let [own, amount] = amount(&names[place], number);
            after[place] += &format!("-{amount}");
            loops += &own;
        }
        format!("({}){loops}", after.join(","))
    };
    (1..1usize << count)
        .filter(|set| sizes.contains(&(set.count_ones() as usize)))
        .map(clause)
        .collect()
}

/// Rules from their clauses, with the names of a named game.
pub(crate) fn rules(count: usize, clauses: &[String]) -> String {
    let clauses = if clauses.is_empty() { "[] if 0".to_owned() } else { clauses.join("; ") };
    format!("({}) -> {clauses}", heaps::names(count).join(","))
}

fn pattern(pattern: &MovePattern) -> Option<String> {
    let clauses = match pattern {
        MovePattern::AllBut(barred) if barred.is_empty() => vec!["n-k for k in 1..n".to_owned()],
        MovePattern::AllBut(barred) => vec![format!("n-k for k in 1..n if k not in {barred:?}")],
        MovePattern::Subtraction(Amounts::List(ranges)) => {
            let clause = |(least, most): &(_, _)| {
                if least == most {
                    format!("n-{least}")
                } else {
                    format!("n-k for k in {least}..min(n,{most})")
                }
            };
            ranges.iter().map(clause).collect()
        }
        MovePattern::Subtraction(amounts) => vec![match amounts {
            Amounts::Squares => "n-k*k for k in 1..isqrt(n)".to_owned(),
            Amounts::Primes => "n-p for p in primes(n)".to_owned(),
            Amounts::Powers(base) => format!("n-{base}**k if n > 0 for k in 0..ilog(n,{base})"),
            _ => "n-fibonacci(k) for k in 2..2*bit_length(n)+1".to_owned(),
        }],
        MovePattern::Code(code) => code_clauses(code)?,
    };
    Some(rules(1, &clauses))
}

fn code_clauses(code: &Code) -> Option<Vec<String>> {
    let (mut clauses, last, cycle) = (Vec::new(), code.longest_take(), code.cycle_len());
    for take in 0..=last + cycle {
        let (rest, each) = match take {
            0 => ("n".to_owned(), String::new()),
            _ if take <= last => (format!("n-{take}"), String::new()),
            _ => ("n-k".to_owned(), format!(" for k in {take}..n step {cycle}")),
        };
        let digit = code.digit(take);
        match digit & 3 {
            1 => clauses.push(format!("0{each} if {rest} == 0")),
            2 => clauses.push(format!("{rest}{each} if {rest} > 0")),
            3 => clauses.push(format!("{rest}{each}")),
            _ => {}
        }
        clauses
            .extend((digit & 4 > 0).then(|| format!("[i,{rest}-i]{each} for i in 1..({rest})/2")));
        let threes =
            format!("[i,j,{rest}-i-j]{each} for i in 1..({rest})/3 for j in i..({rest}-i)/2");
        clauses.extend((digit & 8 > 0).then_some(threes));
        if digit > 15 {
            return None;
        }
    }
    Some(clauses)
}
