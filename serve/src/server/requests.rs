//! Calls that come as HTTP requests.
//!
//! A browser has six connections to a server, for all its pages. So no request waits for long: a
//! slow call is answered with 202 and a ticket, for which the page asks again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use data_encoding::BASE64;
use futures_util::stream;
use http_body_util::{BodyExt, StreamBody};
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Frame};
use hyper::header::CONTENT_LENGTH;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::timeout;

use super::exchange::{Arrival, MAX_CALL, Reply};
use super::guard::secret;
use super::instances::{Instance, Instances};
use super::lock;
use super::response::{Outcome, Refusal, Request, Response, TEXT, content, parameter};

const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// For one instance. A page makes one call at a time, but Firefox runs its finalizers meanwhile.
const MAX_CALLS: usize = 6;

type Running = JoinHandle<(Response, OwnedSemaphorePermit)>;

/// An instance's calls whose replies have not been taken.
pub struct Unanswered {
    places: Arc<Semaphore>,
    by_ticket: Mutex<HashMap<String, Running>>,
}

impl Unanswered {
    pub fn new() -> Self {
        Self {
            places: Arc::new(Semaphore::new(MAX_CALLS)),
            by_ticket: Mutex::default(),
        }
    }

    async fn wait_for(&self, mut call: Running) -> Response {
        if let Ok(ended) = timeout(LONGEST_WAIT, &mut call).await {
            return ended.expect("a host does not panic").0;
        }
        let ticket = secret();
        lock(&self.by_ticket).insert(ticket.clone(), call);
        let mut response = content(TEXT, ticket);
        *response.status_mut() = StatusCode::ACCEPTED;
        response
    }
}

pub async fn call(instances: Arc<Instances>, instance: &Instance, request: Request) -> Outcome {
    let length = request.body().size_hint().exact();
    let Some(length) = length.filter(|&length| length <= MAX_CALL as u64) else {
        let why = format!("a call needs a Content-Length, of at most {MAX_CALL}");
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, why));
    };
    let places = Arc::clone(&instance.unanswered.places);
    let place = places.try_acquire_owned().map_err(|_| {
        let why = format!("an instance can have at most {MAX_CALLS} calls at once");
        Refusal::new(StatusCode::TOO_MANY_REQUESTS, why)
    })?;

    let as_text = parameter(&request, "text") == "1";
    // The call must be for the instance whose place it takes.
    let name = parameter(&request, "instance").to_owned();
    let mut call = Arrival::new(&instances, length as usize);
    let mut body = request.into_body();
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|why| Refusal::new(StatusCode::BAD_REQUEST, why.to_string()))?;
        call.push(&frame.into_data().unwrap_or_default());
    }
    let running = spawn_blocking(move || {
        (
            to_response(call.answer(&instances, Some(&name)), as_text),
            place,
        )
    });
    Ok(instance.unanswered.wait_for(running).await)
}

pub async fn reply(instance: &Instance, ticket: &str) -> Outcome {
    let call = lock(&instance.unanswered.by_ticket).remove(ticket);
    let call = call.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such call"))?;
    Ok(instance.unanswered.wait_for(call).await)
}

pub async fn wait(instance: &Instance) -> Response {
    let turn = timeout(LONGEST_WAIT, instance.turn.lock()).await;
    content(TEXT, if turn.is_ok() { "idle" } else { "busy" })
}

/// Base64 is made as it is sent, so it takes no memory beyond the budget.
fn to_response(reply: Reply, as_text: bool) -> Response {
    let (media_type, length) = match as_text {
        true => (TEXT, BASE64.encode_len(reply.len())),
        false => ("application/octet-stream", reply.len()),
    };
    let frames = reply.into_pieces().map(move |piece| match as_text {
        true => Ok(Frame::data(Bytes::from(BASE64.encode(&piece)))),
        false => Ok(Frame::data(piece)),
    });
    let mut response = content(media_type, "");
    *response.body_mut() = StreamBody::new(stream::iter(frames)).boxed_unsync();
    response.headers_mut().insert(CONTENT_LENGTH, length.into());
    response
}
