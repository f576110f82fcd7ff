//! How the driver builds the forms of one program.

use std::sync::Arc;

use crate::error::Result;
use crate::{driver, plan};

pub(crate) type Executable = plan::Executable<Builder>;

pub(crate) struct Builder {
    pub(crate) context: Arc<driver::Context>,
    pub(crate) device: &'static driver::Device,
    pub(super) options: String,
    pub(super) show_log: bool,
}

impl plan::Builder for Builder {
    type Program = driver::Program;

    fn device(&self) -> &driver::Device {
        self.device
    }

    fn build(&self, source: &str) -> Result<driver::Program> {
        driver::Program::build(
            &self.context,
            self.device,
            source,
            &self.options,
            self.show_log,
        )
    }
}
