//! The macros that a device's compiler defines. No query lists them, so a kernel spells them out.

use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;
use webcl_shim::Result;

use super::Builder;
use crate::{digest, lock};

/// How the names of such macros start.
const PREFIXES: [&str; 6] = ["__", "cl_", "cles_", "CL_VERSION_", "FP_FAST_", "POCL_"];
/// How names start that a compiler works out where they are used, or that are ours to define.
const EXCEPTIONS: [&str; 14] = [
    "__FILE",
    "__BASE_FILE__",
    "__LINE__",
    "__COUNTER__",
    "__INCLUDE_LEVEL__",
    "__DATE__",
    "__TIME",
    "__VA_",
    "__has_",
    "__is_",
    "__buil",
    "__identifier",
    "__kernel_exec",
    "cl_mem_fence_flags",
];
const ANSWER_BYTES: usize = 64 << 10;

/// By the digest of a device, options and a name: the macro's value, if it has one.
static KNOWN: LazyLock<Mutex<FxHashMap<u64, Option<String>>>> = LazyLock::new(Mutex::default);

/// Those that some text names, with their values under the application's options.
pub fn named_in(text: &str, builder: &Builder, options: &str) -> Result<Vec<(String, String)>> {
    let starts = |word: &str, list: &[&str]| list.iter().any(|it| word.starts_with(it));
    let names: BTreeSet<&str> = (text.lines())
        .filter(|line| !line.trim_start().starts_with("#pragma OPENCL"))
        .flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'))
        .filter(|word| starts(word, &PREFIXES) && !starts(word, &EXCEPTIONS))
        .filter(|word| !webcl_validator::keywords().contains(word))
        .collect();
    // Programs are built many times over with other macros of their own, which change none of these.
    let words = options.split_whitespace();
    let settings: Vec<_> = words.filter(|it| it.starts_with("-cl-")).collect();
    let settings = settings.join(" ");
    let key = |name: &str| digest((builder.id(), &settings, name));
    let is_new = |name: &&str| !lock(&KNOWN).contains_key(&key(name));
    let new: Vec<_> = names.iter().copied().filter(is_new).collect();
    if !new.is_empty() {
        let answer = ask(&new, builder, &settings)?;
        let values = answer
            .lines()
            .map(|line| Some(line.strip_prefix('(')?.strip_suffix(')')?.to_owned()));
        lock(&KNOWN).extend(new.into_iter().map(key).zip(values));
    }
    let known = lock(&KNOWN);
    let defined = |name| Some((String::from(name), known.get(&key(name))?.clone()?));
    Ok(names.into_iter().filter_map(defined).collect())
}

/// A line for each name: its value in parentheses, or nothing.
fn ask(names: &[&str], builder: &Builder, options: &str) -> Result<String> {
    let line = |name| format!("#ifdef {name}\nVALUE(({name}))\n#endif\n\"\\n\"\n");
    let lines: String = names.iter().map(line).collect();
    let source = format!(
        "#define TEXT(x) #x
#define VALUE(x) TEXT(x)
constant char values[] =\n{lines};
kernel void spell_macros(global char *answer) {{
    for (uint i = 0; i < sizeof values && i < {ANSWER_BYTES}; i++) answer[i] = values[i];
}}"
    );
    let scratch = &builder.scratch;
    let program = scratch
        .context
        .build(builder.id(), &source, &format!("{options} -w"))?;
    let kernel = program.create_kernel("spell_macros")?;
    let (buffer, queue) = (
        scratch.context.create_zeroed_buffer(ANSWER_BYTES)?,
        scratch.queue()?,
    );
    kernel.set_object(0, Some(*buffer))?;
    queue.run_once(*kernel)?;
    let answer = queue.start_read(*buffer, ANSWER_BYTES)?;
    queue.finish()?;
    Ok(String::from_utf8_lossy(answer.bytes()?.unwrap_or_default()).into_owned())
}
