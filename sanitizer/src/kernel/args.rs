//! An argument that the driver has accepted, and what the checks need to know of it.

use std::sync::{Arc, LazyLock, Mutex};

use opencl_sys::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use webcl_rewriter::{AddressSpace, Arg as Fact, ArgInfo as Parameter, ArgKind};
use webcl_shim::plan::{Bound, fact_of_bytes};

use crate::driver::{Object, Of, Owned};
use crate::lock;

/// For a sampler of the application's, ours and what it was made of. A launch need not keep its samplers
/// alive, so ours last as long as the application's.
type StandIn = ((Object, u32, u32), Arc<Owned>);
static STAND_INS: LazyLock<Mutex<FxHashMap<Object, StandIn>>> = LazyLock::new(Mutex::default);

fn stand_in(
    sampler: Object,
    wanted @ (context, normalized, filter): (Object, u32, u32),
) -> Option<Arc<Owned>> {
    let known = lock(&STAND_INS).get(&sampler).cloned();
    if let Some((_, ours)) = known.filter(|it| it.0 == wanted) {
        return Some(ours);
    }
    let ours = Arc::new(context.create_clamping_sampler(normalized, filter).ok()?);
    let _stale = lock(&STAND_INS).insert(sampler, (wanted, Arc::clone(&ours)));
    Some(ours)
}

/// Before the application releases a sampler.
pub fn release_sampler(sampler: Object) {
    if sampler.number(Of::Sampler, CL_SAMPLER_REFERENCE_COUNT) == 1 {
        let _ours = lock(&STAND_INS).remove(&sampler);
    }
}

/// What `clSetKernelArg` was given.
pub struct Given<'a> {
    pub size: usize,
    pub bytes: &'a [u8],
    /// What those bytes are, if the parameter takes an object.
    pub object: Option<Object>,
}

#[derive(Clone)]
pub struct Argument {
    pub value: Value,
    pub bound: Bound,
}

#[derive(Clone)]
pub enum Value {
    Bytes(SmallVec<[u8; 32]>),
    /// With its size in bytes.
    Object(Option<Object>, usize),
    /// A sampler of ours, in the place of one with `CL_ADDRESS_NONE`.
    Sampler(Arc<Owned>),
    Local(usize),
    /// A pointer to shared virtual memory, whose extent is not known.
    Shared,
}

impl Argument {
    pub const SHARED: Self = Self {
        value: Value::Shared,
        bound: Bound::Value,
    };

    pub fn new(parameter: &Parameter, given: Given<'_>, context: Object) -> (Self, Fact) {
        let Given {
            size,
            bytes,
            object,
        } = given;
        let (value, bound, fact) = match (parameter.kind, object) {
            (ArgKind::Pointer, _) if parameter.address_space == AddressSpace::Local => (
                Value::Local(size),
                Bound::Local(size),
                Fact::Memory(size as u64),
            ),
            (ArgKind::Pointer, None) => (Value::Object(None, 0), Bound::Value, Fact::Memory(0)),
            (ArgKind::Pointer, Some(buffer)) => {
                let size = buffer.number(Of::Memory, CL_MEM_SIZE);
                (
                    Value::Object(object, size),
                    extent(buffer, size),
                    Fact::Memory(size as u64),
                )
            }
            (ArgKind::Image, Some(image)) => {
                let size = image.number(Of::Memory, CL_MEM_SIZE);
                (
                    Value::Object(object, size),
                    extent(image, size),
                    image_fact(image),
                )
            }
            (ArgKind::Sampler, Some(sampler)) => {
                let [normalized, addressing, filter] = [
                    CL_SAMPLER_NORMALIZED_COORDS,
                    CL_SAMPLER_ADDRESSING_MODE,
                    CL_SAMPLER_FILTER_MODE,
                ]
                .map(|name| sampler.number(Of::Sampler, name) as u32);
                let clamping = (addressing == CL_ADDRESS_NONE)
                    .then(|| stand_in(sampler, (context, normalized, filter)));
                let value = (clamping.flatten()).map_or(Value::Object(object, 0), Value::Sampler);
                let (normalized, linear) = (normalized != CL_FALSE, filter == CL_FILTER_LINEAR);
                (value, Bound::Sampler { normalized, linear }, Fact::Other)
            }
            _ => (
                Value::Bytes(bytes.into()),
                Bound::Value,
                fact_of_bytes(parameter, bytes),
            ),
        };
        (Self { value, bound }, fact)
    }
}

/// Where a buffer or an image is. Two that use the application's memory may share some.
fn extent(memory: Object, size: usize) -> Bound {
    let (mut root, mut start) = (memory, 0);
    while let Some(parent) = root.related(Of::Memory, CL_MEM_ASSOCIATED_MEMOBJECT) {
        start += root.number(Of::Memory, CL_MEM_OFFSET);
        root = parent;
    }
    let (root, start) = match root.number(Of::Memory, CL_MEM_FLAGS) as u64 & CL_MEM_USE_HOST_PTR {
        0 => (root.raw() as u64, start),
        _ => (0, root.number(Of::Memory, CL_MEM_HOST_PTR) + start),
    };
    Bound::Memory { root, start, size }
}

fn image_fact(image: Object) -> Fact {
    let [width, height, format] = [CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_FORMAT]
        .map(|name| image.number(Of::Image, name) as u64);
    Fact::Image {
        width,
        height,
        // It follows the order of the channels.
        channel_type: (format >> 32) as u32,
    }
}
