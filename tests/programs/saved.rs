//! A program means the same however it was saved.

use webcl_validator::{Code, Options, Source, validate};

use crate::samples;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

fn utf32(text: &str, unit: fn(u32) -> [u8; 4]) -> Vec<u8> {
    text.chars().map(u32::from).flat_map(unit).collect()
}

fn forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{text}");
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("a byte order mark", marked.clone().into()),
        (
            "UTF-16LE",
            utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        ),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16LE without a mark", utf16(text, u16::to_le_bytes)),
        ("UTF-16BE without a mark", utf16(text, u16::to_be_bytes)),
        ("UTF-32LE", utf32(&marked, u32::to_le_bytes)),
        ("UTF-32BE", utf32(&marked, u32::to_be_bytes)),
        (
            "Latin-1 in a comment",
            [b"/* \xa9 Andr\xe9 \x85 */", text.as_bytes()].concat(),
        ),
        ("tabs", text.replace("    ", "\t").into()),
        ("no last newline", text.trim_end().into()),
        (
            "blanks at the ends of lines",
            text.replace('\n', " \t\n").into(),
        ),
        ("Ctrl-Z at the end", format!("{text}\x1a").into()),
    ]
}

fn findings(source: &Source, options: &Options) -> Vec<(Code, u32)> {
    let validation = validate(source, options);
    let diagnostics = validation.diagnostics().iter();
    diagnostics
        .map(|d| (d.code(), d.location().line()))
        .collect()
}

#[test]
fn every_form_gives_the_same_codes_and_lines() {
    for sample in samples::all() {
        let expected = findings(&sample.source(), &sample.options);
        for (form, bytes) in forms(&sample.text) {
            let found = findings(&Source::from_bytes(&sample.name, &bytes), &sample.options);
            assert_eq!(found, expected, "{} with {form}", sample.name);
        }
    }
}

#[test]
fn pasted_characters_are_named_in_any_encoding() {
    for (bytes, name) in [
        ("int\u{a0}a;".as_bytes(), "no-break space"),
        (b"int\xa0a;", "no-break space"),
        ("#define\u{a0}A 1".as_bytes(), "no-break space"),
        ("#if\u{a0}1\n#endif".as_bytes(), "no-break space"),
        ("int\u{2019}a;".as_bytes(), "curly quote"),
        (b"int\x93a;", "curly quote"),
        (b"int\x96a;", "dash"),
        ("int\u{200b}a;".as_bytes(), "zero-width space"),
        (b"int\x00a;", "control character U+0000"),
    ] {
        let validation = validate(&Source::from_bytes("pasted.cl", bytes), &Options::new());
        let [diagnostic] = validation.diagnostics() else {
            panic!("{bytes:?}: {:?}", validation.diagnostics());
        };
        assert_eq!(diagnostic.code(), Code::StrayCharacter);
        assert!(diagnostic.message().contains(name), "{diagnostic}");
    }
}

#[test]
fn columns_count_characters() {
    let text = format!("/* {} */\t@", "é".repeat(300));
    let validation = validate(&Source::new("wide.cl", text), &Options::new());
    assert_eq!(validation.diagnostics()[0].location().column(), 308);
}
