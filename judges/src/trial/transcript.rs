//! Makes an outcome of what a worker prints.

use super::{CHECKED, Finding, ORIGINAL, Outcome, VARIANT};

/// Lines of the driver's output to keep for one step. Oclgrind is stopped when it has said this much.
const OUTPUT_LIMIT: usize = 24;

#[derive(Default)]
pub struct Transcript {
    oclgrind: bool,
    outcome: Outcome,
    form: String,
    launch: usize,
    /// What the driver has printed during this step.
    output: Vec<String>,
}

impl Transcript {
    pub fn new(oclgrind: bool) -> Self {
        Self {
            oclgrind,
            ..Self::default()
        }
    }

    /// Whether Oclgrind has reported enough.
    pub fn is_full(&self) -> bool {
        self.oclgrind && self.output.len() >= OUTPUT_LIMIT
    }

    fn find(&mut self, message: String) {
        self.outcome.findings.push(Finding {
            form: self.form.clone(),
            launch: self.launch,
            message,
        });
    }

    fn end_step(&mut self) {
        let output = std::mem::take(&mut self.output);
        if self.oclgrind && !output.is_empty() {
            let kind = output[0].split(" at ").next().unwrap_or_default();
            self.find(format!("Oclgrind: {kind}\n{}", output.join("\n")));
            // A report says more than the wrong results that came of it.
            self.outcome.findings.rotate_right(1);
        }
    }

    pub fn hear(&mut self, line: &str) {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("@step", rest) => {
                self.end_step();
                let (launch, form) = rest.split_once(' ').unwrap_or_default();
                (self.launch, self.form) = (launch.parse().unwrap_or_default(), form.into());
                self.outcome.checked += usize::from(form == CHECKED);
                self.outcome.variants += usize::from(form == VARIANT);
                self.outcome.originals += usize::from(form == ORIGINAL);
            }
            ("@finding", message) => self.find(message.into()),
            ("@more", more) => self
                .outcome
                .findings
                .last_mut()
                .into_iter()
                .for_each(|last| last.message.extend(["\n", more])),
            ("@compared", _) if self.form != ORIGINAL => self.outcome.compared += 1,
            ("@compared", _) => {}
            ("@oversized", _) => self.outcome.oversized += 1,
            ("@unsupported", _) => self.outcome.unsupported += 1,
            // Oclgrind's compiler counts its warnings aloud, even when told to give none.
            _ if line.ends_with(" generated.") => {}
            _ if line.trim().is_empty() || self.output.len() >= OUTPUT_LIMIT => {}
            _ => self.output.push(line.into()),
        }
    }

    pub fn finish(mut self, ending: Option<String>) -> Outcome {
        if let Some(ending) = ending {
            let output = std::mem::take(&mut self.output);
            self.find(format!("{ending}\n{}", output.join("\n")));
        }
        self.end_step();
        self.outcome
    }
}
