//! Prints the statistics of a sequence in place of its values.

use grundy::{PeriodStatus, Result, Sequence, Summary};

use super::Job;
use crate::commands::period;
use crate::output::{self, STRONG};

#[derive(serde::Serialize)]
struct Report<'a> {
    game: &'a str,
    #[serde(flatten)]
    summary: Summary,
}

pub(super) fn print(job: &Job<'_>, sequence: &mut Sequence, to: u64, json: bool) -> Result<()> {
    let report = Report { game: job.game.name(), summary: sequence.summary(to, &job.budget)? };
    if json { output::print_json(&report) } else { output::print(render(&report)) }
}

fn render(Report { game, summary }: &Report<'_>) -> String {
    const SHOWN: usize = 20;
    let Summary { periodicity, instructions, .. } = summary;
    let mut losing: Vec<String> = summary.losing.iter().take(SHOWN).map(u64::to_string).collect();
    if let Some(last) = summary.last_losing.filter(|_| summary.losing_count > SHOWN as u64) {
        losing.push(format!("... {last}"));
    }
    let mut rows = vec![
        ("Largest value", format!("{}, first at heap {}", summary.largest, summary.largest_at)),
        ("Losing heaps", format!("{} ({})", summary.losing_count, losing.join(" "))),
    ];
    if let Some(sparseness) = &summary.sparseness {
        let parity = if sparseness.parity { ", with the parity of the heap" } else { "" };
        let last = sparseness.last_rare.map(|heap| format!(", the last at heap {heap}"));
        rows.push(("Mask", format!("{:#x}{parity}", sparseness.mask)));
        rows.push(("Rare heaps", format!("{}{}", sparseness.rare_count, last.unwrap_or_default())));
    }
    rows.push(("Period", period::describe(periodicity)));
    if let Some(near) = summary.near_period.filter(|_| periodicity.status == PeriodStatus::None) {
        let share = (near.agreement * 10_000.0).floor() / 100.0;
        let sample = if near.heaps > summary.to / 2 {
            "later half".to_owned()
        } else {
            format!("last {} heaps", near.heaps)
        };
        rows.push(("Near-period", format!("{}, which {share}% of the {sample} obey", near.period)));
    }
    rows.extend(instructions.map(|name| ("Instructions", name.to_owned())));
    format!("{STRONG}{game}{STRONG:#}, heaps 0 to {}\n{}", summary.to, output::fields(&rows))
}
