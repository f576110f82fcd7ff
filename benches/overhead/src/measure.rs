//! Builds the forms of one kernel, times them in turn and checks their results.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use cpu_time::ProcessTime;

use crate::Result;
use crate::cases::{self, Case};
use crate::device::{Device, Loaded};
use crate::form::{Built, Named};
use crate::record::{Form, HostTimes, KernelTimes};
use crate::workload::Scale;

/// Rounds that are not recorded. PoCL finishes compiling in a kernel's first launch.
const WARM_UP: usize = 3;

pub struct Plan {
    pub scale: Scale,
    pub rounds: usize,
    /// Whether to count the process's CPU time, and not the device's events.
    pub cpu_time: bool,
    /// The forms to run besides the unprotected one.
    pub forms: Vec<Form>,
    /// How often to time source to first result.
    pub cold_builds: usize,
    pub dump: Option<PathBuf>,
}

/// Host memory for results, kept from one kernel to the next: on a GPU,
/// mapping it afresh would take longer than all the launches.
#[derive(Default)]
pub struct Scratch {
    unprotected: Vec<Vec<u8>>,
    current: Vec<u8>,
}

/// Has the driver load its compiler, which would otherwise count against the
/// first build that is timed.
pub fn load_compiler(device: &Device) -> Result<()> {
    let case = &cases::VECTOR_ADD;
    let work = Loaded::new(device, (case.workload)(Scale::Tiny))?;
    let built = Named::salted(case).build(device, Form::Unprotected, &work)?;
    built.time(device, &work).map(drop)
}

pub fn kernel(
    device: &Device,
    case: &Case,
    plan: &Plan,
    scratch: &mut Scratch,
) -> Result<KernelTimes> {
    let work = Loaded::new(device, (case.workload)(plan.scale))?;
    // Drivers may put off the upload until a kernel needs it, which must not
    // count against the first form.
    work.settle(device)?;
    let named = Named::plain(case);
    let mut built = BTreeMap::new();

    let first_result = (plan.cold_builds > 0)
        .then(|| time_first_result(device, case, &work, plan.cold_builds, &mut built))
        .transpose()?;
    for &form in [Form::Unprotected].iter().chain(&plan.forms) {
        if let Some(folder) = &plan.dump
            && !matches!(form, Form::Control | Form::Shim)
        {
            named.dump(device, form, folder).map_err(blame(form))?;
        }
        if form != Form::Control && !built.contains_key(&form) {
            built.insert(form, named.build(device, form, &work).map_err(blame(form))?);
        }
    }

    let mut order: Vec<(Form, &Built)> = built.iter().map(|(&form, built)| (form, built)).collect();
    if plan.forms.contains(&Form::Control) {
        order.push((Form::Control, &built[&Form::Unprotected]));
    }
    let mut times = BTreeMap::<Form, Vec<f64>>::new();
    let mut variant_launches = 0;
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..WARM_UP + plan.rounds {
        // Rotation gives each form each place in turn. The shuffle between
        // cycles keeps a form from always following the same one.
        match round % order.len() {
            0 => random.shuffle(&mut order),
            _ => order.rotate_left(1),
        }
        for &(form, kernel) in &order {
            work.restore(device)?;
            let start = ProcessTime::try_now()?;
            let mut time = kernel.time(device, &work).map_err(blame(form))?;
            if plan.cpu_time {
                time = start.try_elapsed()?.as_secs_f64() * 1e6;
            }
            if round >= WARM_UP {
                times.entry(form).or_default().push(time);
                variant_launches += usize::from(kernel.ran_variant());
            }
        }
    }

    if let Some(folder) = &plan.dump
        && let Some(source) = built.values().find_map(Built::variant_source)
    {
        named.dump_source(device, "variant", &source, folder)?;
    }
    // The map's order puts the unprotected kernel first.
    for (&form, kernel) in &built {
        check(device, &work, form, kernel, scratch).map_err(blame(form))?;
    }
    Ok(KernelTimes {
        name: case.name.to_owned(),
        class: case.class,
        times,
        variant_launches,
        first_result,
    })
}

