//! The values of expressions, and the conditions under which their defences are needless.

use super::Analysis;
use super::form::{FormId, Meaning, Value};
use super::formula::{Formula, Op, Symbol, UNPROVEN, YES};
use super::interval::Interval;
use crate::ir::{
    BinaryOp, ExprId, ExprKind, INTEGER_CHANNELS, LogicalOp, Pure, Scalar, Ty, UnaryOp, limits,
    wrap,
};

/// Integer vectors of up to this many lanes are followed lane by lane, as coordinates often are.
pub(super) const LANES: u8 = 4;

/// The integer type by which the analysis follows each lane of a value. A base is followed as the
/// number of its object plus one.
pub(super) fn tracked(ty: Ty) -> Option<Scalar> {
    match ty {
        Ty::Num(scalar, ..=LANES) if !scalar.is_float() => Some(scalar),
        Ty::Base(_) => Some(Scalar::ULong),
        _ => None,
    }
}

impl Analysis<'_> {
    /// Records the defences in an expression whose value is of no interest.
    pub(super) fn visit(&mut self, id: ExprId) {
        if self.has_defence[id.index()] {
            if tracked(self.module.ty(id)).is_some() {
                self.value(id, 0);
            } else {
                self.visit_operands(id);
            }
        }
    }

    /// Records that nothing is known of this operation, and visits what is below it.
    fn visit_operands(&mut self, id: ExprId) {
        let expr = &self.module.exprs[id];
        self.record(expr.defence, UNPROVEN);
        match expr.kind {
            ExprKind::Select(condition, then, otherwise)
                if self.module.ty(condition).lanes() == 1 =>
            {
                let truth = self.truth(condition);
                self.supposing(truth, true, |this| this.visit(then));
                self.supposing(truth, false, |this| this.visit(otherwise));
            }
            ref kind => kind.each_operand(|operand| self.visit(operand)),
        }
    }

    fn supposing<T>(&mut self, truth: FormId, holds: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.solver.mark();
        self.solver.assume(truth, holds);
        let result = work(self);
        self.solver.forget(mark);
        result
    }

    /// One lane of an expression of tracked type. Every defence below it is recorded.
    pub(super) fn value(&mut self, id: ExprId, lane: u8) -> Value {
        let ty = self.module.ty(id);
        let scalar = tracked(ty).unwrap_or(Scalar::ULong);
        self.solver.fuel -= 1;
        if ty.lanes() > 1 {
            // One lane says nothing of the others.
            self.record(self.module.exprs[id].defence, UNPROVEN);
        }
        match self.follow(id, lane, scalar) {
            Some(value) => Value {
                form: self.solver.shallow(value.form),
                ..value
            },
            None => self.solver.unknown(scalar),
        }
    }

    pub(super) fn exact(&mut self, id: ExprId, lane: u8) -> Value {
        let value = self.value(id, lane);
        self.solver
            .exact(value, tracked(self.module.ty(id)).unwrap_or(Scalar::ULong))
    }

    fn pinned(&mut self, id: ExprId, lane: u8) -> FormId {
        let value = self.value(id, lane);
        self.solver
            .pin(value, tracked(self.module.ty(id)).unwrap_or(Scalar::ULong))
    }

    /// Constants are taken as signed, so that adding `0xffffffff` is subtracting one.
    fn constant(&mut self, value: i128, scalar: Scalar) -> Value {
        let (low, high) = limits(scalar);
        let half = (high - low + 1) / 2;
        self.solver
            .forms
            .constant(if value >= half {
                value - 2 * half
            } else {
                value
            })
            .into()
    }

    /// On `None`, all defences have been recorded all the same.
    fn follow(&mut self, id: ExprId, lane: u8, scalar: Scalar) -> Option<Value> {
        let m = self.module;
        let is_integer = |operand: ExprId| {
            matches!(m.ty(operand), Ty::Num(..)) && tracked(m.ty(operand)).is_some()
        };
        let is_scalar = m.ty(id).lanes() == 1;
        match m.exprs[id].kind {
            ExprKind::Int(bits) => Some(self.constant(wrap(bits.into(), scalar), scalar)),
            ExprKind::Zero => Some(self.constant(0, scalar)),
            ExprKind::Base(object) => Some(self.constant(object.index() as i128 + 1, scalar)),
            ExprKind::Reg(reg) => self.state.get(reg, lane),
            ExprKind::Unary(UnaryOp::Not, _) | ExprKind::Logical(..) if is_scalar => {
                Some(self.truth(id).into())
            }
            ExprKind::Binary(op, ..) if op.is_comparison() && is_scalar => {
                Some(self.truth(id).into())
            }
            ExprKind::Unary(op @ (UnaryOp::Negate | UnaryOp::Complement), operand) => {
                let operand = self.value(operand, lane);
                let form = self.solver.forms.affine(
                    -i128::from(op == UnaryOp::Complement),
                    -1,
                    operand.form,
                );
                self.no_overflow(id, scalar, [operand; 2], form)
            }
            ExprKind::Binary(op, left, right) if !op.is_comparison() => {
                self.arithmetic(id, op, [left, right], lane, scalar)
            }
            ExprKind::Cast(operand)
            | ExprKind::Convert {
                operand,
                saturate: false,
                ..
            } if is_integer(operand) => {
                let widens = m.ty(operand).with_lanes(1).size() < scalar.size();
                Some(if widens {
                    self.exact(operand, lane)
                } else {
                    self.value(operand, lane)
                })
            }
            ExprKind::Reinterpret(operand)
                if is_integer(operand) && m.ty(operand).lanes() == m.ty(id).lanes() =>
            {
                Some(self.value(operand, lane))
            }
            ExprKind::Swizzle(vector, ref lanes) if is_integer(vector) => {
                Some(self.value(vector, lanes[usize::from(lane)]))
            }
            ExprKind::Vector(ref parts) => self.part(parts, lane),
            ExprKind::Select(condition, then, otherwise) if m.ty(condition).lanes() == 1 => {
                let truth = self.truth(condition);
                let arms = [(then, true), (otherwise, false)].map(|(arm, holds)| {
                    let mark = self.solver.mark();
                    self.supposing(truth, holds, |this| {
                        let value = this.value(arm, lane);
                        this.outcome(value, scalar, mark)
                    })
                });
                Some(self.merge(&arms))
            }
            ExprKind::Saturate(operand, limit) => self.saturate(id, operand, limit.into()),
            ExprKind::Call(function, ref args) => self.builtin(id, function, args, lane),
            ExprKind::Query(query, dimension) => Some(self.work_item(query, dimension).into()),
            ExprKind::Channel(position) => {
                Some(self.constant(INTEGER_CHANNELS[position].1, scalar))
            }
            _ => {
                self.visit_operands(id);
                None
            }
        }
    }

    fn part(&mut self, parts: &[ExprId], lane: u8) -> Option<Value> {
        let is_splat = matches!(*parts, [only] if self.module.ty(only).lanes() == 1);
        let (mut first, mut found) = (if is_splat { lane } else { 0 }, None);
        for &part in parts {
            let lanes = self.module.ty(part).lanes();
            if (first..first + lanes).contains(&lane) {
                found = Some(self.value(part, lane - first))
            } else {
                self.visit(part)
            }
            first += lanes;
        }
        found
    }

    /// The result of a sum, difference or product. Its defence is needless if the forms of the
    /// operands and of the result all fit.
    fn no_overflow(
        &mut self,
        id: ExprId,
        scalar: Scalar,
        operands: [Value; 2],
        result: Option<FormId>,
    ) -> Option<Value> {
        let valid = self
            .solver
            .formulas
            .and(operands[0].valid, operands[1].valid);
        let defence = self.module.exprs[id]
            .defence
            .filter(|&check| self.is_open(check));
        if defence.is_some() {
            let mut condition = if result.is_some() { valid } else { UNPROVEN };
            for form in result
                .into_iter()
                .chain(operands.map(|operand| operand.form))
            {
                if condition != UNPROVEN {
                    let range = self.solver.range(form);
                    let fits = self.solver.formulas.fits(range, scalar);
                    condition = self.solver.formulas.and(condition, fits);
                }
            }
            self.record(defence, condition);
        }
        Some(Value {
            form: result?,
            valid,
        })
    }

    fn arithmetic(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        [left, right]: [ExprId; 2],
        lane: u8,
        scalar: Scalar,
    ) -> Option<Value> {
        let (a, b) = (self.value(left, lane), self.value(right, lane));
        let applied = match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => {
                let forms = &mut self.solver.forms;
                let result = if op == BinaryOp::Mul {
                    forms.product(a.form, b.form)
                } else {
                    forms.combine(a.form, if op == BinaryOp::Add { 1 } else { -1 }, b.form)
                };
                return self.no_overflow(id, scalar, [a, b], result);
            }
            BinaryOp::Shl | BinaryOp::Shr => {
                // OpenCL takes the count modulo the width.
                let (count, mask) = (
                    self.solver.pin(b, scalar),
                    self.solver
                        .forms
                        .constant(i128::from(scalar.size() * 8 - 1)),
                );
                let count = self.apply(Op::And, count, mask);
                let power = self.apply(Op::Power, count, count);
                if op == BinaryOp::Shl {
                    return Some(Value {
                        form: self.solver.forms.product(a.form, power)?,
                        ..a
                    });
                }
                let a = self.solver.pin(a, scalar);
                return Some(self.apply(Op::FloorDiv, a, power).into());
            }
            BinaryOp::Div => Op::Div,
            BinaryOp::Rem => Op::Rem,
            BinaryOp::And => Op::And,
            BinaryOp::Or => Op::Or,
            _ => Op::Xor,
        };
        if applied == Op::And
            && let Some(masked) = self.masked(a, b, scalar)
        {
            return Some(masked);
        }
        let (a, b) = (self.solver.pin(a, scalar), self.solver.pin(b, scalar));
        if let Some(check) = self.module.exprs[id]
            .defence
            .filter(|&check| self.is_open(check))
        {
            let positive = self.solver.at_least(b, 1);
            self.record(Some(check), positive);
        }
        Some(self.apply(applied, a, b).into())
    }

    /// `value & mask` for a constant mask of low bits, if every term is a multiple beyond it, as in
    /// the test of an offset's alignment.
    fn masked(&mut self, value: Value, mask: Value, scalar: Scalar) -> Option<Value> {
        let forms = &mut self.solver.forms;
        let bits = forms.as_constant(mask.form).filter(|&bits| {
            mask.valid == YES && (0..limits(scalar).1).contains(&bits) && bits & (bits + 1) == 0
        })?;
        let form = forms[value.form].clone();
        let mut valid = value.valid;
        for (atom, coefficient) in form
            .terms
            .into_iter()
            .filter(|term| i128::from(term.1) & bits != 0)
        {
            // A pitch in bytes may still be a multiple at launch.
            let forms = &mut self.solver.forms;
            let Meaning::Apply(Op::Mul, a, b) = forms.atoms[atom].meaning else {
                return None;
            };
            let pitch = [a, b]
                .into_iter()
                .find(|&factor| forms.is_uniform(factor))
                .filter(|_| self.testing_alignment)?;
            let pitch = forms.affine(0, coefficient.into(), pitch)?;
            let low = self.apply(Op::And, pitch, mask.form);
            let is_multiple = self.solver.non_positive(Some(low));
            valid = self.solver.formulas.and(valid, is_multiple);
        }
        // Elsewhere a conditional zero would be worth less than the mask's own range.
        (valid == YES || (self.testing_alignment && valid != UNPROVEN)).then(|| Value {
            form: self.solver.forms.constant(form.constant & bits),
            valid,
        })
    }

    fn apply(&mut self, op: Op, a: FormId, b: FormId) -> FormId {
        let forms = &mut self.solver.forms;
        let folded = forms
            .as_constant(a)
            .zip(forms.as_constant(b))
            .and_then(|(a, b)| op.apply(Interval::point(a), Interval::point(b)).value());
        match folded {
            Some(value) => forms.constant(value),
            // `a < n & b < n` is a conjunction too.
            None if op == Op::And
                && self.solver.literal(a).is_some()
                && self.solver.literal(b).is_some() =>
            {
                self.solver.forms.define(Meaning::Both(a, b))
            }
            None => self.solver.forms.define(Meaning::Apply(op, a, b)),
        }
    }

    fn saturate(&mut self, id: ExprId, operand: ExprId, limit: i128) -> Option<Value> {
        let value = self.value(operand, 0);
        let (above, range) = (
            self.solver.forms.affine(-limit, 1, value.form),
            self.solver.range(value.form),
        );
        let (under, over) = (
            self.solver.non_positive(above),
            self.solver.formulas.at_least(range, -limit),
        );
        let valid = self.solver.formulas.all([value.valid, under, over]);
        self.record(self.module.exprs[id].defence, valid);
        (valid != UNPROVEN).then_some(Value { valid, ..value })
    }

    fn builtin(&mut self, id: ExprId, function: Pure, args: &[ExprId], lane: u8) -> Option<Value> {
        let m = self.module;
        match (function, args) {
            (Pure::min | Pure::max, &[a, b]) => {
                let (a, b) = (self.pinned(a, lane), self.pinned(b, lane));
                Some(
                    self.apply(
                        if function == Pure::min {
                            Op::Min
                        } else {
                            Op::Max
                        },
                        a,
                        b,
                    )
                    .into(),
                )
            }
            (Pure::abs, &[a]) => {
                self.record(m.exprs[id].defence, UNPROVEN);
                let a = self.pinned(a, lane);
                Some(self.apply(Op::Abs, a, a).into())
            }
            (
                Pure::get_image_width
                | Pure::get_image_height
                | Pure::get_image_dim
                | Pure::get_image_channel_data_type,
                &[image],
            ) => {
                let ExprKind::Reg(reg) = m.exprs[image].kind else {
                    return None;
                };
                let ordinal =
                    self.solver
                        .forms
                        .as_constant(self.state.get(reg, 0)?.form)? as u32;
                Some(
                    self.symbol(match (function, lane) {
                        (Pure::get_image_channel_data_type, _) => Symbol::ChannelType(ordinal),
                        (Pure::get_image_height, _) | (Pure::get_image_dim, 1) => {
                            Symbol::Height(ordinal)
                        }
                        _ => Symbol::Width(ordinal),
                    })
                    .into(),
                )
            }
            _ => {
                self.visit_operands(id);
                None
            }
        }
    }

    /// A truth value: a form that is 1 if a scalar expression is not zero, and otherwise 0.
    pub(super) fn truth(&mut self, id: ExprId) -> FormId {
        let m = self.module;
        let truth = match m.exprs[id].kind {
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let truth = self.truth(operand);
                self.negate(truth)
            }
            ExprKind::Logical(op, left, right) => {
                let is_and = op == LogicalOp::And;
                let left = self.truth(left);
                let right = self.supposing(left, is_and, |this| this.truth(right));
                let [left, right] =
                    [left, right].map(|side| if is_and { side } else { self.negate(side) });
                let both = self.solver.forms.define(Meaning::Both(left, right));
                if is_and { both } else { self.negate(both) }
            }
            ExprKind::Binary(op, left, right)
                if op.is_comparison() && m.ty(left).integer().is_some() =>
            {
                let (left, right) = (self.exact(left, 0), self.exact(right, 0));
                self.compare(op, left, right)
            }
            ExprKind::Binary(op, ..) if op.is_comparison() => {
                self.visit_operands(id);
                self.solver.flag([Vec::new(), Vec::new()])
            }
            _ if m.ty(id).integer().is_some() => {
                let (value, zero) = (self.exact(id, 0), self.solver.forms.constant(0));
                self.compare(BinaryOp::Ne, value, zero.into())
            }
            _ => {
                self.visit(id);
                self.solver.flag([Vec::new(), Vec::new()])
            }
        };
        self.solver.shallow_truth(truth)
    }

    fn negate(&mut self, truth: FormId) -> FormId {
        self.solver
            .forms
            .affine(1, -1, truth)
            .unwrap_or_else(|| self.solver.flag([Vec::new(), Vec::new()]))
    }

    fn compare(&mut self, op: BinaryOp, left: Value, right: Value) -> FormId {
        let valid = self.solver.formulas.and(left.valid, right.valid);
        let forms = &mut self.solver.forms;
        let (test, difference) = match op {
            BinaryOp::Lt | BinaryOp::Le => (
                Op::NonPositive,
                forms.difference(left.form, right.form, (op == BinaryOp::Lt).into()),
            ),
            BinaryOp::Gt | BinaryOp::Ge => (
                Op::NonPositive,
                forms.difference(right.form, left.form, (op == BinaryOp::Gt).into()),
            ),
            _ => (Op::IsZero, forms.difference(left.form, right.form, 0)),
        };
        let truth = match difference {
            None => self.solver.flag([Vec::new(), Vec::new()]),
            // A truth value is zero if it is false.
            Some(flag)
                if test == Op::IsZero && valid == YES && self.solver.literal(flag).is_some() =>
            {
                self.negate(flag)
            }
            Some(difference) => self
                .solver
                .forms
                .define(Meaning::Test(test, difference, valid)),
        };
        if op == BinaryOp::Ne {
            self.negate(truth)
        } else {
            truth
        }
    }

    /// The condition that a truth value is always `holds` here.
    pub(super) fn always(&mut self, truth: FormId, holds: bool) -> Formula {
        let Some((atom, negated)) = self.solver.literal(truth) else {
            return if self.solver.forms.as_constant(truth) == Some(holds.into()) {
                YES
            } else {
                UNPROVEN
            };
        };
        let holds = holds != negated;
        match self.solver.forms.atoms[atom].meaning {
            Meaning::Both(a, b) => {
                let (a, b) = (self.always(a, holds), self.always(b, holds));
                if holds {
                    self.solver.formulas.and(a, b)
                } else {
                    self.solver.formulas.or(a, b)
                }
            }
            Meaning::Test(test, form, valid) => {
                let negative = self.solver.forms.affine((!holds).into(), 1, form);
                let (below, above) = (
                    self.solver.non_positive(negative),
                    self.solver.at_least(form, (!holds).into()),
                );
                let condition = match (test, holds) {
                    (Op::NonPositive, true) => below,
                    (Op::NonPositive, false) => above,
                    (_, true) => self.solver.formulas.and(below, above),
                    (_, false) => self.solver.formulas.or(below, above),
                };
                self.solver.formulas.and(valid, condition)
            }
            _ => UNPROVEN,
        }
    }
}
