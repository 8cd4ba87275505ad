//! The coin-turning games that Winning Ways solves for places of any size.

use grundy_core::number::Nat;
use grundy_core::{Error, Result};
use hashbrown::HashMap;
use num_bigint::BigUint;

use super::code::Code;

/// Lower coins, as runs from a first to a last.
pub(super) type Runs = Vec<[Nat; 2]>;

const MAX_MOTLEY: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Formula {
    /// Up to two coins, or three. Where a move must turn that many, the first places make up the number, and count for nothing.
    Turtles {
        spare: u64,
    },
    MockTurtles {
        spare: u64,
    },
    Ruler,
    Motley,
    Turnips,
}

fn is_odious(number: &Nat) -> bool {
    number.big().count_ones() % 2 == 1
}

/// The numbers with an odd number of ones in binary, from the one at index 0.
fn odious(index: &Nat) -> Nat {
    index * 2 + u64::from(!is_odious(index))
}

fn ternary(number: &Nat) -> Vec<u8> {
    number.big().to_radix_le(3)
}

/// The xor of the ruler's values up to `place`.
pub(super) fn ruler_sum(place: &Nat) -> Nat {
    place ^ &(place >> 1)
}

impl Formula {
    pub(super) fn of(code: &Code) -> Option<Self> {
        let [clause] = &code.0[..] else { return None };
        if clause.window.is_some() || clause.has_first || clause.is_symmetric {
            return None;
        }
        Some(match (clause.least, clause.most, clause.is_adjacent, clause.is_even) {
            (least @ (1 | 2), 2, false, _) => Self::Turtles { spare: least as u64 - 1 },
            (least @ (1 | 3), 3, false, false) => Self::MockTurtles { spare: least as u64 - 1 },
            (1, usize::MAX, true, _) => Self::Ruler,
            (1, usize::MAX, false, false) => Self::Motley,
            (3, 3, false, true) => Self::Turnips,
            _ => return None,
        })
    }

    pub(super) fn explanation(self) -> String {
        let past = |spare: u64| if spare == 0 { "n".to_owned() } else { format!("n + {spare}") };
        match self {
            Self::Turtles { spare } => format!("A lone head at place {} has the value n, as in Nim.", past(spare)),
            Self::MockTurtles { spare } => {
                format!("A lone head at place {} has as its value the nth of 1, 2, 4, 7, 8, ..., which have an odd number of ones in binary.", past(spare))
            }
            Self::Ruler => "The value of a lone head is the greatest power of 2 that divides its place.".to_owned(),
            Self::Motley => "A lone head at place n has the value 2^(n-1).".to_owned(),
            Self::Turnips => "Write one less than the place of a lone head in base 3. If its last 2 is the kth digit from the end, the value is \
                              the kth of 1, 2, 4, 7, 8, ..., and if it has none the value is 0."
                .to_owned(),
        }
    }

    pub(super) fn value(self, place: &Nat) -> Result<Nat> {
        let Some(before) = place.checked_sub(&Nat::ONE) else { return Ok(Nat::ZERO) };
        Ok(match self {
            Self::Turtles { spare } => place.saturating_sub(&spare.into()),
            Self::MockTurtles { spare } => {
                before.checked_sub(&spare.into()).map_or(Nat::ZERO, |index| odious(&index))
            }
            Self::Ruler => place.lowest_bit().unwrap_or_default(),
            Self::Motley => {
                let bits = before.to_u64().filter(|&bits| bits < MAX_MOTLEY);
                &Nat::ONE
                    << bits.ok_or_else(|| {
                        Error::out_of_reach(format!(
                            "past place {MAX_MOTLEY} these values are too long to write"
                        ))
                    })?
            }
            Self::Turnips => ternary(&before)
                .iter()
                .position(|&digit| digit == 2)
                .map_or(Nat::ZERO, |index| odious(&index.into())),
        })
    }

    /// Some coins below `place` that a move there may turn, whose values xor to `target`. It finds them whenever that is below
    /// the value of `place`.
    pub(super) fn set_for(self, place: &Nat, target: &Nat) -> Option<Runs> {
        let coins: Vec<Nat> = match self {
            Self::Turtles { spare } => {
                Vec::from_iter(Some(target + spare).filter(|coin| *coin > 0))
            }
            Self::MockTurtles { spare } => {
                let top = &Nat::ONE << target.bits().saturating_sub(1);
                let values = if target.is_zero() {
                    vec![]
                } else if is_odious(target) {
                    vec![target.clone()]
                } else {
                    vec![target ^ &top, top]
                };
                let padding = (1..=spare).take(2 - values.len()).map(Nat::new);
                padding.chain(values.iter().map(|value| (value >> 1) + 1 + spare)).collect()
            }
            Self::Ruler => {
                let (mut before, last) =
                    (ruler_sum(&place.checked_sub(&Nat::ONE)?) ^ target, place - 1);
                (0..=before.bits().max(1).ilog2())
                    .for_each(|level| before = &before ^ &(&before >> (1 << level)));
                return (before <= last)
                    .then(|| Vec::from_iter((before < last).then(|| [before + 1, last])));
            }
            Self::Motley => (0..target.bits())
                .filter(|&bit| target.bit(bit))
                .map(|bit| Nat::new(bit + 1))
                .collect(),
            Self::Turnips => turnip_step(&place.checked_sub(&Nat::ONE)?, target)
                .map(|step| vec![place - &step * 2, place - step])?,
        };
        (*place > 0 && coins.iter().all(|coin| coin < place))
            .then(|| coins.into_iter().map(|coin| [coin.clone(), coin]).collect())
    }
}

/// A step d for which the values at `index` - d and `index` - 2d, counted from 0, xor to `target`. It is chosen digit by digit.
fn turnip_step(index: &Nat, target: &Nat) -> Option<Nat> {
    // The two borrows; which of the two has shown its last 2; what the values still lack; and whether d is positive.
    let mut states = HashMap::from([(([0i8; 2], [false; 2], target.to_u64()?, false), Vec::new())]);
    for (at, digit) in ternary(index).into_iter().enumerate() {
        let (worth, mut next) = (odious(&at.into()).to_u64()?, HashMap::new());
        let mut sorted: Vec<_> = states.into_iter().collect();
        sorted.sort();
        for (((borrows, has_shown, lack, is_positive), digits), own) in
            sorted.iter().flat_map(|state| (0..3).map(move |own| (state, own)))
        {
            let rest = [0, 1].map(|side| digit as i8 - (side as i8 + 1) * own - borrows[side]);
            let shows = [0, 1].map(|side| !has_shown[side] && rest[side].rem_euclid(3) == 2);
            let (has_shown, lack) = (
                [0, 1].map(|side| has_shown[side] || shows[side]),
                lack ^ if shows[0] == shows[1] { 0 } else { worth },
            );
            if has_shown != [true; 2] || lack == 0 {
                let state = (
                    rest.map(|rest| -rest.div_euclid(3)),
                    has_shown,
                    lack,
                    *is_positive || own > 0,
                );
                next.entry(state).or_insert_with(|| [&digits[..], &[own as u8]].concat());
            }
        }
        states = next;
    }
    let steps = states.into_iter().filter(|((borrows, _, lack, is_positive), _)| {
        *borrows == [0; 2] && *lack == 0 && *is_positive
    });
    steps.filter_map(|(_, digits)| BigUint::from_radix_le(&digits, 3)).min().map(Nat::from)
}
