//! Local tiles that a work-group fills, or nearly fills, before it reads them.
//!
//! The rewriter need not zero a tile that it proves to be covered. Each filling idiom here comes
//! in its right form and with flaws that leave a gap, which must read as zero.

use super::{Dice, Text, grid, table, value};
use crate::case::{Arg, Launch};
use crate::scalar::Scalar;

const BARRIER: &str = "barrier(CLK_LOCAL_MEM_FENCE);";

struct Tile {
    width: usize,
    height: usize,
    /// Elements for each work-item.
    factor: usize,
    /// It is declared with two dimensions, and this many spare columns.
    spare_columns: Option<usize>,
    is_argument: bool,
    element: &'static str,
}

impl Tile {
    fn length(&self) -> usize {
        (self.width * self.factor + self.spare_columns.unwrap_or(0)) * self.height
    }
}

pub fn program(dice: &mut Dice) -> (String, Vec<Launch>) {
    let (width, height) = dice.pick(&[
        (4, 1),
        (4, 1),
        (8, 1),
        (8, 1),
        (4, 2),
        (3, 3),
        (4, 4),
        (64, 1),
        (8, 8),
    ]);
    let is_argument = dice.percent(30);
    let tile = Tile {
        width,
        height,
        factor: dice.pick(&[1, 1, 1, 2]),
        spare_columns: (height > 1 && !is_argument && dice.percent(70))
            .then(|| dice.pick(&[0, 0, 1])),
        is_argument,
        element: dice.word("uint | uint | uint | uchar | uint2"),
    };
    let source = source(dice, &tile);

    let other = dice.pick(&[
        [width - 1, height],
        [width, height + 1],
        [width + 1, height],
        [height, width],
        [width, 1],
    ]);
    let size = match tile.element {
        "uchar" => 1,
        "uint" => 4,
        _ => 8,
    };
    let launches = [
        [width, height],
        [width, height],
        [width, height],
        [width, height],
        other,
        other,
    ]
    .map(|local| {
        let items = 2 * local[0] * local[1];
        let n = dice.pick(&[
            0,
            1,
            2,
            width - 1,
            width,
            items - 1,
            items,
            items,
            tile.length(),
        ]);
        let mut args = vec![
            table(Scalar::UInt, vec![0; items]),
            dice.buffer(Scalar::UInt, 4 * items),
            value(Scalar::Int, n as i128),
        ];
        if is_argument {
            args.push(Arg::Local(
                size * (tile.length() + dice.pick(&[0, 1, 1, 2]) - 1),
            ));
        }
        grid(&[2, 1], &local, args)
    });
    (source, launches.into())
}

fn source(dice: &mut Dice, tile: &Tile) -> String {
    let Tile {
        width,
        height,
        factor,
        element,
        ..
    } = *tile;
    let mut text = Text::default();
    text.line(format!(
        "void put(local {element} *p, int i, uint v) {{ p[i] = v; }}"
    ));
    let argument = if tile.is_argument {
        format!(", local {element} *t")
    } else {
        String::new()
    };
    text.line(format!(
        "kernel void k(global uint *o, global const uint *in, int n{argument}) {{"
    ));
    match tile.spare_columns {
        _ if tile.is_argument => {}
        Some(spare) => text.line(format!(
            "local {element} t[{height}][{}];",
            width * factor + spare
        )),
        None => text.line(format!("local {element} t[{}];", tile.length())),
    }
    let id = dice.word("int | int | uint | size_t");
    text.line(format!("{id} x = get_local_id(0), y = get_local_id(1);"));
    let (row, all) = match dice.percent(50) {
        true => (width.to_string(), (width * height).to_string()),
        false => (
            "get_local_size(0)".into(),
            "get_local_size(0) * get_local_size(1)".into(),
        ),
    };
    text.line(format!(
        "{id} l = {}, w = {all};",
        if height == 1 && dice.percent(70) {
            "x".into()
        } else {
            format!("y * {row} + x")
        }
    ));
    text.line("int g = get_global_id(1) * get_global_size(0) + get_global_id(0);");
    text.line("uint s = 0;");
    let flawed = dice.percent(60);
    let flaw = if flawed {
        dice.pick(&[0, 1, 2, 2, 2, 3, 4, 5, 6, 7])
    } else {
        usize::MAX
    };
    if flaw == 0 {
        text.line(dice.word("if (g >= n) return; | if (x == 1) return;"));
    }
    let rounds = dice.percent(35);
    if rounds {
        text.line(format!(
            "for (int r = 0; r < {}; r++) {{",
            dice.word("2 | n % 3 | (n & 1) + 1")
        ));
    }
    if flaw == 1 {
        read(dice, tile, &mut text);
        text.line(BARRIER);
    }
    if flaw == 2 {
        let others = "g < n | x != 0 | get_group_id(0) == 0 | n > 1 | in[g] & 1 | y == 0";
        let first_few = format!("x <{{< | < | <=}}> <{{n | n | {width} - 1 | {width} - 2}}>");
        text.line(dice.choose(&format!("if (<{{<{{{others}}}> | {first_few}}}>) {{")));
    }
    fill(dice, tile, flaw, &mut text);
    if flaw == 2 {
        if dice.percent(40) {
            text.line("} else {");
            let flaw = dice.pick(&[0, 0, 5]);
            fill(dice, tile, flaw, &mut text);
        }
        text.line("}");
    }
    text.line(BARRIER);
    let reads_inside = !rounds || dice.percent(70);
    if reads_inside {
        read(dice, tile, &mut text);
    }
    if rounds {
        text.line(BARRIER);
        text.line("}");
    }
    if !reads_inside {
        read(dice, tile, &mut text);
    }
    // Leave the tile dirty for the next group, in a way that the compiler cannot drop.
    if dice.percent(50) {
        let lane = if element == "uint2" { ".y" } else { "" };
        text.line(BARRIER);
        text.line(format!(
            "if (l == 0) for (int i = 0; i < {}; i++) put((local {element} *)t, i, 77);",
            tile.length()
        ));
        text.line(BARRIER);
        text.line(format!("s += ((local {element} *)t)[n & 1]{lane};"));
    }
    text.line("o[g] = s;");
    text.line("}");
    text.text
}

