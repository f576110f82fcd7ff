//! A driver's kernel for one form of a twin.

use std::sync::Arc;

use webcl_rewriter::{KernelInfo, Variant};
use webcl_shim::Result;
use webcl_shim::plan::{self, Setup};

use super::args::{Argument, Value};
use crate::driver::{Object, Owned};
use crate::program::{Builder, Executable};

pub struct Instance {
    pub raw: Owned,
    pub keeps_journal: bool,
    variant: Option<Variant>,
    max_group: usize,
    local_bytes: u64,
    /// For each argument, the stamp of the value that `raw` has.
    stamps: Vec<u64>,
}

impl plan::Instance for Instance {
    type Builder = Builder;

    fn new(executable: &Arc<Executable>, kernel: usize, variant: Option<Variant>) -> Result<Self> {
        let (raw, keeps_journal) =
            executable.with_form(kernel, variant.as_ref(), |form, entry| {
                Ok((form.program.create_kernel(entry)?, form.keeps_journal))
            })?;
        Ok(Self {
            keeps_journal,
            variant,
            // NVIDIA runs larger groups than it admits to, and applications rely on that.
            max_group: executable.device().max_group,
            local_bytes: raw.local_bytes(executable.builder.id())?,
            stamps: vec![0; executable.kernels()[kernel].args.len()],
            raw,
        })
    }

    fn variant(&self) -> Option<&Variant> {
        self.variant.as_ref()
    }

    fn max_group(&self) -> usize {
        self.max_group
    }

    fn local_bytes(&self) -> u64 {
        self.local_bytes
    }
}

impl Instance {
    /// Sets the arguments whose stamps have changed, each pointer together with its size.
    pub fn bind(
        &mut self,
        kernel: &KernelInfo,
        setup: &Setup,
        arguments: &[Option<Argument>],
        stamps: &[u64],
    ) -> Result<()> {
        if let Some((index, [x, y, z])) = kernel.group_size_index.zip(setup.group) {
            let lanes = [x, y, z, 0].map(|size| (size as u32).to_le_bytes());
            self.raw.set_arg(index, lanes.as_flattened())?;
        }
        let given = kernel.args.iter().zip(arguments.iter().flatten());
        for ((parameter, argument), (had, &stamp)) in given.zip(self.stamps.iter_mut().zip(stamps))
        {
            if *had == stamp {
                continue;
            }
            let index = parameter.index;
            let size = match argument.value {
                Value::Bytes(ref bytes) => self.raw.set_arg(index, bytes).map(|()| 0),
                Value::Object(object, size) => self.raw.set_object(index, object).map(|()| size),
                Value::Sampler(ref ours) => self.raw.set_object(index, Some(***ours)).map(|()| 0),
                Value::Local(size) => self.raw.set_local(index, size).map(|()| size),
                Value::Shared => self.raw.set_object(index, None).map(|()| 0),
            }?;
            if let Some(index) = parameter.size_index {
                self.raw.set_arg(index, &(size as u64).to_le_bytes())?;
            }
            *had = stamp;
        }
        Ok(())
    }

    pub fn bind_journal(
        &self,
        kernel: &KernelInfo,
        buffer: Option<Object>,
        launch: u64,
    ) -> Result<()> {
        kernel.status_index.map_or(Ok(()), |index| {
            self.raw.set_object(index, buffer)?;
            self.raw.set_arg(index + 1, &launch.to_le_bytes())
        })
    }
}
