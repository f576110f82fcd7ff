//! One call of `build` or `validate`, from its checks to its outcome.

use std::sync::Arc;

use webcl_rewriter::BuildOptions;

use super::compile::Verdict;
use super::{Builder, Executable, Live, Program, stack};
use crate::Device;
use crate::budget::{Cost, Receipt};
use crate::error::{Result, ensure, error};
use crate::extension::Extensions;
use crate::object::lock;
use crate::{callback, driver};

/// Which method was called. Each has options of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Build,
    Validate,
}

/// A build or validation that has begun. Its devices are busy until it is dropped.
pub(super) struct Job {
    program: Program,
    live: Arc<Live>,
    members: Vec<usize>,
    options: BuildOptions,
    purpose: Purpose,
    _receipt: Receipt,
}

impl Program {
    /// Checks the arguments and marks the devices busy.
    pub(super) fn begin(
        &self,
        devices: Option<&[Device]>,
        text: &str,
        purpose: Purpose,
    ) -> Result<Job> {
        let live = self.live()?;
        let members: Vec<usize> = match devices {
            None => (0..self.context().members().len()).collect(),
            Some([]) => return Err(error!(InvalidValue, "devices is empty")),
            Some(devices) => devices
                .iter()
                .map(|device| self.context().position(device))
                .collect::<Result<_>>()?,
        };
        let receipt = self
            .context()
            .charge("an options string", Cost::text(text))?;
        let options = match purpose {
            Purpose::Build => BuildOptions::parse(text, Default::default()),
            Purpose::Validate => BuildOptions::parse_for_validation(text),
        };
        let options = options.map_err(|why| error!(InvalidBuildOptions, "{why}"))?;
        let mut state = lock(&live.state);
        ensure!(
            members
                .iter()
                .all(|&member| state.builds[member].busy.is_none()),
            InvalidOperation,
            "an earlier build or validation of the program has not finished"
        );
        ensure!(
            purpose == Purpose::Validate || Arc::strong_count(&state.attachment) == 1,
            InvalidOperation,
            "the program has kernels; release them before building it again"
        );
        for &member in &members {
            let build = &mut state.builds[member];
            build.busy = Some(purpose);
            if purpose == Purpose::Build {
                (build.options, build.verdict, build.executable) = (text.to_owned(), None, None);
                (build.options_receipt, build.receipt) = (receipt.clone(), Receipt::default());
            }
        }
        drop(state);
        Ok(Job {
            program: self.clone(),
            live,
            members,
            options,
            purpose,
            _receipt: receipt,
        })
    }
}

impl Job {
    /// Does the job, and returns when it is done.
    pub(super) fn run(self) -> Result<()> {
        stack::with_room(|| self.compile())
    }

    fn compile(self) -> Result<()> {
        let context = self.program.context();
        // Only extensions and drivers make a difference, so most devices share one verdict.
        let mut verdicts: Vec<(_, (Verdict, Receipt))> = Vec::new();
        for &index in &self.members {
            let member = &context.members()[index];
            let hardware = member.hardware;
            let kind = (member.extensions, hardware.driver, hardware.has_fp16);
            let known = verdicts.iter().find(|(known, _)| *known == kind);
            let (verdict, receipt) = match known {
                Some((_, judged)) => judged.clone(),
                None => self.judge(member.extensions, member.hardware)?,
            };
            if self.purpose == Purpose::Build {
                let build = &mut lock(&self.live.state).builds[index];
                build.executable = verdict.rewritten.clone().map(|rewritten| {
                    let builder = Builder {
                        context: Arc::clone(&self.live.context),
                        device: member.hardware,
                        options: self.options.for_driver.clone(),
                        show_log: context.options().system_info,
                    };
                    Arc::new(Executable::new(rewritten, builder, context.options()))
                });
                (build.verdict, build.receipt) = (Some(verdict.clone()), receipt.clone());
            }
            verdicts.push((kind, (verdict, receipt)));
        }
        let worst = verdicts
            .into_iter()
            .map(|(_, verdict)| verdict)
            .min_by_key(|(verdict, _)| verdict.rewritten.is_some());
        let result = worst
            .as_ref()
            .map_or(Ok(()), |(verdict, _)| verdict.result());
        lock(&self.live.state).latest = worst;
        result
    }

    /// Validates and rewrites, and counts what is kept of that against the embedder's limit.
    fn judge(&self, extensions: Extensions, device: &driver::Device) -> Result<(Verdict, Receipt)> {
        let context = self.program.context();
        let verdict = Verdict::of(
            &self.live.source,
            &self.options,
            (extensions, device),
            context.options(),
        );
        let cost = (verdict.rewritten.as_ref())
            .map_or(Cost::OBJECT, |rewritten| Cost::build(rewritten.source()));
        Ok((verdict, context.charge("a build", cost)?))
    }

    pub(super) fn spawn(self, callback: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        let program = self.program.clone();
        let root = program.context().root().clone();
        let work = move || {
            if program.is_released() {
                return;
            }
            let result = self.run();
            callback::post(Box::new(move || {
                if !program.is_released() {
                    callback(result);
                }
            }));
        };
        root.builders().run(Box::new(work))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let mut state = lock(&self.live.state);
        for &member in &self.members {
            state.builds[member].busy = None;
        }
    }
}
