//! Statements.

use super::types::{array_of, pointer_to};
use super::{Place, Writer};
use crate::reference::types::{Space, Type};
use crate::scalar::Scalar;

fn is_assignable(place: &Place) -> bool {
    place.space != Space::Constant && !matches!(place.ty, Type::Array(..))
}

/// The bits of the scalar or vector `name` as one integer.
fn digest(name: &str, ty: &Type) -> String {
    let bits = |lane: String| match ty.element() {
        Scalar::Float => format!("as_uint({lane})"),
        Scalar::Double => format!("as_ulong({lane})"),
        _ => lane,
    };
    if ty.lanes() == 1 {
        return bits(name.into());
    }
    let lanes = (0..ty.lanes()).filter(|lane| *lane < 3 || lane + 1 == ty.lanes());
    let terms =
        lanes.map(|lane| format!("{}ul * {}", 2 * lane + 1, bits(format!("{name}.s{lane:x}"))));
    terms.collect::<Vec<_>>().join(" + ")
}

impl Writer<'_> {
    /// Sends the scalar or vector `value` to a slot of its own.
    pub(super) fn observe(&mut self, value: &str, ty: &Type) {
        let slot = format!("o[{}]", self.slots);
        self.slots += 1;
        let repeated = self.result.is_some() || !self.counters.is_empty();
        let store = if repeated {
            format!("{slot} = {slot} * 31 +")
        } else {
            format!("{slot} =")
        };
        self.text.line(match ty.lanes() {
            1 => format!("{store} {};", digest(value, ty)),
            _ => format!(
                "{{ {} v = {value}; {store} {}; }}",
                self.spell(ty),
                digest("v", ty)
            ),
        });
    }

    /// Shows the kernel's own arrays at the end, where a stray write to one would be seen.
    pub(super) fn observe_arrays(&mut self) {
        for variable in self
            .variables
            .clone()
            .into_iter()
            .filter(|variable| variable.space != Space::Constant)
        {
            let Type::Array(element, length) = &variable.ty else {
                continue;
            };
            let start = Place {
                text: format!("{}[i]", variable.text),
                ty: (**element).clone(),
                ..variable.clone()
            };
            if element.pointee().is_none()
                && let Some(place) = self.descend(start, &|place| place.ty.is_arithmetic())
            {
                self.text
                    .line(format!("for (int i = 0; i < {length}; i++) {{"));
                self.counters.push("i".into());
                self.observe(&place.text, &place.ty);
                self.counters.pop();
                self.text.line("}");
            }
        }
    }

    pub(super) fn barrier(&mut self) {
        if self.items > 1 {
            self.text
                .line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
        }
    }

    /// Writes a statement that stores to `space`, mostly between barriers if others could see it.
    pub(super) fn storing(&mut self, space: Space, write: impl FnOnce(&mut Self)) {
        let fenced = space != Space::Private && self.dice.percent(70);
        if fenced && !self.text.text.ends_with("MEM_FENCE);\n") {
            self.barrier();
        }
        write(self);
        if fenced {
            self.barrier();
        }
    }

    pub(super) fn define(&mut self, ty: &Type) {
        let value = match ty {
            _ if !self.tame
                && self
                    .dice
                    .percent(if ty.pointee().is_some() { 5 } else { 25 }) =>
            {
                String::new()
            }
            Type::Array(..) | Type::Record(_) => format!(" = {}", self.initializer(ty)),
            _ => format!(" = {}", self.value(ty, 2)),
        };
        let declaration = self.declare('v', ty, Space::Private);
        self.text.line(format!("{declaration}{value};"));
    }

    fn read(&mut self) -> Option<()> {
        let place = self.place(|place| place.ty.is_arithmetic())?;
        self.observe(&place.text, &place.ty);
        Some(())
    }

    fn write(&mut self) -> Option<()> {
        // A plain store to a variable tests little, unless it is a pointer.
        let place = self.place(|place| {
            is_assignable(place)
                && (place.ty.pointee().is_some() || place.text.contains(['[', '*', '.', '>']))
        })?;
        let Place { text, ty, .. } = &place;
        let integer = ty.is_arithmetic() && ty.element().is_integer();
        let line = match self.dice.below(8) {
            0 | 1 if integer => format!(
                "{text} {} {};",
                self.dice.word("+= | -= | ^= | *="),
                self.value(ty, 1)
            ),
            2 if integer || ty.pointee().is_some() && !self.tame => self
                .dice
                .pick(&[format!("{text}++;"), format!("--{text};")]),
            3 if ty.pointee().is_some() => {
                format!("{text} += {};", self.index(None, ty.pointee()?.0.size()))
            }
            _ => format!("{text} = {};", self.value(ty, 2)),
        };
        self.storing(place.space, |writer| writer.text.line(line));
        Some(())
    }

    /// A store whose address has a side effect, which must happen once.
    fn write_and_advance(&mut self) -> Option<()> {
        let ty = Some(self.main_pointer()).filter(|_| self.favourite != Space::Constant)?;
        let (pointer, value) = (
            self.pointer(&ty, 1),
            self.value(&self.elements[0].clone(), 0),
        );
        let (counter, start) = (self.name('n'), self.index(None, 4));
        let declaration = self.declare('v', &ty, Space::Private);
        let name = self.variables.last()?.text.clone();
        self.text.line(format!(
            "{declaration} = {pointer}; int {counter} = {start};"
        ));
        let target = self.dice.pick(&[
            format!("{name}[{counter}++]"),
            format!("*{name}++"),
            format!("{name}[--{counter}]"),
        ]);
        self.storing(self.favourite, |writer| {
            writer.text.line(format!("{target} = {value};"))
        });
        self.observe(&counter, &Type::Scalar(Scalar::Int));
        Some(())
    }

    fn look_at_pointers(&mut self) {
        let ty = self.main_pointer();
        let pointer = self.pointer(&ty, 1);
        let step = self.index(None, self.elements[0].size());
        let value = match self.dice.below(if self.tame { 3 } else { 5 }) {
            0 => format!("({pointer} + {step} - {pointer})"),
            1 => format!(
                "({pointer} {} {})",
                self.dice.word("== | != | < | >="),
                self.pointer(&ty, 1)
            ),
            2 => format!("!{pointer}"),
            3 => format!("((ulong)({pointer} + {step}) & 0xfff)"),
            _ => format!("((ulong)({pointer} + {step}) - (ulong){pointer})"),
        };
        self.observe(&value, &Type::Scalar(Scalar::Long));
    }

    fn swap(&mut self) -> Option<()> {
        let ty = self.main_pointer();
        let handle = pointer_to(&ty, Space::Private);
        self.find(|place| place.ty == ty && place.space == Space::Private)?;
        if !self.prelude.text.contains("void swap(") {
            let [a, b] = ["a", "b"].map(|name| self.declaration(&handle, Space::Private, name));
            let t = self.declaration(&ty, Space::Private, "t");
            self.prelude.line(format!(
                "void swap({a}, {b}) {{ {t} = *a; *a = *b; *b = t; }}"
            ));
        }
        let line = format!(
            "swap({}, {});",
            self.pointer(&handle, 0),
            self.pointer(&handle, 0)
        );
        self.text.line(line);
        Some(())
    }

    /// Keeps a pointer in a global buffer, and follows it from there.
    fn pointer_in_buffer(&mut self) -> Option<()> {
        let ty = Some(self.main_pointer()).filter(|_| !self.tame && self.result.is_none())?;
        let slots = self.spell(&pointer_to(&ty, Space::Global));
        let (slot, pointer) = (
            format!("(({slots})o)[{}]", self.slots),
            self.pointer(&ty, 1),
        );
        self.slots += 1;
        self.text.line(format!("{slot} = {pointer};"));
        let start = self.through(&slot, &ty);
        let place = self.descend(start, &|place| place.ty.is_arithmetic())?;
        self.observe(&place.text, &place.ty);
        Some(())
    }

    /// Leaves a pointer to an array that has gone.
    fn dangle(&mut self) -> Option<()> {
        let element = Some(self.elements[0].clone()).filter(|_| !self.tame)?;
        let declaration = self.declare('v', &pointer_to(&element, Space::Private), Space::Private);
        let name = self.variables.last()?.text.clone();
        let array = array_of(&element, self.length);
        let (gone, values) = (
            self.declaration(&array, Space::Private, "gone"),
            self.initializer(&array),
        );
        self.text.line(format!(
            "{declaration}; {{ {gone} = {values}; {name} = gone; }}"
        ));
        Some(())
    }

    fn call(&mut self) -> Option<()> {
        let helper = (!self.helpers.is_empty()).then(|| self.dice.pick(&self.helpers))?;
        let args: Vec<String> = helper
            .parameters
            .iter()
            .map(|ty| self.value(ty, 1))
            .collect();
        let mut line = format!("{}(o, x, l, {});", helper.name, args.join(", "));
        if helper.result != Type::Void {
            line = format!(
                "{} = {line}",
                self.declare('v', &helper.result, Space::Private)
            );
        }
        self.storing(self.favourite, |writer| writer.text.line(line));
        Some(())
    }

    fn body(&mut self, depth: usize) {
        let known = self.variables.len();
        for _ in 0..self.dice.between(1, 3) {
            self.statement(depth + 1);
        }
        self.variables.truncate(known);
    }

    fn control(&mut self, depth: usize) {
        match self.dice.below(7) {
            0..=2 => {
                let condition = self.condition();
                self.text.line(format!("if {condition} {{"));
                self.body(depth);
                if self.dice.percent(40) {
                    self.text.line("} else {");
                    self.body(depth);
                }
            }
            3..=5 => {
                let counter = self.name('i');
                let bound = if self.items > 1 && !self.tame {
                    self.dice.word("2 | 1 + l % 2")
                } else {
                    self.dice.word("2 | 3")
                };
                self.text.line(format!(
                    "for (int {counter} = 0; {counter} < {bound}; {counter}++) {{"
                ));
                self.counters.push(counter);
                self.body(depth);
                self.counters.pop();
            }
            _ => {
                let (known, entry) = (self.variables.len(), self.site(3, 1, true));
                self.text.line(format!("switch ((int){entry}) {{"));
                if !self.tame {
                    let jumped_over = array_of(&self.element(), 2);
                    self.define(&jumped_over);
                }
                for label in ["case 0: {", "case 1: {", "default: {"] {
                    self.text.line(label);
                    self.body(depth + 1);
                    self.text.line(self.dice.word("} | } break;"));
                }
                self.variables.truncate(known);
            }
        }
        self.text.line("}");
    }

    fn jump(&mut self) -> Option<()> {
        let jump = match self.result.clone() {
            _ if !self.counters.is_empty() => self.dice.word("break | continue").into(),
            Some(Type::Void) => "return".into(),
            Some(result) => format!("return {}", self.value(&result, 1)),
            None => return None,
        };
        let condition = self.condition();
        self.text.line(format!("if {condition} {jump};"));
        Some(())
    }

    pub(super) fn statement(&mut self, depth: usize) {
        loop {
            let written = match self.dice.below(36) {
                0..=6 => self.read(),
                7..=13 => self.write(),
                14..=18 => {
                    let ty = self.variable_type();
                    self.define(&ty);
                    self.read()
                }
                19..=22 => self.builtin(),
                23..=26 => self.call().and_then(|()| self.read()),
                27 => self.swap(),
                28 => self.write_and_advance(),
                29 => return self.look_at_pointers(),
                30 if self.dice.percent(50) => self.pointer_in_buffer(),
                30 => self.dangle(),
                31 => self.jump(),
                _ if depth < 2 && self.text.text.len() < 2500 => return self.control(depth),
                _ => None,
            };
            if written.is_some() {
                return;
            }
        }
    }
}
