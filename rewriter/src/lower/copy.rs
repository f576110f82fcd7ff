//! Asynchronous copies, which no driver sees. Each work-item copies its share at once, element by
//! element and under the usual guards, and `wait_group_events` is a barrier.

use webcl_validator::hir::{self, TypeId};

use super::place::Memory;
use super::{Lowerer, Result, Value, malformed};
use crate::ir::{
    BinaryOp, Block, ExprId, Fences, Loop, OperationKind, Pure, Query, Space, Span, Stmt, Ty,
};

impl Lowerer<'_> {
    pub(super) fn copy(
        &mut self,
        args: &[hir::ExprId],
        event: TypeId,
        span: Span,
    ) -> Result<Value> {
        let &[to, from, count, ref stride @ .., given_event] = args else {
            return malformed(span);
        };
        let ((mut to, element), (mut from, _)) = (self.target(to)?, self.target(from)?);
        // A 3-vector is copied as a 4-vector is.
        let element = element.with_lanes(element.lanes().next_power_of_two());
        (to.pointer, from.pointer) = (
            self.share_pointer(to.pointer),
            self.share_pointer(from.pointer),
        );
        let count = self.plain(count)?;
        let stride = match stride.first() {
            Some(&stride) => self.plain(stride)?,
            None => self.module.ulong(1),
        };
        self.effects(given_event)?;
        let (count, stride) = (
            self.elements_that_matter(count, to, element),
            self.share(stride),
        );

        let (first, step) = self.share_of_item();
        let counter = self.module.named(Ty::ULONG, "element");
        let position = self.module.reg(counter);
        self.block.push(Stmt::Assign(counter, first));
        let (body, ()) = self.nested(|this| {
            let [to, from] = [to, from].map(|mut memory| {
                let is_global = this.module.ty(memory.pointer.base) == Ty::Base(Space::Global);
                let steps = if is_global {
                    this.module.binary(BinaryOp::Mul, position, stride)
                } else {
                    position
                };
                memory.pointer = this.advance(memory.pointer, BinaryOp::Add, steps, element.size());
                memory
            });
            let loaded = this.module.temp(element);
            this.request(
                this.operation(OperationKind::Load(loaded), from, element),
                from,
                span,
            );
            let value = this.module.reg(loaded);
            this.store_whole(to, value, span);
            Ok(())
        })?;
        let m = &mut self.module;
        let step: Block = vec![Stmt::Assign(
            counter,
            m.binary(BinaryOp::Add, position, step),
        )];
        let condition = Some(m.binary(BinaryOp::Lt, position, count));
        self.block.push(Stmt::Loop(Box::new(Loop {
            condition,
            body,
            step,
            test_first: true,
            unroll: None,
            ends: None,
            span,
        })));
        let (space, stride) = self
            .pointer_type(event)
            .map_or_else(|| malformed(span), Ok)?;
        Ok(Value::Pointer(self.null(space, stride)))
    }

    /// A count that stops just past the end of the destination, so that a wild one takes no time.
    fn elements_that_matter(&mut self, count: ExprId, to: Memory, element: Ty) -> ExprId {
        let (m, pointer) = (&mut self.module, to.pointer);
        let offset = m.offset(pointer.bytes, pointer.index, pointer.stride);
        let offset = m.cast(Ty::LONG, offset);
        let size = m.cast(Ty::LONG, pointer.size);
        let start = m.call(Ty::LONG, Pure::min, &[offset, size]);
        let start = m.cast(Ty::ULONG, start);
        let room = m.binary(BinaryOp::Sub, pointer.size, start);
        let room = m.with(room, BinaryOp::Div, element.size().into());
        let one_more = m.with(room, BinaryOp::Add, 1);
        let count = m.call(Ty::ULONG, Pure::min, &[count, one_more]);
        m.spill(&mut self.block, count)
    }

    /// The work-item's number in its group, and the size of the group.
    fn share_of_item(&mut self) -> (ExprId, ExprId) {
        let m = &mut self.module;
        let (mut number, mut size) = (m.ulong(0), m.ulong(1));
        for dimension in (0..3).rev() {
            let [id, extent] =
                [Query::get_local_id, Query::get_local_size].map(|query| m.query(query, dimension));
            number = m.binary(BinaryOp::Mul, number, extent);
            number = m.binary(BinaryOp::Add, number, id);
            size = m.binary(BinaryOp::Mul, size, extent);
        }
        (number, m.spill(&mut self.block, size))
    }

    pub(super) fn wait(&mut self, args: &[hir::ExprId], span: Span) -> Result<Value> {
        args.iter().try_for_each(|&arg| self.effects(arg))?;
        let fences = Fences {
            local: true,
            global: true,
        };
        self.block.push(Stmt::Barrier {
            fences,
            divergent: false,
            span,
            site: None,
        });
        Ok(Value::Void)
    }
}
