//! Guesses at the built-in that an unknown name was meant to be.

use super::conversion::{Conversion, ELEMENTS, NotConversion, WIDTHS};
use super::table;

/// Names from C, CUDA and the shading languages, with what OpenCL C has for them.
const FOREIGN: &[(&str, &str)] = &[
    ("__syncthreads", "barrier"),
    ("__threadfence", "mem_fence"),
    ("__fdividef", "native_divide"),
    ("__float_as_int", "as_int"),
    ("__int_as_float", "as_float"),
    ("atomicCAS", "atomic_cmpxchg"),
    ("atomicExch", "atomic_xchg"),
    ("floatBitsToInt", "as_int"),
    ("frac", "fract"),
    ("intBitsToFloat", "as_float"),
    ("inversesqrt", "rsqrt"),
    ("labs", "abs"),
    ("lerp", "mix"),
    ("ln", "log"),
    ("mod", "fmod"),
    ("saturate", "clamp"),
    ("tex2D", "read_imagef"),
    ("texture2D", "read_imagef"),
];

/// The longest name for which a spelling is looked for.
const MAX_LENGTH: usize = 64;

/// The built-in that `name` probably means.
pub(crate) fn suggest(name: &str) -> Option<String> {
    if let Some((_, ours)) = FOREIGN.iter().find(|(theirs, _)| *theirs == name) {
        return Some((*ours).into());
    }
    // `sqrtf`, `__expf`, `__mul24`.
    let bare = name.trim_start_matches('_');
    let stems = [Some(bare), bare.strip_suffix('f')];
    if let Some(function) = stems.into_iter().flatten().find_map(table::find) {
        return Some(function.name.into());
    }
    if let Err(NotConversion(Some(meant))) = Conversion::parse(name) {
        return Some(meant.name());
    }
    let mut conversions = Vec::new();
    if name.starts_with("as") || name.starts_with("con") {
        for element in ELEMENTS {
            for (width, _) in WIDTHS {
                let target = element.name();
                conversions.push(format!("as_{target}{width}"));
                conversions.push(format!("convert_{target}{width}"));
                if !element.is_float() {
                    conversions.push(format!("convert_{target}{width}_sat"));
                }
            }
        }
    }
    let functions = table::FUNCTIONS.iter().map(|function| function.name);
    closest(
        name,
        functions.chain(conversions.iter().map(String::as_str)),
    )
    .map(String::from)
}

/// The first of the candidates that are fewest slips away from `name`, if that is few enough for
/// its length. Case is ignored, and swapping two neighbours is one slip.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > MAX_LENGTH {
        return None;
    }
    let (allowed, lower) = ((name.len() / 3).min(3), name.to_ascii_lowercase());
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| {
            (
                strsim::osa_distance(&lower, &candidate.to_ascii_lowercase()),
                candidate,
            )
        })
        .filter(|&(slips, _)| slips <= allowed)
        .min_by_key(|&(slips, _)| slips)
        .map(|(_, candidate)| candidate)
}
