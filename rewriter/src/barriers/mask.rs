//! Makes the whole work-group reach every barrier.
//!
//! Around a divergent barrier, control flow becomes data. Each work-item has a register `off`, zero
//! while it is switched on. One that would skip a part of the function sets it to a token that names
//! where it comes back on, and goes along doing nothing. A loop runs while any work-item is on.
//! Statements without a divergent barrier keep their shape, under a test of `off`.

use crate::ir::walk::{self, Jumps};
use crate::ir::{
    BinaryOp, Block, Call, ExprId, If, LogicalOp, Loop, Module, RegId, Report, SiteId, Stmt,
    Switch, Ty,
};

/// The name of the register.
const OFF: &str = "off";
const ON: i128 = 0;
const RETURNED: i128 = 1;

pub(super) fn is_divergent(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Barrier { divergent, .. } => *divergent,
        Stmt::Call(call) => call.divergent,
        _ => stmt
            .blocks()
            .iter()
            .any(|block| block.iter().any(is_divergent)),
    }
}

pub(crate) fn are_needed(module: &Module) -> bool {
    module
        .functions
        .iter()
        .any(|(_, function)| function.syncs && function.body.iter().any(is_divergent))
}

/// Masks the barriers and calls that are marked `divergent`. With `opaque`, compilers cannot see
/// that two tests of `off` agree.
pub(crate) fn run(module: &mut Module, opaque: bool) {
    module.change_bodies(|module, id, body| {
        // Callees come first, so each that can be entered apart has its `off` parameter by now.
        walk::each_mut(body, &mut |stmt| {
            if let Stmt::Call(call) = stmt
                && module.functions[call.callee].entered_apart
                && !call.divergent
            {
                call.args.push(module.int(Ty::INT, ON));
            }
        });
        let entered_apart = module.functions[id].entered_apart;
        if !entered_apart && !body.iter().any(is_divergent) {
            return;
        }
        let off = module.named(Ty::INT, OFF);
        module.regs[off].volatile = opaque;
        let mut masked = Block::new();
        if entered_apart {
            module.functions[id].params.push(off);
        } else {
            // All are on until something can part them.
            let is_straight =
                |stmt: &&Stmt| !is_divergent(stmt) && !Jumps::of(std::slice::from_ref(stmt)).any();
            let straight = body.iter().take_while(is_straight).count();
            masked.extend(body.drain(..straight));
        }
        Masker::new(module, off).block(std::mem::take(body), &mut masked);
        *body = masked;
    });
}

/// Masks every barrier of a block that the whole group enters, and leaves only by its end or by `return`.
pub(crate) fn block(module: &mut Module, mut block: Block) -> Block {
    walk::each_mut(&mut block, &mut |stmt| {
        if let Stmt::Barrier { divergent, .. } = stmt {
            *divergent = true;
        }
    });
    let off = module.named(Ty::INT, OFF);
    let mut masker = Masker::new(module, off);
    let mut masked = vec![masker.set(ON)];
    masker.block(block, &mut masked);
    masked
}

struct Masker<'a> {
    module: &'a mut Module,
    off: RegId,
    last_token: i128,
    /// The tokens that `break` and `continue` set.
    breaks: i128,
    continues: i128,
}

impl<'a> Masker<'a> {
    fn new(module: &'a mut Module, off: RegId) -> Self {
        Self {
            module,
            off,
            last_token: RETURNED,
            breaks: RETURNED,
            continues: RETURNED,
        }
    }

    fn token(&mut self) -> i128 {
        self.last_token += 1;
        self.last_token
    }

    fn compare(&mut self, op: BinaryOp, token: i128) -> ExprId {
        let off = self.module.reg(self.off);
        self.module.with(off, op, token)
    }

    fn set(&mut self, token: i128) -> Stmt {
        Stmt::Assign(self.off, self.module.int(Ty::INT, token))
    }

    /// Those in state `from` for which the condition holds go to state `to`. Others do not evaluate it.
    fn change(&mut self, from: i128, condition: Option<ExprId>, to: i128) -> Stmt {
        let state = self.compare(BinaryOp::Eq, from);
        let condition = condition.map_or(state, |condition| {
            self.module.logical(LogicalOp::And, state, condition)
        });
        Stmt::branch(condition, vec![self.set(to)], Block::new())
    }

    fn switch_off_unless(&mut self, condition: ExprId, token: i128) -> Stmt {
        let fails = self.module.not(condition);
        self.change(ON, Some(fails), token)
    }

    fn block(&mut self, block: Block, out: &mut Block) {
        let mut run = Block::new();
        for stmt in block {
            if !is_divergent(&stmt) {
                run.push(stmt);
                continue;
            }
            self.plain(std::mem::take(&mut run), out);
            match stmt {
                Stmt::If(it) => self.branch(*it, out),
                Stmt::Loop(it) => self.repeat(*it, out),
                Stmt::Switch(it) => self.switch(*it, out),
                Stmt::Call(call) => self.call(*call, out),
                Stmt::Barrier {
                    fences,
                    site: Some(site),
                    ..
                } => {
                    self.roll_call(site, out);
                    // The vote has been a barrier for local memory.
                    out.extend(fences.global.then_some(stmt));
                }
                barrier => out.push(barrier),
            }
        }
        self.plain(run, out);
    }

