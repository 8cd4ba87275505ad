//! Tests of the real binary, as one program.

mod batch;
mod cases;
mod certificates;
mod checkpoints;
mod counting;
mod docs;
mod formulas;
mod graphs;
mod long_runs;
mod play;
mod plots;
mod rules;
mod serve;
mod solve;
mod sweeps;
mod values;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_grundy");

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

struct Run {
    status: i32,
    out: String,
    err: String,
}

/// The command `grundy line` in the repository's root. Quotes work as in a shell.
fn command(line: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(shlex::split(line).unwrap()).current_dir(root()).env_remove("CLICOLOR_FORCE");
    command
}

fn pipe(line: &str, input: impl AsRef<[u8]>) -> Run {
    pipe_in(&root(), line, input)
}

fn pipe_in(folder: &Path, line: &str, input: impl AsRef<[u8]>) -> Run {
    let mut child = command(line)
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    let writer = std::thread::spawn(move || drop(stdin.write_all(&input)));
    let output = child.wait_with_output().unwrap();
    writer.join().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn run(line: &str) -> Run {
    pipe(line, "")
}

impl Run {
    /// The output of a run that must have succeeded.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts the exit status, and that the error has `words` in it.
    #[track_caller]
    fn fails(self, status: i32, words: &str) -> Self {
        assert!(self.status == status && self.err.contains(words), "{}: {}", self.status, self.err);
        self
    }
}
