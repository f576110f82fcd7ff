//! Launches for a program that comes without any, such as those in testdata/.
//!
//! Nothing is known of its results, so only canaries and Oclgrind judge it. It gets a loop budget,
//! since nothing says that it ends either.

use crate::case::{Arg, Case, Contents, IMAGE_KINDS, Launch, Original, Settings};
use crate::scalar::Scalar;
use crate::trial;
use webcl_rewriter::{AddressSpace, ArgInfo, ArgKind, KernelInfo};

/// Elements in each buffer, and the value of each scalar, in the launches of a kernel: roomy
/// buffers, short ones, and indices far away.
const LAUNCHES: [(usize, i128); 4] = [(3, 5), (256, 2), (9, -1), (7, 0x7fff_ffff)];

/// The settings that a first line of `// options: --std NAME -D NAME --enable EXT` asks for.
pub fn settings(source: &[u8]) -> Settings {
    let source = String::from_utf8_lossy(source);
    let options = source
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("// options:"));
    let words: Vec<&str> = options.unwrap_or_default().split_whitespace().collect();
    let values = |flag| -> Vec<String> {
        words
            .windows(2)
            .filter(|pair| pair[0] == flag)
            .map(|pair| pair[1].to_string())
            .collect()
    };
    Settings {
        profile: values("--std").pop(),
        extensions: values("--enable"),
        defines: values("-D"),
        ..Settings::default()
    }
}

/// One case for each kernel of a program.
pub fn cases(source: &[u8], settings: &Settings) -> Result<Vec<Case>, String> {
    let rewritten = trial::rewrite(source, settings).map_err(|refusal| refusal.to_string())?;
    let case = |kernel: &KernelInfo| Case {
        source: String::from_utf8_lossy(source).into(),
        settings: Settings {
            kernel: Some(kernel.name.clone()),
            loop_budget: Some(300),
            ..settings.clone()
        },
        launches: LAUNCHES
            .iter()
            .map(|&(length, value)| launch(kernel, length, value))
            .collect(),
    };
    Ok(rewritten.manifest().kernels.iter().map(case).collect())
}

fn launch(kernel: &KernelInfo, length: usize, value: i128) -> Launch {
    let local: Vec<usize> = kernel
        .required_group_size
        .unwrap_or([2, 2, 1])
        .map(|size| size as usize)
        .into();
    Launch {
        global: vec![2 * local[0], local[1], local[2]],
        local,
        offset: vec![0; 3],
        args: kernel
            .args
            .iter()
            .map(|arg| argument(arg, length, value))
            .collect(),
        original: Original::Faulty,
        status: Some("?".into()),
    }
}

fn argument(arg: &ArgInfo, length: usize, value: i128) -> Arg {
    let scalar = arg
        .element
        .and_then(|element| Scalar::named(element.scalar))
        .unwrap_or(Scalar::UChar);
    let filled = |scalar: Scalar, bytes: usize| {
        let bits = scalar.whole(value);
        scalar
            .bytes(bits)
            .collect::<Vec<u8>>()
            .repeat(bytes / scalar.size())
    };
    let unspecified = |element, before: Vec<u8>| Contents {
        element,
        after: vec![None; before.len()],
        before,
    };
    let size = arg.element_bytes as usize;
    match (arg.kind, arg.address_space) {
        (ArgKind::Pointer, AddressSpace::Local) => Arg::Local((size * length).min(4096)),
        (ArgKind::Pointer, _) => Arg::Buffer(unspecified(
            scalar,
            filled(scalar, (size * length).min(size.max(8192))),
        )),
        (ArgKind::Image, _) => {
            let named = IMAGE_KINDS
                .iter()
                .find(|it| arg.type_name == format!("{}_t", it.0));
            let &(kind, axes) = named.unwrap_or(&IMAGE_KINDS[0]);
            let size = [[6, 1, 1], [3, 2, 1], [3, 1, 2]][axes - 1];
            Arg::Image {
                channel: "FLOAT".into(),
                kind,
                size,
                contents: unspecified(Scalar::Float, filled(Scalar::Float, 96)),
            }
        }
        (ArgKind::Sampler, _) => Arg::Sampler(
            ["NORMALIZED_COORDS_FALSE", "ADDRESS_CLAMP", "FILTER_NEAREST"].map(String::from),
        ),
        _ => Arg::Value(scalar, filled(scalar, size)),
    }
}
