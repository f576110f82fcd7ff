//! One form of one kernel, built and ready to launch.

use std::path::Path;

use webcl_validator::{Options, Source};

use crate::cases::Case;
use crate::device::{Device, Loaded};
use crate::raw::{self, RawKernel, Sizes};
use crate::record::Form;
use crate::shim::{self, ShimKernel};
use crate::{Result, proven};

pub enum Built {
    Raw(RawKernel),
    Shim(ShimKernel),
}

/// A case under a kernel name of the caller's choice.
pub struct Named<'a> {
    case: &'a Case,
    pub name: String,
}

impl<'a> Named<'a> {
    pub fn plain(case: &'a Case) -> Self {
        let name = case.name.to_owned();
        Self { case, name }
    }

    /// Under a new name, which no driver's cache has seen. Unlike a comment,
    /// a kernel's name survives the rewriter.
    pub fn salted(case: &'a Case) -> Self {
        let name = format!("{}_{:016x}", case.name, fastrand::u64(..));
        Self { case, name }
    }

    /// The text that this form hands to the driver, or to the shim.
    pub fn source(&self, form: Form) -> Result<String> {
        let head = |name: &str| format!("void {name}(");
        let text = self
            .case
            .source
            .replace(&head(self.case.name), &head(&self.name));
        if form != Form::Emitted {
            return Ok(text);
        }
        let source = Source::new(format!("{}.cl", self.case.name), text);
        let rewritten = proven::rewrite(&source, &Options::new())?;
        Ok(rewritten.source().to_owned())
    }

    pub fn build(&self, device: &Device, form: Form, work: &Loaded) -> Result<Built> {
        let source = self.source(form)?;
        let sizes = match form {
            Form::Unprotected | Form::Control => Sizes::Absent,
            Form::Emitted => Sizes::Injected,
            Form::Shim | Form::Budget => {
                let kernel = ShimKernel::new(device, &source, &self.name)?;
                kernel.set_args(&work.args)?;
                return Ok(Built::Shim(kernel));
            }
        };
        let kernel = RawKernel::new(device, &source, &self.name, sizes)?;
        kernel.set_args(&work.args)?;
        Ok(Built::Raw(kernel))
    }

    /// Writes the source that the driver ran in the last launch of `built`, and
    /// what the driver makes of it. Only the shim knows how to launch its own.
    pub fn dump(&self, device: &Device, form: Form, built: &Built, folder: &Path) -> Result<()> {
        let source = &match built {
            Built::Raw(_) => self.source(form)?,
            Built::Shim(kernel) => match kernel.0.last_variant_source() {
                Some(source) => source,
                None => {
                    eprintln!(
                        "{}: {} ran a fallback, whose source the shim does not give",
                        self.case.name,
                        form.name()
                    );
                    return Ok(());
                }
            },
        };
        let path =
            |extension| folder.join(format!("{}.{}.{extension}", self.case.name, form.name()));
        crate::write(&path("cl"), source)?;
        let binary = raw::build(device, source)?.get_binaries()?.concat();
        match str::from_utf8(&binary) {
            Ok(ptx) if ptx.contains(".entry") => crate::write(&path("ptx"), ptx.trim_matches('\0')),
            _ => crate::write(&path("bin"), binary),
        }
    }
}

impl Built {
    /// Runs once, and returns the device's time in microseconds.
    pub fn time(&self, device: &Device, work: &Loaded) -> Result<f64> {
        let nanoseconds = match self {
            Self::Raw(kernel) => kernel.time(device, work),
            Self::Shim(kernel) => kernel.time(device, shim::range(work)),
        }?;
        Ok(nanoseconds as f64 / 1e3)
    }

    /// Whether the last launch ran a variant.
    pub fn ran_variant(&self) -> bool {
        matches!(self, Self::Shim(kernel) if kernel.0.ran_variant())
    }
}
