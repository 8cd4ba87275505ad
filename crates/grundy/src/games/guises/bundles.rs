//! Many heaps in one word: `5x1000` for copies, and `3..10^16` for one heap of each size.

use grundy_core::number::Nat;
use grundy_core::text::{Text, abridge, listing};
use grundy_core::{Convention, Error, Outcome, Result, Value, parse};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};

use super::ranges::Ranges;
use super::{heap, refuse_cycles, session};
use crate::game::{
    Builder, Context, Definition, Description, Explanation, Facts, Game, Guise, Method, Part,
    PartOptions, Query, Step, Theorem, Valued, Values, Verdict,
};

/// The moves in up to so many heaps are all counted.
const COUNTED: usize = 1 << 12;
/// The most heaps that misère play writes out.
const UNMASKED: u64 = 1 << 18;
const MAX_END_BITS: u64 = 3322;
const TIMES: [char; 3] = ['x', 'X', '×'];

pub(super) fn is_bundle(word: &str) -> bool {
    word.contains("..") || word.contains(TIMES) && !word.starts_with(TIMES)
}

pub(super) fn game(plain: &Game) -> Game {
    let (rules, won) = (Bundles(plain.clone()), plain.can.won.clone());
    let game = Builder::new(rules, Facts::default()).theorem().values().guise();
    plain.in_guise(
        "in bundles",
        won.into_iter().fold(game, |game, won| game.won(Bundle::Copies(won, 1))),
    )
}

struct Bundles(Game);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Bundle {
    /// A part of the plain game, and how many there are, which is at least 1.
    Copies(Part, u64),
    /// The first heap, and the last, which is no smaller.
    Range(Nat, Nat),
}

impl Bundle {
    fn len(&self) -> Nat {
        match self {
            Self::Copies(_, copies) => Nat::new(*copies),
            Self::Range(first, last) => last - first + 1,
        }
    }

    /// What is left once the heap that stands `offset` from the start has become the parts `to`.
    fn after(&self, offset: &Nat, to: &[Part]) -> Vec<Self> {
        let to = to.iter().map(|part| Self::Copies(part.clone(), 1));
        match self {
            Self::Copies(part, copies) => {
                to.chain((*copies > 1).then(|| Self::Copies(part.clone(), copies - 1))).collect()
            }
            Self::Range(first, last) => {
                let heap = first + offset;
                let below = (heap > *first).then(|| Self::Range(first.clone(), &heap - 1));
                below
                    .into_iter()
                    .chain(to)
                    .chain((heap < *last).then(|| Self::Range(&heap + 1, last.clone())))
                    .collect()
            }
        }
    }
}

impl Bundles {
    /// The moves in the heaps of a range from each value to its `goal`, which a heap is sure to have if its value has a one
    /// at the binary `place`.
    fn moves_in(
        &self,
        range: &Bundle,
        goal: impl Fn(Nat) -> Nat,
        place: u64,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<PartOptions<Bundle>> {
        let (Bundle::Range(first, last), budget) = (range, cx.budget) else {
            return Ok(Found::new(limit));
        };
        let (ranges, is_short) =
            (Ranges::up_to(&self.0, last, cx)?, range.len() <= COUNTED.max(limit) as u64);
        let heaps = if is_short {
            first.clone().up_to(last.clone()).collect()
        } else {
            ranges.find(first, last, place, limit, budget)?
        };
        let count = (!is_short && self.0.facts().is_nim)
            .then(|| ranges.count(first, last, place, budget))
            .transpose()?;
        let goals: Vec<Value> = heaps.iter().map(|heap| goal(ranges.value(heap)).into()).collect();
        let mut found = Found::new(limit);
        for (size, goal) in heaps.into_iter().zip(goals) {
            budget.check()?;
            let options = session(&self.0, cx).moves_to(
                &heap(&self.0, size.clone())?,
                &goal,
                found.room(),
                budget,
            )?;
            found.absorb(options, |to| range.after(&(&size - first), &to));
        }
        found.count = if is_short { found.count } else { count };
        Ok(found)
    }
}

impl Ruleset for Bundles {
    type Position = Bundle;

    fn moves(&self, bundle: &Bundle, moves: &mut Moves<Bundle>) -> Result<()> {
        let mut add = |part: &Part, offset: Nat| {
            let mut own = moves.similar();
            let listed = self.0.can.ruleset.moves(part, &mut own);
            own.iter().try_for_each(|to| moves.push_sum(bundle.after(&offset, to)))?;
            listed.and_then(|()| moves.poll())
        };
        match bundle {
            Bundle::Copies(part, _) => add(part, Nat::ZERO),
            Bundle::Range(first, last) => first
                .clone()
                .up_to(last.clone())
                .try_for_each(|size| add(&heap(&self.0, size.clone())?, size - first)),
        }
    }

