//! Chart files: SCXML, a JSON form that is easier to write by hand, and XState's machines as JSON.
//!
//! ```
//! use state_machine_core::file::{self, Format};
//!
//! let text = r#"{ "version": 1, "states": { "Off": {}, "On": { "kidn": "final" } } }"#;
//! let (definition, problems) = file::read(text.as_bytes(), Format::Json);
//! assert_eq!(definition.root.children.len(), 2);
//! assert_eq!(problems[0].to_string(), r#"line 1: a state has no key "kidn". Did you mean "kind"?"#);
//! ```

mod json;
mod json_value;
mod scxml;
mod source;
mod write;
mod xstate;

use crate::{Definition, Dialect, Extras, Problem, limits};
use source::Source;
#[doc(hidden)]
pub use write::{Draft, DraftState, DraftTransition, draft_nodes, plain_json};
pub use write::{Output, Surroundings, Written, write};

/// The language of a chart file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// The W3C's State Chart XML, with no scripts in it.
    Scxml,
    /// The form that `chart.schema.json` describes, or the config of an XState 5 machine.
    Json,
}

impl Format {
    /// The format that a path's extension stands for, in either case.
    pub fn of_path(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "scxml" => Some(Self::Scxml),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

/// Why a file of this many bytes can't be read, if it can't. Ask before loading one into memory.
pub fn size_problem(bytes: u64) -> Option<Problem> {
    let limit = limits::FILE_BYTES >> 20;
    let message = || format!("the file has {bytes} bytes, which is past the limit of {limit} MiB. Split the chart.");
    (bytes > limits::FILE_BYTES as u64).then(|| Problem::on_line(0, message()))
}

/// Reads as much of a chart as makes sense, and lists what is wrong with the text, in the order of its lines.
///
/// Names are not resolved yet: compiling the definition finds duplicate states and unknown targets. Don't run a
/// definition that came with a problem. A chart that has [`Extras`] is one: use [`read_with_extras`] for those.
pub fn read(bytes: &[u8], format: Format) -> (Definition, Vec<Problem>) {
    let (definition, extras, mut problems) = read_with_extras(bytes, format);
    if extras != Extras::default() && problems.len() < limits::PROBLEMS {
        let message = "the chart is XState's or uses keys of version 2, and `file::read` can't return all of that. \
                       Use `file::read_with_extras` and `Chart::compile_with`.";
        problems.insert(0, Problem::on_line(0, message));
    }
    (definition, problems)
}

/// As [`read`], with the priorities, cooldowns and the like that a JSON chart of version 2 may have, and the mark of
/// one that is XState's.
pub fn read_with_extras(bytes: &[u8], format: Format) -> (Definition, Extras, Vec<Problem>) {
    let mut extras = Extras::default();
    let dialect = if format == Format::Scxml { Dialect::Scxml } else { Dialect::Native };
    let mut definition = Definition { dialect, ..Definition::default() };
    if let Some(problem) = size_problem(bytes.len() as u64) {
        return (definition, extras, vec![problem]);
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let mut source = Source::new(&text);
    if malformed {
        let line = source.line_at(text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        source.report(line, "the file is not in UTF-8. Save it again in that encoding.");
    }
    match format {
        _ if text.trim().is_empty() => source.report(1, "the file is empty. Write a chart in it."),
        Format::Scxml => scxml::read(&mut source, &mut definition),
        Format::Json => match source.json() {
            Some(chart) if xstate::is_machine(chart) => xstate::read(&mut source, chart, &mut definition, &mut extras),
            Some(chart) => json::read(&mut source, chart, &mut definition, &mut extras),
            None => {}
        },
    }
    (definition, extras, source.into_problems())
}
