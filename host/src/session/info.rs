//! Queries.

use webcl_shim::{self as shim, Kernel, Program};

use super::Session;
use super::table::Table;
use crate::protocol::{Failure, Id, Info, Result};

/// A query may be the first to name a platform or a device, so those go into `table`.
fn convert(info: shim::Info, table: &mut Table) -> Result<Info> {
    let one = |id: u64| Info::Object(id.cast_signed());
    Ok(match info {
        shim::Info::Null => Info::Nothing,
        shim::Info::Bool(value) => Info::Flag(value),
        shim::Info::Int(value) => Info::Number(value.into()),
        shim::Info::UInt(value) => Info::Number(value as f64),
        shim::Info::String(text) => Info::Text(text),
        shim::Info::Sizes(sizes) => Info::Sizes(sizes),
        shim::Info::Platform(platform) => Info::Object(table.add(platform)),
        shim::Info::Device(device) => Info::Object(table.add(device)),
        shim::Info::Context(context) => one(context.id()),
        shim::Info::Queue(queue) => one(queue.id()),
        shim::Info::Buffer(buffer) => one(buffer.id()),
        shim::Info::Program(program) => one(program.id()),
        shim::Info::Devices(devices) => Info::Objects(table.add_all(devices)),
        other => return Err(Failure::internal(format!("cannot convert {other:?}"))),
    })
}

impl Session {
    pub(crate) fn info(&mut self, object: Id, name: u32) -> Result<Info> {
        let info = match object {
            ..0 => self.table.event(object)?.info(name)?,
            _ => self.table.object(object)?.info(name)?,
        };
        convert(info, &mut self.table)
    }

    pub(crate) fn build_info(&mut self, program: Id, device: Id, name: u32) -> Result<Info> {
        let program = self.table.get::<Program>(program)?;
        convert(
            program.build_info(self.table.get(device)?, name)?,
            &mut self.table,
        )
    }

    pub(crate) fn work_group_info(
        &mut self,
        kernel: Id,
        device: Option<Id>,
        name: u32,
    ) -> Result<Info> {
        let kernel = self.table.get::<Kernel>(kernel)?;
        convert(
            kernel.work_group_info(self.table.device(device)?, name)?,
            &mut self.table,
        )
    }
}
