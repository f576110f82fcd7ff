//! The rewritten twin of a program, for one device.

use std::sync::Arc;

use opencl_sys::*;
use webcl_rewriter::{Journal, Warnings, compile_parts};
use webcl_shim::plan::{self, Device, with_room};

use super::{Part, Twin};
use crate::channel::{Cause, Notice};
use crate::driver::{Object, Of, Owned};
use crate::journal::Scratch;
use crate::session::session;

pub type Executable = plan::Executable<Builder>;

/// Builds the forms of a twin, in the application's context.
pub struct Builder {
    pub scratch: Arc<Scratch>,
    limits: Device,
    options: String,
}

pub struct Form {
    pub program: Owned,
    pub keeps_journal: bool,
    /// Counts it among our programs in the context.
    _share: Arc<()>,
}

impl Builder {
    pub fn on(program: Object, device: Object) -> Result<Self, Notice> {
        let described = device
            .related(Of::Device, CL_DEVICE_PLATFORM)
            .and_then(|platform| {
                let platform = platform.text(Of::Platform, CL_PLATFORM_NAME);
                Device::describe(device.raw(), &platform, |name| {
                    device.bytes(Of::Device, name)
                })
            });
        let context = program.related(Of::Program, CL_PROGRAM_CONTEXT);
        let (limits, context) = described.zip(context).ok_or_else(|| {
            Cause::Device.notice(
                format!("the device `{}` is not supported", device.text(Of::Device, CL_DEVICE_NAME)),
                "It must be 64-bit and little-endian, with OpenCL 1.2 or later, images and 64-bit integers.",
            )
        })?;
        Ok(Self {
            scratch: Scratch::of(context, device),
            limits,
            options: String::new(),
        })
    }

    pub fn id(&self) -> Object {
        self.scratch.device
    }

    pub fn rewrite(mut self, parts: &[Arc<Part>]) -> Twin {
        let name = parts[0].source.name();
        let refuse = |detail| Cause::Source.notice(format!("{name} cannot be rewritten"), detail);
        let options = plan::rewriter_options(&self.limits).journal();
        let options = options.loop_budget(session().settings.loop_budget);
        let sources: Vec<_> = parts
            .iter()
            .map(|it| (&it.source, &it.options.language))
            .collect();
        let compiled = with_room(|| Ok(compile_parts(&sources, &options, Warnings::Ignore)));
        let compiled = compiled.map_err(|error| refuse(error.message().to_owned()))?;
        let Some(rewritten) = compiled.rewritten else {
            return Err(refuse(
                compiled
                    .diagnostics
                    .iter()
                    .take(1)
                    .map(|it| it.render())
                    .collect(),
            ));
        };
        // Each option only allows something, so it is passed on if every part has it.
        let have = |word: &&str| parts.iter().all(|it| it.options.for_driver.contains(word));
        let shared: Vec<_> = parts[0]
            .options
            .for_driver
            .split(' ')
            .filter(have)
            .collect();
        self.options = shared.join(" ");
        Ok(Arc::new(Executable::new(
            rewritten.into(),
            self,
            &Default::default(),
        )))
    }
}

impl plan::Builder for Builder {
    type Program = Form;

    fn device(&self) -> &Device {
        &self.limits
    }

    fn build(&self, source: &str) -> webcl_shim::Result<Form> {
        Ok(Form {
            program: self
                .scratch
                .context
                .build(self.id(), source, &self.options)?,
            keeps_journal: Journal::is_kept_by(source),
            _share: Arc::clone(&self.scratch.programs),
        })
    }
}
