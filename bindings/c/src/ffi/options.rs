//! `clv_options`.

use std::ffi::{c_char, c_void};
use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use webcl_rewriter::{BuildOptions, Driver, SizeUnit, Warnings};
use webcl_validator::{Code, Level, Profile, Severity};

use super::resolver::{Callback, Resolver};
use super::{Error, Out, Result, Text, status, string};
use webcl_clv_engine::Settings;

const SIZES_IN_ELEMENTS: u32 = 1;
const ZERO_LOCAL_MEMORY: u32 = 2;
const PROVE: u32 = 3;
const REPORT_FAULTS: u32 = 4;
const LOOP_BUDGET: u32 = 5;
const USE_CALLER_STACK: u32 = 6;
const OPENCL_C_1_2: u32 = 7;
const ALL_WARNINGS: u32 = 8;
const EMULATE_FP16: u32 = 9;
const SOURCE_BYTES: u32 = 0x100;
const NESTING: u32 = 0x101;
const EXPANSION_TOKENS: u32 = 0x102;
const TYPE_BYTES: u32 = 0x103;
const PRIVATE_BYTES: u32 = 0x104;
const LOCAL_BYTES: u32 = 0x105;
const CONSTANT_BYTES: u32 = 0x106;
const INLINED_SIZE: u32 = 0x107;
const CALL_DEPTH: u32 = 0x108;
const TOKENS: u32 = 0x109;
const DIAGNOSTICS: u32 = 0x10A;
const INCLUDE_DEPTH: u32 = 0x10B;
const DEVICE_TYPE_CPU: u64 = 2;

#[derive(Default)]
pub(super) struct Options(Mutex<Settings>);

