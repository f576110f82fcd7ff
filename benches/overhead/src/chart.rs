//! Runs as an SVG chart: a row for each kernel and a panel for each device.
//! Bars grow from 1 on a logarithmic axis, so no bar means no cost.

use crate::cases::Class;
use crate::record::{Form, Run};
use crate::stats::Ratio;

const SERIES: [(Form, &str, &str); 3] = [
    (Form::Emitted, "#e69f00", "--emit source"),
    (Form::Shim, "#0072b2", "through the shim"),
    (Form::Budget, "#009e73", "with a loop budget"),
];

const LABELS: f64 = 130.0;
const PANEL: f64 = 360.0;
const GAP: f64 = 36.0;
const TOP: f64 = 84.0;
const ROW: f64 = 22.0;
const BAR: f64 = 5.0;

/// No class stands for all kernels.
#[derive(Clone, Copy)]
enum Row<'a> {
    Heading(Option<Class>),
    Kernel(&'a str),
    Mean(Option<Class>),
    Worst(Option<Class>),
}

impl Row<'_> {
    fn ratio(self, run: &Run, form: Form) -> Option<Ratio> {
        let value = match self {
            Self::Heading(_) => return None,
            Self::Kernel(name) => return run.kernels.iter().find(|k| k.name == name)?.ratio(form),
            Self::Mean(class) => run.summaries(class).get(&form)?.geometric_mean,
            Self::Worst(class) => run.summaries(class).get(&form)?.worst,
        };
        Ratio::of(&[value], &[1.0])
    }
}

pub fn svg(runs: &[Run]) -> String {
    let rows = rows(runs);
    let width = (LABELS + runs.len() as f64 * (PANEL + GAP)).max(600.0);
    let height = top_of(rows.len()) + 30.0;
    let mut parts = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="sans-serif" font-size="12" fill="#222">"##
        ),
        rect(0.0, 0.0, width, height, "#fff"),
        text(
            10.0,
            20.0,
            r#"font-weight="bold" font-size="14""#,
            "Kernel time over the unprotected kernel's",
        ),
    ];
    let mut x = 10.0;
    for (_, colour, label) in SERIES {
        parts.push(rect(x, 33.0, 10.0, 10.0, colour));
        parts.push(text(x + 15.0, 42.0, "", label));
        x += 40.0 + 6.5 * label.len() as f64;
    }
    for (index, row) in rows.iter().enumerate() {
        let y = top_of(index) + 15.0;
        let summary = r#"text-anchor="end" font-style="italic""#;
        parts.push(match row {
            Row::Heading(class) => text(
                10.0,
                y,
                r#"font-weight="bold""#,
                class.map_or("all", Class::label),
            ),
            Row::Kernel(name) => text(LABELS - 10.0, y, r#"text-anchor="end""#, name),
            Row::Mean(_) => text(LABELS - 10.0, y, summary, "geometric mean"),
            Row::Worst(_) => text(LABELS - 10.0, y, summary, "worst"),
        });
    }
    for (index, run) in runs.iter().enumerate() {
        let left = LABELS + index as f64 * (PANEL + GAP);
        panel(&mut parts, run, &rows, left);
    }
    parts.join("\n") + "\n</svg>\n"
}

/// The kernels of all runs by class, and their summaries.
fn rows(runs: &[Run]) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for class in Class::ALL {
        let mut names: Vec<&str> = Vec::new();
        for kernel in runs.iter().flat_map(|run| &run.kernels) {
            if kernel.class == class && !names.contains(&kernel.name.as_str()) {
                names.push(&kernel.name);
            }
        }
        if !names.is_empty() {
            rows.push(Row::Heading(Some(class)));
            rows.extend(names.into_iter().map(Row::Kernel));
            rows.extend([Row::Mean(Some(class)), Row::Worst(Some(class))]);
        }
    }
    rows.extend([Row::Heading(None), Row::Mean(None), Row::Worst(None)]);
    rows
}

fn panel(parts: &mut Vec<String>, run: &Run, rows: &[Row<'_>], left: f64) {
    let mut bars = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        for (place, (form, colour, _)) in SERIES.into_iter().enumerate() {
            let y = top_of(index) + 3.0 + place as f64 * BAR;
            bars.extend(row.ratio(run, form).map(|ratio| (y, colour, ratio)));
        }
    }
    let least = bars.iter().map(|bar| bar.2.low).fold(0.9, f64::min);
    let most = bars.iter().map(|bar| bar.2.high).fold(1.3, f64::max);
    let x = |ratio: f64| left + PANEL * (ratio / least).ln() / (most / least).ln();

    parts.push(text(left, TOP - 12.0, r#"font-weight="bold""#, &run.device));
    let bottom = top_of(rows.len());
    for tick in [
        0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0, 20.0,
    ] {
        let crowded = most / least > 8.0 && [0.75, 1.25, 1.5, 3.0].contains(&tick);
        if (least..=most).contains(&tick) && !crowded {
            let colour = if tick == 1.0 { "#222" } else { "#e4e6e9" };
            parts.push(rect(x(tick) - 0.5, TOP, 1.0, bottom - TOP, colour));
            let (style, label) = (r#"text-anchor="middle""#, format!("{tick}×"));
            parts.push(text(x(tick), bottom + 16.0, style, &label));
        }
    }
    for (y, colour, ratio) in bars {
        let (from, to) = (x(ratio.value.min(1.0)), x(ratio.value.max(1.0)));
        parts.push(rect(from, y, (to - from).max(1.5), BAR, colour));
        let spread = x(ratio.high) - x(ratio.low);
        parts.push(rect(x(ratio.low), y + 2.2, spread, 0.6, "#222"));
    }
}

fn top_of(row: usize) -> f64 {
    TOP + row as f64 * ROW
}

fn rect(x: f64, y: f64, width: f64, height: f64, fill: &str) -> String {
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#
    )
}

fn text(x: f64, y: f64, style: &str, content: &str) -> String {
    let content = content.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{content}</text>"#)
}
