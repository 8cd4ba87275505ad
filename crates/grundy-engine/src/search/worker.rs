//! One thread's depth-first search, on a stack of its own that can be left and taken up again.
//!
//! A position has value k exactly when it has no smaller value and no option has value k. So the
//! work on a position is a series of *tests*, each looking for an option of one value and stopping
//! at the first. An option that is a sum has value k when its hardest part has the value that the
//! others leave over, so only the easier parts need exact values (Lemoine and Viennot).

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Error, Result};

use super::choice::Choice;
use super::fact::{Fact, Goal};
use super::table::{Node, Transpositions};
use super::team::Team;
use crate::ruleset::{Moves, Ruleset};

/// A position with more moves than this is likely to have a large value.
const MANY_MOVES: usize = 256;
/// An option seldom has a value from this one up, so a position is ruled out sooner by finding that
/// its own value is smaller than by seeking such an option.
const RARE: u32 = 4;
/// How many options are reduced ahead of the one that is looked up.
const LOOKAHEAD: usize = 1;
/// Threads share out the work only this near the root.
const SHARED_DEPTH: usize = 64;
/// This near the root, threads go into the first option together, as it often settles the test.
const JOINT_DEPTH: usize = 3;
/// How many positions a thread opens between looks at what the others have done.
const GLANCE: u64 = 32;

/// A position whose options have been listed.
struct Frame {
    node: usize,
    goal: Goal,
    /// Where its options start, and their parts.
    choices: usize,
    parts: usize,
    /// The value that an option is being sought for, and the next option to try.
    test: Option<u32>,
    next: usize,
    /// The first option that this test had to search.
    eldest: Option<usize>,
    /// Whether no option has the value that the goal asks about.
    is_cleared: bool,
    /// The worker's count of positions when this one was opened.
    began: u64,
}

pub(super) struct Worker<P> {
    /// The root, and then the parts of every option on the stack.
    nodes: Vec<Node<P>>,
    choices: Vec<Choice>,
    stack: Vec<Frame>,
    /// The question to open next.
    pending: Option<(usize, Goal)>,
    moves: Moves<P>,
    reduced: Vec<P>,
    seen: Vec<bool>,
    opened: u64,
    /// The most that any position on the stack has held outside itself.
    heap_bytes: usize,
    leased: usize,
    lease: Lease,
}

/// What the workers of one round share.
pub(super) struct Shared<'a, R: Ruleset> {
    pub(super) rules: &'a R,
    pub(super) table: &'a Transpositions<R::Position>,
    pub(super) budget: &'a Budget,
    pub(super) team: &'a Team,
}

impl<P: Clone + Eq + std::hash::Hash> Worker<P> {
    pub(super) fn new(root: Node<P>, goal: Goal, budget: &Budget) -> Self {
        Self {
            nodes: vec![root],
            choices: Vec::new(),
            stack: Vec::new(),
            pending: Some((0, goal)),
            moves: Moves::new(budget),
            reduced: Vec::new(),
            seen: Vec::new(),
            opened: 0,
            heap_bytes: 0,
            leased: 0,
            lease: Lease::default(),
        }
    }

