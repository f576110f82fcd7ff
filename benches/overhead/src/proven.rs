//! The share of accesses whose checks the rewriter removes, over a set of programs.

use std::fs;
use std::path::{Path, PathBuf};

use webcl_rewriter::{Access, Rewritten, Verdict};
use webcl_validator::{Extension, Options, Source, validate};

use crate::Result;
use crate::table::layout;

/// Validates and rewrites as `webcl-validate --emit source` does.
pub fn rewrite(source: &Source, options: &Options) -> Result<Rewritten> {
    let validation = validate(source, options);
    let Some(program) = validation.program() else {
        let error = validation.diagnostics().iter().find(|d| d.is_error());
        return Err(error.map_or("rejected".into(), |error| error.render().into()));
    };
    webcl_rewriter::rewrite(program, &webcl_rewriter::Options::new())
        .map_err(|error| error.render().into())
}

#[derive(Clone, Copy, Default)]
struct Tally {
    proven: usize,
    at_launch: usize,
    checked: usize,
}

impl Tally {
    fn add(&mut self, accesses: &[Access]) {
        for access in accesses {
            match access.verdict {
                Verdict::Proven => self.proven += 1,
                Verdict::ProvenAtLaunch(_) => self.at_launch += 1,
                _ => self.checked += 1,
            }
        }
    }

    fn total(self) -> usize {
        self.proven + self.at_launch + self.checked
    }

    fn row(self, name: String) -> Vec<String> {
        let share = |count| format!("{:.1}%", 100.0 * count as f64 / self.total().max(1) as f64);
        let mut row = vec![name, self.total().to_string()];
        row.extend([self.proven, self.at_launch, self.checked].map(share));
        row
    }
}

/// A Markdown table for the `.cl` files at or under `paths`, with a row for
/// each if `each` is set. Both extensions are enabled.
pub fn markdown(paths: &[PathBuf], each: bool) -> Result<String> {
    let mut files = Vec::new();
    for path in paths {
        collect(path, &mut files).map_err(|error| format!("{}: {error}", path.display()))?;
    }
    if files.is_empty() {
        return Err("found no .cl files".into());
    }
    files.sort();

    let options = Options::new()
        .enable(Extension::Fp16)
        .enable(Extension::Fp64);
    let header = ["", "accesses", "proven", "proven at launch", "checked"];
    let mut rows = vec![header.map(String::from).to_vec()];
    let mut all = Tally::default();
    let mut shares = Vec::new();
    let (mut accepted, mut kernels, mut unchecked_kernels) = (0, 0, 0);
    for file in &files {
        let name = file.display().to_string();
        let bytes = fs::read(file).map_err(|error| format!("{name}: {error}"))?;
        let Ok(rewritten) = rewrite(&Source::from_bytes(name.as_str(), &bytes), &options) else {
            eprintln!("{name}: rejected, so not counted");
            continue;
        };
        let accesses = rewritten.accesses();
        let mut tally = Tally::default();
        tally.add(&accesses);
        all.add(&accesses);
        rows.extend(each.then(|| tally.row(name)));
        if tally.total() > 0 {
            shares.push(100.0 - 100.0 * tally.checked as f64 / tally.total() as f64);
        }
        accepted += 1;
        for kernel in &rewritten.manifest().kernels {
            let mut own = accesses.iter().filter(|a| a.kernel == kernel.name);
            kernels += 1;
            unchecked_kernels += usize::from(
                own.all(|a| matches!(a.verdict, Verdict::Proven | Verdict::ProvenAtLaunch(_))),
            );
        }
    }
    rows.push(all.row(format!("{accepted} of {} programs", files.len())));

    let mut text = layout(&rows);
    shares.sort_by(f64::total_cmp);
    if let Some(median) = shares.get(shares.len() / 2) {
        text += &format!(
            "\nThe median program has {median:.1}% of its accesses proven, one way or the other.\n\
             {unchecked_kernels} of {kernels} kernels can run with no check at all.\n"
        );
    }
    Ok(text)
}

fn collect(path: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    if !fs::metadata(path)?.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() || entry.path().extension().is_some_and(|e| e == "cl") {
            collect(&entry.path(), files)?;
        }
    }
    Ok(())
}
