//! Prints the values of a two-heap game: a row for each size of the first heap.

use grundy::{Error, Result, Solver};

use super::{Format, Job, json_cell};
use crate::output::Stream;

const MAX_SIDE: usize = 5001;

pub(super) fn print(job: &Job<'_>) -> Result<()> {
    let side = usize::try_from(job.to - job.from + 1u8)
        .ok()
        .filter(|&side| side <= MAX_SIDE)
        .ok_or_else(|| {
            Error::input(format!("a grid may have at most {MAX_SIDE} rows"))
                .with_hint("choose a window with --from and --to")
        })?;
    let heaps: Vec<String> = (0..side).map(|offset| (job.from + offset).to_string()).collect();
    let (mut solver, mut out) = (Solver::new(), Stream::new());
    let mut cell = |a: usize, b: usize| job.cell(&mut solver, &[&heaps[a], &heaps[b]]);
    // The far corner comes first, so that any table is built once.
    let corner = cell(side - 1, side - 1)?;
    let width = (corner.len().max((job.to * 3u8).to_string().len())).max(1);
    let mut rows = || -> Result<()> {
        for (a, label) in heaps.iter().enumerate() {
            if job.format == Format::Bfile {
                // The OEIS reads a square array by antidiagonals.
                for b in 0..=a {
                    out.write(format!("{} {}\n", a * (a + 1) / 2 + b, cell(a - b, b)?))?;
                }
                continue;
            }
            let row = (0..side).map(|b| cell(a, b)).collect::<Result<Vec<_>>>()?;
            let aligned = |cells: &[String]| {
                cells.iter().map(|cell| format!(" {cell:>width$}")).collect::<String>()
            };
            out.write(match (job.format, a) {
                (Format::Csv, 0) => format!("heap,{}\n", heaps.join(",")),
                (Format::Table, 0) => format!("{:width$} |{}\n", "", aligned(&heaps)),
                (Format::Json, 0) => job.json_head(),
                (Format::Json, _) => ",".to_owned(),
                _ => String::new(),
            })?;
            out.write(match job.format {
                Format::Csv => format!("{label},{}\n", row.join(",")),
                Format::Table => format!("{label:>width$} |{}\n", aligned(&row)),
                Format::Json => format!(
                    "[{}]",
                    row.iter().map(|cell| json_cell(cell)).collect::<Vec<_>>().join(",")
                ),
                _ => row.join(" ") + "\n",
            })?;
        }
        if job.format == Format::Json {
            out.write(format!("],\"to\":{}}}\n", job.to))
        } else {
            Ok(())
        }
    };
    let printed = rows();
    out.flush().and(printed)
}
