//! Programs aimed at the range analysis.
//!
//! Each buffer is reached from one place in the program, so that each proof has an edge of its own.
//! The interpreter finds that edge for a choice of arguments: the program is then launched with the
//! buffer exactly big enough, and one element short. A wrong proof shows as a stray access.

mod index;
mod probes;
mod statement;

use super::{Dice, Text, grid, parsed, table, value};
use crate::case::{Arg, Launch, Original};
use crate::scalar::Scalar;
use index::Term;

/// Elements in a buffer whose edge is not yet known.
const ROOMY: usize = 96;
/// The position of the first buffer that is indexed, after `o`, `x` and the scalars.
const FIRST_BUFFER: usize = 6;

#[derive(Clone)]
struct Buffer {
    name: String,
    space: &'static str,
    element: Scalar,
    lanes: usize,
    written: bool,
}

impl Buffer {
    fn pointer_type(&self) -> String {
        let lanes = if self.lanes > 1 {
            self.lanes.to_string()
        } else {
            String::new()
        };
        format!("{} {}{lanes} *", self.space, self.element)
    }

    fn element_size(&self) -> usize {
        self.element.size() * self.lanes
    }
}

struct Writer<'d> {
    dice: &'d mut Dice,
    text: Text,
    /// Helper functions, which go before the kernel.
    helpers: Text,
    /// The integers in scope, the newest last.
    terms: Vec<Term>,
    names: usize,
    dimensions: usize,
    /// One loop or test, one simple index and many launches: the analysis proves much of such a
    /// program, so a flaw in it has the best chance to show.
    plain: bool,
    /// All launches have a global offset, or none has: PoCL compiles a kernel once for each kind.
    has_offsets: bool,
    /// The types of the scalar parameters `n`, `m`, `u` and `w`.
    scalars: [Scalar; 4],
}

pub fn program(dice: &mut Dice) -> (String, Vec<Launch>) {
    let plain = dice.percent(60);
    let probes = if plain && dice.percent(50) { 3 } else { 0 };
    let buffers: Vec<Buffer> = (0..if plain {
        probes.max(1)
    } else {
        dice.between(1, 2)
    })
        .map(|number| {
            let written = dice.percent(50);
            let (element, lanes) = dice.pick(&[
                (Scalar::Int, 1),
                (Scalar::Int, 1),
                (Scalar::UChar, 1),
                (Scalar::Long, 1),
                (Scalar::Int, 4),
            ]);
            let space = if written {
                "global"
            } else {
                dice.word("global const | global const | constant")
            };
            Buffer {
                name: format!("b{number}"),
                space,
                element,
                lanes,
                written,
            }
        })
        .collect();
    let last = dice.pick(&[Scalar::Long, Scalar::ULong, Scalar::Short, Scalar::UChar]);
    let scalars = [Scalar::Int, Scalar::Int, Scalar::UInt, last];
    let local = if plain {
        &[1]
    } else {
        dice.pick(&[&[4][..], &[4], &[3], &[2, 2], &[3, 2]])
    };
    let (text, helpers) = (Text::default(), Text::default());
    let mut writer = Writer {
        has_offsets: dice.percent(35),
        dice,
        text,
        helpers,
        terms: Vec::new(),
        names: 0,
        dimensions: local.len(),
        plain,
        scalars,
    };
    writer.kernel(&buffers, probes > 0);
    let source = writer.helpers.text.clone() + &writer.text.text;
    let launches = writer.launches(&source, &buffers, local);
    (source, launches)
}

