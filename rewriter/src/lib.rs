//! Rewrites a validated program so that it touches only its own memory.
#![forbid(unsafe_code)]

mod barriers;
mod build_options;
mod cache;
mod compile;
mod defend;
mod describe;
mod driver;
mod entry;
mod explain;
mod footprint;
mod form;
mod halves;
mod ir;
mod journal;
mod launch;
mod lower;
mod manifest;
mod options;
mod print;
mod prove;
mod refusal;
mod rewritten;
mod size;
mod status;

pub use barriers::lint;
pub use build_options::{BuildOptions, InvalidBuildOptions};
#[doc(hidden)]
pub use cache::VariantCache;
#[doc(hidden)]
pub use compile::compile_parts;
pub use compile::{Compilation, Warnings, check, compile, rewrite};
pub use driver::{Driver, UnknownDriver};
pub use explain::{Access, Cost, Explanation, Verdict};
#[doc(hidden)]
pub use journal::{Finding, Journal};
pub use launch::{Arg, Launch, Variant};
pub use manifest::{
    AddressSpace, ArgInfo, ArgKind, Element, ImageAccess, KernelInfo, Manifest, SamplerLimits,
};
#[cfg(feature = "sabotage")]
#[doc(hidden)]
pub use options::Pass;
pub use options::{Options, SizeUnit};
pub use rewritten::Rewritten;
pub use status::{Fault, Status};
