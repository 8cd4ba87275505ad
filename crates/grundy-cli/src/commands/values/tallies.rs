//! Prints how often each value occurs, or the rare heaps, in place of all the values.

use grundy::{Result, Sequence};
use serde_json::json;

use super::{Format, Job};
use crate::output::{self, Stream};

pub(super) fn print(
    job: &Job<'_>,
    sequence: &mut Sequence,
    (from, to): (u64, u64),
    json: bool,
) -> Result<()> {
    let (field, rows): (_, Vec<(u64, u64)>) = match job.format {
        Format::Rare => ("rare", sequence.rare(from, to, &job.budget)?),
        _ => ("frequencies", sequence.frequencies(from, to, &job.budget)?),
    };
    if json {
        return output::print_json(
            &json!({"game": job.game.name(), "from": from, "to": to, field: rows}),
        );
    }
    let mut out = Stream::new();
    rows.iter().try_for_each(|(key, number)| out.write(format!("{key} {number}\n")))?;
    out.flush()
}
