//! Programs made of every pointer construct, over objects in all four address spaces.
//!
//! Most indices are loaded from the table `x`, one entry for each place that needs one, so that a
//! launch can put any of them at any edge. What the program reads goes to `o`, one slot for each
//! observation, so that an unspecified value spoils no other.

mod builtin;
mod expression;
mod statement;
mod types;

use super::{Dice, Text, grid, table};
use crate::case::{Arg, Contents, Launch};
use crate::reference::types::{Space, Type};
use crate::scalar::Scalar;
use types::{array_of, pointer_to};

/// The parameters through which every function finds `o` and `x`, and the work-item's number.
const COMMON: &str = "global ulong *o, global const long *x, int l";

/// An lvalue, or a variable.
#[derive(Clone)]
struct Place {
    text: String,
    ty: Type,
    space: Space,
    /// It is in a packed struct, or part of a vector.
    unaddressable: bool,
}

/// A use of an entry of `x`, as an index into `length` elements of `size` bytes.
struct Site {
    length: usize,
    size: usize,
    /// Any index below `length` is in bounds.
    exact: bool,
}

#[derive(Clone)]
struct Helper {
    name: String,
    parameters: Vec<Type>,
    result: Type,
}

struct Writer<'d> {
    dice: &'d mut Dice,
    /// What goes before the functions.
    prelude: Text,
    text: Text,
    records: Vec<(Type, String)>,
    /// The element types of the program, the commonest first.
    elements: Vec<Type>,
    /// The address space that most pointers are to.
    favourite: Space,
    /// The length of most arrays and buffers.
    length: usize,
    /// Work-items in a group.
    items: usize,
    /// The program does nothing undefined but for its indices.
    tame: bool,
    variables: Vec<Place>,
    counters: Vec<String>,
    helpers: Vec<Helper>,
    sites: Vec<Site>,
    slots: usize,
    names: usize,
    /// The result type of the helper being written.
    result: Option<Type>,
    /// Oclgrind cannot check initialisation in a program with either of these, so most have neither.
    images: bool,
    second_results: bool,
}

pub fn program(dice: &mut Dice) -> (String, Vec<Launch>) {
    let tame = dice.percent(25);
    let items = if dice.percent(if tame { 10 } else { 35 }) {
        4
    } else {
        1
    };
    let mut writer = Writer {
        prelude: Text::default(),
        text: Text::default(),
        records: Vec::new(),
        elements: Vec::new(),
        favourite: dice.pick(&[
            Space::Global,
            Space::Global,
            Space::Private,
            Space::Private,
            Space::Local,
            Space::Constant,
        ]),
        length: if items == 1 {
            dice.between(2, 5)
        } else {
            dice.between(4, 6)
        },
        items,
        tame,
        variables: Vec::new(),
        counters: Vec::new(),
        helpers: Vec::new(),
        sites: Vec::new(),
        slots: 0,
        names: 0,
        result: None,
        images: dice.percent(8),
        second_results: dice.percent(10),
        dice,
    };
    writer.choose_types();
    writer.constants();
    for _ in 0..writer.dice.below(3) {
        writer.helper();
    }
    let parameters = writer.kernel();
    let source = (writer.prelude.text.clone() + &writer.text.text)
        .replace("SLOTS", &writer.slots.to_string());
    (
        source,
        [0, 0, 1, 10, 20, 20, 35, 50, 80]
            .map(|wildness| writer.launch(&parameters, wildness))
            .into(),
    )
}

