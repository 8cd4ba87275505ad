//! Prints the values of consecutive heaps as they come.

use grundy::{Entry, Outcome, Result, Tabulation};

use super::{Format, Job, json_cell};
use crate::output::Stream;

pub(super) struct List<'a> {
    job: &'a Job<'a>,
    out: Stream,
    count: u64,
    /// The widths of a table's labels and cells. The cells widen as the values grow.
    widths: (usize, usize),
    /// The line of each small value in the plain format, padded to a word, and its length.
    lines: Vec<([u8; 8], usize)>,
}

impl<'a> List<'a> {
    pub(super) fn new(job: &'a Job<'a>) -> Self {
        Self {
            job,
            out: Stream::new(),
            count: 0,
            widths: (job.to.to_string().len().max(4), 2),
            lines: Vec::new(),
        }
    }

    /// Adds the values of the heaps from `first` on.
    pub(super) fn numbers(&mut self, first: u64, values: &[u64]) -> Result<()> {
        let largest = values.iter().copied().max().unwrap_or(0);
        if self.job.format == Format::Plain && largest < 1 << 16 {
            return self.plain(values, largest);
        }
        let (mut heap_digits, mut digits) = (itoa::Buffer::new(), itoa::Buffer::new());
        self.widths.1 = self.widths.1.max(digits.format(largest).len());
        (first..).zip(values).try_for_each(|(heap, &value)| {
            self.push(heap_digits.format(heap), digits.format(value))
        })
    }

    /// The kernel outruns ordinary number formatting, so small values are copied from a table.
    fn plain(&mut self, values: &[u64], largest: u64) -> Result<()> {
        for value in self.lines.len()..=largest as usize {
            let (line, mut padded) = (format!("{value}\n"), [0; 8]);
            padded[..line.len()].copy_from_slice(line.as_bytes());
            self.lines.push((padded, line.len()));
        }
        let (mut text, mut end) = (vec![0; 6 * values.len() + 8], 0);
        for &value in values {
            let (padded, len) = &self.lines[value as usize];
            text[end..end + 8].copy_from_slice(padded);
            end += len;
        }
        self.out.write(&text[..end])
    }

    pub(super) fn push(&mut self, heap: &str, cell: &str) -> Result<()> {
        let is_first = self.count == 0;
        self.count += 1;
        match self.job.format {
            Format::Csv => {
                if is_first {
                    self.out.write(format!("heap,{}\n", self.job.noun()))?;
                }
                [heap, ",", cell, "\n"].iter().try_for_each(|piece| self.out.write(piece))
            }
            Format::Bfile => {
                [heap, " ", cell, "\n"].iter().try_for_each(|piece| self.out.write(piece))
            }
            Format::Json => {
                self.out.write(if is_first { self.job.json_head() } else { ",".to_owned() })?;
                self.out.write(json_cell(cell))
            }
            Format::Table => {
                let (label, width) = self.widths;
                if is_first {
                    let offsets: String = (0..10)
                        .map(|offset| format!(" {:>width$}", format!("+{offset}")))
                        .collect();
                    self.out.write(format!("{:>label$} |{offsets}", "heap"))?;
                }
                if self.count % 10 == 1 {
                    self.out.write(format!("\n{heap:>label$} |"))?;
                }
                self.out.write(format!(" {cell:>width$}"))
            }
            _ => [cell, "\n"].iter().try_for_each(|piece| self.out.write(piece)),
        }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        match self.job.format {
            Format::Json => {
                self.out.write(format!("],\"to\":{}}}\n", self.job.from + self.count - 1u8))?
            }
            Format::Table => self.out.write("\n")?,
            _ => {}
        }
        self.out.flush()
    }
}

/// Prints the entries that are known even if the budget ends before the last.
pub(super) fn print(job: &Job<'_>, tabulation: &mut Tabulation) -> Result<()> {
    let (mut list, mut heap) = (None, job.from.clone());
    let letters = [Outcome::N, Outcome::P, Outcome::D].map(|outcome| outcome.to_string());
    let listed = tabulation.each(job.from, job.to, &job.budget, |entry| {
        let list = list.get_or_insert_with(|| List::new(job));
        if let (Entry::Numbers(values), Ok(first)) = (&entry, u64::try_from(&heap)) {
            heap += values.len();
            return list.numbers(first, values);
        }
        match (entry, u64::try_from(&heap)) {
            (Entry::Outcome(outcome), Ok(heap)) => {
                list.push(itoa::Buffer::new().format(heap), &letters[outcome as usize])?
            }
            (entry, _) => list.push(&heap.to_string(), &entry.to_string())?,
        }
        heap += 1u8;
        Ok(())
    });
    list.map_or(Ok(()), List::finish).and(listed)
}
