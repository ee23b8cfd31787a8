//! A finished chart of Rust states, and compiling one with no engine.

use std::sync::Arc;

use state_machine_core::{
    Chart, Definition, Dialect, Extras, Place, Problem, StateDef, StateExtras, StateId, TransitionDef,
    TransitionExtras, TransitionId, expression, lint,
};

use super::registry::StateType;
use super::{Constructor, RustType, StateTree, TransitionCode};

#[derive(Default)]
pub(crate) struct PlannedState {
    /// Without its children and transitions.
    pub(crate) definition: StateDef,
    pub(crate) extras: StateExtras,
    pub(crate) rust: Option<&'static StateType>,
    pub(crate) constructor: Option<Constructor>,
    pub(crate) transitions: Vec<PlannedTransition>,
    pub(crate) children: Vec<Self>,
}

pub(crate) struct PlannedTransition {
    pub(crate) definition: TransitionDef,
    pub(crate) extras: TransitionExtras,
    /// It is found once the chart is whole, since a State node may be what has this type.
    pub(crate) target: Option<RustType>,
    pub(crate) code: Option<Arc<dyn TransitionCode>>,
}

pub(crate) struct Plan {
    pub(crate) root: PlannedState,
}

/// Finished [`States`](crate::States). Build one, and [`attach`](crate::MachineApi::attach) it to any number of
/// machines, which then share one compiled chart.
#[derive(Clone)]
pub struct Blueprint(pub(crate) Arc<Plan>);

impl Blueprint {
    /// Every mistake in the chart, such as a missing target or a transition that can never fire. It needs no engine.
    ///
    /// It knows nothing of the State nodes that a machine may add, nor whether the names in an expression exist.
    /// [`MachineApi::validate`](crate::MachineApi::validate) checks those too.
    pub fn validate(&self) -> Vec<String> {
        let (plan, mut problems) = self.0.compile();
        let chart = &plan.chart;
        let has_gate = plan.states.iter().filter_map(|it| it.rust).any(|rust| rust.hooks().has_gate());
        let may_refuse =
            |id: TransitionId| has_gate || plan.transitions[id.index()].code.as_ref().is_some_and(|it| it.has_guard());
        problems.extend(lint::hidden(chart, may_refuse).into_iter().chain(lint::automatic_cycles(chart, may_refuse)));
        for (state, planned) in chart.states().zip(&plan.states) {
            let leads = planned.rust.and_then(|rust| rust.leads).unwrap_or_default();
            let lost = leads.iter().filter_map(|lead| lead.find(chart, state, |it| plan.states_of(it)).err());
            problems.extend(lost.map(|message| Problem { place: Place::State(state), line: 0, message }));
        }
        problems.iter().map(|problem| plan.describe(problem)).collect()
    }
}

/// A plan's chart, and what stands behind each of its states and transitions.
pub(super) struct CompiledPlan<'a> {
    pub(super) chart: Chart,
    pub(super) states: Vec<&'a PlannedState>,
    pub(super) transitions: Vec<&'a PlannedTransition>,
}

impl CompiledPlan<'_> {
    fn states_of(&self, rust: RustType) -> Vec<StateId> {
        self.chart.states().filter(|state| self.states[state.index()].is(rust)).collect()
    }

    pub(super) fn describe(&self, problem: &Problem) -> String {
        let state = match problem.place {
            Place::Chart => StateId::ROOT,
            Place::State(state) => state,
            Place::Transition(id) => self.chart[id].source,
        };
        match state {
            StateId::ROOT => problem.message.clone(),
            _ => format!("in \"{}\", {}", self.chart.label(state), problem.message),
        }
    }
}

impl PlannedState {
    fn is(&self, rust: RustType) -> bool {
        self.rust.is_some_and(|kind| kind.rust.id == rust.id)
    }
}

/// States with their parents, in the order that a chart numbers them.
struct Flat<'a>(Vec<(usize, &'a PlannedState)>);

impl StateTree for Flat<'_> {
    fn parent_of(&self, state: usize) -> usize {
        self.0[state].0
    }

    fn name_of(&self, state: usize) -> &str {
        &self.0[state].1.definition.name
    }
}

impl<'a> Flat<'a> {
    fn add(&mut self, parent: usize, state: &'a PlannedState) {
        let index = self.0.len();
        self.0.push((parent, state));
        state.children.iter().for_each(|child| self.add(index, child));
    }
}

impl Plan {
    /// Compiles it, with the problems that would keep a machine from starting.
    pub(super) fn compile(&self) -> (CompiledPlan<'_>, Vec<Problem>) {
        let mut flat = Flat(Vec::new());
        flat.add(0, &self.root);
        let (mut definitions, mut transitions) = (Vec::new(), Vec::new());
        let (mut extras, mut lost) = (Extras::default(), Vec::new());
        for (source, (_, state)) in flat.0.iter().enumerate() {
            let mut definition = state.definition.clone();
            for planned in &state.transitions {
                let (id, mut written) = (TransitionId(transitions.len() as _), planned.definition.clone());
                if let Some(rust) = planned.target {
                    let states: Vec<_> = (0..flat.0.len()).filter(|&it| flat.0[it].1.is(rust)).collect();
                    match rust.nearest(&flat, source, &states) {
                        Ok(target) => written.targets.push(flat.path_of(target)),
                        Err(message) => lost.push(Problem { place: Place::Transition(id), line: 0, message }),
                    }
                }
                extras.transitions.insert(id, planned.extras.clone());
                definition.transitions.push(written);
                transitions.push(planned);
            }
            definitions.push(definition);
        }
        for child in (1..definitions.len()).rev() {
            let definition = definitions.swap_remove(child);
            definitions[flat.parent_of(child)].children.insert(0, definition);
        }
        let root = definitions.swap_remove(0);
        let (chart, mut problems) = Chart::compile_leniently_with(&Definition { root, ..Default::default() }, &extras);
        problems.retain(|problem| lost.iter().all(|lost| lost.place != problem.place));
        lost.retain(|it| matches!(it.place, Place::Transition(id) if id.index() < chart.transitions().len()));
        problems.extend(lost);
        problems.extend(chart.expressions().iter().filter_map(|it| {
            let cause = expression::parse(&it.source.text, Dialect::Native).err()?;
            Some(Problem { place: it.place, line: 0, message: format!("bad expression `{}`: {cause}", it.source.text) })
        }));
        (CompiledPlan { chart, states: flat.0.into_iter().map(|(_, state)| state).collect(), transitions }, problems)
    }
}
