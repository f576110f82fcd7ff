//! `WebCLContext`.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use crate::budget::{Allowance, Budget, Charge, Cost, Receipt};
use crate::callback::forbid_in_callback;
use crate::consts::{CONTEXT_DEVICES, CONTEXT_NUM_DEVICES};
use crate::error::{Result, ensure, error};
use crate::extension::{self, Extensions};
use crate::info::unknown_query;
use crate::object::{Registry, Release, Slot, identity, next_id};
use crate::queue::{Concurrency, Gate};
use crate::{
    AddressingMode, Buffer, Device, FilterMode, Image, ImageDescriptor, Info, MemFlags, Options,
    Program, Queue, QueueProperties, Sampler, UserEvent, View, WebCl, driver,
};

/// Devices that share memory objects, programs and events.
#[derive(Clone)]
pub struct Context(Arc<Inner>);

identity!(Context);

struct Inner {
    id: u64,
    members: Vec<Member>,
    raw: Slot<driver::Context>,
    allowance: Allowance,
    receipt: Slot<Receipt>,
    children: Registry,
    gate: Gate,
    pins: RwLock<()>,
    concurrency: Concurrency,
}

/// A device, as it was when the context was made.
pub(crate) struct Member {
    pub(crate) device: Device,
    pub(crate) hardware: &'static driver::Device,
    pub(crate) extensions: Extensions,
}

impl Release for Inner {
    fn release(&self) {
        self.children.release_all();
        self.release_own();
    }
}

impl Inner {
    fn release_own(&self) {
        self.raw.release();
        self.receipt.release();
        self.concurrency.close();
    }
}

pub(crate) fn released() -> crate::Error {
    error!(InvalidContext, "the context has been released")
}

impl Context {
    pub(crate) fn new(devices: &[Device]) -> Result<Self> {
        forbid_in_callback("createContext")?;
        let platform = devices
            .first()
            .ok_or_else(|| error!(InvalidValue, "devices is empty"))?
            .platform();
        let mut members: Vec<Member> = Vec::new();
        for device in devices {
            ensure!(
                device.platform() == platform,
                InvalidDevice,
                "the devices are on different platforms"
            );
            if members.iter().all(|member| member.device != *device) {
                let (hardware, extensions) = (device.hardware(), device.enabled());
                members.push(Member {
                    device: device.clone(),
                    hardware,
                    extensions,
                });
            }
        }
        let hardware: Vec<_> = members.iter().map(|member| member.hardware).collect();
        let memory = hardware.iter().map(|device| device.global_bytes).sum();
        let inner = Arc::new(Inner {
            id: next_id(),
            receipt: Slot::new(platform.root().charge("a context", Cost::CONTEXT)?),
            raw: Slot::new(driver::Context::new(platform.state().hardware, &hardware)?),
            members,
            allowance: Allowance::new(memory),
            children: Registry::default(),
            gate: Gate::default(),
            pins: RwLock::default(),
            concurrency: Concurrency::default(),
        });
        platform.root().contexts().add(&inner);
        Ok(Self(inner))
    }

    /// Whether the extension was enabled on one of this context's devices when it was made.
    pub fn has_extension(&self, name: &str) -> bool {
        let mut members = self.members().iter();
        members.any(|member| extension::find(member.extensions, name).is_some())
    }

    /// A buffer of `size` zero bytes.
    pub fn create_buffer(&self, flags: MemFlags, size: usize) -> Result<Buffer> {
        Buffer::new(self, flags, size, None)
    }

