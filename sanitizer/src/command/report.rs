//! What the user reads: each fault and notice once, and a summary.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use serde_json::json;
use webcl_run::channel::{Counts, Fault, Message, Notice};
use webcl_validator::printable;

use super::Failure;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub struct Report {
    /// The file, as long as it could be written.
    log: Option<(PathBuf, io::Result<File>)>,
    format: Format,
    strict: bool,
    faults: Vec<Fault>,
    positions: FxHashMap<u64, usize>,
    notices: Vec<Notice>,
}

impl Report {
    pub fn new(log: Option<&Path>, format: Format, strict: bool) -> Result<Self, Failure> {
        let create = |path: &Path| match File::create(path) {
            Ok(file) => Ok((path.to_owned(), Ok(file))),
            Err(cause) => Err(unwritable(path, &cause)),
        };
        Ok(Self {
            log: log.map(create).transpose()?,
            format,
            strict,
            faults: Vec::new(),
            positions: FxHashMap::default(),
            notices: Vec::new(),
        })
    }

    pub fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    pub fn add(&mut self, message: Message) {
        match message {
            Message::Fault(key, fault) if self.positions.contains_key(&key) => {
                self.add(Message::Again(key, fault.count))
            }
            Message::Fault(key, fault) => {
                self.say(&format!("{}\n\n", fault.rendered.trim_end()));
                self.positions.insert(key, self.faults.len());
                self.faults.push(*fault);
            }
            Message::Again(key, count) => {
                if let Some(&position) = self.positions.get(&key) {
                    self.faults[position].count += count;
                }
            }
            Message::Notice(notice) if self.notices.contains(&notice) => {}
            Message::Notice(notice) => {
                let verdict = if self.strict {
                    "refused"
                } else {
                    "not protected"
                };
                let detail: String = notice
                    .detail
                    .lines()
                    .map(|it| format!("  {it}\n"))
                    .collect();
                self.say(&format!(
                    "webcl-run: {verdict}: {}\n{detail}\n",
                    printable(&notice.message)
                ));
                self.notices.push(notice);
            }
        }
    }

    pub fn finish(mut self, counts: &Counts) -> Result<(), Failure> {
        self.say(&self.summary(counts));
        if self.format == Format::Json {
            let all = json!({"version": 1, "faults": self.faults, "notices": self.notices, "launches": counts});
            self.write(&format!("{all:#}\n"));
        }
        match self.log {
            Some((path, Err(cause))) => Err(unwritable(&path, &cause)),
            _ => Ok(()),
        }
    }

    fn summary(&self, counts: &Counts) -> String {
        let launches = |count| counted(count, "launch", "launches");
        let [checked, unprotected, refused, unread] = [
            &counts.checked,
            &counts.unprotected,
            &counts.refused,
            &counts.unread,
        ]
        .map(|it| it.load(Relaxed));
        let mut text = match self.faults.len() as u64 {
            0 if checked == 0 => "webcl-run: no launch was checked\n".to_owned(),
            0 if unread > 0 => format!("webcl-run: {} checked\n", launches(checked)),
            0 => format!("webcl-run: {} checked, nothing found\n", launches(checked)),
            places => format!(
                "webcl-run: {} checked, faults at {}\n",
                launches(checked),
                counted(places, "place", "places")
            ),
        };
        for Fault {
            file,
            line,
            column,
            message,
            count,
            ..
        } in &self.faults
        {
            text += &format!(
                "  {}:{line}:{column}: {}: {message}\n",
                printable(file),
                counted(*count, "time", "times")
            );
        }
        let notices = counted(self.notices.len() as u64, "notice", "notices");
        if self.strict && !self.notices.is_empty() {
            text += &format!("webcl-run: {notices}, and {} refused\n", launches(refused));
        } else if unprotected > 0 || !self.notices.is_empty() {
            text += &format!(
                "webcl-run: {notices}, and {} not protected\n",
                launches(unprotected)
            );
        }
        if unread > 0 {
            text += &format!(
                "webcl-run: the program ended before the reports of {} were read\n",
                launches(unread)
            );
        }
        text
    }

    fn say(&mut self, text: &str) {
        // The program must not be ended for a closed pipe of ours.
        let _ = io::stderr().write_all(text.as_bytes());
        if self.format == Format::Text {
            self.write(text);
        }
    }

    fn write(&mut self, text: &str) {
        if let Some((_, log)) = &mut self.log
            && let Ok(file) = log
            && let Err(cause) = file.write_all(text.as_bytes())
        {
            *log = Err(cause);
        }
    }
}

fn unwritable(path: &Path, cause: &io::Error) -> Failure {
    Failure::of(format!("write {}", path.display()), cause)
}

fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