/// Times a cold build and first launch, unprotected and through the shim, and
/// leaves the last of each in `built`.
fn time_first_result(
    device: &Device,
    case: &Case,
    work: &Loaded,
    builds: usize,
    built: &mut BTreeMap<Form, Built>,
) -> Result<HostTimes> {
    let mut times = HostTimes::default();
    let mut order = [
        (Form::Unprotected, &mut times.raw),
        (Form::Shim, &mut times.shim),
    ];
    fastrand::shuffle(&mut order);
    for _ in 0..builds {
        order.reverse();
        for (form, samples) in &mut order {
            work.restore(device)?;
            let named = Named::salted(case);
            let start = Instant::now();
            let kernel = named.build(device, *form, work).map_err(blame(*form))?;
            kernel.time(device, work).map_err(blame(*form))?;
            samples.push(start.elapsed().as_secs_f64() * 1e6);
            built.insert(*form, kernel);
        }
    }
    Ok(times)
}

/// Runs a form on poisoned outputs and checks them. The unprotected form must
/// come first, since it leaves its results in `scratch` for the others.
fn check(
    device: &Device,
    work: &Loaded,
    form: Form,
    kernel: &Built,
    scratch: &mut Scratch,
) -> Result<()> {
    let Scratch {
        unprotected,
        current,
    } = scratch;
    work.poison(device, current)?;
    kernel.time(device, work)?;
    unprotected.resize_with(unprotected.len().max(work.outputs.len()), Vec::new);
    for (output, unprotected) in work.outputs.iter().zip(unprotected) {
        let verdict = if form == Form::Unprotected {
            work.read(device, output, unprotected)?;
            output.expected.check_reference(unprotected)
        } else {
            work.read(device, output, current)?;
            output.expected.check_same(current, unprotected)
        };
        verdict.map_err(|why| format!("wrong result in argument {}: {why}", output.position))?;
    }
    Ok(())
}

fn blame(form: Form) -> impl Fn(Box<dyn std::error::Error>) -> String {
    move |error| format!("{}: {error}", form.name())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::DeviceKind;

    fn run(case: &Case, forms: &[Form]) -> Result<KernelTimes> {
        let plan = Plan {
            scale: Scale::Tiny,
            rounds: 2,
            cpu_time: false,
            forms: forms.to_vec(),
            cold_builds: 0,
            dump: None,
        };
        let device = Device::open(DeviceKind::Cpu).expect("these tests need an OpenCL CPU device");
        kernel(&device, case, &plan, &mut Scratch::default())
    }

    /// Building all four forms of all kernels takes minutes; `overhead run
    /// --scale tiny` does that. These cover each kind of argument and memory.
    #[test]
    fn every_form_gives_the_right_result() {
        for name in ["saxpy", "image_sharpen", "histogram", "tree_walk"] {
            let case = cases::ALL.iter().find(|case| case.name == name).unwrap();
            let result = run(case, &Form::COMPARED).unwrap_or_else(|e| panic!("{name}: {e}"));
            assert_eq!(result.times.len(), 5);
            assert!(result.times.values().all(|times| times.len() == 2));
        }
    }

    #[test]
    fn a_form_that_skips_its_work_is_caught() {
        let idle = Case {
            baseline: "kernel void vector_add(global float *a, ulong a_size, global float *b,
                           ulong b_size, global float *c, ulong c_size) {}",
            ..cases::VECTOR_ADD
        };
        let error = run(&idle, &[Form::Baseline]).err().unwrap().to_string();
        assert!(
            error.starts_with("baseline: wrong result in argument 2: element 0 is"),
            "{error}"
        );
    }

    #[test]
    fn every_kernel_is_accepted_and_keeps_a_salted_name() {
        for case in cases::ALL {
            let named = Named::salted(case);
            let emitted = named.source(Form::Emitted).unwrap();
            assert!(emitted.contains(&named.name), "{}", case.name);
        }
    }
}
