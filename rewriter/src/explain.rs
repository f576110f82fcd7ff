//! What each access costs, for authors.

use webcl_validator::Location;
use webcl_validator::hir::SourceMap;

use crate::ir::{CheckId, CheckKind, FunctionId, Module, SiteId, SiteKind, Stmt, walk};
use crate::manifest::KernelInfo;
use crate::prove::{Proofs, UNPROVEN, YES};

/// One access to memory or to an image, as one kernel reaches it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Access {
    /// The kernel's name.
    pub kernel: String,
    /// Where the access is written.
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

/// Once a list is this long, a helper that is in it already is left out for further kernels.
const REPEAT_LIMIT: usize = 50_000;

pub(crate) fn accesses(
    module: &Module,
    proofs: &Proofs,
    sources: &SourceMap,
    kernels: &[KernelInfo],
) -> Vec<Access> {
    let (mut accesses, mut listed) = (Vec::new(), vec![false; module.functions.len()]);
    for (position, info) in kernels.iter().enumerate() {
        let mut functions = module.reachable(module.kernels[position].function);
        functions.retain(|id| {
            !std::mem::replace(&mut listed[id.index()], true) || accesses.len() < REPEAT_LIMIT
        });
        accesses.extend(of_kernel(
            module, proofs, sources, &functions, position, info,
        ));
    }
    accesses
}

/// The accesses of these functions, as the `position`th kernel reaches them, in source order.
fn of_kernel(
    module: &Module,
    proofs: &Proofs,
    sources: &SourceMap,
    functions: &[FunctionId],
    position: usize,
    info: &KernelInfo,
) -> Vec<Access> {
    let mut sites: Vec<(SiteId, Vec<CheckId>)> = Vec::new();
    for &id in functions {
        walk::each(&module.functions[id].body, &mut |stmt| match stmt {
            Stmt::Access(access) => sites.push((
                access.site,
                access
                    .inside
                    .into_iter()
                    .chain(access.guards.iter().map(|guard| guard.check))
                    .collect(),
            )),
            Stmt::Image(op) => {
                sites.push((op.site, op.guards.iter().map(|guard| guard.check).collect()))
            }
            _ => {}
        });
    }
    // A speculative copy comes before its original, which is the one to report.
    sites.reverse();
    sites.sort_by_key(|entry| entry.0);
    sites.dedup_by_key(|entry| entry.0);
    let names: Vec<&str> = info.args.iter().map(|arg| arg.name.as_str()).collect();
    let mut accesses = Vec::new();
    for (site, checks) in sites {
        let site = module.sites[site];
        let text = sources.snippet(site.span);
        // A plain use of a variable or of its member is not what an author calls an access.
        if checks.is_empty() && !text.contains(['[', '*', '>', '(']) {
            continue;
        }
        let conditions: Vec<_> = checks
            .iter()
            .map(|&check| proofs.condition(position, check))
            .collect();
        let verdict = match conditions
            .iter()
            .position(|&condition| condition == UNPROVEN)
        {
            Some(failed) => Verdict::Checked(reason(module.checks[checks[failed]].kind).to_owned()),
            None if conditions.iter().all(|&condition| condition == YES) => Verdict::Proven,
            None => {
                let is_format =
                    |at: usize| module.checks[checks[at]].kind == CheckKind::ChannelType;
                let bounds: Vec<_> = (0..checks.len())
                    .filter(|&at| !is_format(at))
                    .map(|at| conditions[at])
                    .collect();
                let format = (bounds.len() < checks.len())
                    .then(|| "the image's channel type suits the call".to_owned());
                let bounds = (!bounds.is_empty()).then(|| proofs.words(&bounds, &names));
                Verdict::ProvenAtLaunch(
                    format
                        .into_iter()
                        .chain(bounds)
                        .collect::<Vec<_>>()
                        .join(" and "),
                )
            }
        };
        let writes = matches!(
            site.kind,
            SiteKind::Memory { writes: true, .. } | SiteKind::Image { writes: true }
        );
        accesses.push(Access {
            kernel: info.name.clone(),
            location: sources.location(site.span),
            text: text.to_owned(),
            writes,
            verdict,
        });
    }
    accesses.sort_by_key(|access| {
        (
            access.location.line(),
            access.location.column(),
            access.writes,
        )
    });
    accesses
}

fn reason(kind: CheckKind) -> &'static str {
    match kind {
        CheckKind::Alignment => "its offset is not known to be aligned for its type",
        CheckKind::ChannelType => "the image is not known, nor then its channel type",
        _ => {
            "nothing that a launch knows keeps it inside: its index or object depends on loaded data or an unbounded loop, or can be out of range"
        }
    }
}
