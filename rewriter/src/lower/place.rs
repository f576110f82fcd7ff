//! Places, and loads from and stores to them.

use webcl_validator::hir::{self, Type, TypeId, VarId};

use super::variable::Home;
use super::{Lowerer, Result, Value, malformed};
use crate::ir::{
    BinaryOp, ExprId, ExprKind, Lanes, ObjectKind, Operation, OperationKind, Pointer, RegId,
    Request, Space, Span, Stmt, Ty,
};

#[derive(Clone, Debug)]
pub(super) struct Place {
    root: Root,
    /// For a swizzle: the type of the whole vector, and the lanes chosen.
    swizzle: Option<(Ty, Lanes)>,
}

#[derive(Clone, Debug)]
enum Root {
    Registers(Vec<RegId>),
    Memory(Memory),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Memory {
    pub pointer: Pointer,
    pub volatile: bool,
    /// See [`Request::lane`].
    pub lane: Option<(ExprId, u8)>,
}

impl Place {
    pub fn memory(pointer: Pointer, volatile: bool) -> Self {
        Self {
            root: Root::Memory(Memory {
                pointer,
                volatile,
                lane: None,
            }),
            swizzle: None,
        }
    }

    /// Whether this is all of a variable in registers, so that reading it back is no access.
    pub fn is_whole_variable(&self) -> bool {
        matches!(
            self,
            Self {
                root: Root::Registers(_),
                swizzle: None
            }
        )
    }
}

impl Lowerer<'_> {
    pub(super) fn variable(&mut self, id: VarId) -> Result<Place> {
        Ok(match self.home(id)? {
            Home::Registers(regs) => Place {
                root: Root::Registers(regs),
                swizzle: None,
            },
            Home::Behind(regs) => Place::memory(
                Pointer::from_parts(regs.map(|reg| self.module.reg(reg)), 1),
                self.tree.vars[id].qualifiers.is_volatile,
            ),
            Home::Object(object) => Place::memory(
                self.start_of(object),
                self.tree.vars[id].qualifiers.is_volatile,
            ),
        })
    }

    /// The place that an expression names. A value gets a temporary object.
    pub(super) fn place(&mut self, id: hir::ExprId) -> Result<Place> {
        let expr = &self.tree.exprs[id];
        match &expr.kind {
            hir::ExprKind::Var(var) => self.variable(*var),
            hir::ExprKind::CompoundLiteral(var, initializer) => {
                self.literal(*var, initializer)?;
                self.variable(*var)
            }
            hir::ExprKind::Deref(operand) => self.pointee(*operand),
            hir::ExprKind::Member { base, field } => {
                let place = self.place(*base)?;
                self.member(place, *base, *field)
            }
            hir::ExprKind::Swizzle { base, lanes } => {
                let place = self.place(*base)?;
                self.swizzled(place, *base, lanes)
            }
            hir::ExprKind::Lane { base, index } => {
                let place = self.place(*base)?;
                let index = self.plain(*index)?;
                self.lane(place, *base, index)
            }
            _ => self.temporary(id),
        }
    }

    pub(super) fn pointee(&mut self, id: hir::ExprId) -> Result<Place> {
        let volatile = matches!(self.tree.types.get(self.tree.exprs[id].ty), Type::Pointer { qualifiers, .. } if qualifiers.is_volatile);
        Ok(Place::memory(self.pointer(id)?, volatile))
    }

    fn temporary(&mut self, id: hir::ExprId) -> Result<Place> {
        let hir::Expr { ty, span, .. } = self.tree.exprs[id];
        let value = self.value(id)?;
        let object = self.object(
            "",
            ty,
            Space::Private,
            ObjectKind::Variable(self.function),
            span,
        )?;
        let place = Place::memory(self.start_of(object), false);
        self.store(&place, value, ty, span)?;
        Ok(place)
    }

