//! The system calls that the worker may make, enforced by seccomp.
//!
//! Any other fails with `ENOSYS`, on which the C library falls back to an older call: so `clone3`
//! and `openat2`, whose arguments a filter cannot see, become `clone` and `openat`. Among those left
//! out are all that connect, trace, mount, leave the process group, or change a file's mode or owner.

use std::collections::BTreeMap;
use std::path::Path;

use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::Result;

#[rustfmt::skip]
const FREE: &[c_long] = &[
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_msync,
    SYS_mlock, SYS_munlock, SYS_membarrier, SYS_memfd_create, SYS_mbind, SYS_get_mempolicy, SYS_set_mempolicy,
    // Threads, and the linker
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_execve, SYS_wait4,
    SYS_waitid, SYS_exit, SYS_exit_group, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall,
    // Files that are open
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_close_range, SYS_dup, SYS_dup3, SYS_fstat, SYS_fstatfs, SYS_getdents64, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_flock, SYS_pipe2, SYS_eventfd2, SYS_ppoll, SYS_pselect6, SYS_epoll_create1,
    SYS_epoll_ctl, SYS_epoll_pwait, SYS_recvfrom, SYS_recvmsg, SYS_sendto, SYS_shutdown,
    // Paths, which Landlock judges
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_unlinkat,
    SYS_renameat2, SYS_getcwd, SYS_chdir,
    // Time, and facts about this process and the machine
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getrusage, SYS_getrandom, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getcpu, SYS_uname, SYS_sysinfo, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_getpriority,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_timerfd_create, SYS_timerfd_settime,
];

/// The older forms of those, which newer processors never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: &[c_long] = &[
    SYS_arch_prctl, SYS_vfork, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_wait, SYS_stat, SYS_lstat,
    SYS_access, SYS_readlink, SYS_unlink, SYS_rmdir, SYS_rename, SYS_renameat, SYS_getrlimit, SYS_time,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[c_long] = &[];

const NAMESPACES: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET;
/// These have the kernel signal a process of the caller's choice: `F_SETOWN` and `F_SETOWN_EX`. A
/// lease would hold up others who open the file.
const BARRED_FCNTLS: [c_int; 3] = [F_SETOWN, 15, F_SETLEASE];
/// The kinds of `ioctl`, their second byte, for sockets and for file systems: some name a process
/// to signal, and some change a file that is open only for reading.
const BARRED_IOCTLS: [u8; 4] = [0x89, b'f', b'X', 0x94];

/// The tests of one rule, which must all hold: an argument's position, a comparison and a value.
type Tests = Vec<(u8, SeccompCmpOp, c_int)>;

fn bits(position: u8, mask: c_int, value: c_int) -> (u8, SeccompCmpOp, c_int) {
    (position, MaskedEq(mask.cast_unsigned().into()), value)
}

/// The calls that are allowed if they pass one of their rules.
fn conditional() -> Vec<(c_long, Vec<Tests>)> {
    let own = std::process::id().cast_signed();
    let first_is = |value| vec![vec![(0, Eq, value)]];
    // Before Linux 6.2, Landlock lets a file be truncated by opening it to read.
    let opens = |flags| {
        vec![
            vec![bits(flags, O_TRUNC, 0)],
            vec![bits(flags, O_ACCMODE, O_WRONLY)],
            vec![bits(flags, O_ACCMODE, O_RDWR)],
        ]
    };
    // The warden must be able to empty every folder.
    let keeps_open = |mode| vec![vec![bits(mode, 0o700, 0o700)]];
    // Sockets of these kinds take no address from `sendto`.
    let local = |kind| vec![(0, Eq, AF_UNIX), bits(1, 0xf, kind)];

    let mut calls = vec![
        (SYS_clone, vec![vec![bits(0, NAMESPACES | CLONE_PARENT, 0)]]),
        (SYS_kill, first_is(own)),
        (SYS_tgkill, first_is(own)),
        (SYS_prlimit64, first_is(0)),
        (SYS_sched_setaffinity, first_is(0)),
        (SYS_prctl, vec![vec![(0, Ne, PR_SET_PDEATHSIG)]]),
        (
            SYS_fcntl,
            vec![BARRED_FCNTLS.map(|command| (1, Ne, command)).into()],
        ),
        (SYS_openat, opens(2)),
        (SYS_mkdirat, keeps_open(2)),
        (SYS_umask, vec![vec![bits(0, 0o700, 0)]]),
        (
            SYS_socketpair,
            vec![local(SOCK_STREAM), local(SOCK_SEQPACKET)],
        ),
        (SYS_ioctl, vec![]),
    ];
    #[cfg(target_arch = "x86_64")]
    calls.extend([(SYS_open, opens(1)), (SYS_mkdir, keeps_open(1))]);
    if Path::new("/dev/nvidiactl").exists() {
        // NVIDIA's driver will not start without a local socket to listen on. It can accept nobody.
        calls.push((SYS_socket, vec![local(SOCK_STREAM), local(SOCK_SEQPACKET)]));
        calls.extend(
            [SYS_bind, SYS_listen, SYS_setsockopt, SYS_getsockname].map(|call| (call, vec![])),
        );
    }
    calls
}

pub(super) fn restrict() -> Result<()> {
    let refuse = SeccompAction::Errno(ENOSYS as u32);
    // A rule cannot say that a masked argument differs, so these have a filter of their own.
    let ioctls = BARRED_IOCTLS.map(|kind| vec![bits(1, 0xff00, c_int::from(kind) << 8)]);
    apply(
        [(SYS_ioctl, ioctls.into())],
        SeccompAction::Errno(ENOTTY as u32),
        SeccompAction::Allow,
    )?;
    let free = FREE.iter().chain(OLDER).map(|&call| (call, vec![]));
    apply(free.chain(conditional()), SeccompAction::Allow, refuse)
}

fn apply(
    calls: impl IntoIterator<Item = (c_long, Vec<Tests>)>,
    listed: SeccompAction,
    others: SeccompAction,
) -> Result<()> {
    // The kernel reads only the low half of each of these arguments, so only that is compared.
    let condition = |(position, comparison, value): (_, _, c_int)| {
        SeccompCondition::new(
            position,
            SeccompCmpArgLen::Dword,
            comparison,
            value.cast_unsigned().into(),
        )
    };
    let rule = |tests: Tests| {
        SeccompRule::new(
            tests
                .into_iter()
                .map(condition)
                .collect::<std::result::Result<_, _>>()?,
        )
    };
    let mut rules = BTreeMap::new();
    for (call, tests) in calls {
        rules.insert(
            call,
            tests
                .into_iter()
                .map(rule)
                .collect::<std::result::Result<_, _>>()?,
        );
    }
    let filter = SeccompFilter::new(rules, others, listed, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
