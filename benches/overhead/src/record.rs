//! What a run measured, as it is saved in JSON. Every sample is kept, in
//! microseconds and in the order of the rounds; figures are derived on reading,
//! and the summaries that a file holds are only for other programs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::cases::Class;
use crate::stats::{Ratio, geometric_mean, median};

/// A way to run a kernel.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// The author's source, straight to the driver. It always runs.
    #[value(skip)]
    Unprotected,
    /// The unprotected kernel again: how far this is from 1 is the noise.
    Control,
    /// What `--emit source` prints for an unknown driver, straight to the driver.
    Emitted,
    /// The author's source, through the shim.
    Shim,
    /// The same, with a loop budget that it never spends.
    Budget,
}

impl Form {
    /// The forms whose time is given over the unprotected kernel's.
    pub const COMPARED: [Self; 4] = [Self::Control, Self::Emitted, Self::Shim, Self::Budget];

    pub fn name(self) -> &'static str {
        match self {
            Self::Unprotected => "unprotected",
            Self::Control => "control",
            Self::Emitted => "emitted",
            Self::Shim => "shim",
            Self::Budget => "budget",
        }
    }

    pub fn uses_shim(self) -> bool {
        matches!(self, Self::Shim | Self::Budget)
    }
}

/// One run on one device.
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub device: String,
    pub driver: String,
    pub rounds: usize,
    /// Whether kernel times are the process's CPU time, and not from events.
    #[serde(default)]
    pub cpu_time: bool,
    pub kernels: Vec<KernelTimes>,
    pub enqueue: Option<EnqueueTimes>,
    /// Kernels that did not build or gave a wrong result. They have no times.
    pub failures: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct KernelTimes {
    pub name: String,
    pub class: Class,
    pub forms: BTreeMap<Form, Launches>,
    /// Wall time from source to the end of the first launch, with cold caches.
    pub first_result: Option<HostTimes>,
}

/// The timed launches of one form.
#[derive(Default, Serialize, Deserialize)]
pub struct Launches {
    /// Device time of each.
    pub times: Vec<f64>,
    /// That of the unprotected kernel in the same round, on the same buffers.
    pub unprotected: Vec<f64>,
    /// How many ran a variant.
    pub variants: usize,
}

/// The ratios of one form over a set of kernels.
#[derive(Serialize)]
pub struct Summary {
    pub geometric_mean: f64,
    pub worst: f64,
}

/// Host time for one call, each sample being the mean over a batch.
#[derive(Serialize, Deserialize)]
pub struct EnqueueTimes {
    pub same_arguments: HostTimes,
    pub changing_arguments: HostTimes,
}

/// The same work through plain opencl3 and through the shim.
#[derive(Default, Serialize, Deserialize)]
pub struct HostTimes {
    pub raw: Vec<f64>,
    pub shim: Vec<f64>,
}

impl Run {
    /// Each form's summary over the kernels of `class`, or else over all.
    pub fn summaries(&self, class: Option<Class>) -> BTreeMap<Form, Summary> {
        let summary = |form| {
            let ratios: Vec<f64> = (self.kernels.iter())
                .filter(|kernel| class.is_none_or(|class| kernel.class == class))
                .filter_map(|kernel| Some(kernel.ratio(form)?.value))
                .collect();
            let summary = Summary {
                geometric_mean: geometric_mean(&ratios)?,
                worst: ratios.into_iter().reduce(f64::max)?,
            };
            Some((form, summary))
        };
        Form::COMPARED.into_iter().filter_map(summary).collect()
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        let mut json = serde_json::to_value(self)?;
        for class in Class::ALL.map(Some).into_iter().chain([None]) {
            json["summaries"][class.map_or("all", Class::label)] =
                serde_json::to_value(self.summaries(class))?;
        }
        Ok(format!("{json}\n"))
    }
}

impl KernelTimes {
    /// The form's time over the unprotected kernel's, if it ran.
    pub fn ratio(&self, form: Form) -> Option<Ratio> {
        let launches = self.forms.get(&form)?;
        Ratio::of(&launches.times, &launches.unprotected)
    }

    /// The unprotected kernel's median time.
    pub fn unprotected(&self) -> Option<f64> {
        Some(median(&self.forms.values().next()?.unprotected))
    }
}

impl HostTimes {
    pub fn ratio(&self) -> Option<Ratio> {
        Ratio::of(&self.shim, &self.raw)
    }
}
