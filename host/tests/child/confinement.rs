use std::net::TcpListener;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixListener;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use webcl_host::protocol::Options;
use webcl_host::{Confinement, Host, Isolation};

use crate::{isolation, start};

/// What the driver printed before it exited.
fn report(isolation: &Isolation) -> Vec<String> {
    let loss = start(isolation).platforms().unwrap_err();
    assert!(
        loss.lost && loss.message.contains("exit status: 0"),
        "{loss}"
    );
    loss.message.lines().skip(1).map(String::from).collect()
}

fn probe(confinement: Confinement) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let (file, socket) = (folder.path().join("secret"), folder.path().join("socket"));
    std::fs::write(&file, "secret").unwrap();
    let _local = UnixListener::bind(&socket).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let isolation = isolation("probe")
        .confinement(confinement)
        .env("FILE", file)
        .env("SOCKET", socket)
        .env("PORT", listener.local_addr().unwrap().port().to_string())
        .env("EMBEDDER", std::process::id().to_string());
    let lines = report(&isolation);
    assert_eq!(lines.len(), 14, "{lines:#?}");
    lines
}

#[test]
fn a_confined_child_reaches_no_file_listener_or_process() {
    for confinement in [Confinement::Required, Confinement::IfPossible] {
        let lines = probe(confinement);
        assert!(
            lines.iter().all(|line| line.starts_with("cannot ")),
            "{lines:#?}"
        );
    }
}

#[test]
fn a_plain_child_reaches_them_all() {
    let lines = probe(Confinement::Off);
    assert!(
        lines.iter().all(|line| line.starts_with("can ")),
        "{lines:#?}"
    );
}

#[test]
fn a_child_has_a_folder_and_inherits_nothing() {
    let file = tempfile::tempfile().unwrap();
    let inherited = rustix::io::fcntl_dupfd_cloexec(&file, 200).unwrap();
    rustix::io::fcntl_setfd(&inherited, rustix::io::FdFlags::empty()).unwrap();
    assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some());
    assert_eq!(
        report(&isolation("look around").env("INHERITED", inherited.as_raw_fd().to_string())),
        [
            "can use its folder",
            "cannot see the embedder's variables",
            "cannot use the embedder's files"
        ]
    );
}

#[test]
fn what_a_driver_prints_is_withheld_with_the_system_s_details() {
    let isolation = isolation("look around").env("INHERITED", "0");
    let host = Host::start(Options::default(), &isolation, drop).unwrap();
    let loss = host.platforms().unwrap_err();
    assert!(loss.message.ends_with("exit status: 0"), "{loss}");
}

#[test]
fn a_child_that_hoards_memory_is_ended() {
    for role in ["hoard", "hoard apart"] {
        let host = start(&isolation(role).process_memory(64 << 20));
        let loss = host.platforms().unwrap_err();
        assert_eq!(loss.name, "OUT_OF_HOST_MEMORY");
        assert!(
            loss.lost && loss.message.ends_with("used more than 64 MiB"),
            "{loss}"
        );
    }
}

#[test]
fn a_folder_of_any_depth_is_removed() {
    let folder = std::path::PathBuf::from(report(&isolation("dig")).remove(0));
    assert!(folder.to_str().unwrap().contains("webcl-host-"));
    let is_gone = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        !folder.exists()
    };
    assert!((0..3000).any(is_gone));
}

#[test]
fn a_program_that_cannot_be_its_own_child_is_told_so() {
    let refusal = Host::start(Options::default(), &Isolation::new(), drop).err();
    assert!(refusal.unwrap().message.contains("run_if_child"));
}

#[test]
fn a_system_without_landlock_is_refused_unless_that_is_accepted() {
    let real = Isolation::new().program(env!("CARGO_BIN_EXE_webcl-host"));
    // The filter holds for one thread and what it starts.
    let old_kernel = std::thread::spawn(move || {
        let missing = SeccompAction::Errno(libc::ENOSYS as u32);
        let calls = [(libc::SYS_landlock_create_ruleset, vec![])].into();
        let processor = std::env::consts::ARCH.try_into().unwrap();
        let filter = SeccompFilter::new(calls, SeccompAction::Allow, missing, processor);
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();

        let refusal = Host::start(Options::default(), &real, drop).err().unwrap();
        assert!(
            refusal.message.contains("cannot be confined") && refusal.message.contains("Landlock"),
            "{refusal}"
        );
        let host = start(&real.confinement(Confinement::IfPossible));
        assert!(!host.platforms().unwrap().is_empty());
    });
    old_kernel.join().unwrap();
}
