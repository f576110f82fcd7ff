//! Calls of the built-ins that take a pointer or an image.

use super::Writer;
use super::types::pointer_to;
use crate::reference::types::{Space, Type};
use crate::scalar::Scalar;

impl Writer<'_> {
    pub(super) fn builtin(&mut self) -> Option<()> {
        if self.images && self.result.is_none() && self.dice.percent(70) {
            self.image();
            return Some(());
        }
        let space = self.space();
        if self.second_results && self.dice.percent(80) {
            return self.second_result(space);
        }
        match self.dice.below(8) {
            0..=3 => {
                let scalar = if self.elements[0].is_arithmetic() {
                    self.elements[0].element()
                } else {
                    Scalar::UChar
                };
                self.load_or_store(scalar, space)
            }
            4 if !self.tame => self.load_or_store(Scalar::Half, space),
            5 | 6 => self.atomic(space),

            _ => {
                let pointer = self.typed_pointer(&Type::Scalar(Scalar::Int), Space::Global)?;
                let count = self.index(None, 4);
                self.text.line(format!("prefetch({pointer}, {count});"));
                Some(())
            }
        }
    }

    /// A pointer to `to`, moved by an index. A tame program has one only if it needs no cast.
    fn typed_pointer(&mut self, to: &Type, space: Space) -> Option<String> {
        if self.tame {
            self.find(|place| place.ty == *to && place.space == space && !place.unaddressable)?;
        }
        // There are no `half` values to put in a literal.
        let halves = *to == Type::Scalar(Scalar::Half);
        let stand_in = if halves {
            &Type::Scalar(Scalar::UShort)
        } else {
            to
        };
        let pointer = format!(
            "({} + {})",
            self.pointer(&pointer_to(stand_in, space), 1),
            self.index(None, to.size())
        );
        Some(if halves {
            format!("({}){pointer}", self.spell(&pointer_to(to, space)))
        } else {
            pointer
        })
    }

    fn load_or_store(&mut self, scalar: Scalar, space: Space) -> Option<()> {
        let halves = scalar == Scalar::Half;
        let lanes = self
            .dice
            .pick(&[if halves { 1 } else { 2 }, 2, 3, 4, 8])
            .min(if self.tame { 2 } else { 8 });
        let ty = Type::of(if halves { Scalar::Float } else { scalar }, lanes);
        let suffix = format!(
            "{}{}",
            if halves { "_half" } else { "" },
            if lanes > 1 {
                lanes.to_string()
            } else {
                String::new()
            }
        );
        let (pointer, offset) = (
            self.typed_pointer(&Type::Scalar(scalar), space)?,
            self.site(2, lanes * scalar.size(), false),
        );
        if space == Space::Constant || self.dice.percent(50) {
            self.observe(&format!("vload{suffix}({offset}, {pointer})"), &ty);
        } else {
            let line = format!(
                "vstore{suffix}({}, {offset}, {pointer});",
                self.value(&ty, 0)
            );
            self.storing(space, |writer| writer.text.line(line));
        }
        Some(())
    }

    fn atomic(&mut self, space: Space) -> Option<()> {
        let space = if space == Space::Local {
            space
        } else {
            Space::Global
        };
        let ty = Type::Scalar(self.dice.pick(&[Scalar::Int, Scalar::UInt]));
        let (pointer, operand) = (
            self.typed_pointer(&ty, space)?,
            format!("({}){}", self.spell(&ty), self.dice.between(1, 99)),
        );
        let name = self
            .dice
            .word("add | sub | xchg | inc | dec | cmpxchg | min | max | and | or | xor");
        let operands = match name {
            "inc" | "dec" => String::new(),
            "cmpxchg" => format!(", ({})0, {operand}", self.spell(&ty)),
            _ => format!(", {operand}"),
        };
        let call = format!(
            "{}_{name}({pointer}{operands})",
            self.dice.word("atomic | atomic | atom")
        );
        self.storing(space, |writer| writer.observe(&call, &ty));
        Some(())
    }

    fn second_result(&mut self, space: Space) -> Option<()> {
        let space = if space == Space::Constant {
            Space::Private
        } else {
            space
        };
        let (name, operands, stored) = self.dice.pick(&[
            ("fract", &["2.75f"][..], Scalar::Float),
            ("modf", &["5.25f"], Scalar::Float),
            ("sincos", &["0.0f"], Scalar::Float),
            ("frexp", &["24.0f"], Scalar::Int),
            ("remquo", &["13.0f", "4.0f"], Scalar::Int),
            ("lgamma_r", &["3.0f"], Scalar::Int),
        ]);
        let lanes = self.dice.pick(&[1, 1, 2, 4]);
        let result = Type::of(Scalar::Float, lanes);
        let pointer = self.typed_pointer(&Type::of(stored, lanes), space)?;
        let operands: Vec<String> = operands
            .iter()
            .map(|operand| format!("({})({operand})", self.spell(&result)))
            .collect();
        self.storing(space, |writer| {
            writer.observe(
                &format!("{name}({}, {pointer})", operands.join(", ")),
                &result,
            )
        });
        Some(())
    }

    fn image(&mut self) {
        let item = if self.items > 1 { "l % 2 + " } else { "" };
        let point = format!(
            "(int2)({item}(int){}, (int){})",
            self.site(3, 16, self.items == 1),
            self.site(2, 48, true)
        );
        let pixel = Type::Vector(Scalar::UInt, 4);
        if self.dice.percent(50) {
            let line = format!(
                "write_imageui(canvas, {point}, {});",
                self.initializer(&pixel)
            );
            self.text.line(line);
        } else {
            let (sampler, address) = (self.name('s'), self.dice.word("CLAMP | CLAMP_TO_EDGE"));
            let flags =
                format!("CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_{address} | CLK_FILTER_NEAREST");
            self.prelude
                .line(format!("constant sampler_t {sampler} = {flags};"));
            self.observe(
                &format!("read_imageui(picture, {sampler}, {point})"),
                &pixel,
            );
        }
    }
}
