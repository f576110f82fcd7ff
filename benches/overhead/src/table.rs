//! A run as Markdown. Columns are padded, so it reads in a terminal too.

use std::collections::BTreeSet;

use crate::cases::Class;
use crate::record::{Form, HostTimes, KernelTimes, Run};
use crate::stats::{Ratio, geometric_mean, median};

pub fn markdown(run: &Run) -> String {
    let clock = if run.cpu_time { "; CPU time" } else { "" };
    let mut sections = vec![format!(
        "### {}\n\nDriver {}; {} rounds{clock}.\n",
        run.device, run.driver, run.rounds
    )];
    if !run.kernels.is_empty() {
        sections.push(kernel_table(run));
    }
    sections.extend(host_table(run));
    for failure in &run.failures {
        sections.push(format!("**Failed, and left out above:** {failure}\n"));
    }
    sections.join("\n")
}

fn kernel_table(run: &Run) -> String {
    let forms: BTreeSet<Form> = (run.kernels.iter())
        .flat_map(|kernel| kernel.times.keys().copied())
        .filter(|&form| form != Form::Unprotected)
        .collect();
    let cold = run.kernels.iter().any(|k| k.first_result.is_some());
    let shim = forms.contains(&Form::Shim);

    let mut header = vec!["kernel".to_owned(), "unprotected, ms".to_owned()];
    header.extend(forms.iter().map(|form| form.name().to_owned()));
    header.extend(shim.then(|| "shim ran".to_owned()));
    header.extend(cold.then(|| "first result".to_owned()));
    let mut rows = vec![header];

    for class in Class::ALL {
        let kernels: Vec<_> = run.kernels.iter().filter(|k| k.class == class).collect();
        for kernel in &kernels {
            let time = kernel.times.get(&Form::Unprotected).map(|t| median(t));
            let mut row = vec![kernel.name.clone(), number(time.map(|us| us / 1e3))];
            row.extend(forms.iter().map(|&form| with_spread(kernel.ratio(form))));
            row.extend(shim.then(|| shim_ran(kernel, run.rounds)));
            row.extend(cold.then(|| number(first_result(kernel))));
            rows.push(row);
        }
        let label = class.label();
        let mean = format!("**{label}: geometric mean**");
        rows.extend(summary(mean, &kernels, &forms, geometric_mean));
        let worst = |ratios: &[f64]| ratios.iter().copied().reduce(f64::max);
        let name = format!("**{label}: worst**");
        rows.extend(summary(name, &kernels, &forms, worst));
    }
    let all: Vec<_> = run.kernels.iter().collect();
    let name = "**all: geometric mean**".to_owned();
    rows.extend(summary(name, &all, &forms, geometric_mean));
    layout(&rows)
}

fn summary(
    name: String,
    kernels: &[&KernelTimes],
    forms: &BTreeSet<Form>,
    combine: fn(&[f64]) -> Option<f64>,
) -> Option<Vec<String>> {
    let mut row = vec![name, String::new()];
    for &form in forms {
        let ratios = kernels.iter().filter_map(|kernel| kernel.ratio(form));
        let values: Vec<f64> = ratios.map(|ratio| ratio.value).collect();
        row.push(format!("**{:.3}**", combine(&values)?));
    }
    Some(row)
}

fn shim_ran(kernel: &KernelTimes, rounds: usize) -> String {
    match kernel.variant_launches {
        0 => "emitted".to_owned(),
        all if all == rounds => "variant".to_owned(),
        some => format!("variant in {some}"),
    }
}

fn first_result(kernel: &KernelTimes) -> Option<f64> {
    Some(kernel.first_result.as_ref()?.ratio()?.value)
}

fn host_table(run: &Run) -> Option<String> {
    let mut rows = vec![
        ["host time", "opencl3", "shim", "ratio"]
            .map(String::from)
            .to_vec(),
    ];
    if let Some(enqueue) = &run.enqueue {
        for (arguments, times) in [
            ("unchanged", &enqueue.same_arguments),
            ("changing", &enqueue.changing_arguments),
        ] {
            rows.push(vec![
                format!("enqueue, arguments {arguments}"),
                format!("{:.2} µs", median(&times.raw)),
                format!("{:.2} µs", median(&times.shim)),
                with_spread(times.ratio()),
            ]);
        }
    }
    let cold: Vec<&HostTimes> = run.kernels.iter().flat_map(|k| &k.first_result).collect();
    if !cold.is_empty() {
        let raw: f64 = cold.iter().map(|times| median(&times.raw)).sum();
        let shim: f64 = cold.iter().map(|times| median(&times.shim)).sum();
        rows.push(vec![
            format!("source to first result, sum of {} kernels", cold.len()),
            format!("{:.2} s", raw / 1e6),
            format!("{:.2} s", shim / 1e6),
            number(Some(shim / raw)),
        ]);
    }
    (rows.len() > 1).then(|| layout(&rows))
}

fn number(value: Option<f64>) -> String {
    value.map_or_else(String::new, |value| format!("{value:.2}"))
}

fn with_spread(ratio: Option<Ratio>) -> String {
    ratio.map_or_else(String::new, |ratio| ratio.to_string())
}

/// Lays out a header and its rows, which may be shorter. Only the first column
/// is aligned to the left.
pub fn layout(rows: &[Vec<String>]) -> String {
    let widths: Vec<usize> = (0..rows[0].len())
        .map(|column| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| cell.chars().count()).fold(3, usize::max)
        })
        .collect();
    let line = |cells: &[String]| {
        let mut line = "|".to_owned();
        for (column, &width) in widths.iter().enumerate() {
            let cell = cells.get(column).map_or("", String::as_str);
            line += &match column {
                0 => format!(" {cell:<width$} |"),
                _ => format!(" {cell:>width$} |"),
            };
        }
        line + "\n"
    };
    let mut rule: Vec<String> = widths.iter().map(|w| "-".repeat(w - 1) + ":").collect();
    rule[0] = "-".repeat(widths[0]);
    let body: String = rows[1..].iter().map(|row| line(row)).collect();
    line(&rows[0]) + &line(&rule) + &body
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kernel(name: &str, shim: f64, variant_launches: usize) -> KernelTimes {
        KernelTimes {
            name: name.to_owned(),
            class: Class::Regular,
            times: [
                (Form::Unprotected, vec![2000.0; 5]),
                (Form::Shim, vec![shim; 5]),
            ]
            .into(),
            variant_launches,
            first_result: None,
        }
    }

    #[test]
    fn a_saved_run_gives_its_ratios_means_and_failures() {
        let run = Run {
            device: "Device".to_owned(),
            driver: "1.0".to_owned(),
            rounds: 5,
            cpu_time: false,
            kernels: vec![kernel("free", 2000.0, 5), kernel("slow", 8000.0, 0)],
            enqueue: None,
            failures: vec!["broken: no build".to_owned()],
        };
        let saved = serde_json::to_string(&run).unwrap();
        assert_eq!(
            markdown(&serde_json::from_str(&saved).unwrap()),
            "\
### Device

Driver 1.0; 5 rounds.

| kernel                      | unprotected, ms |       shim | shim ran |
| --------------------------- | --------------: | ---------: | -------: |
| free                        |            2.00 | 1.00 ±0.00 |  variant |
| slow                        |            2.00 | 4.00 ±0.00 |  emitted |
| **regular: geometric mean** |                 |  **2.000** |          |
| **regular: worst**          |                 |  **4.000** |          |
| **all: geometric mean**     |                 |  **2.000** |          |

**Failed, and left out above:** broken: no build
"
        );
    }
}
