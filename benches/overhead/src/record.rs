//! What a run measured, as it is saved in JSON. Every sample is kept, in
//! microseconds and in the order of the rounds; figures are derived on reading.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::cases::Class;
use crate::stats::Ratio;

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
    /// A plain guard on every access.
    Baseline,
    /// What `--emit source` prints, straight to the driver.
    Emitted,
    /// The author's source, through the shim.
    Shim,
}

impl Form {
    /// The forms whose time is given over the unprotected kernel's.
    pub const COMPARED: [Self; 4] = [Self::Control, Self::Baseline, Self::Emitted, Self::Shim];

    pub fn name(self) -> &'static str {
        match self {
            Self::Unprotected => "unprotected",
            Self::Control => "control",
            Self::Baseline => "baseline",
            Self::Emitted => "emitted",
            Self::Shim => "shim",
        }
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
    /// Device time of each launch.
    pub times: BTreeMap<Form, Vec<f64>>,
    /// How many of the shim's timed launches ran a variant.
    pub variant_launches: usize,
    /// Wall time from source to the end of the first launch, with cold caches.
    pub first_result: Option<HostTimes>,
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

impl KernelTimes {
    /// The form's time over the unprotected kernel's, if it ran.
    pub fn ratio(&self, form: Form) -> Option<Ratio> {
        let unprotected = self.times.get(&Form::Unprotected)?;
        Ratio::of(self.times.get(&form)?, unprotected)
    }
}

impl HostTimes {
    pub fn ratio(&self) -> Option<Ratio> {
        Ratio::of(&self.shim, &self.raw)
    }
}
