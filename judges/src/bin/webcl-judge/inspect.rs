//! What can be done without a device: printing and auditing.

use crate::cases::Cases;
use crate::{Command, Print, Result};
use std::collections::BTreeSet;
use std::io::Write;
use webcl_judges::audit::{self, Audit};
use webcl_judges::case::Case;
use webcl_judges::trial::Subject;

impl Command {
    pub fn print(&self, what: Print) -> Result<()> {
        let (cases, mut out) = (Cases::new(self)?, std::io::stdout().lock());
        for (name, case) in (0..cases.count()).flat_map(|position| cases.get(position)) {
            match what {
                Print::Case => writeln!(out, "{case}// {name}\n")?,
                Print::Checked => writeln!(out, "// {name}\n{}", Subject::new(&case)?.source())?,
                Print::Variants => {
                    let subject = Subject::new(&case)?;
                    for (position, launch) in case.launches.iter().enumerate() {
                        if let Some(source) = subject.variant(launch, self.target())? {
                            writeln!(out, "// {name}, launch {position}\n{source}")?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Audits a program, and the variants for the launches of its case.
    fn audit_case(&self, source: &[u8], case: &Case) -> Result<Audit> {
        let mut audit = audit::program(source, &case.settings)?;
        if !case.launches.is_empty() {
            let subject = Subject::new(case)?;
            let variants = case
                .launches
                .iter()
                .filter_map(|launch| subject.variant(launch, self.target()).transpose());
            for source in variants.collect::<Result<BTreeSet<String>>>()? {
                let objections = audit::emitted(&source, false).objections;
                audit.objections.extend(
                    objections
                        .iter()
                        .map(|objection| format!("in a variant, {objection}")),
                );
            }
        }
        Ok(audit)
    }

    /// Whether every program passed.
    pub fn audit(&self) -> Result<bool> {
        let (mut total, mut programs, mut failed) = (Audit::default(), 0, 0);
        let mut report = |name: &str, audit: Result<Audit>| {
            let audit = audit.unwrap_or_else(|error| Audit {
                objections: vec![error.to_string()],
                ..Audit::default()
            });
            audit
                .objections
                .iter()
                .take(3)
                .for_each(|objection| println!("FAILED {name}: {objection}"));
            programs += 1;
            failed += usize::from(!audit.objections.is_empty());
            total.add(audit);
        };
        for path in &self.files {
            let (bytes, case) = self
                .read(path)
                .map_err(|why| format!("{}: {why}", path.display()))?;
            for (name, case) in self.forms(path.display().to_string(), case) {
                report(&name, self.audit_case(&bytes, &case));
            }
        }
        if self.files.is_empty() {
            let cases = Cases::new(self)?;
            for (name, case) in (0..cases.count()).flat_map(|position| cases.get(position)) {
                report(&name, self.audit_case(case.source.as_bytes(), &case));
            }
        }
        let Audit {
            guarded,
            inside,
            recorded,
            ..
        } = total;
        println!("{programs} programs audited: {failed} failed");
        println!(
            "accesses: {guarded} guarded, {inside} constant and inside, {recorded} recorded as proven"
        );
        Ok(failed == 0)
    }
}
