//! Builds the forms of one kernel, times them in turn and checks their results.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use cpu_time::ProcessTime;

use crate::Result;
use crate::cases::{self, Case};
use crate::device::{Contexts, Device, Loaded};
use crate::form::{Built, Named};
use crate::record::{Form, HostTimes, KernelTimes, Launches};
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
    let work = Loaded::new(device, &(case.workload)(Scale::Tiny))?;
    let built = Named::salted(case).build(device, Form::Unprotected, &work)?;
    built.time(device, &work).map(drop)
}

pub fn kernel(
    contexts: &Contexts,
    case: &Case,
    plan: &Plan,
    scratch: &mut Scratch,
) -> Result<KernelTimes> {
    let workload = (case.workload)(plan.scale);
    let mut result = KernelTimes {
        name: case.name.to_owned(),
        class: case.class,
        forms: BTreeMap::new(),
        first_result: None,
    };
    let named = Named::plain(case);
    // Contexts share no buffers, so each has an unprotected kernel to compare with.
    let (budgeted, plain): (Vec<Form>, Vec<Form>) =
        plan.forms.iter().partition(|&&form| form == Form::Budget);
    for (device, forms) in [(&contexts.plain, plain), (&contexts.budgeted, budgeted)] {
        if forms.is_empty() {
            continue;
        }
        let work = Loaded::new(device, &workload)?;
        // Drivers may put off the upload until a kernel needs it, which must not
        // count against the first form.
        work.settle(device)?;

        let mut built = BTreeMap::new();
        if plan.cold_builds > 0 && forms.contains(&Form::Shim) {
            let times = time_first_result(device, case, &work, plan.cold_builds, &mut built)?;
            result.first_result = Some(times);
        }
        for &form in [Form::Unprotected].iter().chain(&forms) {
            if form != Form::Control && !built.contains_key(&form) {
                built.insert(form, named.build(device, form, &work).map_err(blame(form))?);
            }
        }
        let control = forms.contains(&Form::Control);
        result
            .forms
            .extend(time_rounds(device, &work, &built, control, plan)?);

        // The map's order puts the unprotected kernel first.
        for (&form, kernel) in &built {
            if let Some(folder) = &plan.dump {
                named
                    .dump(device, form, kernel, folder)
                    .map_err(blame(form))?;
            }
            check(device, &work, form, kernel, scratch).map_err(blame(form))?;
        }
    }
    Ok(result)
}

/// Launches the forms in turn, and pairs the times of each with the unprotected kernel's.
fn time_rounds(
    device: &Device,
    work: &Loaded,
    built: &BTreeMap<Form, Built>,
    control: bool,
    plan: &Plan,
) -> Result<BTreeMap<Form, Launches>> {
    let mut order: Vec<(Form, &Built)> = built.iter().map(|(&form, built)| (form, built)).collect();
    if control {
        order.push((Form::Control, &built[&Form::Unprotected]));
    }
    let mut forms = BTreeMap::<Form, Launches>::new();
    let mut unprotected = Vec::new();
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
            let mut time = kernel.time(device, work).map_err(blame(form))?;
            if plan.cpu_time {
                time = start.try_elapsed()?.as_secs_f64() * 1e6;
            }
            if round < WARM_UP {
                continue;
            }
            if form == Form::Unprotected {
                unprotected.push(time);
            } else {
                let launches = forms.entry(form).or_default();
                launches.times.push(time);
                launches.variants += usize::from(kernel.ran_variant());
            }
        }
    }
    for launches in forms.values_mut() {
        launches.unprotected.clone_from(&unprotected);
    }
    Ok(forms)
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
        kernel(&contexts(), case, &plan, &mut Scratch::default())
    }

    fn contexts() -> Contexts {
        Contexts::open(DeviceKind::Cpu).expect("these tests need an OpenCL CPU device")
    }

    /// Building all four forms of all kernels takes minutes; `overhead run
    /// --scale tiny` does that. These cover each kind of argument and memory.
    #[test]
    fn every_form_gives_the_right_result() {
        for name in ["saxpy", "image_sharpen", "histogram", "tree_walk"] {
            let case = cases::ALL.iter().find(|case| case.name == name).unwrap();
            let result = run(case, &Form::COMPARED).unwrap_or_else(|e| panic!("{name}: {e}"));
            assert!(result.forms.keys().eq(&Form::COMPARED));
            for launches in result.forms.values() {
                assert_eq!((launches.times.len(), launches.unprotected.len()), (2, 2));
            }
        }
    }

    #[test]
    fn a_form_that_skips_its_work_is_caught() {
        let idle = Case {
            source: "kernel void vector_add(global float *a, global float *b, global float *c) {}",
            ..cases::VECTOR_ADD
        };
        let device = &contexts().plain;
        let work = Loaded::new(device, &(idle.workload)(Scale::Tiny)).unwrap();
        let mut scratch = Scratch::default();
        let mut verdict = |case, form| {
            let kernel = Named::plain(case).build(device, form, &work).unwrap();
            check(device, &work, form, &kernel, &mut scratch)
        };
        verdict(&cases::VECTOR_ADD, Form::Unprotected).unwrap();
        let error = verdict(&idle, Form::Shim).unwrap_err().to_string();
        assert!(
            error.starts_with("wrong result in argument 2: element 0 is"),
            "{error}"
        );
    }

    #[test]
    fn only_the_budget_form_has_a_budget() {
        // One work-item goes round 2^25 times.
        let long = Case {
            source: "kernel void vector_add(global float *a, global float *b, global float *c) {
                         size_t i = get_global_id(0);
                         for (int turn = i ? 0 : 1 << 25; turn >= 0; turn--)
                             c[i] = a[i] + b[i];
                     }",
            ..cases::VECTOR_ADD
        };
        run(&long, &[Form::Shim]).unwrap();
        let error = run(&long, &[Form::Budget]).err().unwrap().to_string();
        assert!(error.contains("spent its loop budget"), "{error}");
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
