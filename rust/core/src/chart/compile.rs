//! From a [`Definition`] to a [`Chart`], with every mistake found on the way.

use rustc_hash::FxHashMap;

use super::resolver::Resolver;
use super::{Block, Chart, Descriptors, Expression, Role, State, Transition, stable_hash};
use crate::problem::ProblemList;
use crate::{
    Action, Definition, Dialect, Expr, ExprId, Extras, Kind, Place, Problem, Problems, StateDef, StateExtras, StateId,
    Time, TransitionDef, TransitionExtras, TransitionId, limits,
};

impl Chart {
    /// Compiles a chart, or lists what is wrong with it, up to [`limits::PROBLEMS`].
    pub fn compile(definition: &Definition) -> Result<Self, Problems> {
        Self::compile_with(definition, &Extras::default())
    }

    /// As [`compile`](Self::compile), with priorities, cooldowns and the like.
    pub fn compile_with(definition: &Definition, extras: &Extras) -> Result<Self, Problems> {
        let (chart, problems) = Self::compile_leniently_with(definition, extras);
        if problems.is_empty() { Ok(chart) } else { Err(Problems(problems)) }
    }

    /// Compiles as much as makes sense, for an editor to draw or for a running game to carry on with.
    ///
    /// States and transitions keep the order of the definition. A transition with a problem is marked as broken, and a
    /// bad initial state gives way to the default. A chart past a limit comes out with no states.
    pub fn compile_leniently(definition: &Definition) -> (Self, Vec<Problem>) {
        Self::compile_leniently_with(definition, &Extras::default())
    }

    /// As [`compile_leniently`](Self::compile_leniently), with priorities, cooldowns and the like.
    pub fn compile_leniently_with(definition: &Definition, extras: &Extras) -> (Self, Vec<Problem>) {
        let follows_xstate = extras.states.get(&StateId::ROOT).is_some_and(|machine| machine.follows_xstate);
        let descriptors = Descriptors::new(follows_xstate);
        let chart = Self { dialect: definition.dialect, follows_xstate, descriptors, ..Self::default() };
        let mut compiler = Compiler {
            chart,
            extras,
            sources: Vec::new(),
            problems: ProblemList::default(),
            names: Resolver::default(),
        };
        if let Err(problem) = compiler.add_state(&definition.root, StateId::ROOT, 0) {
            return (Self::compile_leniently(&Definition::default()).0, vec![problem]);
        }
        compiler.check_names();
        for id in compiler.chart.states() {
            compiler.check_kind(id);
            compiler.link_state(id);
        }
        for data in &definition.data {
            let value = data.value.as_ref().map(|value| compiler.expression(value, Place::Chart, Role::Value));
            compiler.chart.data.push((data.key.clone(), value));
        }
        compiler.add_state_extras();
        compiler.chart.descriptors.link();
        compiler.chart.fingerprint = fingerprint(&compiler.chart);
        (compiler.chart, compiler.problems.into_vec())
    }
}

struct Compiler<'a> {
    chart: Chart,
    extras: &'a Extras,
    sources: Vec<&'a StateDef>,
    problems: ProblemList,
    names: Resolver<'a>,
}

impl<'a> Compiler<'a> {
    fn add_state(&mut self, source: &'a StateDef, parent: StateId, level: usize) -> Result<StateId, Problem> {
        if self.sources.len() > limits::STATES {
            let message = format!("the chart is past the limit of {} states. Split it in two.", limits::STATES);
            return Err(Problem::on_line(source.line, message));
        }
        if level > limits::DEPTH {
            let message = format!("\"{}\" is past the limit of {} levels. Nest it less.", source.name, limits::DEPTH);
            return Err(Problem::on_line(source.line, message));
        }
        let id = StateId(self.sources.len() as u16);
        let (name, kind) = if level == 0 { ("", Kind::Normal) } else { (&*source.name, source.kind) };
        self.sources.push(source);
        self.chart.states.push(State { name: name.into(), kind, parent, line: source.line, ..State::default() });
        if level > 0 {
            self.chart.by_name.entry(name.into()).or_default().push(id);
        }
        let children = source.children.iter().map(|child| self.add_state(child, id, level + 1));
        let children = children.collect::<Result<_, _>>()?;
        let has_plain_parent = self.chart[parent].kind == Kind::Normal;
        let state = &mut self.chart.states[id.index()];
        state.children = children;
        state.last = StateId(self.sources.len() as u16 - 1);
        state.has_history = source.children.iter().any(|child| child.kind.is_history());
        state.atomic = source.children.iter().all(|child| child.kind.is_history());
        state.is_plain_leaf = state.atomic && kind == Kind::Normal && has_plain_parent;
        Ok(id)
    }