impl Writer<'_> {
    fn name(&mut self, prefix: char) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Brings a new variable into scope, and returns its declaration.
    fn declare(&mut self, prefix: char, ty: &Type, space: Space) -> String {
        let text = self.name(prefix);
        let declaration = self.declaration(ty, space, &text);
        self.variables.push(Place {
            text,
            ty: ty.clone(),
            space,
            unaddressable: false,
        });
        declaration
    }

    fn constants(&mut self) {
        let main = self.elements[0].clone();
        let mut types = vec![array_of(&main, self.length)];
        if self.favourite == Space::Constant {
            types.push(array_of(&self.element(), 2));
            types.push(array_of(&pointer_to(&main, Space::Constant), 2));
        }
        for ty in types {
            let value = self.constant_initializer(&ty);
            let declaration = self.declare('c', &ty, Space::Constant);
            self.prelude.line(format!("{declaration} = {value};"));
        }
    }

    fn helper(&mut self) {
        let (name, known) = (self.name('f'), self.variables.len());
        let main = self.main_pointer();
        let mut parameters = vec![main.clone()];
        for _ in 0..self.dice.between(1, 2) {
            let others = [
                main.clone(),
                pointer_to(&main, Space::Private),
                self.any_pointer(),
                self.holder(),
            ];
            parameters.push(self.dice.pick(&others));
        }
        let result = self
            .dice
            .pick(&[Type::Void, main.clone(), main, self.elements[0].clone()]);
        let declared: Vec<String> = parameters
            .iter()
            .map(|ty| self.declare('a', ty, Space::Private))
            .collect();
        let header = self.declaration(
            &result,
            Space::Private,
            &format!("{name}({COMMON}, {})", declared.join(", ")),
        );
        self.text.line(header + " {");
        self.result = Some(result.clone());
        for _ in 0..self.dice.between(1, 3) {
            self.statement(1);
        }
        if result != Type::Void && (self.tame || self.dice.percent(90)) {
            let value = self.value(&result, 2);
            self.text.line(format!("return {value};"));
        }
        self.text.line("}");
        self.result = None;
        self.variables.truncate(known);
        self.helpers.push(Helper {
            name,
            parameters,
            result,
        });
    }

    /// Writes the kernel, and returns the types of its parameters after `o` and `x`.
    fn kernel(&mut self) -> Vec<Type> {
        let main = self.elements[0].clone();
        let second = if self.dice.percent(50) {
            main.clone()
        } else {
            self.element()
        };
        let mut parameters = vec![
            pointer_to(&main, Space::Global),
            pointer_to(&second, Space::Global),
        ];
        if self.favourite != Space::Global && self.favourite != Space::Private {
            parameters.push(pointer_to(&main, self.favourite));
        }
        let mut declared: Vec<String> = parameters
            .iter()
            .map(|ty| self.declare('b', ty, Space::Private))
            .collect();
        if self.images {
            declared.push("read_only image2d_t picture, write_only image2d_t canvas".into());
        }
        self.text.line(format!(
            "kernel void k(global ulong *out, global const long *x, {}) {{",
            declared.join(", ")
        ));
        self.text
            .line("global ulong *o = out + get_global_id(0) * SLOTS;");
        self.text.line("int l = get_local_id(0);");
        for _ in 0..if self.favourite == Space::Local {
            2
        } else {
            self.dice.below(2)
        } {
            let ty = if self.tame || self.dice.percent(80) {
                array_of(&self.element(), self.length)
            } else {
                self.holder()
            };
            let declaration = self.declare('t', &ty, Space::Local);
            self.text.line(declaration + ";");
        }
        if self.tame {
            self.fill_local_memory();
        }
        for _ in 0..if self.favourite == Space::Private {
            2
        } else {
            1
        } {
            self.define(&array_of(&main, self.length));
        }
        for _ in 0..self.dice.between(5, 9) {
            self.statement(0);
        }
        self.barrier();
        self.observe_arrays();
        self.text.line("}");
        parameters
    }

    fn fill_local_memory(&mut self) {
        for variable in self.variables.clone() {
            let element = match &variable.ty {
                Type::Array(element, _) if variable.space == Space::Local => element,
                Type::Pointer(element, Space::Local) => element,
                _ => continue,
            };
            let (declaration, value) = (
                self.declaration(element, Space::Private, "v"),
                self.initializer(element),
            );
            let (name, length) = (variable.text, self.length);
            self.text.line(format!("for (int i = l; i < {length}; i += {}) {{ {declaration} = {value}; {name}[i] = v; }}", self.items));
        }
        self.barrier();
    }

    fn index_for(&mut self, site: usize, wildness: usize) -> i128 {
        let Site {
            length,
            size,
            exact,
        } = self.sites[site];
        if !self.dice.percent(wildness) {
            return if exact {
                self.dice.below(length) as i128
            } else {
                (wildness > 0 && self.dice.percent(25)).into()
            };
        }
        let (n, size) = (length as i128, size as i128);
        if self.dice.percent(60) {
            let anywhere = self.dice.below(4 * length + 2) as i128;
            return self
                .dice
                .pick(&[-1, -1, -2, 1, n - 1, n - 1, n, n, n + 1, -n, anywhere]);
        }
        // Where an index, or the byte offset made from it, overflows some width.
        let edge = 1i128
            << self
                .dice
                .pick(&[8, 16, 31, 31, 32, 32, 40, 47, 48, 62, 63, 63, 64]);
        let edge = if self.dice.percent(50) {
            (edge + size - 1) / size
        } else {
            edge
        };
        self.dice.pick(&[1, 1, -1]) * edge + self.dice.pick(&[0, 0, 1, -1])
    }

    /// A launch in which `wildness` per cent of the indices are at an edge.
    fn launch(&mut self, parameters: &[Type], wildness: usize) -> Launch {
        let groups = if self.dice.percent(15) { 2 } else { 1 };
        let indices: Vec<i128> = (0..self.sites.len())
            .map(|site| self.index_for(site, wildness))
            .chain([0])
            .collect();
        let mut args = vec![
            table(
                Scalar::ULong,
                vec![0; (groups * self.items * self.slots).max(1)],
            ),
            table(Scalar::Long, indices),
        ];
        for (position, parameter) in parameters.iter().enumerate() {
            let Some((element, space)) = parameter.pointee() else {
                continue;
            };
            let ragged = self.dice.percent(wildness / 2);
            let bytes = self.length * element.size()
                - if ragged {
                    self.dice.between(1, element.size())
                } else {
                    0
                };
            let scalar = if element.is_arithmetic() {
                element.element()
            } else {
                Scalar::UChar
            };
            args.push(match space {
                Space::Local => Arg::Local(bytes),
                Space::Global if position > 0 && self.dice.percent(wildness / 3) => {
                    Arg::Alias { of: 2, bytes: None }
                }
                _ => self.dice.buffer(scalar, bytes),
            });
        }
        if self.images {
            let pixels = |first: u32| (first..first + 24).flat_map(u32::to_le_bytes).collect();
            args.extend([1, 101].map(|first| Arg::Image {
                channel: "UNSIGNED_INT32".into(),
                kind: "image",
                size: [3, 2, 1],
                contents: Contents::new(Scalar::UInt, pixels(first)),
            }));
        }
        grid(&[groups], &[self.items], args)
    }
}
