//! What a page's script asks for, under `/.webcl/api/`.
//!
//! | Path | By | Does |
//! |---|---|---|
//! | `open` | POST | starts an instance, and gives its name |
//! | `news?instance=` | WebSocket | brings its notices; the instance ends with this socket |
//! | `call?instance=` | POST | one exchange, or a ticket if it is slow; with `text=1` the reply is in base64 |
//! | `reply?instance=&ticket=` | POST | the reply to a slow call, or another ticket |
//! | `calls` | WebSocket | any number of exchanges, one after another |
//! | `wait?instance=` | POST | lets a page sleep: `idle` as soon as no call is running, or `busy` after a while |

use std::sync::Arc;

use hyper::{Method, StatusCode};
use tokio::sync::Semaphore;

use super::instances::Instances;
use super::requests;
use super::response::{Outcome, Refusal, Request, TEXT, content, parameter};
use super::sockets::{answer_calls, send_news, upgrade};

/// WebSockets for calls. A page that gets none uses `call`.
const MAX_SOCKETS: usize = 128;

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
        let find = || self.instances.get(instance).ok_or_else(gone);
        match (request.method(), name) {
            (&Method::POST, "open") => Ok(content(TEXT, self.instances.open().await?)),
            (&Method::POST, "call") => {
                requests::call(Arc::clone(&self.instances), &*find()?, request).await
            }
            (&Method::POST, "reply") => {
                requests::reply(&*find()?, parameter(&request, "ticket")).await
            }
            (&Method::POST, "wait") => Ok(requests::wait(&*find()?).await),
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
}
