//! Following changes to a machine's nodes while it runs.
//!
//! A change only marks the chart as outdated. It is read again before the next request or tick, so that a node can be
//! added and then configured, and many changes cost one compilation. Removing an active state can't wait for that.

use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::{StateId, TransitionId};

use super::{Parts, Runtime, Site};
use crate::ffi::cast;
use crate::report;
use crate::scan::{Finding, Scan, Severity, scan};
use crate::world::Membership;

#[derive(Clone, Copy, Default)]
pub(super) struct Edit {
    /// Some node's children have changed, though perhaps only a timer or a sprite among them.
    is_suspect: bool,
    is_outdated: bool,
    is_urgent: bool,
}

impl Runtime {
    /// Whether names may now mean other states than the chart says.
    #[inline]
    pub(crate) fn is_outdated(&self) -> bool {
        self.edit.get().is_outdated
    }

    pub(crate) fn outdate(&self) {
        self.edit.set(Edit { is_outdated: true, ..self.edit.get() });
        self.parts().core.set_holding(true);
        self.add_chore();
    }

    /// A state's node is being taken from its parent, which will hear of it next.
    pub(crate) fn state_leaving(&self, state: StateId) {
        let edit = self.edit.get();
        self.edit.set(Edit { is_urgent: edit.is_urgent || self.is_active(state), ..edit });
        self.outdate();
    }

    pub(crate) fn state_freed(self: &Rc<Self>, node: InstanceId, state: StateId) {
        self.outdate();
        if self.is_active(state) && !self.is_retired.get() {
            // Left in place, the node would be freed a second time if its `_exit` freed the machine or the agent.
            if let Some((node, mut parent)) =
                cast::node::<Node>(node).and_then(|node| Some(node.clone()).zip(node.get_parent()))
            {
                self.parts().core.without_settling(|| parent.remove_child(&node));
            }
            self.prepare();
        }
    }

    pub(crate) fn children_changed(self: &Rc<Self>) {
        self.edit.set(Edit { is_suspect: true, ..self.edit.get() });
        self.add_chore();
        if self.edit.get().is_urgent {
            self.prepare();
        }
    }

    /// Records where each State node stands.
    pub(super) fn enrol(&self, parts: &Parts) {
        let mut members = self.world.states.borrow_mut();
        for (state, node) in
            parts.core.chart().states().zip(&parts.slots).filter_map(|(state, slot)| Some((state, slot.node?)))
        {
            let is_set_up =
                members.get(&node).is_some_and(|member| member.is_set_up && member.runtime.ptr_eq(&self.me));
            members.insert(node, Membership { runtime: self.me.clone(), state, is_set_up });
        }
    }

    fn dismiss(&self, parts: &Parts) {
        let mut members = self.world.states.borrow_mut();
        for node in parts.slots.iter().filter_map(|slot| slot.node) {
            members
                .get_mut(&node)
                .into_iter()
                .filter(|member| member.runtime.ptr_eq(&self.me))
                .for_each(|member| member.state = StateId::ROOT);
        }
    }

    pub(super) fn apply_edits(self: &Rc<Self>) {
        let (edit, old) = (self.edit.get(), self.parts());
        // Out of the tree, no hook may run, and a change can exit and enter states.
        let is_asleep = old.core.is_suspended() && old.core.is_running();
        let Some(node) = self.node().filter(|_| (edit.is_suspect || edit.is_outdated) && !is_asleep) else { return };
        self.edit.take();
        let new = scan(node, &self.settings.borrow());
        if Rc::ptr_eq(&new.compiled, old.compiled()) && new.nodes == old.scan.nodes {
            return;
        }
        if old.core.is_running() && !self.accept(node, &old.scan, &new) {
            return;
        }
        let states = match_states(&old.scan, &new);
        let state = |id: StateId| states[id.index()];
        let transitions = match_transitions(&old.scan, &new, state);
        let left = old.core.evict(&mut Site { runtime: self, parts: &old }, &new.compiled.chart, state);
        if self.is_retired.get() {
            return;
        }
        let core = old.core.migrate(Arc::clone(&new.compiled.chart), state, |id| transitions[id.index()]);
        let parts = Rc::new(Parts::new(core, new));
        for (slot, new) in old.slots.iter().zip(&states) {
            let Some((instance, new)) = slot.rust.get().zip(*new) else { continue };
            if parts.compiled().states[new.index()].rust.iter().any(|&rust| std::ptr::eq(rust, instance.kind())) {
                parts.slots[new.index()].rust.get_or_init(|| instance.hand_over());
            }
        }
        self.dismiss(&old);
        self.enrol(&parts);
        self.scoped.renumber(state);
        self.parts.replace(Rc::clone(&parts));
        self.agent_changed();
        if parts.core.is_running() {
            self.resume(&parts, old.compiled().label_variant(left));
        }
    }

    fn resume(self: &Rc<Self>, parts: &Parts, left: &Variant) {
        // Requests wait until the configuration is whole again.
        let site = &mut Site { runtime: self, parts };
        parts.core.without_settling(|| {
            site.set_up();
            if let Some(entered) = parts.core.resume(site) {
                site.emit(self.id, [&self.world.signals.state_changed, left, parts.compiled().label_variant(entered)]);
            }
        });
    }

    /// Reports what has newly gone wrong with a running machine. False if it is better off with the chart that it has.
    fn accept(&self, node: &Gd<Node>, old: &Scan, new: &Scan) -> bool {
        let errors = || new.compiled.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let is_emptied =
            new.compiled.chart.state_count() == 1 && new.nodes.len() < old.nodes.len() && new.compiled.file.is_none();
        let is_unusable = new.compiled.chart.state_count() == 1
            || new.compiled.file.is_some() && errors().any(|finding| finding.item.is_none());
        if is_unusable && !is_emptied {
            let lines: Vec<_> = errors().map(|finding| new.describe(node, finding)).collect();
            report::error(self.id, format!("the machine keeps the chart that it had. {}", lines.join("\n")));
            return false;
        }
        let is_new = |finding: &&Finding| {
            !is_emptied && old.compiled.findings.iter().all(|known| known.message != finding.message)
        };
        self.report(node, new, errors().filter(is_new));
        let before = self.misfits(self.agent().as_ref());
        let misfits = super::inspect::misfits(&new.compiled, self.agent().as_ref());
        misfits.iter().filter(|misfit| !before.contains(misfit)).for_each(|misfit| report::error(self.id, misfit));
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
