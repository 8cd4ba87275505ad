//! A crash-safe file of computed values, or of the snapshots of a long run.
//!
//! A file of values, version 1, only ever grows at its end, so a save costs the new values and
//! nothing more. All numbers are little-endian, and every checksum is a CRC-32.
//!
//! ```text
//! header   "grundy checkpoint\n"  version: u32  length: u32  the game's name  checksum: u32
//! record   first heap: u64  count: u32  bytes a value: u32  checksum of those: u32
//!          the values  checksum of the values: u32
//! ```
//!
//! A crash or a full disk can only leave the last record short, and a power cut can leave zeros
//! from anywhere in it to the end of the file. Such a record is dropped. Any other piece that fails
//! its checksum is damage, and the file is refused.
//!
//! A file of snapshots, version 2, has the header and then one [`SavedRun`] in the postcard format,
//! with its checksum. Each save writes a new file beside the old one, and renames it.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use grundy_core::budget::Lease;
use grundy_core::text::abridge;
use grundy_core::{Budget, Error, ErrorKind, Result};

use super::long::{LongRun, SavedRun};
use super::store::Store;

const MAGIC: &[u8] = b"grundy checkpoint\n";
const VALUES: u32 = 1;
const SNAPSHOTS: u32 = 2;
const RECORD_VALUES: usize = 1 << 20;
const INTERVAL: Duration = Duration::from_secs(1);

/// What a checkpoint held when it was opened.
pub enum Saved {
    Values(Store),
    Run(Box<SavedRun>),
}

/// An open checkpoint. It holds the file's lock, which the system frees when the process ends.
pub struct Checkpoint {
    file: File,
    path: PathBuf,
    game: String,
    version: u32,
    /// How many values the file holds, and the offset at which their records end.
    saved: usize,
    end: u64,
    next_save: Instant,
}

