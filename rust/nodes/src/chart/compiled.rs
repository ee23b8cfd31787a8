//! A chart with all that the engine's side needs beside it, worked out once for every machine that runs it.

use std::any::TypeId;
use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use state_machine_core::{
    Chart, Expression, Place, Problem, Role, StateExtras, StateId, TransitionExtras, TransitionId, limits,
};

use super::file::ChartFile;
use crate::behavior::registry::StateType;
use crate::behavior::{Constructor, Handler, RustType, StateName, TransitionCode};
use crate::engine::call::identity;
use crate::engine::name::NameMap;
use crate::expression::{Bound, Program, Variables};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Severity {
    /// The machine does not start.
    Error,
    /// A reference to a state that is not there. It stops a first start, but is also what removing a state leaves behind.
    Dangling,
    /// It is logged at the first start, and the machine runs without what it is about.
    Tolerated,
    /// Only `validate` and the editor mention it.
    Advice,
}

/// Something wrong with a chart.
#[derive(Clone)]
pub(crate) struct Finding {
    pub(crate) place: Place,
    /// The node that it is about, as an index into [`Scan::nodes`](super::Scan::nodes).
    pub(crate) item: Option<usize>,
    pub(crate) line: u32,
    pub(crate) severity: Severity,
    pub(crate) message: String,
}

#[derive(Default)]
pub(crate) struct StateOrigin {
    pub(crate) item: Option<usize>,
    /// It comes from a file or from Rust.
    pub(crate) needs_no_node: bool,
    /// Its Rust type. Types for different agents may share a name, and then the agent decides.
    pub(crate) rust: Vec<&'static StateType>,
    pub(crate) constructor: Option<Constructor>,
    /// Until the chart takes them.
    pub(super) extras: Option<StateExtras>,
}

impl StateOrigin {
    /// Its Rust type for this agent, or failing that, the only one that it can mean.
    pub(crate) fn rust_for(&self, agent: Option<&Gd<Node>>) -> Option<&'static StateType> {
        let only = self.rust.first().filter(|_| self.rust.len() == 1);
        only.or_else(|| self.rust.iter().find(|kind| agent.is_some_and(kind.accepts))).copied()
    }

    /// Whether it would make the Rust value that a handler of an earlier chart has, and so can take that over.
    pub(crate) fn keeps_value_of(&self, handler: &Handler, earlier: &Compiled) -> bool {
        handler.rust_type().is_some_and(|kind| self.rust.iter().any(|&it| std::ptr::eq(it, kind)))
            && self.constructor == earlier.states[handler.state().index()].constructor
    }
}

#[derive(Default)]
pub(crate) struct TransitionOrigin {
    pub(crate) item: Option<usize>,
    pub(crate) code: Option<Arc<dyn TransitionCode>>,
    pub(super) is_dangling: bool,
    /// Until the chart takes them.
    pub(super) extras: Option<TransitionExtras>,
}

/// A name that a guard can use without anyone declaring it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    EventData,
    EventName,
    TimeInState,
}

/// An expression, with its built-in names and its states resolved.
pub(crate) struct Formula {
    pub(crate) program: Program,
    pub(crate) builtins: Vec<Option<Builtin>>,
    pub(crate) states: Vec<StateId>,
    /// What it compares `time_in_state` with, if it reads that and does nothing else with it.
    pub(crate) time_bounds: Option<Vec<Bound>>,
}

pub(crate) struct StateAnimation {
    pub(crate) name: StringName,
    pub(crate) finishes_state: bool,
}

