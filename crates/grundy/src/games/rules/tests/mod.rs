mod answers;
mod kinds;
mod recognition;

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use grundy_rules::testing::{Reference, pick, program, random_rules};

use super::*;
use crate::testing::{CONVENTIONS, Checker, answer, next_positions, position};
use crate::{Position, Sequence};
