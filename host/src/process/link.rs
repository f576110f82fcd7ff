//! The embedder's end of the calls: requests go out, and arrays go through the window.

use std::collections::HashMap;
use std::io::{self, BufReader, Read};
use std::sync::Arc;

use webcl_shim::ErrorKind;

use super::envelope::{Call, Placed};
use super::watch::Watch;
use super::window::Window;
use crate::protocol::{Array, Failure, Id, Region, Request, Result, decode, encode, frame};

struct Replies(Arc<Watch>);

impl Read for Replies {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        (&self.0.child.calls).read(bytes)
    }
}

pub(super) struct Link {
    watch: Arc<Watch>,
    replies: BufReader<Replies>,
    pub(super) window: Window,
    /// What each read that is not yet collected asked for.
    reads: HashMap<Id, Region>,
}

impl Link {
    pub(super) fn new(watch: Arc<Watch>, window: Window) -> Self {
        Self {
            replies: BufReader::new(Replies(Arc::clone(&watch))),
            watch,
            window,
            reads: HashMap::new(),
        }
    }

    /// Waits for the worker to say that it is confined.
    pub(super) fn greet(&mut self) -> Result<()> {
        self.watch.begin(None)?;
        let greeting: Result<()> = decode(&self.next_frame()?).flatten();
        greeting.map_err(|failure| match failure.lost {
            true => self.watch.lose(Some(failure)),
            false => self.watch.violated(&failure.message),
        })
    }

    pub(super) fn call(&mut self, request: &Request, mut array: Array<'_>) -> Result<String> {
        if let Some(reply) = self.call_in_pieces(request, &mut array)? {
            return Ok(reply);
        }
        let Some((element, bytes)) = array.parts() else {
            return self.exchange(request, None);
        };
        let (input, length) = (
            request.input(bytes.len()),
            bytes.len().min(self.window.0.len()),
        );
        let room = self.window.0.get_mut(input.clone()).ok_or_else(|| {
            let message =
                format!("the array is larger than the {length} bytes that the process may hold");
            Failure::new(ErrorKind::OutOfHostMemory, message)
        })?;
        room.copy_from_slice(&bytes[input]);

        let reply = self.exchange(
            request,
            Some(Placed {
                element,
                offset: 0,
                length,
            }),
        )?;
        let asked = self.region_to_fill(request, &reply)?;
        if let Some(rows) = request.output(reply.as_bytes())? {
            let rows = Some(rows).filter(|rows| asked.is_some_and(|region| rows.are_of(&region)));
            let outside = || self.watch.violated("it wrote outside an array");
            let (_, bytes) = array.parts_mut()?;
            for row in rows
                .and_then(|rows| rows.within(length))
                .ok_or_else(outside)?
            {
                bytes[row.clone()].copy_from_slice(&self.window.0[row]);
            }
        }
        self.window.trim(length);
        Ok(reply)
    }

    /// The only part of its array that a request may write.
    fn region_to_fill(&mut self, request: &Request, reply: &str) -> Result<Option<Region>> {
        Ok(match *request {
            Request::read { region, .. } => Some(region),
            Request::collect_read { read } => self.reads.remove(&read),
            Request::start_read { region, .. } => {
                let started: Result<Id> = decode(reply.as_bytes())?;
                self.reads.extend(started.map(|read| (read, region)));
                None
            }
            _ => None,
        })
    }

    pub(super) fn exchange(&mut self, request: &Request, array: Option<Placed>) -> Result<String> {
        self.send(request, array)?;
        self.receive(request)
    }

    pub(super) fn send(&mut self, request: &Request, array: Option<Placed>) -> Result<()> {
        let text = encode(&Call { request, array });
        frame::check_size(&text)?;
        self.watch.begin(Some(request))?;
        frame::write(&self.watch.child.calls, &text).map_err(|cause| self.watch.broken(cause))
    }

    pub(super) fn receive(&mut self, request: &Request) -> Result<String> {
        let reply = request.check_reply(&self.next_frame()?);
        let reply = reply.map_err(|failure| self.watch.violated(&failure.message))?;
        // The embedder makes an object for each number in these.
        let most = match request {
            Request::platforms {} | Request::devices { .. } => 1 << 12,
            Request::create_kernels { .. } => 1 << 20,
            _ => usize::MAX,
        };
        if reply.starts_with(r#"{"Err""#) {
            let failure = decode::<Result<()>>(reply.as_bytes())?.err();
            if failure.is_some_and(|failure| failure.lost) {
                return Err(self.watch.violated("it claimed to be lost"));
            }
        } else if reply.len() > most {
            return Err(self.watch.violated("it listed too many objects"));
        }
        Ok(reply)
    }

    fn next_frame(&mut self) -> Result<Vec<u8>> {
        let text = frame::read(&mut self.replies).map_err(|cause| self.watch.broken(cause))?;
        self.watch.end();
        Ok(text)
    }
}
