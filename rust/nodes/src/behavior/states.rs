//! A chart of Rust states, written in code and needing no nodes.

use std::marker::PhantomData;
use std::sync::Arc;

use state_machine_core::{Expr, Kind, StateDef, StateExtras, StateId, TransitionDef, TransitionExtras};

use super::registry::StateType;
use super::{Agent, Context, Port, Registered};

/// A transition's closures, for any agent.
pub(crate) trait TransitionCode: Send + Sync {
    fn has_guard(&self) -> bool;
    fn holds(&self, port: &dyn Port, source: StateId) -> bool;
    fn act(&self, port: &dyn Port, source: StateId);
}

#[derive(Default)]
pub(crate) struct PlannedState {
    /// Without its children and transitions.
    pub(crate) definition: StateDef,
    pub(crate) extras: StateExtras,
    pub(crate) rust: Option<&'static StateType>,
    pub(crate) transitions: Vec<(TransitionDef, TransitionExtras, Arc<dyn TransitionCode>)>,
    pub(crate) children: Vec<Self>,
}

pub(crate) struct Plan {
    pub(crate) root: PlannedState,
}

/// Finished [`States`]. Build one, and [`attach`](crate::MachineApi::attach) it to any number of machines, which then
/// share one compiled chart.
#[derive(Clone)]
pub struct Blueprint(pub(crate) Arc<Plan>);

/// Lists the states at one level of a chart. The first is the initial one.
///
/// Methods that describe a state apply to the one added last. Before there is one, they apply to the state that
/// contains this level, or at the top to the machine.
#[must_use]
pub struct States<A> {
    parent: PlannedState,
    agent: PhantomData<fn(A)>,
}

impl<A: Agent> Default for States<A> {
    fn default() -> Self {
        Self::new()
    }
}

impl<A: Agent> States<A> {
    /// No states yet.
    pub fn new() -> Self {
        Self { parent: PlannedState::default(), agent: PhantomData }
    }

    /// Adds a Rust state, named after its type.
    pub fn state<S: Registered<A>>(self) -> Self {
        let mut states = self.plain(S::state_type().name());
        states.last().rust = Some(S::state_type());
        states
    }

    /// Adds a state with no Rust type: a group, a final or history state, or one that a State node will give a script.
    pub fn plain(mut self, name: &str) -> Self {
        self.parent.children.push(PlannedState { definition: StateDef::new(name), ..PlannedState::default() });
        self
    }

    /// Gives the state another name.
    pub fn named(mut self, name: &str) -> Self {
        self.last().definition.name = name.into();
        self
    }

    /// Puts states inside the state.
    pub fn containing(mut self, fill: impl FnOnce(Self) -> Self) -> Self {
        let outer = self.last();
        *outer = fill(Self { parent: std::mem::take(outer), agent: PhantomData }).parent;
        self
    }

    /// Makes all the states inside the state active at once.
    pub fn parallel(self) -> Self {
        self.kind(Kind::Parallel)
    }

    /// Makes the state final: entering it finishes its parent.
    pub fn is_final(self) -> Self {
        self.kind(Kind::Final)
    }

    /// Adds a state that stands for the sibling that was last active. Put it first to always resume.
    pub fn shallow_history(self, name: &str) -> Self {
        self.plain(name).kind(Kind::ShallowHistory)
    }

    /// Adds a state that stands for the leaves that were last active at this level.
    pub fn deep_history(self, name: &str) -> Self {
        self.plain(name).kind(Kind::DeepHistory)
    }

    /// Makes the state hold an event until it exits.
    pub fn defer(mut self, event: &str) -> Self {
        self.last().definition.deferred.push(event.into());
        self
    }

    /// Has the machine's `state_animator` play an animation when the state is entered.
    pub fn animation(mut self, name: &str) -> Self {
        self.last().extras.animation = name.into();
        self
    }

    /// Makes the end of the state's [`animation`](Self::animation) report success.
    pub fn finish_with_animation(mut self) -> Self {
        self.last().extras.finish_with_animation = true;
        self
    }

    /// Adds a transition from the state to `S`, on an event.
    pub fn on<S: Registered<A>>(self, event: &str) -> Self {
        self.transition(Transition::to::<S>().on(event))
    }

    /// Adds a transition from the state.
    pub fn transition(mut self, transition: Transition<A>) -> Self {
        self.last().transitions.push((transition.definition, transition.extras, Arc::new(transition.code)));
        self
    }

    /// Adds a transition that applies in any state of this level.
    pub fn any_state(mut self, transition: Transition<A>) -> Self {
        self.parent.transitions.push((transition.definition, transition.extras, Arc::new(transition.code)));
        self
    }

    /// Finishes the chart. Its mistakes are reported by the machine that it is attached to.
    pub fn build(self) -> Blueprint {
        let mut root = self.parent;
        let mut names = Vec::new();
        collect_names(&root, &mut names);
        retarget(&mut root, &names);
        Blueprint(Arc::new(Plan { root }))
    }

    fn kind(mut self, kind: Kind) -> Self {
        self.last().definition.kind = kind;
        self
    }

    fn last(&mut self) -> &mut PlannedState {
        match self.parent.children.len() {
            0 => &mut self.parent,
            count => &mut self.parent.children[count - 1],
        }
    }
}

