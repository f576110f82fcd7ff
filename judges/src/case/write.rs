//! Writes the text form of a case.

use super::{Arg, Case, Contents, Form, IMAGE_KINDS, Launch, Original, Pattern};
use crate::scalar::Scalar;
use std::fmt::{Display, Formatter, Result};

impl Display for Case {
    fn fmt(&self, out: &mut Formatter) -> Result {
        writeln!(out, "{}", self.source)?;
        if let Some(name) = &self.settings.profile {
            writeln!(out, "//: std {name}")?;
        }
        for extension in &self.settings.extensions {
            writeln!(out, "//: enable {extension}")?;
        }
        for definition in &self.settings.defines {
            writeln!(out, "//: define {definition}")?;
        }
        if let Some(name) = &self.settings.kernel {
            writeln!(out, "//: kernel {name}")?;
        }
        if self.settings.report_faults {
            writeln!(out, "//: report-faults")?;
        }
        if let Some(budget) = self.settings.loop_budget {
            writeln!(out, "//: loop-budget {budget}")?;
        }
        if self.settings.form != Form::default() {
            writeln!(out, "//: form {}", self.settings.form)?;
        }
        if let Some(name) = &self.settings.driver {
            writeln!(out, "//: driver {name}")?;
        }
        if self.settings.tripwires {
            writeln!(out, "//: tripwires")?;
        }
        if let Some(pass) = &self.settings.without {
            writeln!(out, "//: without {pass}")?;
        }
        self.launches
            .iter()
            .try_for_each(|launch| write!(out, "{launch}"))
    }
}

impl Display for Launch {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(
            out,
            "//: launch global={} local={}",
            extents(&self.global),
            extents(&self.local)
        )?;
        if self.offset.iter().any(|&offset| offset != 0) {
            write!(out, " offset={}", extents(&self.offset))?;
        }
        match self.original {
            Original::Same => writeln!(out, " original=same")?,
            Original::Faulty => writeln!(out, " original=faulty")?,
            Original::Undefined => writeln!(out)?,
        }
        for arg in &self.args {
            writeln!(out, "//:   {arg}")?;
        }
        self.status
            .iter()
            .try_for_each(|status| writeln!(out, "//:   status {status}"))
    }
}

impl Display for Arg {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Arg::Value(scalar, bytes) => write!(out, "{scalar} {}", show(*scalar, &known(bytes))),
            Arg::Buffer(contents) => write!(out, "{contents}"),
            Arg::Alias { of, bytes: None } => write!(out, "alias {of}"),
            Arg::Alias {
                of,
                bytes: Some(bytes),
            } => write!(out, "alias {of} {bytes}"),
            Arg::Null => write!(out, "null"),
            Arg::Local(bytes) => write!(out, "local {bytes}"),
            Arg::Image {
                channel,
                kind,
                size,
                contents,
            } => {
                let axes = IMAGE_KINDS
                    .iter()
                    .find(|it| it.0 == *kind)
                    .map_or(3, |it| it.1);
                write!(
                    out,
                    "{kind} {channel} {} {contents}",
                    extents(&size[..axes])
                )
            }
            Arg::Sampler(words) => write!(out, "sampler {}", words.join(" ")),
        }
    }
}

impl Display for Contents {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let (element, before) = (self.shown_as(), known(&self.before));
        write!(out, "{element}[] {}", show(element, &before))?;
        if self.after != before {
            write!(out, " -> {}", show(element, &self.after))?;
        }
        Ok(())
    }
}

impl Contents {
    /// Its element type, or bytes where whole elements could not say it all.
    pub(crate) fn shown_as(&self) -> Scalar {
        let size = self.element.size();
        let whole = |one: &[Option<u8>]| {
            one.len() == size && one.iter().all(|byte| byte.is_some() == one[0].is_some())
        };
        if self.after.chunks(size).all(whole) {
            self.element
        } else {
            Scalar::UChar
        }
    }
}

/// Bytes as values of type `element`, with runs written `value*count`.
pub(crate) fn show(element: Scalar, bytes: &[Option<u8>]) -> String {
    let values: Vec<String> = bytes
        .chunks(element.size())
        .map(|one| value(element, one))
        .collect();
    let runs = values.chunk_by(|a, b| a == b).map(|run| match run.len() {
        1 => run[0].clone(),
        count => format!("{}*{count}", run[0]),
    });
    runs.collect::<Vec<_>>().join(" ")
}

fn value(element: Scalar, bytes: &[Option<u8>]) -> String {
    let bits = bytes
        .iter()
        .rev()
        .try_fold(0u64, |bits, byte| Some(bits << 8 | u64::from((*byte)?)));
    let Some(bits) = bits else { return "?".into() };
    let float = f32::from_bits(bits as u32);
    match element {
        Scalar::Float if !float.is_nan() => format!("{float:?}"),
        Scalar::Double if !f64::from_bits(bits).is_nan() => format!("{:?}", f64::from_bits(bits)),
        _ if element.is_integer() => element.integer(bits).to_string(),
        _ => format!("{bits:#x}"),
    }
}

fn known(bytes: &[u8]) -> Pattern {
    bytes.iter().copied().map(Some).collect()
}

fn extents(sizes: &[usize]) -> String {
    sizes
        .iter()
        .map(usize::to_string)
        .collect::<Vec<_>>()
        .join("x")
}