    /// Works until the root is settled, or until the table or the team calls for a pause.
    pub(super) fn run<R>(&mut self, cx: &Shared<'_, R>) -> Result<Option<Fact>>
    where
        R: Ruleset<Position = P>,
    {
        let mut meter = cx.budget.meter();
        while !cx.table.is_full() {
            if let Some((node, goal)) = self.pending.take() {
                let count = self.open(node, goal, cx)?;
                meter.spend(16 * (count + 1))?;
                if self.opened.is_multiple_of(GLANCE) {
                    if cx.team.calls_pause(GLANCE, cx.budget) {
                        break;
                    }
                    self.catch_up(cx);
                }
            }
            if self.stack.is_empty() {
                return Ok(Some(self.nodes[0].fact));
            }
            self.pending = self.advance(cx);
            if self.pending.is_none() {
                self.close(cx);
            }
        }
        Ok(None)
    }

    /// Puts a position on the stack with its options, and returns how many it has.
    fn open<R>(&mut self, node: usize, mut goal: Goal, cx: &Shared<'_, R>) -> Result<usize>
    where
        R: Ruleset<Position = P>,
    {
        self.refuse_cycle(node)?;
        let Self { nodes, choices, moves, reduced, .. } = self;
        let (first_choice, first_part) = (choices.len(), nodes.len());
        self.heap_bytes = self.heap_bytes.max(cx.rules.heap_bytes(&nodes[node].position));
        moves.append(cx.rules, &nodes[node].position)?;
        let count = moves.len();
        if goal == Goal::Value && count > MANY_MOVES {
            goal = Goal::Mex;
        }
        // Most positions are settled by an option that is in the table, and the options after it
        // need not be reduced. Each is looked up a little late, to give its slots time to arrive.
        let mut fact = nodes[node].fact.and(Fact::at_most(count));
        let (mut parts, lengths) = moves.drain();
        let mut lengths = lengths.fuse();
        for next in first_choice..first_choice + count {
            if fact.settles(goal) {
                break;
            }
            while choices.len() <= next + LOOKAHEAD
                && let Some(length) = lengths.next()
            {
                for part in parts.by_ref().take(length) {
                    cx.rules.reduce(part, Convention::Normal, reduced);
                }
                choices.push(Choice::new(cx.rules, reduced, nodes, cx.table));
            }
            let choice = &mut choices[next];
            choice.look_up(nodes, cx.table);
            if choice.parts.is_empty() {
                fact = fact.and(Fact::other_than(choice.sum));
            }
        }
        drop((parts, lengths));
        nodes[node].fact = fact;
        if !fact.settles(goal) {
            // Rules mostly list the smallest move first. Where every option is needed, taking the
            // largest first keeps the stack short.
            if goal == Goal::Mex {
                choices[first_choice..].reverse();
            }
            choices[first_choice..].iter_mut().for_each(|choice| choice.weigh(cx.rules, nodes));
            choices[first_choice..].sort_by_key(|choice| choice.cost);
            if self.stack.len() < SHARED_DEPTH {
                cx.team.claim(nodes[node].hash);
            }
        }
        self.stack.push(Frame {
            node,
            goal,
            choices: first_choice,
            parts: first_part,
            test: None,
            next: first_choice,
            eldest: None,
            is_cleared: false,
            began: self.opened,
        });
        self.opened += 1;
        self.account(cx.budget)?;
        Ok(count)
    }

    /// A search that circles soon meets the position at a depth that is a power of two again.
    fn refuse_cycle(&self, node: usize) -> Result<()> {
        let earlier = self.stack.len().checked_ilog2().map(|log| &self.stack[(1 << log) - 1]);
        if earlier.is_some_and(|frame| self.nodes[frame.node].is(&self.nodes[node])) {
            Err(Error::input("play can return to an earlier position, so it need not end"))
        } else {
            Ok(())
        }
    }

    fn account(&mut self, budget: &Budget) -> Result<()> {
        let bytes = self.nodes.capacity() * (size_of::<Node<P>>() + self.heap_bytes)
            + self.choices.capacity() * size_of::<Choice>()
            + self.stack.capacity() * size_of::<Frame>();
        if bytes > self.leased {
            self.lease.resize(budget, bytes)?;
            self.leased = bytes;
        }
        Ok(())
    }

    /// Takes the top position as far as it goes without a search. Returns the question that must
    /// be answered next, or `None` if the position is settled.
    fn advance<R>(&mut self, cx: &Shared<'_, R>) -> Option<(usize, Goal)>
    where
        R: Ruleset<Position = P>,
    {
        let Self { nodes, choices, stack, seen, .. } = self;
        let (is_shared, is_joint) = (stack.len() < SHARED_DEPTH, stack.len() < JOINT_DEPTH);
        let frame = stack.last_mut()?;
        'tests: while !nodes[frame.node].fact.settles(frame.goal) {
            let least = nodes[frame.node].fact.least();
            let test = match frame.goal {
                Goal::Is(value) if !frame.is_cleared && value < RARE => Some(value),
                Goal::Is(value) if frame.is_cleared && value == least => {
                    nodes[frame.node].fact = Fact::exact(value);
                    break;
                }
                Goal::Is(_) | Goal::Value if least < Fact::SMALL => Some(least),
                _ => None,
            };
            if test != frame.test {
                (frame.test, frame.next, frame.eldest) = (test, frame.choices, None);
            }
            while let Some(choice) = choices.get_mut(frame.next) {
                if let Some((part, goal)) = choice.question(test, nodes, cx.table) {
                    let is_eldest = *frame.eldest.get_or_insert(frame.next) == frame.next;
                    let may_defer = is_shared && !(is_joint && is_eldest) && !choice.is_deferred;
                    if !may_defer || !cx.team.is_claimed(nodes[part].hash) {
                        return Some((part, goal));
                    }
                    choice.is_deferred = true;
                    choices[frame.next..].rotate_left(1);
                    continue;
                }
                frame.next += 1;
                if choice.parts.is_empty() {
                    let fact = &mut nodes[frame.node].fact;
                    *fact = fact.and(Fact::other_than(choice.sum));
                    if test == Some(choice.sum) || fact.settles(frame.goal) {
                        continue 'tests;
                    }
                }
            }
            let fact = &mut nodes[frame.node].fact;
            match test {
                None => {
                    let values = choices[frame.choices..].iter().map(|choice| choice.sum);
                    *fact = Fact::exact(grundy_core::number::mex(values, seen));
                }
                Some(value) if value == fact.least() => *fact = Fact::exact(value),
                Some(_) => frame.is_cleared = true,
            }
        }
        None
    }

    /// Takes the top position off the stack, and records what was learnt of it.
    fn close<R: Ruleset<Position = P>>(&mut self, cx: &Shared<'_, R>) {
        let Some(frame) = self.stack.pop() else { return };
        self.nodes.truncate(frame.parts);
        self.choices.truncate(frame.choices);
        let node = &self.nodes[frame.node];
        cx.table.record(cx.rules, node, self.opened - frame.began);
        if self.stack.len() < SHARED_DEPTH {
            cx.team.release(node.hash);
        }
    }

    /// Gives up any test that another thread has finished.
    fn catch_up<R: Ruleset<Position = P>>(&mut self, cx: &Shared<'_, R>) {
        if cx.team.is_alone() {
            return;
        }
        let done = self.stack.iter().take(SHARED_DEPTH).position(|frame| {
            let node = &mut self.nodes[frame.node];
            cx.table.recall(node);
            node.fact.settles(frame.goal)
                || node.fact.settles(frame.test.map_or(Goal::Mex, Goal::Is))
        });
        while done.is_some_and(|depth| self.stack.len() > depth + 1) {
            self.close(cx);
        }
    }
}
