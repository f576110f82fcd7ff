//! `--explain`, and the rules page that `--explain all` prints.

use webcl_validator::builtins::closest;
use webcl_validator::{Code, Severity};

const INTRODUCTION: &str = "\
# Rules

Each diagnostic has one of these codes. A code keeps its name and meaning, while the wording of messages
may change. `webcl-validate --explain CODE` prints one entry, and `--explain all` prints this page.
The tests run every example, with the options that its first line gives.
";

pub fn explain(name: &str) -> Result<String, String> {
    if name == "all" {
        return Ok(page());
    }
    // People paste `error[goto]` whole.
    let bare = name
        .trim_end_matches([']', ':'])
        .rsplit('[')
        .next()
        .unwrap_or(name);
    let bare = bare.to_ascii_lowercase().replace('_', "-");
    match Code::from_name(&bare) {
        Some(code) => Ok(format!(
            "{}[{code}]\n\n{}",
            code.severity(),
            code.explanation()
        )),
        None => Err(unknown(name, &bare)),
    }
}

/// The warning that an option or a configuration names.
pub fn warning(name: &str) -> Result<Code, String> {
    match Code::from_name(name) {
        Some(code) if code.severity() == Severity::Warning => Ok(code),
        Some(code) => Err(format!(
            "`{code}` is an error, and only a warning can be switched on or off"
        )),
        None => Err(unknown(name, name)),
    }
}

fn unknown(name: &str, bare: &str) -> String {
    let names = || Code::all().map(Code::as_str);
    let mut like: Vec<_> = names()
        .filter(|code| bare.len() > 2 && code.contains(bare))
        .collect();
    if like.is_empty() {
        like.extend(closest(bare, names()));
    }
    let hint = match like.is_empty() {
        true => "`--explain all` lists them".to_owned(),
        false => format!("did you mean `{}`?", like.join("` or `")),
    };
    format!("there is no code `{name}`; {hint}")
}

fn page() -> String {
    let codes: Vec<Code> = Code::all().collect();
    let mut page = format!("{INTRODUCTION}\n| Code | Severity | Meaning |\n|---|---|---|\n");
    for code in &codes {
        let summary = code.summary().replace('|', "\\|");
        let switch = if code.is_optional() {
            " with `-Wall`"
        } else {
            ""
        };
        page += &format!(
            "| [`{code}`](#{code}) | {}{switch} | {summary} |\n",
            code.severity()
        );
    }
    for topic in codes.chunk_by(|a, b| a.topic() == b.topic()) {
        page += &format!("\n## {}\n", topic[0].topic());
        for code in topic {
            page += &format!("\n### {code}\n\n{}", code.explanation());
        }
    }
    page
}