pub(crate) struct Compiled {
    pub(crate) chart: Arc<Chart>,
    pub(crate) file: Option<Arc<ChartFile>>,
    pub(crate) states: Vec<StateOrigin>,
    pub(crate) transitions: Vec<TransitionOrigin>,
    /// For each expression of the chart, unless it does not compile.
    pub(crate) formulas: Vec<Option<Formula>>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) has_rust: bool,
    /// Whether a weight or an expression draws random numbers.
    pub(crate) draws: bool,
    /// For each state, if any has one.
    animations: Vec<Option<StateAnimation>>,
    /// The names that automatic guards read, if any do.
    pub(crate) watched: Option<NameMap<()>>,
    /// The automatic transitions out of each state, if any state has one.
    automatic: Vec<Box<[TransitionId]>>,
    labels: Vec<OnceCell<(StringName, Variant)>>,
    by_name: RefCell<FxHashMap<(StateId, usize), (StringName, StateId)>>,
    by_type: FxHashMap<TypeId, SmallVec<[StateId; 4]>>,
}

impl Compiled {
    pub(super) fn new(
        chart: Chart,
        states: Vec<StateOrigin>,
        transitions: Vec<TransitionOrigin>,
        file: Option<Arc<ChartFile>>,
        mut problems: Vec<Problem>,
    ) -> Self {
        let mut watched = None::<NameMap<()>>;
        let (mut formulas, variables) = (Vec::new(), Variables::of(&chart));
        for expression in chart.expressions() {
            let formula = formula(&chart, expression, &variables).map_err(|cause| {
                let message = format!("bad expression `{}`: {cause}", expression.source.text);
                let problem = Problem { place: expression.place, line: expression.source.line, message };
                problems
                    .extend((expression.role != Role::Log && problems.len() <= limits::PROBLEMS).then_some(problem));
            });
            if let (Ok(formula), Place::Transition(id)) = (&formula, expression.place)
                && chart[id].is_automatic()
            {
                formula.program.names().iter().for_each(|name| watched.get_or_insert_default().insert(name, ()));
            }
            formulas.push(formula.ok());
        }
        let mut by_type = FxHashMap::<_, SmallVec<_>>::default();
        for (state, origin) in chart.states().zip(&states) {
            for &rust in &origin.rust {
                let states = by_type.entry(rust.rust.id).or_default();
                states.extend((states.last() != Some(&state)).then_some(state));
            }
        }
        let automatic_of = |state| {
            chart.transitions_of(state).filter(|&id| chart[id].is_automatic() && chart.is_enabled(id)).collect()
        };
        let has_automatic = chart.transitions().any(|id| chart[id].is_automatic());
        let animation_of = |state| {
            let extras = chart.state_extras(state).filter(|extras| !extras.animation.is_empty())?;
            Some(StateAnimation {
                name: extras.animation.as_str().into(),
                finishes_state: extras.finish_with_animation,
            })
        };
        let has_animations = chart.states().any(|state| animation_of(state).is_some());
        let mut compiled = Self {
            animations: chart.states().filter(|_| has_animations).map(animation_of).collect(),
            draws: chart.has_weights() || formulas.iter().flatten().any(|formula| formula.program.draws()),
            automatic: chart.states().filter(|_| has_automatic).map(automatic_of).collect(),
            has_rust: !by_type.is_empty() || transitions.iter().any(|origin| origin.code.is_some()),
            labels: vec![OnceCell::new(); chart.state_count()],
            chart: Arc::new(chart),
            by_name: RefCell::default(),
            findings: Vec::new(),
            file,
            states,
            transitions,
            formulas,
            watched,
            by_type,
        };
        compiled.findings = problems.into_iter().map(|problem| compiled.finding(problem, Severity::Error)).collect();
        compiled
    }

    /// Ties a problem to its node, unless it has a line.
    pub(crate) fn finding(&self, Problem { place, line, mut message }: Problem, severity: Severity) -> Finding {
        let (item, state) = match place {
            Place::Chart => (None, StateId::ROOT),
            Place::State(state) => (self.states[state.index()].item, state),
            Place::Transition(id) => (self.transitions[id.index()].item, self.chart[id].source),
        };
        if item.is_none() && line == 0 && state != StateId::ROOT {
            message = format!("in \"{}\", {message}", self.chart.label(state));
        }
        Finding { place, item: item.filter(|_| line == 0), line, severity, message }
    }

