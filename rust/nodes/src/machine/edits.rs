//! Following changes to a machine's nodes while it runs.
//!
//! A change only marks the chart as outdated. It is read again before the next request or tick, so that a node can be
//! added and then configured, and many changes cost one compilation. Only [`removals`](super::removals) can't wait.

use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::{Pause, StateId, TransitionId};

use super::registry::Membership;
use super::runtime::RunningChart;
use super::{MachineHost, Runtime};
use crate::chart::{Finding, Scan, Severity, scan, wrong_agent_errors};
use crate::engine::report;

/// What has happened to the nodes since the chart was read from them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edit {
    None,
    /// Some node's children have changed, though perhaps only a timer or a sprite among them.
    Suspected,
    Outdated,
    /// An active state is being removed.
    Urgent,
}

impl Runtime {
    /// Whether names may now mean other states than the chart says.
    #[inline]
    pub(super) fn is_outdated(&self) -> bool {
        self.edit.get() >= Edit::Outdated
    }

    /// From a hook, it also has the interpreter stop at `pause`, so that the rest of its work is done on the new chart.
    pub(super) fn note_edit(self: &Rc<Self>, edit: Edit, pause: Pause) {
        self.defer(|host| {
            self.edit.set(self.edit.get().max(edit));
            self.has_pending.set(true);
            if edit >= Edit::Outdated {
                host.core().set_holding(true);
                host.core().pause(pause);
            }
        });
    }

    /// Reads the nodes again, and carries the machine over to their chart.
    pub(super) fn apply_edits(self: &Rc<Self>) {
        if self.edit.get() == Edit::None {
            return;
        }
        if self.chart.try_borrow_mut().is_err() {
            // A question about this machine has led, by way of another, to a request of it.
            return self.has_pending.set(true);
        }
        let Some((chart, left)) = self.with_host(|host| host.move_to_new_chart()) else {
            return self.with_host(|host| host.keep_chart());
        };
        let _old = self.chart.replace(chart);
        self.with_host(|host| {
            host.register_states();
            host.link_agent();
            if host.core().is_running() {
                host.resume(&left);
            }
        });
    }
}

