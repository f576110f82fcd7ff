//! The native half of the `webcl` package: it carries the messages of `webcl-host` for
//! `src/node/backend.ts`, to a session in this process or to a confined child.

mod view;

use napi::bindgen_prelude::{Error, Result};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Status};
use napi_derive::napi;
use webcl_host::Session;
use webcl_host::protocol::{self, Array, Notice, Options, Request, decode, encode};

use crate::view::HostArray;

/// Hears each notice on the event loop. It is weak: `callbacks.ts` decides what keeps the process alive.
type Listener = ThreadsafeFunction<String, (), String, Status, false, true>;

/// How to start a child.
#[napi(object, object_to_js = false)]
pub struct Child {
    /// The path of `webcl-host`.
    pub program: String,
    /// In milliseconds.
    pub time_limit: Option<f64>,
    /// Whether a plain process will do where it cannot be confined.
    pub allow_unconfined: bool,
}

type Answer = Box<dyn FnMut(Request, Array<'_>) -> String>;

/// One WebCL instance.
#[napi]
pub struct Instance(protocol::Result<Answer>);

#[napi]
impl Instance {
    /// If the child cannot be started, every call says why.
    #[napi(constructor, catch_unwind)]
    pub fn new(options: String, listener: Listener, child: Option<Child>) -> Result<Self> {
        let options = decode(options.as_bytes()).map_err(|bad| Error::from_reason(bad.message))?;
        let listener = move |notice: Notice| {
            // This fails only if the JavaScript thread has ended, and then nobody is waiting.
            listener.call(encode(&notice), ThreadsafeFunctionCallMode::NonBlocking);
        };
        Ok(Self(match child {
            Some(child) => isolate(options, child, listener),
            None => {
                let mut session = Session::new(options, listener);
                Ok(Box::new(move |request, array| {
                    session.answer(request, array)
                }))
            }
        }))
    }

    /// Answers a request.
    #[napi(catch_unwind)]
    pub fn call(&mut self, request: String, mut array: Option<HostArray>) -> String {
        let array = array.as_mut().map(HostArray::borrow).unwrap_or_default();
        let answer = self.0.as_mut().map_err(|loss| loss.clone());
        answer
            .and_then(|answer| Ok(answer(decode(request.as_bytes())?, array)))
            .unwrap_or_else(|failure| encode(&protocol::Result::<()>::Err(failure)))
    }

    /// Frees all that the instance holds, without waiting for the collector.
    #[napi(catch_unwind)]
    pub fn close(&mut self) {
        self.0 = Err(protocol::Failure::closed());
    }
}

#[cfg(target_os = "linux")]
fn isolate(
    options: Options,
    child: Child,
    listener: impl Fn(Notice) + Send + 'static,
) -> protocol::Result<Answer> {
    use webcl_host::{Confinement, Host, Isolation};

    let mut isolation = Isolation::new().program(child.program);
    if let Some(limit) = child.time_limit {
        isolation = isolation.time_limit(std::time::Duration::from_millis(limit as u64));
    }
    if child.allow_unconfined {
        isolation = isolation.confinement(Confinement::IfPossible);
    }
    let host = Host::start(options, &isolation, listener)?;
    Ok(Box::new(move |request, array| host.answer(&request, array)))
}

#[cfg(not(target_os = "linux"))]
fn isolate(_: Options, _: Child, _: impl Fn(Notice)) -> protocol::Result<Answer> {
    Err(protocol::Failure::unstarted("isolation needs Linux"))
}

/// Tells the collector that objects have come to hold so many bytes more, or fewer.
#[napi]
pub fn adjust_memory(env: Env, bytes: i64) -> Result<()> {
    env.adjust_external_memory(bytes).map(drop)
}
