//! `grundy calc`

use std::path::PathBuf;

use grundy::Result;

use crate::args::Limits;
use crate::files;
use crate::output::{self, Stream};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Nimbers with + * / **, sqrt(x) and inv(x); exponents and [...] are ordinary numbers
    #[arg(required = true, allow_negative_numbers = true)]
    expression: Vec<String>,
    /// Evaluate it for each line of a file, or of standard input for -; the line's numbers are a, b, c...
    #[arg(long, value_name = "FILE")]
    each: Option<PathBuf>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

const EXAMPLES: &str = "\
Examples (the quotes keep `*` from the shell):
  grundy calc '8 * 8 + 1'
  grundy calc 'sqrt([2^64]) / 3'
  grundy calc '[w^3] * [w^6]'
  grundy calc 'a * b' --each pairs.txt";

pub fn run(args: &Args) -> Result<()> {
    let expression = args.expression.join(" ");
    if let Some(path) = &args.each {
        let ((input, name), mut out) = (files::open(Some(path))?, Stream::new());
        let done =
            grundy::batch::calc_each(&expression, input, &name, &args.limits.bounded(), |value| {
                if args.json {
                    out.json(
                        &serde_json::json!({"expression": expression, "value": value.to_string()}),
                    )
                } else {
                    out.write(format!("{value}\n"))
                }
            });
        return out.flush().and(done);
    }
    let value = grundy::calc_value(&expression, &args.limits.open_ended())?.to_string();
    if args.json {
        output::print_json(&serde_json::json!({"expression": expression, "value": value}))
    } else {
        output::print(value + "\n")
    }
}
