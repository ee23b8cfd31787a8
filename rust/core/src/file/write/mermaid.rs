//! Drawing a draft as a Mermaid state diagram.

use super::draft::{Block, Draft, DraftTransition};
use crate::{Action, Kind, Mode, StateId};

/// Mermaid has no escapes but character codes, and reads its labels as Markdown and HTML.
fn escaped(text: &str) -> String {
    let letters: Vec<_> = text.chars().collect();
    let is_wordy = |index: usize| letters.get(index).is_some_and(|letter| letter.is_alphanumeric());
    let escape = |(index, &letter): (usize, &char)| {
        let is_plain = match letter {
            '_' => index > 0 && is_wordy(index - 1) && is_wordy(index + 1),
            // A line that has `direction LR` anywhere in it is taken for that command.
            ' ' => {
                index > 0
                    && !letters[index.saturating_sub(9)..index]
                        .iter()
                        .collect::<String>()
                        .eq_ignore_ascii_case("direction")
            }
            '.' => index > 0 && is_wordy(index + 1),
            '[' => letters.get(index + 1) != Some(&'['),
            '(' => index == 0 || letters[index - 1] != ']',
            _ => letter.is_alphanumeric() || ",/)]=?'".contains(letter),
        };
        if is_plain { letter.to_string() } else { format!("#{};", u32::from(letter)) }
    };
    letters.iter().enumerate().map(escape).collect()
}

pub(super) fn print(draft: &mut Draft<'_>) -> String {
    if !draft.data.is_empty() {
        let keys: Vec<_> = draft.data.iter().map(|(key, _)| format!("\"{key}\"")).collect();
        draft.lose(format!("The first values of {} are not drawn.", keys.join(", ")));
    }
    let mut lines = vec![String::from("stateDiagram-v2")];
    // What is left of a comment could otherwise be read as a command.
    let comment = |loss: &String| {
        format!("  %% {}", loss.replace(char::is_control, " ").replace('%', "% ").replace("direction ", "direction: "))
    };
    lines.extend(draft.losses.iter().map(comment));
    inside(draft, StateId::ROOT, 1, &mut lines);
    if !draft[StateId::ROOT].transitions.is_empty() || !draft[StateId::ROOT].initial_actions.is_empty() {
        lines.push("  state \"Any state\" as s0".into());
    }
    // An arrow written inside a state would pull both of its ends into that state.
    for id in draft.chart.states() {
        let (state, from) = (&draft[id], id.0);
        for transition in &state.transitions {
            let label = Some(escaped(&label(draft, transition)))
                .filter(|it| !it.is_empty())
                .map(|it| format!(" : {it}"))
                .unwrap_or_default();
            let targets = transition.targets.iter().filter(|&&to| has_arrow(draft, id, to));
            lines.extend(targets.map(|to| format!("  s{from} --> s{}{label}", to.0)));
        }
        let parent = draft.chart[id].parent;
        let starts_all = || state.initial.iter().copied().eq(draft.chart.substates(parent));
        if state.kind.is_history() && !(draft[parent].kind == Kind::Parallel && starts_all()) {
            lines.extend(state.initial.iter().map(|to| format!("  s{from} --> s{} : at first", to.0)));
        }
        let details: Vec<_> = details(draft, id).iter().map(|detail| escaped(detail)).collect();
        match state.children.is_empty() || id == StateId::ROOT {
            true => lines.extend(details.iter().map(|detail| format!("  s{from} : {detail}"))),
            false if details.is_empty() => {}
            false => lines.push(format!(
                "  note right of s{from}\n    {}\n  end note",
                details.join("\n    ").replace("end note", "end#32;note")
            )),
        }
    }
    lines.join("\n") + "\n"
}

/// Mermaid hides an arrow between a state and one inside it.
fn has_arrow(draft: &Draft<'_>, from: StateId, to: StateId) -> bool {
    from == StateId::ROOT || !draft.chart.contains(from, to) && !draft.chart.contains(to, from)
}

