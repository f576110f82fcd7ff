//! The product under trial, called as any host would call it.

use super::Target;
use super::host::{Host, Layout, Result, channel_type};
use crate::case::{Arg, Case, Form, Launch, Settings};
use webcl_rewriter::{Driver, KernelInfo, Options, Rewritten, Status};
use webcl_validator::{Extension, Source};

/// What a host knows of its device.
#[derive(Clone, Copy)]
struct Device {
    driver: Driver,
    has_fp16: bool,
}

const UNKNOWN: Device = Device {
    driver: Driver::UNKNOWN,
    has_fp16: false,
};

/// Validates and rewrites a program. A refusal comes back as its diagnostics.
pub fn rewrite(source: &[u8], settings: &Settings) -> Result<Rewritten> {
    rewrite_with(source, settings, true)
}

/// The same, with or without the range analysis.
pub fn rewrite_with(source: &[u8], settings: &Settings, prove: bool) -> Result<Rewritten> {
    rewrite_for(UNKNOWN, source, settings, prove)
}

/// The same, for a host whose device is `own`.
fn rewrite_for(own: Device, source: &[u8], settings: &Settings, prove: bool) -> Result<Rewritten> {
    let mut options = webcl_validator::Options::new();
    if let Some(name) = &settings.profile {
        options = options.profile(name.parse()?);
    }
    options = settings
        .defines
        .iter()
        .fold(options, webcl_validator::Options::definition);
    let mut wants_fp16 = false;
    for name in &settings.extensions {
        let extension = name
            .parse()
            .map_err(|_| format!("there is no extension `{name}`"))?;
        wants_fp16 |= extension == Extension::Fp16;
        options = options.enable(extension);
    }
    let validation = webcl_validator::validate(&Source::from_bytes("case.cl", source), &options);
    let Some(program) = validation.program() else {
        let diagnostics: String = validation
            .diagnostics()
            .iter()
            .map(ToString::to_string)
            .collect();
        return Err(format!("the validator refused it:\n{diagnostics}").into());
    };
    let driver = match (settings.form, &settings.driver) {
        (Form::Unknown, _) => Driver::UNKNOWN,
        (_, Some(name)) => driver(name)?,
        (_, None) => own.driver,
    };
    let options = Options::new()
        .driver(driver)
        .emulate_fp16(wants_fp16 && !own.has_fp16)
        .one_item_per_group(settings.form == Form::Shim)
        .tripwires(settings.tripwires)
        .prove(prove)
        .report_faults(settings.report_faults)
        .loop_budget(settings.loop_budget);
    let options = match &settings.without {
        Some(pass) => without(options, pass)?,
        None => options,
    };
    Ok(webcl_rewriter::rewrite(program, &options)
        .map_err(|refusal| format!("the rewriter refused it:\n{refusal}"))?)
}

fn driver(name: &str) -> Result<Driver> {
    Ok(name
        .parse()
        .map_err(|_| format!("there is no driver `{name}`"))?)
}

#[cfg(feature = "sabotage")]
fn without(options: Options, name: &str) -> Result<Options> {
    let pass = webcl_rewriter::Pass::ALL
        .iter()
        .find(|pass| format!("{pass:?}") == name);
    Ok(options.without(*pass.ok_or_else(|| format!("there is no pass `{name}`"))?))
}

#[cfg(not(feature = "sabotage"))]
fn without(_: Options, _: &str) -> Result<Options> {
    Err("only a build with the `sabotage` feature can switch a pass off".into())
}

/// The rewritten program of a case, and the kernel that it launches.
pub struct Subject {
    rewritten: Rewritten,
    kernel: usize,
}

impl Subject {
    /// Rewrites the program of a case, for the driver that it names, if any.
    pub fn new(case: &Case) -> Result<Self> {
        Self::for_device(case, UNKNOWN)
    }

    pub(super) fn on(case: &Case, host: &Host) -> Result<Self> {
        let version = host.device.driver_version()?;
        let driver = Driver::identify(&host.platform, &version, host.target == Target::Gpu);
        let has_fp16 = host.device.extensions()?.contains("cl_khr_fp16");
        Self::for_device(case, Device { driver, has_fp16 })
    }

    fn for_device(case: &Case, own: Device) -> Result<Self> {
        let rewritten = rewrite_for(own, case.source.as_bytes(), &case.settings, true)?;
        let wanted = |kernel: &KernelInfo| {
            case.settings
                .kernel
                .as_ref()
                .is_none_or(|name| *name == kernel.name)
        };
        let kernel = rewritten
            .manifest()
            .kernels
            .iter()
            .position(wanted)
            .ok_or("there is no such kernel")?;
        Ok(Self { rewritten, kernel })
    }

