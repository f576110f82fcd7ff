//! What a queue's launches have reported, for hosts that do not give each launch an event.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::consts::COMPLETE;
use crate::event::Progress;
use crate::{Diagnostic, Report};

/// How many reports are kept for a host that never asks. The first are the ones to read.
const KEPT: usize = 64;

#[derive(Default)]
pub(crate) struct Reports {
    /// Launches that have not been looked at, each with whether it has an event.
    pending: VecDeque<(Arc<Progress>, bool)>,
    kept: Vec<Report>,
    /// A spent budget that no event will tell of.
    untold: Option<Diagnostic>,
}

impl Reports {
    pub(crate) fn watch(&mut self, launch: Arc<Progress>, has_event: bool) {
        // Only from the front, so that a long queue costs a constant per launch.
        while self
            .pending
            .front()
            .is_some_and(|(launch, _)| launch.status() <= COMPLETE)
        {
            let ended = self.pending.pop_front();
            ended
                .into_iter()
                .for_each(|(launch, has_event)| self.record(&launch, has_event));
        }
        self.pending.push_back((launch, has_event));
    }

    pub(crate) fn take(&mut self) -> Vec<Report> {
        self.collect();
        std::mem::take(&mut self.kept)
    }

    pub(crate) fn take_untold(&mut self) -> Option<Diagnostic> {
        self.collect();
        self.untold.take()
    }

    fn collect(&mut self) {
        for (launch, has_event) in std::mem::take(&mut self.pending) {
            if launch.status() <= COMPLETE {
                self.record(&launch, has_event);
            } else {
                self.pending.push_back((launch, has_event));
            }
        }
    }

    fn record(&mut self, launch: &Progress, has_event: bool) {
        let Some(report) = launch.report() else {
            return;
        };
        if !has_event && self.untold.is_none() {
            self.untold.clone_from(&report.budget_spent);
        }
        if (report.fault.is_some() || report.budget_spent.is_some()) && self.kept.len() < KEPT {
            self.kept.push(report);
        }
    }
}
