//! Roots, platforms, devices and contexts, and the memory objects of a context.

use napi_derive::napi;
use webcl_shim::{Buffer, Context, ErrorKind, Image, Options, Platform, WebCl};

use crate::addon::Addon;
use crate::error::Result;
use crate::table::{Id, Object, misused};
use crate::values::{ImageDescriptor, Size};
use crate::view::HostArray;

#[napi(object, object_to_js = false)]
pub struct RootOptions {
    pub system_info: Option<bool>,
    pub report_faults: Option<bool>,
    pub loop_budget: Option<f64>,
    pub memory_limit: Option<f64>,
}

#[napi]
impl Addon {
    #[napi(catch_unwind)]
    pub fn create_root(&mut self, given: RootOptions) -> Id {
        let options = Options::new()
            .allow_system_info(given.system_info.unwrap_or_default())
            .report_faults(given.report_faults.unwrap_or_default())
            .loop_budget(given.loop_budget.map(|budget| budget as u64))
            .memory_limit(given.memory_limit.map_or(u64::MAX, |bytes| bytes as u64));
        self.table.add(WebCl::with_options(options))
    }

    #[napi(catch_unwind)]
    pub fn platforms(&mut self, root: Id) -> Result<Vec<Id>> {
        match self.table.get::<WebCl>(root)?.platforms() {
            Err(error) if error.kind() == ErrorKind::DeviceNotFound => Ok(Vec::new()),
            platforms => Ok(self.table.add_all(platforms?)),
        }
    }

    #[napi(catch_unwind)]
    pub fn devices(&mut self, platform: Id, kind: u32) -> Result<Vec<Id>> {
        let devices = self
            .table
            .get::<Platform>(platform)?
            .devices(kind.try_into()?)?;
        Ok(self.table.add_all(devices))
    }

    #[napi(catch_unwind)]
    pub fn supported_extensions(&self, object: Id) -> Result<Vec<&'static str>> {
        match self.table.object(object)? {
            Object::WebCl(root) => Ok(root.supported_extensions()),
            Object::Platform(platform) => Ok(platform.supported_extensions()),
            Object::Device(device) => Ok(device.supported_extensions()),
            _ => Err(misused()),
        }
    }

    #[napi(catch_unwind)]
    pub fn enable_extension(&self, object: Id, name: String) -> Result<bool> {
        match self.table.object(object)? {
            Object::WebCl(root) => Ok(root.enable_extension(&name)),
            Object::Platform(platform) => Ok(platform.enable_extension(&name)),
            Object::Device(device) => Ok(device.enable_extension(&name)),
            _ => Err(misused()),
        }
    }

    #[napi(catch_unwind)]
    pub fn create_context_of_type(&mut self, owner: Id, kind: u32) -> Result<Id> {
        let context = match self.table.object(owner)? {
            Object::WebCl(root) => root.create_context(kind.try_into()?),
            Object::Platform(platform) => platform.create_context(kind.try_into()?),
            _ => return Err(misused()),
        }?;
        Ok(self.table.add(context))
    }

    #[napi(catch_unwind)]
    pub fn create_context_for(&mut self, root: Id, devices: Vec<Id>) -> Result<Id> {
        let devices = self.table.devices(&devices)?;
        let context = self
            .table
            .get::<WebCl>(root)?
            .create_context_for(&devices)?;
        Ok(self.table.add(context))
    }

    #[napi(catch_unwind)]
    pub fn create_buffer(
        &mut self,
        context: Id,
        flags: u32,
        size: Size,
        data: Option<HostArray>,
    ) -> Result<Id> {
        let (context, flags) = (self.table.get::<Context>(context)?, flags.try_into()?);
        let buffer = match data {
            Some(data) => context.create_buffer_with(flags, size.0, data.view()),
            None => context.create_buffer(flags, size.0),
        }?;
        Ok(self.table.add(buffer))
    }

    #[napi(catch_unwind)]
    pub fn create_sub_buffer(
        &mut self,
        parent: Id,
        flags: u32,
        origin: Size,
        size: Size,
    ) -> Result<Id> {
        let parent = self.table.get::<Buffer>(parent)?;
        let buffer = parent.create_sub_buffer(flags.try_into()?, origin.0, size.0)?;
        Ok(self.table.add(buffer))
    }

    #[napi(catch_unwind)]
    pub fn create_image(
        &mut self,
        context: Id,
        flags: u32,
        descriptor: ImageDescriptor,
        data: Option<HostArray>,
    ) -> Result<Id> {
        let (context, flags) = (self.table.get::<Context>(context)?, flags.try_into()?);
        let image = match data {
            Some(data) => context.create_image_from(flags, descriptor.try_into()?, data.view()),
            None => context.create_image(flags, descriptor.try_into()?),
        }?;
        Ok(self.table.add(image))
    }

    #[napi(catch_unwind)]
    pub fn image_descriptor(&self, image: Id) -> Result<ImageDescriptor> {
        Ok(self.table.get::<Image>(image)?.descriptor()?.into())
    }

    #[napi(catch_unwind)]
    pub fn image_formats(&self, context: Id, flags: u32) -> Result<Vec<ImageDescriptor>> {
        let formats = self
            .table
            .get::<Context>(context)?
            .supported_image_formats(flags.try_into()?)?;
        Ok(formats.into_iter().map(Into::into).collect())
    }

    #[napi(catch_unwind)]
    pub fn create_sampler(
        &mut self,
        context: Id,
        normalized: bool,
        addressing: u32,
        filter: u32,
    ) -> Result<Id> {
        let context = self.table.get::<Context>(context)?;
        let sampler =
            context.create_sampler(normalized, addressing.try_into()?, filter.try_into()?)?;
        Ok(self.table.add(sampler))
    }
}
