//! A chart file's actions as GDScript, with a method for each signal of a state or a transition that had any.

use std::collections::BTreeSet;

use godot::prelude::*;
use rustc_hash::FxHashSet;
use state_machine_core::expression::{Syntax, parse, print};
use state_machine_core::file::{Draft, DraftTransition};
use state_machine_core::{Action, Dialect, StateId};

use crate::board::plain;
use crate::chart::MachineSettings;
use crate::engine::variant;
use crate::expression::{is_engine_function, is_global};

/// The ids are on the blackboard, so that a save holds them.
const CANCELLING: &str = "

func _send_cancellable(key: StringName, seconds: float, event: StringName, data: Variant) -> void:
\tvar ids: Array = machine.blackboard.get_value(key, [])
\tmachine.blackboard.set_value(key, ids + [machine.send_event_after(seconds, event, data)])


func _cancel(key: StringName) -> void:
\tfor id: int in machine.blackboard.get_value(key, []):
\t\tmachine.cancel_event(id)
\tmachine.blackboard.erase_value(key)
";

pub(super) struct ActionScript {
    machine_class: GString,
    agent: Option<Gd<Node>>,
    /// What is sure to be on the blackboard.
    keys: FxHashSet<String>,
    /// The ids that some action cancels.
    cancelled: FxHashSet<String>,
    methods: FxHashSet<String>,
    text: String,
    losses: BTreeSet<String>,
}

fn name(text: &str) -> String {
    print(&Syntax::InternedText(text.into()), Dialect::Native)
}

impl ActionScript {
    pub(super) fn new(
        draft: &mut Draft<'_>,
        machine: &Gd<Node>,
        agent: Option<Gd<Node>>,
        settings: &MachineSettings,
    ) -> Self {
        let (mut keys, mut cancelled, methods, text, losses): (FxHashSet<_>, FxHashSet<_>, _, _, _) =
            Default::default();
        keys.extend(settings.initial_values().iter().flat_map(plain::pairs).map(|(key, _)| key.to_string()));
        keys.extend(draft.data.iter().map(|(key, _)| key.clone()));
        draft.each_action(|action| match action {
            Action::Assign { key, .. } => _ = keys.insert(key.clone()),
            Action::Cancel { id } => _ = cancelled.insert(id.clone()),
            _ => {}
        });
        Self { machine_class: machine.get_class(), agent, keys, cancelled, methods, text, losses }
    }

    /// The script, which is empty if there were no actions, and what it does differently.
    pub(super) fn finish(self) -> (String, Vec<String>) {
        let head = format!(
            "extends Node\n## The actions of the machine above this node. Its states and transitions call them by signals.\n\n\
             var machine: {}:\n\tget:\n\t\treturn get_parent()\n",
            self.machine_class
        );
        let tail = if self.cancelled.is_empty() { "" } else { CANCELLING };
        (if self.text.is_empty() { self.text } else { head + &self.text + tail }, self.losses.into_iter().collect())
    }

    /// The method for each of a state's signals.
    pub(super) fn listen_to_state(&mut self, draft: &Draft<'_>, id: StateId) -> VarDictionary {
        let mut signals = VarDictionary::new();
        for (signal, blocks) in [("entered", &draft[id].on_entry), ("exited", &draft[id].on_exit)] {
            let place = Place { state: Some(draft.reference(id)), has_data: false };
            if let Some(method) = self.method(&format!("{} {signal}", draft[id].name), &place, &blocks.concat()) {
                signals.set(signal, method.as_str());
            }
        }
        signals
    }

    pub(super) fn listen_to_transition(
        &mut self,
        draft: &Draft<'_>,
        source: StateId,
        transition: &DraftTransition,
    ) -> VarDictionary {
        let place = Place { state: (source != StateId::ROOT).then(|| draft.reference(source)), has_data: true };
        let goal = transition.targets.first().map(|&target| format!("to {}", draft[target].name));
        let words =
            format!("{} {} taken", draft[source].name, goal.or(transition.events.first().cloned()).unwrap_or_default());
        self.method(&words, &place, &transition.actions)
            .map(|method| vdict! { "taken" => method.as_str() })
            .unwrap_or_default()
    }

