//! The words of extended codes, such as `4!.0`, `0.*=` and `0.{0,1,3+}`.

use grundy_core::Result;
use grundy_core::text::Text;

use super::{Digit, ExtendedCode, Modifier};

const MAX_DIGITS: usize = 256;
const MAX_COUNT: usize = 63;

/// Takes any modifier off the start of `rest`.
fn modifier(rest: &mut Text<'_>) -> Option<Modifier> {
    let found = [Modifier::Distinct, Modifier::NotAllEqual, Modifier::AllEqual]
        .into_iter()
        .find(|it| rest.starts_with(it.mark()))?;
    *rest = rest.slice(1..);
    Some(found)
}

/// Takes a digit off the start of `rest`.
fn digit(word: Text<'_>, rest: &mut Text<'_>) -> Result<Digit> {
    let first = rest.char_at(0);
    let mut enclosed = |close: &str| {
        let (inside, after) = rest
            .slice(1..)
            .split_once(close)
            .ok_or_else(|| first.error(format!("this digit must end with `{close}`")))?;
        *rest = after;
        Ok::<_, grundy_core::Error>(inside)
    };
    let of_bits =
        |bits: u64| (0..64).map(|count| (bits >> count & 1 == 1).then_some(None)).collect();
    // Each count that is allowed has its own modifier, or none.
    let (listed, has_tail): (Vec<Option<Option<Modifier>>>, bool) = match first.as_str() {
        "&" => enclosed(";")
            .and_then(|number| {
                number.parse().map_err(|_| number.error("this should be a number below 2^64"))
            })
            .map(|bits| (of_bits(bits), false))?,
        "{" => counts(enclosed("}")?)?,
        other => {
            let fault = || {
                first.error(format!("{}: `{other}` is not a code digit; use 0-9, A-V, `&N;`, `*` or counts in braces", word.quoted()))
            };
            *rest = rest.slice(other.len()..);
            if other == "*" {
                (vec![Some(None); 3], true)
            } else {
                (of_bits(u64::from_str_radix(other, 32).map_err(|_| fault())?), false)
            }
        }
    };
    let (place, shared) = (rest.char_at(0), modifier(rest));
    if shared.is_some() && listed.iter().flatten().any(Option::is_some) {
        return Err(
            place.error("a modifier may stand inside the braces or after them, but not both")
        );
    }
    let listed: Vec<_> = listed
        .into_iter()
        .map(|count| count.map(|own| own.or(shared).unwrap_or(Modifier::Any)))
        .collect();
    let tail = listed.last().copied().flatten().filter(|_| has_tail);
    Ok(Digit::new(listed, tail))
}

/// The inside of braces, and whether it ends with `+`.
fn counts(inside: Text<'_>) -> Result<(Vec<Option<Option<Modifier>>>, bool)> {
    let (mut listed, open) = (Vec::new(), inside.as_str().trim_end().strip_suffix('+'));
    for item in inside.locate(open.unwrap_or(&inside)).pieces(|c| c == ',').map(Text::trim) {
        let digits = item.bytes().take_while(u8::is_ascii_digit).count();
        let mut rest = item.slice(digits..);
        let (count, own) = (
            item[..digits].parse().ok().filter(|&count: &usize| count <= MAX_COUNT),
            modifier(&mut rest),
        );
        let count = count.filter(|_| rest.is_empty()).ok_or_else(|| {
            item.error(format!("expected a number of heaps up to {MAX_COUNT}, as in `{{0,2!,4+}}`"))
        })?;
        listed.resize(listed.len().max(count + 1), None);
        if listed[count].replace(own).is_some() {
            return Err(item.error("this count is listed twice"));
        }
    }
    Ok((listed, open.is_some()))
}

fn digits(word: Text<'_>, mut rest: Text<'_>) -> Result<Vec<Digit>> {
    let mut digits = Vec::new();
    while !rest.is_empty() {
        digits.push(digit(word, &mut rest)?);
        if digits.len() > MAX_DIGITS {
            return Err(word.error(format!("a code may have at most {MAX_DIGITS} digits")));
        }
    }
    Ok(digits)
}

impl ExtendedCode {
    pub fn read(word: Text<'_>) -> Result<Self> {
        let Some((before, after)) = word.split_once(".") else {
            let error = word.error(format!("{} is not a game", word.quoted()));
            return Err(error.with_hint(
                "name the game first, as in `nim 3 4 5`; a code has a point, as in `0.77`",
            ));
        };
        let (fixed, cycle) = match after
            .split_once("[")
            .map(|(fixed, rest)| (fixed, rest, rest.split_once("]")))
        {
            None => (after, after.end()),
            Some((fixed, _, Some((cycle, end)))) if end.is_empty() && !cycle.is_empty() => {
                (fixed, cycle)
            }
            Some((_, rest, _)) => return Err(rest.error(
                "repeating digits stand in square brackets at the end of the code, as in `0.3[07]`",
            )),
        };
        let mut all: Vec<Digit> =
            digits(word, before)?.into_iter().skip_while(Digit::is_empty).collect();
        if all.last().is_some_and(|digit| digit.counts(1).next().is_some()) {
            return Err(before.error("a move that takes nothing must split the heap, so the digit before the point is 0, 4, 8 or C, or another with no count below 2"));
        }
        if all.is_empty() && after.is_empty() {
            return Err(after.error("the code has no digits after the point"));
        }
        all.resize(all.len().max(1), Digit::default());
        let (adds, fixed, mut cycle) = (all.len() - 1, digits(word, fixed)?, digits(word, cycle)?);
        if fixed.len() + cycle.len() > MAX_DIGITS {
            return Err(after.error(format!("a code may have at most {MAX_DIGITS} digits")));
        }
        all.extend(fixed);
        if cycle.iter().all(Digit::is_empty) {
            cycle.clear();
            all.truncate(
                all.iter().rposition(|digit| !digit.is_empty()).unwrap_or(0).max(adds) + 1,
            );
        }
        Ok(Self { digits: all, adds, cycle })
    }
}
