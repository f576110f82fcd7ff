//! Puts the API's script before a page's or a worker's own. No line is added, so errors keep their numbers.

pub type Inject = fn(&[u8]) -> Vec<u8>;

const TAG: &str = r#"<script src="/.webcl/webcl.js" data-injected=""></script>"#;

/// A module has no `importScripts`, and must import the script itself.
const IMPORT: &str = r#";try{importScripts("/.webcl/webcl.js")}catch{};"#;

/// After the doctype, which must come first to have its effect.
pub fn html(page: &[u8]) -> Vec<u8> {
    insert(page, TAG, |text| {
        let rest = skip(text, &[("<!--", "-->"), ("<?", ">")]);
        after(rest, "<!doctype", ">").unwrap_or(text)
    })
}

/// Inside the root element.
pub fn xhtml(page: &[u8]) -> Vec<u8> {
    insert(page, TAG, |text| {
        let rest = skip(text, &[("<!--", "-->"), ("<?", ">"), ("<!", ">")]);
        after(rest, "<", ">").unwrap_or(text)
    })
}

/// After `"use strict"`, which must come first to have its effect.
pub fn worker(script: &[u8]) -> Vec<u8> {
    insert(script, IMPORT, |text| {
        let rest = skip(text, &[("/*", "*/"), ("//", "\n"), ("#!", "\n")]);
        let mut directives = ["\"use strict\"", "'use strict'"].into_iter();
        let strict = directives.find_map(|directive| rest.strip_prefix(directive.as_bytes()));
        strict.unwrap_or(rest)
    })
}

/// What follows a stretch from `open` to `close`, if `text` starts with one.
fn after<'a>(text: &'a [u8], open: &str, close: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(open.len())?;
    start.eq_ignore_ascii_case(open.as_bytes()).then_some(())?;
    let mut windows = rest.windows(close.len());
    let end = windows.position(|window| window == close.as_bytes())?;
    Some(&rest[end + close.len()..])
}

/// What follows any white space and `comments`.
fn skip<'a>(mut text: &'a [u8], comments: &[(&str, &str)]) -> &'a [u8] {
    loop {
        text = text.trim_ascii_start();
        match (comments.iter()).find_map(|(open, close)| after(text, open, close)) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// Inserts `addition`, in the file's own encoding, before the rest of the text that `find` gives.
/// `find` sees one byte for each code unit, which is enough to tell ASCII apart.
fn insert(file: &[u8], addition: &str, find: fn(&[u8]) -> &[u8]) -> Vec<u8> {
    // The bytes in the byte order mark and in a code unit, and which of those is the lowest.
    let (mark, width, low) = match file {
        [0xEF, 0xBB, 0xBF, ..] => (3, 1, 0),
        [0xFF, 0xFE, ..] => (2, 2, 0),
        [0xFE, 0xFF, ..] => (2, 2, 1),
        _ => (0, 1, 0),
    };
    let narrow = |unit: &[u8]| match width == 1 || unit[1 - low] == 0 {
        true => unit[low],
        false => 0xFF,
    };
    let text: Vec<u8> = file[mark..].chunks_exact(width).map(narrow).collect();
    let (before, rest) = file.split_at(mark + (text.len() - find(&text).len()) * width);
    let widen = |byte| (0..width).map(move |at| if at == low { byte } else { 0 });
    let addition: Vec<u8> = addition.bytes().flat_map(widen).collect();
    [before, &addition, rest].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In each case, `@` is where the addition belongs.
    fn check(inject: Inject, addition: &str, cases: &[&str]) {
        let encodings: [fn(&str) -> Vec<u8>; 4] = [
            |text| text.into(),
            |text| format!("\u{FEFF}{text}").into(),
            |text| utf16(text).flat_map(u16::to_le_bytes).collect(),
            |text| utf16(text).flat_map(u16::to_be_bytes).collect(),
        ];
        for (case, encode) in cases.iter().flat_map(|case| encodings.map(|it| (case, it))) {
            let wanted = encode(&case.replace('@', addition));
            assert_eq!(inject(&encode(&case.replace('@', ""))), wanted, "{case}");
        }
    }

    fn utf16(text: &str) -> impl Iterator<Item = u16> {
        [0xFEFF].into_iter().chain(text.encode_utf16())
    }

    #[test]
    fn a_page_keeps_its_doctype_first() {
        let cases = [
            "@",
            "@<script>first()</script><!DOCTYPE html>",
            "<!DOCTYPE html>@\r\n<html lang=fi>",
            "\n<!-- <head> \u{13E} --> <!--b-->\n<!doctype \u{13E} html>@<p>",
            "<?xml version='1.0'?>\n<!DOCTYPE html PUBLIC \"x\">@<html>",
            "@<!-- never closed <!DOCTYPE html>",
        ];
        check(html, TAG, &cases);
        let case = "<?xml version='1.0'?><!DOCTYPE html><!-- > --><html xmlns='x'>@<head/></html>";
        check(xhtml, TAG, &[case]);
    }

    #[test]
    fn a_worker_stays_strict() {
        let cases = [
            "@onmessage = f",
            "#!/bin/js\n/* a */ // b\n'use strict'@\nf()",
            "\"use strict\"@;",
            "@// no end of line",
        ];
        check(worker, IMPORT, &cases);
    }
}