    fn report(&mut self, state: StateId, message: String) {
        self.problems.push(Problem { place: Place::State(state), line: self.chart[state].line, message });
    }

    fn check_names(&mut self) {
        let mut seen = FxHashMap::default();
        for id in self.chart.states().skip(1) {
            let name = &self.sources[id.index()].name;
            if name.is_empty() || name.contains('/') {
                self.report(
                    id,
                    format!("\"{name}\" can't be a state's name. Use one that is not empty and has no \"/\"."),
                );
            }
            let scope = if self.chart.dialect == Dialect::Scxml { StateId::ROOT } else { self.chart[id].parent };
            let first = *seen.entry((scope, name)).or_insert(id);
            if first != id {
                let line = self.chart[first].line;
                let place = if line > 0 { format!(", first used on line {line}") } else { String::new() };
                self.report(id, format!("duplicate id \"{name}\"{place}. Rename one of the two states."));
            }
        }
    }

    fn check_kind(&mut self, id: StateId) {
        let (state, source) = (&self.chart[id], self.sources[id.index()]);
        let name = &source.name;
        let message = if id == StateId::ROOT && state.atomic {
            "the machine has no states. Add at least one state to it.".into()
        } else if state.kind.is_history() && !(source.children.is_empty() && source.transitions.is_empty()) {
            format!("the history state \"{name}\" is never active. Move its states and transitions elsewhere.")
        } else if state.kind.is_history() && self.chart[state.parent].atomic && self.chart.dialect == Dialect::Native {
            format!("the history state \"{name}\" has nothing to remember. Give it a sibling state.")
        } else if state.kind == Kind::Final && !source.children.is_empty() {
            format!("the final state \"{name}\" can't contain states. Move them, or change its kind.")
        } else {
            return;
        };
        self.report(id, message);
    }

    fn link_state(&mut self, id: StateId) {
        let source = self.sources[id.index()];
        let place = Place::State(id);
        let initial = self.initial(id);
        let initial_actions = self.block(&source.initial_actions, place);
        let on_entry = source.on_entry.iter().map(|block| self.block(block, place)).collect();
        let on_exit = source.on_exit.iter().map(|block| self.block(block, place)).collect();
        let first = self.chart.transitions.len() as u32;
        for transition in &source.transitions {
            self.add_transition(id, transition);
        }
        let chart = &mut self.chart;
        let state = &mut chart.states[id.index()];
        (state.initial, state.initial_actions) = (initial, initial_actions);
        (state.on_entry, state.on_exit) = (on_entry, on_exit);
        state.transitions = first..chart.transitions.len() as u32;
        state.deferred = source.deferred.iter().filter(|event| !event.is_empty()).map(Into::into).collect();
        state.deferred_descriptors = state.deferred.iter().map(|event| chart.descriptors.intern(event)).collect();
        let mut own = chart.transitions[first as usize..].iter();
        state.has_automatic = own.any(|transition| transition.is_automatic() && transition.extras().enabled);
        chart.has_automatic |= state.has_automatic;
        chart.has_parallel |= state.kind == Kind::Parallel;
    }

    fn initial(&mut self, id: StateId) -> Vec<StateId> {
        match self.written_initial(id) {
            Ok(states) if !states.is_empty() => return states,
            Ok(_) => {}
            Err(messages) => messages.into_iter().for_each(|message| self.report(id, message)),
        }
        let chart = &self.chart;
        let state = &chart[id];
        if !state.kind.is_history() {
            let mut children = state.children.iter().copied();
            let starts = |&child: &StateId| chart.dialect == Dialect::Native || !chart[child].kind.is_history();
            let compound = !state.atomic && state.kind != Kind::Parallel;
            return children.find(starts).filter(|_| compound).into_iter().collect();
        }
        let parent = &chart[state.parent];
        if parent.atomic {
            // SCXML editors save such a history state, which can only stand for its parent.
            vec![state.parent]
        } else if parent.kind == Kind::Parallel {
            chart.substates(state.parent).collect()
        } else if chart.dialect == Dialect::Scxml
            && !parent.initial.iter().any(|&id| self.is_history_of(state.parent, id))
        {
            parent.initial.clone()
        } else {
            chart.substates(state.parent).take(1).collect()
        }
    }

    fn is_history_of(&self, parent: StateId, id: StateId) -> bool {
        self.chart[id].kind.is_history() && self.chart[id].parent == parent
    }

