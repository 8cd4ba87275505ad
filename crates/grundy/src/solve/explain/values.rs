//! The explanation of a sum by its values: the mex, the nim sum and the misère endgame.

use std::collections::BTreeSet;

use grundy_core::number::Nat;
use grundy_core::text::{abridge, listing};
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use grundy_engine::ruleset::Moves;

use crate::game::{Explanation, Game, Part, Position, Term, Valued};
use crate::solve::knowledge::Knowledge;
use crate::solve::solution::total;
use crate::solve::strategy::outcome;

/// How much is shown: parts explained one by one, rows of a table, and binary columns.
const PARTS: usize = 4;
const ROWS: usize = 16;
const COLUMNS: u64 = 12;
/// Up to this size, the heaps that lose are listed.
const SMALL_HEAP: usize = 100;
/// How much work the values of a part's options may take. Search finds a value without most of them.
const OPTION_STEPS: u64 = 5 * Budget::STEPS_A_SECOND;

pub(super) fn explain(
    knowledge: &mut Knowledge,
    position: &Position,
    values: &[Valued],
    (convention, lead): (Convention, &str),
    budget: &Budget,
    out: &mut Explanation,
) -> Result<()> {
    let name = |game: &Game, part: &Part| {
        let words = abridge(&game.write(std::slice::from_ref(part)).join(" "));
        if position.terms.len() > 1 { format!("{} {words}", abridge(game.name())) } else { words }
    };
    if values.is_empty() {
        out.say("There is no move to make, and a player with no move loses.");
        return Ok(());
    }
    let mut valued = position.parts().zip(values);
    if let Some(((.., game, part), _)) = valued.find(|(_, (value, _))| *value == Value::Win) {
        out.say(format!(
            "From {} the player to move can win the whole game at once.",
            name(game, part)
        ));
        return Ok(());
    }
    let are_heaps = position.terms.len() == 1 && position.game().facts().is_nim;
    let sizes = values.iter().map(|(value, _)| value.finite()).collect::<Option<Vec<_>>>();
    let large = values.iter().filter(|(value, _)| value.is_large()).count();
    let by_columns = values.len() > 1 && (convention == Convention::Normal || large > 1);
    match &sizes {
        Some(sizes) if are_heaps && by_columns && position.game().pattern().is_some() => {
            lead_with_columns(sizes, out)
        }
        _ => out.say(lead),
    }
    if let Some(lost) = lost_heaps(knowledge, position, convention, budget) {
        out.say(format!(
            "Up to this heap, the player to move loses at {}. So try always to leave such a heap.",
            listing(&lost, ", ")
        ));
    }
    budget.check()?;
    let mut shown: Vec<(usize, &Part)> = Vec::new();
    for ((term, _, game, part), (value, _)) in position.parts().zip(values) {
        if game.facts().is_nim || shown.len() == PARTS || shown.contains(&(term, part)) {
            continue;
        }
        shown.push((term, part));
        out.say("Every position plays like one Nim heap. The size of that heap is its value: the least number \
                 that is not the value of a position one move away (the mex).");
        let (can, mut cx) = knowledge.session(game).open(budget);
        can.values.iter().try_for_each(|values| values.explain_value(part, &mut cx, out))?;
        explain_mex(knowledge, game, part, &name(game, part), value, budget, out)?;
    }
    let names: Vec<String> =
        position.parts().take(ROWS).map(|(.., game, part)| name(game, part)).collect();
    let sum = total(values);
    if convention == Convention::Misere {
        let noun = if shown.is_empty() { "heap" } else { "value" };
        explain_endgame(
            noun,
            large,
            values.iter().filter(|(value, _)| value.to_u64() == Some(1)).count(),
            out,
        );
        if large <= 1 {
            return Ok(());
        }
    }
    if let [(value, _)] = values {
        out.say(match value.outcome() {
            Outcome::P => "The value is 0, so no move leads to another position of value 0: the player to move loses.".to_owned(),
            _ => format!("The value is {}, not 0, so some move leads to value 0, and from there the opponent loses.", abridge(&value.to_string())),
        });
    } else if let Some(sizes) = sizes {
        explain_columns(&names, &sizes, shown.is_empty(), out);
    } else {
        super::transfinite::explain(&names, values, out);
        return Ok(());
    }
    if let Some(sum) = sum.finite().filter(|sum| !sum.is_zero() && values.len() > 1) {
        let falls =
            |(_, (value, _)): &(_, &Valued)| value.finite().is_some_and(|size| size ^ sum < *size);
        if let Some(((.., game, part), (value, _))) = position.parts().zip(values).find(falls) {
            let [value, target, sum] =
                [value, &value.plus(&sum.clone().into()), &sum.clone().into()]
                    .map(|v| abridge(&v.to_string()));
            let (noun, measure) = if are_heaps { ("heap", "size") } else { ("part", "value") };
            out.say(format!(
                "To find the move, take a {noun} that has an entry in the leftmost odd column, such as {}. \
                 Bring its {measure} to {value} xor {sum} = {target}, and every column is even.",
                name(game, part)
            ));
        }
    }
    Ok(())
}