    fn heap_bytes(&self, bundle: &Bundle) -> usize {
        match bundle {
            Bundle::Copies(part, _) => self.0.can.ruleset.heap_bytes(part),
            Bundle::Range(_, last) => 2 * last.heap_bytes(),
        }
    }
}

impl Definition<Bundle> for Bundles {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Bundle>> {
        let mut bundles = Vec::new();
        for &word in words {
            if let Some((first, last)) = word.split_once("..") {
                let (first, last) = (parse::natural(first)?, parse::natural(last)?);
                if first > last || last.bits() > MAX_END_BITS {
                    return Err(word.error("a range runs from its smaller end to its larger, which may have 1,000 digits"));
                }
                heap(&self.0, last.clone())?;
                bundles.push(Bundle::Range(first, last));
                continue;
            }
            let plain = |word| self.0.can.definition.read(&[word], end);
            let (parts, copies) = match (plain(word), word.as_str().rsplit_once(TIMES)) {
                // This is how a hexadecimal number starts.
                (Err(_), Some(("0", _))) => return Err(word
                    .error("this is ambiguous: it could be hexadecimal, or copies of an empty heap")
                    .with_hint("write numbers in decimal")),
                (Err(_), Some((size, copies))) => {
                    (plain(word.locate(size))?, parse::natural(word.locate(copies))?)
                }
                (parts, _) => (parts?, Nat::ONE),
            };
            let copies = copies
                .to_u64()
                .ok_or_else(|| word.error("there must be fewer than 2^64 copies"))?;
            bundles.extend(
                parts.into_iter().filter(|_| copies > 0).map(|part| Bundle::Copies(part, copies)),
            );
        }
        Ok(bundles)
    }

    fn write(&self, bundles: &[Bundle]) -> Vec<String> {
        let word = |bundle: &Bundle| match bundle {
            Bundle::Copies(part, copies) => {
                match (self.0.write(std::slice::from_ref(part)).concat(), copies) {
                    (word, 1) => word,
                    (word, _) => format!("{word}x{copies}"),
                }
            }
            Bundle::Range(first, last) if first == last => first.to_string(),
            Bundle::Range(first, last) => format!("{first}..{last}"),
        };
        if bundles.is_empty() { vec!["1x0".to_owned()] } else { bundles.iter().map(word).collect() }
    }

    fn copies(&self, bundle: &Bundle) -> u64 {
        if let Bundle::Copies(part, copies) = bundle {
            copies.saturating_mul(self.0.copies(part))
        } else {
            1
        }
    }

    fn describe(&self, bundles: &[Bundle], Step { index, to }: &Step<Bundle>) -> Description {
        let (from, left) = match &bundles[*index] {
            Bundle::Copies(part, copies) => {
                (Bundle::Copies(part.clone(), 1), &to[..to.len() - usize::from(*copies > 1)])
            }
            Bundle::Range(first, last) => {
                let (size, left) = match &to[..] {
                    [Bundle::Range(start, below), left @ ..] if start == first => (below + 1, left),
                    left => (first.clone(), left),
                };
                (
                    Bundle::Range(size.clone(), size.clone()),
                    &left[..left.len() - usize::from(size < *last)],
                )
            }
        };
        let from = self.write(&[from]).concat();
        Description::new(match left {
            [] => format!("remove a heap of {from}"),
            _ => format!("turn a heap of {from} into {}", self.write(left).join(" and ")),
        })
    }
}

impl Values<Bundle> for Bundles {
    fn value(&self, bundle: &Bundle, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        let budget = cx.budget;
        Ok(Some(match bundle {
            Bundle::Copies(part, copies) => {
                refuse_cycles(&self.0, part, cx)?;
                let (value, method) = session(&self.0, cx).value(part, budget)?;
                (if copies % 2 == 0 { value.plus(&value) } else { value }, method)
            }
            Bundle::Range(first, last) => {
                refuse_cycles(&self.0, &heap(&self.0, last.clone())?, cx)?;
                let ranges = Ranges::up_to(&self.0, last, cx)?;
                (ranges.nim_sum(first, last, budget)?.into(), ranges.method(last))
            }
        }))
    }