    fn written_initial(&mut self, id: StateId) -> Result<Vec<StateId>, Vec<String>> {
        let state = &self.chart[id];
        let is_history = state.kind.is_history();
        let scope = if is_history { state.parent } else { id };
        let source = self.sources[id.index()];
        let states = self.resolve(scope, &source.initial, "initial state")?;
        let is_wrong = |&initial: &StateId| {
            !self.chart.contains(scope, initial) || is_history && self.is_history_of(scope, initial)
        };
        let Some(initial) = states.iter().copied().find(is_wrong) else { return Ok(states) };
        if self.problems.room() == 0 {
            return Err(Vec::new());
        }
        let around =
            if scope == StateId::ROOT { "the machine".into() } else { format!("\"{}\"", self.chart.label(scope)) };
        let label = self.chart.label(initial);
        Err(vec![if self.chart.contains(scope, initial) {
            format!("a history state can't lead to the history state \"{label}\". Choose another.")
        } else {
            format!("the initial state \"{label}\" is not a descendant of {around}. Choose one that is.")
        }])
    }

    /// Resolves names that are to be active together. Once the list of problems is full, an error says nothing.
    fn resolve(&mut self, from: StateId, names: &'a [String], role: &str) -> Result<Vec<StateId>, Vec<String>> {
        let chart = &self.chart;
        let (mut states, mut messages) = (Vec::new(), Vec::new());
        let (room, mut is_wrong) = (self.problems.room(), false);
        // Suggesting a name reads every other one, so a message is made only if it will be listed.
        let mut complain = |message: &dyn Fn() -> Option<String>| {
            is_wrong = true;
            if messages.len() < room {
                messages.extend(message());
            }
        };
        for name in names {
            match self.names.lookup(chart, from, name) {
                Some(state) => states.push(state),
                // The duplicate id has its own report.
                None if chart.dialect == Dialect::Scxml && !chart.namesakes(name).is_empty() => {
                    states.push(chart.namesakes(name)[0]);
                }
                None => complain(&|| chart.find_from(from, name).err().map(|error| format!("bad {role}: {error}"))),
            }
        }
        // A history state may stand for anything in its parent, so it takes up all of that.
        let extent = |&id: &StateId| if chart[id].kind.is_history() { chart[id].parent } else { id };
        states.sort_by_key(|id| (extent(id), *id));
        states.dedup();
        for pair in states.windows(2) {
            let (a, b) = (extent(&pair[0]), extent(&pair[1]));
            if chart.covers(a, b) || !chart.can_coexist(a, b) {
                complain(&|| {
                    let (a, b) = (chart.label(pair[0]), chart.label(pair[1]));
                    Some(format!(
                        "\"{a}\" and \"{b}\" can't both be the {role}. Several must lie in different regions of a parallel state."
                    ))
                });
            }
        }
        if is_wrong { Err(messages) } else { Ok(states) }
    }

    fn add_transition(&mut self, source: StateId, written: &'a TransitionDef) {
        let id = TransitionId(self.chart.transitions.len() as u32);
        let place = Place::Transition(id);
        let resolved = self.resolve(source, &written.targets, "target");
        let is_resolved = resolved.is_ok();
        let (targets, mut messages) = match resolved {
            Ok(targets) => (targets, Vec::new()),
            Err(messages) => (Vec::new(), messages),
        };
        let delay = Time::from_seconds(written.delay).unwrap_or_else(|| {
            messages.push(format!("the delay is {}. Use a number of seconds that is 0 or more.", written.delay));
            Time::ZERO
        });
        let sibling = targets
            .first()
            .copied()
            .filter(|&target| targets.len() == 1 && self.chart.are_sibling_leaves(source, target));
        self.chart.transitions.push(Transition {
            source,
            targets,
            events: written.events.iter().map(Into::into).collect(),
            guard: None,
            delay,
            mode: written.mode,
            actions: Block::default(),
            line: written.line,
            broken: !is_resolved || !messages.is_empty(),
            descriptors: written.events.iter().map(|event| self.chart.descriptors.intern(event)).collect(),
            sibling,
            waits: delay > Time::ZERO,
            extras: None,
        });
        messages.into_iter().for_each(|message| self.problems.push(Problem { place, line: written.line, message }));
        let guard = written.guard.as_ref().map(|guard| self.expression(guard, place, Role::Condition));
        let actions = self.block(&written.actions, place);
        if let Some(transition) = self.chart.transitions.last_mut() {
            (transition.guard, transition.actions) = (guard, actions);
        }
        if let Some(extras) = self.extras.transitions.get(&id).filter(|&extras| *extras != TransitionExtras::NONE) {
            self.add_transition_extras(id, extras);
        }
    }

