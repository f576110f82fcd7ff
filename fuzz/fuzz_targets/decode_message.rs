//! Any bytes as a stream of frames, and as two lines: a request, and a reply or a notice.
#![no_main]

use webcl_host::protocol::{Notice, Request, decode, encode, frame};

const ARRAY_BYTES: usize = 4096;

fn check(request: &Request, reply: &[u8]) {
    assert_eq!(decode(encode(request).as_bytes()).as_ref(), Ok(request));
    let input = request.input(ARRAY_BYTES);
    assert!(input.start <= input.end && input.end <= ARRAY_BYTES);

    let Ok(reply) = request.check_reply(reply) else {
        return;
    };
    let written = request.output(reply.as_bytes()).expect("it was checked");
    let mut end = 0;
    let rows = written.and_then(|rows| rows.within(ARRAY_BYTES));
    for row in rows.into_iter().flatten() {
        assert!(end <= row.start && row.start < row.end && row.end <= ARRAY_BYTES);
        end = row.end;
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut stream = bytes;
    while frame::read(&mut stream).is_ok() {}

    let mut lines = bytes.splitn(2, |&byte| byte == b'\n');
    let [request, reply] = [(); 2].map(|()| lines.next().unwrap_or_default());
    drop(decode::<Notice>(reply));
    if let Ok(request) = decode(request) {
        check(&request, reply);
    }
});