    /// Has those who are off report it, if any work-item of the group is on.
    fn roll_call(&mut self, site: SiteId, out: &mut Block) {
        let [is_on, is_off] = [BinaryOp::Eq, BinaryOp::Ne].map(|op| self.compare(op, ON));
        let m = &mut *self.module;
        let (any, no_object) = (m.temp(Ty::INT), m.ulong(0));
        let (others_came, report) = (m.reg(any), Report::new(m, no_object));
        let has_skipped = m.logical(LogicalOp::And, others_came, is_off);
        out.push(Stmt::Vote(any, is_on));
        out.push(Stmt::when(
            has_skipped,
            vec![Stmt::Fault(site, report, [no_object; 2])],
        ));
    }

    /// Statements without a divergent barrier, for those who are on.
    fn plain(&mut self, mut run: Block, out: &mut Block) {
        if run.is_empty() {
            return;
        }
        if self.redirect(&mut run, false, false) {
            run = vec![Stmt::breakable(self.module.int(Ty::INT, 0), run)];
        }
        out.push(Stmt::branch(
            self.compare(BinaryOp::Eq, ON),
            run,
            Block::new(),
        ));
    }

    /// Turns each jump out of a plain run into a token and a chain of `break`s; says if there was one.
    fn redirect(&mut self, block: &mut Block, owns_break: bool, owns_continue: bool) -> bool {
        let mut any = false;
        for mut stmt in std::mem::take(block) {
            let token = match stmt {
                Stmt::Return => Some(RETURNED),
                Stmt::Break if !owns_break => Some(self.breaks),
                Stmt::Continue if !owns_continue => Some(self.continues),
                _ => None,
            };
            if let Some(token) = token {
                block.extend([self.set(token), Stmt::Break]);
                return true;
            }
            let (is_loop, stops_break) =
                (matches!(stmt, Stmt::Loop(_)), !matches!(stmt, Stmt::If(_)));
            let mut left = false;
            for inner in stmt.blocks_mut() {
                left |= self.redirect(inner, owns_break || stops_break, owns_continue || is_loop);
            }
            block.push(stmt);
            if left && stops_break {
                block.push(Stmt::branch(
                    self.compare(BinaryOp::Ne, ON),
                    vec![Stmt::Break],
                    Block::new(),
                ));
            }
            any |= left;
        }
        any
    }

    fn branch(&mut self, it: If, out: &mut Block) {
        let (waiting, done) = (self.token(), self.token());
        out.push(self.switch_off_unless(it.condition, waiting));
        self.block(it.then, out);
        if it.otherwise.is_empty() {
            out.push(self.change(waiting, None, ON));
        } else {
            out.extend([self.change(ON, None, done), self.change(waiting, None, ON)]);
            self.block(it.otherwise, out);
            out.push(self.change(done, None, ON));
        }
    }

    fn repeat(&mut self, it: Loop, out: &mut Block) {
        let (breaks, continues) = (self.token(), self.token());
        let outer = (
            std::mem::replace(&mut self.breaks, breaks),
            std::mem::replace(&mut self.continues, continues),
        );
        // The vote is the loop's only exit, and comes last: PoCL miscompiles nests of loops that are
        // left in the middle. A first round with nobody on does no harm.
        if let Some(condition) = it.condition.filter(|_| it.test_first) {
            out.push(self.switch_off_unless(condition, breaks));
        }
        let mut body = Block::new();
        self.block(it.body, &mut body);
        body.push(self.change(continues, None, ON));
        self.block(it.step, &mut body);
        body.extend(
            it.condition
                .map(|condition| self.switch_off_unless(condition, breaks)),
        );
        let any = self.module.temp(Ty::INT);
        body.push(Stmt::Vote(any, self.compare(BinaryOp::Eq, ON)));
        (self.breaks, self.continues) = outer;
        let condition = Some(self.module.reg(any));
        out.push(Stmt::Loop(Box::new(Loop {
            condition,
            body,
            step: Block::new(),
            test_first: false,
            unroll: None,
            ..it
        })));
        out.push(self.change(breaks, None, ON));
    }

    fn switch(&mut self, it: Switch, out: &mut Block) {
        let breaks = self.token();
        let outer = std::mem::replace(&mut self.breaks, breaks);
        let tokens: Vec<i128> = it.cases.iter().map(|_| self.token()).collect();
        let mut choose = Switch {
            value: it.value,
            cases: Vec::new(),
        };
        for (case, &token) in it.cases.iter().zip(&tokens) {
            choose.cases.push(crate::ir::Case {
                labels: case.labels.clone(),
                body: vec![self.set(token), Stmt::Break],
            });
        }
        let choose = vec![
            Stmt::Switch(Box::new(choose)),
            self.change(ON, None, breaks),
        ];
        out.push(Stmt::branch(
            self.compare(BinaryOp::Eq, ON),
            choose,
            Block::new(),
        ));
        for (case, token) in it.cases.into_iter().zip(tokens) {
            out.push(self.change(token, None, ON));
            self.block(case.body, out);
        }
        self.breaks = outer;
        out.push(self.change(breaks, None, ON));
    }

    fn call(&mut self, mut call: Call, out: &mut Block) {
        // Proofs about the arguments hold only for those who are on.
        let mut evaluate = Block::new();
        for arg in &mut call.args {
            if self.module.exprs[*arg].depth > 0 {
                *arg = self.module.spill(&mut evaluate, *arg);
            }
        }
        self.plain(evaluate, out);
        call.args.push(self.compare(BinaryOp::Ne, ON));
        out.push(Stmt::Call(Box::new(call)));
    }
}
