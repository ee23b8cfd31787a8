//! What is wrong with a chart.

use std::fmt;

use crate::{StateId, TransitionId};

/// The part of a chart that a problem is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// The chart as a whole, or text that never became part of it.
    #[default]
    Chart,
    /// One state.
    State(StateId),
    /// One transition.
    Transition(TransitionId),
}

/// One mistake in a chart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The part that it is about.
    pub place: Place,
    /// The line of the file, or 0 outside a file.
    pub line: u32,
    /// The cause and the fix.
    pub message: String,
}

impl Problem {
    /// A problem with a line of a file.
    pub fn on_line(line: u32, message: impl Into<String>) -> Self {
        Self { place: Place::Chart, line, message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "line {}: ", self.line)?;
        }
        f.write_str(&self.message)
    }
}

/// Every mistake in a chart, one to a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Problems(pub Vec<Problem>);

/// The candidate that `typed` is most likely a misspelling of.
pub fn likely_name<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing costs the product of the lengths, and nobody misspells a name this long.
    const LONGEST: usize = 128;
    if typed.len() > LONGEST {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = typed.chars().count().div_ceil(3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(typed.len()) <= 4 * allowed)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}
