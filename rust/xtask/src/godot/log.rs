//! Reading errors and warnings out of Godot's output.

use anyhow::{Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Error,
    Warning,
}

/// An error, a warning or a panic, with all of its lines.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Message {
    pub(crate) level: Level,
    pub(crate) text: String,
    /// Where it came from, and any backtrace.
    pub(crate) origin: String,
}

impl std::fmt::Display for Message {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.text, self.origin)
    }
}

fn level(line: &str) -> Option<Level> {
    let (label, _) = line.split_once(':')?;
    match label.trim_start_matches("USER ") {
        "ERROR" | "SCRIPT ERROR" | "SHADER ERROR" => Some(Level::Error),
        "WARNING" => Some(Level::Warning),
        _ => (line.starts_with("[panic") || line.starts_with("thread '") && line.contains("panicked at"))
            .then_some(Level::Error),
    }
}

/// Splits output into its messages and its other lines.
pub(crate) fn split<'a>(lines: impl IntoIterator<Item = &'a str>) -> (Vec<Message>, Vec<&'a str>) {
    let mut messages: Vec<Message> = Vec::new();
    let mut printed = Vec::new();
    let mut open = false;
    for line in lines {
        if let Some(level) = level(line) {
            messages.push(Message { level, text: line.to_owned(), origin: String::new() });
            open = true;
            continue;
        }
        match messages.last_mut().filter(|_| open) {
            Some(last) if last.origin.is_empty() && !line.trim_start().starts_with("at: ") => {
                last.text.extend(["\n", line]);
            }
            Some(last) if line.starts_with(' ') => last.origin.extend(["\n", line]),
            _ => {
                open = false;
                printed.push(line);
            }
        }
    }
    (messages, printed)
}

/// Fails if the output holds any error, warning, panic or leak.
pub(crate) fn ensure_clean(output: &str) -> Result<()> {
    let messages: Vec<_> = split(output.lines()).0.iter().map(Message::to_string).collect();
    ensure!(messages.is_empty(), "Godot reported:\n{}", messages.join("\n"));
    Ok(())
}