impl Writer<'_> {
    fn kernel(&mut self, buffers: &[Buffer], has_probes: bool) {
        let scalars = ["n", "m", "u", "w"].into_iter().zip(self.scalars);
        self.terms = scalars
            .map(|(name, scalar)| Term::new(name, scalar))
            .collect();
        let parameters = self
            .terms
            .iter()
            .map(|term| format!("{} {}", term.scalar, term.text));
        let pointers = buffers
            .iter()
            .map(|buffer| format!("{}{}", buffer.pointer_type(), buffer.name));
        let parameters = parameters.chain(pointers).collect::<Vec<_>>().join(", ");
        self.text.line(format!(
            "kernel void k(global uint *o, global const int *x, {parameters}) {{"
        ));
        self.text.line("size_t me = get_global_id(0) - get_global_offset(0) + get_global_size(0) * get_global_id(1);");
        self.text.line("uint s = 0, fuel = 0;");
        for dimension in (0..self.dimensions).rev() {
            let scalar = self.dice.pick(&[
                Scalar::Int,
                Scalar::Int,
                Scalar::UInt,
                Scalar::ULong,
                Scalar::Long,
            ]);
            self.declare(scalar, &format!("get_global_id({dimension})"));
        }
        while !self.plain && self.dice.percent(40) {
            self.ragged_edge();
        }
        for buffer in buffers {
            let depth = self.dice.between(1, 3);
            if has_probes {
                self.probe(buffer)
            } else if self.plain {
                self.approach_plainly(buffer)
            } else {
                self.approach(buffer, depth)
            }
        }
        self.text.line("o[me] += s;");
        self.text.line("}");
    }

    /// Sends some work-items away at the start, by tests that may become the bounds of group loops.
    fn ragged_edge(&mut self) {
        let [first, second] = [(); 2].map(|()| {
            let ids = &self.terms[self.scalars.len()..];
            let id = &ids[self.dice.below(ids.len())].text;
            let id = self
                .dice
                .word("@ | @ | (@ + 1) | (2 + @) | (uint)@ | (long)@ | (uchar)@ | (@ + u)")
                .replace('@', id);
            let limit = self.dice.word("n | m | u | w | n + 3 | n * m | 2 | 5u");
            match self.dice.word(">= | >= | > | > | < | <= | == | !=") {
                op if self.dice.percent(70) => format!("{id} {op} {limit}"),
                op => format!("!({limit} {op} {id})"),
            }
        });
        self.text.line(match self.dice.below(4) {
            0 => format!("if ({first} || {second}) return;"),
            1 => format!("if ({first} && {second}) return;"),
            _ => format!("if ({first}) return;"),
        });
    }

    fn argument(&mut self, scalar: Scalar, extreme: bool) -> Arg {
        let (least, greatest) = scalar.range();
        let edges = [
            least,
            least + 1,
            greatest,
            greatest - 1,
            greatest - 3,
            greatest / 2 + 1,
            -1,
            -2,
            -5,
            0,
            1 << 16,
            1 << 24,
            1 << 30,
            1 << 31,
            (1 << 32) + 1,
            255,
            256,
        ];
        let chosen = if extreme && self.dice.percent(45) {
            self.dice.pick(&edges)
        } else {
            self.dice.below(10) as i128
        };
        value(scalar, chosen)
    }

    /// A launch with roomy buffers.
    fn candidate(&mut self, buffers: &[Buffer], local: &[usize], extreme: bool) -> Launch {
        let groups = [self.dice.between(1, if self.plain { 2 } else { 3 }), 1];
        let items = groups[0] * local.iter().product::<usize>();
        let loaded: Vec<i128> = (0..8)
            .map(|_| self.dice.below(9) as i128 - i128::from(extreme))
            .collect();
        let mut args = vec![
            table(Scalar::UInt, vec![0; items]),
            table(Scalar::Int, loaded),
        ];
        // A counter wraps in a few steps only if its start and its limit are both near the edge.
        let edge = self
            .dice
            .pick(&[0, 0, 0, 1 << 7, 1 << 8, 1 << 15, 1 << 31, 1 << 31, 1 << 32]);
        let together = extreme && self.dice.percent(60);
        args.extend(
            self.scalars
                .map(|scalar| match together && self.dice.percent(75) {
                    true => value(
                        scalar,
                        edge + self.dice.pick(&[-6, -4, -3, -2, -1, -1, 0, 1, 3]),
                    ),
                    false => self.argument(scalar, extreme && !together),
                }),
        );
        args.extend(buffers.iter().map(|buffer| {
            self.dice
                .buffer(buffer.element, ROOMY * buffer.element_size())
        }));
        let mut launch = grid(&groups, local, args);
        if self.has_offsets {
            let far = [
                (1 << 31) - 20,
                (1 << 31) - 2,
                (1 << 32) - 2,
                1 << 32,
                254,
                1 << 16,
                1 << 20,
            ];
            launch.offset[0] = if extreme && self.dice.percent(50) {
                self.dice.pick(&far)
            } else {
                self.dice.between(1, 5)
            };
        }
        launch
    }

    /// Launches on both sides of each buffer's edge. Those that stray come first, since only they
    /// can expose a wrong proof, and the number of variants built is limited.
    fn launches(&mut self, source: &str, buffers: &[Buffer], local: &[usize]) -> Vec<Launch> {
        let reference = parsed(source);
        let (mut straying, mut fitting) = (Vec::new(), Vec::new());
        let mut reached = false;
        for attempt in 0..if self.plain { 30 / buffers.len() } else { 9 } {
            let roomy = self.candidate(buffers, local, attempt % 3 != 0);
            let Ok(prediction) = reference.predict(&roomy) else {
                continue;
            };
            let mut exact = roomy.clone();
            for (index, buffer) in (FIRST_BUFFER..).zip(buffers) {
                let needed = prediction.needed[index];
                reached |= needed > 0;
                exact.args[index] = self.dice.buffer(buffer.element, needed.max(1));
                if needed > 1 && (self.plain || attempt % 3 != 2) {
                    let by = if needed > buffer.element_size() && self.dice.percent(80) {
                        buffer.element_size()
                    } else {
                        1
                    };
                    let mut short = roomy.clone();
                    short.args[index] = self.dice.buffer(buffer.element, needed - by);
                    straying.push(short);
                }
            }
            if prediction.launch.original != Original::Same {
                straying.push(roomy);
            }
            if attempt % 3 == 0 && attempt < 9 {
                fitting.push(exact);
            }
        }
        straying.append(&mut fitting);
        if reached { straying } else { Vec::new() }
    }
}
