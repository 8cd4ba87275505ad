//! The routes `formula` and `losing`.

use grundy_core::{Budget, Error, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use serde_json::json;

use super::request::Request;
use crate::query::formula::{FormulaOptions, FormulaStatus};
use crate::query::losing::{Losing, LosingOptions};

/// The most states in a list.
const MAX_STATES: usize = 10_000;

fn heaps(request: &Request) -> Result<Option<usize>> {
    Ok(request.number("heaps", &request.heaps, 8)?.map(|heaps| heaps as usize))
}

pub(super) fn formula(request: &Request, budget: &Budget) -> Result<String> {
    let language = request.emit.as_deref().map(str::parse).transpose()?;
    let options = FormulaOptions::default().convention(request.convention()).values(request.values);
    let options = heaps(request)?.into_iter().fold(options, FormulaOptions::heaps);
    let options = request.condition.iter().fold(options, FormulaOptions::within);
    let options = request.check.iter().fold(options, FormulaOptions::check);
    let options = request.rank.iter().fold(options, FormulaOptions::rank);
    let law = crate::query::formula::formula(&request.game()?, &options, &budget.share(0.9))?;
    let mut reply = json!(law);
    reply["text"] = law.to_string().into();
    if let (Some(language), FormulaStatus::Proved | FormulaStatus::Observed) =
        (language, law.status)
    {
        reply["code"] = law.emit(language, budget)?.into();
    }
    if request.certificate && law.status == FormulaStatus::Proved {
        reply["certificate"] = json!(law.certificate(budget)?);
    }
    Ok(reply.to_string())
}

pub(super) fn losing(request: &Request, budget: &Budget) -> Result<String> {
    let (game, from) = (request.game()?, request.large("from", &request.from)?.unwrap_or_default());
    let to = request
        .large("to", &request.to)?
        .ok_or_else(|| Error::input("the field `to` is missing"))?;
    let modulus = request.large("mod", &request.modulus)?.map(BigInt::from);
    if modulus == Some(BigInt::ZERO) {
        return Err(Error::input("the modulus must be at least 1"));
    }
    let options =
        LosingOptions::new(from..=to).convention(request.convention()).guess(request.guess);
    let options = heaps(request)?.into_iter().fold(options, LosingOptions::heaps);
    let options = request
        .large("of_value", &request.of_value)?
        .into_iter()
        .fold(options, LosingOptions::value);
    let mut losing =
        Losing::new(&game, &request.condition.iter().fold(options, LosingOptions::filter), budget)?;
    let mut reply = json!({
        "game": game.name(),
        "convention": request.convention(),
        "names": losing.names(),
        "proved": losing.is_proved(),
    });
    for (field, term) in [("count", request.count.then_some("1")), ("sum", request.sum.as_deref())]
    {
        if let Some(total) = term.map(|term| losing.sum(term, budget)).transpose()? {
            reply[field] = modulus
                .iter()
                .fold(total, |total, modulus| total.mod_floor(modulus))
                .to_string()
                .into();
        }
    }
    if !request.count && request.sum.is_none() {
        let mut states: Vec<Vec<String>> = Vec::new();
        losing.each(budget, |state| {
            states.push(state.iter().map(BigUint::to_string).collect());
            Ok(states.len() <= MAX_STATES)
        })?;
        reply["complete"] = (states.len() <= MAX_STATES).into();
        reply["states"] = json!(states[..states.len().min(MAX_STATES)]);
    }
    Ok(reply.to_string())
}
