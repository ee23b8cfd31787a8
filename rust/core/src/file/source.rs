//! A file's text, and what has been found wrong with it.

use crate::{Problem, likely_name, limits};

/// A file that is no chart at all can have a problem every few bytes.
const REPORTED: usize = 1_000;

pub(super) struct Source<'a> {
    pub(super) text: &'a str,
    line_ends: Vec<u32>,
    problems: Vec<Problem>,
    states: usize,
}

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset as u32).collect();
        Self { text, line_ends, problems: Vec::new(), states: 0 }
    }

    pub(super) fn line_at(&self, offset: usize) -> u32 {
        self.line_ends.partition_point(|&end| (end as usize) < offset) as u32 + 1
    }

    pub(super) fn report(&mut self, line: u32, message: impl Into<String>) {
        if self.problems.len() < REPORTED {
            self.problems.push(Problem::on_line(line, message));
        } else if self.problems.len() == REPORTED {
            let message = format!("there are more than {REPORTED} problems. Fix these to see the rest.");
            self.problems.push(Problem::on_line(line, message));
        }
    }

    /// Reports a word that is none of `known`. `complaint` is a sentence without its full stop.
    pub(super) fn report_unknown(&mut self, line: u32, complaint: &str, word: &str, known: &[&str]) {
        if self.problems.len() > REPORTED {
            return;
        }
        let advice = match likely_name(word, known.iter().copied()) {
            Some(likely) => format!("Did you mean \"{likely}\"?"),
            None if known.is_empty() => "Remove it.".into(),
            None => format!("Use one of: {}.", known.join(", ")),
        };
        self.report(line, format!("{complaint}. {advice}"));
    }

    /// Whether to read one more state. The first one past each limit is read, so that compiling reports it.
    pub(super) fn admits_state(&mut self, level: usize) -> bool {
        let admitted = level <= limits::DEPTH + 1 && self.states <= limits::STATES;
        self.states += usize::from(admitted);
        admitted
    }

    /// Whether to read a conditional action that lies inside `depth` others.
    pub(super) fn admits_condition(&mut self, line: u32, depth: usize) -> bool {
        if depth >= limits::DEPTH {
            self.report(line, format!("\"if\" is past the limit of {} levels. Nest it less.", limits::DEPTH));
        }
        depth < limits::DEPTH
    }

    pub(super) fn into_problems(mut self) -> Vec<Problem> {
        let listed = self.problems.len().min(REPORTED);
        self.problems[..listed].sort_by_key(|problem| problem.line);
        self.problems
    }
}
