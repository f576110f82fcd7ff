//! The worker's side, against an embedder that sends anything. `tests/child` has the other direction.

use std::io::{self, ErrorKind, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;

use serde_json::Value;

use super::worker::serve;
use crate::Session;
use crate::protocol::{Options, Result, decode, frame};
use webcl_test_support::messages::{framed, mutate};

/// Runs `talk` against a worker, and returns why the worker stopped.
fn converse(talk: impl FnOnce(&UnixStream)) -> io::Error {
    let (ours, theirs) = UnixStream::pair().unwrap();
    let worker = std::thread::spawn(move || {
        let options = Options {
            memory_limit: Some(1 << 24),
            ..Options::default()
        };
        serve(&mut Session::new(options, drop), &theirs, &mut [0; 4096])
    });
    talk(&ours);
    ours.shutdown(Shutdown::Write).unwrap();
    worker.join().unwrap().unwrap_err()
}

fn ask(mut stream: &UnixStream, text: &[u8]) -> Result<Value> {
    stream.write_all(&framed(text)).unwrap();
    decode(&frame::read(&mut stream).unwrap()).unwrap()
}

#[test]
fn spoilt_requests_get_replies_and_never_a_panic() {
    converse(|stream| {
        let call = |request: String| {
            format!(
                r#"{{"request":{request},"array":{{"element":"U8","offset":16,"length":256}}}}"#
            )
        };
        let make = |request| ask(stream, call(request).as_bytes()).unwrap();
        let context = make(r#"{"create_context_of_type":[0,1]}"#.into());
        let queue = make(format!(r#"{{"create_queue":[{context},null,0]}}"#));
        let buffer = make(format!(r#"{{"create_buffer":[{context},1,256]}}"#));
        let rect = "[[1,1,1],8,32]";
        let sound = [
            format!(r#"{{"info":[{buffer},4354]}}"#),
            format!(r#"{{"create_buffer":[{context},1,16]}}"#),
            format!(r#"{{"create_image":[{context},1,[4277,4306,2,2,0]]}}"#),
            format!(r#"{{"create_program":[{context},"kernel"]}}"#),
            format!(r#"{{"read":[{queue},{{"span":[{buffer},4,8]}},[[],null]]}}"#),
            format!(
                r#"{{"write":[{queue},{{"rect":[{buffer},{rect},{rect},[2,2,2]]}},[[],null],true]}}"#
            ),
            format!(r#"{{"finish":[{queue},7]}}"#),
        ];
        sound.iter().for_each(|request| drop(make(request.clone())));

        let mut random = fastrand::Rng::with_seed(1);
        let (mut done, mut malformed, mut refused) = (0, 0, 0);
        for _ in 0..20_000 {
            let text = mutate(&call(random.choice(&sound).unwrap().clone()), &mut random);
            match ask(stream, &text).map_err(|failure| failure.message) {
                Ok(_) => done += 1,
                Err(why) if why.contains("malformed") => malformed += 1,
                Err(why) if why.contains("panicked") => panic!("{}", text.escape_ascii()),
                Err(_) => refused += 1,
            }
        }
        assert!(
            done.min(malformed).min(refused) > 100,
            "{done} {malformed} {refused}"
        );
    });
}

#[test]
fn deep_nesting_is_refused() {
    converse(|stream| {
        let text = format!(r#"{{"request":{}"#, r#"{"info":["#.repeat(1 << 20));
        assert!(
            ask(stream, text.as_bytes())
                .unwrap_err()
                .message
                .contains("malformed")
        );
    });
}

#[test]
fn a_truncated_or_oversized_frame_ends_the_worker() {
    let whole = framed(br#"{"request":{"platforms":[]}}"#);
    for length in 0..whole.len() {
        let end = converse(|mut stream| stream.write_all(&whole[..length]).unwrap());
        assert_eq!(end.kind(), ErrorKind::UnexpectedEof);
    }
    for length in [frame::MAX_BYTES as u32 + 1, u32::MAX] {
        let end = converse(|mut stream| stream.write_all(&length.to_le_bytes()).unwrap());
        assert_eq!(end.kind(), ErrorKind::InvalidData);
    }
}
