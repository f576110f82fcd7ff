//! WebSockets. Each has a thread, so that a call passes between no threads on its way.

use std::io::{self, Read};
use std::net::{Shutdown, TcpStream};
use std::thread;

use hyper::StatusCode;
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tungstenite::handshake::server::create_response;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, Result, WebSocket};

use super::exchange::{MAX_CALL, exchange};
use super::instances::{Instances, Lease, News};
use super::response::{Outcome, Refusal, Request, TEXT, content};

/// A long reply goes in pieces, so that the page copies one while the next is on its way.
/// Chromium maps fresh memory for each message of 1 MiB, which is half as slow again.
const PIECE: usize = 256 << 10;
/// The memory that is kept from one reply to the next. Fresh pages cost more than a copy does.
const KEPT: usize = 16 << 20;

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
    let config = WebSocketConfig::default()
        .max_message_size(Some(MAX_CALL))
        .max_frame_size(Some(MAX_CALL));
    let early = parts.read_buf.into();
    Ok(WebSocket::from_partially_read(
        stream,
        early,
        Role::Server,
        Some(config),
    ))
}

pub fn send_news(mut socket: Socket, (mut news, lease): (News, Lease)) -> Result<()> {
    let mut stream = socket.get_ref().try_clone()?;
    thread::Builder::new().spawn(move || {
        // The page sends nothing but its farewell, so whatever the outcome, it has gone.
        let _ = stream.read(&mut [0; 128]);
        let _ = stream.shutdown(Shutdown::Both);
        drop(lease);
    })?;
    while let Some(notice) = news.next() {
        socket.send(Message::text(notice))?;
    }
    socket.close(None)
}

pub fn answer_calls(mut socket: Socket, instances: &Instances) -> Result<()> {
    let mut room = Vec::new();
    loop {
        let Message::Binary(call) = socket.read()? else {
            continue;
        };
        let (head, rows) = exchange(instances, &call, &mut room);
        let mut pieces = rows.chunks(PIECE);
        let first = pieces.next().unwrap_or_default();
        socket.send(Message::binary([&head, first].concat()))?;
        for piece in pieces {
            socket.send(Message::binary(piece.to_vec()))?;
        }
        if room.len() > KEPT {
            room = Vec::new();
        }
    }
}
