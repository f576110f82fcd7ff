//! Joins the forms of a program into one source.
//!
//! A driver spends much of a build on its own headers and library, so one build of many forms costs
//! far less than many builds. The forms share nothing: each has its own copy of every function.

use std::collections::HashSet;

/// One source with all of `forms`, and what the kernel `entry` of each is called in it. The first
/// form keeps its names.
pub fn merge(forms: &[String], entry: &str) -> (String, Vec<String>) {
    let (mut merged, mut entries) = (String::new(), Vec::new());
    for (position, form) in forms.iter().enumerate() {
        let prefix = if position == 0 {
            String::new()
        } else {
            format!("form{position}_")
        };
        let names = declared(form);
        for token in tokens(form) {
            if names.contains(token) {
                merged += &prefix;
            }
            merged += token;
        }
        entries.push(prefix + entry);
    }
    (merged, entries)
}

/// Words, and single characters of any other kind.
pub(super) fn tokens(mut source: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = source.chars().next()?;
        let word = source.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (token, rest) = source.split_at(word.unwrap_or(source.len()).max(first.len_utf8()));
        source = rest;
        Some(token)
    })
}

/// The names that `source` declares at program scope.
fn declared(source: &str) -> HashSet<&str> {
    let code = source.lines().filter(|line| !line.starts_with('#'));
    let (mut names, mut last) = (HashSet::new(), None);
    let (mut depth, mut in_initialiser, mut in_attribute) = (0, false, false);
    for token in code.flat_map(tokens) {
        let is_name = token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if depth == 0 && !in_initialiser {
            match token {
                "__attribute__" => in_attribute = true,
                "(" if in_attribute => in_attribute = false,
                "(" | "[" | "{" | "=" | ";" => names.extend(last.take()),
                "struct" | "union" => last = None,
                _ if is_name => last = Some(token),
                _ => {}
            }
        }
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "=" | ";" if depth == 0 => in_initialiser = token == "=",
            _ => {}
        }
    }
    names
}

#[test]
fn only_what_a_form_declares_is_renamed() {
    let form = "typedef struct __attribute__((packed)) { uint v; } T;\nconstant int c[1] = {INT_MAX};\n\
        #undef k\nkernel void k(global T *p) { p->v = min(c[0], 1); }\n";
    let renamed = "typedef struct __attribute__((packed)) { uint v; } form1_T;\nconstant int form1_c[1] = {INT_MAX};\n\
        #undef form1_k\nkernel void form1_k(global form1_T *p) { p->v = min(form1_c[0], 1); }\n";
    assert_eq!(
        merge(&[form.into(), form.into()], "k"),
        (
            format!("{form}{renamed}"),
            vec!["k".into(), "form1_k".into()]
        )
    );
}