    #[inline]
    fn labels(&self, state: StateId) -> &(StringName, Variant) {
        self.labels[state.index()].get_or_init(|| {
            let label = StringName::from(&self.chart.label(state));
            (label.clone(), label.to_variant())
        })
    }

    /// The name that the machine reports for a state. The root's is empty.
    pub(crate) fn label(&self, state: StateId) -> StringName {
        self.labels(state).0.clone()
    }

    #[inline]
    pub(crate) fn label_variant(&self, state: StateId) -> &Variant {
        &self.labels(state).1
    }

    #[inline]
    pub(crate) fn has_automatic(&self) -> bool {
        !self.automatic.is_empty()
    }

    #[inline]
    pub(crate) fn automatic_from(&self, state: StateId) -> &[TransitionId] {
        self.automatic.get(state.index()).map_or(&[], |transitions| transitions)
    }

    pub(crate) fn has_animations(&self) -> bool {
        !self.animations.is_empty()
    }

    #[inline]
    pub(crate) fn animation(&self, state: StateId) -> Option<&StateAnimation> {
        self.animations.get(state.index())?.as_ref()
    }

    /// The expressions that decide whether a transition is chosen: its guard, its priority and its weight.
    #[inline]
    pub(crate) fn deciding_formulas(&self, id: TransitionId) -> impl Iterator<Item = &Formula> {
        let numbers = self.chart.transition_extras(id).map(|it| [it.priority_expression, it.weight_expression]);
        let expressions = [self.chart[id].guard].into_iter().chain(numbers.unwrap_or_default()).flatten();
        expressions.filter_map(|expression| self.formulas[expression.index()].as_ref())
    }

    /// A transition's written guard, if it has one that compiles.
    #[inline]
    pub(crate) fn guard_of(&self, id: TransitionId) -> Option<&Formula> {
        self.formulas[self.chart[id].guard?.index()].as_ref()
    }

    /// The states that have a Rust type.
    #[inline]
    pub(crate) fn states_of(&self, rust: RustType) -> &[StateId] {
        self.by_type.get(&rust.id).map_or(&[], |states| states)
    }

    /// What `name` means to `from`.
    #[inline]
    pub(crate) fn lookup(&self, from: StateId, name: StateName) -> Option<StateId> {
        match name {
            StateName::Text(name) => self.chart.lookup(from, name),
            StateName::Type(kind) => match self.states_of(kind.rust) {
                &[only] => Some(only),
                states => kind.rust.state(&self.chart, from, states).ok(),
            },
            StateName::Interned(name) => {
                let known = self.by_name.borrow().get(&(from, identity(name))).map(|&(_, state)| state);
                known.or_else(|| {
                    let state = self.chart.lookup(from, &name.to_string())?;
                    self.by_name.borrow_mut().insert((from, identity(name)), (name.clone(), state));
                    Some(state)
                })
            }
        }
    }
}

fn formula(chart: &Chart, expression: &Expression, variables: &Variables) -> Result<Formula, String> {
    let program = Program::compile(&expression.source.text, chart.dialect(), variables)?;
    let builtin = |(slot, name): (usize, &StringName)| match name.to_string().as_str() {
        own if variables.has(own) && !program.is_event_part(slot) => None,
        "event_data" => Some(Builtin::EventData),
        "event_name" => Some(Builtin::EventName),
        "time_in_state" => Some(Builtin::TimeInState),
        _ => None,
    };
    let state = |name: &String| chart.find_from(expression.state, name).map_err(|error| error.to_string());
    let states = program.states().iter().map(state).collect::<Result<_, _>>()?;
    let builtins: Vec<_> = program.names().iter().enumerate().map(builtin).collect();
    let time = builtins.iter().position(|&builtin| builtin == Some(Builtin::TimeInState));
    Ok(Formula { time_bounds: time.and_then(|slot| program.bounds_of(slot)), builtins, states, program })
}
