//! Memory that the embedder and the worker share, for arrays.
//!
//! It is as large as the worker's memory may be, but only what is touched takes any. Each side
//! only copies to and from it, so whatever the other does to it meanwhile changes only data.
#![allow(unsafe_code, reason = "mapping memory is a foreign interface")]

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use memmap2::{MmapMut, UncheckedAdvice};
use rustix::fs::{self, MemfdFlags, SealFlags};
use rustix::net::{self, RecvAncillaryMessage, SendAncillaryMessage};

/// What stays in use after a larger transfer. Fresh pages cost more than the copy does.
const KEPT_BYTES: usize = 128 << 20;

pub(super) struct Window(pub(super) MmapMut);

impl Window {
    /// Makes a window, and sends it and the stream for `news` along `calls`.
    pub(super) fn offer(bytes: u64, calls: &UnixStream, news: BorrowedFd<'_>) -> io::Result<Self> {
        let file = fs::memfd_create("webcl", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
        fs::ftruncate(&file, bytes)?;
        // If the worker could shorten it, our next copy would be a SIGBUS.
        fs::fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;

        let files = [file.as_fd(), news];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let mut control = net::SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&files));
        net::sendmsg(
            calls,
            &[IoSlice::new(&[0])],
            &mut control,
            net::SendFlags::NOSIGNAL,
        )?;
        Self::map(&file)
    }

    /// Takes what [`offer`](Self::offer) sent.
    pub(super) fn accept(calls: &UnixStream) -> io::Result<(Self, UnixStream)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let mut control = net::RecvAncillaryBuffer::new(&mut space);
        let flags = net::RecvFlags::CMSG_CLOEXEC;
        net::recvmsg(calls, &mut [IoSliceMut::new(&mut [0])], &mut control, flags)?;
        if let Some(RecvAncillaryMessage::ScmRights(mut files)) = control.drain().next()
            && let (Some(file), Some(news)) = (files.next(), files.next())
        {
            return Ok((Self::map(&file)?, news.into()));
        }
        Err(io::Error::other("the embedder sent no window"))
    }

    fn map(file: &OwnedFd) -> io::Result<Self> {
        // SAFETY: the file's size is sealed, and no decision rests on bytes that are still in it.
        unsafe { MmapMut::map_mut(file) }.map(Self)
    }

    /// Gives back what an array of `length` bytes took beyond the usual.
    pub(super) fn trim(&mut self, length: usize) {
        if let Some(excess @ 1..) = length.min(self.0.len()).checked_sub(KEPT_BYTES) {
            // SAFETY: the pages become zeros, and nothing borrows them. Failure only keeps them.
            let _ = unsafe {
                (self.0).unchecked_advise_range(UncheckedAdvice::Remove, KEPT_BYTES, excess)
            };
        }
    }
}
