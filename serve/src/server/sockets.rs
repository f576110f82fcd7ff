//! WebSockets. Each has a thread, so that a call passes between no threads on its way.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};
use std::thread;

use hyper::StatusCode;
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tungstenite::handshake::server::create_response;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, Result, WebSocket};

use super::budget::SHORT;
use super::exchange::{Arrival, MAX_CALL};
use super::instances::{Instances, Lease};
use super::lock;
use super::news::News;
use super::response::{Outcome, Refusal, Request, TEXT, content};

type Socket = WebSocket<TcpStream>;

/// Agrees to a WebSocket, and has `talk` use it. However that ends, the socket closes.
pub fn upgrade(
    mut request: Request,
    talk: impl FnOnce(Socket) -> Result<()> + Send + 'static,
) -> Outcome {
    let upgraded = hyper::upgrade::on(&mut request);
    let response = create_response(&request.map(drop))
        .map_err(|cause| Refusal::new(StatusCode::BAD_REQUEST, cause.to_string()))?;
    tokio::spawn(async move {
        let socket = to_socket(upgraded.await.map_err(io::Error::other)?)?;
        thread::Builder::new().spawn(move || talk(socket)).map(drop)
    });
    Ok(response.map(|()| content(TEXT, "").into_body()))
}

fn to_socket(upgraded: Upgraded) -> io::Result<Socket> {
    let parts = upgraded.downcast::<TokioIo<tokio::net::TcpStream>>();
    let parts = parts.expect("every connection is TCP");
    let stream = parts.io.into_inner().into_std()?;
    stream.set_nonblocking(false)?;
    let early = parts.read_buf.into();
    Ok(WebSocket::from_partially_read(
        stream,
        early,
        Role::Server,
        Some(config()),
    ))
}

/// A message is held before it can be counted, so each is short.
fn config() -> WebSocketConfig {
    WebSocketConfig::default()
        .max_message_size(Some(SHORT))
        .max_frame_size(Some(SHORT))
}

/// The half of a socket that listens. It writes nothing, which could land inside the other's message.
struct Listening(TcpStream);

impl Read for Listening {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

impl Write for Listening {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn send_news(socket: Socket, (mut news, lease): (News, Lease)) -> Result<()> {
    lease.end_with(socket.get_ref().try_clone()?)?;
    let stream = Listening(socket.get_ref().try_clone()?);
    let mut listening = WebSocket::from_raw_socket(stream, Role::Server, Some(config()));
    let socket = Arc::new(Mutex::new(socket));
    let speaking = Arc::clone(&socket);
    thread::Builder::new().spawn(move || {
        // Whatever fails here, the page has gone.
        while let Some(message) = listening.read().ok().filter(|message| !message.is_close()) {
            if let Message::Ping(bytes) = message {
                let _ = lock(&speaking).send(Message::Pong(bytes));
            }
        }
        drop(lease);
    })?;
    while let Some(notice) = news.next() {
        lock(&socket).send(Message::text(notice))?;
    }
    Ok(())
}

/// A call is one binary message, or else its length as text, and then its pieces.
fn next_call(socket: &mut Socket, instances: &Instances) -> Result<Arrival> {
    let mut call = None;
    loop {
        match socket.read()? {
            Message::Text(length) => {
                let length = length.parse().ok().filter(|&length| length <= MAX_CALL);
                let length = length.ok_or_else(|| io::Error::other("no call has that length"))?;
                call = Some(Arrival::new(instances, length));
            }
            Message::Binary(piece) => {
                (call.get_or_insert_with(|| Arrival::new(instances, piece.len()))).push(&piece);
            }
            _ => {}
        }
        if let Some(whole) = call.take_if(|call| call.missing == 0) {
            return Ok(whole);
        }
    }
}

pub fn answer_calls(mut socket: Socket, instances: &Instances) -> Result<()> {
    loop {
        let reply = next_call(&mut socket, instances)?.answer(instances, None);
        for piece in reply.into_pieces() {
            socket.write(Message::Binary(piece))?;
        }
        socket.flush()?;
    }
}
