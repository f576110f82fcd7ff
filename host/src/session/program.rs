//! Programs and kernels.

use webcl_shim::{self as shim, Arg, Context, Device, Kernel, Program};

use super::Session;
use super::table::{Object, misused};
use crate::protocol::{ArgInfo, Array, Id, Result, Ticket, Validation};

impl Session {
    fn program_for(
        &self,
        program: Id,
        devices: Option<Vec<Id>>,
    ) -> Result<(&Program, Option<Vec<Device>>)> {
        let devices = devices.map(|ids| self.table.devices(&ids)).transpose()?;
        Ok((self.table.get(program)?, devices))
    }

    /// The shim's callback for a build in the background.
    fn when_built(&self, ticket: Ticket) -> impl FnOnce(shim::Result<()>) + use<> {
        let promise = self.promise(ticket);
        let life = self.jobs.as_ref().map(|jobs| jobs.add_build());
        |outcome| {
            drop(life);
            promise.keep(outcome);
        }
    }

    pub(crate) fn create_program(&mut self, context: Id, source: String) -> Result<Id> {
        let program = self
            .table
            .get::<Context>(context)?
            .create_program(&source)?;
        Ok(self.table.add(program))
    }

    pub(crate) fn build(
        &self,
        program: Id,
        devices: Option<Vec<Id>>,
        options: String,
        ticket: Option<Ticket>,
    ) -> Result<()> {
        let callback = ticket.map(|ticket| self.when_built(ticket));
        let (program, devices) = self.program_for(program, devices)?;
        Ok(match callback {
            Some(callback) => program.build_in_background(devices.as_deref(), &options, callback),
            None => program.build(devices.as_deref(), &options),
        }?)
    }

    pub(crate) fn validate(
        &self,
        program: Id,
        devices: Option<Vec<Id>>,
        options: String,
        ticket: Option<Ticket>,
    ) -> Result<()> {
        let callback = ticket.map(|ticket| self.when_built(ticket));
        let (program, devices) = self.program_for(program, devices)?;
        Ok(match callback {
            Some(callback) => {
                program.validate_in_background(devices.as_deref(), &options, callback)
            }
            None => program.validate(devices.as_deref(), &options),
        }?)
    }

    pub(crate) fn validation(&self, program: Id) -> Result<Validation> {
        let found = self.table.get::<Program>(program)?.validation_info()?;
        Ok(Validation {
            status: found.status,
            errors: found.errors,
            warnings: found.warnings,
            info: found.info,
            source: found.source,
        })
    }

    pub(crate) fn create_kernel(&mut self, program: Id, name: String) -> Result<Id> {
        let kernel = self.table.get::<Program>(program)?.create_kernel(&name)?;
        Ok(self.table.add(kernel))
    }

    pub(crate) fn create_kernels(&mut self, program: Id) -> Result<Vec<Id>> {
        let kernels = self.table.get::<Program>(program)?.create_kernels()?;
        Ok(self.table.add_all(kernels))
    }

    pub(crate) fn arg_info(&self, kernel: Id, index: usize) -> Result<ArgInfo> {
        let found = self.table.get::<Kernel>(kernel)?.arg_info(index)?;
        Ok(ArgInfo {
            name: found.name,
            type_name: found.type_name,
            address_qualifier: found.address_qualifier.into(),
            access_qualifier: found.access_qualifier.into(),
        })
    }

    pub(crate) fn set_arg_object(&self, kernel: Id, index: usize, object: Id) -> Result<()> {
        let arg: Arg<'_> = match self.table.object(object)? {
            Object::Buffer(buffer) => buffer.into(),
            Object::Image(image) => image.into(),
            Object::Sampler(sampler) => sampler.into(),
            _ => return Err(misused()),
        };
        Ok(self.table.get::<Kernel>(kernel)?.set_arg(index, arg)?)
    }

    pub(crate) fn set_arg_value(&self, kernel: Id, index: usize, value: Array<'_>) -> Result<()> {
        Ok(self
            .table
            .get::<Kernel>(kernel)?
            .set_arg(index, value.view()?)?)
    }
}
