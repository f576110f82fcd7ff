//! Asserts what [`hir`](super) promises about an accepted program.
//!
//! The rewriter's safety rests on those promises, so debug builds, and with them every test and the
//! fuzzer, check each accepted tree here. This shares no code with the type checker.

use super::*;

/// Panics if the tree breaks an invariant.
pub(crate) fn verify(tree: &Tree) {
    let mut verifier = Verifier {
        tree,
        is_place: Vec::with_capacity(tree.exprs.len()),
        has_parent: vec![false; tree.exprs.len()],
        is_declared: vec![false; tree.vars.len()],
        pending: Vec::new(),
    };
    for (_, expr) in tree.exprs.iter() {
        use ExprKind::*;
        verifier.is_place.push(match expr.kind {
            Var(_) | Deref(_) | CompoundLiteral(..) => true,
            Member { base, .. } | Swizzle { base, .. } | Lane { base, .. } => {
                verifier.is_place[base.index()]
            }
            _ => false,
        });
    }
    for (_, var) in tree.vars.iter() {
        if let Storage::Constant(image) = &var.storage {
            verifier.image(var, image);
        }
    }
    for (_, function) in tree.functions.iter() {
        verifier.function(function);
    }
}

struct Verifier<'a> {
    tree: &'a Tree,
    is_place: Vec<bool>,
    has_parent: Vec<bool>,
    is_declared: Vec<bool>,
    /// Expressions that have been reached and not yet checked.
    pending: Vec<ExprId>,
}

/// What encloses a statement.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    in_loop: bool,
    switch: Option<Scalar>,
    in_block: bool,
}

fn is_extended(value: u64, of: Scalar) -> bool {
    let unused = 64 - 8 * of.size();
    match of {
        Scalar::Bool => value <= 1,
        _ if of.is_signed() => ((value << unused) as i64 >> unused) as u64 == value,
        _ => !of.is_float() && value << unused >> unused == value,
    }
}

fn is_integer(ty: Type) -> bool {
    matches!(ty, Type::Scalar(scalar) if !scalar.is_float())
}

fn is_testable(ty: Type) -> bool {
    matches!(ty, Type::Scalar(_) | Type::Pointer { .. })
}

fn shape(ty: Type) -> Option<(Scalar, u8)> {
    match ty {
        Type::Scalar(scalar) => Some((scalar, 1)),
        Type::Vector(scalar, lanes) => Some((scalar, lanes)),
        _ => None,
    }
}

/// Whether `result` is what a test of a `tested` gives.
fn is_truth(result: Type, tested: Type) -> bool {
    match (result, tested) {
        (Type::Vector(mask, lanes), Type::Vector(element, tested)) => {
            mask.is_signed() && mask.size() == element.size() && lanes == tested
        }
        _ => result == Type::Scalar(Scalar::Int) && is_testable(tested),
    }
}

/// Whether an arithmetic operator can be computed in this type.
fn computes(op: BinaryOp, ty: Type) -> bool {
    use BinaryOp::*;
    shape(ty).is_some_and(|(element, lanes)| {
        (lanes > 1 || element >= Scalar::Int)
            && !(element.is_float() && matches!(op, Rem | Shl | Shr | And | Or | Xor))
    })
}