    /// The source with the checked kernel.
    pub fn source(&self) -> &str {
        self.rewritten.source()
    }

    pub(super) fn info(&self) -> &KernelInfo {
        &self.rewritten.manifest().kernels[self.kernel]
    }

    pub(super) fn layout(&self) -> Layout {
        let kernel = self.info();
        Layout {
            args: kernel
                .args
                .iter()
                .map(|arg| (arg.index, arg.size_index))
                .collect(),
            status: kernel.status_index.map(|index| (index, Status::BYTES)),
            group_size: kernel.group_size_index,
        }
    }

    /// Whether a host may launch groups of this size.
    pub(super) fn allows(&self, launch: &Launch) -> bool {
        let items = launch.local.iter().product::<usize>() as u64;
        self.info().max_group_size.is_none_or(|most| items <= most)
    }

    /// The source of the variant for a launch on `target`.
    pub fn variant(&self, launch: &Launch, target: Target) -> Result<Option<String>> {
        // A host may leave the group size unsaid, and Oclgrind may pass for either kind of device. The
        // launch decides, so that the choice survives cutting the program down.
        let coin = launch.args.len() + launch.local[0] + launch.global[0] / launch.local[0];
        let cpu = target == Target::Cpu
            || target == Target::Oclgrind && launch.args.len().is_multiple_of(2);
        self.variant_as_told(launch, cpu, !coin.is_multiple_of(7))
    }

    /// The same, for a host that says this of its device, and states the group's size or does not.
    pub fn variant_as_told(
        &self,
        launch: &Launch,
        cpu: bool,
        states_group_size: bool,
    ) -> Result<Option<String>> {
        let mut args = Vec::new();
        for (index, arg) in launch.args.iter().enumerate() {
            args.push(match (arg, launch.size_of(index)) {
                (_, Some(bytes)) => webcl_rewriter::Arg::Memory(bytes as u64),
                (Arg::Value(scalar, bytes), _)
                    if scalar.is_integer() && bytes.len() == scalar.size() =>
                {
                    webcl_rewriter::Arg::Integer(
                        bytes
                            .iter()
                            .rev()
                            .fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
                    )
                }
                (Arg::Image { channel, size, .. }, _) => webcl_rewriter::Arg::Image {
                    width: size[0] as u64,
                    height: size[1] as u64,
                    channel_type: channel_type(channel)?,
                },
                _ => webcl_rewriter::Arg::Other,
            });
        }
        let three = |sizes: &[usize], rest: u64| {
            std::array::from_fn(|d| sizes.get(d).map_or(rest, |&size| size as u64))
        };
        let described = webcl_rewriter::Launch::new(&args, three(&launch.global, 1))
            .offset(three(&launch.offset, 0))
            .local_size(states_group_size.then(|| three(&launch.local, 1)))
            .distinct_buffers(
                !launch
                    .args
                    .iter()
                    .any(|arg| matches!(arg, Arg::Alias { .. })),
            )
            .on_gpu(!cpu);
        Ok(self
            .rewritten
            .select(self.kernel, &described)
            .map(|variant| self.rewritten.variant_source(&variant)))
    }

    /// The guard that failed though it was proven needless, if a status buffer names one.
    pub(super) fn tripped(&self, bytes: &[u8]) -> Option<String> {
        let status = self.rewritten.read_status(self.kernel, bytes);
        status.tripped.map(|guard| guard.to_string())
    }

    /// A status buffer in the words of a case's `status` line, unless it says that all went well.
    pub(super) fn status(&self, bytes: &[u8]) -> Option<String> {
        let status = self.rewritten.read_status(self.kernel, bytes);
        let line = |diagnostic: &webcl_validator::Diagnostic| diagnostic.location().line();
        let fault = status.fault.map(|fault| {
            let [x, y, z] = fault.work_item;
            let (object, line) = (
                fault.object.as_deref().unwrap_or("none"),
                line(&fault.diagnostic),
            );
            format!(
                "stray line={line} object={object} offset={} width={} size={} item={x}x{y}x{z}",
                fault.offset, fault.width, fault.size
            )
        });
        let budget = status
            .budget_spent
            .map(|diagnostic| format!("budget line={}", line(&diagnostic)));
        fault
            .into_iter()
            .chain(budget)
            .reduce(|fault, budget| format!("{fault} {budget}"))
    }
}
