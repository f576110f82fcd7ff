//! What is known of the application's programs: their sources, and their twins.

mod files;
mod macros;
mod part;
mod twin;

use std::sync::{Arc, LazyLock, Mutex};

use opencl_sys::*;
use rustc_hash::FxHashMap;

pub use self::files::Header;
use self::part::Part;
pub use self::twin::{Builder, Executable};
use crate::channel::{Cause, Message, Notice};
use crate::driver::{Object, Of};
use crate::session::session;
use crate::{digest, journal, lock};

/// What a program is made of for one device, or why that is not known.
type Parts = Result<Vec<Arc<Part>>, Notice>;
pub type Twin = Result<Arc<Executable>, Notice>;

struct Program {
    /// The application's references, and one for each kernel.
    references: usize,
    is_binary: bool,
    /// By device.
    parts: FxHashMap<Object, Parts>,
    twins: FxHashMap<Object, Twin>,
}

static PROGRAMS: LazyLock<Mutex<FxHashMap<Object, Program>>> = LazyLock::new(Mutex::default);
/// What each binary that the application has taken was made of, by its digest.
static BINARIES: LazyLock<Mutex<FxHashMap<u64, Parts>>> = LazyLock::new(Mutex::default);

/// A program becomes known when it is loaded or built, and so before it has a kernel.
fn with<T>(program: Object, action: impl FnOnce(&mut Program) -> T) -> T {
    let references = program.number(Of::Program, CL_PROGRAM_REFERENCE_COUNT);
    action(lock(&PROGRAMS).entry(program).or_insert_with(|| Program {
        references,
        is_binary: false,
        parts: FxHashMap::default(),
        twins: FxHashMap::default(),
    }))
}

pub fn retain(program: Object) {
    if let Some(known) = lock(&PROGRAMS).get_mut(&program) {
        known.references += 1;
    }
}

pub fn release(program: Object) {
    let mut programs = lock(&PROGRAMS);
    let left = programs.get_mut(&program).map(|known| {
        known.references = known.references.saturating_sub(1);
        known.references
    });
    let gone = (left == Some(0)).then(|| programs.remove(&program));
    // Releasing a twin calls the driver, which may call the application.
    drop(programs);
    drop(gone);
}

pub fn saved(program: Object, device: Object, binary: &[u8]) {
    let parts = parts_of(program, device);
    lock(&BINARIES).insert(digest(binary), parts);
}

pub fn loaded<'a>(program: Object, binaries: impl Iterator<Item = (Object, &'a [u8])>) {
    let known = |binary| lock(&BINARIES).get(&digest(binary)).cloned();
    let parts = binaries
        .filter_map(|(device, binary)| Some((device, known(binary)?)))
        .collect();
    with(program, |it| (it.is_binary, it.parts) = (true, parts));
}

pub fn compiled(program: Object, devices: Vec<Object>, options: &str, headers: &[Header]) {
    let source = program.string(Of::Program, CL_PROGRAM_SOURCE);
    if source.is_empty() || with(program, |it| it.is_binary) {
        return;
    }
    for device in or_all(devices, program) {
        let part = twin::Builder::on(program, device)
            .and_then(|builder| Part::new(&builder, &source, options, headers));
        with(program, |it| {
            it.parts.insert(device, part.map(|it| vec![Arc::new(it)]))
        });
    }
}

/// Says whether the build stands.
pub fn built(program: Object, devices: Vec<Object>, options: &str) -> bool {
    compiled(program, devices.clone(), options, &[]);
    make_twins(program, or_all(devices, program))
}

/// Says whether the link stands.
pub fn linked(program: Object, devices: Vec<Object>, inputs: &[Object], is_library: bool) -> bool {
    let devices = or_all(devices, program);
    for &device in &devices {
        let parts: Result<Vec<_>, _> = inputs.iter().map(|&it| parts_of(it, device)).collect();
        with(program, |it| {
            it.parts.insert(device, parts.map(|it| it.concat()))
        });
    }
    is_library || make_twins(program, devices)
}

fn or_all(devices: Vec<Object>, program: Object) -> Vec<Object> {
    match devices.is_empty() {
        true => program.all_related(Of::Program, CL_PROGRAM_DEVICES),
        false => devices,
    }
}

fn parts_of(program: Object, device: Object) -> Parts {
    let known = lock(&PROGRAMS)
        .get(&program)
        .map(|it| (it.is_binary, for_device(&it.parts, device).cloned()));
    match known {
        Some((_, Some(parts))) => parts,
        Some((true, None)) => Err(Cause::Binary.notice(
            "a program comes from a binary",
            "If the application keeps a cache of binaries, empty it or switch it off.",
        )),
        _ => Err(Cause::NoSource.notice("a program comes from SPIR-V, or is built in", "")),
    }
}

/// What there is for a device, or for one that it is a part or the whole of.
pub fn for_device<T>(by_device: &FxHashMap<Object, T>, device: Object) -> Option<&T> {
    let root = |device| {
        std::iter::successors(Some(device), |it: &Object| {
            it.related(Of::Device, CL_DEVICE_PARENT_DEVICE)
        })
        .last()
    };
    let related = || {
        by_device
            .iter()
            .find(|(other, _)| root(**other) == root(device))
    };
    by_device.get(&device).or_else(|| Some(related()?.1))
}

fn make_twins(program: Object, devices: Vec<Object>) -> bool {
    // An application that never waits must not pile up its old programs.
    journal::collect();
    let mut is_protected = true;
    for device in devices {
        let twin = parts_of(program, device)
            .and_then(|parts| Builder::on(program, device)?.rewrite(&parts));
        if let Err(notice) = &twin {
            is_protected = false;
            session().send(&Message::Notice(notice.clone()));
        }
        with(program, |it| it.twins.insert(device, twin));
    }
    is_protected || !session().settings.strict
}

/// The twins for a new kernel, which then keeps the program known.
pub fn attach(program: Object) -> FxHashMap<Object, Twin> {
    // Some drivers make kernels of a binary that has not been built.
    if with(program, |it| it.twins.is_empty()) {
        make_twins(program, or_all(Vec::new(), program));
    }
    with(program, |it| {
        it.references += 1;
        it.twins.clone()
    })
}

/// Why `--strict` has failed a build.
pub fn refusal(program: Object, device: Object) -> Option<Notice> {
    let programs = lock(&PROGRAMS);
    let twin = programs.get(&program)?.twins.get(&device)?;
    twin.as_ref()
        .err()
        .filter(|_| session().settings.strict)
        .cloned()
}

pub fn is_refused(program: Object) -> bool {
    let has_failed = |it: &Program| it.twins.values().any(Result::is_err);
    session().settings.strict && lock(&PROGRAMS).get(&program).is_some_and(has_failed)
}
