//! The built-in functions of each profile, and the choice among their overloads.
//!
//! Everything here is constant data, so the first validation costs no more than any other. This
//! module reports nothing itself: it tells the type checker what a name is and which overload a
//! call means, and the checker converts the arguments as for any prototype.

mod conversion;
mod form;
mod resolve;
mod spelling;
mod table;
mod table_1_2;
#[cfg(test)]
mod tests;
mod unavailable;

pub(crate) use conversion::Conversion;
pub(crate) use resolve::{Argument, Floats, Mismatch, MismatchKind, Signature};
pub use spelling::closest;
pub(crate) use spelling::suggest;
pub(crate) use unavailable::{Origin, Unavailable};

use form::Form;

use crate::Profile;

/// What an identifier that the program does not declare stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Builtin {
    /// A function of the table.
    Function(&'static Function),
    /// `convert_float4_rte`, `as_uint` and the like.
    Conversion(Conversion),
    Printf,
    /// `async_work_group_copy`, `async_work_group_strided_copy` or `wait_group_events`.
    Copy(&'static str),
    /// A function that neither profile has.
    Unavailable(Unavailable),
}

/// A built-in function with all its overloads.
#[derive(Debug)]
pub(crate) struct Function {
    name: &'static str,
    forms: &'static [Form],
}

impl Function {
    /// The name for the typed program. It is the author's, but for the scalar `vloada_half` and
    /// `vstorea_half`, which not every driver declares and which mean the same without the `a`.
    pub(crate) fn name(&self) -> &'static str {
        match self.name {
            "vloada_half" => "vload_half",
            "vstorea_half" => "vstore_half",
            "vstorea_half_rte" => "vstore_half_rte",
            "vstorea_half_rtz" => "vstore_half_rtz",
            "vstorea_half_rtp" => "vstore_half_rtp",
            "vstorea_half_rtn" => "vstore_half_rtn",
            name => name,
        }
    }
}

/// Looks a name up among the built-ins.
pub(crate) fn lookup(name: &str, profile: Profile) -> Option<Builtin> {
    profile
        .declares_1_2()
        .then(|| lookup_1_2(name))
        .flatten()
        .or_else(|| table::find(name).map(Builtin::Function))
        .or_else(|| Conversion::parse(name).ok().map(Builtin::Conversion))
        .or_else(|| unavailable::find(name).map(Builtin::Unavailable))
}

/// Whether some version or extension of OpenCL C has a function of this name.
pub fn is_known(name: &str) -> bool {
    lookup(name, Profile::OpenCl12).is_some()
}

fn lookup_1_2(name: &str) -> Option<Builtin> {
    let copies = [
        "async_work_group_copy",
        "async_work_group_strided_copy",
        "wait_group_events",
    ];
    let function = table_1_2::FUNCTIONS
        .iter()
        .find(|function| function.name == name);
    (function.map(Builtin::Function))
        .or_else(|| {
            copies
                .into_iter()
                .find(|&copy| copy == name)
                .map(Builtin::Copy)
        })
        .or_else(|| (name == "printf").then_some(Builtin::Printf))
}

/// Every overload of every function in the tables, spelt like `float4 vload4(ulong, const global float *)`.
/// Tests hold this against a compiler's declarations.
pub fn declarations(profile: Profile) -> Vec<String> {
    let spell = |function: &'static Function| {
        let overloads = function.forms.iter().flat_map(Form::overloads);
        overloads.map(|overload| overload.spell(function.name))
    };
    let added = if profile.declares_1_2() {
        table_1_2::FUNCTIONS
    } else {
        &[]
    };
    let is_kept = |function: &&Function| added.iter().all(|other| other.name != function.name);
    table::FUNCTIONS
        .iter()
        .filter(is_kept)
        .chain(added)
        .flat_map(spell)
        .collect()
}
