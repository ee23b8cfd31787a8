//! Appendix D of the SCXML standard, procedure by procedure and with no thought for speed.
//!
//! It shares nothing with the crate's interpreter but the tree that describes a chart.

pub(crate) mod ranked;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use state_machine_core::{Action, Definition, Expr, Kind, Mode, StateDef, TransitionDef};

use super::decide;

/// A state's place in document order. 0 is `<scxml>`.
type Id = usize;
type Set = BTreeSet<Id>;
type Transition<'a> = (Id, &'a TransitionDef);

/// Why the algorithm gives no answer to compare with.
#[derive(Debug, PartialEq)]
pub(crate) enum Undefined {
    /// The chart never rests.
    Endless,
    /// For some transitions to a history state from inside its parent, the algorithm enters states that it did not exit.
    Illegal,
}

#[derive(Default)]
struct Entry {
    states: Set,
    by_default: Set,
    history_content: BTreeMap<Id, Id>,
}

#[derive(Default)]
pub(crate) struct Reference<'a> {
    states: Vec<&'a StateDef>,
    parents: Vec<Id>,
    configuration: Set,
    history: BTreeMap<Id, Vec<Id>>,
    internal: VecDeque<String>,
    external: VecDeque<String>,
    /// Due time, event and id, in the order sent.
    delayed: Vec<(f64, String, Option<String>)>,
    now: f64,
    n: u32,
    running: bool,
    pub(crate) log: Vec<String>,
}

impl<'a> Reference<'a> {
    pub(crate) fn new(definition: &'a Definition) -> Self {
        let mut reference = Self::default();
        reference.number(&definition.root, 0);
        reference
    }

    pub(crate) fn start(&mut self) -> Result<(), Undefined> {
        self.running = true;
        let mut entry = Entry::default();
        self.add_targets(&self.initial(0), 0, &mut entry);
        self.enter_states(entry)?;
        self.main_event_loop()
    }

    pub(crate) fn send(&mut self, event: &str) -> Result<(), Undefined> {
        self.external.push_back(event.into());
        self.main_event_loop()
    }

    pub(crate) fn advance(&mut self, seconds: f64) -> Result<(), Undefined> {
        let until = self.now + seconds;
        loop {
            self.delayed.sort_by(|a, b| a.0.total_cmp(&b.0));
            if self.delayed.len() > 100 {
                return Err(Undefined::Endless);
            }
            if self.delayed.first().is_none_or(|first| first.0 > until) {
                self.now = until;
                return Ok(());
            }
            let (due, event, _) = self.delayed.remove(0);
            self.now = due;
            self.send(&event)?;
        }
    }

    fn number(&mut self, state: &'a StateDef, parent: Id) {
        let id = self.states.len();
        self.states.push(state);
        self.parents.push(parent);
        state.children.iter().for_each(|child| self.number(child, id));
    }

    fn ids(&self, names: &[String]) -> Vec<Id> {
        names.iter().map(|name| self.states.iter().position(|state| state.name == *name).unwrap()).collect()
    }

    fn is(&self, state: Id, kind: Kind) -> bool {
        self.states[state].kind == kind
    }

    fn all_children(&self, state: Id) -> impl Iterator<Item = Id> {
        (1..self.states.len()).filter(move |&child| self.parents[child] == state)
    }

    fn child_states(&self, state: Id) -> Vec<Id> {
        self.all_children(state).filter(|&child| !self.states[child].kind.is_history()).collect()
    }

    fn is_atomic(&self, state: Id) -> bool {
        self.states[state].children.is_empty()
    }

    fn is_compound(&self, state: Id) -> bool {
        self.is(state, Kind::Normal) && !self.is_atomic(state)
    }

    fn initial(&self, state: Id) -> Vec<Id> {
        let written = self.ids(&self.states[state].initial);
        if written.is_empty() { self.child_states(state)[..1].to_vec() } else { written }
    }

    /// Nearest first, and short of `limit`.
    fn proper_ancestors(&self, mut state: Id, limit: Option<Id>) -> Vec<Id> {
        let mut ancestors = Vec::new();
        while state != 0 && Some(self.parents[state]) != limit {
            state = self.parents[state];
            ancestors.push(state);
        }
        ancestors
    }

    fn is_descendant(&self, state: Id, of: Id) -> bool {
        self.proper_ancestors(state, None).contains(&of)
    }

