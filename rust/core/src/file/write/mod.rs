//! Writing a chart as a file.
//!
//! A chart is copied into a [`Draft`], which is rewritten until it uses only what the format has, and then printed.
//! Whatever could not be rewritten to do exactly the same is listed as a loss.

mod draft;
mod json;
mod mermaid;
mod names;
mod native;
mod scxml;
mod standard;
mod xstate;

pub use draft::{Draft, DraftState, DraftTransition};
pub use json::plain_json;
use names::Naming;

use crate::{Chart, Dialect, TransitionId};

/// What a chart can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The form that `chart.schema.json` describes.
    Json,
    /// The W3C's State Chart XML, with nothing of our own in it.
    Scxml,
    /// A Mermaid state diagram, which is a picture and can't be read back.
    Mermaid,
}

impl Output {
    /// The output that a word or a file's extension stands for, in either case.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "scxml" => Some(Self::Scxml),
            "mermaid" | "mmd" => Some(Self::Mermaid),
            _ => None,
        }
    }
}

/// What a host knows about a machine, and its chart does not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Surroundings {
    /// Variables and their first values as JSON, which take the place of the chart's own.
    pub values: Vec<(String, String)>,
    /// Transitions with a guard in code. They are written so that they never fire, rather than always.
    pub coded_guards: Vec<TransitionId>,
    /// What the host knows that no file holds, such as its states' code.
    pub losses: Vec<String>,
    /// Whether Godot's expressions have a function or a type of this name, which ECMAScript then lacks.
    pub is_engine_function: fn(&str) -> bool,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self { values: Vec::new(), coded_guards: Vec::new(), losses: Vec::new(), is_engine_function: |_| false }
    }
}

/// A chart as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The file's contents. They repeat the losses in a comment.
    pub text: String,
    /// What the format can't hold, a sentence or two each. With none, the text reads back as a chart that does the same.
    pub losses: Vec<String>,
}

/// Writes a chart that compiled with no problems.
///
/// ```
/// use state_machine_core::file::{self, Output, Surroundings};
/// use state_machine_core::{Chart, Definition, StateDef};
///
/// let door = Definition::new([StateDef::new("Shut").on("push", "Open"), StateDef::new("Open").defer("knock")]);
/// let written = file::write(&Chart::compile(&door)?, Output::Scxml, &Surroundings::default());
/// assert!(written.text.contains(r#"<transition event="push" target="Open"/>"#));
/// assert_eq!(written.losses, [r#""Open" defers "knock", which SCXML can't do."#]);
/// # Ok::<(), state_machine_core::Problems>(())
/// ```
pub fn write(chart: &Chart, output: Output, surroundings: &Surroundings) -> Written {
    let (naming, dialect) = match output {
        Output::Json => (Naming::Json, Dialect::Native),
        Output::Scxml => (Naming::Scxml, Dialect::Scxml),
        Output::Mermaid => (Naming::Any, chart.dialect()),
    };
    let mut draft = Draft::new(chart, naming, dialect, surroundings);
    let text = match output {
        Output::Json => {
            draft.make_native();
            json::print(&draft)
        }
        Output::Scxml => {
            draft.make_standard();
            scxml::print(&mut draft)
        }
        Output::Mermaid => mermaid::print(&mut draft),
    };
    Written { text, losses: draft.losses }
}

/// A chart in the terms of nodes, but for its actions.
pub fn draft_nodes<'c>(chart: &'c Chart, surroundings: &Surroundings) -> Draft<'c> {
    let mut draft = Draft::new(chart, Naming::Nodes, Dialect::Native, surroundings);
    draft.make_native();
    draft.fit_nodes();
    draft
}
