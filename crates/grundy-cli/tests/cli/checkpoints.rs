//! Checkpoints, with real processes that are really killed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::{command, root, run};

fn scratch() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.checkpoint");
    (folder, path)
}

fn values(game: &str, to: u64, path: &Path) -> String {
    format!("values {game} --to {to} --checkpoint '{}'", path.display())
}

/// How many heaps a resumed run starts from, and that they are the right ones.
fn resume(game: &str, path: &Path) -> u64 {
    let found =
        run(&format!("period {game} --to 0 --json --checkpoint '{}'", path.display())).json();
    let to = found["computed_to"].as_u64().unwrap() + 500;
    assert!(run(&values(game, to, path)).ok() == run(&format!("values {game} --to {to}")).ok());
    to - 500
}

/// Starts an endless run, and waits until it has saved something more.
fn start(path: &Path) -> Child {
    let size = || fs::metadata(path).map_or(0, |metadata| metadata.len());
    let before = size().max(100);
    let line = format!("period 0.007 --threads 1 --time 100s --checkpoint '{}'", path.display());
    let mut child = command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while size() <= before {
        assert!(child.try_wait().unwrap().is_none(), "the run ended before it saved");
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn a_killed_run_resumes_and_a_running_one_keeps_others_out() {
    let (_folder, path) = scratch();
    let mut child = start(&path);
    run(&values("0.007", 10, &path)).fails(1, "run.checkpoint is in use");
    // Let the record that was seen being written reach its end.
    std::thread::sleep(Duration::from_millis(300));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(resume("0.007", &path) > 100);
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_and_says_so_in_the_status() {
    let (_folder, path) = scratch();
    let mut child = start(&path);
    let signal = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(resume("0.007", &path) > 100);
}

/// A limit on the size of files fails a write half way, just as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_loses_only_the_last_save() {
    let (_folder, path) = scratch();
    run(&values("0.6", 2000, &path)).ok();
    let script = format!(
        "trap '' XFSZ; ulimit -f 16; exec '{}' {}",
        crate::BINARY,
        values("0.6", 30000, &path)
    );
    let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("still holds"));
    assert!(resume("0.6", &path) >= 2000);
}

fn sample() -> Vec<u8> {
    fs::read(root().join("crates/grundy-cli/tests/cli/samples/v1-officers.checkpoint")).unwrap()
}

#[test]
fn a_version_1_file_resumes_wherever_it_was_cut_short() {
    let ((_folder, path), sample) = (scratch(), sample());
    for len in 0..=sample.len() {
        fs::write(&path, &sample[..len]).unwrap();
        let whole =
            [(sample.len(), 40), (sample.len() - 44, 20)].into_iter().find(|&(end, _)| len >= end);
        assert_eq!(resume("officers", &path), whole.map_or(0, |(_, heap)| heap), "cut at {len}");
    }
    fs::write(&path, [sample, vec![0; 100]].concat()).unwrap();
    assert_eq!(resume("0.6", &path), 40);
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_left_untouched() {
    let ((_folder, path), sample) = (scratch(), sample());
    for at in 0..sample.len() {
        let mut damaged = sample.clone();
        damaged[at] ^= 1 << (at % 8);
        fs::write(&path, &damaged).unwrap();
        let refused = run(&values("0.6", 99, &path));
        assert!(
            refused.status != 0 && refused.err.contains("run.checkpoint") && refused.out.is_empty(),
            "byte {at}"
        );
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
    fs::write(&path, &sample).unwrap();
    run(&values("kayles", 99, &path)).fails(2, "belongs to the game 0.6");
    assert_eq!(fs::read(&path).unwrap(), sample);
    run(&format!("period kayles --certificate '{}'", path.display())).fails(2, "is a checkpoint");
    assert_eq!(fs::read(&path).unwrap(), sample);
    fs::write(&path, "my notes").unwrap();
    run(&values("kayles", 99, &path)).fails(2, "other kind of file");
    assert_eq!(fs::read(&path).unwrap(), b"my notes");
}

#[test]
fn a_last_record_that_ends_in_zeros_is_dropped_with_a_warning() {
    let ((_folder, path), sample) = (scratch(), sample());
    for zeros in 1..=44 {
        let mut torn = sample.clone();
        torn[sample.len() - zeros..].fill(0);
        fs::write(&path, &torn).unwrap();
        let resumed = run(&values("0.6", 99, &path));
        assert!(resumed.err.contains("resuming from the 21 heaps"), "{zeros}: {}", resumed.err);
        assert_eq!(resumed.ok(), run("values 0.6 --to 99").ok());
    }
}