fn inside(draft: &Draft<'_>, id: StateId, level: usize, lines: &mut Vec<String>) {
    let (state, indent) = (&draft[id], "  ".repeat(level));
    for (index, &child) in state.children.iter().enumerate() {
        if state.kind == Kind::Parallel && index > 0 {
            lines.push(format!("{indent}--"));
        }
        let mark = match draft[child].kind {
            Kind::ShallowHistory => " (H)",
            Kind::DeepHistory => " (H*)",
            _ => "",
        };
        let title = format!("{indent}state \"{}\" as s{}", escaped(&format!("{}{mark}", draft[child].name)), child.0);
        if draft[child].children.is_empty() {
            lines.push(title);
        } else {
            lines.push(title + " {");
            inside(draft, child, level + 1, lines);
            lines.push(format!("{indent}}}"));
        }
        let starts: Vec<_> = state.initial.iter().filter(|&&start| draft.chart.covers(child, start)).collect();
        match starts[..] {
            [] => {}
            [&only] if only == child => lines.push(format!("{indent}[*] --> s{}", child.0)),
            _ => {
                let names: Vec<_> = starts.iter().map(|&&start| &*draft[start].name).collect();
                lines.push(format!("{indent}[*] --> s{} : in {}", child.0, escaped(&names.join(", "))));
            }
        }
        lines.extend((draft[child].kind == Kind::Final).then(|| format!("{indent}s{} --> [*]", child.0)));
    }
}

/// What a state does that is no arrow.
fn details(draft: &Draft<'_>, id: StateId) -> Vec<String> {
    let state = &draft[id];
    let blocks = [
        ("entry", state.on_entry.concat()),
        ("start", state.initial_actions.clone()),
        ("exit", state.on_exit.concat()),
    ];
    let blocks = blocks
        .into_iter()
        .filter(|(_, block)| !block.is_empty())
        .map(|(when, block)| format!("{when} / {}", actions(&block)));
    let ending = if state.extras.finish_with_animation { " to the end" } else { "" };
    let animation =
        Some(&state.extras.animation).filter(|name| !name.is_empty()).map(|name| format!("play {name}{ending}"));
    let deferred = state.deferred.iter().map(|event| format!("{event} / defer"));
    let in_words = |transition: &DraftTransition| {
        let nested = transition.targets.iter().filter(|&&to| !has_arrow(draft, id, to));
        let goals: String = nested.map(|&to| format!(" → {}", draft[to].name)).collect();
        (transition.targets.is_empty() || !goals.is_empty()).then(|| label(draft, transition) + &goals)
    };
    let staying = state.transitions.iter().filter_map(in_words).filter(|words| !words.is_empty());
    animation.into_iter().chain(blocks).chain(deferred).chain(staying).collect()
}

/// `event after 2 s [guard] / actions (the rest)`
fn label(draft: &Draft<'_>, transition: &DraftTransition) -> String {
    let (extras, source) = (&transition.extras, draft.chart[transition.origin].source);
    let number = |word: &str, plain: f64, computed: &Option<String>, unit: &str| {
        computed.clone().or((plain > 0.0).then(|| plain.to_string())).map(|amount| format!("{word} {amount}{unit}"))
    };
    let rest = [
        number("priority", extras.priority, &extras.priority_expression, ""),
        number("cooldown", extras.cooldown, &extras.cooldown_expression, " s"),
        number("weight", extras.weight, &extras.weight_expression, ""),
        extras.force.then(|| "forced".into()),
        (!extras.enabled).then(|| "disabled".into()),
        (transition.mode == Mode::Reenter && !draft.leads_away(source, transition)).then(|| "reenter".into()),
    ];
    let rest = rest.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let parts = [
        (!transition.events.is_empty()).then(|| transition.events.join(", ")),
        number("after", transition.delay, &extras.delay_expression, " s"),
        transition.guard.as_ref().map(|guard| format!("[{guard}]")),
        (!transition.actions.is_empty()).then(|| format!("/ {}", actions(&transition.actions))),
        (!rest.is_empty()).then(|| format!("({rest})")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn actions(block: &Block) -> String {
    let with = |data: &Option<String>| data.as_ref().map(|data| format!("({data})")).unwrap_or_default();
    let action = |action: &Action<String>| match action {
        Action::Call { name, data } => format!("{name}{}", with(data)),
        Action::Raise { event, data } => format!("raise {event}{}", with(data)),
        Action::Send { event, data, delay, .. } if *delay > 0.0 => {
            format!("send {event}{} after {delay} s", with(data))
        }
        Action::Send { event, data, .. } => format!("send {event}{}", with(data)),
        Action::Cancel { id } => format!("cancel {id}"),
        Action::Assign { key, value } => format!("{key} = {value}"),
        Action::Log { label, value } => format!("log {label}{}", with(value)),
        Action::If(branches) => {
            let branch = |(test, block): &(Option<String>, Block)| {
                format!("{}({})", test.as_ref().map(|test| format!("if {test} ")).unwrap_or_default(), actions(block))
            };
            branches.iter().map(branch).collect::<Vec<_>>().join(" else ")
        }
    };
    block.iter().map(action).collect::<Vec<_>>().join(", ")
}
