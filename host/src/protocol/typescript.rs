//! Keeps the JavaScript package's `messages.ts` the same as the list of requests.

use std::fmt::Write;

use ts_rs::{Config, TS};

use super::*;

const HEADER: &str = "\
// Made from host/src/protocol. After a change there: WEBCL_BLESS=1 cargo test -p webcl-host typescript

/** The number of an object. The caller makes an empty event by choosing a new one below zero. */
export type Id = number;
/** The caller's number for a callback. */
export type Ticket = number;
";

pub(super) struct Declarations {
    config: Config,
    text: String,
}

impl Declarations {
    /// TypeScript's name for `T`, which Rust spells as `written`.
    pub(super) fn name<T: TS>(&self, written: &str) -> String {
        let name = T::name(&self.config);
        let mut words = written.split(['<', '>', ' ']);
        match words.find(|word| ["Id", "Ticket"].contains(word)) {
            Some(alias) => name.replace("number", alias),
            None => name,
        }
    }

    pub(super) fn method(&mut self, doc: &str, name: &str, parameters: &[String], reply: &str) {
        let parameters = parameters.join(", ");
        writeln!(self.text, "  /**{doc} */\n  {name}({parameters}): {reply};").unwrap();
    }

    fn declare<T: TS>(&mut self) {
        let docs = T::docs().unwrap_or_default();
        writeln!(self.text, "\n{docs}export {}", T::decl(&self.config)).unwrap();
    }
}

#[test]
fn the_declarations_are_current() {
    let mut out = Declarations {
        config: Config::new().with_large_int("number"),
        text: HEADER.into(),
    };
    macro_rules! declare {
        ($($type:ty)*) => { $(out.declare::<$type>();)* };
    }
    declare!(Failure Notice Info Events Rect Region Rows NdRange ImageDescriptor ArgInfo);
    declare!(Validation Explanation Remark RemarkKind Fault StrayAccess);
    out.text +=
        "\n/** Each request, with its arguments and its reply. */\nexport interface Messages {\n";
    messages::describe(&mut out);
    out.text += "}\n";
    let text: String = out
        .text
        .lines()
        .flat_map(|line| [line.trim_end(), "\n"])
        .collect();

    let package = concat!(env!("CARGO_MANIFEST_DIR"), "/../bindings/node");
    let path = format!("{package}/src/webcl/messages.ts");
    if std::env::var_os("WEBCL_BLESS").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
}
