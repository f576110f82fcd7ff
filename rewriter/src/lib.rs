//! Rewrites a validated program so that it touches only its own memory.
#![forbid(unsafe_code)]

mod barriers;
mod cache;
mod compile;
mod defend;
mod describe;
mod driver;
mod entry;
mod explain;
mod footprint;
mod form;
mod ir;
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

#[doc(hidden)]
pub use cache::VariantCache;
pub use compile::{Compilation, Warnings, check, compile, lint, rewrite};
pub use driver::{Driver, UnknownDriver};
pub use explain::{Access, Verdict};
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