/// For one small heap that no move splits: the sizes up to it at which the player to move loses.
fn lost_heaps(
    knowledge: &mut Knowledge,
    position: &Position,
    convention: Convention,
    budget: &Budget,
) -> Option<Vec<usize>> {
    let [Term { game, parts }] = &position.terms[..] else { return None };
    let [part] = &parts[..] else { return None };
    let [size] = &game.numbers(part)?[..] else { return None };
    let size = size.to_usize().filter(|&size| size <= SMALL_HEAP && !game.facts().is_nim)?;
    let (mut lost, turn) = (Vec::new(), budget.turn(Budget::STEPS_A_SECOND).unlogged());
    for heap in 0..=size {
        let parts = game.with_numbers(&[heap.into()])?;
        let shrinks = |to: &[Part]| match to {
            [] => true,
            [left] => game
                .numbers(left)
                .is_some_and(|left| matches!(&left[..], [left] if *left < heap as u64)),
            _ => false,
        };
        if !game.moves(parts.first()?, &turn).ok()?.iter().all(shrinks) {
            return None;
        }
        if outcome(knowledge, &Position::of(game, parts), convention, &turn).ok()? == Outcome::P {
            lost.push(heap);
        }
    }
    (lost.len() > 1).then_some(lost)
}

/// What to do in Nim, before any theory.
fn lead_with_columns(sizes: &[&Nat], out: &mut Explanation) {
    let sum = sizes.iter().fold(Nat::ZERO, |sum, size| sum ^ *size);
    out.say(match (1..).zip(sizes).find(|(_, size)| **size ^ &sum < ***size) {
        Some((number, size)) => {
            let taken = *size - &(*size ^ &sum);
            format!(
                "Take {} from the heap of {} (heap {number}), and every column is even.",
                taken.brief(),
                size.brief()
            )
        }
        None => "Every column is even, so there is no good move.".to_owned(),
    });
}

/// Shows the options of a part with their values, unless there are very many.
fn explain_mex(
    knowledge: &mut Knowledge,
    game: &Game,
    part: &Part,
    name: &str,
    value: &Value,
    budget: &Budget,
    out: &mut Explanation,
) -> Result<()> {
    let mut moves = Moves::with_limit(budget, 2000);
    if game.can.ruleset.moves(part, &mut moves).is_err() || value.finite().is_none() {
        return budget.check();
    }
    let mut seen = BTreeSet::new();
    let mut rows = vec![vec![format!("from {name} to"), "value".to_owned()]];
    let turn = budget.turn(OPTION_STEPS);
    for option in moves.iter() {
        let values = option.iter().map(|part| knowledge.session(game).value(part, &turn));
        let values = match values.collect::<Result<Vec<_>>>() {
            Err(error) if error.is_limit() => {
                out.say(format!(
                    "No move from {name} reaches its value, {}, and each smaller value is reached by some move. \
                     Finding the value of every move would take much longer.",
                    abridge(&value.to_string())
                ));
                return budget.check();
            }
            values => values?,
        };
        let sum = total(&values);
        let Some(size) = sum.finite() else { continue };
        // In a long list, one move to each value is enough.
        if (seen.insert(size.clone()) || moves.len() <= ROWS) && rows.len() <= ROWS {
            let terms: Vec<&Value> = values.iter().map(|(value, _)| value).collect();
            let working = if terms.len() > 1 {
                format!("{} = ", listing(&terms, " xor "))
            } else {
                String::new()
            };
            rows.push(vec![
                listing(&game.write(option), " "),
                working + &abridge(&sum.to_string()),
            ]);
        }
    }
    if moves.len() == 0 {
        out.say(format!("There is no move from {name}, so its value is 0."));
        return Ok(());
    }
    if rows.len() <= moves.len() {
        out.say(format!(
            "The table shows only {} of the {} moves, each to another value.",
            rows.len() - 1,
            moves.len()
        ));
    }
    if rows.iter().any(|row| row[1].contains("xor")) {
        out.say(
            "The values of several parts are joined by xor: break each into groups of 1, 2, 4, 8 and so on, with no \
             two alike, and let equal groups cancel in pairs.",
        );
    }
    out.table(rows, Vec::new());
    let (count, seen) = (moves.len(), listing(&Vec::from_iter(seen), ", "));
    let reach = if count == 1 {
        "The only move reaches the value".to_owned()
    } else if !seen.contains(',') {
        format!("The {count} moves all reach the value")
    } else {
        format!("The {count} moves reach the values")
    };
    out.say(format!(
        "{reach} {seen}. The least number missing is {}, so that is the value of {name}.",
        abridge(&value.to_string())
    ));
    Ok(())
}

