//! The strings and node paths in a script or a guard, and what each is used as. Renaming and completion rest on them.

use std::ops::Range;

use super::source::{JUMPS, SENDS};
use super::tokens::Token::{Mark, Text, Word};
use super::tokens::{Placed, names_member, tokenize};

/// Besides the jumps, what takes a state's name, and which argument it is.
const STATE_ARGUMENTS: [(&str, usize); 6] = [
    ("is_in_state", 0),
    ("can_change_state_to", 0),
    ("get_state", 0),
    ("revert_state", 0),
    ("add_transition", 0),
    ("In", 0),
];
/// Besides the sends, what takes an event's name.
const EVENT_ARGUMENTS: [(&str, usize); 3] = [("explain_event", 0), ("clear_buffered_events", 0), ("add_transition", 2)];
const PATH_ARGUMENTS: [(&str, usize); 3] = [("get_node", 0), ("get_node_or_null", 0), ("has_node", 0)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    State,
    Event,
    NodePath,
    Unknown,
}

#[derive(Debug)]
pub(super) struct Literal {
    pub(super) text: String,
    pub(super) role: Role,
    /// It is an argument of a method that the script calls on itself.
    pub(super) is_for_self: bool,
    /// From 1.
    pub(super) line: u32,
    /// In characters from the start of the line, with the quotes. The path after a `$` may have none.
    pub(super) columns: Range<usize>,
}

/// A bracket that has not been closed: what it calls, and how many arguments have gone before.
struct Open<'a> {
    method: &'a str,
    commas: usize,
    is_on_self: bool,
    /// What its items are, as in `current_state in ["Idle", "Run"]`.
    items: Role,
}

pub(super) fn literals(code: &str) -> Vec<Literal> {
    let tokens = tokenize(code);
    let column = |byte: usize| code[code[..byte].rfind('\n').map_or(0, |end| end + 1)..byte].chars().count();
    let (mut found, mut open) = (Vec::new(), Vec::<Open>::new());
    // The column of each `match` that is under way, and what it is about.
    let mut matches = Vec::<(usize, Role)>::new();
    for (at, placed) in tokens.iter().enumerate() {
        let back = |count: usize| at.checked_sub(count).map(|at| &tokens[at].token);
        let starts_line = open.is_empty() && (at == 0 || tokens[at - 1].line < placed.line);
        if starts_line {
            matches.retain(|&(indent, _)| indent < column(placed.bytes.start));
        }
        let is_for_self = open.last().is_some_and(|call| call.is_on_self);
        let mut add = |text: &str, role, bytes: Range<usize>| {
            let columns = column(bytes.start)..column(bytes.end);
            let is_one_line = !code[bytes].contains('\n');
            found.extend(is_one_line.then(|| Literal {
                text: text.into(),
                role,
                is_for_self,
                line: placed.line,
                columns,
            }));
        };
        match &placed.token {
            Word("match") if starts_line => {
                let subject = tokens[at..].iter().take_while(|it| it.token != Mark(':')).last();
                matches.push((column(placed.bytes.start), subject.map_or(Role::Unknown, role_of_value)));
            }
            Word(_) if back(1) == Some(&Mark('$')) => {
                let bytes = bare_path(&tokens[at..]);
                add(&code[bytes.clone()], Role::NodePath, bytes);
            }
            Mark('(') => {
                let method = match (back(3), back(2), back(1)) {
                    (Some(Word(name)), Some(Mark('.')), Some(Word("bind" | "call" | "call_deferred")))
                        if (0..3).any(|index| role_of_argument(name, index) != Role::Unknown) =>
                    {
                        name
                    }
                    (_, _, Some(Word(name))) => name,
                    _ => "",
                };
                let is_for_others = method.starts_with("send_event_to") || method.starts_with("SendEventTo");
                let is_on_self = back(2) != Some(&Mark('.')) && !is_for_others;
                open.push(Open { method, commas: 0, is_on_self, items: Role::Unknown });
            }
            Mark('[' | '{') => {
                let mut before = tokens[..at].iter().rev().skip(1).filter(|it| it.token != Word("not"));
                let subject = before.next().filter(|_| back(1) == Some(&Word("in")));
                let items = subject.map_or(Role::Unknown, role_of_value);
                open.push(Open { method: "", commas: 0, is_on_self: false, items });
            }
            Mark(')' | ']' | '}') => drop(open.pop()),
            Mark(',') => match (open.last_mut(), back(1)) {
                // As in `call_deferred("change_state", "Idle")`.
                (Some(call), Some(Text(name))) if ["call", "call_deferred"].contains(&call.method) => {
                    call.method = name
                }
                (Some(call), _) => call.commas += 1,
                _ => {}
            },
            Text(text) => {
                let role = match (back(2), back(1), open.last()) {
                    (_, Some(Mark('$' | '^')), _) => Role::NodePath,
                    (Some(Mark('=' | '!')), Some(Mark('=')), _) if at >= 3 => role_of_value(&tokens[at - 3]),
                    (_, _, Some(list)) if list.items != Role::Unknown => list.items,
                    (_, Some(Mark('(' | ',') | Word("else")), Some(call)) => role_of_argument(call.method, call.commas),
                    (_, before, None) if starts_line || before == Some(&Mark(',')) => {
                        matches.last().map_or(Role::Unknown, |&(_, role)| role)
                    }
                    _ => Role::Unknown,
                };
                add(text, role, placed.bytes.clone());
            }
            _ => {}
        }
    }
    found
}