impl Options {
    pub(super) fn settings(&self) -> Settings {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Settings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[unsafe(no_mangle)]
extern "C" fn clvCreateOptions() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn clvReleaseOptions(options: Option<Box<Options>>) {
    drop(options);
}

#[unsafe(no_mangle)]
extern "C" fn clvSetOption(options: Option<&Options>, option: u32, value: u64) -> i32 {
    status(|| {
        let mut settings = options.ok_or(Error::InvalidValue)?.lock();
        if option >= SOURCE_BYTES {
            set_limit(&mut settings, option, value)
        } else {
            set_option(&mut settings, option, value)
        }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvEnableExtension(options: Option<&Options>, name: *const c_char) -> i32 {
    status(|| {
        // SAFETY: the header asks for a string.
        let name = unsafe { string(name) }?;
        let extension = name.parse().map_err(|_| Error::InvalidValue)?;
        let profile = options
            .ok_or(Error::InvalidValue)?
            .lock()
            .language
            .chosen_profile();
        if !profile.has_extension(extension) {
            return Err(Error::InvalidValue);
        }
        update(options, |settings| settings.enable(extension))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvDefineMacro(options: Option<&Options>, define: *const c_char) -> i32 {
    status(|| {
        // SAFETY: the header asks for a string.
        let define = unsafe { string(define) }?;
        update(options, |settings| settings.define(define))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvSetDriver(
    options: Option<&Options>,
    platform: *const c_char,
    version: *const c_char,
    device_type: u64,
) -> i32 {
    status(|| {
        // SAFETY: the header asks for strings.
        let (platform, version) = unsafe { (string(platform)?, string(version)?) };
        let driver = Driver::identify(platform, version, device_type & DEVICE_TYPE_CPU == 0);
        update(options, |mut settings| {
            settings.rewriting = settings.rewriting.driver(driver);
            settings
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn clvSetResolver(
    options: Option<&Options>,
    callback: Option<Callback>,
    user_data: *mut c_void,
) -> i32 {
    status(|| {
        let callback = callback.ok_or(Error::InvalidValue)?;
        update_language(options, |it| {
            it.resolver(Resolver {
                callback,
                user_data,
            })
        })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvAddIncludePath(options: Option<&Options>, folder: *const c_char) -> i32 {
    status(|| {
        // SAFETY: the header asks for a string.
        let folder = unsafe { string(folder) }?;
        update_language(options, |it| it.include_path(folder))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvAddPrelude(options: Option<&Options>, file: *const c_char) -> i32 {
    status(|| {
        // SAFETY: the header asks for a string.
        let file = unsafe { string(file) }?;
        update_language(options, |it| it.prelude(file))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvSetRule(options: Option<&Options>, code: *const c_char, level: u32) -> i32 {
    status(|| {
        // SAFETY: the header asks for a string.
        let code = Code::from_name(unsafe { string(code) }?);
        let code = code.filter(|code| code.severity() == Severity::Warning);
        let level = [Level::Allow, Level::Warn, Level::Deny].get(level as usize);
        let (code, &level) = code.zip(level).ok_or(Error::InvalidValue)?;
        update_language(options, |it| it.rule(code, level))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvParseBuildOptions(
    options: Option<&Options>,
    build_options: *const c_char,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    let asks_for_size = buf.is_null() && size_ret.is_some();
    status(|| {
        // SAFETY: the header asks for a string, and for `buf_size` bytes or null.
        let (given, text) = unsafe { (string(build_options)?, Text::new(buf_size, buf, size_ret)) };
        let mut settings = options.ok_or(Error::InvalidValue)?.lock();
        let build = match BuildOptions::parse(given, settings.language.clone()) {
            Ok(build) => build,
            Err(problem) => {
                // A buffer that is too small for the reason must not hide the verdict.
                let _ = text.set(problem.to_string());
                return Err(Error::InvalidBuildOptions);
            }
        };
        text.set(&build.for_driver)?;
        // A call for the size alone is followed by another, which must not add everything again.
        if !asks_for_size {
            settings.language = build.language;
            if build.warnings != Warnings::Report {
                settings.warnings = build.warnings;
            }
        }
        Ok(())
    })
}

fn update_language(
    options: Option<&Options>,
    change: impl FnOnce(webcl_validator::Options) -> webcl_validator::Options,
) -> Result<()> {
    update(options, |settings| Settings {
        language: change(settings.language),
        ..settings
    })
}

fn update(options: Option<&Options>, change: impl FnOnce(Settings) -> Settings) -> Result<()> {
    let mut settings = options.ok_or(Error::InvalidValue)?.lock();
    *settings = change(mem::take(&mut settings));
    Ok(())
}

fn set_option(settings: &mut Settings, option: u32, value: u64) -> Result<()> {
    let is_on = match value {
        0 | 1 => Ok(value == 1),
        _ => Err(Error::InvalidValue),
    };
    let rewriting = settings.rewriting.clone();
    match option {
        SIZES_IN_ELEMENTS if is_on? => settings.size_unit = SizeUnit::Elements,
        SIZES_IN_ELEMENTS => settings.size_unit = SizeUnit::Bytes,
        ZERO_LOCAL_MEMORY => settings.rewriting = rewriting.zero_local_memory(is_on?),
        PROVE => settings.rewriting = rewriting.prove(is_on?),
        REPORT_FAULTS => settings.rewriting = rewriting.report_faults(is_on?),
        LOOP_BUDGET => settings.rewriting = rewriting.loop_budget((value > 0).then_some(value)),
        EMULATE_FP16 => settings.rewriting = rewriting.emulate_fp16(is_on?),
        OPENCL_C_1_2 => {
            let profile = if is_on? {
                Profile::OpenCl12
            } else {
                Profile::WebCl
            };
            settings.language = settings.language.clone().profile(profile);
        }
        ALL_WARNINGS => settings.language = settings.language.clone().all_warnings(is_on?),
        USE_CALLER_STACK => settings.stack.use_callers = is_on?,
        _ => return Err(Error::InvalidValue),
    }
    Ok(())
}

fn set_limit(settings: &mut Settings, limit: u32, value: u64) -> Result<()> {
    let size = usize::try_from(value).unwrap_or(usize::MAX);
    let depth = u32::try_from(value).unwrap_or(u32::MAX);
    let limits = settings.limits.clone();
    settings.limits = match limit {
        SOURCE_BYTES => limits.source_bytes(size),
        TOKENS => limits.tokens(size),
        EXPANSION_TOKENS => limits.expansion_tokens(size),
        TYPE_BYTES => limits.type_bytes(value),
        PRIVATE_BYTES => limits.private_bytes(value),
        LOCAL_BYTES => limits.local_bytes(value),
        CONSTANT_BYTES => limits.constant_bytes(value),
        INLINED_SIZE => limits.inlined_size(value),
        INCLUDE_DEPTH => limits.include_depth(depth),
        DIAGNOSTICS => limits.diagnostics(size),
        NESTING => {
            settings.stack.nesting = depth;
            limits.nesting(depth)
        }
        CALL_DEPTH => {
            settings.stack.call_depth = depth;
            limits.call_depth(depth)
        }
        _ => return Err(Error::InvalidValue),
    };
    Ok(())
}
