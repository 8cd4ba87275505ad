//! The function that lists the moves from one state, whatever its words.

use cranelift_codegen::ir::{InstBuilder, Value};

use super::builder::{Emitter, Number};
use crate::analysis::Interval;
use crate::backend::native::frame::{Request, slot, status};

impl Emitter<'_> {
    pub(crate) fn moves(&mut self) {
        let (program, done) = (self.program, self.b.create_block());
        for place in 0..program.arity() {
            let value = self.load(slot::STATE + place);
            self.variables.push(Number { value, range: Interval::new(0, i64::MAX) });
        }
        for clause in program.clauses() {
            let (next, manner) = (self.b.create_block(), self.manner(clause, false));
            self.qualifiers(clause, 0..clause.qualifiers.len(), manner, next, &mut |this, _| {
                let Some(targets) = &clause.result else {
                    this.request(Request::Win, &[]);
                    let unreached = this.b.create_block();
                    return this.jump(done, unreached);
                };
                for target in targets {
                    let mut values: Vec<Value> =
                        this.values(&target.state).iter().map(|it| it.value).collect();
                    values.push(match &target.copies {
                        Some(copies) => this.value(copies).value,
                        None => this.word(1),
                    });
                    this.request(Request::Part(target.shape), &values);
                }
                this.request(Request::Move, &[]);
            });
            self.jump(next, next);
        }
        self.jump(done, done);
        self.exit(status::DONE);
        self.b.switch_to_block(self.fail);
        self.exit(status::FAILED);
    }

    pub(super) fn exit(&mut self, status: i64) {
        let (work, status) = (self.b.use_var(self.work), self.word(status));
        self.store(slot::WORK, work);
        self.b.ins().return_(&[status]);
    }
}
