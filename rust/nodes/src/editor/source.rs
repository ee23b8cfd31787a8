//! What a script's text says about the machine: the states that it asks for and the events that it sends.

use rustc_hash::FxHashSet;

use super::tokens::Token::{self, Mark, Text, Word};
use super::tokens::{names_member, tokenize};

/// Methods that lead to a state, and which argument names it.
pub(super) const JUMPS: [(&str, usize); 5] =
    [("change_state", 0), ("force_state_change", 0), ("push_state", 0), ("restart_state", 0), ("add_transition", 1)];
/// Methods with an event among their arguments, and which argument it is.
pub(super) const SENDS: [(&str, usize); 6] = [
    ("send_event", 0),
    ("send_event_after", 1),
    ("send_event_to", 1),
    ("send_event_to_group", 1),
    ("buffer_event", 1),
    ("listen_in_state", 1),
];

#[derive(Debug, Default, PartialEq)]
pub(super) struct Source {
    pub(super) jumps: Vec<Jump>,
    /// It asks for a state whose name is not written out.
    pub(super) computes_names: bool,
    pub(super) events: Vec<String>,
    /// The blackboard keys that it sets.
    pub(super) keys: Vec<String>,
    pub(super) strings: FxHashSet<String>,
    pub(super) words: FxHashSet<String>,
    /// The functions of its outermost class, or in C#, its methods.
    pub(super) functions: Vec<String>,
}

/// A call with a state's name written out.
#[derive(Debug, PartialEq)]
pub(super) struct Jump {
    pub(super) method: &'static str,
    pub(super) name: String,
    pub(super) line: u32,
    /// The line's text.
    pub(super) code: String,
    pub(super) receiver: Receiver,
    /// The last function of the outermost class to begin before it.
    pub(super) function: String,
}

/// What a method is called on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Receiver {
    Itself,
    /// Something named `machine`, which in a state's script is that state's own.
    Machine,
    Other,
}

impl Source {
    pub(super) fn read(code: &str) -> Self {
        let (tokens, lines): (Vec<_>, Vec<_>) = tokenize(code).into_iter().map(|it| (it.token, it.line)).unzip();
        let line_texts: Vec<_> = code.lines().collect();
        let line_text = |at: usize| line_texts.get(lines[at] as usize - 1).copied().unwrap_or_default();
        let mut source = Self::default();
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            let (name, arguments) = match (token, after) {
                (Word(name), _) if before.last() == Some(&Word("func")) => {
                    source.functions.extend(line_text(at).starts_with("func").then(|| name.to_string()));
                    continue;
                }
                (Word(name), [Mark('('), ..]) if declares_csharp_method(before) => {
                    source.functions.push(name.to_string());
                    continue;
                }
                (Word(name), [Mark('('), rest @ ..]) => (*name, rest),
                (Word(name), [Mark('.'), Word("bind" | "call" | "call_deferred"), Mark('('), rest @ ..]) => {
                    (*name, rest)
                }
                (Word(name), _) => (*name, &[][..]),
                // As in `call_deferred("change_state", "Idle")`.
                (Text(name), [Mark(','), rest @ ..]) => (&**name, rest),
                (Text(name), _) => (&**name, &[][..]),
                (Mark(_), _) => continue,
            };
            if matches!(token, Text(_)) { &mut source.strings } else { &mut source.words }.insert(name.into());
            if let Some(&(method, index)) = JUMPS.iter().find(|(method, _)| names_member(name, method)) {
                let receiver = match before {
                    _ if index > 0 || matches!(token, Text(_)) => Receiver::Other,
                    [.., Mark('.'), Word(_), Mark('.')] => Receiver::Other,
                    [.., Word("machine" | "Machine"), Mark('.')] => Receiver::Machine,
                    [.., Word("self" | "this"), Mark('.')] => Receiver::Itself,
                    [.., Mark('.')] => Receiver::Other,
                    _ => Receiver::Itself,
                };
                let (names, is_complete) = written_out(argument(arguments, index));
                source.computes_names |= !is_complete;
                let (line, code) = (lines[at], line_text(at).trim());
                let function = source.functions.last().cloned().unwrap_or_default();
                let jump = |name| Jump { method, name, line, code: code.into(), receiver, function: function.clone() };
                source.jumps.extend(names.into_iter().map(jump));
            } else if let Some(&(_, index)) = SENDS.iter().find(|(method, _)| names_member(name, method)) {
                source.events.extend(written_out(argument(arguments, index)).0);
            } else if names_member(name, "set_value") {
                source.keys.extend(written_out(argument(arguments, 0)).0);
            }
        }
        source
    }

    /// Whether a name appears other than in its own `func` line.
    pub(super) fn mentions(&self, name: &str) -> bool {
        self.words.contains(name) || self.strings.contains(name)
    }
}

