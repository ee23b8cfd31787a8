//! A chart that can be changed, on its way into a file.

#![allow(missing_docs, reason = "the fields are named after a chart's")]

use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Surroundings;
use super::names::Naming;
use crate::expression::translate::{Translator, Type};
use crate::expression::{Chain, Syntax, parse, print};
use crate::{Action, Chart, Dialect, ExprId, Kind, Mode, Role, StateExtras, StateId, TransitionExtras, TransitionId};

pub(super) type Block = Vec<Action<String>>;

/// States keep the ids that they have in the chart. Expressions are text in the draft's own dialect.
pub struct Draft<'c> {
    pub(super) chart: &'c Chart,
    pub(super) dialect: Dialect,
    pub(super) states: Vec<DraftState>,
    pub data: Vec<(String, Option<String>)>,
    pub losses: Vec<String>,
    listed: FxHashSet<String>,
    shared_names: FxHashSet<String>,
}

#[derive(Default)]
pub struct DraftState {
    pub name: String,
    pub kind: Kind,
    pub children: Vec<StateId>,
    pub initial: Vec<StateId>,
    pub initial_actions: Block,
    pub on_entry: Vec<Block>,
    pub on_exit: Vec<Block>,
    pub deferred: Vec<String>,
    pub transitions: Vec<DraftTransition>,
    pub extras: StateExtras,
}

#[derive(Clone)]
pub struct DraftTransition {
    /// The chart's transition that it was made from.
    pub origin: TransitionId,
    pub events: Vec<String>,
    pub targets: Vec<StateId>,
    pub guard: Option<String>,
    pub delay: f64,
    pub mode: Mode,
    pub actions: Block,
    pub extras: TransitionExtras<String>,
}

impl Index<StateId> for Draft<'_> {
    type Output = DraftState;

    fn index(&self, id: StateId) -> &DraftState {
        &self.states[id.index()]
    }
}

impl IndexMut<StateId> for Draft<'_> {
    fn index_mut(&mut self, id: StateId) -> &mut DraftState {
        &mut self.states[id.index()]
    }
}

impl DraftTransition {
    pub(super) fn waits(&self) -> bool {
        self.delay > 0.0 || self.extras.delay_expression.is_some()
    }

    /// Whether some event, or the lack of one, sets off both.
    pub(super) fn competes_with(&self, other: &Self) -> bool {
        let overlap = |a: &String| other.events.iter().any(|b| takes(a, stem(b)) || takes(b, stem(a)));
        self.events.is_empty() && other.events.is_empty() || self.events.iter().any(overlap)
    }
}

/// What every event that a transition's event matches begins with.
pub(super) fn stem(written: &str) -> &str {
    if written == "*" { "" } else { written.strip_suffix(".*").or(written.strip_suffix('.')).unwrap_or(written) }
}

