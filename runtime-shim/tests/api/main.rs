//! The API, method by method, on the machine's OpenCL driver. Without one, these fail.

mod arguments;
mod budget;
mod events;
mod exit;
mod extensions;
mod faults;
mod formats;
mod gate;
mod groups;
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
