//! The process that talks to the driver.

use super::host::{Host, Layout, Result, Results};
use super::{CHECKED, CONTROL, ORIGINAL, REWRITING, Subject, Target, VARIANT};
use crate::case::{Case, Contents, Launch, Original, show};
use opencl3::kernel::Kernel;
use std::io::{BufRead, Read};

/// Variants to build for one case. A launch that selects yet another runs as the checked kernel only.
const VARIANT_LIMIT: usize = 6;

/// Answers requests until its input ends. Each is a line with a verb and a length, then a case.
pub fn serve(target: Target) -> Result<()> {
    let host = Host::new(target)?;
    println!(
        "@ready {}, {}",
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
        if let Err(error) = if verb == CONTROL {
            control(&host, &case)
        } else {
            judge(&host, &case)
        } {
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
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        format!("#define {name} {value}\n")
    });
    let source = definitions.collect::<String>() + &case.source;
    let kernel = host.build(&source, &Subject::new(case)?.info().name)?;
    let args = (0..kernel.num_args()?).map(|index| (index, None)).collect();
    Ok((kernel, Layout { args, status: None }))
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

fn judge(host: &Host, case: &Case) -> Result<()> {
    let supported = host.device.extensions()?.to_lowercase();
    if case
        .settings
        .extensions
        .iter()
        .any(|name| !supported.contains(&name.to_lowercase()))
    {
        println!("@unsupported");
        return Ok(());
    }
    step(REWRITING, 0);
    let subject = Subject::new(case)?;
    step(CHECKED, 0);
    let checked = host.build(subject.source(), &subject.info().entry)?;
    for (position, launch) in case.launches.iter().enumerate() {
        if position > 0 {
            step(CHECKED, position);
        }
        run_rewritten(host, &subject, &checked, launch)?;
    }
    run_variants(host, case, &subject)?;
    run_originals(host, case)
}

/// Under Oclgrind the originals would only cost time: the devices compare them.
fn run_originals(host: &Host, case: &Case) -> Result<()> {
    let mut unprotected = None;
    for (position, launch) in case.launches.iter().enumerate() {
        if launch.original == Original::Same
            && host.target != Target::Oclgrind
            && host.counts_far_enough(launch)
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

fn run_variants(host: &Host, case: &Case, subject: &Subject) -> Result<()> {
    let mut built: Vec<(String, Kernel)> = Vec::new();
    for (position, launch) in case.launches.iter().enumerate() {
        let Some(source) = subject.variant(launch, host.target)? else {
            continue;
        };

        let known = built.iter().position(|(known, _)| *known == source);
        if known.is_none() && built.len() == VARIANT_LIMIT {
            continue;
        }
        step(VARIANT, position);
        if known.is_none() {
            let kernel = host.build(&source, &subject.info().entry)?;
            built.push((source, kernel));
        }
        run_rewritten(
            host,
            subject,
            &built[known.unwrap_or(built.len() - 1)].1,
            launch,
        )?;
    }
    Ok(())
}

fn run_rewritten(host: &Host, subject: &Subject, kernel: &Kernel, launch: &Launch) -> Result<()> {
    let results = host.run(kernel, &subject.layout(), launch)?;
    compare(host, launch, &results);
    let status = results.status.and_then(|bytes| subject.status(&bytes));
    if status != launch.status
        && launch.status.as_deref() != Some("?")
        && host.counts_far_enough(launch)
    {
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
