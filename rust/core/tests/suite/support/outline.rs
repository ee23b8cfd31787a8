//! A definition as a few lines of text, for comparing with what a file should say.

use state_machine_core::{Action, Definition, Expr, StateDef};

pub(crate) fn outline(definition: &Definition) -> String {
    let mut lines: Vec<_> =
        definition.data.iter().map(|data| format!("data {}{}", data.key, value(&data.value))).collect();
    state(&definition.root, "", &mut lines);
    lines.join("\n") + "\n"
}

fn value(expression: &Option<Expr>) -> String {
    expression.as_ref().map_or(String::new(), |expression| format!(" `{}`@{}", expression.text, expression.line))
}

fn state(state: &StateDef, indent: &str, lines: &mut Vec<String>) {
    lines.push(format!("{indent}{:?} {}@{}", state.kind, state.name, state.line));
    let mut add = |line: String| lines.push(format!("{indent}  {line}"));
    if !state.initial.is_empty() {
        add(format!("initial {} {}", state.initial.join(" "), block(&state.initial_actions)));
    }
    state.deferred.iter().for_each(|event| add(format!("defer {event}")));
    state.on_entry.iter().for_each(|actions| add(format!("enter {}", block(actions))));
    state.on_exit.iter().for_each(|actions| add(format!("exit {}", block(actions))));
    for route in &state.transitions {
        let (events, targets, guard) = (route.events.join(" "), route.targets.join(" "), value(&route.guard));
        add(format!(
            "on({events}){guard} {}s {:?} to({targets})@{} {}",
            route.delay,
            route.mode,
            route.line,
            block(&route.actions)
        ));
    }
    state.children.iter().for_each(|child| self::state(child, &format!("{indent}  "), lines));
}

fn block(actions: &[Action]) -> String {
    let action = |action: &Action| match action {
        Action::Call { name, data } => format!("call {name}{}", value(data)),
        Action::Raise { event, data } => format!("raise {event}{}", value(data)),
        Action::Send { event, data, delay, id } => format!("send {event}{} {delay}s {id:?}", value(data)),
        Action::Cancel { id } => format!("cancel {id}"),
        Action::Assign { key, value: stored } => format!("set {key}{}", value(&Some(stored.clone()))),
        Action::Log { label, value: printed } => format!("log {label}{}", value(printed)),
        Action::If(branches) => branches
            .iter()
            .map(|(guard, actions)| format!("case{} {}", value(guard), block(actions)))
            .collect::<Vec<_>>()
            .join(" "),
    };
    format!("[{}]", actions.iter().map(action).collect::<Vec<_>>().join("; "))
}
