//! The games of a sweep and their records. With a file, little more than each game's word stays in memory.

#[cfg(feature = "files")]
use std::path::Path;

use grundy_core::Result;
use hashbrown::HashMap;

#[cfg(feature = "files")]
use super::file::SweepFile;
use super::record::{Reach, SweepRecord};
use crate::input::names::Names;

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) names: Names,
    /// For each name, how far its record goes and its offset in the file.
    entries: Vec<Option<(Reach, u64)>>,
    /// The records that no line of the file has.
    held: HashMap<u32, SweepRecord>,
    #[cfg(feature = "files")]
    file: Option<SweepFile>,
}

impl Ledger {
    /// The number of a game's word.
    pub(super) fn number(&mut self, word: &str) -> u32 {
        let number = self.names.vertex(word);
        self.entries.resize(self.names.len(), None);
        number
    }

    pub(super) fn reach(&self, number: u32) -> Option<Reach> {
        Some(self.entries[number as usize]?.0)
    }

    fn record(&self, number: u32) -> Result<Option<SweepRecord>> {
        #[cfg(feature = "files")]
        if let (Some(file), Some((_, offset)), false) =
            (&self.file, self.entries[number as usize], self.held.contains_key(&number))
        {
            return file.read(offset).map(Some);
        }
        Ok(self.held.get(&number).cloned())
    }

    /// Merges `record` with any that its game has.
    fn merged(&mut self, record: SweepRecord) -> Result<(u32, SweepRecord)> {
        let number = self.number(&record.game);
        Ok((number, self.record(number)?.into_iter().fold(record, SweepRecord::after)))
    }

    /// Notes a record that is in the file at an `offset`, or else keeps it.
    fn note(&mut self, number: u32, record: SweepRecord, offset: Option<u64>) {
        self.entries[number as usize] = Some((record.reach(), offset.unwrap_or_default()));
        if offset.is_some() {
            self.held.remove(&number)
        } else {
            self.held.insert(number, record)
        };
    }

    pub(super) fn add(&mut self, record: SweepRecord) -> Result<()> {
        let (number, record) = self.merged(record)?;
        #[cfg(feature = "files")]
        let offset = self.file.as_mut().map(|file| file.append(&record)).transpose()?;
        #[cfg(not(feature = "files"))]
        let offset = None;
        self.note(number, record, offset);
        Ok(())
    }

    #[cfg(feature = "files")]
    pub(super) fn resume(&mut self, path: &Path) -> Result<()> {
        for number in
            (0..self.entries.len() as u32).filter(|_| self.file.is_some()).collect::<Vec<_>>()
        {
            self.record(number)?.into_iter().for_each(|record| self.note(number, record, None));
        }
        // A game's later lines are merged once the file is known to be sound.
        let (mut firsts, mut later) = (Vec::new(), Vec::new());
        let file = SweepFile::open(path, |record, offset| {
            let number = self.number(&record.game) as usize;
            if self.entries[number].is_some() {
                later.push(offset);
            } else {
                firsts.push(number);
                self.entries[number] = Some((record.reach(), offset));
            }
            Ok(())
        });
        let file =
            file.inspect_err(|_| firsts.iter().for_each(|&number| self.entries[number] = None))?;
        self.file = Some(file);
        for offset in later {
            let Some(line) = self.file.as_ref().map(|file| file.read(offset)).transpose()? else {
                break;
            };
            let (number, record) = self.merged(line.clone())?;
            let offset = (record == line).then_some(offset);
            self.note(number, record, offset);
        }
        Ok(())
    }

    /// Visits the records of the games with these numbers, and leaves them in the file after those of the `others`.
    pub(super) fn finish(
        &self,
        others: impl Iterator<Item = u32>,
        own: &[u32],
        mut visit: impl FnMut(SweepRecord),
    ) -> Result<()> {
        let others = others.filter_map(|number| self.record(number).transpose());
        let own = own.iter().filter_map(|&number| self.record(number).transpose());
        let mut records =
            others.chain(own.inspect(|record| record.iter().cloned().for_each(&mut visit)));
        #[cfg(feature = "files")]
        if let Some(file) = &self.file {
            return file.replace(records);
        }
        records.try_for_each(|record| record.map(drop))
    }
}
