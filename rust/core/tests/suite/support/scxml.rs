//! Writes a random chart as SCXML.

use state_machine_core::{Action, Definition, Expr, Kind, Mode, StateDef};

pub(crate) fn write(definition: &Definition) -> String {
    let root = &definition.root;
    let children: String = root.children.iter().map(state).collect();
    format!("<scxml xmlns=\"http://www.w3.org/2005/07/scxml\"{}>\n{children}</scxml>", list("initial", &root.initial))
}

fn list(name: &str, words: &[String]) -> String {
    if words.is_empty() { String::new() } else { format!(" {name}=\"{}\"", words.join(" ")) }
}

fn condition(guard: &Option<Expr>) -> String {
    guard.as_ref().map_or(String::new(), |guard| format!(" cond=\"{}\"", guard.text))
}

fn state(state: &StateDef) -> String {
    let default =
        format!("<transition{}>{}</transition>", list("target", &state.initial), block(&state.initial_actions));
    let (tag, mut body) = match state.kind {
        Kind::ShallowHistory => return format!("<history id=\"{}\">{default}</history>\n", state.name),
        Kind::DeepHistory => return format!("<history id=\"{}\" type=\"deep\">{default}</history>\n", state.name),
        Kind::Normal if !state.initial.is_empty() => ("state", format!("<initial>{default}</initial>\n")),
        Kind::Normal => ("state", String::new()),
        Kind::Parallel => ("parallel", String::new()),
        Kind::Final => ("final", String::new()),
    };
    body.extend(state.on_entry.iter().map(|actions| format!("<onentry>{}</onentry>\n", block(actions))));
    body.extend(state.on_exit.iter().map(|actions| format!("<onexit>{}</onexit>\n", block(actions))));
    for transition in &state.transitions {
        let kind = if transition.mode == Mode::Internal { " type=\"internal\"" } else { "" };
        let (events, targets) = (list("event", &transition.events), list("target", &transition.targets));
        let (guard, actions) = (condition(&transition.guard), block(&transition.actions));
        body += &format!("<transition{events}{guard}{targets}{kind}>{actions}</transition>\n");
    }
    body.extend(state.children.iter().map(self::state));
    format!("<{tag} id=\"{}\">\n{body}</{tag}>\n", state.name)
}

fn block(actions: &[Action]) -> String {
    actions.iter().map(action).collect()
}

fn action(action: &Action) -> String {
    match action {
        Action::Call { name, .. } => format!("<send target=\"#_parent\" event=\"{name}\"/>"),
        Action::Raise { event, .. } => format!("<raise event=\"{event}\"/>"),
        Action::Send { event, id: None, .. } => format!("<send event=\"{event}\"/>"),
        Action::Send { event, delay, id: Some(id), .. } => {
            format!("<send event=\"{event}\" delay=\"{delay}s\" id=\"{id}\"/>")
        }
        Action::Cancel { id } => format!("<cancel sendid=\"{id}\"/>"),
        Action::Assign { key, value } => format!("<assign location=\"{key}\" expr=\"{}\"/>", value.text),
        Action::Log { label, .. } => format!("<log label=\"{label}\"/>"),
        Action::If(branches) => {
            let branch = |(index, (guard, actions)): (usize, &(Option<Expr>, Vec<Action>))| match (index, guard) {
                (0, _) => format!("<if{}>{}", condition(guard), block(actions)),
                (_, Some(_)) => format!("<elseif{}/>{}", condition(guard), block(actions)),
                (_, None) => format!("<else/>{}", block(actions)),
            };
            branches.iter().enumerate().map(branch).collect::<String>() + "</if>"
        }
    }
}
