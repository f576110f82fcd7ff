//! The process that holds the driver: it confines itself, and then answers calls.

use std::io::{self, BufReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use webcl_shim::ErrorKind;

use super::envelope::{Call, News, Placed};
use super::window::Window;
use super::{Orders, confine};
use crate::protocol::{Array, Failure, Notice, Request, Result, decode, encode, frame};
use crate::session::jobs::Jobs;
use crate::{Session, lock};

/// Standard input carries the calls and their replies.
pub(super) fn run(orders: &Orders) -> io::Result<()> {
    // Moved, so that a linker which the driver runs does not inherit it.
    let calls = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(std::fs::File::open("/dev/null")?)?;
    let (mut window, news) = Window::accept(&calls)?;

    let confined = confine::enter(orders).map_err(|cause| {
        let why =
            format!("its process cannot be confined, and a plain one is not accepted: {cause}");
        Failure::loss(ErrorKind::ImplementationFailure, why)
    });
    frame::write(&calls, &encode(&confined))?;
    confined.map_err(io::Error::other)?;
    serve(&mut start_session(orders, news)?, &calls, &mut window.0)
}

fn start_session(orders: &Orders, news: UnixStream) -> io::Result<Session> {
    let news = Arc::new(Mutex::new(news));
    // If this fails the embedder has gone, and the warden is about to end us.
    let send = move |text: &str| drop(frame::write(&*lock(&news), text));
    let notify = send.clone();
    let mut session = Session::new(orders.options, move |notice| {
        let (ticket, due) = (notice.ticket, notice.due);
        let text = encode(&News::Notice(notice));
        notify(&match frame::check_size(&text).err() {
            None => text,
            failure => encode(&News::Notice(Notice {
                ticket,
                due,
                failure,
            })),
        });
    });
    if orders.is_timed {
        let jobs = Arc::new(Jobs::new(move |oldest| {
            send(&encode(&News::Oldest(oldest)))
        }));
        session.jobs = Some(Arc::clone(&jobs));
        std::thread::Builder::new().spawn(move || jobs.watch())?;
    }
    Ok(session)
}

/// Answers calls until the stream ends, or is no longer in frames.
pub(super) fn serve(
    session: &mut Session,
    calls: &UnixStream,
    window: &mut [u8],
) -> io::Result<()> {
    let mut reader = BufReader::new(calls);
    loop {
        let reply = answer(session, &frame::read(&mut reader)?, window)
            .unwrap_or_else(|failure| encode(&Result::<()>::Err(failure)));
        frame::write(calls, &reply)?;
    }
}

fn answer(session: &mut Session, text: &[u8], window: &mut [u8]) -> Result<String> {
    let call: Call<Request> = decode(text)?;
    let array = match call.array {
        None => Array::None,
        Some(Placed {
            element,
            offset,
            length,
        }) => {
            let bytes = window
                .get_mut(offset..)
                .and_then(|rest| rest.get_mut(..length));
            let outside = || Failure::internal("an array is outside the window");
            Array::Unique(element, bytes.ok_or_else(outside)?)
        }
    };
    let reply = session.answer(call.request, array);
    frame::check_size(&reply)?;
    Ok(reply)
}
