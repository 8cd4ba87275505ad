//! The files that the user names.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use grundy::{Error, Result};
use tempfile::NamedTempFile;

/// Opens a file, or standard input for none or `-`, and gives its name for messages.
pub fn open(path: Option<&Path>) -> Result<(Box<dyn Read>, String)> {
    match path.filter(|&path| path != Path::new("-")) {
        None => Ok((Box::new(io::stdin()), "standard input".to_owned())),
        Some(path) => match File::open(path) {
            Ok(file) => Ok((Box::new(file), path.display().to_string())),
            Err(cause) => Err(Error::io(path.display(), cause)),
        },
    }
}

/// A file that is written whole or not at all.
pub struct Destination(PathBuf);

impl Destination {
    /// Fails now if the file could not be written, rather than after hours of work.
    pub fn new(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::io(path.display(), io::ErrorKind::IsADirectory.into()));
        }
        let destination = Self(path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        if !destination.is_special() {
            let (mut start, mark) = (Vec::new(), b"grundy checkpoint");
            let is_read = File::open(path)
                .and_then(|file| file.take(mark.len() as u64).read_to_end(&mut start))
                .is_ok();
            if is_read && start == mark {
                return Err(Error::input(format!(
                    "{} is a checkpoint, and would be lost",
                    path.display()
                ))
                .with_hint("name another file"));
            }
            // The draft's own name would only confuse.
            destination.draft().map_err(|cause| match cause.kind() {
                io::ErrorKind::NotFound => {
                    Error::io(path.display(), io::Error::other("no such folder"))
                }
                kind => Error::io(path.display(), kind.into()),
            })?;
        }
        Ok(destination)
    }

    /// A device or a pipe must be written to, not replaced.
    fn is_special(&self) -> bool {
        self.0.metadata().is_ok_and(|metadata| !metadata.is_file())
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.0.parent().filter(|parent| !parent.as_os_str().is_empty());
        tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let replace = || {
            let mut draft = self.draft()?;
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.0).map(drop).map_err(|failure| failure.error)
        };
        let written = if self.is_special() { std::fs::write(&self.0, bytes) } else { replace() };
        written.map_err(|cause| Error::io(self.0.display(), cause))
    }
}