/// The bytes of the words and slashes that these tokens start with.
fn bare_path(tokens: &[Placed]) -> Range<usize> {
    let goes_on =
        |pair: &&[Placed]| pair[0].bytes.end == pair[1].bytes.start && matches!(pair[1].token, Word(_) | Mark('/'));
    tokens[0].bytes.start..tokens[tokens.windows(2).take_while(goes_on).count()].bytes.end
}

fn role_of_argument(method: &str, index: usize) -> Role {
    let is_it = |&(member, at): &(&str, usize)| at == index && names_member(method, member);
    let is_in = |lists: &[&[(&str, usize)]]| lists.iter().any(|list| list.iter().any(is_it));
    match () {
        () if is_in(&[&JUMPS, &STATE_ARGUMENTS]) => Role::State,
        () if is_in(&[&SENDS, &EVENT_ARGUMENTS]) => Role::Event,
        () if is_in(&[&PATH_ARGUMENTS]) => Role::NodePath,
        () => Role::Unknown,
    }
}

/// What a string is, if it is compared with this.
fn role_of_value(value: &Placed) -> Role {
    match value.token {
        Word("current_state" | "previous_state" | "CurrentState" | "PreviousState") => Role::State,
        Word("event" | "_event" | "event_name" | "processed_event" | "ProcessedEvent") => Role::Event,
        _ => Role::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_string_has_the_role_of_its_place() {
        let cases = [
            ("change_state(\"A\" if tag == \"x\" else &'B', \"data\")", "A:State x:Unknown B:State data:Unknown"),
            ("send_event_after(max(1, 2),\n\t\"ring\", [\"a\", \"b\"])", "ring:Event a:Unknown b:Unknown"),
            ("m.add_transition(\"A\", \"B\", \"go\")", "A:State B:State go:Event"),
            ("current_state not in ['A', 'B'] or tag in ['C']", "A:State B:State C:Unknown"),
            ("done.connect(change_state.bind(\"A\"))", "A:State"),
            ("m.call_deferred(\"send_event\", \"go\")", "send_event:Unknown go:Event"),
            ("In('A') && event_name != 'go' # change_state(\"No\")", "A:State go:Event"),
            ("$M/Idle.x / $\"M/Run\".y + get_node(\"Air\")", "M/Idle:NodePath M/Run:NodePath Air:NodePath"),
            (
                "\tmatch m.current_state:\n\t\t\"A\", \"B\":\n\t\t\tprint(\"C\")\n\tmatch other:\n\t\t\"D\": pass",
                "A:State B:State C:Unknown D:Unknown",
            ),
            ("\"\"\"\nchange_state('Doc')\n\"\"\"\nsend_event(\"unfini", "unfini:Event"),
        ];
        for (code, expected) in cases {
            let found: Vec<_> = literals(code).iter().map(|it| format!("{}:{:?}", it.text, it.role)).collect();
            assert_eq!(found.join(" "), expected, "{code}");
        }
    }

    #[test]
    fn columns_count_characters() {
        let found = literals("pass\r\n\t走る(\"é\", $A/B)");
        assert_eq!(found.iter().map(|it| (it.line, it.columns.clone())).collect::<Vec<_>>(), [(2, 4..7), (2, 10..13)]);
    }
}
