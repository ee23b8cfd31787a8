//! What is wrong with a chart.

use std::fmt;

use crate::{StateId, TransitionId, limits};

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

/// Gathers problems up to [`limits::PROBLEMS`]. A file that is no chart at all can have one every few bytes.
#[derive(Default)]
pub(crate) struct ProblemList(Vec<Problem>);

impl ProblemList {
    /// A message quotes names, and a name can be most of a file.
    const MESSAGE_BYTES: usize = 4_000;

    /// How many more problems would make a difference.
    pub(crate) fn room(&self) -> usize {
        limits::PROBLEMS + 1 - self.0.len()
    }

    pub(crate) fn push(&mut self, mut problem: Problem) {
        let (message, half) = (&problem.message, Self::MESSAGE_BYTES / 2);
        match self.room() {
            0 => return,
            1 => {
                let message = format!("there are more than {} problems. Fix these to see the rest.", limits::PROBLEMS);
                problem = Problem::on_line(problem.line, message);
            }
            _ if message.len() > Self::MESSAGE_BYTES => {
                let (start, end) =
                    (message.floor_char_boundary(half), message.ceil_char_boundary(message.len() - half));
                problem.message = format!("{}...{}", &message[..start], &message[end..]);
            }
            _ => {}
        }
        self.0.push(problem);
    }

    pub(crate) fn into_vec(self) -> Vec<Problem> {
        self.0
    }
}

impl FromIterator<Problem> for ProblemList {
    fn from_iter<I: IntoIterator<Item = Problem>>(problems: I) -> Self {
        let mut list = Self::default();
        problems.into_iter().take(list.room()).for_each(|problem| list.push(problem));
        list
    }
}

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