    /// A buffer that holds a copy of `data`.
    pub fn create_buffer_from<'a>(
        &self,
        flags: MemFlags,
        data: impl Into<View<'a>>,
    ) -> Result<Buffer> {
        let data = data.into();
        self.create_buffer_with(flags, data.bytes.len(), data)
    }

    /// A buffer that holds a copy of the first `size` bytes of `data`.
    pub fn create_buffer_with<'a>(
        &self,
        flags: MemFlags,
        size: usize,
        data: impl Into<View<'a>>,
    ) -> Result<Buffer> {
        Buffer::new(self, flags, size, Some(data.into().bytes))
    }

    /// An image whose pixels are zero.
    pub fn create_image(&self, flags: MemFlags, descriptor: ImageDescriptor) -> Result<Image> {
        Image::new(self, flags, descriptor, None)
    }

    /// An image that holds a copy of `pixels`.
    pub fn create_image_from<'a>(
        &self,
        flags: MemFlags,
        descriptor: ImageDescriptor,
        pixels: impl Into<View<'a>>,
    ) -> Result<Image> {
        Image::new(self, flags, descriptor, Some(pixels.into().bytes))
    }

    /// The formats that images with `flags` can have, as descriptors whose sizes are zero.
    pub fn supported_image_formats(&self, flags: MemFlags) -> Result<Vec<ImageDescriptor>> {
        let works = |format: &ImageDescriptor| {
            self.members()
                .iter()
                .all(|member| !member.hardware.mishandles(format))
        };
        let formats = self.raw()?.image_formats(flags)?.into_iter();
        Ok(formats
            .map(|(order, kind)| ImageDescriptor::new(0, 0).format(order, kind))
            .filter(|format| format.pixel_size().is_some() && works(format))
            .collect())
    }

    /// A sampler. The two repeating modes need normalised coordinates.
    pub fn create_sampler(
        &self,
        normalized_coords: bool,
        addressing: AddressingMode,
        filter: FilterMode,
    ) -> Result<Sampler> {
        Sampler::new(self, normalized_coords, addressing, filter)
    }

    /// A queue for `device`, or for the first device that supports `properties`.
    pub fn create_queue(
        &self,
        device: Option<&Device>,
        properties: QueueProperties,
    ) -> Result<Queue> {
        Queue::new(self, device, properties)
    }

    /// A program, not yet built.
    pub fn create_program(&self, source: &str) -> Result<Program> {
        self.create_named_program("program.cl", source)
    }

    /// A program whose diagnostics and faults call its source `name`.
    pub fn create_named_program(&self, name: &str, source: &str) -> Result<Program> {
        Program::new(self, name, source)
    }

    /// An event whose status the host sets.
    pub fn create_user_event(&self) -> Result<UserEvent> {
        self.raw()?;
        UserEvent::new(self)
    }

    /// The devices of this context.
    pub fn devices(&self) -> Vec<Device> {
        self.members()
            .iter()
            .map(|member| member.device.clone())
            .collect()
    }

    /// Answers one of the `CONTEXT_*` queries of [`consts`](crate::consts).
    pub fn info(&self, name: u32) -> Result<Info> {
        self.raw()?;
        match name {
            CONTEXT_NUM_DEVICES => Ok(Info::size(self.members().len())),
            CONTEXT_DEVICES => Ok(Info::Devices(self.devices())),
            _ => Err(unknown_query("a context", name)),
        }
    }

    /// Releases the context. What was made from it goes on working.
    pub fn release(&self) {
        self.0.release_own();
    }

    /// Releases the context and everything made from it.
    pub fn release_all(&self) {
        Release::release(&*self.0);
    }

    /// Whether it has been released.
    pub fn is_released(&self) -> bool {
        self.0.raw.is_released()
    }

    pub(crate) fn raw(&self) -> Result<Arc<driver::Context>> {
        self.0.raw.get().ok_or_else(released)
    }

    pub(crate) fn members(&self) -> &[Member] {
        &self.0.members
    }

    /// The position of `device` among the members.
    pub(crate) fn position(&self, device: &Device) -> Result<usize> {
        let position = self
            .members()
            .iter()
            .position(|member| member.device == *device);
        position.ok_or_else(|| error!(InvalidDevice, "the device is not one of the context's"))
    }

    /// Checks that the argument `what`, which belongs to `other`, can be used with this context.
    pub(crate) fn check_owns(&self, what: &str, other: &Self) -> Result<()> {
        ensure!(
            self == other,
            InvalidContext,
            "{what} belongs to another context"
        );
        Ok(())
    }

    /// The most bytes that one memory object can have on every device.
    pub(crate) fn max_alloc_bytes(&self) -> u64 {
        self.members()
            .iter()
            .map(|member| member.device.max_alloc_bytes())
            .min()
            .unwrap_or(0)
    }

    /// Counts `cost`, which is that of `what`, against the embedder's limit.
    pub(crate) fn charge(&self, what: &str, cost: Cost) -> Result<Receipt> {
        self.root().charge(what, cost)
    }

    /// Counts a memory object against the devices' memory and the embedder's limit.
    pub(crate) fn charge_memory(&self, what: &str, bytes: usize) -> Result<(Charge, Receipt)> {
        let receipt = self.charge(what, Cost::OBJECT.plus_data(bytes))?;
        let charge = self.0.allowance.take(bytes).or_else(|| {
            self.budget()?.sweep();
            self.0.allowance.take(bytes)
        });
        let charge = charge.ok_or_else(|| {
            error!(
                MemObjectAllocationFailure,
                "{bytes} more bytes would exceed the devices' memory; release buffers and images that are not needed"
            )
        })?;
        Ok((charge, receipt))
    }

    pub(crate) fn budget(&self) -> Option<&Budget> {
        self.root().budget()
    }

    /// Puts `child` within reach of `releaseAll`.
    pub(crate) fn adopt<T: Release + 'static>(&self, child: &Arc<T>) {
        self.0.children.add(child);
    }

    /// While the guard lasts, no memory object that is seen to be unreleased is freed. For a
    /// launch, this is cheaper than taking a reference to each of its arguments.
    pub(crate) fn pin_memory(&self) -> RwLockReadGuard<'_, ()> {
        self.0.pins.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns once every pin that was taken before the call is gone.
    pub(crate) fn outwait_pins(&self) {
        drop(self.0.pins.write());
    }

    pub(crate) fn gate(&self) -> &Gate {
        &self.0.gate
    }

    pub(crate) fn concurrency(&self) -> &Concurrency {
        &self.0.concurrency
    }

    pub(crate) fn options(&self) -> &Options {
        self.root().options()
    }

    pub(crate) fn root(&self) -> &WebCl {
        self.members()[0].device.platform().root()
    }
}
