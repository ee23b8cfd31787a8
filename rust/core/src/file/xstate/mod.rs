//! The config of an XState 5 machine, saved as JSON.
//!
//! It is read into the native dialect. What has no counterpart there is left to [`StateExtras::follows_xstate`].

mod named;
mod transitions;
mod tree;

use super::Source;
use super::json_value::{Json, pairs, quoted};
use crate::{Definition, Expr, Extras, Kind, StateDef, StateExtras, StateId, TransitionDef, limits};
use tree::{MACHINE, Tree};

/// Keys that only one of the two kinds of JSON chart has.
const XSTATE_ONLY: &[&str] = &["id", "type", "context", "on", "after", "always", "entry", "exit", "onDone", "invoke"];
const OURS_ONLY: &[&str] = &["data", "kind", "on_enter", "on_exit", "deferred_events", "transitions"];
/// A target repeats the names of its path, so a small file could otherwise ask for any amount of memory.
const REPEATED_BYTES: usize = 8 * limits::FILE_BYTES;
/// About how much more room an action takes than its shortest text.
const ACTION_GROWTH: usize = 32;

/// Whether JSON is XState's. Ours has a number for its version, and XState's always says where it starts.
pub(super) fn is_machine(chart: Json<'_>) -> bool {
    fn uses(state: &[(String, Json<'_>)], keys: &[&str], level: usize) -> bool {
        let inside = |states| pairs(states).into_iter().any(|(_, child)| uses(&pairs(child), keys, level + 1));
        (state.iter())
            .any(|(key, value)| keys.contains(&&**key) || key == "states" && level < limits::DEPTH && inside(value))
    }
    let top = pairs(chart);
    let value = |wanted| top.iter().find(|(key, _)| key == wanted).map(|(_, value)| value.get());
    value("version").is_none_or(|version| version.parse::<f64>().is_err())
        && value("states").is_some()
        && (uses(&top, XSTATE_ONLY, 0) || value("initial").is_some() && !uses(&top, OURS_ONLY, 0))
}

pub(super) fn read<'a>(source: &mut Source<'a>, chart: Json<'a>, definition: &mut Definition, extras: &mut Extras) {
    let Some(tree) = Tree::read(source, chart) else { return };
    definition.data = source.variables(&tree[MACHINE].object, "context");
    definition.root = Reader { source, tree: &tree, repeated: 0 }.machine();
    transitions::computed_delays(&mut definition.root, &mut 0, extras);
    extras.states.insert(StateId::ROOT, StateExtras { follows_xstate: true, ..StateExtras::default() });
}

struct Reader<'r, 'a> {
    source: &'r mut Source<'a>,
    tree: &'r Tree<'a>,
    repeated: usize,
}

impl Reader<'_, '_> {
    /// Our machine is no state: it has no regions, and no actions on entry or exit.
    fn machine(&mut self) -> StateDef {
        let mut machine = self.state(MACHINE);
        let line = machine.line;
        if machine.kind == Kind::Parallel {
            let end = self.completion(MACHINE).map(|text| {
                let name = self.tree.free_name("Done");
                let ending =
                    TransitionDef { guard: Some(Expr { text, line }), line, ..TransitionDef::to(format!("/{name}")) };
                machine.transitions.insert(0, ending.reenter());
                StateDef { kind: Kind::Final, line, ..StateDef::new(name) }
            });
            return StateDef { line, ..StateDef::default() }.children([machine].into_iter().chain(end));
        }
        machine.initial_actions.splice(0..0, std::mem::take(&mut machine.on_entry).concat());
        let on_exit = std::mem::take(&mut machine.on_exit);
        for end in machine.children.iter_mut().filter(|child| child.kind == Kind::Final) {
            if self.may_repeat(MACHINE, self.tree.bytes_of_actions) {
                end.on_exit.extend_from_slice(&on_exit);
            }
        }
        machine
    }

    /// A guard that holds once a state has finished, if it can.
    fn completion(&mut self, index: usize) -> Option<String> {
        let tree = self.tree;
        let parts: Vec<_> = match tree[index].kind {
            Kind::Final => return Some(format!("In({})", quoted(&self.path(index)))),
            Kind::Parallel => tree.substates(index).map(|region| self.completion(region)).collect::<Option<_>>()?,
            _ => {
                let ends = tree.substates(index).filter(|&child| tree[child].kind == Kind::Final);
                ends.filter_map(|end| self.completion(end)).collect()
            }
        };
        match parts.len() {
            0 | 1 => parts.into_iter().next(),
            _ if tree[index].kind == Kind::Parallel => Some(parts.join(" and ")),
            _ => Some(format!("({})", parts.join(" or "))),
        }
    }

    fn state(&mut self, index: usize) -> StateDef {
        let node = &self.tree[index];
        let mut state = StateDef { kind: node.kind, line: node.line, ..StateDef::new(&*node.name) };
        if node.kind.is_history() {
            self.lead_history(index, &mut state);
            return state;
        }
        state.initial.extend(node.initial.map(|child| self.path(child)));
        state.initial_actions = self.actions(node.initial_actions);
        let (mut entry, mut exit) = (self.actions(node.object.get("entry")), self.actions(node.object.get("exit")));
        state.transitions = self.transitions(index, &mut entry, &mut exit);
        state.on_entry.extend((!entry.is_empty()).then_some(entry));
        state.on_exit.extend((!exit.is_empty()).then_some(exit));
        state.children = node.children.iter().map(|&child| self.state(child)).collect();
        state
    }

    /// With no target, a history state starts its parent afresh.
    fn lead_history(&mut self, index: usize, state: &mut StateDef) {
        let (tree, parent) = (self.tree, self.tree[index].parent);
        let mut targets = self.targets(tree[index].object.get("target"), |target| tree.find(parent, target));
        if let Some(initial) = tree[parent].initial.filter(|&it| targets.is_empty() && !tree[it].kind.is_history()) {
            targets.push(initial);
            let actions =
                tree[parent].initial_actions.filter(|it| self.may_repeat(index, ACTION_GROWTH * it.get().len()));
            state.initial_actions = self.actions(actions);
        }
        state.initial = targets.into_iter().map(|target| self.path(target)).collect();
    }

    /// The name of a state that means the same from anywhere.
    fn path(&mut self, index: usize) -> String {
        if self.may_repeat(index, self.tree[index].path_bytes) { self.tree.path(index) } else { "/".into() }
    }

    fn may_repeat(&mut self, index: usize, bytes: usize) -> bool {
        if self.repeated <= REPEATED_BYTES && self.repeated + bytes > REPEATED_BYTES {
            let message = format!(
                "written out in full, the machine is past the limit of {} MiB. Shorten its names, or split it.",
                REPEATED_BYTES >> 20
            );
            self.source.report(self.tree[index].line, message);
        }
        self.repeated = self.repeated.saturating_add(bytes);
        self.repeated <= REPEATED_BYTES
    }
}
