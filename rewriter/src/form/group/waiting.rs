//! Keeps a spin lock and what it protects in one region.
//!
//! Otherwise every work-item would have to take the lock before the first could give it back.

use super::varying::items;
use crate::ir::{Block, Module, Stmt, Ty, walk};

/// Which functions may wait for another work-item, and which may let one go on.
pub(super) struct Waiting(Vec<[bool; 2]>);

impl Waiting {
    pub fn new(m: &Module) -> Self {
        let mut found = Self(vec![[false; 2]; m.functions.len()]);
        for &id in &m.order {
            let body = &m.functions[id].body;
            found.0[id.index()] = [found.waits(m, body), found.signals(body)];
        }
        found
    }

    /// Whether a loop that is not known to end has an atomic or a volatile access.
    fn waits(&self, m: &Module, block: &[Stmt]) -> bool {
        block.iter().any(|stmt| match stmt {
            Stmt::Loop(it) if !it.ends.is_some_and(|check| m.is_needless(check)) => {
                self.signals(stmt.alone())
            }
            Stmt::Call(call) => self.0[call.callee.index()][0],
            _ => stmt.blocks().iter().any(|inner| self.waits(m, inner)),
        })
    }

    fn signals(&self, block: &[Stmt]) -> bool {
        walk::any(block, &|stmt| match stmt {
            Stmt::Access(access) => access.operation.volatile,
            Stmt::Call(call) => self.0[call.callee.index()][1],
            _ => false,
        })
    }

    /// Between barriers, makes one statement for each work-item of all from the first that waits
    /// to the last that signals.
    pub fn enclose(&self, m: &mut Module, block: &mut Block) {
        if !self.waits(m, block) {
            return;
        }
        let mut rest = std::mem::take(block).into_iter();
        while !rest.as_slice().is_empty() {
            let ahead = rest.as_slice();
            let run = ahead.iter().take_while(|it| !m.has_barrier(it.alone()));
            let run = &ahead[..run.count()];
            let first = run.iter().position(|it| self.waits(m, it.alone()));
            let last = run.iter().rposition(|it| self.signals(it.alone()));
            let length = run.len();
            if let Some((first, last)) = first.zip(last) {
                block.extend(rest.by_ref().take(first));
                let section = rest.by_ref().take(last + 1 - first).collect();
                block.push(items(vec![Stmt::when(m.int(Ty::INT, 1), section)]));
                block.extend(rest.by_ref().take(length - last - 1));
            } else {
                block.extend(rest.by_ref().take(length));
            }
            if let Some(mut stmt) = rest.next() {
                for inner in stmt.blocks_mut() {
                    self.enclose(m, inner);
                }
                block.push(stmt);
            }
        }
    }
}
