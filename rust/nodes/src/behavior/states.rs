//! A chart of Rust states, written in code and needing no nodes.

use std::marker::PhantomData;
use std::sync::Arc;

use state_machine_core::{Kind, StateDef};

use super::agent::AgentType;
use super::{Agent, Blueprint, Constructor, Lifetime, Plan, PlannedState, Registered, Transition};

/// Lists the states at one level of a chart. The first is the initial one.
///
/// Methods that describe a state apply to the one added last. Before there is one, they apply to the state that
/// contains this level, or at the top to the machine.
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// #[derive(Default)]
/// struct Wait(f64);
///
/// impl Behavior<Node> for Wait {
///     fn enter(&mut self, cx: &mut Context<Node>) {
///         cx.wait_in_state(self.0, "next");
///     }
/// }
///
/// register_states!(Node: Wait);
///
/// let lights = States::<Node>::new()
///     .state_with(|| Wait(20.0))
///     .named("Green")
///     .on_named("next", "Red")
///     .state_with(|| Wait(5.0))
///     .named("Red")
///     .on_named("next", "Green")
///     .build();
/// assert!(lights.validate().is_empty());
/// ```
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

    /// Adds a Rust state whose value `make` gives, in place of `Default`. To use one type twice, [name](Self::named) each.
    pub fn state_with<S: Registered<A>>(self, make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        const {
            assert!(
                !matches!(S::LIFETIME, Lifetime::Shared),
                "a Shared state has one value for all charts, so `state_with` can't make it. Give it another lifetime"
            );
        }
        let mut states = self.state::<S>();
        states.last().constructor = Some(Constructor::new::<A, S>(Arc::new(make)));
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

    /// Adds a transition from the state to the nearest of this name, on an event.
    pub fn on_named(self, event: &str, target: &str) -> Self {
        self.transition(Transition::to_named(target).on(event))
    }

    /// Adds a transition from the state.
    pub fn transition(mut self, transition: Transition<A>) -> Self {
        self.last().transitions.push(transition.planned());
        self
    }

    /// Adds a transition that applies in any state of this level.
    pub fn any_state(mut self, transition: Transition<A>) -> Self {
        self.parent.transitions.push(transition.planned());
        self
    }

    /// Finishes the chart. [`Blueprint::validate`] lists its mistakes, and so does a machine that it is attached to.
    pub fn build(self) -> Blueprint {
        let mut root = self.parent;
        tell_namesakes_apart(&mut root);
        AgentType::of::<A>().register();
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

/// Lengthens the names of siblings that are named after different types of one name, such as `Wait<1>` and `Wait<2>`.
fn tell_namesakes_apart(state: &mut PlannedState) {
    let namer = |child: &PlannedState| child.rust.map(|it| it.rust).filter(|it| it.name() == child.definition.name);
    let namers: Vec<_> = state.children.iter().filter_map(namer).collect();
    for child in &mut state.children {
        if let Some(rust) = namer(child) {
            child.definition.name = rust.name_among(namers.iter().copied());
        }
        tell_namesakes_apart(child);
    }
}
