//! Barriers that only part of a group might reach: finding them, and taking the whole group there.

pub(crate) mod mask;
mod tiles;
pub(crate) mod uniformity;
mod warning;

pub use warning::lint;
pub(crate) use warning::warnings;

use crate::ir::{CheckKind, Module, Site, SiteKind, Span, Stmt, walk};
use uniformity::Rigour;

/// Tells the range analysis which barriers the whole group reaches. If a form that is judged with
/// this rigour would mask any, it also asks which branches a launch settles, since those cannot
/// part the group.
pub(crate) fn mark(module: &mut Module, rigour: Rigour) {
    uniformity::run(module, rigour);
    if !mask::are_needed(module) {
        return;
    }
    module.change_bodies(|module, id, body| {
        if module.functions[id].syncs {
            walk::each_mut(body, &mut |stmt| {
                if let Stmt::If(it) = stmt
                    && it.speculated.is_empty()
                {
                    it.settled = Some([(); 2].map(|()| module.check(CheckKind::Shortcut)));
                }
            });
        }
    });
    if rigour != Rigour::Exact {
        uniformity::run(module, Rigour::Exact);
    }
}

/// Gives each of the author's barriers a site, so that a form which masks it reports who skips it.
pub(crate) fn add_sites(module: &mut Module) {
    module.change_bodies(|module, _, body| {
        walk::each_mut(body, &mut |stmt| {
            if let Stmt::Barrier { span, site, .. } = stmt
                && *span != Span::default()
            {
                let (span, kind) = (*span, SiteKind::Barrier);
                *site = Some(module.sites.push(Site { span, kind }));
            }
        });
    });
}