impl Checkpoint {
    /// Opens or creates the checkpoint of `game`, and returns what it holds.
    pub fn open(path: &Path, game: &str, budget: &Budget) -> Result<(Self, Saved)> {
        let io_error = |cause| Error::io(path.display(), cause);
        let mut options = OpenOptions::new();
        let file = options
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(io_error)?;
        let mut checkpoint = Self {
            file,
            path: path.to_owned(),
            game: game.to_owned(),
            version: VALUES,
            saved: 0,
            end: 0,
            next_save: Instant::now() + INTERVAL,
        };
        if !checkpoint.file.metadata().map_err(io_error)?.is_file() {
            return Err(checkpoint.refuse(ErrorKind::Input, "is not a regular file"));
        }
        match checkpoint.file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                return Err(checkpoint.refuse(ErrorKind::Io, "is in use by another run"));
            }
            Err(TryLockError::Error(cause)) => return Err(io_error(cause)),
        }
        let mut reader = BufReader::new(checkpoint.file.try_clone().map_err(io_error)?);
        let mut values = Store::default();
        let is_whole = checkpoint.read_header(&mut reader, game)?;
        if checkpoint.version == SNAPSHOTS {
            // Most values take one byte in the file, and two once they are read.
            let bytes = checkpoint.file.metadata().map_err(io_error)?.len().saturating_mul(3);
            let _lease = Lease::new(budget, usize::try_from(bytes).unwrap_or(usize::MAX))?;
            let body = checkpoint.read(&mut reader, usize::MAX)?;
            let run = unseal(&body).and_then(|body| postcard::from_bytes(body).ok());
            let run = run.ok_or_else(|| checkpoint.damaged())?;
            return Ok((checkpoint, Saved::Run(run)));
        } else if is_whole {
            while checkpoint.read_record(&mut reader, &mut values, budget)? {}
            if checkpoint.end < checkpoint.file.metadata().map_err(io_error)?.len() {
                let (path, heaps) = (path.display(), values.len());
                budget.warn(&format!("the last record of the checkpoint {path} was not written whole; resuming from the {heaps} heaps before it"));
            }
        } else {
            checkpoint.append(&header(VALUES, game)).map_err(io_error)?;
        }
        Ok((checkpoint, Saved::Values(values)))
    }

    fn refuse(&self, kind: ErrorKind, reason: &str) -> Error {
        Error::new(kind, format!("the checkpoint {} {reason}", self.path.display()))
            .with_hint("the file was left untouched; name another one to start afresh")
    }

    pub fn damaged(&self) -> Error {
        self.refuse(
            ErrorKind::Io,
            &format!("is damaged: the piece at byte {} fails its check", self.end),
        )
    }

    /// Up to `len` bytes; fewer only at the end of the file.
    fn read(&self, reader: &mut impl Read, len: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = reader.take(len as u64).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|cause| Error::io(self.path.display(), cause))
    }

    /// False if the file is new, or its creation was cut short.
    fn read_header(&mut self, reader: &mut impl Read, game: &str) -> Result<bool> {
        let mut found = self.read(reader, MAGIC.len() + 8)?;
        if found.len() == MAGIC.len() + 8 && found.starts_with(MAGIC) {
            let version = u32_at(&found, MAGIC.len());
            if ![VALUES, SNAPSHOTS].contains(&version) {
                let reason = format!(
                    "has format version {version}, and this program reads versions {VALUES} and {SNAPSHOTS}"
                );
                return Err(self.refuse(ErrorKind::Input, &reason));
            }
            self.version = version;
            found.extend(self.read(reader, u32_at(&found, MAGIC.len() + 4) as usize + 4)?);
        }
        let expected = header(self.version, game);
        if expected.starts_with(&found) {
            let whole = found.len() == expected.len();
            self.end = if whole { found.len() as u64 } else { 0 };
            return Ok(whole);
        }
        if !found.starts_with(MAGIC) {
            return Err(self.refuse(ErrorKind::Input, "is some other kind of file, or is damaged"));
        }
        let other = unseal(&found)
            .and_then(|body| body.get(MAGIC.len() + 8..))
            .ok_or_else(|| self.damaged())?;
        let other = abridge(&String::from_utf8_lossy(other));
        Err(self.refuse(
            ErrorKind::Input,
            &format!("belongs to the game {other}, not {}", abridge(game)),
        ))
    }

    /// False at the end of the file, or at a last record that was cut short.
    fn read_record(
        &mut self,
        reader: &mut impl io::BufRead,
        values: &mut Store,
        budget: &Budget,
    ) -> Result<bool> {
        budget.check()?;
        let head = self.read(reader, 20)?;
        if head.len() < 20 {
            return Ok(false);
        }
        if is_torn(&head, reader) {
            return Ok(false);
        }
        let (count, width) = (u32_at(&head, 8) as usize, u32_at(&head, 12) as usize);
        let follows = head[..8] == (self.saved as u64).to_le_bytes();
        if unseal(&head).is_none()
            || !follows
            || count > RECORD_VALUES
            || ![1, 2, 4].contains(&width)
        {
            return Err(self.damaged());
        }
        let body = self.read(reader, count * width + 4)?;
        if body.len() < count * width + 4 || is_torn(&body, reader) {
            return Ok(false);
        }
        for cell in unseal(&body).ok_or_else(|| self.damaged())?.chunks_exact(width) {
            values
                .push(cell.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte)), budget)?;
        }
        self.saved += count;
        self.end += (head.len() + body.len()) as u64;
        Ok(true)
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next_save
    }

    /// Replaces the file by the state of `run`, and waits until that is on the disk.
    pub fn save_run(&mut self, run: &LongRun) -> Result<()> {
        let started = Instant::now();
        self.replace(SNAPSHOTS, |new| {
            let body = postcard::to_allocvec(&run.to_saved()).map_err(io::Error::other);
            body.and_then(|body| new.append(&seal(body)))
                .map_err(|cause| Error::io(new.path.display(), cause))
        })?;
        self.next_save = Instant::now() + INTERVAL.max(50 * started.elapsed());
        Ok(())
    }

    /// Puts a file that `fill` has written in the place of this one. A crash leaves one of the two whole.
    fn replace(&mut self, version: u32, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let io_error = |cause| Error::io(self.path.display(), cause);
        let place = self.path.canonicalize().map_err(io_error)?;
        let draft = place.with_added_extension("grundy-draft");
        let file = File::create(&draft).map_err(io_error)?;
        file.lock().map_err(io_error)?;
        let (path, game) = (self.path.clone(), self.game.clone());
        let mut new =
            Self { file, path, game, version, saved: 0, end: 0, next_save: self.next_save };
        let written = (new.append(&header(version, &self.game)).map_err(io_error))
            .and_then(|()| fill(&mut new))
            .and_then(|()| std::fs::rename(&draft, place).map_err(io_error));
        if let Err(error) = written {
            // The error that counts is the first.
            let _ = std::fs::remove_file(draft);
            return Err(error.with_hint("the checkpoint still holds its last save; make room and run the same command again"));
        }
        *self = new;
        Ok(())
    }

    /// Appends the values that the file lacks, and waits until they are on the disk.
    pub fn save(&mut self, values: &Store) -> Result<()> {
        if self.version != VALUES {
            return self.replace(VALUES, |new| new.save(values));
        }
        while self.saved < values.len() {
            let (count, width) = ((values.len() - self.saved).min(RECORD_VALUES), values.width());
            let mut head = (self.saved as u64).to_le_bytes().to_vec();
            head.extend((count as u32).to_le_bytes());
            head.extend((width as u32).to_le_bytes());
            let heaps = self.saved..self.saved + count;
            let body =
                heaps.flat_map(|heap| values.get(heap).to_le_bytes().into_iter().take(width));
            self.append(&[seal(head), seal(body.collect())].concat()).map_err(|cause| {
                Error::io(self.path.display(), cause).with_hint(format!(
                    "the checkpoint still holds {} heaps; make room and run the same command again",
                    self.saved
                ))
            })?;
            self.saved += count;
        }
        self.next_save = Instant::now() + INTERVAL;
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.set_len(self.end)?;
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(bytes)?;
        self.file.sync_data()?;
        self.end += bytes.len() as u64;
        Ok(())
    }
}

/// Whether `piece` fails its checksum and ends in zeros that run on to the end of the file.
fn is_torn(piece: &[u8], rest: &mut impl io::BufRead) -> bool {
    piece.ends_with(&[0])
        && unseal(piece).is_none()
        && rest.bytes().all(|byte| matches!(byte, Ok(0)))
}

fn header(version: u32, game: &str) -> Vec<u8> {
    seal(
        [MAGIC, &version.to_le_bytes(), &(game.len() as u32).to_le_bytes(), game.as_bytes()]
            .concat(),
    )
}

fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The bytes before a trailing checksum, if they match it.
fn unseal(bytes: &[u8]) -> Option<&[u8]> {
    let (body, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some(body)
}

fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}