    fn member(&mut self, place: Place, base: hir::ExprId, field: u32) -> Result<Place> {
        let hir::Expr { ty, span, .. } = self.tree.exprs[base];
        let (
            Root::Memory(Memory {
                mut pointer,
                volatile,
                ..
            }),
            Type::Record(record),
        ) = (place.root, self.tree.types.get(ty))
        else {
            return malformed(span);
        };
        let field = &self.tree.types.records[record].fields[field as usize];
        pointer.bytes = self
            .module
            .with(pointer.bytes, BinaryOp::Add, field.offset.into());
        pointer.packed |= self
            .tree
            .types
            .layout(field.ty)
            .is_some_and(|layout| field.align < layout.align);
        Ok(Place::memory(
            pointer,
            volatile || field.qualifiers.is_volatile,
        ))
    }

    fn swizzled(&mut self, place: Place, base: hir::ExprId, lanes: &Lanes) -> Result<Place> {
        let swizzle = match place.swizzle {
            // The missing fourth lane of a chosen three is one that no vector has.
            Some((whole, outer)) => (
                whole,
                lanes
                    .iter()
                    .map(|&lane| outer.get(usize::from(lane)).copied().unwrap_or(u8::MAX))
                    .collect(),
            ),
            None => (
                self.ty(self.tree.exprs[base].ty, self.tree.exprs[base].span)?,
                lanes.clone(),
            ),
        };
        Ok(Place {
            root: place.root,
            swizzle: Some(swizzle),
        })
    }

    fn lane(&mut self, place: Place, base: hir::ExprId, index: ExprId) -> Result<Place> {
        let hir::Expr { ty, span, .. } = self.tree.exprs[base];
        let (Root::Memory(memory), Ty::Num(scalar, count)) = (place.root, self.ty(ty, span)?)
        else {
            return malformed(span);
        };
        let index = self.module.cast(Ty::ULONG, index);
        let index = self.share(index);
        let mut lane = (index, count);
        if let Some((whole, lanes)) = place.swizzle {
            // Looks the lane up in a table of nibbles; an index past the end gives a lane past the end.
            let m = &mut self.module;
            let valid = lanes.iter().take_while(|&&lane| lane < whole.lanes());
            let count = valid.clone().count() as i128;
            let table = m.ulong(
                valid
                    .enumerate()
                    .map(|(at, &lane)| u64::from(lane) << (4 * at))
                    .sum(),
            );
            let shift = m.with(index, BinaryOp::Mul, 4);
            let shifted = m.binary(BinaryOp::Shr, table, shift);
            let (inside, chosen, none) = (
                m.with(index, BinaryOp::Lt, count),
                m.with(shifted, BinaryOp::And, 15),
                m.ulong(16),
            );
            let chosen = m.select(inside, chosen, none);
            lane = (self.share(chosen), whole.lanes());
        }
        let pointer = self.advance(memory.pointer, BinaryOp::Add, lane.0, scalar.size());
        Ok(Place {
            root: Root::Memory(Memory {
                pointer,
                lane: Some(lane),
                ..memory
            }),
            swizzle: None,
        })
    }

    pub(super) fn address(&mut self, place: &Place, span: Span) -> Result<Memory> {
        match place {
            Place {
                root: Root::Memory(memory),
                swizzle: None,
            } => Ok(*memory),
            _ => malformed(span),
        }
    }

    /// An access to one value of type `ty`.
    pub(super) fn operation(&self, kind: OperationKind, memory: Memory, ty: Ty) -> Operation {
        let space = match self.module.ty(memory.pointer.base) {
            Ty::Base(space) => space,
            _ => Space::Private,
        };
        let align = if memory.pointer.packed { 1 } else { ty.align() };
        Operation {
            kind,
            space,
            ty,
            width: ty.size(),
            align,
            volatile: memory.volatile,
        }
    }

    pub(super) fn request(&mut self, operation: Operation, memory: Memory, span: Span) {
        // An empty struct has no bytes to move.
        if operation.width > 0 {
            self.block.push(Stmt::Unguarded(Box::new(Request {
                operation,
                pointer: memory.pointer,
                lane: memory.lane,
                span,
            })));
        }
    }

