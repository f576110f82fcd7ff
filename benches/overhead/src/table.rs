//! A run as Markdown. Columns are padded, so it reads in a terminal too.

use crate::cases::Class;
use crate::record::{Form, HostTimes, KernelTimes, Launches, Run};
use crate::stats::{Ratio, median};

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
    let forms: Vec<Form> = run.summaries(None).into_keys().collect();
    let shim_forms = || forms.iter().filter(|form| form.uses_shim());
    let cold = run.kernels.iter().any(|k| k.first_result.is_some());

    let mut header = vec!["kernel".to_owned(), "unprotected, ms".to_owned()];
    header.extend(forms.iter().map(|form| form.name().to_owned()));
    header.extend(shim_forms().map(|form| format!("{} ran", form.name())));
    header.extend(cold.then(|| "first result".to_owned()));
    let mut rows = vec![header];

    for class in Class::ALL {
        for kernel in run.kernels.iter().filter(|kernel| kernel.class == class) {
            let milliseconds = kernel.unprotected().map(|us| us / 1e3);
            let mut row = vec![kernel.name.clone(), number(milliseconds)];
            row.extend(forms.iter().map(|&form| with_spread(kernel.ratio(form))));
            row.extend(
                shim_forms().map(|form| kernel.forms.get(form).map_or_else(String::new, what_ran)),
            );
            row.extend(cold.then(|| number(first_result(kernel))));
            rows.push(row);
        }
        rows.extend(summary_rows(run, Some(class)));
    }
    rows.extend(summary_rows(run, None));
    layout(&rows)
}

fn summary_rows(run: &Run, class: Option<Class>) -> Vec<Vec<String>> {
    let summaries = run.summaries(class);
    if summaries.is_empty() {
        return Vec::new();
    }
    let label = class.map_or("all", Class::label);
    let mut mean = vec![format!("**{label}: geometric mean**"), String::new()];
    let mut worst = vec![format!("**{label}: worst**"), String::new()];
    for summary in summaries.values() {
        mean.push(format!("**{:.3}**", summary.geometric_mean));
        worst.push(format!("**{:.3}**", summary.worst));
    }
    vec![mean, worst]
}

fn what_ran(launches: &Launches) -> String {
    match launches.variants {
        0 => "fallback".to_owned(),
        all if all == launches.times.len() => "variant".to_owned(),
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

    fn kernel(name: &str, class: Class, shim: f64, variants: usize) -> KernelTimes {
        let launches = Launches {
            times: vec![shim; 5],
            unprotected: vec![2000.0; 5],
            variants,
        };
        KernelTimes {
            name: name.to_owned(),
            class,
            forms: [(Form::Shim, launches)].into(),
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
            kernels: vec![
                kernel("free", Class::Regular, 2000.0, 5),
                kernel("slow", Class::Regular, 8000.0, 0),
                kernel("fast", Class::Barriers, 500.0, 5),
            ],
            enqueue: None,
            failures: vec!["broken: no build".to_owned()],
        };
        let saved = run.to_json().unwrap();
        let json: serde_json::Value = serde_json::from_str(&saved).unwrap();
        assert_eq!(json["summaries"]["barriers"]["shim"]["worst"], 0.25);
        assert_eq!(json["summaries"]["all"]["shim"]["worst"], 4.0);
        assert_eq!(
            markdown(&serde_json::from_str(&saved).unwrap()),
            "\
### Device

Driver 1.0; 5 rounds.

| kernel                       | unprotected, ms |       shim | shim ran |
| ---------------------------- | --------------: | ---------: | -------: |
| fast                         |            2.00 | 0.25 ±0.00 |  variant |
| **barriers: geometric mean** |                 |  **0.250** |          |
| **barriers: worst**          |                 |  **0.250** |          |
| free                         |            2.00 | 1.00 ±0.00 |  variant |
| slow                         |            2.00 | 4.00 ±0.00 | fallback |
| **regular: geometric mean**  |                 |  **2.000** |          |
| **regular: worst**           |                 |  **4.000** |          |
| **all: geometric mean**      |                 |  **1.000** |          |
| **all: worst**               |                 |  **4.000** |          |

**Failed, and left out above:** broken: no build
"
        );
    }
}
