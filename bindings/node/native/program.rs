//! Programs and kernels.

use napi_derive::napi;
use webcl_shim::{Arg, Context, Device, Kernel, Program};

use crate::addon::Addon;
use crate::error::Result;
use crate::table::{Id, Object, misused};
use crate::values::{Answer, Size, answer};
use crate::view::HostArray;

#[napi(object, object_from_js = false)]
pub struct Validation {
    pub status: i32,
    pub errors: Option<String>,
    pub warnings: Option<String>,
    pub info: Option<String>,
    pub source: Option<String>,
}

#[napi(object, object_from_js = false)]
pub struct ArgInfo {
    pub name: String,
    pub type_name: String,
    pub address_qualifier: &'static str,
    pub access_qualifier: &'static str,
}

impl Addon {
    fn program_for(
        &self,
        program: Id,
        devices: Option<Vec<Id>>,
    ) -> Result<(&Program, Option<Vec<Device>>)> {
        let devices = devices.map(|ids| self.table.devices(&ids)).transpose()?;
        Ok((self.table.get(program)?, devices))
    }
}

#[napi]
impl Addon {
    #[napi(catch_unwind)]
    pub fn create_program(&mut self, context: Id, source: String) -> Result<Id> {
        let program = self
            .table
            .get::<Context>(context)?
            .create_program(&source)?;
        Ok(self.table.add(program))
    }

    #[napi(catch_unwind)]
    pub fn build(
        &self,
        program: Id,
        devices: Option<Vec<Id>>,
        options: String,
        ticket: Option<f64>,
    ) -> Result<()> {
        let (program, devices) = self.program_for(program, devices)?;
        Ok(match ticket.map(|ticket| self.ticket(ticket)) {
            Some(ticket) => {
                program.build_in_background(devices.as_deref(), &options, ticket.callback())
            }
            None => program.build(devices.as_deref(), &options),
        }?)
    }

    #[napi(catch_unwind)]
    pub fn validate(
        &self,
        program: Id,
        devices: Option<Vec<Id>>,
        options: String,
        ticket: Option<f64>,
    ) -> Result<()> {
        let (program, devices) = self.program_for(program, devices)?;
        Ok(match ticket.map(|ticket| self.ticket(ticket)) {
            Some(ticket) => {
                program.validate_in_background(devices.as_deref(), &options, ticket.callback())
            }
            None => program.validate(devices.as_deref(), &options),
        }?)
    }

    #[napi(catch_unwind)]
    pub fn build_info(&self, program: Id, device: Id, name: u32) -> Result<Answer> {
        answer(
            self.table
                .get::<Program>(program)?
                .build_info(self.table.get(device)?, name)?,
        )
    }

    #[napi(catch_unwind)]
    pub fn validation(&self, program: Id) -> Result<Validation> {
        let found = self.table.get::<Program>(program)?.validation_info()?;
        Ok(Validation {
            status: found.status,
            errors: found.errors,
            warnings: found.warnings,
            info: found.info,
            source: found.source,
        })
    }

    #[napi(catch_unwind)]
    pub fn create_kernel(&mut self, program: Id, name: String) -> Result<Id> {
        let kernel = self.table.get::<Program>(program)?.create_kernel(&name)?;
        Ok(self.table.add(kernel))
    }

    #[napi(catch_unwind)]
    pub fn create_kernels(&mut self, program: Id) -> Result<Vec<Id>> {
        let kernels = self.table.get::<Program>(program)?.create_kernels()?;
        Ok(self.table.add_all(kernels))
    }

    #[napi(catch_unwind)]
    pub fn work_group_info(&self, kernel: Id, device: Option<Id>, name: u32) -> Result<Answer> {
        answer(
            self.table
                .get::<Kernel>(kernel)?
                .work_group_info(self.table.device(device)?, name)?,
        )
    }

    #[napi(catch_unwind)]
    pub fn arg_info(&self, kernel: Id, index: Size) -> Result<ArgInfo> {
        let found = self.table.get::<Kernel>(kernel)?.arg_info(index.0)?;
        Ok(ArgInfo {
            name: found.name,
            type_name: found.type_name,
            address_qualifier: found.address_qualifier,
            access_qualifier: found.access_qualifier,
        })
    }

    #[napi(catch_unwind)]
    pub fn set_arg_object(&self, kernel: Id, index: Size, object: Id) -> Result<()> {
        let arg: Arg<'_> = match self.table.object(object)? {
            Object::Buffer(buffer) => buffer.into(),
            Object::Image(image) => image.into(),
            Object::Sampler(sampler) => sampler.into(),
            _ => return Err(misused()),
        };
        Ok(self.table.get::<Kernel>(kernel)?.set_arg(index.0, arg)?)
    }

    #[napi(catch_unwind)]
    pub fn set_arg_value(&self, kernel: Id, index: Size, value: HostArray) -> Result<()> {
        Ok(self
            .table
            .get::<Kernel>(kernel)?
            .set_arg(index.0, value.view())?)
    }
}
