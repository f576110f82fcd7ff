//! Makes OpenCL C into C that lang-c parses, with every byte in its place.

use crate::reference::types::Type;
use crate::scalar::Scalar;
use lang_c::ast::TranslationUnit;
use lang_c::driver::{Config, Flavor, parse_preprocessed};
use lang_c::span::Span;

const QUALIFIERS: [&str; 7] = [
    "kernel",
    "global",
    "local",
    "constant",
    "private",
    "read_only",
    "write_only",
];
const DIRECTIVES: [&str; 7] = [
    "#ifdef POCL_DEVICE_ADDRESS_BITS",
    "#define image1d_buffer_t image1d_t",
    "#endif",
    "#pragma unroll",
    "#pragma clang loop ",
    "#pragma OPENCL ",
    "#undef ",
];

pub struct Parsed {
    pub unit: TranslationUnit,
    /// What lang-c read: declarations of OpenCL's types on the first line, then the source.
    text: String,
    line_starts: Vec<usize>,
    /// The lines on which kernels begin.
    kernels: Vec<usize>,
}

impl Parsed {
    pub fn text(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    pub fn is_kernel(&self, function: Span) -> bool {
        self.kernels.contains(&self.line(function.start))
    }

    /// The line of the source, counted from 1, that holds a position.
    pub fn line(&self, position: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= position)
    }
}

/// The size of a built-in type, or of one of the rewriter's views.
pub fn size_of(name: &str) -> Option<u64> {
    let name = name.trim_start_matches("_wcl_").split('_').next()?;
    match name.strip_prefix("bytes") {
        Some(size) => size.parse().ok(),
        None => Some(Type::named(name)?.size() as u64),
    }
}

fn type_declarations() -> String {
    let scalars = Scalar::INTEGERS
        .into_iter()
        .chain([Scalar::Half, Scalar::Float, Scalar::Double]);
    let vectors =
        scalars.flat_map(|scalar| [2, 3, 4, 8, 16].map(|lanes| format!("{scalar}{lanes}")));
    format!(
        "typedef int uchar, ushort, uint, ulong, half, size_t, image1d_t, image1d_buffer_t, image1d_array_t, \
         image2d_t, image2d_array_t, image3d_t, sampler_t, {};\n",
        vectors.collect::<Vec<_>>().join(", ")
    )
}

/// The length of the attribute that `text` begins with.
fn attribute_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ')' && depth == 0
    });
    end.map(|end| end + 1)
}

pub fn parse(source: &str) -> Result<Parsed, String> {
    let mut text = type_declarations();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let word = &rest[..rest
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(rest.len())];
        let blank = if first == '#' {
            let line = rest.lines().next().unwrap_or_default();
            if !DIRECTIVES.iter().any(|known| line.starts_with(known)) {
                return Err(format!("an unknown directive: {line}"));
            }
            Some(line.len())
        } else if rest.starts_with("/*") {
            rest.find("*/").map(|end| end + 2)
        } else if word == "__attribute__" {
            attribute_length(rest)
        } else {
            QUALIFIERS.contains(&word).then_some(word.len())
        };
        let (piece, after) = rest.split_at(blank.unwrap_or(word.len().max(first.len_utf8())));
        match blank {
            Some(_) => text.extend(
                piece
                    .bytes()
                    .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
            ),
            None => text.push_str(piece),
        }
        rest = after;
    }
    let line_starts = text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let config = Config {
        flavor: Flavor::StdC11,
        ..Config::default()
    };
    match parse_preprocessed(&config, text) {
        Ok(parse) => Ok(Parsed {
            unit: parse.unit,
            text: parse.source,
            line_starts,
            kernels: (1..)
                .zip(source.lines())
                .filter_map(|(number, line)| line.starts_with("kernel ").then_some(number))
                .collect(),
        }),
        Err(error) => {
            let line = source
                .lines()
                .nth(error.line.saturating_sub(2))
                .unwrap_or_default();
            Err(format!(
                "line {}: lang-c cannot parse it: {}",
                error.line - 1,
                line.trim()
            ))
        }
    }
}
