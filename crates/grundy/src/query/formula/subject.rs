//! From a game to what is known of its law. A theorem gives it where one applies, and otherwise a search.

use std::sync::Arc;

use grundy_core::{Budget, Convention, Error, ErrorKind, Result};
use grundy_laws::{Aim, Finding, Phrase, Question, Status, Subject, heaps};
use grundy_rules::Program;

use crate::game::Game;
use crate::query::certificate::Certificate;
use crate::query::sequence::Sequence;

const SECOND: u64 = Budget::STEPS_A_SECOND;
/// The most values that the formula of a period lists.
const MAX_LISTED: u64 = 4000;

/// The states of a game that a law is about.
pub(crate) struct States {
    pub(crate) game: Game,
    /// The rules of the whole state. They have no moves unless `is_stated`.
    pub(crate) program: Arc<Program>,
    is_stated: bool,
    /// The rules of one heap, if the state is several side by side.
    heap: Option<Arc<Program>>,
}

impl States {
    pub(crate) fn new(game: &Game, count: Option<usize>) -> Result<Self> {
        let (game, part) = (game.clone(), game.program(count)?);
        let Some(count) = count.filter(|&count| count > part.arity()) else {
            return Ok(Self { game, program: part, is_stated: true, heap: None });
        };
        let rules = heaps::side_by_side(&part, count);
        let program =
            rules.as_deref().map_or_else(|| heaps::bare(&heaps::names(count)), heaps::read)?;
        Ok(Self { game, program, is_stated: rules.is_some(), heap: Some(part) })
    }

    /// The law, and the certificate of any period that it rests on.
    pub(crate) fn find(
        &self,
        question: &Question,
        aim: Aim,
        budget: &Budget,
    ) -> Result<(Finding, Option<Certificate>)> {
        let is_normal = question.convention == Convention::Normal;
        let derives = is_normal && !self.program.can_win() && question.rank.is_empty();
        if let Some(heap) = self.heap.as_ref().filter(|heap| derives && !heap.can_win()) {
            let own =
                if self.is_stated { budget.share(0.5).turn(4 * SECOND) } else { budget.clone() };
            let single = Self {
                game: self.game.clone(),
                program: heap.clone(),
                is_stated: true,
                heap: None,
            };
            let values = Question::new(heap, Convention::Normal, Subject::Values);
            let (values, certificate) = single.find(&values, Aim::Formula, &own)?;
            let is_wanted = values.status == Status::Proved || aim != Aim::Proof;
            if let Some(formula) = values.formula.as_ref().filter(|_| is_wanted) {
                let text = heaps::nim_sum(formula, question.arity(), question.subject);
                let mut finding = self.conclude(question, &text, values.status, aim, budget)?;
                finding.checked_to =
                    values.checked_to.map(|corner| corner.repeat(question.arity()));
                finding.obstacle = values.obstacle;
                return Ok((finding, certificate));
            }
            if !self.is_stated {
                let obstacle = values
                    .obstacle
                    .or(Some("no formula was found for the value of one heap".to_owned()));
                return Ok((Finding { obstacle, ..Finding::new(question, Status::None) }, None));
            }
        }
        self.require_rules()?;
        if derives
            && self.program.splits()
            && let Some((text, certificate)) = self.period(question.subject, budget)?
        {
            return Ok((self.conclude(question, &text, Status::Proved, aim, budget)?, certificate));
        }
        Ok((grundy_laws::find(question, aim, budget)?, None))
    }

    pub(crate) fn require_rules(&self) -> Result<()> {
        if self.is_stated {
            return Ok(());
        }
        Err(Error::out_of_reach(
            "several heaps that split or vanish are not one state, and only their values add",
        )
        .with_hint("ask about the values of a single heap, in normal play"))
    }

    /// A formula that a theorem gives. If the automata soon prove it too, there is a proof to write out.
    fn conclude(
        &self,
        question: &Question,
        text: &str,
        status: Status,
        aim: Aim,
        budget: &Budget,
    ) -> Result<Finding> {
        let formula = Phrase::read(&self.program, text)?;
        if status == Status::Proved && self.is_stated && aim == Aim::Formula {
            match grundy_laws::check(question, &formula, &budget.share(0.5).turn(SECOND)) {
                Ok(finding) if finding.status == Status::Proved => return Ok(finding),
                Ok(finding) => assert!(finding.status != Status::Refuted, "a theorem is refuted"),
                Err(error) if error.is_limit() && error.kind() != ErrorKind::Cancelled => {}
                Err(error) => return Err(error),
            }
        }
        heaps::adopt(question, formula, status, budget)
    }

    /// The formula of a period that the table of a named game proves.
    fn period(
        &self,
        subject: Subject,
        budget: &Budget,
    ) -> Result<Option<(String, Option<Certificate>)>> {
        let Some(mut sequence) =
            Sequence::new(&self.game).ok().filter(|_| self.program.names() == ["n"])
        else {
            return Ok(None);
        };
        if sequence.table.grow(None, &budget.turn(SECOND)).is_err() {
            budget.check()?;
        }
        let Some(period) = sequence.table.period().filter(|it| it.start + it.length <= MAX_LISTED)
        else {
            return Ok(None);
        };
        let values: Vec<i64> = (0..period.start + period.length)
            .filter_map(|heap| Some(sequence.get(heap)? as i64))
            .collect();
        let text = heaps::periodic_formula(
            &values,
            period.start as usize,
            period.length as usize,
            period.saltus as i64,
            subject,
        );
        Ok(Some((text, sequence.certificate(budget).ok())))
    }
}
