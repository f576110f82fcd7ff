//! From an entry of a journal to a message for the command.

use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashSet;
use webcl_rewriter::Finding;

use crate::channel::{Access, Fault, Message};
use crate::session::session;
use crate::{digest, lock};

static SENT: LazyLock<Mutex<FxHashSet<u64>>> = LazyLock::new(Mutex::default);

pub(super) fn send(finding: Finding, kernel: &str) {
    let Finding {
        diagnostic,
        access,
        work_item,
        launch,
        count,
        ..
    } = finding;
    let (source, location) = (diagnostic.source(), diagnostic.location());
    // One call of a macro can hold several accesses.
    let in_macros: Vec<_> = diagnostic.labels().iter().map(|it| it.location()).collect();
    let what = access.as_ref().map(|(it, writes)| (&it.object, writes));
    let key = digest((source.text(), location, in_macros, diagnostic.code(), what));
    if !lock(&SENT).insert(key) {
        return session().send(&Message::Again(key, count));
    }
    let diagnostic = diagnostic
        .into_error()
        .with_note(format!("in kernel `{kernel}`, launch {launch}"));
    let fault = Fault {
        code: diagnostic.code().to_string(),
        message: diagnostic.message().into(),
        file: diagnostic.source().name().into(),
        line: location.line(),
        column: location.column(),
        kernel: kernel.into(),
        launch,
        work_item,
        access: access.map(|(it, writes)| Access {
            writes,
            object: it.object,
            offset: it.offset,
            width: it.width,
            size: it.size,
        }),
        count,
        rendered: diagnostic.render(),
    };
    session().send(&Message::Fault(key, Box::new(fault)));
}