impl Verifier<'_> {
    fn get(&self, ty: TypeId) -> Type {
        self.tree.types.get(ty)
    }

    fn size(&self, ty: TypeId) -> u64 {
        self.tree.types.layout(ty).expect("a complete type").size
    }

    fn image(&self, var: &Var, image: &Image) {
        assert_eq!(image.bytes.len() as u64, self.size(var.ty), "{var:?}");
        for address in &image.addresses {
            assert_eq!(image.bytes[address.at as usize..][..8], [0; 8]);
            let target = &self.tree.vars[address.target];
            assert!(matches!(target.storage, Storage::Constant(_)));
        }
    }

    /// Takes an operand that is a place or a value, and gives its type.
    fn operand(&mut self, expr: ExprId) -> Type {
        let had_parent = std::mem::replace(&mut self.has_parent[expr.index()], true);
        assert!(!had_parent, "{:?} has two parents", self.tree.exprs[expr]);
        self.pending.push(expr);
        self.get(self.tree.exprs[expr].ty)
    }

    fn value(&mut self, expr: ExprId) -> Type {
        let ty = self.operand(expr);
        let is_value = !self.is_place[expr.index()] && !matches!(ty, Type::Array { .. });
        assert!(is_value, "{:?} is not a value", self.tree.exprs[expr]);
        ty
    }

    fn place(&mut self, expr: ExprId) -> Type {
        assert!(
            self.is_place[expr.index()],
            "{:?} is not a place",
            self.tree.exprs[expr]
        );
        self.operand(expr)
    }

    fn declare(&mut self, id: VarId) {
        let var = &self.tree.vars[id];
        assert!(!std::mem::replace(&mut self.is_declared[id.index()], true));
        assert!(matches!(var.storage, Storage::Private));
        match self.tree.types.layout(var.ty) {
            Some(layout) => assert!(var.align >= layout.align && var.align.is_power_of_two()),
            None => assert!(matches!(self.get(var.ty), Type::Image(..) | Type::Sampler)),
        }
    }

    fn initializer(&mut self, var: VarId, initializer: &Initializer) {
        let ty = self.tree.vars[var].ty;
        let is_aggregate = matches!(self.get(ty), Type::Array { .. } | Type::Record(_));
        assert!(is_aggregate || initializer.parts.len() <= 1);
        for &(offset, value) in &initializer.parts {
            assert!(self.value(value) == self.get(ty) || is_aggregate);
            assert!(offset + self.size(self.tree.exprs[value].ty) <= self.size(ty));
        }
    }

    fn function(&mut self, function: &Function) {
        let Some(body) = function.body else { return };
        for param in &function.params {
            self.declare(param.var);
            assert_eq!(param.type_name.is_empty(), !function.is_kernel);
        }
        let mut used = Vec::new();
        let mut statements = vec![(body, Surroundings::default())];
        while let Some((id, around)) = statements.pop() {
            let mut children = Vec::new();
            let within = self.statement(id, around, function, &mut children);
            assert!(children.iter().all(|&child| child < id));
            statements.extend(children.into_iter().map(|child| (child, within)));
            while let Some(id) = self.pending.pop() {
                let (expr, first) = (&self.tree.exprs[id], self.pending.len());
                assert!(self.is_typed(expr), "{expr:?} of {:?}", self.get(expr.ty));
                assert!(self.pending[first..].iter().all(|&child| child < id));
                if let ExprKind::Var(var) = expr.kind {
                    used.push(var);
                }
            }
        }
        for var in used {
            assert!(match self.tree.vars[var].storage {
                Storage::Private => self.is_declared[var.index()],
                Storage::Local => function.is_kernel,
                Storage::Constant(_) => true,
            });
        }
    }

    /// Checks one statement, and gives what encloses its children.
    fn statement(
        &mut self,
        id: StmtId,
        around: Surroundings,
        function: &Function,
        children: &mut Vec<StmtId>,
    ) -> Surroundings {
        let mut within = Surroundings {
            in_block: false,
            ..around
        };
        match &self.tree.stmts[id].kind {
            StmtKind::Expr(value) => _ = self.value(*value),
            StmtKind::Declare(var, initializer) => {
                assert!(around.in_block && self.size(self.tree.vars[*var].ty) > 0);
                self.is_declared[var.index()] &= initializer.is_some();
                self.declare(*var);
                initializer
                    .iter()
                    .for_each(|initializer| self.initializer(*var, initializer));
            }
            StmtKind::Block(statements) => {
                within.in_block = true;
                children.extend(statements);
            }
            StmtKind::If { arms, otherwise } => {
                assert!(!arms.is_empty() && arms.iter().all(|arm| is_testable(self.value(arm.0))));
                children.extend(arms.iter().map(|arm| arm.1).chain(*otherwise));
            }
            StmtKind::Loop {
                condition,
                step,
                body,
                ..
            } => {
                assert!(condition.is_none_or(|condition| is_testable(self.value(condition))));
                step.iter().for_each(|&step| _ = self.value(step));
                within.in_loop = true;
                children.push(*body);
            }
            StmtKind::Switch { value, body } => {
                let ty = self.value(*value);
                assert!(is_integer(ty) && computes(BinaryOp::Add, ty));
                within.switch = shape(ty).map(|(scalar, _)| scalar);
                children.push(*body);
            }
            StmtKind::Label(value) => {
                let scalar = around.switch.expect("a label is within a switch");
                assert!(around.in_block && value.is_none_or(|value| is_extended(value, scalar)));
            }
            StmtKind::Break => assert!(around.in_loop || around.switch.is_some()),
            StmtKind::Continue => assert!(around.in_loop),
            StmtKind::Return(value) => {
                assert!(value.is_none_or(|value| self.value(value) == self.get(function.returns)));
            }
        }
        within
    }

    /// The address space of a place, or `private` for a value.
    fn space(&self, mut place: ExprId) -> Space {
        loop {
            match self.tree.exprs[place].kind {
                ExprKind::Member { base, .. }
                | ExprKind::Swizzle { base, .. }
                | ExprKind::Lane { base, .. } => place = base,
                ExprKind::Deref(pointer) => match self.get(self.tree.exprs[pointer].ty) {
                    Type::Pointer { space, .. } => return space,
                    other => panic!("{other:?} is dereferenced"),
                },
                ExprKind::Var(var) => {
                    return match self.tree.vars[var].storage {
                        Storage::Private => Space::Private,
                        Storage::Local => Space::Local,
                        Storage::Constant(_) => Space::Constant,
                    };
                }
                _ => return Space::Private,
            }
        }
    }

    fn target(&mut self, place: ExprId, ty: TypeId) -> bool {
        self.place(place) == self.get(ty)
            && self.size(ty) > 0
            && self.space(place) != Space::Constant
    }

    /// Whether a pointer can be moved by whole elements.
    fn steps(&self, pointer: Type) -> bool {
        matches!(pointer, Type::Pointer { pointee, .. }
            if self.get(pointee) == Type::Void || self.size(pointee) > 0)
    }

    fn is_typed(&mut self, expr: &Expr) -> bool {
        use ExprKind::*;
        let (tree, ty) = (self.tree, self.get(expr.ty));
        let element = shape(ty).map(|(element, _)| element);
        match expr.kind {
            _ if ty == Type::Error => false,
            Int(value) => matches!(ty, Type::Scalar(scalar) if is_extended(value, scalar)),
            Float(value) => match ty {
                Type::Scalar(Scalar::Double) => true,
                _ => {
                    element.is_some_and(Scalar::is_float)
                        && (value.is_nan() || f64::from(value as f32) == value)
                }
            },
            Null => matches!(ty, Type::Pointer { .. }),
            Sampler(_) => ty == Type::Sampler,
            Var(var) => match (ty, self.get(tree.vars[var].ty)) {
                // An `extern` array may get its length later.
                (
                    Type::Array {
                        element,
                        length: None,
                    },
                    Type::Array {
                        element: defined, ..
                    },
                ) => element == defined,
                (_, defined) => ty == defined,
            },
            Deref(pointer) => {
                matches!(self.value(pointer), Type::Pointer { pointee, .. } if pointee == expr.ty)
            }
            CompoundLiteral(var, ref initializer) => {
                self.declare(var);
                self.initializer(var, initializer);
                tree.vars[var].ty == expr.ty
            }
            Member { base, field } => matches!(self.operand(base), Type::Record(record)
                if tree.types.records[record].fields[field as usize].ty == expr.ty),
            Swizzle { base, ref lanes } => matches!(self.operand(base), Type::Vector(of, count)
                if shape(ty) == Some((of, lanes.len() as u8))
                    && lanes.iter().all(|&lane| lane < count.next_power_of_two())),
            Lane { base, index } => {
                is_integer(self.value(index))
                    && matches!(self.operand(base), Type::Vector(of, _) if ty == Type::Scalar(of))
            }
            Load(place) => {
                self.place(place) == ty
                    && match ty {
                        Type::Image(..) | Type::Sampler => {
                            matches!(tree.exprs[place].kind, Var(_))
                        }
                        _ => self.size(expr.ty) > 0,
                    }
            }
            AddressOf(operand) => {
                let Type::Pointer { pointee, space, .. } = ty else {
                    return false;
                };
                let decays = matches!(self.operand(operand), Type::Array { element, .. } if element == pointee);
                let is_whole = self.is_place[operand.index()] && tree.exprs[operand].ty == pointee;
                let is_lanes = matches!(tree.exprs[operand].kind, Swizzle { .. } | Lane { .. });
                (decays || is_whole) && !is_lanes && space == self.space(operand)
            }
            Unary(UnaryOp::Not, operand) => is_truth(ty, self.value(operand)),
            Unary(UnaryOp::Negate, operand) => {
                self.value(operand) == ty && computes(BinaryOp::Sub, ty)
            }
            Unary(UnaryOp::Complement, operand) => {
                self.value(operand) == ty && computes(BinaryOp::Xor, ty)
            }
            Binary(op, left, right) => match (self.value(left), self.value(right)) {
                (left, right) if left != right => false,
                (operands, _) if op.is_comparison() => is_truth(ty, operands),
                (operands, _) => operands == ty && computes(op, ty),
            },
            Logical(_, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                is_truth(ty, left) && is_truth(ty, right) && (is_testable(left) || left == right)
            }
            Offset { pointer, index, .. } => {
                self.value(pointer) == ty && self.steps(ty) && is_integer(self.value(index))
            }
            Difference(left, right) => {
                let pointer = self.value(left);
                pointer == self.value(right)
                    && self.steps(pointer)
                    && ty == Type::Scalar(Scalar::Long)
            }
            Conditional {
                condition,
                then,
                otherwise,
            } => {
                let selects = match (self.value(condition), ty) {
                    (Type::Vector(mask, lanes), Type::Vector(of, count)) => {
                        !mask.is_float() && (mask.size(), lanes) == (of.size(), count)
                    }
                    (condition, _) => is_testable(condition),
                };
                let is_opaque = matches!(ty, Type::Image(..) | Type::Sampler);
                selects && !is_opaque && self.value(then) == ty && self.value(otherwise) == ty
            }
            Comma(left, right) => {
                self.value(left);
                self.value(right) == ty && !matches!(ty, Type::Image(..) | Type::Sampler)
            }
            Assign { target, value } => self.target(target, expr.ty) && self.value(value) == ty,
            Update {
                op, target, value, ..
            } => {
                let operation = self.value(value);
                self.target(target, expr.ty)
                    && !op.is_comparison()
                    && match ty {
                        Type::Pointer { .. } => {
                            is_integer(operation)
                                && matches!(op, BinaryOp::Add | BinaryOp::Sub)
                                && self.steps(ty)
                        }
                        Type::Scalar(_) => {
                            matches!(operation, Type::Scalar(_)) && computes(op, operation)
                        }
                        _ => operation == ty && computes(op, ty),
                    }
            }
            Convert(operand) => match (self.value(operand), ty) {
                (_, Type::Void) | (Type::Scalar(_), Type::Scalar(_)) => true,
                (Type::Pointer { space: from, .. }, Type::Pointer { space: to, .. }) => from == to,
                (Type::Pointer { .. }, other) | (other, Type::Pointer { .. }) => is_integer(other),
                _ => false,
            },
            Splat(lane) => {
                matches!(ty, Type::Vector(of, _) if self.value(lane) == Type::Scalar(of))
            }
            Vector(ref parts) => {
                let shapes = parts.iter().map(|&part| shape(self.value(part)));
                let lanes = shapes.map(|shape| shape.filter(|shape| Some(shape.0) == element));
                let lanes: Option<u8> = lanes.map(|shape| Some(shape?.1)).sum();
                matches!(ty, Type::Vector(_, count) if Some(count) == lanes)
            }
            Reinterpret(operand) => {
                shape(self.value(operand)).and(element).is_some()
                    && self.size(tree.exprs[operand].ty) == self.size(expr.ty)
            }
            ConvertBuiltin { operand, .. } => shape(self.value(operand))
                .zip(shape(ty))
                .is_some_and(|(from, to)| from.1 == to.1),
            Call(callee, ref arguments) => {
                let callee = &tree.functions[callee];
                let wanted = callee
                    .params
                    .iter()
                    .map(|param| tree.types.get(tree.vars[param.var].ty));
                wanted.eq(arguments.iter().map(|&argument| self.value(argument)))
                    && callee.body.is_some()
                    && callee.returns == expr.ty
            }
            Print(ref pieces, ref arguments) => {
                let types: Vec<Type> = arguments
                    .iter()
                    .map(|&argument| self.value(argument))
                    .collect();
                let mut types = types.into_iter();
                pieces.iter().all(|piece| match piece {
                    Piece::Text(text) => !text.contains(&0),
                    Piece::Number { .. } => types.next().and_then(shape).is_some(),
                    Piece::String(_) => matches!(types.next(), Some(Type::Pointer { .. })),
                })
            }
            Builtin(_, ref arguments) => arguments
                .iter()
                .all(|&argument| self.value(argument) != Type::Void),
        }
    }
}
