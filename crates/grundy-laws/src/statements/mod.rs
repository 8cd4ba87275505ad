//! The statements that make up a proof. Each is a formula that no state may satisfy.
//!
//! If play always ends, only one set obeys the recursion of losing states, and only one function the
//! mex rule. So a law is proved by four things: the translation never parts from the evaluator, no move
//! leaves the domain, a rank falls with every move, and the law obeys the recursion.

mod recursion;

use grundy_automata::{Formula, Linear, Numeration, Relation, Test, Track};
use grundy_core::expr::Comparison;
use grundy_core::text::abridge;
use grundy_core::{Error, Result};
use num_bigint::BigInt;

use crate::phrase::Phrase;
use crate::question::{MAX_ARITY, Question, Subject};
use crate::translate::{Move, Part, Term, Translator, Value, state_track};

/// What the automaton of a law reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// A losing state.
    Losing,
    /// A state, and then its value.
    Value,
    /// A state, and then the base to the power of its value. This suits values that grow like a logarithm.
    Power,
}

/// The automaton of a law, as a formula can use it.
#[derive(Clone)]
pub(crate) struct Claim {
    pub(crate) relation: Relation,
    pub(crate) reading: Reading,
    /// A bound on the values, which lets them be summed in any numeration. It is proved too.
    pub(crate) greatest: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// A sentence about an expression.
    Fault(String),
    Escape,
    NegativeRank,
    NoFall,
    Recursion,
    Disagreement,
}

pub(crate) struct Statement {
    pub(crate) flaw: Flaw,
    /// The states that have it.
    pub(crate) states: Formula,
}

/// A question in the terms of one numeration.
#[derive(Clone)]
pub(crate) struct Statements {
    pub(crate) question: Question,
    pub(crate) numeration: Numeration,
    pub(crate) translator: Translator,
    pub(crate) tracks: Vec<Track>,
    /// The numbers of a state of the domain.
    variables: Vec<Value>,
    pub(crate) domain: Formula,
    /// The states of the domain with no move that wins at once. Only their moves are ever looked at.
    pub(crate) playing: Formula,
    pub(crate) moves: Vec<Move>,
    faults: Vec<(Flaw, Formula)>,
}

/// The track of a value.
pub(crate) fn value_track() -> Track {
    state_track(MAX_ARITY)
}

impl Flaw {
    /// What a proof shows instead.
    pub(crate) fn denial(&self) -> &'static str {
        match self {
            Self::Fault(_) => "the arithmetic is defined",
            Self::Escape => "no move leaves the set of states",
            Self::NegativeRank => "the rank is never negative",
            Self::NoFall => "the rank falls with every move",
            Self::Recursion => "the law obeys the recursion of the game",
            Self::Disagreement => "the formula agrees with the automaton",
        }
    }

    pub(crate) fn at(&self, state: &str) -> String {
        match self {
            Self::Fault(sentence) => format!("{sentence} at the state {state}"),
            Self::Escape => format!("a move from {state} leaves the set of states"),
            Self::NegativeRank => format!("the rank is negative at the state {state}"),
            Self::NoFall => format!("the rank does not fall with every move from {state}"),
            Self::Recursion => format!("the law fails the recursion at the state {state}"),
            Self::Disagreement => format!("the formula and the automaton differ at {state}"),
        }
    }
}

impl Statements {
    /// For statements about states alone.
    pub(crate) fn without_moves(question: &Question, numeration: &Numeration) -> Result<Self> {
        let tracks: Vec<Track> = (0..question.arity()).map(state_track).collect();
        let mut this = Self {
            question: question.clone(),
            numeration: numeration.clone(),
            translator: Translator::new(numeration),
            variables: tracks.iter().map(|&track| Term::track(track, None).into()).collect(),
            tracks,
            domain: Formula::truth(true),
            playing: Formula::truth(true),
            moves: Vec::new(),
            faults: Vec::new(),
        };
        if let Some(domain) = &question.domain {
            let (holds, faults) = this.condition(domain)?;
            (this.domain, this.faults) =
                (holds, faults.into_iter().map(|it| (it.flaw, it.states)).collect());
            let bounded =
                this.tracks.iter().map(|&track| Term::track(track, this.plain_bound(track)).into());
            this.variables = bounded.collect();
        }
        this.playing = this.domain.clone();
        Ok(this)
    }

    /// Fails, as out of reach, if the rules have no automata in `numeration`.
    pub(crate) fn new(question: &Question, numeration: &Numeration) -> Result<Self> {
        let mut this = Self::without_moves(question, numeration)?;
        let source = question.program.source();
        for clause in question.program.clauses() {
            let done = this.translator.clause(clause, 0, &this.variables, &mut this.moves);
            done.map_err(|beyond| beyond.error(source))?;
        }
        let faults = this.hazards(source);
        this.faults.extend(faults.into_iter().map(|it| (it.flaw, it.states)));
        let wins = this.moves.extract_if(.., |it| it.parts.is_none());
        let wins = Formula::any(wins.map(|it| Formula::exists(&it.hidden, it.guard)));
        this.playing = this.domain.clone() & !wins;
        Ok(this)
    }

