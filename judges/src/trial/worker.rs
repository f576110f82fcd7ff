//! The process that talks to the driver.

use super::host::{Host, Layout, Result, Results};
use super::merge::merge;
use super::{BUILDING, CHECKED, COMPARE, CONTROL, ORIGINAL, REWRITING, Subject, Target, VARIANT};
use crate::case::{Arg, Case, Contents, Launch, Original, show};
use opencl3::kernel::Kernel;
use std::io::{BufRead, Read};

/// Variants to build for one case. A launch that selects yet another runs as the checked kernel only.
const VARIANT_LIMIT: usize = 6;
/// The loop budget of a launch whose ids the device cannot count.
const WILD_BUDGET: u64 = 1000;

/// Answers requests until its input ends. Each is a line with a verb and a length, then a case.
pub fn serve(target: Target) -> Result<()> {
    let host = Host::new(target)?;
    println!(
        "@ready {}, {}, {}",
        host.platform,
        host.device.name()?,
        host.device.driver_version()?
    );
    let (sender, requests) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        while let Some(Ok(())) = next_request().map(|request| sender.send(request)) {}
        // The supervisor has gone, and a kernel that hangs must not outlive it.
        std::process::exit(0);
    });
    for (verb, text) in requests {
        let case: Case = text.parse()?;
        let answer = match verb.as_str() {
            COMPARE => run_originals(&host, &case),
            CONTROL => control(&host, &case),
            _ => judge(&host, &case),
        };
        if let Err(error) = answer {
            find(&error.to_string());
        }
        println!("\n@done");
    }
    Ok(())
}

fn next_request() -> Option<(String, String)> {
    let (mut input, mut header, mut text) = (std::io::stdin().lock(), String::new(), String::new());
    input.read_line(&mut header).ok()?;
    let (verb, length) = header.trim().split_once(' ')?;
    input
        .take(length.parse().ok()?)
        .read_to_string(&mut text)
        .ok()?;
    Some((verb.into(), text))
}

/// Says what is about to run, so that a crash or a report can be laid at its door.
fn step(form: &str, launch: usize) {
    println!("\n@step {launch} {form}");
}

fn find(message: &str) {
    println!("\n@finding {}", message.replace('\n', "\n@more "));
}

/// Builds the unprotected program.
fn original(host: &Host, case: &Case) -> Result<(Kernel, Layout)> {
    let definitions = case.settings.defines.iter().map(|definition| {
        let (name, value) = webcl_validator::Options::split_definition(definition);
        format!("#define {name} {value}\n")
    });
    let source = definitions.collect::<String>() + &case.source;
    let kernel = host
        .build(&source, &[Subject::new(case)?.info().name.clone()])?
        .remove(0);
    let args = (0..kernel.num_args()?).map(|index| (index, None)).collect();
    Ok((
        kernel,
        Layout {
            args,
            ..Layout::default()
        },
    ))
}

fn control(host: &Host, case: &Case) -> Result<()> {
    let position = case
        .launches
        .iter()
        .position(|launch| launch.original == Original::Faulty);
    let position = position.ok_or("no launch is faulty")?;
    step(ORIGINAL, position);
    let (kernel, layout) = original(host, case)?;
    host.run(&kernel, &layout, &case.launches[position])
        .map(drop)
}

/// Whether the case needs no extension but the device's and those that are `emulated`.
fn is_supported(host: &Host, case: &Case, emulated: &str) -> Result<bool> {
    let supported = host.device.extensions()?.to_lowercase() + emulated;
    let mut wanted = case.settings.extensions.iter();
    Ok(wanted.all(|name| supported.contains(&name.to_lowercase())))
}

fn judge(host: &Host, case: &Case) -> Result<()> {
    if !is_supported(host, case, " cl_khr_fp16")? {
        println!("@unsupported");
        return Ok(());
    }
    let (predicted, wild): (Vec<_>, Vec<_>) = case
        .launches
        .iter()
        .enumerate()
        .partition(|(_, launch)| host.counts_far_enough(launch));
    run_forms(host, case, &predicted)?;
    // With ids other than those predicted, a loop may have billions of rounds.
    let mut bounded = case.clone();
    bounded.settings.loop_budget = Some(WILD_BUDGET);
    run_forms(host, &bounded, &wild)
}

