//! Deciding whether a test passed, from what it reported and what the engine printed meanwhile.

use serde::Deserialize;

use crate::godot::log::{self, Level, Message};

/// A line from `tests/support/protocol.gd`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Report {
    Load(String),
    Begin(String),
    ExpectError(Vec<String>),
    ExpectWarning(Vec<String>),
    Allow(Vec<String>),
    AllowAllButPanics(()),
    Seconds(u64),
    Fail(String),
    Skip(String),
    End(()),
    Done(()),
}

impl Report {
    pub(super) fn parse(line: &str) -> Option<Self> {
        serde_json::from_str(line.split_once("@test ")?.1).ok()
    }
}

/// One test, or a stretch between tests.
#[derive(Default)]
pub(super) struct Judge {
    expected: Vec<(Level, Vec<String>)>,
    allowed: Vec<Vec<String>>,
    allows_all_but_panics: bool,
    unread: Vec<String>,
    printed: Vec<String>,
    faults: Vec<String>,
    /// Why the test did not run, if it did not.
    pub(super) skipped: Option<String>,
}

fn holds(message: &Message, parts: &[String]) -> bool {
    parts.iter().all(|part| message.text.contains(part))
}

impl Judge {
    pub(super) fn output(&mut self, line: String) {
        self.unread.push(line);
    }

    pub(super) fn expect(&mut self, level: Level, parts: Vec<String>) {
        self.read();
        self.expected.push((level, parts));
    }

    pub(super) fn allow(&mut self, parts: Vec<String>) {
        self.read();
        self.allowed.push(parts);
    }

    pub(super) fn allow_all_but_panics(&mut self) {
        self.read();
        self.allows_all_but_panics = true;
    }

    pub(super) fn fail(&mut self, fault: String) {
        self.read();
        self.faults.push(fault);
    }

    /// Returns the faults, and the lines that were merely printed.
    pub(super) fn finish(mut self) -> (Vec<String>, Vec<String>) {
        self.read();
        let missing = self.expected.iter().map(|(level, parts)| format!("no {level:?} came that holds {parts:?}"));
        self.faults.extend(missing);
        (self.faults, self.printed)
    }

    fn read(&mut self) {
        let unread = std::mem::take(&mut self.unread);
        let (messages, printed) = log::split(unread.iter().map(String::as_str));
        self.printed.extend(printed.into_iter().filter(|line| !line.is_empty()).map(str::to_owned));
        for message in messages {
            match self.expected.iter().position(|(level, parts)| *level == message.level && holds(&message, parts)) {
                Some(index) => drop(self.expected.remove(index)),
                None if self.allowed.iter().any(|parts| holds(&message, parts)) => {}
                None if self.allows_all_but_panics && !message.text.contains("panic") => {}
                None => self.faults.push(format!("unexpected {message}")),
            }
        }
    }
}