    /// The domain in base 2, whether or not the rules can be read. It is only as good as a guess.
    pub(crate) fn domain_alone(question: &Question) -> Option<Formula> {
        let state = (0..question.arity()).map(|place| Term::track(state_track(place), None).into());
        let expr = &question.domain.as_ref()?.expr;
        Translator::new(&Numeration::binary()).condition(expr, &state.collect::<Vec<_>>()).ok()
    }

    /// A bound on `track` that the domain states outright.
    fn plain_bound(&self, track: Track) -> Option<BigInt> {
        use grundy_automata::Shape;
        let parts = match self.domain.shape() {
            Shape::All(parts) => &parts[..],
            _ => std::slice::from_ref(&self.domain),
        };
        let bound = |part: &Formula| match part.shape() {
            Shape::Test(Test::NotPositive | Test::Zero, form) if form.terms() == [(track, 1)] => {
                Some(-form.constant())
            }
            _ => None,
        };
        parts.iter().filter_map(bound).min()
    }

    /// Takes the hazards that were met in translating `text`.
    fn hazards(&mut self, text: &str) -> Vec<Statement> {
        self.translator.restart();
        let statement = |hazard: crate::translate::Hazard| {
            let culprit = abridge(text.get(hazard.span).unwrap_or(text));
            let flaw = Flaw::Fault(format!("`{culprit}` {}", hazard.complaint));
            Statement { flaw, states: self.domain.clone() & hazard.when }
        };
        std::mem::take(&mut self.translator.hazards).into_iter().map(statement).collect()
    }

    /// Where in the domain `phrase` holds, and what must be ruled out for that to be so.
    pub(crate) fn condition(&mut self, phrase: &Phrase) -> Result<(Formula, Vec<Statement>)> {
        let holds = self.translator.condition(&phrase.expr, &self.variables);
        let hazards = self.hazards(phrase.text());
        Ok((self.domain.clone() & holds.map_err(|beyond| beyond.error(phrase.text()))?, hazards))
    }

    /// As [`Statements::condition`], for `phrase` being the number that the value's track stands for.
    pub(crate) fn function(
        &mut self,
        phrase: &Phrase,
        reading: Reading,
    ) -> Result<(Formula, Vec<Statement>)> {
        let (value, is_value) = self.value_on(value_track(), reading, None);
        let holds = self.translator.gives(&phrase.expr, &self.variables, &value);
        let hazards = self.hazards(phrase.text());
        Ok((
            self.domain.clone() & is_value & holds.map_err(|beyond| beyond.error(phrase.text()))?,
            hazards,
        ))
    }

    /// The value that `track` stands for, and whether it stands for one.
    fn value_on(&self, track: Track, reading: Reading, greatest: Option<u32>) -> (Value, Formula) {
        if reading == Reading::Power {
            let is_power = Formula::holds(&Relation::places(&self.numeration, 1, 0), &[track]);
            return (Value::Logarithm(Linear::track(track), 0), is_power);
        }
        (Term::track(track, greatest.map(BigInt::from)).into(), Formula::truth(true))
    }

    /// The law that `phrase` states, as a formula on the tracks that an automaton of it would read.
    pub(crate) fn stated(
        &mut self,
        phrase: &Phrase,
        reading: Reading,
    ) -> Result<(Formula, Vec<Statement>)> {
        if reading == Reading::Losing {
            return self.condition(phrase);
        }
        // A state that wins at once has no value, so a formula need not be defined there.
        let (holds, mut hazards) = self.function(phrase, reading)?;
        hazards.iter_mut().for_each(|it| it.states = it.states.clone() & self.playing.clone());
        Ok((holds & self.playing.clone(), hazards))
    }

    pub(crate) fn law_tracks(&self, reading: Reading) -> Vec<Track> {
        self.tracks.iter().copied().chain((reading != Reading::Losing).then(value_track)).collect()
    }

    /// The losing states, according to `claim`.
    pub(crate) fn losing(&self, claim: &Claim) -> Formula {
        let holds = Formula::holds(&claim.relation, &self.law_tracks(claim.reading));
        let zero = Linear::number(u8::from(claim.reading == Reading::Power));
        match claim.reading {
            Reading::Losing => holds,
            _ => Formula::exists(
                &[value_track()],
                holds & Formula::equal(&Linear::track(value_track()), &zero),
            ),
        }
    }

    /// That the arithmetic is defined, and that no move leaves the domain.
    pub(crate) fn soundness(&mut self) -> Result<Vec<Statement>> {
        let faults = self.faults.iter().cloned();
        let mut statements: Vec<Statement> =
            faults.map(|(flaw, states)| Statement { flaw, states }).collect();
        if let Some(domain) = self.question.domain.clone() {
            let escapes = self.parts_that(domain.text(), |translator, _, state| {
                Ok(!translator.condition(&domain.expr, state)?)
            })?;
            statements
                .extend(escapes.into_iter().map(|states| Statement { flaw: Flaw::Escape, states }));
        }
        Ok(statements)
    }

