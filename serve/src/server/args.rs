//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, value_parser};
use webcl_host::protocol::Options;
use webcl_host::{Confinement, Isolation};

/// Serves a folder on loopback, and gives its pages WebCL. Prints the URL to open.
#[derive(Parser)]
#[command(version)]
pub struct Args {
    /// The folder to serve. Without one, the playground is served
    pub dir: Option<PathBuf>,

    /// The port to listen on; 0 is any free one
    #[arg(long, value_name = "N", default_value_t = 8014)]
    pub port: u16,

    /// Show a CPU to pages as a GPU, with work-groups of at most 256
    #[arg(long)]
    pub cpu_as_gpu: bool,

    /// Open the URL in the default browser
    #[arg(long)]
    pub open: bool,

    /// Let pages enable WEBCL_system_info, which unmasks the names of devices and drivers
    #[arg(long)]
    system_info: bool,

    /// End a page's process when one build or one launch takes longer than this [default: 30000;
    /// 10000 for the playground]
    #[arg(long, value_name = "MILLISECONDS", value_parser = value_parser!(u32).range(1..))]
    time_limit: Option<u32>,

    /// The most memory that one page's buffers, images and commands may hold
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = value_parser!(u32).range(1..))]
    memory_limit: u32,

    /// How many pages, frames and workers may use WebCL at once
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u8).range(1..=64))]
    pub max_pages: u8,

    /// Accept plain processes where the system cannot confine them
    #[arg(long)]
    allow_unconfined: bool,
}

impl Args {
    pub fn options(&self) -> Options {
        Options {
            system_info: self.system_info,
            report_faults: true,
            loop_budget: None,
            emulate_fp16: None,
            memory_limit: Some(u64::from(self.memory_limit) << 20),
            cpu_as_gpu: self.cpu_as_gpu,
            offer_html: true,
        }
    }

    pub fn isolation(&self) -> Isolation {
        // A CPU driver takes seconds to compile some kernels, in their first launch.
        let usual = if self.dir.is_some() { 30_000 } else { 10_000 };
        Isolation::new()
            .time_limit(Duration::from_millis(
                self.time_limit.unwrap_or(usual).into(),
            ))
            .confinement(match self.allow_unconfined {
                true => Confinement::IfPossible,
                false => Confinement::Required,
            })
    }
}