/// Writes each size as a sum of powers of two, and marks the columns that hold an odd number.
fn explain_columns(names: &[String], sizes: &[&Nat], is_nim: bool, out: &mut Explanation) {
    let sum = sizes.iter().fold(Nat::ZERO, |sum, size| sum ^ *size);
    let bits = sizes.iter().map(|size| size.bits()).max().unwrap_or(0);
    // Of a wide table, show the columns from the largest unbalanced one down.
    let shown = if bits <= COLUMNS { bits } else { 8 };
    let top = if sum.is_zero() { bits } else { sum.bits().max(shown) };
    let places: Vec<u64> = (top - shown..top).rev().collect();
    let power =
        |place: u64| if place < 20 { (1u32 << place).to_string() } else { format!("2^{place}") };
    let row = |label: &str, size: &Nat| {
        let cells =
            places.iter().map(|&place| if size.bit(place) { power(place) } else { ".".to_owned() });
        let lead =
            [label.to_owned()].into_iter().chain((!is_nim).then(|| abridge(&size.to_string())));
        lead.chain(cells).collect::<Vec<_>>()
    };
    let lead: &[&str] = if is_nim { &["heap"] } else { &["part", "value"] };
    let mut rows = vec![
        lead.iter()
            .map(|&label| label.to_owned())
            .chain(places.iter().map(|&place| power(place) + "s"))
            .collect(),
    ];
    rows.extend(names.iter().zip(sizes).map(|(name, size)| row(name, size)));
    if sizes.len() > names.len() {
        let rest = sizes[names.len()..].iter().fold(Nat::ZERO, |sum, size| sum ^ *size);
        rows.push(row(&format!("{} more, by xor", sizes.len() - names.len()), &rest));
    }
    rows.push(row("odd", &sum));
    let noun = if is_nim { "heap" } else { "value" };
    let cut = if places.len() < bits as usize {
        format!(" (only {} of the {bits} columns are shown)", places.len())
    } else {
        String::new()
    };
    out.say(format!("Break each {noun} into groups of 1, 2, 4, 8 and so on, with no two groups alike{cut}. A column is even if it holds an even number of groups."));
    out.table(
        rows,
        (0..places.len())
            .filter(|&column| sum.bit(places[column]))
            .map(|column| column + lead.len())
            .collect(),
    );
    out.say(if sum.is_zero() {
        "Here every column is even. Any move makes some column odd, and the other player can always make them all even \
         again, until nothing is left. So the player to move loses."
    } else {
        "The marked columns are odd. Make them all even, and whatever the other player does, you can do so again. So \
         the player to move wins."
    });
    out.say(format!(
        "The last row has one group for each odd column. Its total, {}, is called the nim sum, or xor.",
        abridge(&sum.to_string())
    ));
}

fn explain_endgame(noun: &str, large: usize, ones: usize, out: &mut Explanation) {
    let rule = format!(
        "Misère play differs only in the endgame, when no {noun} is above 1. Then the player to move loses exactly \
         when an odd number of {noun}s are 1."
    );
    out.say(match large {
        0 if ones % 2 == 1 => format!("{rule} This is such an endgame, and the number of ones, {ones}, is odd: the player to move loses."),
        0 => format!("{rule} This is such an endgame, and the number of ones, {ones}, is even: the player to move wins."),
        1 => format!(
            "{rule} Here just one {noun} is above 1, so the player to move wins: bring it down to {}, which leaves an \
             odd number of ones.",
            1 - ones % 2
        ),
        _ => format!("{rule} Here {large} {noun}s are above 1, so play as in normal play until only one is."),
    });
}
