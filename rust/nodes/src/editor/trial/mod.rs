//! Trying a chart in the editor. The interpreter runs it against a table of values, with no script and no node.

mod host;
mod inputs;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use inputs::Inputs;
use rustc_hash::FxHashSet;
use state_machine_core::{
    Cause, Dialect, Event, ExprId, Request, StateId, Time, TraceDetail, TraceEntry, TransitionId,
};

use super::journal::{self, Journal, MOST_ROWS, Subject, ignored_by_chart, readings_text};
use super::survey::Survey;
use crate::behavior::{Core, Payload};
use crate::chart::{Compiled, Severity};
use crate::engine::main_thread::Table;
use crate::machine::settings_of;

/// Time passes in ticks of this length, so that a guard on `time_in_state` is asked about as often as in a game.
const TICK: f64 = 1.0 / 60.0;
/// A long span is cut into no more ticks than this.
const MOST_TICKS: f64 = 600.0;

/// The panel has one trial at a time.
#[derive(Default)]
struct TrialSlot(RefCell<Option<Rc<Trial>>>);

impl Table for TrialSlot {}
main_thread_table!(TrialSlot);

struct Trial {
    compiled: Rc<Compiled>,
    core: Core,
    inputs: Inputs,
    seed: i64,
    values: RefCell<BTreeMap<String, Variant>>,
    journal: Journal,
    /// The steps since the last answer.
    steps: RefCell<Vec<VarDictionary>>,
    /// The expressions whose failure has been mentioned since a value was last set.
    failed: RefCell<FxHashSet<ExprId>>,
}

/// Starts a trial in place of the last. `chosen` are values that the user has set. The answer is as for [`command`],
/// or an `error`.
pub(super) fn start(holder: &Gd<Node>, chosen: &VarDictionary) -> VarDictionary {
    let survey = Survey::of(holder);
    let compiled = Rc::clone(&survey.scan.compiled);
    let mut errors = compiled.findings.iter().filter(|it| matches!(it.severity, Severity::Error | Severity::Dangling));
    if let Some(error) = errors.next() {
        return vdict! { "error" => super::message(error) };
    }
    let (inputs, mut values) = Inputs::of(&survey);
    for (key, value) in chosen.iter_shared().map(|(key, value)| (key.to_string(), value)) {
        // A choice from an earlier chart may name what nothing reads any more.
        if values.contains_key(&key) || compiled.chart.data().iter().any(|(declared, _)| *declared == key) {
            values.insert(key, value);
        }
    }
    let trial = Rc::new(Trial {
        core: Core::new(Arc::clone(&compiled.chart)),
        compiled,
        inputs,
        seed: settings_of(holder.instance_id()).choice_seed,
        values: RefCell::new(values),
        journal: Journal::default(),
        steps: RefCell::default(),
        failed: RefCell::default(),
    });
    TrialSlot::current().inspect(|current| drop(current.0.replace(Some(Rc::clone(&trial)))));
    trial.core.set_trace_listener(Some((on_step, 0)));
    trial.core.start(&mut &*trial);
    trial.answer()
}

/// Does what the panel asks. The answer has the new `steps` and the `status`, and is empty if there is no trial.
pub(super) fn command(name: &str, arguments: &VarArray) -> VarDictionary {
    let Some(trial) = current() else { return VarDictionary::new() };
    let argument = |index| arguments.get(index).unwrap_or_default();
    let (core, host) = (&trial.core, &mut &*trial);
    match name {
        "send_event" => trial.send(Event { name: argument(0).to_string().into(), data: Payload::of(argument(1)) }),
        "change_state" => drop(core.change(host, argument(0).to_string().as_str())),
        "set_value" => {
            trial.values.borrow_mut().insert(argument(0).to_string(), argument(1));
            trial.failed.take();
            core.reconsider();
            core.settle(host);
        }
        "advance" => trial.advance(argument(0).try_to_relaxed().ok().and_then(Time::from_seconds).unwrap_or_default()),
        "skip" if core.next_due() != Time::NEVER => trial.advance(core.next_due() - core.now()),
        "end" => drop(TrialSlot::current().map(|current| current.0.take())),
        _ => {}
    }
    trial.answer()
}

