//! `grundy calc`

use grundy::Result;

use crate::args::Limits;
use crate::output;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Nimbers with + * / **, sqrt(x) and inv(x); exponents and [...] are ordinary numbers
    #[arg(required = true, allow_negative_numbers = true)]
    expression: Vec<String>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

const EXAMPLES: &str = "\
Examples (the quotes keep `*` from the shell):
  grundy calc '8 * 8 + 1'
  grundy calc 'sqrt([2^64]) / 3'";

pub fn run(args: &Args) -> Result<()> {
    let expression = args.expression.join(" ");
    let value = grundy::calc(&expression, &args.limits.open_ended())?.to_string();
    if args.json {
        output::print_json(&serde_json::json!({"expression": expression, "value": value}))
    } else {
        output::print(value + "\n")
    }
}
