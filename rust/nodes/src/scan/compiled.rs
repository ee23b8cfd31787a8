//! A chart with all that the engine's side needs beside it, worked out once for every machine that runs it.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::{Chart, Expression, Place, Problem, Role, StateId};

use crate::chart_file::ChartFile;
use crate::expression::Program;
use crate::ffi::call::identity;
use crate::name::NameMap;
use crate::rust::TransitionCode;
use crate::rust::registry::StateType;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Severity {
    /// The machine does not start.
    Error,
    /// A reference to a state that is not there. It stops a first start, but is also what removing a state leaves behind.
    Dangling,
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
}

#[derive(Default)]
pub(crate) struct TransitionOrigin {
    pub(crate) item: Option<usize>,
    pub(crate) code: Option<Arc<dyn TransitionCode>>,
    pub(super) is_dangling: bool,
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
    /// The names that automatic guards read, if any do.
    pub(crate) watched: Option<NameMap<()>>,
    labels: Vec<OnceCell<(StringName, Variant)>>,
    by_name: RefCell<FxHashMap<(StateId, usize), (StringName, StateId)>>,
    by_type: FxHashMap<*const StateType, Option<StateId>>,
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
        let mut formulas = Vec::new();
        for expression in chart.expressions() {
            let formula = formula(&chart, expression).map_err(|cause| {
                let message = format!("bad expression `{}`: {cause}", expression.source.text);
                let problem = Problem { place: expression.place, line: expression.source.line, message };
                problems.extend((expression.role != Role::Log).then_some(problem));
            });
            if let (Ok(formula), Place::Transition(id)) = (&formula, expression.place)
                && chart[id].is_automatic()
            {
                formula.program.names().iter().for_each(|name| watched.get_or_insert_default().insert(name, ()));
            }
            formulas.push(formula.ok());
        }
        let mut by_type = FxHashMap::default();
        for (state, origin) in chart.states().zip(&states) {
            for &rust in &origin.rust {
                by_type.entry(std::ptr::from_ref(rust)).and_modify(|only| *only = None).or_insert(Some(state));
            }
        }
        let mut compiled = Self {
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

    /// What `name` means to `from`.
    #[inline]
    pub(crate) fn lookup(&self, from: StateId, name: &StringName) -> Option<StateId> {
        let known = self.by_name.borrow().get(&(from, identity(name))).map(|&(_, state)| state);
        known.or_else(|| {
            let state = self.chart.lookup(from, &name.to_string())?;
            self.by_name.borrow_mut().insert((from, identity(name)), (name.clone(), state));
            Some(state)
        })
    }

    /// The state that runs a Rust type, or where several do, the nearest that is named after it.
    #[inline]
    pub(crate) fn lookup_type(&self, from: StateId, rust: &'static StateType) -> Option<StateId> {
        self.by_type.get(&std::ptr::from_ref(rust)).copied().flatten().or_else(|| self.chart.lookup(from, rust.name()))
    }
}

fn formula(chart: &Chart, expression: &Expression) -> Result<Formula, String> {
    let program = Program::compile(&expression.source.text, chart.dialect())?;
    let builtin = |name: &StringName| match name.to_string().as_str() {
        "event_data" => Some(Builtin::EventData),
        "event_name" => Some(Builtin::EventName),
        "time_in_state" => Some(Builtin::TimeInState),
        _ => None,
    };
    let state = |name: &String| chart.find_from(expression.state, name).map_err(|error| error.to_string());
    let states = program.states().iter().map(state).collect::<Result<_, _>>()?;
    Ok(Formula { builtins: program.names().iter().map(builtin).collect(), states, program })
}
