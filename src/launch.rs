//! The launch that `--explain-checks` is asked about.

use webcl_rewriter::{Arg, ArgInfo, ArgKind, Explanation, KernelInfo, Launch, Rewritten};
use webcl_validator::builtins::closest;

/// OpenCL's channel types, which it numbers in this order.
const CHANNEL_TYPES: &str = "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 \
    UNORM_INT_101010 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT";
const FIRST_CHANNEL_TYPE: u32 = 0x10D0;

#[derive(clap::Args)]
#[command(next_help_heading = "A launch for --explain-checks")]
pub struct LaunchArgs {
    /// Work-items in each dimension, such as 1024 or 640x480
    #[arg(long, alias = "global-size", value_name = "SIZE", value_parser = extents::<1>, requires = "explain_checks")]
    global: Option<[u64; 3]>,

    /// Work-items of a group, unless the driver is to choose
    #[arg(long, alias = "local-size", value_name = "SIZE", value_parser = extents::<1>, requires = "global")]
    local: Option<[u64; 3]>,

    /// The first global id in each dimension
    #[arg(long, value_name = "SIZE", value_parser = extents::<0>, requires = "global")]
    offset: Option<[u64; 3]>,

    /// An integer (n=100), memory in elements or bytes (a=1024, a=4096B), or an image (in=640x480:FLOAT)
    #[arg(long = "arg", value_name = "NAME=VALUE", requires = "global")]
    args: Vec<String>,

    /// The kernel, if the program has several
    #[arg(long, value_name = "NAME", requires = "global")]
    kernel: Option<String>,
}

/// Up to three numbers, each `LEAST` or more. Those left out are `LEAST`.
fn extents<const LEAST: u64>(text: &str) -> Result<[u64; 3], String> {
    let mut all = [LEAST; 3];
    for (index, word) in text.split(['x', ',']).enumerate() {
        let number = word.trim().parse().ok().filter(|&number| number >= LEAST);
        let (slot, number) = all.get_mut(index).zip(number).ok_or_else(|| {
            format!("expected up to three numbers of {LEAST} or more, such as `640x480`")
        })?;
        *slot = number;
    }
    Ok(all)
}

impl LaunchArgs {
    /// `None` if no launch is described.
    pub fn explain(&self, rewritten: &Rewritten) -> Result<Option<Explanation>, String> {
        let Some(global) = self.global else {
            return Ok(None);
        };
        let kernels = &rewritten.manifest().kernels;
        let names: Vec<&str> = kernels.iter().map(|kernel| &*kernel.name).collect();
        let position = match &self.kernel {
            Some(name) => find("the program has no kernel", name, &names)?,
            None if kernels.len() == 1 => 0,
            None if kernels.is_empty() => {
                return Err("the program has no kernel to launch".to_owned());
            }
            None => {
                return Err(format!(
                    "name one of `{}` with `--kernel`",
                    names.join("`, `")
                ));
            }
        };
        let kernel = &kernels[position];
        let required = kernel.required_group_size.map(|sizes| sizes.map(u64::from));
        let local = self.local.or(required);
        if let Some([x, y, z]) = required.filter(|_| local != required) {
            return Err(format!("`{}` requires groups of {x}x{y}x{z}", kernel.name));
        } else if local.is_some_and(|local| (0..3).any(|at| !global[at].is_multiple_of(local[at])))
        {
            return Err("the size of a group must divide `--global`".to_owned());
        }
        let args = self.values(kernel)?;
        let launch = Launch::new(&args, global)
            .local_size(local)
            .offset(self.offset.unwrap_or_default());
        Ok(rewritten.explain(position, &launch))
    }

    fn values(&self, kernel: &KernelInfo) -> Result<Vec<Arg>, String> {
        let names: Vec<&str> = kernel.args.iter().map(|arg| &*arg.name).collect();
        let mut values = vec![Arg::Other; names.len()];
        for given in &self.args {
            let (name, text) = given
                .split_once('=')
                .ok_or_else(|| format!("`--arg {given}` needs the form NAME=VALUE"))?;
            let position = find(&format!("`{}` has no parameter", kernel.name), name, &names)?;
            values[position] = value(&kernel.args[position], text)
                .map_err(|wanted| format!("in `--arg {given}`: expected {wanted}"))?;
        }
        // A host always knows these, so without them the answer would be that of no real launch.
        let is_needed = |arg: &ArgInfo| {
            matches!(arg.kind, ArgKind::Pointer | ArgKind::Image) || integer_range(arg).is_some()
        };
        let missing = kernel
            .args
            .iter()
            .zip(&values)
            .filter(|&(arg, &value)| is_needed(arg) && value == Arg::Other);
        let missing: Vec<String> = missing
            .map(|(arg, _)| format!("--arg {}=..", arg.name))
            .collect();
        match missing.is_empty() {
            true => Ok(values),
            false => Err(format!(
                "a launch of `{}` also needs `{}`",
                kernel.name,
                missing.join(" ")
            )),
        }
    }
}

fn find(absence: &str, name: &str, names: &[&str]) -> Result<usize, String> {
    names
        .iter()
        .position(|&known| known == name)
        .ok_or_else(|| match closest(name, names.iter().copied()) {
            Some(near) => format!("{absence} `{name}`; did you mean `{near}`?"),
            None => format!("{absence} `{name}`, only `{}`", names.join("`, `")),
        })
}

fn integer_range(arg: &ArgInfo) -> Option<std::ops::RangeInclusive<i128>> {
    let element = arg
        .element
        .filter(|element| arg.kind == ArgKind::Value && element.lanes == 1)?;
    let bits = 8 * arg.element_bytes;
    match element.scalar {
        "half" | "float" | "double" => None,
        name if name.starts_with('u') => Some(0..=(1 << bits) - 1),
        _ => Some(-(1 << (bits - 1))..=(1 << (bits - 1)) - 1),
    }
}

/// Fails with what was expected.
fn value(arg: &ArgInfo, text: &str) -> Result<Arg, String> {
    match (arg.kind, integer_range(arg)) {
        (_, Some(range)) => {
            let number = text.parse().ok().filter(|number| range.contains(number));
            number
                .map(|number| Arg::Integer(number as u64))
                .ok_or_else(|| format!("an integer from {} to {}", range.start(), range.end()))
        }
        (ArgKind::Pointer, _) => {
            let (count, unit) = text
                .strip_suffix('B')
                .map_or((text, arg.element_bytes), |bytes| (bytes, 1));
            let bytes = count
                .parse()
                .ok()
                .and_then(|count: u64| count.checked_mul(unit));
            bytes
                .map(Arg::Memory)
                .ok_or_else(|| "a number of elements, or of bytes as in `4096B`".to_owned())
        }
        (ArgKind::Image, _) => {
            let image = text.split_once(':').and_then(|(size, channels)| {
                let [width, height, _] = extents::<1>(size).ok()?;
                let position = CHANNEL_TYPES
                    .split_whitespace()
                    .position(|name| name == channels.trim_start_matches("CL_"))?;
                Some(Arg::Image {
                    width,
                    height,
                    channel_type: FIRST_CHANNEL_TYPE + position as u32,
                })
            });
            image
                .ok_or_else(|| "a size and a channel type, such as `640x480:UNORM_INT8`".to_owned())
        }
        // No guard depends on it.
        _ => Ok(Arg::Other),
    }
}
