//! Reads emitted source with lang-c, a parser that is not ours, and accounts for every access.
//!
//! Each dereference, subscript, `->` and call of a built-in that takes a pointer or an image must
//! be one of these, in the shapes that docs/emitted-code.md describes:
//!
//! - *guarded*: directly under a test of the very index that it uses, against a right count of the
//!   object that its base points to;
//! - *inside*: at a constant place within a declared object, by the audit's own arithmetic;
//! - *recorded*: marked `/* proven */` or `/* partly proven */`;
//! - in a *row*, which has a variable for each work-item: at the number of one, in a group that fits;
//! - the rewriter's own bookkeeping, which no value of the author's can move.
//!
//! A record is only the rewriter's word. So the audit also has a strict mode, for source rewritten
//! without the range analysis, in which no record excuses a variable index, and every loop must
//! have the side effect that keeps a compiler from assuming that it ends.

mod address;
mod bounds;
mod dialect;
mod evaluate;
mod flow;
mod values;
mod walk;

use crate::case::Settings;
use crate::trial;

/// What an audit saw.
#[derive(Debug, Default)]
pub struct Audit {
    /// Accesses under a guard.
    pub guarded: usize,
    /// Accesses at constant places inside their objects.
    pub inside: usize,
    /// Accesses that the rewriter records as proven.
    pub recorded: usize,
    /// What is none of these, each with its line.
    pub objections: Vec<String>,
}

impl Audit {
    /// Adds what another audit saw.
    pub fn add(&mut self, other: Audit) {
        self.guarded += other.guarded;
        self.inside += other.inside;
        self.recorded += other.recorded;
        self.objections.extend(other.objections);
    }
}

/// Audits emitted source.
pub fn emitted(source: &str, strict: bool) -> Audit {
    // lang-c recurses as deeply as the source nests.
    stacker::grow(256 << 20, || match dialect::parse(source) {
        Ok(parsed) => walk::audit(source, &parsed, strict),
        Err(objection) => Audit {
            objections: vec![objection],
            ..Audit::default()
        },
    })
}

/// Audits a program as it is normally rewritten, and strictly. The counts are those of the first.
pub fn program(source: &[u8], settings: &Settings) -> Result<Audit, String> {
    let rewrite =
        |prove| trial::rewrite_with(source, settings, prove).map_err(|refusal| refusal.to_string());
    let mut audit = emitted(rewrite(true)?.source(), false);
    let strict = emitted(rewrite(false)?.source(), true).objections;
    audit.objections.extend(
        strict
            .iter()
            .map(|objection| format!("without proofs, {objection}")),
    );
    Ok(audit)
}
