//! Platforms, devices and contexts, and the memory objects of a context.

use webcl_shim::{self as shim, Buffer, Context, ErrorKind, Image, Platform};

use super::Session;
use super::table::{Object, misused};
use crate::protocol::{Array, Id, ImageDescriptor, Result};

fn for_shim(given: ImageDescriptor) -> shim::Result<shim::ImageDescriptor> {
    Ok(shim::ImageDescriptor::new(given.width, given.height)
        .format(
            given.channel_order.try_into()?,
            given.channel_type.try_into()?,
        )
        .row_pitch(given.row_pitch))
}

fn from_shim(descriptor: shim::ImageDescriptor) -> ImageDescriptor {
    ImageDescriptor {
        channel_order: descriptor.channel_order.into(),
        channel_type: descriptor.channel_type.into(),
        width: descriptor.width,
        height: descriptor.height,
        row_pitch: descriptor.row_pitch,
    }
}

impl Session {
    pub(crate) fn platforms(&mut self) -> Result<Vec<Id>> {
        match self.root.platforms() {
            Err(error) if error.kind() == ErrorKind::DeviceNotFound => Ok(Vec::new()),
            platforms => Ok(self.table.add_all(platforms?)),
        }
    }

    pub(crate) fn devices(&mut self, platform: Id, kind: u32) -> Result<Vec<Id>> {
        let devices = self
            .table
            .get::<Platform>(platform)?
            .devices(kind.try_into()?)?;
        Ok(self.table.add_all(devices))
    }

    pub(crate) fn supported_extensions(&self, object: Id) -> Result<Vec<String>> {
        let names = match self.table.object(object)? {
            Object::WebCl(root) => root.supported_extensions(),
            Object::Platform(platform) => platform.supported_extensions(),
            Object::Device(device) => device.supported_extensions(),
            _ => return Err(misused()),
        };
        Ok(names.into_iter().map(String::from).collect())
    }

    pub(crate) fn enable_extension(&self, object: Id, name: String) -> Result<bool> {
        match self.table.object(object)? {
            Object::WebCl(root) => Ok(root.enable_extension(&name)),
            Object::Platform(platform) => Ok(platform.enable_extension(&name)),
            Object::Device(device) => Ok(device.enable_extension(&name)),
            _ => Err(misused()),
        }
    }

    pub(crate) fn has_extension(&self, context: Id, name: String) -> Result<bool> {
        Ok(self.table.get::<Context>(context)?.has_extension(&name))
    }

    pub(crate) fn create_context_of_type(&mut self, owner: Id, kind: u32) -> Result<Id> {
        let context = match self.table.object(owner)? {
            Object::WebCl(root) => root.create_context(kind.try_into()?),
            Object::Platform(platform) => platform.create_context(kind.try_into()?),
            _ => return Err(misused()),
        }?;
        Ok(self.table.add(context))
    }

    pub(crate) fn create_context_for(&mut self, devices: Vec<Id>) -> Result<Id> {
        let devices = self.table.devices(&devices)?;
        let context = self.root.create_context_for(&devices)?;
        Ok(self.table.add(context))
    }

    pub(crate) fn create_buffer(
        &mut self,
        context: Id,
        flags: u32,
        size: usize,
        data: Array<'_>,
    ) -> Result<Id> {
        let (context, flags) = (self.table.get::<Context>(context)?, flags.try_into()?);
        let buffer = match data {
            Array::None => context.create_buffer(flags, size),
            _ => context.create_buffer_with(flags, size, data.view()?),
        }?;
        Ok(self.table.add(buffer))
    }

    pub(crate) fn create_sub_buffer(
        &mut self,
        parent: Id,
        flags: u32,
        origin: usize,
        size: usize,
    ) -> Result<Id> {
        let parent = self.table.get::<Buffer>(parent)?;
        let buffer = parent.create_sub_buffer(flags.try_into()?, origin, size)?;
        Ok(self.table.add(buffer))
    }

    pub(crate) fn create_image(
        &mut self,
        context: Id,
        flags: u32,
        descriptor: ImageDescriptor,
        data: Array<'_>,
    ) -> Result<Id> {
        let (context, flags) = (self.table.get::<Context>(context)?, flags.try_into()?);
        let image = match data {
            Array::None => context.create_image(flags, for_shim(descriptor)?),
            _ => context.create_image_from(flags, for_shim(descriptor)?, data.view()?),
        }?;
        Ok(self.table.add(image))
    }

    pub(crate) fn image_descriptor(&self, image: Id) -> Result<ImageDescriptor> {
        Ok(from_shim(self.table.get::<Image>(image)?.descriptor()?))
    }

    pub(crate) fn image_formats(&self, context: Id, flags: u32) -> Result<Vec<ImageDescriptor>> {
        let formats = self
            .table
            .get::<Context>(context)?
            .supported_image_formats(flags.try_into()?)?;
        Ok(formats.into_iter().map(from_shim).collect())
    }

    pub(crate) fn create_sampler(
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
