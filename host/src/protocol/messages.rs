//! The one list of requests. The enum, the session's dispatch, the checks of replies, the methods of
//! `Host` and the declarations for TypeScript are all made from it.

use serde::{Deserialize, Serialize};

use super::values::*;
use super::{Array, Result, Rows, decode, encode};
use crate::Session;

macro_rules! messages {
    ($(
        $(#[doc = $doc:literal])*
        fn $name:ident($($field:ident: $type:ty),* $(; $array:ident)?) -> $reply:ty;
    )*) => {
        /// One call. Each is documented as the method of [`Host`](crate::Host) with its name.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[allow(non_camel_case_types, missing_docs, reason = "named as methods and parameters")]
        #[non_exhaustive]
        pub enum Request {
            $($name { $($field: $type),* },)*
        }

        impl Request {
            /// Has `session` do it, and returns the reply.
            pub(crate) fn dispatch(self, session: &mut Session, array: Array<'_>) -> String {
                match self {
                    $(Self::$name { $($field),* } => {
                        $(let $array = array;)?
                        let reply: Result<$reply> = session.$name($($field,)* $($array)?);
                        encode(&reply)
                    })*
                }
            }

            /// Checks that `reply`, from a peer that is not trusted, is one to this request, and
            /// writes it out afresh, so that nothing else passes.
            pub fn check_reply(&self, reply: &[u8]) -> Result<String> {
                match self {
                    $(Self::$name { .. } => Ok(encode(&decode::<Result<$reply>>(reply)?)),)*
                }
            }
        }

        #[cfg(target_os = "linux")]
        #[allow(clippy::too_many_arguments, reason = "the commands of WebCL have them")]
        impl crate::Host {
            $(
                $(#[doc = $doc])*
                pub fn $name(&self, $($field: $type,)* $($array: Array<'_>)?) -> Result<$reply> {
                    let arrays = [$($array,)? Array::None];
                    let [array, ..] = arrays;
                    decode(self.answer(&Request::$name { $($field),* }, array).as_bytes())?
                }
            )*
        }

        #[cfg(test)]
        pub(super) fn describe(out: &mut super::typescript::Declarations) {
            $(
                let parameters = [
                    $(format!("{}: {}", stringify!($field), out.name::<$type>(stringify!($type))),)*
                ];
                let reply = out.name::<$reply>(stringify!($reply));
                out.method(concat!($($doc),*), stringify!($name), &parameters, &reply);
            )*
        }
    };
}

messages! {
    /// `getInfo`, of any object.
    fn info(object: Id, name: u32) -> Info;
    /// `release`, of any object.
    fn release(object: Id) -> ();
    /// `releaseAll`, of the root or a context. Gives the objects that went.
    fn release_all(object: Id) -> Vec<Id>;
    /// Lets go of an object without releasing it, since other objects may still use it.
    fn forget(object: Id) -> ();
    /// Says whether the next requests come from a callback, where none may block.
    fn set_in_callback(inside: bool) -> ();
    /// Whether an event or a queue waits behind a user event that is not set.
    fn is_held(object: Id) -> bool;

    /// `getPlatforms`. Empty where there is no driver.
    fn platforms() -> Vec<Id>;
    /// `getDevices`.
    fn devices(platform: Id, kind: u32) -> Vec<Id>;
    /// `getSupportedExtensions`, of the root, a platform or a device.
    fn supported_extensions(object: Id) -> Vec<String>;
    /// `enableExtension`, of the root, a platform or a device.
    fn enable_extension(object: Id, name: String) -> bool;
    /// Whether an extension was enabled when a context was made.
    fn has_extension(context: Id, name: String) -> bool;
    /// `createContext`, for a type of device of the root or of a platform.
    fn create_context_of_type(owner: Id, kind: u32) -> Id;
    /// `createContext`, for these devices.
    fn create_context_for(devices: Vec<Id>) -> Id;

    /// `createBuffer`, from the array if there is one.
    fn create_buffer(context: Id, flags: u32, size: usize; data) -> Id;
    /// `createSubBuffer`.
    fn create_sub_buffer(buffer: Id, flags: u32, origin: usize, size: usize) -> Id;
    /// `createImage`, from the array if there is one.
    fn create_image(context: Id, flags: u32, descriptor: ImageDescriptor; data) -> Id;
    /// An image's `getInfo` without a name.
    fn image_descriptor(image: Id) -> ImageDescriptor;
    /// `getSupportedImageFormats`.
    fn image_formats(context: Id, flags: u32) -> Vec<ImageDescriptor>;
    /// `createSampler`.
    fn create_sampler(context: Id, normalized: bool, addressing: u32, filter: u32) -> Id;

    /// `createProgram`.
    fn create_program(context: Id, source: String) -> Id;
    /// `build`. It blocks unless there is a ticket.
    fn build(program: Id, devices: Option<Vec<Id>>, options: String, ticket: Option<Ticket>) -> ();
    /// `getBuildInfo`.
    fn build_info(program: Id, device: Id, name: u32) -> Info;
    /// `validate`, of `WEBCL_validation_info`. It blocks unless there is a ticket.
    fn validate(program: Id, devices: Option<Vec<Id>>, options: String, ticket: Option<Ticket>) -> ();
    /// All that `WEBCL_validation_info` tells of a program.
    fn validation(program: Id) -> Validation;
    /// Checks a source for an editor, with no extension and for no device. It loads no driver.
    fn explain(source: String) -> Explanation;
    /// `createKernel`.
    fn create_kernel(program: Id, name: String) -> Id;
    /// `createKernelsInProgram`.
    fn create_kernels(program: Id) -> Vec<Id>;
    /// `getWorkGroupInfo`.
    fn work_group_info(kernel: Id, device: Option<Id>, name: u32) -> Info;
    /// `getArgInfo`.
    fn arg_info(kernel: Id, index: usize) -> ArgInfo;
    /// `setArg`, to a buffer, an image or a sampler.
    fn set_arg_object(kernel: Id, index: usize, object: Id) -> ();
    /// `setArg`, to the array: a scalar, a vector, or the size of local memory.
    fn set_arg_value(kernel: Id, index: usize; value) -> ();

    /// `createUserEvent`.
    fn create_user_event(context: Id) -> Id;
    /// `getProfilingInfo`.
    fn profiling_info(event: Id, name: u32) -> u64;
    /// `setCallback`.
    fn set_callback(event: Id, status: i32, ticket: Ticket) -> ();
    /// `setStatus`.
    fn set_status(event: Id, status: i32) -> ();
    /// `waitForEvents`. It blocks unless there is a ticket.
    fn wait_for_events(events: Vec<Id>, ticket: Option<Ticket>) -> ();

    /// `createCommandQueue`.
    fn create_queue(context: Id, device: Option<Id>, properties: u32) -> Id;
    /// `enqueueCopyBuffer`.
    fn copy_buffer(queue: Id, from: Id, to: Id, from_offset: usize, to_offset: usize, bytes: usize, events: Events) -> ();
    /// `enqueueCopyBufferRect`.
    fn copy_buffer_rect(queue: Id, from: Id, to: Id, from_rect: Rect, to_rect: Rect, size: [usize; 3], events: Events) -> ();
    /// `enqueueCopyImage`.
    fn copy_image(queue: Id, from: Id, to: Id, from_origin: [usize; 2], to_origin: [usize; 2], size: [usize; 2], events: Events) -> ();
    /// `enqueueCopyImageToBuffer`.
    fn copy_image_to_buffer(queue: Id, from: Id, to: Id, origin: [usize; 2], size: [usize; 2], offset: usize, events: Events) -> ();
    /// `enqueueCopyBufferToImage`.
    fn copy_buffer_to_image(queue: Id, from: Id, to: Id, offset: usize, origin: [usize; 2], size: [usize; 2], events: Events) -> ();
    /// Any write from the array, which is not needed after the reply.
    fn write(queue: Id, region: Region, events: Events, blocking: bool; data) -> ();
    /// Any blocking read into the array. Gives the part of it that was written.
    fn read(queue: Id, region: Region, events: Events; into) -> Rows;
    /// Starts a read into memory of the shim's, and gives its number. The array is only measured.
    fn start_read(queue: Id, region: Region, events: Events; into) -> Id;
    /// The reads that have ended and are not collected, oldest first.
    fn ended_reads() -> Vec<Id>;
    /// Waits for a read to end. This is allowed even in a callback.
    fn wait_for_read(read: Id) -> ();
    /// Copies what a read got to the array, and forgets the read. Gives the part that was written:
    /// none if the read failed or the array is too short.
    fn collect_read(read: Id; into) -> Option<Rows>;
    /// `enqueueNDRangeKernel`.
    fn launch(queue: Id, kernel: Id, range: NdRange, events: Events) -> ();
    /// `enqueueMarker`.
    fn marker(queue: Id, event: Id) -> ();
    /// `enqueueBarrier`.
    fn barrier(queue: Id) -> ();
    /// `enqueueWaitForEvents`.
    fn enqueue_wait(queue: Id, events: Vec<Id>) -> ();
    /// `finish`. It blocks unless there is a ticket.
    fn finish(queue: Id, ticket: Option<Ticket>) -> ();
    /// `flush`.
    fn flush(queue: Id) -> ();
    /// What went wrong in the launches that have ended since the last call, oldest first.
    fn take_faults(queue: Id) -> Vec<Fault>;
}

impl Request {
    /// The ticket for which this request is owed a [`Notice`].
    pub fn ticket(&self) -> Option<Ticket> {
        match *self {
            Self::build { ticket, .. }
            | Self::validate { ticket, .. }
            | Self::wait_for_events { ticket, .. }
            | Self::finish { ticket, .. } => ticket,
            Self::set_callback { ticket, .. } => Some(ticket),
            _ => None,
        }
    }
}
