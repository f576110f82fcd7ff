//! The command's side: setting the library up, running the program, and reporting.

mod process;
mod report;
mod stage;
mod vendors;

pub use process::supervise;
pub use report::{Format, Report};
pub use stage::Stage;

/// Why the command itself has failed.
pub struct Failure {
    pub message: String,
    pub status: u8,
}

impl Failure {
    /// As with `env` and `timeout`, the status is 125.
    fn of(action: impl std::fmt::Display, cause: impl std::fmt::Display) -> Self {
        Self {
            message: format!("cannot {action}: {cause}"),
            status: 125,
        }
    }
}
