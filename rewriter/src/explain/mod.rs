//! What each access costs, for authors.

mod costs;
mod reasons;

use webcl_validator::hir::SourceMap;
use webcl_validator::{Location, Source};

use crate::ir::{CheckId, CheckKind, FunctionId, Module, SiteId, SiteKind, Stmt, walk};
use crate::launch::Launch;
use crate::manifest::KernelInfo;
use crate::prove::{Evaluation, Proofs, UNPROVEN, YES};
pub use costs::Cost;
pub(crate) use costs::costs;
use reasons::Reasons;

/// One access to memory or to an image, as one kernel reaches it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Access {
    /// The kernel's name.
    pub kernel: String,
    /// The file that the access is written in.
    pub source: Source,
    /// Where in that file.
    pub location: Location,
    /// Its source text.
    pub text: String,
    /// Whether it writes.
    pub writes: bool,
    /// What became of its check.
    pub verdict: Verdict,
}

/// What became of a check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It can never fail, and is in no form of the kernel.
    Proven,
    /// Launches that meet this condition, given in the author's names, run without it.
    ProvenAtLaunch(String),
    /// It stays, for this reason.
    Checked(String),
}

/// What one launch of a kernel pays for its safety.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// Each access. One is proven at launch only if this launch meets its condition.
    pub accesses: Vec<Access>,
    /// The other defences that stay.
    pub costs: Vec<Cost>,
}

/// Characters of an access's text that a reason quotes.
const LONGEST_EXCERPT: usize = 60;

/// Once a list is this long, a helper that is in it already is left out for further kernels.
const REPEAT_LIMIT: usize = 50_000;

pub(crate) struct Explainer<'a> {
    module: &'a Module,
    proofs: &'a Proofs,
    sources: &'a SourceMap,
    kernels: &'a [KernelInfo],
    reasons: Reasons<'a>,
    launch: Option<Evaluation<'a>>,
}

impl<'a> Explainer<'a> {
    pub fn new(
        module: &'a Module,
        proofs: &'a Proofs,
        sources: &'a SourceMap,
        kernels: &'a [KernelInfo],
    ) -> Self {
        Self {
            module,
            proofs,
            sources,
            kernels,
            reasons: Reasons::new(module, sources),
            launch: None,
        }
    }

    pub fn of_all_kernels(mut self) -> Vec<Access> {
        let module = self.module;
        let (mut accesses, mut listed) = (Vec::new(), vec![false; module.functions.len()]);
        for (position, kernel) in module.kernels.iter().enumerate() {
            let mut functions = module.reachable(kernel.function);
            functions.retain(|id| {
                !std::mem::replace(&mut listed[id.index()], true) || accesses.len() < REPEAT_LIMIT
            });
            accesses.extend(self.of_functions(&functions, position));
        }
        accesses
    }

    pub fn of_launch(mut self, position: usize, launch: &'a Launch<'a>) -> Vec<Access> {
        self.launch = Some(Evaluation::new(self.proofs, launch));
        self.of_functions(
            &self
                .module
                .reachable(self.module.kernels[position].function),
            position,
        )
    }

    /// The accesses of these functions, as the `position`th kernel reaches them, in source order.
    fn of_functions(&mut self, functions: &[FunctionId], position: usize) -> Vec<Access> {
        let (module, sources) = (self.module, self.sources);
        let mut sites: Vec<(SiteId, &Stmt, Vec<CheckId>)> = Vec::new();
        for &id in functions {
            walk::each(&module.functions[id].body, &mut |stmt| {
                let (site, inside, guards) = match stmt {
                    Stmt::Access(access) => (access.site, access.inside, &access.guards),
                    Stmt::Image(op) => (op.site, None, &op.guards),
                    _ => return,
                };
                sites.push((
                    site,
                    stmt,
                    inside
                        .into_iter()
                        .chain(guards.iter().map(|guard| guard.check))
                        .collect(),
                ));
            });
        }
        // A speculative copy comes before its original, which is the one to report.
        sites.reverse();
        sites.sort_by_key(|entry| entry.0);
        sites.dedup_by_key(|entry| entry.0);
        let mut accesses = Vec::new();
        for (site, stmt, checks) in sites {
            let site = module.sites[site];
            let text = sources.snippet(site.span);
            // A plain use of a variable or of its member is not what an author calls an access.
            if checks.is_empty() && !text.contains(['[', '*', '>', '(']) {
                continue;
            }
            accesses.push(Access {
                kernel: self.kernels[position].name.clone(),
                source: sources.source_of(site.span).clone(),
                location: sources.location(site.span),
                text: text.to_owned(),
                writes: matches!(
                    site.kind,
                    SiteKind::Memory { writes: true, .. } | SiteKind::Image { writes: true, .. }
                ),
                verdict: self.verdict(stmt, &checks, position),
            });
        }
        accesses.sort_by(|a, b| place(a).cmp(&place(b)));
        accesses
    }

    fn verdict(&mut self, stmt: &Stmt, checks: &[CheckId], position: usize) -> Verdict {
        let (mut formats, mut bounds) = (Vec::new(), Vec::new());
        for &check in checks {
            match (
                self.proofs.condition(position, check),
                self.module.checks[check].kind,
            ) {
                (UNPROVEN, kind) => return Verdict::Checked(self.reasons.of(stmt, kind)),
                (YES, _) => {}
                (condition, CheckKind::ChannelType) => formats.push(condition),
                (condition, _) => bounds.push(condition),
            }
        }
        let names: Vec<&str> = self.kernels[position]
            .args
            .iter()
            .map(|arg| arg.name.as_str())
            .collect();
        let words = |formats: &[_], bounds: &[_]| {
            let format =
                (!formats.is_empty()).then(|| "the image's channel type suits the call".to_owned());
            let bounds = (!bounds.is_empty()).then(|| self.proofs.words(bounds, &names));
            format
                .into_iter()
                .chain(bounds)
                .reduce(|a, b| format!("{a} and {b}"))
        };
        let unmet = self
            .launch
            .as_mut()
            .and_then(|it| words(&it.unmet(&formats), &it.unmet(&bounds)));
        match (unmet, words(&formats, &bounds)) {
            (Some(unmet), _) => Verdict::Checked(format!("this launch does not show that {unmet}")),
            (None, Some(condition)) => Verdict::ProvenAtLaunch(condition),
            (None, None) => Verdict::Proven,
        }
    }
}

fn place(access: &Access) -> (&str, u32, u32, bool) {
    (
        access.source.name(),
        access.location.line(),
        access.location.column(),
        access.writes,
    )
}

/// Text on one line, cut short if it is long.
fn excerpt(text: &str) -> String {
    let words = text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    let mut characters = words.flat_map(str::chars);
    let start: String = characters.by_ref().take(LONGEST_EXCERPT).collect();
    start
        + if characters.next().is_some() {
            "..."
        } else {
            ""
        }
}

impl Access {
    /// Its text on one line, cut short if it is long.
    #[doc(hidden)]
    pub fn excerpt(&self) -> String {
        excerpt(&self.text)
    }
}