    /// That `rank` is a tuple of naturals that falls, in dictionary order, to every part of every move.
    pub(crate) fn descent(&mut self, rank: &[Phrase]) -> Result<Vec<Statement>> {
        let (mut statements, zero) = (Vec::new(), Value::number(0));
        for phrase in rank {
            let negative = self.translator.scoped(|translator| {
                let own = translator.value(&phrase.expr, &self.variables)?;
                translator.compare(Comparison::Less, &own, &zero)
            });
            statements.extend(self.hazards(phrase.text()));
            let states =
                self.domain.clone() & negative.map_err(|beyond| beyond.error(phrase.text()))?;
            statements.push(Statement { flaw: Flaw::NegativeRank, states });
        }
        let rises = self.parts_that("the rank", |translator, before, after| {
            rank.iter().try_rfold(Formula::truth(true), |later, phrase| {
                let mut compare = |how| {
                    translator.scoped(|translator| {
                        let old = translator.value(&phrase.expr, before)?;
                        let new = translator.value(&phrase.expr, after)?;
                        translator.compare(how, &new, &old)
                    })
                };
                Ok(compare(Comparison::AtLeast)? & (later | compare(Comparison::Greater)?))
            })
        })?;
        statements.extend(rises.into_iter().map(|states| Statement { flaw: Flaw::NoFall, states }));
        Ok(statements)
    }

    /// For each part of each move, the states from which it is left and passes `test`. The test is given
    /// the state and the part. Its hazards must have been noted for every state that a part can be.
    fn parts_that(
        &mut self,
        text: &str,
        test: impl Fn(&mut Translator, &[Value], &[Value]) -> Result<Formula, crate::translate::Beyond>,
    ) -> Result<Vec<Formula>> {
        let mut formulas = Vec::new();
        for Move { hidden, guard, parts } in &self.moves {
            for Part { state, copies } in parts.iter().flatten() {
                // A part is put on tracks, so that its loops are solved for and vanish.
                let (mut hidden, mut all) =
                    (hidden.clone(), vec![guard.clone(), self.playing.clone()]);
                let tracks = place(&mut self.translator, state, &mut hidden, &mut all);
                let after = tracks
                    .iter()
                    .zip(state)
                    .map(|(&track, term)| Term::track(track, term.high.clone()).into());
                let passes =
                    test(&mut self.translator, &self.variables, &after.collect::<Vec<_>>());
                self.translator.hazards.clear();
                self.translator.restart();
                all.push(passes.map_err(|beyond| beyond.error(text))?);
                all.push(Formula::natural(&(&copies.form + -1)));
                formulas.push(Formula::exists(&hidden, Formula::all(all)));
            }
        }
        Ok(formulas)
    }

    /// That `formula` says what `claim` does of the question's subject.
    pub(crate) fn agreement(&mut self, formula: &Phrase, claim: &Claim) -> Result<Vec<Statement>> {
        let (reading, law) = match self.question.subject {
            Subject::Losing => (Reading::Losing, self.losing(claim)),
            Subject::Values if claim.reading == Reading::Losing => {
                return Err(Error::out_of_reach("an automaton of losing states gives no values"));
            }
            Subject::Values => {
                (claim.reading, Formula::holds(&claim.relation, &self.law_tracks(claim.reading)))
            }
        };
        let (stated, mut statements) = self.stated(formula, reading)?;
        let states = Formula::exists(&[value_track()], stated.differs_from(&law));
        statements.push(Statement { flaw: Flaw::Disagreement, states });
        Ok(statements)
    }

    /// The whole proof.
    pub(crate) fn proof(
        &mut self,
        claim: &Claim,
        rank: &[Phrase],
        formula: Option<&Phrase>,
    ) -> Result<Vec<Statement>> {
        let mut statements = self.soundness()?;
        statements.extend(self.descent(rank)?);
        statements.extend(self.recursion(claim)?);
        statements
            .extend(formula.map(|it| self.agreement(it, claim)).transpose()?.into_iter().flatten());
        statements.retain(|statement| !statement.states.is(false));
        Ok(statements)
    }
}

/// Puts the numbers of a part on rising tracks, with any new ones `hidden` and their equations in `all`.
fn place(
    translator: &mut Translator,
    state: &[Term],
    hidden: &mut Vec<Track>,
    all: &mut Vec<Formula>,
) -> Vec<Track> {
    let track = |(place, term): (usize, &Term)| {
        term.form.as_track().filter(|&track| track == state_track(place)).unwrap_or_else(|| {
            let track = translator.track_after(state_track(place));
            hidden.push(track);
            all.push(Formula::equal(&Linear::track(track), &term.form));
            track
        })
    };
    state.iter().enumerate().map(track).collect()
}
