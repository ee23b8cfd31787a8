//! A ready-made [`Host`] of closures over a context, for programs that use this crate alone.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Chart, Event, ExprId, Failed, Fault, Host, Machine, Place, Problem, Problems, Role, StateId};

type Hook<C, D> = Box<dyn Fn(&mut C, &Machine<D>) + Send + Sync>;
type Update<C, D> = Box<dyn Fn(&mut C, &Machine<D>, f64) + Send + Sync>;
type EventHook<C, D> = Box<dyn Fn(&mut C, &Machine<D>, &Event<D>) -> bool + Send + Sync>;
type Guard<C, D> = Box<dyn Fn(&C, &Machine<D>) -> bool + Send + Sync>;
type Number<C, D> = Box<dyn Fn(&C, &Machine<D>) -> f64 + Send + Sync>;

/// Closures for a chart's states, guards and actions. Build it once, and [`bind`](Self::bind) it to each context.
///
/// A state or an action may have several hooks of one kind, which run in the order that they were added.
///
/// ```
/// use std::sync::Arc;
/// use state_machine_core::{Chart, Definition, Event, Handlers, Machine, StateDef};
///
/// let chart = Arc::new(Chart::compile(&Definition::new([StateDef::new("Alive")]))?);
/// let handlers = Handlers::<f64, f64>::new(&chart)
///     .on_update("Alive", |health, _, delta| *health += delta)
///     .on_event("Alive", |health, _, event| {
///         let damage = event.data.filter(|_| event.name == "hit");
///         damage.inspect(|damage| *health -= damage).is_some()
///     })
///     .checked()?;
///
/// let (machine, mut health) = (Machine::new(chart), 10.0);
/// machine.start(&mut handlers.bind(&mut health));
/// machine.send(&mut handlers.bind(&mut health), Event::with("hit", 3.0));
/// machine.advance(&mut handlers.bind(&mut health), 0.5);
/// assert_eq!(health, 7.5);
/// # Ok::<(), state_machine_core::Problems>(())
/// ```
pub struct Handlers<C, D = ()> {
    chart: Arc<Chart>,
    enter: FxHashMap<StateId, Vec<Hook<C, D>>>,
    exit: FxHashMap<StateId, Vec<Hook<C, D>>>,
    update: FxHashMap<StateId, Vec<Update<C, D>>>,
    event: FxHashMap<StateId, Vec<EventHook<C, D>>>,
    guards: FxHashMap<String, Guard<C, D>>,
    numbers: FxHashMap<String, Number<C, D>>,
    actions: FxHashMap<String, Vec<Hook<C, D>>>,
    mistakes: Vec<String>,
}

impl<C, D> Handlers<C, D> {
    /// No closures yet.
    pub fn new(chart: &Arc<Chart>) -> Self {
        Self {
            chart: Arc::clone(chart),
            enter: FxHashMap::default(),
            exit: FxHashMap::default(),
            update: FxHashMap::default(),
            event: FxHashMap::default(),
            guards: FxHashMap::default(),
            numbers: FxHashMap::default(),
            actions: FxHashMap::default(),
            mistakes: Vec::new(),
        }
    }

    /// Runs `hook` when the state is entered.
    pub fn on_enter(self, state: &str, hook: impl Fn(&mut C, &Machine<D>) + Send + Sync + 'static) -> Self {
        self.add(state, |it| &mut it.enter, Box::new(hook) as _)
    }

    /// Runs `hook` when the state is exited.
    pub fn on_exit(self, state: &str, hook: impl Fn(&mut C, &Machine<D>) + Send + Sync + 'static) -> Self {
        self.add(state, |it| &mut it.exit, Box::new(hook) as _)
    }

    /// Runs `hook` on each tick while the state is active, with the tick's seconds.
    pub fn on_update(self, state: &str, hook: impl Fn(&mut C, &Machine<D>, f64) + Send + Sync + 'static) -> Self {
        self.add(state, |it| &mut it.update, Box::new(hook) as _)
    }

    /// Asks `hook` about each event while the state is active, before its transitions. True consumes the event.
    pub fn on_event(
        self,
        state: &str,
        hook: impl Fn(&mut C, &Machine<D>, &Event<D>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.add(state, |it| &mut it.event, Box::new(hook) as _)
    }

    /// Decides every guard that is written as `text`.
    pub fn guard(mut self, text: &str, guard: impl Fn(&C, &Machine<D>) -> bool + Send + Sync + 'static) -> Self {
        let replaced = self.guards.insert(text.into(), Box::new(guard));
        self.mistakes.extend(replaced.map(|_| format!("the guard \"{text}\" has two closures. Remove one.")));
        self
    }

    /// Gives every delay, cooldown, priority and weight whose expression is written as `text`.
    pub fn number(mut self, text: &str, number: impl Fn(&C, &Machine<D>) -> f64 + Send + Sync + 'static) -> Self {
        let replaced = self.numbers.insert(text.into(), Box::new(number));
        self.mistakes.extend(replaced.map(|_| format!("the number \"{text}\" has two closures. Remove one.")));
        self
    }

    /// Runs `hook` when the chart calls the action of this name.
    pub fn action(mut self, name: &str, hook: impl Fn(&mut C, &Machine<D>) + Send + Sync + 'static) -> Self {
        self.actions.entry(name.into()).or_default().push(Box::new(hook));
        self
    }

    /// Checks that every state named here exists, and that every expression of the chart has exactly one closure.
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
            self.mistakes.iter().map(|mistake| Problem::on_line(0, mistake)).chain(unanswered).collect();
        if problems.is_empty() { Ok(self) } else { Err(Problems(problems)) }
    }

    /// The host to pass to a machine.
    pub fn bind<'a>(&'a self, context: &'a mut C) -> Bound<'a, C, D> {
        Bound { handlers: self, context, faults: Vec::new() }
    }

    fn add<H>(mut self, state: &str, hooks: fn(&mut Self) -> &mut FxHashMap<StateId, Vec<H>>, hook: H) -> Self {
        match self.chart.find(state) {
            Ok(state) => hooks(&mut self).entry(state).or_default().push(hook),
            Err(error) => self.mistakes.push(error.to_string()),
        }
        self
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
    fn run(&mut self, hooks: Option<&Vec<Hook<C, D>>>, machine: &Machine<D>) {
        hooks.into_iter().flatten().for_each(|hook| hook(self.context, machine));
    }
}

impl<C, D> Host<D> for Bound<'_, C, D> {
    fn enter(&mut self, machine: &Machine<D>, state: StateId) {
        self.run(self.handlers.enter.get(&state), machine);
    }

    fn exit(&mut self, machine: &Machine<D>, state: StateId) {
        self.run(self.handlers.exit.get(&state), machine);
    }

    fn update(&mut self, machine: &Machine<D>, state: StateId, delta: f64) {
        self.handlers.update.get(&state).into_iter().flatten().for_each(|hook| hook(self.context, machine, delta));
    }

    fn handle_event(&mut self, machine: &Machine<D>, state: StateId, event: &Event<D>) -> bool {
        self.handlers.event.get(&state).into_iter().flatten().any(|hook| hook(self.context, machine, event))
    }

    fn has_handler(&self, state: StateId) -> bool {
        self.handlers.event.contains_key(&state)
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
