//! What became of a case.

use super::ORIGINAL;

/// Something that went wrong with a case.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The form of the program that was running.
    pub form: String,
    /// The position of the launch in its case.
    pub launch: usize,
    /// Its first line says what kind of thing happened.
    pub message: String,
}

impl Finding {
    /// Whether the unprotected program failed, which is no fault of the rewriter.
    pub fn is_of_original(&self) -> bool {
        self.form == ORIGINAL
    }

    /// Whether `other` looks like the same fault.
    pub fn is_like(&self, other: &Self) -> bool {
        let gist = |finding: &Self| {
            let error = finding
                .message
                .lines()
                .find_map(|line| line.find("error").map(|at| &line[at..]));
            let lines = [finding.message.lines().next(), error]
                .into_iter()
                .flatten();
            lines
                .flat_map(str::chars)
                .filter(|c| !c.is_ascii_digit())
                .collect::<String>()
        };
        self.form == other.form && gist(self) == gist(other)
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "{}, launch {}: {}",
            self.form,
            self.launch,
            self.message.replace('\n', "\n    ")
        )
    }
}

/// What became of a case, or of many.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Empty if it passed.
    pub findings: Vec<Finding>,
    /// Launches of the checked kernel.
    pub checked: usize,
    /// Launches of a variant.
    pub variants: usize,
    /// Those of either kind in which a value that the kernel must write was compared.
    pub compared: usize,
    /// Launches passed over because the form does not allow so large a group.
    pub oversized: usize,
    /// Launches of the unprotected program whose results were compared.
    pub originals: usize,
    /// Faulty launches of the unprotected program that Oclgrind reported.
    pub controls: usize,
    /// Cases that Oclgrind ran without its check for uninitialised values.
    pub bounds_only: usize,
    /// Cases whose unprotected program met a known fault of the driver.
    pub miscompiled: usize,
    /// Cases passed over because the device lacks an extension.
    pub unsupported: usize,
}

impl Outcome {
    /// Adds the counts and the findings of `other`.
    pub fn add(&mut self, mut other: Self) {
        self.count(&other);
        self.findings.append(&mut other.findings);
    }

    /// Adds the counts of `other`.
    pub fn count(&mut self, other: &Self) {
        self.compared += other.compared;
        self.oversized += other.oversized;
        self.checked += other.checked;
        self.variants += other.variants;
        self.originals += other.originals;
        self.controls += other.controls;
        self.miscompiled += other.miscompiled;
        self.bounds_only += other.bounds_only;
        self.unsupported += other.unsupported;
    }
}
