//! A ready-made [`Host`] of closures over a context, for programs that use this crate alone.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Chart, ExprId, Failed, Fault, Host, Machine, NameError, Place, Problem, Problems, Role, StateId};

type Hook<C, D> = Box<dyn Fn(&mut C, &Machine<D>) + Send + Sync>;
type Guard<C, D> = Box<dyn Fn(&C, &Machine<D>) -> bool + Send + Sync>;
type Number<C, D> = Box<dyn Fn(&C, &Machine<D>) -> f64 + Send + Sync>;

/// Closures for a chart's states, guards and actions. Build it once, and [`bind`](Self::bind) it to each context.
pub struct Handlers<C, D = ()> {
    chart: Arc<Chart>,
    enter: FxHashMap<StateId, Hook<C, D>>,
    exit: FxHashMap<StateId, Hook<C, D>>,
    guards: FxHashMap<String, Guard<C, D>>,
    numbers: FxHashMap<String, Number<C, D>>,
    actions: FxHashMap<String, Hook<C, D>>,
    unknown: Vec<NameError>,
}

impl<C, D> Handlers<C, D> {
    /// No closures yet.
    pub fn new(chart: &Arc<Chart>) -> Self {
        Self {
            chart: Arc::clone(chart),
            enter: FxHashMap::default(),
            exit: FxHashMap::default(),
            guards: FxHashMap::default(),
            numbers: FxHashMap::default(),
            actions: FxHashMap::default(),
            unknown: Vec::new(),
        }
    }

    /// Runs `hook` when the state is entered.
    pub fn on_enter(mut self, state: &str, hook: impl Fn(&mut C, &Machine<D>) + Send + Sync + 'static) -> Self {
        let state = self.find(state);
        self.enter.insert(state, Box::new(hook));
        self
    }

    /// Runs `hook` when the state is exited.
    pub fn on_exit(mut self, state: &str, hook: impl Fn(&mut C, &Machine<D>) + Send + Sync + 'static) -> Self {
        let state = self.find(state);
        self.exit.insert(state, Box::new(hook));
        self
    }

    /// Decides every guard that is written as `text`.
    pub fn guard(mut self, text: &str, guard: impl Fn(&C, &Machine<D>) -> bool + Send + Sync + 'static) -> Self {
        self.guards.insert(text.into(), Box::new(guard));
        self
    }

    /// Gives every delay, cooldown, priority and weight whose expression is written as `text`.
    pub fn number(mut self, text: &str, number: impl Fn(&C, &Machine<D>) -> f64 + Send + Sync + 'static) -> Self {
        self.numbers.insert(text.into(), Box::new(number));
        self
    }

    /// Runs `hook` when the chart calls the action of this name.
    pub fn action(mut self, name: &str, hook: impl Fn(&mut C, &Machine<D>) + Send + Sync + 'static) -> Self {
        self.actions.insert(name.into(), Box::new(hook));
        self
    }

    /// Checks that every state named here exists, and that every expression of the chart has a closure.
    pub fn checked(self) -> Result<Self, Problems> {
        let unanswered = self.chart.expressions().iter().zip(0..).filter_map(|(expression, id)| {
            let is_number = matches!(expression.place, Place::Transition(owner)
                if self.chart[owner].extras().expressions().any(|&number| number == ExprId(id)));
            let text = &expression.source.text;
            let message = match expression.role {
                Role::Condition if !self.guards.contains_key(text) => {
                    format!("the guard \"{text}\" has no closure. Add one.")
                }
                Role::Value if is_number && self.numbers.contains_key(text) => return None,
                Role::Value if is_number => format!("the number \"{text}\" has no closure. Add one."),
                Role::Value => format!("closures can't evaluate the value \"{text}\". Implement `Host` instead."),
                _ => return None,
            };
            Some(Problem { place: expression.place, line: expression.source.line, message })
        });
        let problems: Vec<_> =
            self.unknown.iter().map(|error| Problem::on_line(0, error.to_string())).chain(unanswered).collect();
        if problems.is_empty() { Ok(self) } else { Err(Problems(problems)) }
    }

    /// The host to pass to a machine.
    pub fn bind<'a>(&'a self, context: &'a mut C) -> Bound<'a, C, D> {
        Bound { handlers: self, context, faults: Vec::new() }
    }

    fn find(&mut self, state: &str) -> StateId {
        self.chart.find(state).map_err(|error| self.unknown.push(error)).unwrap_or_default()
    }
}

/// [`Handlers`] with their context.
pub struct Bound<'a, C, D = ()> {
    handlers: &'a Handlers<C, D>,
    /// What the closures are given.
    pub context: &'a mut C,
    /// What the machine has refused to do.
    pub faults: Vec<Fault>,
}

impl<C, D> Bound<'_, C, D> {
    fn run(&mut self, hook: Option<&Hook<C, D>>, machine: &Machine<D>) {
        if let Some(hook) = hook {
            hook(self.context, machine);
        }
    }
}

impl<C, D> Host<D> for Bound<'_, C, D> {
    fn enter(&mut self, machine: &Machine<D>, state: StateId) {
        self.run(self.handlers.enter.get(&state), machine);
    }

    fn exit(&mut self, machine: &Machine<D>, state: StateId) {
        self.run(self.handlers.exit.get(&state), machine);
    }

    fn condition(&mut self, machine: &Machine<D>, expression: ExprId) -> Result<bool, Failed> {
        let guard = self.handlers.guards.get(&machine.chart()[expression].source.text).ok_or(Failed)?;
        Ok(guard(self.context, machine))
    }

    fn number(&mut self, machine: &Machine<D>, expression: ExprId) -> Result<f64, Failed> {
        let number = self.handlers.numbers.get(&machine.chart()[expression].source.text).ok_or(Failed)?;
        Ok(number(self.context, machine))
    }

    fn call(&mut self, machine: &Machine<D>, action: &str, _data: Option<D>) {
        self.run(self.handlers.actions.get(action), machine);
    }

    fn fault(&mut self, _machine: &Machine<D>, fault: Fault) {
        self.faults.push(fault);
    }
}