    fn method(&mut self, words: &str, place: &Place, actions: &[Action<String>]) -> Option<String> {
        if actions.is_empty() {
            return None;
        }
        let snake = GString::from(words).to_snake_case().to_string();
        let words: Vec<_> =
            snake.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let wanted = format!("_on_{}", words.join("_"));
        let mut names = [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
        let method = names.find(|name| self.methods.insert(name.clone()))?;
        let parameter = if place.has_data { "_data: Variant" } else { "" };
        self.text += &format!("\n\nfunc {method}({parameter}) -> void:\n");
        self.block(actions, place, 1);
        Some(method)
    }

    fn line(&mut self, level: usize, line: &str) {
        self.text += &format!("{}{line}\n", "\t".repeat(level));
    }

    fn block(&mut self, actions: &[Action<String>], place: &Place, level: usize) {
        if actions.is_empty() {
            self.line(level, "pass");
        }
        for action in actions {
            let Action::If(branches) = action else {
                let statement = self.statement(action, place);
                self.line(level, &statement);
                continue;
            };
            for (index, (test, actions)) in branches.iter().enumerate() {
                let word = if index == 0 { "if" } else { "elif" };
                let opening =
                    test.as_ref().map_or("else:".into(), |test| format!("{word} {}:", self.expression(test, place)));
                self.line(level, &opening);
                self.block(actions, place, level + 1);
            }
        }
    }

    fn statement(&mut self, action: &Action<String>, place: &Place) -> String {
        let or_null = |data: &Option<String>| data.as_ref().map_or("null".into(), |data| self.expression(data, place));
        let more = |data: &Option<String>| {
            data.as_ref().map(|data| format!(", {}", self.expression(data, place))).unwrap_or_default()
        };
        let ids = |id: &str| name(&format!("_sent_{id}"));
        match action {
            Action::Call { name: action, data } => {
                format!("machine.action_requested.emit({}, {})", name(action), or_null(data))
            }
            Action::Assign { key, value } => {
                format!("machine.blackboard.set_value({}, {})", name(key), self.expression(value, place))
            }
            Action::Send { event, data, delay: 0.0, .. } => {
                format!("machine.send_event({}{})", name(event), more(data))
            }
            Action::Send { event, data, delay, id: Some(id) } if self.cancelled.contains(id) => {
                format!("_send_cancellable({}, {delay:?}, {}, {})", ids(id), name(event), or_null(data))
            }
            Action::Send { event, data, delay, .. } => {
                format!("machine.send_event_after({delay:?}, {}{})", name(event), more(data))
            }
            Action::Cancel { id } => format!("_cancel({})", ids(id)),
            Action::Log { label, value } => {
                let label = if label.is_empty() || value.is_none() { label.clone() } else { format!("{label}: ") };
                format!("print({}{})", print(&Syntax::Text(label), Dialect::Native), more(value))
            }
            Action::Raise { event, data } => {
                let statement = format!("machine.send_event({}{})", name(event), more(data));
                self.losses.insert(format!(
                    "\"{event}\" is now sent and not raised, so it waits behind the events that are queued."
                ));
                statement
            }
            Action::If(_) => "pass".into(),
        }
    }

    /// What does not parse is a log's, and is printed as it is.
    fn expression(&self, text: &str, place: &Place) -> String {
        let mut syntax = parse(text, Dialect::Native).unwrap_or(Syntax::Text(text.into()));
        self.qualify(&mut syntax, place);
        print(&syntax, Dialect::Native)
    }

    /// Says where each name is to be found, as a script has no blackboard and no agent in scope.
    fn qualify(&self, syntax: &mut Syntax, place: &Place) {
        if let Syntax::Call(function, arguments) = syntax
            && let ("Named", [Syntax::Text(word), ..]) = (&**function, &**arguments)
        {
            return *syntax = Syntax::Name(format!("machine.blackboard.get_value({})", name(word)));
        }
        syntax.parts_mut().into_iter().for_each(|part| self.qualify(part, place));
        match syntax {
            Syntax::Name(word) => *word = self.variable(word, place),
            Syntax::Call(function, _) if function == "In" => *function = "machine.is_in_state".into(),
            Syntax::Call(function, _) if !is_engine_function(function) => {
                *function = format!("machine.agent.{function}")
            }
            _ => {}
        }
    }

    fn variable(&self, word: &str, place: &Place) -> String {
        let stored = format!("machine.blackboard.get_value({})", name(word));
        match (word, &place.state) {
            _ if self.keys.contains(word) => stored,
            ("self", _) => "machine.agent".into(),
            ("event_name", _) => "str(machine.processed_event)".into(),
            ("event_data", _) if place.has_data => "_data".into(),
            ("event_data" | "time_in_state", Some(state)) => format!("machine.get_state({}).{word}", name(state)),
            _ if self.is_agents(word) => format!("machine.agent.{word}"),
            _ if word == "Input"
                || is_global(&word.into())
                || word.starts_with(char::is_uppercase) && is_engine_function(word) =>
            {
                word.into()
            }
            _ => stored,
        }
    }

    /// In the editor a script has no instance to ask, so its declarations are read.
    fn is_agents(&self, word: &str) -> bool {
        let Some(agent) = &self.agent else { return false };
        let declares = |script: Gd<godot::classes::Script>| {
            script.get_script_constant_map().contains_key(word)
                || script.get_script_property_list().iter_shared().any(|it| it.get_or_nil("name").to_string() == word)
        };
        variant::member(&agent.to_variant(), &word.into()).is_some()
            || std::iter::successors(agent.get_script(), |script| script.get_base_script()).any(declares)
    }
}

/// Where an action was.
struct Place {
    /// Its state, or its transition's source.
    state: Option<String>,
    /// Its signal comes with the event's data.
    has_data: bool,
}
