//! The kernels that people write, and that the rewriter is tuned for, at their real group sizes.
//!
//! Each body is a [template](super::template) in a file of its own. `$T` is the type of its data and
//! `$I` of its indices, `$W` and `$H` are the group's size, and `$tile` declares the local array `t`.

use super::template::fill;
use super::{Dice, Text, grid, parsed, table, value};
use crate::case::{Arg, Launch};
use crate::scalar::Scalar;

const LINES: &[&[usize]] = &[&[8], &[16], &[32], &[64], &[64], &[64], &[256], &[24], &[7]];
const SQUARES: &[&[usize]] = &[
    &[4, 4],
    &[4, 4],
    &[8, 8],
    &[8, 8],
    &[16, 16],
    &[8, 4],
    &[5, 3],
];

/// Bodies, with the group sizes that suit them.
const KINDS: [(&str, &[&[usize]]); 12] = [
    (include_str!("reduction.cl"), LINES),
    (include_str!("scan.cl"), LINES),
    (include_str!("sweeps.cl"), LINES),
    (include_str!("steps.cl"), LINES),
    (include_str!("histogram.cl"), LINES),
    (include_str!("search.cl"), LINES),
    (include_str!("sort.cl"), LINES),
    (include_str!("rows.cl"), LINES),
    (include_str!("rounds.cl"), LINES),
    (include_str!("product.cl"), SQUARES),
    (include_str!("transpose.cl"), SQUARES),
    (include_str!("halo.cl"), SQUARES),
];

pub fn program(dice: &mut Dice) -> (String, Vec<Launch>) {
    use Scalar::*;
    let (body, sizes) = dice.pick(&KINDS);
    let (local, element) = (
        dice.pick(sizes),
        dice.pick(&[Int, UInt, Long, Float, Float, Double]),
    );
    let (width, height) = (local[0], *local.get(1).unwrap_or(&1));
    let tile = match local {
        [_] => 2 * width,
        _ => (width + 2) * (height + 2),
    };
    let tile_is_argument = body.contains("$tile") && dice.percent(40);
    let (index, is_fixed) = (dice.word("int | int | uint | size_t"), dice.percent(50));
    let argument = if tile_is_argument {
        ", local $T *t"
    } else {
        ""
    };
    let template = format!(
        "kernel void k(global $T *o, global const $T *in, global const int *x, global int *y, int n, int m{argument}) {{\n{body}}}"
    );
    let mut text = Text::default();
    text.lines(&fill(&dice.choose(&template), |hole| match hole {
        "T" => element.to_string(),
        "I" => index.into(),
        "B" => "barrier(CLK_LOCAL_MEM_FENCE);".into(),
        "W" if !is_fixed => format!("({index})get_local_size(0)"),
        "H" if !is_fixed => format!("({index})get_local_size(1)"),
        "W" | "width" => width.to_string(),
        "H" | "height" => height.to_string(),
        "tile" if tile_is_argument => String::new(),
        "tile" => format!("local {element} t[{tile}];"),
        _ => panic!("nothing fills `${hole}`"),
    }));

    let groups = [
        if width * height > 64 {
            1
        } else {
            dice.between(2, 3)
        },
        1,
    ];
    let all = groups[0] * width * height;
    let room = 4 * all + 16;
    let mut numbers = |scalar, below| table(scalar, (0..room).map(|_| dice.below(below) as i128));
    let mut args = vec![
        numbers(element, 1),
        numbers(element, 9),
        numbers(Int, 16),
        numbers(Int, 4),
    ];
    args.extend([
        value(Int, (all - dice.pick(&[0, 0, 1, 3])) as i128),
        value(Int, dice.between(1, 3) as i128),
    ]);
    args.extend(tile_is_argument.then_some(Arg::Local(tile * element.size())));
    let launches = launches(dice, &text.text, grid(&groups, local, args));
    (text.text, launches)
}

/// The launch with each buffer exactly big enough, then with one too short, then with bad indices.
fn launches(dice: &mut Dice, source: &str, mut exact: Launch) -> Vec<Launch> {
    let Ok(prediction) = parsed(source).predict(&exact) else {
        return Vec::new();
    };
    let mut used = Vec::new();
    for (position, needed) in prediction.needed.into_iter().enumerate() {
        resize(&mut exact.args[position], needed.max(8));
        used.extend((needed > 8).then_some((position, needed)));
    }
    let mut short = exact.clone();
    if !used.is_empty() {
        let (position, needed) = dice.pick(&used);
        resize(&mut short.args[position], needed - dice.pick(&[1, 4, 8]));
    }
    let mut corrupt = exact.clone();
    let wild = [-1, 16, 1000, 1 << 30, i32::MAX.into()];
    let indices = (0..exact.size_of(2).unwrap_or(0) / 4).map(|_| match dice.percent(20) {
        true => dice.pick(&wild),
        false => dice.below(16) as i128,
    });
    corrupt.args[2] = table(Scalar::Int, indices);
    corrupt.args[4] = value(
        Scalar::Int,
        exact.global[0] as i128 + dice.pick(&[1, 9, -1000]),
    );
    vec![exact, short, corrupt]
}

/// Cuts the memory of an argument down to `size` bytes.
fn resize(arg: &mut Arg, size: usize) {
    match arg {
        Arg::Local(bytes) => *bytes = size,
        Arg::Buffer(contents) => {
            contents.before.truncate(size);
            contents.after.truncate(size);
        }
        _ => {}
    }
}