/// Whether a transition on `written` takes an event, by the standard's rule.
pub(super) fn takes(written: &str, event: &str) -> bool {
    stem(written).is_empty()
        || event.strip_prefix(stem(written)).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Calls `visit` with every action of a block, at any depth.
pub(super) fn each_action(block: &mut Block, visit: &mut impl FnMut(&mut Action<String>)) {
    for action in block {
        visit(action);
        if let Action::If(branches) = action {
            branches.iter_mut().for_each(|(_, block)| each_action(block, visit));
        }
    }
}

impl<'c> Draft<'c> {
    pub(super) fn new(chart: &'c Chart, naming: Naming, dialect: Dialect, surroundings: &Surroundings) -> Self {
        let states = naming.names(chart).into_iter().map(|name| DraftState { name, ..DraftState::default() }).collect();
        let (data, losses, listed, shared_names) = Default::default();
        let mut draft = Self { chart, dialect, states, data, losses, listed, shared_names };
        surroundings.losses.iter().for_each(|loss| draft.lose(loss.clone()));
        let mut seen = FxHashSet::default();
        for id in chart.states() {
            let name = draft[id].name.clone();
            if chart[id].name != name {
                draft.lose_in(id, format!("is now called \"{name}\", as {}.", naming.rule()));
            }
            draft.shared_names.extend(seen.replace(name));
        }
        let texts = draft.translate(surroundings, naming);
        let text = |id: &ExprId| texts[id.index()].clone();
        let block = |actions: &[Action<ExprId>]| copy_block(actions, &text);
        let blocks = |blocks: &[Box<[_]>]| blocks.iter().filter(|it| !it.is_empty()).map(|it| block(it)).collect();
        for id in chart.states() {
            let (from, to) = (&chart[id], &mut draft[id]);
            (to.kind, to.children) = (from.kind, from.children.clone());
            if from.kind != Kind::Parallel {
                (to.initial, to.initial_actions) = (from.initial.clone(), block(&from.initial_actions));
            }
            if id != StateId::ROOT && !from.kind.is_history() {
                (to.on_entry, to.on_exit) = (blocks(&from.on_entry), blocks(&from.on_exit));
                to.deferred = from.deferred.iter().map(ToString::to_string).collect();
                to.extras = chart.state_extras(id).cloned().unwrap_or_default();
            }
        }
        for origin in chart.transitions() {
            let (from, extras) = (&chart[origin], chart[origin].extras());
            let TransitionExtras { enabled, force, priority, cooldown, weight, .. } = *extras;
            let is_coded = surroundings.coded_guards.contains(&origin);
            if is_coded {
                draft.lose_on(origin, "has a guard in code, which no file can hold. It is written as disabled.");
            }
            draft[from.source].transitions.push(DraftTransition {
                origin,
                events: from.events.iter().map(ToString::to_string).collect(),
                targets: from.targets.clone(),
                guard: from.guard.as_ref().map(text),
                delay: from.delay.seconds(),
                mode: from.mode,
                actions: block(&from.actions),
                extras: TransitionExtras {
                    enabled: enabled && !is_coded,
                    force,
                    priority,
                    cooldown,
                    weight,
                    delay_expression: extras.delay_expression.as_ref().map(text),
                    cooldown_expression: extras.cooldown_expression.as_ref().map(text),
                    priority_expression: extras.priority_expression.as_ref().map(text),
                    weight_expression: extras.weight_expression.as_ref().map(text),
                },
            });
        }
        let given: FxHashSet<_> = surroundings.values.iter().map(|(key, _)| key).collect();
        let own = chart.data().iter().filter(|(key, _)| !given.contains(key));
        draft.data.extend(surroundings.values.iter().map(|(key, value)| (key.clone(), Some(value.clone()))));
        draft.data.extend(own.map(|(key, value)| (key.clone(), value.as_ref().map(text))));
        draft
    }

    /// The text of each of the chart's expressions. One that needs no change is kept as it was written.
    fn translate(&mut self, surroundings: &Surroundings, naming: Naming) -> Vec<String> {
        let (chart, from) = (self.chart, self.chart.dialect());
        let type_of = |text: &str| parse(text, from).map_or(Type::Unknown, |value| Type::of_literal(&value));
        let own = chart.data().iter().map(|(key, value)| (&**key, value.map_or("", |id| &chart[id].source.text)));
        let given = surroundings.values.iter().map(|(key, value)| (&**key, &**value));
        let types: FxHashMap<_, _> = own.chain(given).map(|(key, value)| (key, type_of(value))).collect();
        let declared = |name: &str| types.get(name).copied();
        // A node's actions become a script, which can only name a state as the machine would.
        let is_renamed = naming == Naming::Nodes || chart.states().any(|id| chart[id].name != self[id].name);
        let mut texts = Vec::new();
        for expression in chart.expressions() {
            let written = &expression.source.text;
            let Ok(original) = parse(written, from) else {
                texts.push(written.clone());
                continue;
            };
            let mut syntax = original.clone();
            if is_renamed || from != self.dialect {
                self.rename_states(&mut syntax, expression.state);
            }
            if from != self.dialect {
                let is_engine_function = surroundings.is_engine_function;
                let mut translator = Translator { from, declared: &declared, is_engine_function, doubtful: Vec::new() };
                syntax = translator.translate(&syntax, expression.role == Role::Condition);
                let language = if from == Dialect::Native { "ECMAScript" } else { "Godot" };
                for part in translator.doubtful {
                    self.lose_in(
                        expression.state,
                        format!("uses `{part}`, which may mean something else in {language}. Check it."),
                    );
                }
            }
            texts.push(if from == self.dialect && syntax == original {
                written.clone()
            } else {
                print(&syntax, self.dialect)
            });
        }
        texts
    }

    fn rename_states(&self, syntax: &mut Syntax, from: StateId) {
        if let Syntax::Call(function, arguments) = syntax
            && let ("In", [Syntax::Text(name) | Syntax::InternedText(name)]) = (&**function, &mut **arguments)
            && let Some(state) = self.chart.lookup(from, name)
        {
            *name = self.reference(state);
        }
        syntax.parts_mut().into_iter().for_each(|part| self.rename_states(part, from));
    }

    /// A name for a state that means it from anywhere.
    pub fn reference(&self, state: StateId) -> String {
        if !self.shared_names.contains(&self[state].name) {
            return self[state].name.clone();
        }
        let upwards: Vec<_> =
            std::iter::once(state).chain(self.chart.ancestors(state)).map(|id| &*self[id].name).collect();
        upwards.into_iter().rev().collect::<Vec<_>>().join("/")
    }

    pub(super) fn is_in(&self, state: StateId) -> Syntax {
        Syntax::Call("In".into(), vec![Syntax::Text(self.reference(state))])
    }

    /// Has a transition fire only if `condition` holds too.
    pub(super) fn require(&self, transition: &mut DraftTransition, condition: Syntax) {
        let mut all = vec![condition];
        match transition
            .guard
            .take()
            .map(|guard| parse(&guard, self.dialect).unwrap_or(Syntax::Name(format!("({guard})"))))
        {
            Some(Syntax::Chain(Chain::And, more)) => all.extend(more),
            guard => all.extend(guard),
        }
        transition.guard = Some(print(&joined(Chain::And, all), self.dialect));
    }

    /// Puts what `replace` makes of each transition in its place. It is given the source too.
    pub(super) fn rewrite(
        &mut self,
        mut replace: impl FnMut(&mut Self, StateId, DraftTransition) -> Vec<DraftTransition>,
    ) {
        for state in self.chart.states() {
            let old = std::mem::take(&mut self[state].transitions);
            self[state].transitions = old.into_iter().flat_map(|transition| replace(self, state, transition)).collect();
        }
    }

    pub fn each_action(&mut self, mut visit: impl FnMut(&mut Action<String>)) {
        for state in &mut self.states {
            let transitions = state.transitions.iter_mut().map(|transition| &mut transition.actions);
            let blocks = state.on_entry.iter_mut().chain(&mut state.on_exit).chain([&mut state.initial_actions]);
            blocks.chain(transitions).for_each(|block| each_action(block, &mut visit));
        }
    }

    /// Takes out a history state that never records anything, and has what led to it lead to its default.
    pub(super) fn dissolve_history(&mut self, history: StateId) {
        let (default, parent) = (std::mem::take(&mut self[history].initial), self.chart[history].parent);
        self[parent].children.retain(|&child| child != history);
        for state in &mut self.states {
            for targets in state.transitions.iter_mut().map(|it| &mut it.targets).chain([&mut state.initial]) {
                if let Some(place) = targets.iter().position(|&target| target == history) {
                    targets.splice(place..=place, default.iter().copied());
                }
            }
        }
        self.lose_in(history, "is left out, as it has nothing to remember. What led to it leads to its default.");
    }

    /// The state that covers all that a target may stand for.
    pub(super) fn extent(&self, target: StateId) -> StateId {
        if self.chart[target].kind.is_history() { self.chart[target].parent } else { target }
    }

    /// Whether no target can be active while the source is.
    pub(super) fn leads_away(&self, source: StateId, transition: &DraftTransition) -> bool {
        transition.targets.iter().all(|&target| !self.chart.can_coexist(source, self.extent(target)))
    }

    /// Whether a state can finish with no help from code.
    pub(super) fn can_finish(&self, state: StateId) -> bool {
        let (chart, is_final) = (self.chart, |child: StateId| self.chart[child].kind == Kind::Final);
        state != StateId::ROOT
            && match chart[state].kind {
                Kind::Parallel => {
                    !chart[state].is_atomic() && chart.substates(state).all(|it| is_final(it) || self.can_finish(it))
                }
                _ => chart.substates(state).any(is_final),
            }
    }

    /// Whether a parallel state may finish because a parallel region does, of which the standard takes no notice.
    pub(super) fn finishes_from_afar(&self, state: StateId) -> bool {
        let is_parallel = |state: StateId| self.chart[state].kind == Kind::Parallel;
        is_parallel(state) && self.chart.substates(state).any(is_parallel)
    }

    /// Whether a state could be left and entered anew while the news that it finished is still waiting.
    /// Natively that news is then dropped, and by the standard it is not.
    pub(super) fn may_outrun_done(&self, state: StateId, raised: &[String]) -> bool {
        let chart = self.chart;
        chart.transitions().map(|id| &chart[id]).any(|it| {
            let hears = |written: &str| {
                raised.iter().any(|event| takes(written, event))
                    || stem(written).is_empty()
                    || it.source != state && written.contains("done")
            };
            let holds_it = |outer: StateId| {
                chart[outer].kind != Kind::Parallel && it.targets.iter().all(|&target| chart.contains(outer, target))
            };
            (it.is_automatic() && !it.waits || it.events.iter().any(|written| hears(written)))
                && it.targets.iter().any(|&target| chart.can_coexist(self.extent(target), state))
                && !chart.ancestors(it.source).take_while(|&outer| chart.covers(state, outer)).any(holds_it)
        })
    }

    pub(super) fn raised_events(&mut self) -> Vec<String> {
        let mut raised = Vec::new();
        self.each_action(|action| {
            raised.extend(if let Action::Raise { event, .. } = action { Some(event.clone()) } else { None })
        });
        raised.sort();
        raised.dedup();
        raised
    }

    pub fn lose(&mut self, loss: String) {
        if self.listed.insert(loss.clone()) {
            self.losses.push(loss);
        }
    }

    /// Lists a loss, which is the rest of a sentence about a state.
    pub fn lose_in(&mut self, state: StateId, what: impl AsRef<str>) {
        let subject = if state == StateId::ROOT { "The machine".into() } else { self.quoted(state) };
        self.lose(format!("{subject} {}", what.as_ref()));
    }

    /// The same, about a transition.
    pub fn lose_on(&mut self, id: TransitionId, what: impl AsRef<str>) {
        let transition = &self.chart[id];
        let from = if transition.source == StateId::ROOT { "any state".into() } else { self.quoted(transition.source) };
        let to = transition.targets.first().map(|&target| format!(" to {}", self.quoted(target))).unwrap_or_default();
        let on = transition.events.first().map(|event| format!(" on \"{event}\"")).unwrap_or_default();
        self.lose(format!("The transition from {from}{to}{on} {}", what.as_ref()));
    }

    pub(super) fn quoted(&self, state: StateId) -> String {
        format!("\"{}\"", self.chart.label(state))
    }
}

/// One condition stands alone.
pub(super) fn joined(chain: Chain, mut conditions: Vec<Syntax>) -> Syntax {
    if conditions.len() == 1 { conditions.remove(0) } else { Syntax::Chain(chain, conditions) }
}

fn copy_block(actions: &[Action<ExprId>], text: &impl Fn(&ExprId) -> String) -> Block {
    let optional = |id: &Option<ExprId>| id.as_ref().map(text);
    let copy = |action: &Action<ExprId>| match action {
        Action::Call { name, data } => Action::Call { name: name.clone(), data: optional(data) },
        Action::Raise { event, data } => Action::Raise { event: event.clone(), data: optional(data) },
        Action::Send { event, data, delay, id } => {
            Action::Send { event: event.clone(), data: optional(data), delay: *delay, id: id.clone() }
        }
        Action::Cancel { id } => Action::Cancel { id: id.clone() },
        Action::Assign { key, value } => Action::Assign { key: key.clone(), value: text(value) },
        Action::Log { label, value } => Action::Log { label: label.clone(), value: optional(value) },
        Action::If(branches) => {
            Action::If(branches.iter().map(|(test, block)| (optional(test), copy_block(block, text))).collect())
        }
    };
    actions.iter().map(copy).collect()
}
