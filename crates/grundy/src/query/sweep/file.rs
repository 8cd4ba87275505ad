//! A sweep's file of JSON lines. Lines are only ever appended, until the end, when the whole file is
//! replaced at once; so a crash can leave nothing worse than a torn last line, or a game twice.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use grundy_core::{Error, Result};

use super::record::{SweepRecord, VERSION};

/// How each line starts.
const OPENING: &[u8] = br#"{"version":"#;
const MAX_LINE: u64 = 1 << 24;

#[derive(Debug)]
pub(super) struct SweepFile {
    path: PathBuf,
    /// Locked for as long as it is open.
    file: File,
    len: u64,
    synced: Instant,
}

#[derive(serde::Deserialize)]
struct Versioned {
    version: u32,
}

impl SweepFile {
    /// Opens or creates the file, and visits its records in order, each with its offset. Any fault but a torn last line is
    /// refused, with the file untouched.
    pub(super) fn open(
        path: &Path,
        mut visit: impl FnMut(SweepRecord, u64) -> Result<()>,
    ) -> Result<Self> {
        let name = path.display();
        let failed = |cause| Error::io(&name, cause);
        let refuse = |why: String| {
            Error::input(format!("{name} {why}")).with_hint("it is untouched; name another file")
        };
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(refuse("is not a plain file".to_owned()));
        }
        let mut file =
            File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(refuse("is in use by another sweep".to_owned()));
        }
        let (mut reader, mut line) = (BufReader::new(&file), Vec::new());
        let (mut sound, mut is_ended) = (0, true);
        for number in 1.. {
            line.clear();
            if reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line).map_err(failed)? == 0 {
                break;
            }
            let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if let Ok(Versioned { version: version @ (0 | 2..) }) = serde_json::from_slice(text) {
                return Err(refuse(format!(
                    "has a line of version {version}, and this program reads version {VERSION}"
                )));
            }
            match serde_json::from_slice(text) {
                Ok(record) => {
                    visit(record, sound + (text.as_ptr() as usize - line.as_ptr() as usize) as u64)?
                }
                Err(_) if text.is_empty() => {}
                Err(cause) if !line.ends_with(b"\n") && is_torn(text, &cause, number) => break,
                Err(cause) => {
                    return Err(refuse(format!(
                        "is not a sweep's file, or is damaged in line {number} ({cause})"
                    )));
                }
            }
            (sound, is_ended) = (sound + line.len() as u64, line.ends_with(b"\n"));
        }
        if sound < file.metadata().map_err(failed)?.len() {
            // A file that is open for appending cannot be cut on every system.
            File::options()
                .write(true)
                .open(path)
                .and_then(|file| file.set_len(sound))
                .map_err(failed)?;
        }
        if !is_ended {
            file.write_all(b"\n").map_err(failed)?;
        }
        let path = path.canonicalize().map_err(failed)?;
        Ok(Self { path, file, len: sound + u64::from(!is_ended), synced: Instant::now() })
    }

    /// The record at this `offset`.
    pub(super) fn read(&self, offset: u64) -> Result<SweepRecord> {
        let read = || -> io::Result<SweepRecord> {
            let (mut reader, mut line) = (BufReader::with_capacity(512, &self.file), Vec::new());
            reader.seek(SeekFrom::Start(offset))?;
            reader.read_until(b'\n', &mut line)?;
            Ok(serde_json::from_slice(&line)?)
        };
        read().map_err(|cause| Error::io(self.path.display(), cause))
    }

    /// Gives the record's offset.
    pub(super) fn append(&mut self, record: &SweepRecord) -> Result<u64> {
        let offset = self.len;
        let mut write = || -> io::Result<()> {
            let line = line(record)?;
            self.file.write_all(&line)?;
            self.len += line.len() as u64;
            if self.synced.elapsed() > Duration::from_secs(1) {
                self.synced = Instant::now();
                self.file.sync_data()?;
            }
            Ok(())
        };
        write().map(|()| offset).map_err(|cause| Error::io(self.path.display(), cause))
    }

    /// Makes `records` the whole of the file.
    pub(super) fn replace(&self, records: impl Iterator<Item = Result<SweepRecord>>) -> Result<()> {
        let mut draft = self.path.clone().into_os_string();
        draft.push(".sorting~");
        let write = || -> io::Result<()> {
            let mut out = BufWriter::new(File::create(&draft)?);
            for record in records {
                out.write_all(&line(&record.map_err(io::Error::other)?)?)?;
            }
            let out = out.into_inner()?;
            out.set_permissions(self.file.metadata()?.permissions())?;
            out.sync_all()?;
            fs::rename(&draft, &self.path)
        };
        write().map_err(|cause| {
            let _ = fs::remove_file(&draft);
            Error::io(self.path.display(), cause)
        })
    }
}

fn line(record: &SweepRecord) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(record)?;
    line.push(b'\n');
    Ok(line)
}

/// Whether an unended line is the start of a record. A power cut may leave zeros after it. Below
/// sound records any start of an object will do, but a first line must prove whose file this is.
fn is_torn(text: &[u8], cause: &serde_json::Error, number: u64) -> bool {
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    match number {
        1 => cause.is_eof() && text.iter().zip(OPENING).all(|(a, b)| a == b),
        _ => text.first().is_none_or(|&first| first == b'{'),
    }
}