impl MachineHost<'_> {
    /// Records where each State node stands.
    pub(super) fn register_states(&self) {
        let (mut members, runtime) = (self.runtime.shared.members_mut(), Rc::downgrade(self.runtime));
        for (state, node) in self.core().chart().states().filter_map(|it| Some((it, self.handler(it).node()?))) {
            let is_set_up = members.get(&node).is_some_and(|it| it.is_set_up && it.runtime.ptr_eq(&runtime));
            members.insert(node, Membership { runtime: runtime.clone(), state: Some(state), is_set_up });
        }
    }

    fn unregister_states(&self) {
        let (mut members, runtime) = (self.runtime.shared.members_mut(), Rc::downgrade(self.runtime));
        for node in self.chart.handlers.iter().filter_map(|handler| handler.node()) {
            if let Some(member) = members.get_mut(&node).filter(|member| member.runtime.ptr_eq(&runtime)) {
                member.state = None;
            }
        }
    }

    /// Exits the states that are gone. Returns what the machine is to become, and the name of the leaf that it has left.
    fn move_to_new_chart(&mut self) -> Option<(RunningChart, Variant)> {
        let (runtime, core, old) = (self.runtime, self.core(), self.scan());
        // Out of the tree, no hook may run, and a change can exit and enter states.
        if core.is_suspended() && core.is_running() {
            return None;
        }
        runtime.edit.set(Edit::None);
        let new = scan(runtime.node, &runtime.settings.borrow());
        let is_same = Rc::ptr_eq(&new.compiled, &old.compiled) && new.nodes == old.nodes;
        if is_same {
            core.reset_amounts();
        }
        if is_same || core.is_running() && !self.accepts(&new) {
            return None;
        }
        let states = match_states(old, &new);
        let state = |id: StateId| states[id.index()];
        let transitions = match_transitions(old, &new, state);
        let left = core.evict(self, &new.compiled.chart, state);
        let left = self.chart.vacated.take().unwrap_or(left);
        runtime.node()?;
        let chart =
            RunningChart::new(core.migrate(Arc::clone(&new.compiled.chart), state, |id| transitions[id.index()]), new);
        for (handler, new) in
            self.chart.handlers.iter().zip(&states).filter_map(|(handler, new)| Some((handler, (*new)?)))
        {
            if chart.scan.compiled.states[new.index()].keeps_value_of(handler, &old.compiled) {
                chart.handlers[new.index()].inherit_rust(handler);
            }
        }
        self.unregister_states();
        runtime.scoped.renumber(state);
        Some((chart, old.compiled.label_variant(left).clone()))
    }

    /// The states that were exited for a new chart may have come back before it was read.
    fn keep_chart(&mut self) {
        let core = self.core();
        if let Some(left) = (!core.is_suspended()).then(|| self.chart.vacated.take()).flatten()
            && core.is_running()
        {
            self.resume(self.compiled().label_variant(left));
        }
    }

    /// Enters initial states wherever the new chart lacks an active one. Requests wait until that is over.
    fn resume(&mut self, left: &Variant) {
        let core = self.core();
        core.without_settling(|| {
            self.set_up();
            // The chart may be the same, with other Callables as its guards.
            core.reconsider();
            if let Some(entered) = core.resume(self) {
                self.emit([&self.signals().state_changed, left, self.compiled().label_variant(entered)]);
            }
        });
    }

    /// Reports what has newly gone wrong with a running machine. False if it is better off with the chart that it has.
    fn accepts(&self, new: &Scan) -> bool {
        let (runtime, old) = (self.runtime, self.scan());
        let errors = || new.compiled.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let is_emptied =
            new.compiled.chart.state_count() == 1 && new.nodes.len() < old.nodes.len() && new.compiled.file.is_none();
        let is_unusable = new.compiled.chart.state_count() == 1
            || new.compiled.file.is_some() && errors().any(|finding| finding.item.is_none());
        if is_unusable && !is_emptied {
            let lines: Vec<_> = errors().map(|finding| new.describe(runtime.node, finding)).collect();
            report::error(runtime.id(), format!("the machine keeps the chart that it had. {}", lines.join("\n")));
            return false;
        }
        let is_new = |finding: &&Finding| {
            !is_emptied && old.compiled.findings.iter().all(|known| known.message != finding.message)
        };
        errors().filter(is_new).for_each(|finding| new.report(runtime.node, finding));
        let [before, now] = [old, new].map(|scan| wrong_agent_errors(&scan.compiled, runtime.agent().as_ref()));
        now.iter().filter(|error| !before.contains(error)).for_each(|error| report::error(runtime.id(), error));
        true
    }
}

/// What each state has become: the state of the same node, or if it needs no node, of the same path.
fn match_states(old: &Scan, new: &Scan) -> Vec<Option<StateId>> {
    let chart = &new.compiled.chart;
    let by_node: FxHashMap<_, _> =
        chart.states().filter_map(|state| Some((new.state_node(state)?.id(), state))).collect();
    let mut states = vec![Some(StateId::ROOT)];
    for state in old.compiled.chart.states().skip(1) {
        let written = &old.compiled.chart[state];
        states.push(match old.compiled.states[state.index()].needs_no_node {
            true => states[written.parent.index()].and_then(|parent| chart.child(parent, &written.name)),
            false => old.state_node(state).and_then(|found| by_node.get(&found.id())).copied(),
        });
    }
    states
}

/// What each transition has become: that of the same node, or of the same source, events and targets.
fn match_transitions(old: &Scan, new: &Scan, state: impl Fn(StateId) -> Option<StateId>) -> Vec<Option<TransitionId>> {
    let (before, after) = (&old.compiled.chart, &new.compiled.chart);
    let by_node: FxHashMap<_, _> =
        after.transitions().filter_map(|id| Some((new.transition_node(id)?.id(), id))).collect();
    let matching = |id: TransitionId| {
        let source = state(before[id].source)?;
        if let Some(found) = old.transition_node(id) {
            return by_node.get(&found.id()).copied().filter(|&new| after[new].source == source);
        }
        let place = before.transitions_of(before[id].source).position(|sibling| sibling == id)?;
        let targets = before[id].targets.iter().map(|&target| state(target));
        let is_same = |&new: &TransitionId| {
            after[new].events == before[id].events && targets.eq(after[new].targets.iter().copied().map(Some))
        };
        after.transitions_of(source).nth(place).filter(is_same)
    };
    before.transitions().map(matching).collect()
}
