//! `printf`. The driver is given numbers alone: a string is read here, byte by byte, under guards.

use webcl_validator::hir::{self, Padding, Piece};

use super::place::Memory;
use super::{Lowerer, Result, Value, malformed};
use crate::ir::{
    BinaryOp, Block, ExprId, Loop, OperationKind, Pointer, Print, RegId, Scalar, Span, Stmt, Ty,
};

/// A call with more is cut in two. NVIDIA's driver takes 32 arguments.
const MAX_ARGUMENTS: usize = 32;
const MAX_FORMAT: usize = 1024;

/// The calls that one `printf` becomes.
struct Output {
    format: Vec<u8>,
    args: Vec<ExprId>,
    /// Not zero once one has failed.
    failed: RegId,
}

impl Lowerer<'_> {
    pub(super) fn print(
        &mut self,
        pieces: &[Piece],
        args: &[hir::ExprId],
        span: Span,
    ) -> Result<Value> {
        let mut values = Vec::new();
        for &arg in args {
            let value = self.value(arg)?;
            values.push(self.snapshot(value, self.tree.exprs[arg].ty, span)?);
        }
        let mut values = args.iter().zip(values);
        let mut out = Output {
            format: Vec::new(),
            args: Vec::new(),
            failed: self.module.temp(Ty::INT),
        };
        self.clear(&[out.failed]);
        for piece in pieces {
            match piece {
                Piece::Text(text) => text.iter().for_each(|&byte| {
                    self.add(
                        &mut out,
                        if byte == b'%' {
                            b"%%"
                        } else {
                            std::slice::from_ref(&byte)
                        },
                        None,
                    )
                }),
                Piece::Number { format, as_type } => {
                    let Some((_, Value::Plain(value))) = values.next() else {
                        return malformed(span);
                    };
                    for lane in 0..self.module.ty(value).lanes() {
                        let m = &mut self.module;
                        let number = m.lane(value, lane);
                        let number = m.cast(Ty::Num(*as_type, 1), number);
                        let promoted = match as_type {
                            Scalar::Char | Scalar::Short => m.cast(Ty::INT, number),
                            Scalar::UChar | Scalar::UShort => m.cast(Ty::UINT, number),
                            _ => number,
                        };
                        self.add(&mut out, if lane > 0 { b"," } else { b"" }, None);
                        self.add(&mut out, format.as_bytes(), Some(promoted));
                    }
                }
                &Piece::String(padding) => {
                    let Some((&arg, Value::Pointer(pointer))) = values.next() else {
                        return malformed(span);
                    };
                    self.flush(&mut out);
                    self.string(&mut out, pointer, padding, self.tree.exprs[arg].span)?;
                }
            }
        }
        self.flush(&mut out);
        let m = &mut self.module;
        let (failed, failure, success) = (m.reg(out.failed), m.int(Ty::INT, -1), m.int(Ty::INT, 0));
        Ok(Value::Plain(m.select(failed, failure, success)))
    }

    fn add(&mut self, out: &mut Output, text: &[u8], arg: Option<ExprId>) {
        if out.format.len() >= MAX_FORMAT || (arg.is_some() && out.args.len() == MAX_ARGUMENTS) {
            self.flush(out);
        }
        out.format.extend(text);
        out.args.extend(arg);
    }

    fn flush(&mut self, out: &mut Output) {
        if out.format.is_empty() {
            return;
        }
        let (m, format, args) = (
            &mut self.module,
            std::mem::take(&mut out.format),
            std::mem::take(&mut out.args),
        );
        let result = m.temp(Ty::INT);
        self.block.push(Stmt::Print(Box::new(Print {
            format,
            args,
            result,
        })));
        // Drivers differ on what success gives, but none gives less than zero.
        let (earlier, result) = (m.reg(out.failed), m.reg(result));
        let fails = m.with(result, BinaryOp::Lt, 0);
        self.block.push(Stmt::Assign(
            out.failed,
            m.binary(BinaryOp::Or, earlier, fails),
        ));
    }

    /// A stray read gives zero, so a string ends with its object at the latest.
    fn string(
        &mut self,
        out: &mut Output,
        pointer: Pointer,
        padding: Padding,
        span: Span,
    ) -> Result<()> {
        let spaces_at = |this: &mut Self, out: &mut Output, length: RegId| {
            this.count(length, Some(padding.width), span, |this| {
                this.add(out, b" ", None);
                this.flush(out);
            })
        };
        if padding.width > 0 && !padding.is_after {
            let length = self.characters(pointer, padding.most, span, |_, _| {})?;
            spaces_at(self, out, length)?;
        }
        let length = self.characters(pointer, padding.most, span, |this, character| {
            this.add(out, b"%c", Some(character));
            this.flush(out);
        })?;
        if padding.width > 0 && padding.is_after {
            spaces_at(self, out, length)?;
        }
        Ok(())
    }

    /// A loop over the characters of a string. Gives the register that holds their number afterwards.
    fn characters(
        &mut self,
        pointer: Pointer,
        most: Option<u32>,
        span: Span,
        visit: impl FnOnce(&mut Self, ExprId),
    ) -> Result<RegId> {
        let length = self.module.temp(Ty::ULONG);
        self.clear(&[length]);
        self.count(length, most, span, |this| {
            let (position, byte) = (this.module.reg(length), this.module.temp(Ty::BYTE));
            let memory = Memory {
                pointer: this.advance(pointer, BinaryOp::Add, position, 1),
                volatile: false,
                lane: None,
            };
            this.request(
                this.operation(OperationKind::Load(byte), memory, Ty::BYTE),
                memory,
                span,
            );
            let byte = this.module.reg(byte);
            let (character, end) = (this.module.cast(Ty::INT, byte), this.break_unless(byte));
            this.block.push(end);
            visit(this, character);
        })?;
        Ok(length)
    }

    /// `for (; counter < end; counter++)`.
    fn count(
        &mut self,
        counter: RegId,
        end: Option<u32>,
        span: Span,
        body: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let (body, ()) = self.nested(|this| {
            body(this);
            Ok(())
        })?;
        let m = &mut self.module;
        let value = m.reg(counter);
        let condition = end.map(|end| m.with(value, BinaryOp::Lt, end.into()));
        let step: Block = vec![Stmt::Assign(counter, m.with(value, BinaryOp::Add, 1))];
        self.block.push(Stmt::Loop(Box::new(Loop {
            condition,
            body,
            step,
            test_first: true,
            unroll: None,
            ends: None,
            span,
        })));
        Ok(())
    }
}
