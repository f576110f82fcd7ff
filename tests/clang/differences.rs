//! The list of differences, read from the manual so that there is only one.

use webcl_validator::Profile;

const PAGE: &str = include_str!("../../docs/clang-differences.md");

#[derive(Clone, Copy, Debug)]
pub enum Side {
    WeRefuse,
    ClangRefuses,
    Type,
}

/// What is in code quotes in the first column of the table under a heading.
fn keys(heading: &str) -> impl Iterator<Item = &'static str> + use<> {
    let (_, rest) = PAGE
        .split_once(&format!("\n## {heading}\n"))
        .expect(heading);
    let section = rest.split("\n## ").next().unwrap_or(rest);
    let cells = section
        .lines()
        .filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2))
}

/// The entry for an error that only one side gives. In an entry, `...` stands for any text, and
/// one of ours starts with the code.
pub fn find(profile: Profile, side: Side, reason: &str, input: &str) -> Option<&'static str> {
    let heading = match side {
        Side::WeRefuse => "Only we refuse",
        Side::ClangRefuses => "Only clang refuses",
        Side::Type => "Types",
    };
    let own = match (profile, side) {
        (Profile::WebCl, Side::WeRefuse) => Some("Only WebCL refuses"),
        (Profile::OpenCl12, Side::Type) => Some("Types in OpenCL C 1.2"),
        _ => None,
    };
    keys(heading)
        .chain(own.into_iter().flat_map(keys))
        .find(|key| match (key.strip_prefix("in "), side) {
            (Some(fragment), _) => is_in(fragment, input),
            (None, Side::WeRefuse) => {
                let (code, words) = key.split_once(": ").unwrap_or((key, ""));
                let message = reason.strip_prefix(&format!("[{code}]"));
                message.is_some_and(|message| is_in(words, message))
            }
            (None, _) => is_in(key, reason),
        })
}

fn is_in(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split("...").map(str::trim);
    let rest = parts.try_fold(text, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some()
}

/// What makes clang as strict or as lenient as we are about what it can merely warn of.
pub fn clang_options() -> impl Iterator<Item = &'static str> {
    keys("Options for clang")
}

/// Whether only one side declares this overload.
pub fn is_one_sided(prototype: &str) -> bool {
    keys("Built-in functions").any(|key| is_in(key, prototype))
}
