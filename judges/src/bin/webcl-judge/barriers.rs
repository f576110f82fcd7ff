//! Looks for barriers in all that a host could be given to build.

use crate::cases::Cases;
use crate::{Command, Result};
use webcl_judges::case::{Case, Launch};
use webcl_judges::trial::{Subject, has_barrier};

impl Command {
    /// How many sources a case has, or which of them has a barrier.
    fn sources_without_barriers(&self, mut case: Case) -> Result<usize> {
        // A variant may depend on the group's size, and made-up launches have small groups.
        for local in [[64, 1, 1], [16, 16, 1]] {
            let (global, offset) = (vec![4 * local[0], local[1], 1], vec![0; 3]);
            let launch = case.launches[0].clone();
            case.launches.push(Launch {
                global,
                offset,
                local: local.into(),
                ..launch
            });
        }
        let mut sources = 0;
        for (report_faults, loop_budget) in [
            (false, None),
            (true, None),
            (false, Some(1000)),
            (true, Some(1000)),
        ] {
            (case.settings.report_faults, case.settings.loop_budget) = (report_faults, loop_budget);
            let options = format!("fault reports: {report_faults}, loop budget: {loop_budget:?}");
            let subject = Subject::new(&case)?;
            if has_barrier(subject.source()) {
                return Err(format!("the checked kernel has a barrier ({options})").into());
            }
            sources += 1;
            for (position, launch) in case.launches.iter().enumerate() {
                let variant = subject.variant(launch, self.target())?;
                if variant.as_deref().is_some_and(has_barrier) {
                    return Err(format!(
                        "the variant of launch {position} has a barrier ({options})"
                    )
                    .into());
                }
                sources += usize::from(variant.is_some());
            }
        }
        Ok(sources)
    }

    /// Whether no source has a barrier.
    pub fn find_no_barriers(&self) -> Result<bool> {
        let cases = Cases::new(self)?;
        let (mut sources, mut originals, mut failed) = (0, 0, 0);
        for (name, case) in (0..cases.count()).flat_map(|position| cases.get(position)) {
            originals += usize::from(has_barrier(&case.source));
            match self.sources_without_barriers(case) {
                Ok(count) => sources += count,
                Err(why) => {
                    println!("FAILED {name}: {why}");
                    failed += 1;
                }
            }
        }
        println!(
            "{} cases, {originals} of them written with a barrier: {failed} failed",
            cases.count()
        );
        println!("{sources} sources have no barrier");
        Ok(failed == 0)
    }
}