    fn add_transition_extras(&mut self, id: TransitionId, written: &TransitionExtras) {
        let (place, line) = (Place::Transition(id), self.chart[id].line);
        let mut amount = |value: f64, name: &str, shape: &str| {
            if value >= 0.0 && value.is_finite() {
                return value.abs();
            }
            let message = format!("the {name} is {value}. Use {shape} that is finite, and 0 or more.");
            self.problems.push(Problem { place, line, message });
            self.chart.transitions[id.index()].broken = true;
            0.0
        };
        let priority = amount(written.priority, "priority", "a number");
        let cooldown = amount(written.cooldown, "cooldown", "a number of seconds");
        let weight = amount(written.weight, "weight", "a number");
        let mut number = |source: &Option<Expr>| source.as_ref().map(|it| self.expression(it, place, Role::Value));
        let extras = TransitionExtras {
            enabled: written.enabled,
            force: written.force,
            priority,
            cooldown,
            weight,
            delay_expression: number(&written.delay_expression),
            cooldown_expression: number(&written.cooldown_expression),
            priority_expression: number(&written.priority_expression),
            weight_expression: number(&written.weight_expression),
        };
        let chart = &mut self.chart;
        chart.has_extras = true;
        chart.has_priorities |= extras.enabled && extras.highest_priority() > 0.0;
        chart.has_weights |= extras.enabled && extras.has_weight();
        let transition = &mut chart.transitions[id.index()];
        transition.waits |= extras.delay_expression.is_some();
        // Starting a cooldown is a task, which a swap has no place for.
        transition.sibling = transition.sibling.filter(|_| !extras.has_cooldown());
        transition.extras = Some(Box::new(extras));
    }

    /// Also reports extras that belong to nothing.
    fn add_state_extras(&mut self) {
        let (Extras { transitions, states }, chart) = (self.extras, &mut self.chart);
        let stray_states = states.keys().filter(|id| id.index() >= chart.states.len()).map(|id| ("state", id.index()));
        let stray_transitions = transitions.keys().filter(|id| id.index() >= chart.transitions.len());
        for (what, index) in stray_states.chain(stray_transitions.map(|id| ("transition", id.index()))) {
            let message = format!("there are extras for {what} {index}, which the chart lacks. Correct the id.");
            self.problems.push(Problem::on_line(0, message));
        }
        let kept = states.iter().filter(|&(id, it)| id.index() < chart.states.len() && *it != StateExtras::default());
        chart.state_extras = kept.map(|(&id, extras)| (id, extras.clone())).collect();
    }

    fn expression(&mut self, source: &Expr, place: Place, role: Role) -> ExprId {
        let state = match place {
            Place::Chart => StateId::ROOT,
            Place::State(state) => state,
            Place::Transition(transition) => self.chart[transition].source,
        };
        self.chart.expressions.push(Expression { source: source.clone(), state, place, role });
        ExprId(self.chart.expressions.len() as u32 - 1)
    }

    fn block(&mut self, actions: &[Action], place: Place) -> Block {
        actions.iter().map(|action| self.action(action, place)).collect()
    }

    fn action(&mut self, action: &Action, place: Place) -> Action<ExprId> {
        let mut optional =
            |source: &Option<Expr>, role| source.as_ref().map(|source| self.expression(source, place, role));
        match action {
            Action::Call { name, data } => Action::Call { name: name.clone(), data: optional(data, Role::Value) },
            Action::Raise { event, data } => Action::Raise { event: event.clone(), data: optional(data, Role::Value) },
            Action::Send { event, data, delay, id } => {
                Action::Send { event: event.clone(), data: optional(data, Role::Value), delay: *delay, id: id.clone() }
            }
            Action::Cancel { id } => Action::Cancel { id: id.clone() },
            Action::Log { label, value } => Action::Log { label: label.clone(), value: optional(value, Role::Log) },
            Action::Assign { key, value } => {
                Action::Assign { key: key.clone(), value: self.expression(value, place, Role::Value) }
            }
            Action::If(branches) => {
                let branch = |(condition, actions): &(Option<Expr>, Vec<Action>)| {
                    let condition = condition.as_ref().map(|source| self.expression(source, place, Role::Condition));
                    (condition, self.block(actions, place).into_vec())
                };
                Action::If(branches.iter().map(branch).collect())
            }
        }
    }
}

fn fingerprint(chart: &Chart) -> u32 {
    chart.states.iter().fold(0x811c_9dc5, |hash, state| {
        let [low, high] = state.parent.0.to_le_bytes();
        stable_hash(hash, state.name.bytes().chain([0, state.kind as u8, low, high]))
    })
}
