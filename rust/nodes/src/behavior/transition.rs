//! A transition, written in code.

use std::sync::Arc;

use state_machine_core::{Expr, StateId, TransitionDef, TransitionExtras};

use super::plan::PlannedTransition;
use super::{Agent, Context, Port, Registered, RustType};

/// A transition's closures, for any agent.
pub(crate) trait TransitionCode: Send + Sync {
    fn has_guard(&self) -> bool;
    fn holds(&self, port: &dyn Port, source: StateId) -> bool;
    fn act(&self, port: &dyn Port, source: StateId);
}

type Closure<A, R> = Option<Box<dyn Fn(&mut Context<A>) -> R + Send + Sync>>;

struct Code<A: Agent> {
    guard: Closure<A, bool>,
    action: Closure<A, ()>,
}

/// A transition for [`States`](crate::States). With no event it is automatic.
///
/// Name the agent's type if a closure uses the agent, since Rust checks the closure before it sees the chart.
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// let fall_off = Transition::<Node2D>::to_named("Dead").when(|cx| cx.agent().get_position().y > 600.0);
/// let dodge = Transition::<Node2D>::to_named("Roll").on("dodge").cooldown(1.5);
/// ```
#[must_use]
pub struct Transition<A: Agent> {
    definition: TransitionDef,
    extras: TransitionExtras,
    target: Option<RustType>,
    code: Code<A>,
}

impl<A: Agent> Transition<A> {
    pub(super) fn planned(self) -> PlannedTransition {
        let has_code = self.code.guard.is_some() || self.code.action.is_some();
        let code = has_code.then(|| Arc::new(self.code) as _);
        PlannedTransition { definition: self.definition, extras: self.extras, target: self.target, code }
    }

    /// To the state of this type, whatever its name. Where several have it, that is the nearest.
    pub fn to<S: Registered<A>>() -> Self {
        Self { target: Some(RustType::of::<S>()), ..Self::stay() }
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
            target: None,
            code: Code { guard: None, action: None },
        }
    }

    /// Makes it wait for an event.
    pub fn on(self, event: &str) -> Self {
        Self { definition: self.definition.on(event), ..self }
    }

    /// Guards it with a closure. On an automatic transition, that is called on each tick. With several, all must hold.
    pub fn when(mut self, guard: impl Fn(&mut Context<A>) -> bool + Send + Sync + 'static) -> Self {
        self.code.guard = Some(match self.code.guard {
            Some(earlier) => Box::new(move |cx| earlier(cx) && guard(cx)),
            None => Box::new(guard),
        });
        self
    }

    /// Guards it with an expression, as a StateTransition's `guard`. With several, all must hold.
    pub fn guard(self, expression: &str) -> Self {
        let both = self.definition.guard.as_ref().map(|earlier| format!("({}) and ({expression})", earlier.text));
        Self { definition: self.definition.when(both.as_deref().unwrap_or(expression)), ..self }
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

    /// Gives it an action, which runs between the exits and the entries. Several run in the order given.
    pub fn then(mut self, action: impl Fn(&mut Context<A>) + Send + Sync + 'static) -> Self {
        self.code.action = Some(match self.code.action {
            Some(earlier) => Box::new(move |cx| {
                earlier(cx);
                action(cx);
            }),
            None => Box::new(action),
        });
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