    pub(super) fn load(&mut self, place: &Place, ty: TypeId, span: Span) -> Result<Value> {
        let whole = match &place.root {
            Root::Registers(regs) if place.swizzle.is_none() => return Ok(self.read(regs, ty)),
            Root::Registers(regs) => self.module.reg(regs[0]),
            Root::Memory(memory) => {
                let whole = match &place.swizzle {
                    Some((whole, _)) => *whole,
                    None => self.ty(ty, span)?,
                };
                let result = self.module.temp(whole);
                self.request(
                    self.operation(OperationKind::Load(result), *memory, whole),
                    *memory,
                    span,
                );
                self.module.reg(result)
            }
        };
        Ok(if let Some((_, lanes)) = &place.swizzle {
            Value::Plain(self.swizzle(whole, lanes))
        } else if let Some((space, stride)) = self.pointer_type(ty) {
            Value::Pointer(self.unpack(whole, space, stride))
        } else if self.is_bool(ty) {
            // Another view may have put any byte there.
            Value::Plain(self.boolean(whole))
        } else {
            Value::Plain(whole)
        })
    }

    /// Lanes of a value. Those that it lacks are zero.
    pub(super) fn swizzle(&mut self, mut vector: ExprId, lanes: &Lanes) -> ExprId {
        let whole = self.module.ty(vector);
        let ty = whole.with_lanes(lanes.len() as u8);
        if lanes.iter().all(|&lane| lane < whole.lanes()) {
            return self
                .module
                .expr(ty, ExprKind::Swizzle(vector, lanes.clone()));
        }
        vector = self.share(vector);
        let m = &mut self.module;
        let parts = lanes
            .iter()
            .map(|&lane| {
                if lane < whole.lanes() {
                    m.lane(vector, lane)
                } else {
                    m.zero(ty.with_lanes(1))
                }
            })
            .collect();
        if lanes.len() == 1 {
            m.zero(ty)
        } else {
            m.expr(ty, ExprKind::Vector(parts))
        }
    }

    pub(super) fn store(
        &mut self,
        place: &Place,
        value: Value,
        ty: TypeId,
        span: Span,
    ) -> Result<()> {
        let plain = match (&place.root, value) {
            (Root::Registers(regs), _) if place.swizzle.is_none() => {
                self.write(regs, value, ty);
                return Ok(());
            }
            (_, Value::Plain(value)) => value,
            (_, Value::Pointer(pointer)) => self.pack(pointer),
            _ => return malformed(span),
        };
        match (&place.root, &place.swizzle) {
            (Root::Memory(memory), None) => self.store_whole(*memory, plain, span),
            // Drivers write the whole vector for `v.xy = ..`, which would undo another work-item's store.
            (Root::Memory(memory), Some((whole, lanes))) => {
                let kind = OperationKind::StoreLanes(self.split(plain, lanes, whole.lanes()));
                self.request(self.operation(kind, *memory, *whole), *memory, span);
            }
            (Root::Registers(regs), Some((whole, lanes)))
                if lanes.iter().all(|&lane| lane < whole.lanes()) =>
            {
                self.block
                    .push(Stmt::AssignLanes(regs[0], lanes.clone(), plain));
            }
            (Root::Registers(regs), Some((whole, lanes))) => {
                let plain = self.module.spill(&mut self.block, plain);
                for (lane, value) in self.split(plain, lanes, whole.lanes()) {
                    self.block.push(Stmt::AssignLanes(
                        regs[0],
                        Lanes::from_slice(&[lane]),
                        value,
                    ));
                }
            }
            (Root::Registers(_), None) => return malformed(span),
        }
        Ok(())
    }

    pub(super) fn store_whole(&mut self, memory: Memory, value: ExprId, span: Span) {
        let value = self.module.pad(value);
        self.request(
            self.operation(OperationKind::Store(value), memory, self.module.ty(value)),
            memory,
            span,
        );
    }

    /// Pairs each lane of `value` with the lane that it goes to, if that is one of the first `count`.
    pub(super) fn split(&mut self, value: ExprId, lanes: &[u8], count: u8) -> Vec<(u8, ExprId)> {
        let value = if lanes.len() > 1 {
            self.share(value)
        } else {
            value
        };
        (0..)
            .zip(lanes)
            .filter(|(_, to)| **to < count)
            .map(|(from, &to)| (to, self.module.lane(value, from)))
            .collect()
    }
}
