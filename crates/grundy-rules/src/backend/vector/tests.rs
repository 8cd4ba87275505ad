use fastrand::Rng;
use grundy_core::expr::{Lowering, Node};
use grundy_core::syntax::{Dialect, Parser};
use grundy_core::text::Text;

use super::*;
use crate::testing::expression;

#[test]
fn lanes_agree_with_plain_evaluation() {
    let mut rng = Rng::with_seed(1);
    for round in 0..6000 {
        let text = expression(&mut rng, &["a", "b", "c"], 3);
        let tree = Parser::new(Text::new(&text), Dialect::Rules).unwrap().whole().unwrap();
        let variable = |name: Text| Ok(Node::Variable(usize::from(name.as_bytes()[0] - b'a')));
        let expr = Lowering::new(Text::new(&text)).lower(&tree, &variable).unwrap();
        let mut machine = Machine::new(arch(
            [Instructions::Auto, Instructions::Avx2, Instructions::Portable][round % 3],
        ));
        let size =
            [4, 300, 1 << 20, 1 << 26, (1 << 31) - 1, (1 << 50) - 200, 1 << 53, i64::MAX - 2000]
                [rng.usize(..8)];
        let mut number = || [rng.i64(0..=size), rng.i64(-size..=size), size][rng.usize(..3)];
        let (first, same) = (number(), number());
        let at = machine.fresh();
        machine.columns[at].0.fill_with(|| if round % 2 == 0 { number().abs() } else { number() });
        let column = &machine.columns[at].0;
        let (low, high) = (*column.iter().min().unwrap(), *column.iter().max().unwrap());
        let line = Lanes::Line { first, step: [1, 1, -1, 3][rng.usize(..4)] };
        let variables = [line, Lanes::Same(same), Lanes::Column { at, low, high }];
        machine.variables.extend(variables);
        let start = rng.usize(..WIDTH - 40);
        let span = Active { start, end: start + rng.usize(1..40), mask: None };
        let some = machine.at_least(span, variables[2], low / 2 + high / 2);
        let active = some.filter(|_| rng.bool()).unwrap_or(span);
        let value = machine.evaluate(&expr, active);
        let (low, high) = value.bounds(active);
        for lane in active.span() {
            let found = machine.get(value, lane);
            assert!((low..=high).contains(&found), "{text}");
            let numbers = variables.map(|variable| machine.get(variable, lane));
            if machine.is_active(active, lane) {
                assert_eq!(
                    (!machine.spoilt[lane]).then_some(found),
                    expr.evaluate(&numbers).ok(),
                    "{text} at {numbers:?}"
                )
            } else {
                assert!(!machine.spoilt[lane], "{text}")
            }
        }
    }
}