/// Flaws 3 and 4 are in the value stored, and 5 to 7 in the elements reached.
fn fill(dice: &mut Dice, tile: &Tile, flaw: usize, text: &mut Text) {
    let (columns, length) = (tile.width * tile.factor, tile.length());
    let stored = dice.word("in[g] | in[g] + 1 | g < n ? in[g] : 5u");
    let store = match flaw {
        3 => format!(" += {stored};"),
        4 if tile.element == "uint2" => format!(".{} = {stored};", dice.word("x | y")),
        _ => format!(" = {stored};"),
    };
    let gap = (4..8).contains(&flaw);
    if tile.spare_columns.is_some() {
        for part in 0..tile.factor - usize::from(gap && tile.factor > 1 && dice.percent(50)) {
            let (row, column) = match gap {
                true => dice.pick(&[
                    ("x", "x"),
                    ("y", "y"),
                    ("x", "y"),
                    ("0", "x"),
                    ("y", "x / 2"),
                    ("y", "x + 1"),
                    ("y", "x"),
                ]),
                false => ("y", "x"),
            };
            let shift = if part == 0 {
                String::new()
            } else {
                format!(" + {}", columns / 2)
            };
            text.line(format!("t[{row}][{column}{shift}]{store}"));
        }
    } else if dice.percent(40) {
        let (start, test, step) = match gap {
            true => dice.pick(&[
                ("l + 1", "", "w"),
                ("l", " - 1", "w"),
                ("l", "", "w + 1"),
                ("l", "", "2 * w"),
                ("x", "", "w"),
                ("l", " && i < n", "w"),
            ]),
            false => ("l", "", "w"),
        };
        text.line(format!(
            "for (int i = {start}; i < {length}{test}; i += {step}) {{"
        ));
        if gap && dice.percent(30) {
            text.line(format!("if (i == n) {};", dice.word("break | continue")));
        }
        text.line(format!("t[i]{store}"));
        text.line("}");
    } else {
        let indices = match (tile.factor, gap) {
            (1, false) => "l | l | w - 1 - l",
            (1, true) => "l + 1 | l * 2 | l / 2 | l & 6 | x | x + y | l - 1 | w - l | l + n",
            (_, false) => "l, l + w | 2 * l, 2 * l + 1",
            (_, true) => "l, l + w + 1 | 2 * l, 2 * l + 2 | l, l + w - 1 | l | 2 * l, l + w",
        };
        for index in dice.word(indices).split(", ") {
            match flaw != 3 && dice.percent(20) {
                true => text.line(format!("put(t, {index}, {stored});")),
                false => text.line(format!("t[{index}]{store}")),
            }
        }
    }
}

fn read(dice: &mut Dice, tile: &Tile, text: &mut Text) {
    let (columns, length) = (tile.width * tile.factor, tile.length());
    let (count, element) = match tile.spare_columns {
        Some(spare) => {
            let row = if dice.percent(70) {
                columns
            } else {
                columns + spare
            };
            dice.pick(&[(row, "t[y][i]"), (tile.height, "t[i][x]"), (1, "t[x][y]")])
        }
        None => dice.pick(&[
            (length, "t[i]"),
            (length, "t[i]"),
            (2, "t[l + i]"),
            (1, "t[w - 1 - l]"),
            (1, "t[n]"),
            (1, "t[l]"),
        ]),
    };
    let sum = if tile.element == "uint2" {
        format!("{element}.x + 7 * {element}.y")
    } else {
        element.into()
    };
    text.line(format!(
        "for (int i = 0; i < {count}; i++) s = s * 3 + {sum};"
    ));
}