    fn moves_to(
        &self,
        bundle: &Bundle,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Bundle>>> {
        let budget = cx.budget;
        if let Bundle::Copies(part, copies) = bundle {
            let value = session(&self.0, cx).value(part, budget)?.0;
            let goal = if copies % 2 == 0 { target.plus(&value) } else { target.clone() };
            return Ok(Some(
                session(&self.0, cx)
                    .moves_to(part, &goal, limit, budget)?
                    .map(|to| bundle.after(&Nat::ZERO, &to)),
            ));
        }
        let change =
            self.value(bundle, cx)?.and_then(|(value, _)| value.plus(target).finite().cloned());
        let Some(change) = change.filter(|change| !change.is_zero()) else {
            return Ok(Some(Found::new(limit)));
        };
        self.moves_in(bundle, |value| value ^ &change, change.bits() - 1, limit, cx).map(Some)
    }

    fn explain_value(
        &self,
        bundle: &Bundle,
        _: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let word = abridge(&self.write(std::slice::from_ref(bundle)).concat());
        match bundle {
            Bundle::Copies(_, 1) => {}
            Bundle::Copies(_, copies) if copies % 2 == 0 => {
                out.say(format!("Two equal heaps cancel, so {word} has the value 0."))
            }
            Bundle::Copies(..) => {
                out.say(format!("Two equal heaps cancel, so {word} has the value of one of them."))
            }
            Bundle::Range(..) => out.say(format!(
                "The value of {word} is the xor of the values of its {} heaps.",
                bundle.len().brief()
            )),
        }
        Ok(())
    }
}

/// Bouton's rule, for more heaps than are worth writing out.
impl Theorem<Bundle> for Bundles {
    fn decide(
        &self,
        bundles: &[Bundle],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<Bundle>>> {
        let (heaps, budget) =
            (bundles.iter().fold(Nat::ZERO, |sum, bundle| sum + bundle.len()), cx.budget);
        if query.convention == Convention::Normal
            || !self.0.facts().misere_like_nim
            || heaps <= COUNTED as u64
        {
            return Ok(None);
        }
        let (mut sum, mut large) = (Nat::ZERO, Nat::ZERO);
        for bundle in bundles {
            let own = match bundle {
                Bundle::Copies(part, copies) => Some(Nat::new(
                    copies * u64::from(session(&self.0, cx).value(part, budget)?.0.is_large()),
                )),
                Bundle::Range(first, last) => {
                    Ranges::up_to(&self.0, last, cx)?.large(first, last, budget)?
                }
            };
            let value = self.value(bundle, cx)?.and_then(|(value, _)| value.finite().cloned());
            let Some((value, own)) = value.zip(own) else { return Ok(None) };
            (sum, large) = (sum ^ value, large + own);
        }
        let outcome = Outcome::of_nim(sum.to_u64(), !large.is_zero(), query.convention);
        let (goal, mut winning) = (
            |value: Nat| &value ^ &sum ^ u64::from(large == u64::from(value > 1)),
            Found::partial(query.moves, []),
        );
        for (index, bundle) in
            bundles.iter().enumerate().filter(|_| outcome == Outcome::N && query.moves > 0)
        {
            let options = match bundle {
                Bundle::Range(..) => {
                    self.moves_in(bundle, goal, sum.bits().saturating_sub(1), winning.room(), cx)?
                }
                Bundle::Copies(part, copies) => {
                    let Some(value) = session(&self.0, cx).value(part, budget)?.0.finite().cloned()
                    else {
                        continue;
                    };
                    let options = session(&self.0, cx).moves_to(
                        part,
                        &goal(value).into(),
                        winning.room(),
                        budget,
                    )?;
                    options.map(|to| bundle.after(&Nat::ZERO, &to)).repeated(*copies)
                }
            };
            winning.absorb(options, |to| Step { index, to });
        }
        Ok(Some(Verdict { outcome, value: None, winning, method: Method::MisereNim }))
    }

    fn explain(
        &self,
        bundles: &[Bundle],
        _: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let values = bundles
            .iter()
            .filter_map(|bundle| self.value(bundle, cx).transpose())
            .map(|valued| Ok(valued?.0));
        out.say(format!(
            "The words have the values {}. As in misère Nim, the player to move loses if those xor to 0 and some heap has a value \
             above 1, or if they xor to 1 and none has.",
            listing(&values.collect::<Result<Vec<Value>>>()?, ", ")
        ));
        Ok(())
    }
}

impl Guise<Bundle> for Bundles {
    fn unmask(&self, bundle: &Bundle) -> Result<Vec<Part>> {
        match bundle {
            _ if bundle.len() > UNMASKED => Err(Error::out_of_reach(format!(
                "in misère play of this position, a word may stand for at most {UNMASKED} heaps"
            ))),
            Bundle::Copies(part, copies) => Ok(vec![part.clone(); *copies as usize]),
            Bundle::Range(first, last) => {
                first.clone().up_to(last.clone()).map(|size| heap(&self.0, size)).collect()
            }
        }
    }

    fn lift(&self, bundle: &Bundle, place: usize, to: &[Part]) -> Result<Vec<Vec<Bundle>>> {
        Ok(vec![bundle.after(&place.into(), to)])
    }
}