    fn main_event_loop(&mut self) -> Result<(), Undefined> {
        for _ in 0..60 {
            if !self.running {
                self.exit_interpreter();
                return Ok(());
            }
            let mut enabled = self.select_transitions(None);
            if enabled.is_empty() {
                let Some(event) = self.internal.pop_front().or_else(|| self.external.pop_front()) else {
                    return Ok(());
                };
                enabled = self.select_transitions(Some(&event));
            }
            self.microstep(&enabled)?;
        }
        Err(Undefined::Endless)
    }

    fn exit_interpreter(&mut self) {
        self.exit_each(&self.configuration.clone());
    }

    fn select_transitions(&self, event: Option<&str>) -> Vec<Transition<'a>> {
        let name_matches = |descriptor: &String, event: &str| {
            descriptor == "*" || event == descriptor || event.starts_with(&format!("{descriptor}."))
        };
        let is_enabled = |(_, transition): &Transition<'a>| {
            let listens = match event {
                None => transition.events.is_empty(),
                Some(event) => transition.events.iter().any(|descriptor| name_matches(descriptor, event)),
            };
            listens && self.holds(&transition.guard)
        };
        let mut enabled: Vec<Transition<'a>> = Vec::new();
        for &leaf in self.configuration.iter().filter(|&&state| self.is_atomic(state)) {
            let path = std::iter::once(leaf).chain(self.proper_ancestors(leaf, None));
            let found =
                path.flat_map(|state| self.states[state].transitions.iter().map(move |t| (state, t))).find(is_enabled);
            enabled.extend(found.filter(|found| !enabled.iter().any(|other| std::ptr::eq(other.1, found.1))));
        }
        self.remove_conflicting_transitions(enabled)
    }

    fn remove_conflicting_transitions(&self, enabled: Vec<Transition<'a>>) -> Vec<Transition<'a>> {
        let mut filtered: Vec<Transition<'a>> = Vec::new();
        for t1 in enabled {
            let conflicts = |t2: &Transition<'a>| !self.exit_set(&[t1]).is_disjoint(&self.exit_set(&[*t2]));
            if !filtered.iter().any(|t2| conflicts(t2) && !self.is_descendant(t1.0, t2.0)) {
                filtered.retain(|t2| !conflicts(t2));
                filtered.push(t1);
            }
        }
        filtered
    }

    fn microstep(&mut self, enabled: &[Transition<'a>]) -> Result<(), Undefined> {
        self.exit_states(enabled);
        enabled.iter().for_each(|(_, transition)| self.execute(&transition.actions));
        let mut entry = Entry::default();
        for &transition in enabled {
            if let Some(domain) = self.transition_domain(transition) {
                let targets = self.ids(&transition.1.targets);
                targets.iter().for_each(|&target| self.add_descendants(target, &mut entry));
                self.effective_targets(&targets)
                    .iter()
                    .for_each(|&target| self.add_ancestors(target, domain, &mut entry));
            }
        }
        self.enter_states(entry)
    }

    fn exit_states(&mut self, enabled: &[Transition<'a>]) {
        let leaving = self.exit_set(enabled);
        for &state in &leaving {
            for history in
                self.all_children(state).filter(|&child| self.states[child].kind.is_history()).collect::<Vec<_>>()
            {
                let kept = self.configuration.iter().copied().filter(|&active| match self.states[history].kind {
                    Kind::DeepHistory => self.is_atomic(active) && self.is_descendant(active, state),
                    _ => self.parents[active] == state,
                });
                self.history.insert(history, kept.collect());
            }
        }
        self.exit_each(&leaving);
    }

    fn exit_each(&mut self, states: &Set) {
        for state in states.iter().rev() {
            self.states[*state].on_exit.iter().for_each(|block| self.execute(block));
            self.log.push(format!("-{}", self.states[*state].name));
            self.configuration.remove(state);
        }
    }

    fn exit_set(&self, transitions: &[Transition<'a>]) -> Set {
        let domains: Vec<_> = transitions.iter().filter_map(|&transition| self.transition_domain(transition)).collect();
        let is_left = |state: &Id| domains.iter().any(|&domain| self.is_descendant(*state, domain));
        self.configuration.iter().copied().filter(is_left).collect()
    }

    fn enter_states(&mut self, entry: Entry) -> Result<(), Undefined> {
        for &id in &entry.states {
            let (state, parent) = (self.states[id], self.parents[id]);
            if !self.configuration.insert(id) {
                return Err(Undefined::Illegal);
            }
            state.on_entry.iter().for_each(|block| self.execute(block));
            self.log.push(format!("+{}", state.name));
            if entry.by_default.contains(&id) {
                self.execute(&state.initial_actions);
            }
            if let Some(&history) = entry.history_content.get(&id) {
                self.execute(&self.states[history].initial_actions);
            }
            if state.kind == Kind::Final && parent == 0 {
                self.running = false;
            } else if state.kind == Kind::Final {
                self.internal.push_back(format!("done.state.{}", self.states[parent].name));
                let grandparent = self.parents[parent];
                if self.is(grandparent, Kind::Parallel) && self.is_in_final_state(grandparent) {
                    self.internal.push_back(format!("done.state.{}", self.states[grandparent].name));
                }
            }
        }
        Ok(())
    }

    fn add_targets(&self, targets: &[Id], ancestor: Id, entry: &mut Entry) {
        targets.iter().for_each(|&target| self.add_descendants(target, entry));
        targets.iter().for_each(|&target| self.add_ancestors(target, ancestor, entry));
    }

    fn add_descendants(&self, state: Id, entry: &mut Entry) {
        if self.states[state].kind.is_history() {
            let stored = self.history.get(&state).cloned().unwrap_or_else(|| {
                entry.history_content.insert(self.parents[state], state);
                self.initial(state)
            });
            return self.add_targets(&stored, self.parents[state], entry);
        }
        entry.states.insert(state);
        if self.is_compound(state) {
            entry.by_default.insert(state);
            self.add_targets(&self.initial(state), state, entry);
        }
        self.add_regions(state, entry);
    }

    fn add_ancestors(&self, state: Id, limit: Id, entry: &mut Entry) {
        for ancestor in self.proper_ancestors(state, Some(limit)) {
            entry.states.insert(ancestor);
            self.add_regions(ancestor, entry);
        }
    }

    fn add_regions(&self, state: Id, entry: &mut Entry) {
        for child in self.child_states(state).into_iter().filter(|_| self.is(state, Kind::Parallel)) {
            if !entry.states.iter().any(|&entered| self.is_descendant(entered, child)) {
                self.add_descendants(child, entry);
            }
        }
    }

    fn is_in_final_state(&self, state: Id) -> bool {
        let mut children = self.child_states(state).into_iter();
        match self.states[state].kind {
            Kind::Parallel => children.all(|child| self.is_in_final_state(child)),
            _ => children.any(|child| self.is(child, Kind::Final) && self.configuration.contains(&child)),
        }
    }

    fn transition_domain(&self, (source, transition): Transition<'a>) -> Option<Id> {
        let targets = self.effective_targets(&self.ids(&transition.targets));
        let holds_targets =
            |state: Id| self.is_compound(state) && targets.iter().all(|&target| self.is_descendant(target, state));
        if targets.is_empty() {
            None
        } else if transition.mode == Mode::Internal && holds_targets(source) {
            Some(source)
        } else {
            self.proper_ancestors(source, None).into_iter().find(|&ancestor| holds_targets(ancestor))
        }
    }

    fn effective_targets(&self, targets: &[Id]) -> Vec<Id> {
        let effective = |&target: &Id| match self.history.get(&target) {
            Some(stored) => stored.clone(),
            None if self.states[target].kind.is_history() => self.effective_targets(&self.initial(target)),
            None => vec![target],
        };
        targets.iter().flat_map(effective).collect()
    }

    fn holds(&self, guard: &Option<Expr>) -> bool {
        let is_in = |name: &str| self.configuration.iter().any(|&state| self.states[state].name == name);
        guard.as_ref().is_none_or(|guard| decide(&guard.text, self.n, is_in))
    }

    fn execute(&mut self, block: &[Action]) {
        for action in block {
            match action {
                Action::Call { name, .. } | Action::Log { label: name, .. } => self.log.push(name.clone()),
                Action::Raise { event, .. } => self.internal.push_back(event.clone()),
                Action::Send { event, delay: 0.0, .. } => self.external.push_back(event.clone()),
                Action::Send { event, delay, id, .. } => {
                    self.delayed.push((self.now + delay, event.clone(), id.clone()))
                }
                Action::Cancel { id } => self.delayed.retain(|sent| sent.2.as_ref() != Some(id)),
                Action::Assign { .. } => self.n += 1,
                Action::If(branches) => {
                    if let Some((_, block)) = branches.iter().find(|(guard, _)| self.holds(guard)) {
                        self.execute(block);
                    }
                }
            }
        }
    }
}
