//! Long blocking transfers. They go in pieces, so that we copy one while the driver copies another.

use std::ops::Range;

use webcl_shim::consts::MEM_SIZE;

use super::envelope::Placed;
use super::link::Link;
use crate::protocol::{
    Array, Element, Events, Id, Info, Region, Request, Result, Rows, decode, encode,
};

/// Small enough to stay in the processor's cache between the two copies.
const PIECE: usize = 2 << 20;

/// A transfer between the start of an array and a buffer.
struct Pieces<'a> {
    queue: Id,
    buffer: Id,
    offset: usize,
    length: usize,
    element: Element,
    events: &'a Events,
}

impl<'a> Pieces<'a> {
    /// `request`, if it is a long blocking transfer without an event, of whole elements within `room` bytes.
    fn of(request: &'a Request, element: Element, room: usize) -> Option<(Self, &'a Region)> {
        let (queue, region, events) = match request {
            Request::read {
                queue,
                region,
                events,
            } => (*queue, region, events),
            Request::write {
                queue,
                region,
                events,
                blocking,
            } if *blocking => (*queue, region, events),
            _ => return None,
        };
        let Region::Span {
            buffer,
            offset,
            bytes,
        } = *region
        else {
            return None;
        };
        let suits = events.event.is_none()
            && (2 * PIECE..=room).contains(&bytes)
            && bytes.is_multiple_of(element.size());
        suits.then_some((
            Self {
                queue,
                buffer,
                offset,
                length: bytes,
                element,
                events,
            },
            region,
        ))
    }

    fn iter(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.length)
            .step_by(PIECE)
            .map(|start| start..self.length.min(start + PIECE))
    }
}

/// Where a piece of an array is in the window. Two places take turns.
fn slot(piece: &Range<usize>) -> Range<usize> {
    let start = piece.start % (2 * PIECE);
    start..start + piece.len()
}

impl Link {
    /// Does a long blocking transfer as several, where a program cannot tell: it has no event, and
    /// fits both the buffer and the array. Whatever else refuses one piece refuses all.
    pub(super) fn call_in_pieces(
        &mut self,
        request: &Request,
        array: &mut Array<'_>,
    ) -> Result<Option<String>> {
        let Some((element, bytes)) = array.parts() else {
            return Ok(None);
        };
        let room = bytes.len().min(self.window.0.len());
        let Some((pieces, region)) = Pieces::of(request, element, room) else {
            return Ok(None);
        };
        let (object, name) = (pieces.buffer, MEM_SIZE);
        let size = self.exchange(&Request::info { object, name }, None)?;
        let end = pieces.offset.saturating_add(pieces.length);
        if !matches!(decode::<Result<_>>(size.as_bytes())?, Ok(Info::Number(size)) if end <= size as usize)
        {
            return Ok(None);
        }

        Ok(Some(match request {
            Request::write { .. } => encode(&self.write_pieces(&pieces, bytes)),
            _ => {
                let read = self.read_pieces(&pieces, array.parts_mut()?.1);
                encode(&read.map(|()| Rows::of(region, 1)))
            }
        }))
    }

    fn write_pieces(&mut self, pieces: &Pieces<'_>, bytes: &[u8]) -> Result<()> {
        let mut outcome = Ok(());
        let mut sent = None;
        for piece in pieces.iter() {
            self.window.0[slot(&piece)].copy_from_slice(&bytes[piece.clone()]);
            if let Some(request) = &sent {
                outcome = outcome.and(self.outcome(request)?);
            }
            sent = Some(self.send_piece(pieces, &piece, true)?);
        }
        sent.map_or(Ok(()), |request| outcome.and(self.outcome(&request)?))
    }

    fn read_pieces(&mut self, pieces: &Pieces<'_>, bytes: &mut [u8]) -> Result<()> {
        let mut arrived = 0..0;
        for piece in pieces.iter() {
            let request = self.send_piece(pieces, &piece, false)?;
            bytes[arrived.clone()].copy_from_slice(&self.window.0[slot(&arrived)]);
            self.outcome(&request)??;
            arrived = piece;
        }
        bytes[arrived.clone()].copy_from_slice(&self.window.0[slot(&arrived)]);
        Ok(())
    }

    fn send_piece(
        &mut self,
        pieces: &Pieces<'_>,
        piece: &Range<usize>,
        is_write: bool,
    ) -> Result<Request> {
        let Pieces {
            queue,
            buffer,
            element,
            ..
        } = *pieces;
        let (length, events) = (piece.len(), pieces.events.clone());
        let region = Region::Span {
            buffer,
            offset: pieces.offset + piece.start,
            bytes: length,
        };
        let request = match is_write {
            true => Request::write {
                queue,
                region,
                events,
                blocking: true,
            },
            false => Request::read {
                queue,
                region,
                events,
            },
        };
        self.send(
            &request,
            Some(Placed {
                element,
                offset: slot(piece).start,
                length,
            }),
        )?;
        Ok(request)
    }

    /// Whether the piece that was sent last succeeded.
    fn outcome(&mut self, request: &Request) -> Result<Result<()>> {
        let reply: Result<Option<Rows>> = decode(self.receive(request)?.as_bytes())?;
        Ok(reply.map(drop))
    }
}
