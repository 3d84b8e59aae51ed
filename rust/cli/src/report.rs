//! Results on stdout, remarks on stderr.

use std::fmt::Display;
use std::io::Write;

use claec_tsp_core::{Length, Problem};
use serde_json::{Number, Value};

/// Writes a line to stderr, if there still is one.
pub fn note(label: &str, message: impl Display) {
    writeln!(std::io::stderr(), "{label}: {message}").ok();
}

/// A length as a JSON number, whole where it is whole.
pub fn length(length: Length) -> Value {
    match length {
        Length::Whole(whole) => {
            Number::from_i128(whole).map_or(length.value().into(), Value::Number)
        }
        Length::Real(real) => real.into(),
    }
}

/// Adds the length of a route; or for salesmen, the longest, the total and each one's.
pub fn measure(summary: &mut Value, problem: &Problem, lengths: &[Length]) {
    let longest = length(Length::longest(lengths.iter().copied()));
    let Some(salesmen) = problem.route.salesmen else { return summary["length"] = longest };
    (summary["salesmen"], summary["longest"]) = (salesmen.into(), longest);
    summary["total"] = length(Length::total(lengths.iter().copied()));
    summary["lengths"] = lengths.iter().copied().map(length).collect();
}

/// Adds what a length means: its unit, the metric, and whether the route returns.
pub fn describe(summary: &mut Value, problem: &Problem) {
    let (metric, unit) = problem.metric_and_unit();
    summary["unit"] = unit.into();
    summary["metric"] = metric.into();
    summary["route"] = if problem.route.is_path() { "path" } else { "closed" }.into();
}

/// Prints an object as JSON, or as a line for each field.
pub fn print(fields: &Value, json: bool) -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    if json {
        return writeln!(out, "{fields}");
    }
    for (key, value) in fields.as_object().into_iter().flatten() {
        let text = match (key.as_str(), value) {
            (_, Value::String(text)) => text.replace(char::is_control, " "),
            ("seconds", _) => format!("{:.2}", value.as_f64().unwrap_or_default()),
            ("gap", Value::Number(gap)) => {
                format!("{:.3}%", 100.0 * gap.as_f64().unwrap_or_default())
            }
            (_, Value::Array(items)) => {
                Vec::from_iter(items.iter().map(Value::to_string)).join(" ")
            }
            _ => value.to_string(),
        };
        writeln!(out, "{:<12} {text}", key.replace('_', " "))?;
    }
    Ok(())
}
