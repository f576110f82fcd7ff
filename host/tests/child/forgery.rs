use std::sync::mpsc;
use std::time::Duration;

use tempfile::NamedTempFile;
use webcl_host::protocol::{Events, Failure, Options, Region};
use webcl_host::{Host, Isolation};

use crate::{isolation, start};
use webcl_test_support::messages::{framed, mutate};

/// A worker that sends `script` down `stream` when it is first asked for platforms.
fn forger(stream: &str, script: &[u8]) -> (Isolation, NamedTempFile) {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, script).unwrap();
    (
        isolation(stream)
            .env("SCRIPT", file.path())
            .allow(file.path()),
        file,
    )
}

fn loss_after(stream: &str, script: &[u8]) -> Failure {
    let (isolation, _file) = forger(stream, script);
    let host = start(&isolation);
    // The script may still be one sound reply.
    let loss = host.platforms().and_then(|_| host.platforms());
    let loss = loss.or_else(|_| host.platforms()).unwrap_err();
    assert!(loss.lost && loss.message.len() < 1000, "{loss}");
    loss
}

const SOUND: [(&str, &str); 4] = [
    ("replies", r#"{"Ok":[1,2]}"#),
    (
        "replies",
        r#"{"Err":{"name":"INVALID_VALUE","message":"why","lost":false}}"#,
    ),
    ("news", r#"{"Notice":{"ticket":1,"due":true}}"#),
    ("news", r#"{"Oldest":{"build":null,"launch":null}}"#),
];

#[test]
fn spoilt_truncated_and_oversized_messages_lose_the_instance() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut violations = 0;
    for (stream, text) in SOUND.into_iter().cycle().take(200) {
        let mut script = framed(&mutate(text, &mut random));
        match random.u8(..6) {
            0 => script.truncate(random.usize(..script.len())),
            1 => script[..4].copy_from_slice(&random.u32(..).to_le_bytes()),
            _ => {}
        }
        violations += usize::from(
            loss_after(stream, &script)
                .message
                .contains("broke the protocol"),
        );
    }
    assert!(violations > 100, "{violations}");
}

#[test]
fn well_formed_lies_lose_the_instance() {
    let crowd = format!(r#"{{"Ok":{:?}}}"#, [1; 5000]);
    for (stream, lie, why) in [
        ("replies", &*crowd, "too many objects"),
        (
            "replies",
            r#"{"Err":{"name":"","message":"","lost":true}}"#,
            "claimed to be lost",
        ),
        ("replies", r#"{"Ok":"text"}"#, "malformed"),
        (
            "news",
            r#"{"Notice":{"ticket":1,"due":true}}"#,
            "a ticket that it was not given",
        ),
        (
            "news",
            r#"{"Oldest":{"build":null,"launch":1}}"#,
            "a job that it was not given",
        ),
    ] {
        let loss = loss_after(stream, &framed(lie.as_bytes()));
        assert!(loss.message.contains(why), "{loss}");
    }
}

#[test]
fn a_read_cannot_claim_other_rows_than_it_asked_for() {
    for rows in [
        "[0,[9,1,1],9,9]",
        "[1,[8,1,1],8,8]",
        // These are in the array, but not what was asked for.
        "[0,[8,1,1],8,8]",
        "[4,[4,1,1],4,4]",
        "[0,[1,99999999999999,1],0,0]",
        "[18446744073709551615,[2,1,1],2,2]",
    ] {
        let replies = [r#"{"Ok":[]}"#.into(), format!(r#"{{"Ok":{rows}}}"#)];
        let (isolation, _file) = forger(
            "replies",
            &replies.map(|text: String| framed(text.as_bytes())).concat(),
        );
        let host = start(&isolation.env("STALL", "1"));
        host.platforms().unwrap();
        let mut array = [7_u8; 8];
        let region = Region::Span {
            buffer: 1,
            offset: 0,
            bytes: 4,
        };
        let loss = host
            .read(1, region, Events::default(), (&mut array[..]).into())
            .unwrap_err();
        assert!(loss.message.ends_with("wrote outside an array"), "{loss}");
        assert_eq!(array, [7; 8]);
    }
}

#[test]
fn half_a_reply_does_not_stop_the_clock() {
    let script = [
        framed(br#"{"Ok":[]}"#),
        framed(br#"{"Ok":null}"#),
        vec![9, 0, 0, 0, b'{'],
    ];
    let (isolation, _file) = forger("replies", &script.concat());
    let isolation = isolation
        .env("STALL", "1")
        .time_limit(Duration::from_millis(200));
    let (notices, heard) = mpsc::channel();
    let host = Host::start(Options::default(), &isolation, move |notice| {
        drop(notices.send(notice))
    })
    .unwrap();
    host.platforms().unwrap();
    host.finish(1, Some(5)).unwrap();

    let loss = host.build(1, None, String::new(), None).unwrap_err();
    assert!(
        loss.message
            .ends_with("a build ran past the time limit of 200 ms"),
        "{loss}"
    );
    let owed: Vec<_> = heard
        .iter()
        .map(|notice| (notice.ticket, notice.failure))
        .collect();
    assert_eq!(owed, [(5, Some(loss))]);
}

#[test]
fn an_oversized_request_is_refused_and_the_instance_goes_on() {
    let host = start(&isolation("none"));
    let refusal = host.create_program(1, " ".repeat(64 << 20)).unwrap_err();
    assert!(
        !refusal.lost && refusal.message.contains("over the limit"),
        "{refusal}"
    );
    host.forget(1).unwrap();
}
