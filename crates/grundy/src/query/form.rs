//! Misère canonical forms, and whether two positions are equal in misère play.

use grundy_core::{Budget, ErrorKind, Outcome, Result};
use serde::Serialize;

use crate::game::Position;
use crate::solve::Solver;

/// The simplest game that can stand for a position in every misère sum. It serializes as the JSON of `grundy form --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MisereForm {
    /// In Conway's notation, such as `*[2#0]`. The game `form:` reads it back.
    pub form: String,
    /// The height of its tree.
    pub birthday: u32,
    /// As short as it can be: `2` for a Nim heap, `0^0` for another tame or restive game, and otherwise as in `4^146`.
    pub genus: String,
    /// The value in normal play.
    pub normal_value: u32,
    /// The mex rule with 1 for a game with no move. The position is lost if this is 0.
    pub misere_value: u32,
    /// Whether it and all that can follow it have the genus of a position of Nim.
    pub tame: bool,
    /// Whether it is wild with tame options, and has a normal value below 2.
    pub restive: bool,
    /// Whether it is wild with tame options, and has a misère value below 2.
    pub restless: bool,
    /// The form with *1 for each *0 that ends it. The sum of the two is lost.
    pub mate: String,
    /// Each way to write it as a sum of primes, and of *1 if it is odd; `None` if that takes over a second or so.
    pub partitions: Option<Vec<Vec<String>>>,
    /// Whether it is prime, if the partitions are known.
    pub prime: Option<bool>,
}

/// Whether two positions can stand for each other in every misère sum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MisereComparison {
    /// Whether they can.
    pub equal: bool,
    /// If not, the form of a game that tells them apart.
    pub witness: Option<String>,
    /// The outcomes of their sums with that game.
    pub outcomes: Option<[Outcome; 2]>,
}

impl Solver {
    /// The misère canonical form of `position`. This goes through all that can follow it.
    ///
    /// ```
    /// let found = grundy::Solver::new().form(&"kayles 5".parse()?, &grundy::Budget::unlimited())?;
    /// assert_eq!((found.form.as_str(), found.tame), ("*[2[2]321]", false));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn form(&mut self, position: &Position, budget: &Budget) -> Result<MisereForm> {
        let (form, forms) = self.form_among(position, budget)?;
        let (birthday, genus) = (forms[form].birthday, forms[form].brief_genus());
        let (normal_value, misere_value, tame) =
            (forms[form].genus.value, forms[form].genus.exponents[0], forms[form].genus.tame);
        let is_first_wild =
            !tame && forms[form].options.iter().all(|&option| forms[option].genus.tame);
        let known = |error: grundy_core::Error| {
            error.with_learnt(format!("its birthday is {birthday}, and its genus {genus}"))
        };
        let text = forms.print(form, budget).map_err(known)?;
        let mate =
            forms.mate(form, budget).and_then(|mate| forms.print(mate, budget)).map_err(known)?;
        let turn = budget.turn(Budget::STEPS_A_SECOND);
        let partitions = forms.partitions(form, &turn).and_then(|all| {
            all.iter()
                .map(|parts| parts.iter().map(|&part| forms.print(part, &turn)).collect())
                .collect::<Result<Vec<Vec<_>>>>()
        });
        let partitions = match partitions {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            partitions => partitions.ok(),
        };
        let prime = partitions.as_ref().map(|all| {
            all.iter().all(|parts| parts.iter().filter(|part| *part != "*[1]").count() == 1)
        });
        let (restive, restless) =
            (is_first_wild && normal_value < 2, is_first_wild && misere_value < 2);
        Ok(MisereForm {
            form: text,
            birthday,
            genus,
            normal_value,
            misere_value,
            tame,
            restive,
            restless,
            mate,
            partitions,
            prime,
        })
    }

    /// Whether `a` and `b` are equal in misère play, and if not, what tells them apart.
    pub fn compare_misere(
        &mut self,
        a: &Position,
        b: &Position,
        budget: &Budget,
    ) -> Result<MisereComparison> {
        let (first, (second, forms)) = (self.form_among(a, budget)?.0, self.form_among(b, budget)?);
        if first == second {
            return Ok(MisereComparison { equal: true, witness: None, outcomes: None });
        }
        let differ = |error: grundy_core::Error| error.with_learnt("the two are not equal");
        let (witness, is_first_lost) = forms.distinguish(first, second, budget).map_err(differ)?;
        let outcomes = Some([is_first_lost, !is_first_lost].map(Outcome::lost_if));
        Ok(MisereComparison {
            equal: false,
            witness: Some(forms.print(witness, budget).map_err(differ)?),
            outcomes,
        })
    }
}
