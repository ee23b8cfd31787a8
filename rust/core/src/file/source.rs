//! A file's text, and what has been found wrong with it.

use crate::problem::ProblemList;
use crate::{Problem, likely_name, limits};

pub(super) struct Source<'a> {
    pub(super) text: &'a str,
    line_ends: Vec<u32>,
    problems: ProblemList,
    states: usize,
}

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset as u32).collect();
        Self { text, line_ends, problems: ProblemList::default(), states: 0 }
    }

    pub(super) fn line_at(&self, offset: usize) -> u32 {
        self.line_ends.partition_point(|&end| (end as usize) < offset) as u32 + 1
    }

    pub(super) fn report(&mut self, line: u32, message: impl Into<String>) {
        self.problems.push(Problem::on_line(line, message));
    }

    /// Whether another problem would be listed, and so is worth the time that explaining it takes.
    pub(super) fn has_room(&self) -> bool {
        self.problems.room() > 0
    }

    /// Reports a word that is none of `known`. `complaint` is a sentence without its full stop.
    pub(super) fn report_unknown(&mut self, line: u32, complaint: &str, word: &str, known: &[&str]) {
        if !self.has_room() {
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

    pub(super) fn into_problems(self) -> Vec<Problem> {
        let mut problems = self.problems.into_vec();
        let listed = problems.len().min(limits::PROBLEMS);
        problems[..listed].sort_by_key(|problem| problem.line);
        problems
    }
}
