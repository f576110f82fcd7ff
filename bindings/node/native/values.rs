//! The plain values that cross the boundary. `addon.ts` declares the same shapes.

use napi::bindgen_prelude::{Either7, FromNapiValue, Null};
use napi::sys;
use napi_derive::napi;
use webcl_shim::{self as shim, Diagnostic, Info};

use crate::error::{Failure, Result};
use crate::table::Id;

/// A size, offset or pitch. `convert.ts` has made it a whole number from 0 to 2^53.
#[derive(Clone, Copy)]
pub struct Size(pub usize);

impl FromNapiValue for Size {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> napi::Result<Self> {
        // SAFETY: what our caller promises is what this needs.
        let number = unsafe { i64::from_napi_value(env, value) }?;
        // The shim refuses the greatest size wherever it is given.
        Ok(Self(number.try_into().unwrap_or(usize::MAX)))
    }
}

pub fn sizes(list: &[Size]) -> Vec<usize> {
    list.iter().map(|size| size.0).collect()
}

pub fn coordinates<const N: usize>(list: &[Size]) -> Result<[usize; N]> {
    let list = <[Size; N]>::try_from(list)
        .map_err(|_| Failure::internal("a list has the wrong length"))?;
    Ok(list.map(|size| size.0))
}

#[napi(object, object_from_js = false)]
pub struct OneObject {
    pub object: Id,
}

#[napi(object, object_from_js = false)]
pub struct Objects {
    pub objects: Vec<Id>,
}

/// The answer to a query.
pub type Answer = Either7<Null, bool, f64, String, Vec<f64>, OneObject, Objects>;

pub fn answer(info: Info) -> Result<Answer> {
    let one = |id: u64| {
        Answer::F(OneObject {
            object: id.cast_signed(),
        })
    };
    Ok(match info {
        Info::Null => Answer::A(Null),
        Info::Bool(value) => Answer::B(value),
        Info::Int(value) => Answer::C(value.into()),
        Info::UInt(value) => Answer::C(value as f64),
        Info::String(text) => Answer::D(text),
        Info::Sizes(sizes) => Answer::E(sizes.map(|size| size as f64).into()),
        Info::Platform(platform) => one(platform.id()),
        Info::Device(device) => one(device.id()),
        Info::Context(context) => one(context.id()),
        Info::Queue(queue) => one(queue.id()),
        Info::Buffer(buffer) => one(buffer.id()),
        Info::Program(program) => one(program.id()),
        Info::Devices(devices) => Answer::G(Objects {
            objects: devices
                .iter()
                .map(|device| device.id().cast_signed())
                .collect(),
        }),
        other => return Err(Failure::internal(format!("cannot convert {other:?}"))),
    })
}

#[napi(object)]
pub struct ImageDescriptor {
    pub channel_order: u32,
    pub channel_type: u32,
    pub width: f64,
    pub height: f64,
    pub row_pitch: f64,
}

impl TryFrom<ImageDescriptor> for shim::ImageDescriptor {
    type Error = shim::Error;

    fn try_from(given: ImageDescriptor) -> shim::Result<Self> {
        Ok(Self::new(given.width as usize, given.height as usize)
            .format(
                given.channel_order.try_into()?,
                given.channel_type.try_into()?,
            )
            .row_pitch(given.row_pitch as usize))
    }
}

impl From<shim::ImageDescriptor> for ImageDescriptor {
    fn from(descriptor: shim::ImageDescriptor) -> Self {
        Self {
            channel_order: descriptor.channel_order.into(),
            channel_type: descriptor.channel_type.into(),
            width: descriptor.width as f64,
            height: descriptor.height as f64,
            row_pitch: descriptor.row_pitch as f64,
        }
    }
}

#[napi(object, object_from_js = false)]
#[derive(Default)]
pub struct Fault {
    pub kind: &'static str,
    pub message: String,
    pub line: u32,
    pub column: u32,
    pub object: Option<String>,
    pub offset: Option<f64>,
    pub width: Option<f64>,
    pub size: Option<f64>,
    pub work_item: Option<Vec<f64>>,
}

impl Fault {
    fn at(kind: &'static str, diagnostic: &Diagnostic) -> Self {
        Self {
            kind,
            message: diagnostic.to_string(),
            line: diagnostic.location().line(),
            column: diagnostic.location().column(),
            ..Self::default()
        }
    }

    /// The faults of one launch.
    pub fn all_in(report: shim::Report) -> impl Iterator<Item = Self> {
        let stray = report.fault.map(|fault| Self {
            object: fault.object,
            offset: Some(fault.offset as f64),
            width: Some(fault.width as f64),
            size: Some(fault.size as f64),
            work_item: Some(fault.work_item.map(|id| id as f64).into()),
            ..Self::at("stray-access", &fault.diagnostic)
        });
        let spent = report
            .budget_spent
            .map(|place| Self::at("loop-budget", &place));
        stray.into_iter().chain(spent)
    }
}
