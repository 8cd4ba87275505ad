//! `grundy verify`

use std::path::PathBuf;

use grundy::{Certificate, Error, ErrorKind, Result};
use serde_json::json;

use crate::args::Limits;
use crate::files;
use crate::output::{self, GOOD};

#[derive(clap::Args)]
pub struct Args {
    /// A file that `--certificate` wrote, or - for standard input
    file: PathBuf,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = args.limits.bounded();
    let (input, name) = files::open(Some(&args.file))?;
    match Certificate::read(input, &name)
        .and_then(|certificate| certificate.verify(&budget).map(|()| certificate))
    {
        Ok(claim) if args.json => {
            output::print_json(&json!({"verified": true, "claim": claim.to_string()}))
        }
        Ok(claim) => output::print(format!("{GOOD}Verified:{GOOD:#} {claim}.\n")),
        Err(error) if error.kind() == ErrorKind::Refuted => {
            if args.json {
                // A closed pipe must not turn a failure into a quiet success.
                let _ = output::print_json(&json!({"verified": false, "reason": error.message()}));
            }
            Err(Error::new(ErrorKind::Refuted, format!("{name} fails: {}", error.message())))
        }
        Err(error) => Err(error),
    }
}