/// Each state's type's name, and its own.
fn collect_names(state: &PlannedState, names: &mut Vec<(&'static str, String)>) {
    names.push((state.rust.map_or("", StateType::name), state.definition.name.clone()));
    state.children.iter().for_each(|child| collect_names(child, names));
}

/// A transition to a type is written with the type's name, which its state may not have kept.
fn retarget(state: &mut PlannedState, names: &[(&str, String)]) {
    for target in state.transitions.iter_mut().flat_map(|(definition, ..)| &mut definition.targets) {
        if let (false, Some((_, name))) =
            (names.iter().any(|(_, name)| name == target), names.iter().find(|(kind, _)| kind == target))
        {
            target.clone_from(name);
        }
    }
    state.children.iter_mut().for_each(|child| retarget(child, names));
}

type Closure<A, R> = Option<Box<dyn Fn(&mut Context<A>) -> R + Send + Sync>>;

struct Code<A: Agent> {
    guard: Closure<A, bool>,
    action: Closure<A, ()>,
}

/// A transition for [`States`]. With no event it is automatic.
#[must_use]
pub struct Transition<A: Agent> {
    definition: TransitionDef,
    extras: TransitionExtras,
    code: Code<A>,
}

impl<A: Agent> Transition<A> {
    /// To a Rust state.
    pub fn to<S: Registered<A>>() -> Self {
        Self::to_named(S::state_type().name())
    }

    /// To the nearest state of this name.
    pub fn to_named(name: &str) -> Self {
        Self { definition: TransitionDef::to(name), ..Self::stay() }
    }

    /// With no target: only its action runs.
    pub fn stay() -> Self {
        Self {
            definition: TransitionDef::default(),
            extras: TransitionExtras::default(),
            code: Code { guard: None, action: None },
        }
    }

    /// Makes it wait for an event.
    pub fn on(self, event: &str) -> Self {
        Self { definition: self.definition.on(event), ..self }
    }

    /// Guards it with a closure. On an automatic transition, that is called on each tick.
    pub fn when(mut self, guard: impl Fn(&mut Context<A>) -> bool + Send + Sync + 'static) -> Self {
        self.code.guard = Some(Box::new(guard));
        self
    }

    /// Guards it with an expression, as a StateTransition's `guard`.
    pub fn guard(self, expression: &str) -> Self {
        Self { definition: self.definition.when(expression), ..self }
    }

    /// Delays it, as a StateTransition's `delay`.
    pub fn after(self, seconds: f64) -> Self {
        Self { definition: self.definition.after(seconds), ..self }
    }

    /// Makes it exit its source, and enter an active target again.
    pub fn reenter(self) -> Self {
        Self { definition: self.definition.reenter(), ..self }
    }

    /// Whether it is there at all.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.extras.enabled = enabled;
        self
    }

    /// Makes it win over transitions of a lower priority, wherever they are. The default is 0.
    pub fn priority(mut self, priority: f64) -> Self {
        self.extras.priority = priority;
        self
    }

    /// Keeps states from vetoing it.
    pub fn force(mut self) -> Self {
        self.extras.force = true;
        self
    }

    /// Keeps it from firing again for this many seconds.
    pub fn cooldown(mut self, seconds: f64) -> Self {
        self.extras.cooldown = seconds;
        self
    }

    /// Has it drawn by weight from the transitions of its source and priority that could fire.
    pub fn weight(mut self, weight: f64) -> Self {
        self.extras.weight = weight;
        self
    }

    /// Takes its delay from an expression, which is read when the delay starts.
    pub fn delay_expression(mut self, expression: &str) -> Self {
        self.extras.delay_expression = Some(Expr { text: expression.into(), line: 0 });
        self
    }

    /// Takes its cooldown from an expression, which is read when it fires.
    pub fn cooldown_expression(mut self, expression: &str) -> Self {
        self.extras.cooldown_expression = Some(Expr { text: expression.into(), line: 0 });
        self
    }

    /// Takes its priority from an expression, which is read at each choice.
    pub fn priority_expression(mut self, expression: &str) -> Self {
        self.extras.priority_expression = Some(Expr { text: expression.into(), line: 0 });
        self
    }

    /// Takes its weight from an expression, which is read at each choice.
    pub fn weight_expression(mut self, expression: &str) -> Self {
        self.extras.weight_expression = Some(Expr { text: expression.into(), line: 0 });
        self
    }

    /// Gives it an action, which runs between the exits and the entries.
    pub fn then(mut self, action: impl Fn(&mut Context<A>) + Send + Sync + 'static) -> Self {
        self.code.action = Some(Box::new(action));
        self
    }
}

impl<A: Agent> TransitionCode for Code<A> {
    fn has_guard(&self) -> bool {
        self.guard.is_some()
    }

    fn holds(&self, port: &dyn Port, source: StateId) -> bool {
        self.guard.as_ref().is_none_or(|guard| guard(&mut Context::new(port, source, None)))
    }

    fn act(&self, port: &dyn Port, source: StateId) {
        self.action.iter().for_each(|action| action(&mut Context::new(port, source, None)));
    }
}
