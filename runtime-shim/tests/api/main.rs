//! The API, method by method, on the machine's OpenCL driver. Without one, these fail.

mod arguments;
mod events;
mod extensions;
mod faults;
mod launches;
mod lifetime;
mod limits;
mod memory;
mod platforms;
mod programs;
mod support;
mod threads;
mod transfers;
mod variants;
