//! One expression in nimbers, for each line of a file.

use std::io::Read;

use grundy_core::text::Text;
use grundy_core::{Budget, Calculation, Nimber, Result, parse};

use super::case::Case;
use super::words::{Token, Words};
use crate::input::decode;

/// Evaluates `expression`, as [`calc`](crate::calc) does, for each line of `reader`. The numbers of a line are `a`, `b`, `c`
/// and so on. `name` is for error messages.
///
/// ```
/// let mut products = Vec::new();
/// grundy::batch::calc_each("a * b", "8 8\n2,3\n".as_bytes(), "input", &grundy::Budget::unlimited(), |product| {
///     products.push(product.to_string());
///     Ok(())
/// })?;
/// assert_eq!(products, ["13", "1"]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn calc_each(
    expression: &str,
    reader: impl Read,
    name: &str,
    budget: &Budget,
    mut visit: impl FnMut(Nimber) -> Result<()>,
) -> Result<()> {
    let mut calculation = Calculation::new(expression, budget)?;
    let mut words = Words::new(decode::stream(reader, name)?, name, true);
    let (mut line, mut numbers) = (Case::default(), Vec::new());
    loop {
        let token = words.next()?;
        if let Token::Word(place) = token {
            // Only so many have names.
            if line.len() < 26 {
                line.push(words.bytes(), place, budget)?;
            }
            continue;
        }
        if line.len() > 0 {
            numbers.clear();
            match line.heaps() {
                Some(plain) => numbers.extend(plain.iter().map(|&number| number.into())),
                None => {
                    for word in Text::new(&line.text()).pieces(|c| c == ' ') {
                        numbers.push(
                            parse::natural(word).map_err(|error| line.locate(error, &words))?,
                        );
                    }
                }
            }
            let place = || format!("stopped on line {} of {name}", line.line().unwrap_or_default());
            visit(calculation.at(&numbers).map_err(|error| error.with_learnt(place()))?)?;
            line.clear();
        }
        if matches!(token, Token::End) {
            return Ok(());
        }
    }
}
