//! What the embedder and the worker put around the protocol's messages.

use serde::{Deserialize, Serialize};

use crate::protocol::{Element, Notice};
use crate::session::jobs::Oldest;

/// What goes to the worker. It sends a reply back on the same stream.
#[derive(Serialize, Deserialize)]
pub(super) struct Call<R> {
    pub(super) request: R,
    pub(super) array: Option<Placed>,
}

/// Where a request's array is in the window.
#[derive(Serialize, Deserialize)]
pub(super) struct Placed {
    pub(super) element: Element,
    pub(super) offset: usize,
    pub(super) length: usize,
}

/// What the worker sends unasked, on a stream of its own.
#[derive(Serialize, Deserialize)]
pub(super) enum News {
    Notice(Notice),
    Oldest(Oldest),
}
