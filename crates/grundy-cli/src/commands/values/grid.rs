//! Prints the values of a two-heap game: a row for each size of the first heap.

use grundy::{Result, Tabulation};

use super::{Format, Job, json_cell};
use crate::output::Stream;

pub(super) fn print(job: &Job<'_>, tabulation: &mut Tabulation) -> Result<()> {
    let mut out = Stream::new();
    let printed = match job.format {
        Format::Bfile => print_bfile(job, tabulation, &mut out),
        _ => print_rows(job, tabulation, &mut out),
    };
    out.flush().and(printed)
}

fn print_bfile(job: &Job<'_>, tabulation: &mut Tabulation, out: &mut Stream) -> Result<()> {
    let mut index = 0;
    tabulation.each(job.from, job.to, &job.budget, |entry| {
        index += 1;
        out.write(format!("{} {entry}\n", index - 1))
    })
}

fn print_rows(job: &Job<'_>, tabulation: &mut Tabulation, out: &mut Stream) -> Result<()> {
    let offsets = (0..=Tabulation::MAX_SIDE).map(|offset| job.from + offset);
    let heaps: Vec<String> =
        offsets.take_while(|heap| heap <= job.to).map(|heap| heap.to_string()).collect();
    // A grid that is too large is refused below, before any work.
    let is_aligned = job.format == Format::Table && heaps.len() as u64 <= Tabulation::MAX_SIDE;
    let corner = is_aligned.then(|| tabulation.corner(job.to, &job.budget)).transpose()?;
    let width =
        corner.map_or(0, |corner| corner.to_string().len()).max((job.to * 3u8).to_string().len());
    let aligned =
        |cells: &[String]| cells.iter().map(|cell| format!(" {cell:>width$}")).collect::<String>();
    let (mut row, mut done) = (Vec::new(), 0);
    tabulation.each(job.from, job.to, &job.budget, |entry| {
        row.push(entry.to_string());
        if row.len() < heaps.len() {
            return Ok(());
        }
        out.write(match (job.format, done) {
            (Format::Csv, 0) => format!("heap,{}\n", heaps.join(",")),
            (Format::Table, 0) => format!("{:width$} |{}\n", "", aligned(&heaps)),
            (Format::Json, 0) => job.json_head(),
            (Format::Json, _) => ",".to_owned(),
            _ => String::new(),
        })?;
        let (row, label) = (std::mem::take(&mut row), &heaps[done]);
        done += 1;
        out.write(match job.format {
            Format::Csv => format!("{label},{}\n", row.join(",")),
            Format::Table => format!("{label:>width$} |{}\n", aligned(&row)),
            Format::Json => format!(
                "[{}]",
                row.iter().map(|cell| json_cell(cell)).collect::<Vec<_>>().join(",")
            ),
            _ => row.join(" ") + "\n",
        })
    })?;
    if job.format == Format::Json { out.write(format!("],\"to\":{}}}\n", job.to)) } else { Ok(()) }
}
