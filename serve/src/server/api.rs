//! What a page's script asks for, under `/.webcl/api/`.
//!
//! | Path | By | Does |
//! |---|---|---|
//! | `open` | POST | starts an instance, and gives its name |
//! | `news?instance=` | WebSocket | brings its notices; the instance ends with this socket |
//! | `call` | POST | one exchange; `?text=1` has the reply in base64, as a page's blocking request needs |
//! | `calls` | WebSocket | any number of exchanges, one after another |
//! | `wait?instance=` | POST | lets a page sleep: `idle` as soon as no call is running, or `busy` after a while |

use std::sync::Arc;
use std::time::Duration;

use data_encoding::BASE64;
use http_body_util::{BodyExt, Limited};
use hyper::body::Body;
use hyper::{Method, StatusCode};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use super::exchange::{MAX_CALL, exchange};
use super::instances::Instances;
use super::response::{Outcome, Refusal, Request, TEXT, content, parameter};
use super::sockets::{answer_calls, send_news, upgrade};

/// WebSockets for calls. A page that gets none uses `call`.
const MAX_SOCKETS: usize = 128;
/// A browser has few connections to one server, so no page keeps one for long.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

pub struct Api {
    instances: Arc<Instances>,
    sockets: Arc<Semaphore>,
}

impl Api {
    pub fn new(instances: Instances) -> Self {
        Self {
            instances: Arc::new(instances),
            sockets: Arc::new(Semaphore::new(MAX_SOCKETS)),
        }
    }

    pub async fn answer(&self, name: &str, request: Request) -> Outcome {
        let instance = parameter(&request, "instance");
        let gone = || Refusal::new(StatusCode::NOT_FOUND, "there is no such instance");
        match (request.method(), name) {
            (&Method::POST, "open") => Ok(content(TEXT, self.instances.open().await?)),
            (&Method::POST, "call") => self.call(request).await,
            (&Method::POST, "wait") => {
                let instance = self.instances.get(instance).ok_or_else(gone)?;
                let turn = tokio::time::timeout(LONGEST_WAIT, instance.turn.lock()).await;
                Ok(content(TEXT, if turn.is_ok() { "idle" } else { "busy" }))
            }
            (&Method::GET, "news") => {
                let news = self.instances.claim_news(instance).ok_or_else(gone)?;
                upgrade(request, |socket| send_news(socket, news))
            }
            (&Method::GET, "calls") => {
                let permit = Arc::clone(&self.sockets).try_acquire_owned().map_err(|_| {
                    Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "too many sockets are open")
                })?;
                let instances = Arc::clone(&self.instances);
                upgrade(request, move |socket| {
                    let _permit = permit;
                    answer_calls(socket, &instances)
                })
            }
            _ => Err(Refusal::not_found()),
        }
    }

    async fn call(&self, request: Request) -> Outcome {
        let too_long = || {
            let why = format!("a message can have at most {MAX_CALL} bytes");
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, why)
        };
        if request.body().size_hint().lower() > MAX_CALL as u64 {
            return Err(too_long());
        }
        let as_text = parameter(&request, "text") == "1";
        let body = Limited::new(request.into_body(), MAX_CALL).collect().await;
        let message = body.map_err(|_| too_long())?.to_bytes();
        let instances = Arc::clone(&self.instances);
        let response = spawn_blocking(move || {
            let mut room = Vec::new();
            let (head, rows) = exchange(&instances, &message, &mut room);
            let bytes = [&head, rows].concat();
            match as_text {
                true => content(TEXT, BASE64.encode(&bytes)),
                false => content("application/octet-stream", bytes),
            }
        });
        Ok(response.await.expect("a host does not panic"))
    }
}
