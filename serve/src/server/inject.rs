//! Puts the API's script before a page's or a worker's own. No line is added, so errors keep their numbers.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const SCRIPT: &str = "/.webcl/webcl.js";
const TAG: &str = r#"<script src="/.webcl/webcl.js" data-injected="" xmlns="http://www.w3.org/1999/xhtml"></script>"#;

/// After the doctype, which must come first to have its effect. In HTML it ends at any `>`.
pub fn html(page: &[u8]) -> Vec<u8> {
    insert(page, |text| {
        let mut rest = text.trim_ascii_start();
        while let Some(next) = after(rest, "<!--", "-->").or_else(|| after(rest, "<?", ">")) {
            rest = next.trim_ascii_start();
        }
        after(rest, "<!doctype", ">").or(Some(text))
    })
}

/// Inside the root element. A document whose root is empty has no script that could need it.
pub fn xhtml(page: &[u8]) -> Vec<u8> {
    insert(page, |mut text| {
        loop {
            text = &text[text.iter().position(|&byte| byte == b'<')?..];
            text = match text {
                [_, b'!', b'-', b'-', ..] => after(text, "<!--", "-->")?,
                [_, b'?', ..] => after(text, "<?", "?>")?,
                // A doctype's own declarations, which follow a `[`, are passed one by one.
                [_, b'!', ..] => &text[unquoted(text, b"[>")?..],
                _ => {
                    let end = unquoted(text, b">")?;
                    return (text[end - 1] != b'/').then_some(&text[end + 1..]);
                }
            };
        }
    })
}

/// A script that loads the API, and then the worker at `url`. They cannot be one script, since
/// the worker's declarations would take effect before the API's first line.
///
/// The request does not say whether it is for a module, so this is both kinds. To a classic script
/// `await` is a name, which is divided by 1, and the imports are in a comment. To a module `/1/` is
/// a pattern, and the last call is in a comment. The `#` makes the worker another module than this.
pub fn worker(url: &str) -> String {
    const IN_STRING: &AsciiSet = &CONTROLS.add(b'"').add(b'\\').add(b'*');
    let url = utf8_percent_encode(url, IN_STRING);
    format!(
        "0 && await /1/* 1; import \"{SCRIPT}\"; export * from \"{url}#\"; \
         // */; importScripts(\"{SCRIPT}\", location.href);\n"
    )
}

/// What follows a stretch from `open` to `close`, if `text` starts with one.
fn after<'a>(text: &'a [u8], open: &str, close: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(open.len())?;
    start.eq_ignore_ascii_case(open.as_bytes()).then_some(())?;
    let mut windows = rest.windows(close.len());
    let end = windows.position(|window| window == close.as_bytes())?;
    Some(&rest[end + close.len()..])
}

/// Where the first of `ends` is that no quotation marks enclose.
fn unquoted(text: &[u8], ends: &[u8]) -> Option<usize> {
    let mut quote = None;
    text.iter().position(|&byte| {
        quote = match quote {
            None => b"'\"".contains(&byte).then_some(byte),
            open => open.filter(|&mark| mark != byte),
        };
        quote.is_none() && ends.contains(&byte)
    })
}

/// Inserts `TAG`, in the file's own encoding, before the rest of the text that `find` gives.
/// `find` sees one byte for each code unit, which is enough to tell ASCII apart.
fn insert(file: &[u8], find: fn(&[u8]) -> Option<&[u8]>) -> Vec<u8> {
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
    let Some(rest) = find(&text) else {
        return file.into();
    };
    let (before, rest) = file.split_at(mark + (text.len() - rest.len()) * width);
    let widen = |byte| (0..width).map(move |at| if at == low { byte } else { 0 });
    let tag: Vec<u8> = TAG.bytes().flat_map(widen).collect();
    [before, &tag, rest].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In each case, `@` is where the tag belongs.
    fn check(inject: fn(&[u8]) -> Vec<u8>, cases: &[&str]) {
        let encodings: [fn(&str) -> Vec<u8>; 4] = [
            |text| text.into(),
            |text| format!("\u{FEFF}{text}").into(),
            |text| utf16(text).flat_map(u16::to_le_bytes).collect(),
            |text| utf16(text).flat_map(u16::to_be_bytes).collect(),
        ];
        for (case, encode) in cases.iter().flat_map(|case| encodings.map(|it| (case, it))) {
            let wanted = encode(&case.replace('@', TAG));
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
        check(html, &cases);
    }

    #[test]
    fn xhtml_stays_well_formed() {
        let cases = [
            "<?xml version='1.0'?><!DOCTYPE html><!-- > --><html xmlns='x'>@<head/></html>",
            "<?style a > <b> ?><html title='a > \"b' lang=\"'>\">@</html>",
            "<!DOCTYPE html SYSTEM 'a>[<b>' [<!-- it's <a> --><!ENTITY b '<b>]></b>'>%c;]><html>@</html>",
            "<html/>",
            "<html title='never closed>",
        ];
        check(xhtml, &cases);
    }

    #[test]
    fn the_url_of_a_worker_stays_text() {
        let script = worker("./a.js?\"\\\u{2028}%20*/");
        assert!(script.contains(r#""./a.js?%22%5C%E2%80%A8%20%2A/#";"#));
    }
}