fn current() -> Option<Rc<Trial>> {
    TrialSlot::current()?.0.borrow().clone()
}

fn on_step(_: u64, entry: &TraceEntry, detail: &TraceDetail) {
    let Some(trial) = current().filter(|trial| trial.steps.borrow().len() < MOST_ROWS) else { return };
    let mut step = trial.journal.step(&*trial, entry, detail);
    if let (Cause::Unhandled, Some(event)) = (entry.cause, &entry.event) {
        step.set("reason", trial.why_ignored(event));
    }
    trial.steps.borrow_mut().push(step);
}

impl Trial {
    /// The enabled transitions of the active states, innermost first.
    fn open_transitions(&self) -> impl Iterator<Item = TransitionId> {
        let (chart, is_running) = (self.core.chart(), self.core.is_running());
        let sources: Vec<_> = is_running.then_some(StateId::ROOT).into_iter().chain(self.core.active()).collect();
        sources.into_iter().rev().flat_map(|state| chart.transitions_of(state)).filter(|&id| chart.is_enabled(id))
    }

    /// A state's outcome is heard by that state alone, so it is reported for the innermost that listens.
    fn send(&self, event: Event<Payload>) {
        let chart = self.core.chart();
        let outcome = match event.name.split_once('.').unwrap_or((&event.name, "")) {
            _ if chart.dialect() != Dialect::Native => None,
            (name @ ("done" | "failed"), "") => Some(Request::Finish(name == "done")),
            ("done", name) => Some(Request::FinishAs(name.into())),
            _ => None,
        };
        let listeners = self.open_transitions().filter(|&id| chart.listens(id, &event.name));
        let listener = listeners.map(|id| chart[id].source).find(|&state| state != StateId::ROOT);
        let (from, request) = listener.zip(outcome).unwrap_or((StateId::ROOT, Request::Send(event)));
        self.core.request(&mut &*self, from, request);
    }

    fn advance(&self, span: Time) {
        let tick = Time::from_seconds(TICK.max(span.seconds() / MOST_TICKS)).unwrap_or(span);
        let mut left = span;
        while self.core.is_running() && left > Time::ZERO {
            let span = left.min(tick);
            self.core.tick(&mut &*self, span, span.seconds());
            left = left - span;
        }
    }

    fn why_ignored(&self, event: &str) -> String {
        let chart = self.core.chart();
        let obstacle = |id: TransitionId| match self.core.cooldown_left(id) {
            Time::ZERO => chart[id].guard.map(|guard| {
                format!("The guard `{}` is false ({}).", chart[guard].source.text, readings_text(self, [guard]))
            }),
            left => Some(format!("Its transition is on cooldown for {:.2} s.", left.seconds())),
        };
        let obstacles: Vec<_> =
            self.open_transitions().filter(|&id| chart.listens(id, event)).filter_map(obstacle).collect();
        if obstacles.is_empty() { ignored_by_chart(chart, event) } else { obstacles.join(" ").replace(" ()", "") }
    }

    /// Adds a line to the timeline that is no step.
    fn note(&self, kind: &str, text: String) {
        let mut steps = self.steps.borrow_mut();
        if steps.len() < MOST_ROWS {
            steps.push(
                vdict! { "kind" => &StringName::from(kind), "time" => self.core.now().seconds(), "text" => text },
            );
        }
    }

    fn answer(&self) -> VarDictionary {
        let chart = self.core.chart();
        let events: BTreeSet<_> = self.open_transitions().flat_map(|id| &chart[id].events).collect();
        let mut status = journal::status(self);
        status.set("time", self.core.now().seconds());
        status.set("waits", self.core.is_running() && self.core.next_due() != Time::NEVER);
        status.set("events", &events.iter().map(|event| GString::from(event.as_str())).collect::<PackedStringArray>());
        vdict! { "steps" => &self.steps.take().into_iter().collect::<Array<_>>(), "status" => &status }
    }
}

impl Subject for Trial {
    fn core(&self) -> &Core {
        &self.core
    }

    fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    fn values(&self) -> Vec<(String, Variant)> {
        self.values.borrow().clone().into_iter().collect()
    }

    fn readings(&self, expression: ExprId) -> Vec<(String, Variant)> {
        self.named_values(expression)
    }
}
