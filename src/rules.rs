//! `--explain`, and the rules page that `--explain all` prints.

use webcl_validator::Code;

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
        None => {
            let like = Code::all().filter(|code| bare.len() > 2 && code.as_str().contains(&bare));
            let hint = match like.map(|code| format!("`{code}`")).collect::<Vec<_>>() {
                like if like.is_empty() => "`--explain all` lists them".to_owned(),
                like => format!("did you mean {}?", like.join(" or ")),
            };
            Err(format!("there is no code `{name}`; {hint}"))
        }
    }
}

fn page() -> String {
    let codes: Vec<Code> = Code::all().collect();
    let mut page = format!("{INTRODUCTION}\n| Code | Severity | Meaning |\n|---|---|---|\n");
    for code in &codes {
        let summary = code.summary().replace('|', "\\|");
        page += &format!(
            "| [`{code}`](#{code}) | {} | {summary} |\n",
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