/// Whether these end as a C# method begins: with a modifier, and a type of one word.
fn declares_csharp_method(before: &[Token]) -> bool {
    const MODIFIERS: [&str; 8] =
        ["public", "protected", "private", "internal", "static", "virtual", "override", "async"];
    matches!(before, [.., Word(modifier), Word(_)] if MODIFIERS.contains(modifier))
}

/// The tokens of one argument, given all that follow the opening bracket.
fn argument<'a>(tokens: &'a [Token<'a>], index: usize) -> &'a [Token<'a>] {
    let (mut depth, mut start, mut commas) = (0, 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Mark('(' | '[' | '{') => depth += 1,
            Mark(')' | ']' | '}') if depth > 0 => depth -= 1,
            Mark(',' | ')') if depth == 0 && commas == index => return &tokens[start..at],
            Mark(',') if depth == 0 => (start, commas) = (at + 1, commas + 1),
            Mark(')') => break,
            _ => {}
        }
    }
    &[]
}

/// The strings that an argument can be, as in `"A"` or `"A" if near else "B"` or `near ? "A" : "B"`, and whether those are all.
fn written_out(argument: &[Token]) -> (Vec<String>, bool) {
    let (mut names, mut is_complete) = (Vec::new(), true);
    for branch in argument.split(|token| matches!(token, Word("else") | Mark(':'))) {
        match branch {
            [Text(name)] | [Text(name), Word("if"), ..] | [.., Mark('?'), Text(name)] => names.push(name.clone()),
            _ => is_complete = false,
        }
    }
    (names, is_complete)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_however_they_are_written() {
        let cases: [(&str, &[&str], bool); 16] = [
            ("change_state(\"Run\")", &["Run"], false),
            ("machine.push_state(\n\t&'走る', {\"a\": 1}\n)", &["走る"], false),
            ("done.connect(change_state.bind(\"Idle\"))", &["Idle"], false),
            ("change_state(\"A\" if tag == \"x\" else \"B\")", &["A", "B"], false),
            (r#"change_state("Say \"hi\" #1")"#, &["Say \"hi\" #1"], false),
            ("# change_state(\"Old\")\nprint(\"change_state('No')\")", &[], false),
            ("'''\nchange_state(\"Doc\")\n'''", &[], false),
            ("func change_state(next):\n\tmy_change_state(\"Other\")", &[], false),
            (
                "// Don't ChangeState(\"Old\")\nChangeState(\"Run\"); /* it's */ PushState(\"Hit\");",
                &["Run", "Hit"],
                false,
            ),
            ("Machine.ChangeState(a ? \"A\" : b ? \"B\" : \"C\");", &["A", "B", "C"], false),
            ("ChangeState(near ? \"A\" : next);", &["A"], true),
            ("ChangeState($\"Attack{combo}\");", &[], true),
            ("change_state(next)", &[], true),
            ("change_state(\"Attack\" + str(combo))", &[], true),
            ("chosen.connect(change_state)", &[], true),
            ("change_state(\"Unfinished", &[], true),
        ];
        for (code, names, computes_names) in cases {
            let source = Source::read(code);
            assert_eq!(source.jumps.iter().map(|jump| &jump.name).collect::<Vec<_>>(), names, "{code}");
            assert_eq!(source.computes_names, computes_names, "{code}");
        }
    }

    #[test]
    fn a_call_to_another_machine_is_told_apart() {
        let source =
            Source::read("\r\nchange_state('A')\r\n\tenemy.machine.change_state('B')\r\n$Gun.change_state('C')");
        let found: Vec<_> = source.jumps.iter().map(|jump| (jump.line, jump.receiver)).collect();
        assert_eq!(found, [(2, Receiver::Itself), (3, Receiver::Other), (4, Receiver::Other)]);
        assert_eq!(source.jumps[1].code, "enemy.machine.change_state('B')");
    }

    #[test]
    fn events_and_outer_functions_are_listed() {
        let code =
            "func _enter():\n\tsend_event_after(max(1, 2), \"ring\", \"data\")\nclass Inner:\n\tfunc _process(d): pass";
        let source = Source::read(code);
        assert_eq!((source.events, source.functions), (vec!["ring".to_owned()], vec!["_enter".to_owned()]));
        let source = Source::read("public override void _Enter()\n{\n    SendEvent(\"ring\");\n}");
        assert_eq!((source.events, source.functions), (vec!["ring".to_owned()], vec!["_Enter".to_owned()]));
    }
}