/// Runs each of `launches`, given with its position, as the checked kernel and as its variant.
fn run_forms(host: &Host, case: &Case, launches: &[(usize, &Launch)]) -> Result<()> {
    let Some(&(first, _)) = launches.first() else {
        return Ok(());
    };
    step(REWRITING, first);
    let subject = Subject::on(case, host)?;
    let mut sources = vec![subject.source().to_owned()];
    // Each is a position in `sources`, and a launch with its position.
    let mut runs = Vec::new();
    for &(position, launch) in launches {
        if !subject.allows(launch) {
            println!("@oversized");
            continue;
        }
        runs.push((0, position, launch));
        let Some(variant) = subject.variant(launch, host.target)? else {
            continue;
        };
        let known = sources.iter().position(|known| *known == variant);
        match known {
            Some(0) => {}
            Some(form) => runs.push((form, position, launch)),
            None if sources.len() > VARIANT_LIMIT => {}
            None => {
                runs.push((sources.len(), position, launch));
                sources.push(variant);
            }
        }
    }
    step(BUILDING, first);
    let kernels = build(host, &sources, &subject.info().entry)?;
    runs.sort_by_key(|&(form, ..)| form);
    for (form, position, launch) in runs {
        step(if form == 0 { CHECKED } else { VARIANT }, position);
        run_rewritten(host, &subject, &kernels[form], launch)?;
    }
    Ok(())
}

/// The kernel `entry` of each source.
fn build(host: &Host, sources: &[String], entry: &str) -> Result<Vec<Kernel>> {
    let (merged, entries) = merge(sources, entry);
    host.build(&merged, &entries).or_else(|_| {
        // Together they may pass a limit of the device. If one is at fault, it fails alone too.
        let alone = |source: &String| Ok(host.build(source, &[entry.into()])?.remove(0));
        sources.iter().map(alone).collect()
    })
}

fn run_originals(host: &Host, case: &Case) -> Result<()> {
    let mut unprotected = None;
    for (position, launch) in case.launches.iter().enumerate() {
        if launch.original == Original::Same
            && host.counts_far_enough(launch)
            && is_supported(host, case, "")?
        {
            step(ORIGINAL, position);
            let (kernel, layout) = match &unprotected {
                Some(built) => built,
                None => unprotected.insert(original(host, case)?),
            };
            compare(host, launch, &host.run(kernel, layout, launch)?);
        }
    }
    Ok(())
}

fn run_rewritten(host: &Host, subject: &Subject, kernel: &Kernel, launch: &Launch) -> Result<()> {
    let results = host.run(kernel, &subject.layout(), launch)?;
    compare(host, launch, &results);
    if let Some(guard) = results
        .status
        .as_deref()
        .and_then(|bytes| subject.tripped(bytes))
    {
        find(&format!("a guard that was proven needless failed\n{guard}"));
    }
    let status = results.status.and_then(|bytes| subject.status(&bytes));
    let is_expected = match launch.status.as_deref() {
        Some("?") => true,
        Some("budget") => status
            .as_ref()
            .is_some_and(|status| status.contains("budget line=")),
        expected => expected == status.as_deref(),
    };
    if !is_expected && host.counts_far_enough(launch) {
        find(&format!(
            "the status differs\nexpected {:?}\nfound    {status:?}",
            launch.status
        ));
    }
    Ok(())
}

fn compare(host: &Host, launch: &Launch, results: &Results) {
    for (index, offset) in &results.overruns {
        find(&format!(
            "a canary changed\nat byte {offset} of argument {index}"
        ));
    }
    if !host.counts_far_enough(launch) {
        return;
    }
    if launch
        .args
        .iter()
        .filter_map(Arg::contents)
        .any(Contents::must_change)
    {
        println!("\n@compared");
    }
    for (index, (arg, found)) in launch.args.iter().zip(&results.contents).enumerate() {
        if let (Some(contents), Some(found)) = (arg.contents(), found)
            && !contents.admits(found)
        {
            find(&format!(
                "the results differ\nin argument {index}\n{}",
                difference(contents, found)
            ));
        }
    }
}

fn difference(contents: &Contents, found: &[u8]) -> String {
    let element = contents.shown_as();
    let wrong = contents
        .after
        .iter()
        .zip(found)
        .position(|(want, got)| want.is_some_and(|want| want != *got));
    let found: Vec<Option<u8>> = found.iter().copied().map(Some).collect();
    let (first, expected) = (
        wrong.unwrap_or(0) / element.size(),
        show(element, &contents.after),
    );
    format!(
        "first at {element} {first}\nexpected {expected}\nfound    {}",
        show(element, &found)
    )
}
