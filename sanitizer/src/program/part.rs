//! One source, with all that the driver's compiler had when it read it.

use opencl_sys::CL_DEVICE_EXTENSIONS;
use webcl_rewriter::{BuildOptions, InvalidBuildOptions};
use webcl_shim::plan::with_room;
use webcl_validator::{Extension, Options, Profile, Source, validate};

use super::files::{Files, Header, name_of};
use super::{Builder, macros};
use crate::channel::{Cause, Notice};
use crate::driver::Of;

pub struct Part {
    pub source: Source,
    pub options: BuildOptions,
}

impl Part {
    pub fn new(
        builder: &Builder,
        source: &[u8],
        options: &str,
        headers: &[Header],
    ) -> Result<Self, Notice> {
        let source = Source::from_bytes(name_of(source), source);
        let files = Files::new(headers);
        let mut language = Options::new().profile(Profile::OpenCl12).like_a_driver();
        // Headers that were passed come first, and drivers also look in the current folder.
        language = language.resolver(files.clone()).include_path(Files::PASSED);
        let offered = builder.id().text(Of::Device, CL_DEVICE_EXTENSIONS);
        let is_offered = |it: &&Extension| offered.split(' ').any(|name| name == it.opencl_name());
        language = Extension::ALL
            .iter()
            .filter(is_offered)
            .fold(language, |all, &it| all.enable(it));

        let unreadable =
            |cause| Cause::Source.notice(format!("{} cannot be read: {cause}", source.name()), "");
        // A macro of the device can decide which files are included, and those can name others.
        let mut unseen = format!("{options}\n{}", source.text());
        loop {
            let mut parsed =
                BuildOptions::parse(options, language.clone()).map_err(refuse_options)?;
            parsed.language = parsed.language.include_path("");
            if unseen.is_empty() {
                return Ok(Self {
                    source,
                    options: parsed,
                });
            }
            for (name, value) in macros::named_in(&unseen, builder, options).map_err(unreadable)? {
                parsed.language = parsed.language.define(&name, &value);
                language = language.define(name, value);
            }
            with_room(|| Ok(validate(&source, &parsed.language))).map_err(unreadable)?;
            unseen = files.take_new_text();
        }
    }
}

fn refuse_options(why: InvalidBuildOptions) -> Notice {
    match why {
        InvalidBuildOptions::OtherLanguage(_) => Cause::Language.notice(
            format!("a program's language cannot be read: {why}"),
            "If it needs nothing later, build it with `-cl-std=CL1.2`.",
        ),
        _ => Cause::Source.notice(format!("a program's options cannot be read: {why}"), ""),
    }
}
