//! Looking into a machine: what is wrong with it, what it has done, and what an event would do.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::{
    Action, Cause, Chart, Event, ExprId, Failed, Host, Problem, Role, StateId, Time, TimerKind, TransitionId,
    likely_name,
};

use super::guards::{members, unknown_name};
use super::{Core, Hook, Payload, Runtime, Site};
use crate::classes::MachineSettings;
use crate::ffi::variant;
use crate::save::plain;
use crate::scan::{Compiled, Finding, Severity};

/// One message for each class that Rust states need the agent to be, and that it is not.
pub(super) fn misfits(compiled: &Compiled, agent: Option<&Gd<Node>>) -> Vec<String> {
    let mut fitting = Vec::new();
    let mut messages = Vec::new();
    let origins = compiled.states.iter().filter(|origin| compiled.has_rust && !origin.rust.is_empty());
    for origin in origins {
        let classes = origin.rust.iter().map(|rust| (rust.agent_class)());
        if classes.clone().any(|class| fitting.contains(&class)) {
            continue;
        }
        let found = origin.rust.iter().find(|rust| agent.is_some_and(rust.accepts));
        fitting.push((found.unwrap_or(&origin.rust[0]).agent_class)());
        if found.is_none() {
            let needed = classes.map(|class| class.to_string()).collect::<Vec<_>>().join(" or ");
            let actual = agent.map_or("there is no agent".into(), |agent| {
                format!("\"{}\" is a {}", agent.get_name(), agent.get_class())
            });
            messages.push(format!(
                "the Rust state {} needs an agent of type {needed}, but {actual}. Set `agent` to one.",
                origin.rust[0].name()
            ));
        }
    }
    messages
}

/// Every problem with a chart as this machine would run it. `keys` are those on its blackboard.
pub(crate) fn findings(
    compiled: &Compiled,
    settings: &MachineSettings,
    agent: Option<&Gd<Node>>,
    mut keys: Vec<StringName>,
) -> Vec<Finding> {
    let chart = &*compiled.chart;
    let mut findings = compiled.findings.clone();
    findings.extend(
        misfits(compiled, agent)
            .into_iter()
            .map(|message| compiled.finding(Problem::on_line(0, message), Severity::Error)),
    );
    keys.extend(settings.initial_values.as_deref().into_iter().flat_map(plain::pairs).map(|(key, _)| key));
    keys.extend(chart.data().iter().map(|(key, _)| key.as_str()).chain(assigned_keys(chart)).map(StringName::from));
    let members = agent.map(members).unwrap_or_default();
    let is_member = |name: &StringName| {
        members.contains(&name.to_string())
            || agent.is_some_and(|agent| variant::member(&agent.to_variant(), name).is_some())
    };
    for (expression, formula) in chart.expressions().iter().zip(&compiled.formulas) {
        let Some(formula) = formula.as_ref().filter(|_| expression.role != Role::Log) else { continue };
        let names = formula.program.names().iter().zip(&formula.builtins);
        let unknown = names.filter(|&(name, builtin)| builtin.is_none() && !keys.contains(name) && !is_member(name));
        let missing =
            formula.program.calls().iter().filter(|&method| !agent.is_some_and(|agent| agent.has_method(method)));
        let causes = unknown.map(|(name, _)| unknown_name(name, keys.clone(), agent));
        for cause in causes
            .chain(missing.map(|method| format!("the agent has no method \"{method}\". Add it, or correct the name.")))
        {
            let message = format!("in `{}`, {cause}", expression.source.text);
            findings.push(
                compiled.finding(
                    Problem { place: expression.place, line: expression.source.line, message },
                    Severity::Advice,
                ),
            );
        }
    }
    findings
}

/// The keys that a chart's own actions create.
fn assigned_keys(chart: &Chart) -> Vec<&str> {
    if chart.dialect() == state_machine_core::Dialect::Scxml {
        return Vec::new();
    }
    let states = chart.states().flat_map(|state| chart[state].on_entry.iter().chain(&chart[state].on_exit));
    let mut actions: Vec<_> = states.chain(chart.transitions().map(|id| &chart[id].actions)).flatten().collect();
    let mut keys = Vec::new();
    while let Some(action) = actions.pop() {
        match action {
            Action::Assign { key, .. } => keys.push(key.as_str()),
            Action::If(branches) => actions.extend(branches.iter().flat_map(|(_, actions)| actions)),
            _ => {}
        }
    }
    keys
}

fn cause_name(cause: Cause) -> &'static str {
    match cause {
        Cause::Start => "start",
        Cause::Stop => "stop",
        Cause::Finish => "finish",
        Cause::Change => "change",
        Cause::Restart => "restart",
        Cause::Push => "push",
        Cause::Pop => "pop",
        Cause::Revert => "revert",
        Cause::Transition => "transition",
        Cause::Refused => "refused",
        Cause::Handled => "handled",
        Cause::Unhandled => "unhandled",
        Cause::Deferred => "deferred",
        Cause::Buffered => "buffered",
        Cause::Delayed => "delayed",
        Cause::Load => "load",
        Cause::Sync => "sync",
        _ => "edit",
    }
}

impl Runtime {
    pub(crate) fn trace(&self) -> Array<VarDictionary> {
        let parts = self.parts();
        let entries = parts.core.trace().into_iter().map(|entry| {
            vdict! {
                "index" => entry.index as i64,
                "time" => entry.time.seconds(),
                "kind" => &StringName::from(cause_name(entry.cause)),
                "event" => &self.world.events.variant(entry.event.as_deref().unwrap_or_default()),
                "from" => parts.compiled().label_variant(entry.from),
                "to" => parts.compiled().label_variant(entry.to),
            }
        });
        entries.collect()
    }

    pub(crate) fn pending_timers(&self) -> Array<VarDictionary> {
        let parts = self.parts();
        let target = |id: TransitionId| {
            parts.compiled().label(parts.core.chart()[id].targets.first().copied().unwrap_or_default())
        };
        let timers = parts.core.timers().into_iter().map(|timer| {
            let (kind, event, target) = match &timer.kind {
                TimerKind::Hold(id) => ("transition", "", target(*id)),
                TimerKind::Delayed(id, event) => ("transition", event.name.as_str(), target(*id)),
                TimerKind::Delivery(delivery) => match &delivery.to {
                    Some(group) => ("message", delivery.event.name.as_str(), group.as_str().into()),
                    None => ("event", delivery.event.name.as_str(), StringName::default()),
                },
                TimerKind::Wake(_) => ("wait", "", StringName::default()),
            };
            vdict! {
                "kind" => &StringName::from(kind),
                "state" => parts.compiled().label_variant(timer.owner),
                "event" => &StringName::from(event),
                "target" => &target,
                "seconds_left" => (timer.due - parts.core.now()).seconds(),
            }
        });
        timers.collect()
    }

    pub(crate) fn explain(self: &Rc<Self>, event: &Event<Payload>) -> String {
        let parts = self.parts();
        let (core, name) = (&parts.core, &event.name);
        if !core.is_running() {
            return format!("\"{name}\" would do nothing: the machine is not running.");
        }
        if core.is_following() {
            return format!("\"{name}\" would do nothing: this peer only follows the one that has authority.");
        }
        let mut probe = Probe { site: Site { runtime: self, parts: &parts }, notes: Vec::new(), asked: None };
        let preview = core.preview(&mut probe, event);
        let Probe { site, mut notes, .. } = probe;
        notes.extend(preview.transitions().iter().map(|&id| match core.chart()[id].delay {
            Time::ZERO => format!("The transition {} would fire.", site.route(id)),
            delay => format!("The transition {} would fire after {} s.", site.route(id), delay.seconds()),
        }));
        if let Some(state) = preview.deferred_by.filter(|_| preview.transitions().is_empty()) {
            notes.push(format!("\"{}\" would defer \"{name}\" until it exits.", parts.compiled().label(state)));
        }
        if notes.is_empty() { site.why_nothing_listens(name) } else { notes.join("\n") }
    }
}

impl Site<'_> {
    fn quoted(&self, states: impl IntoIterator<Item = StateId>) -> String {
        states
            .into_iter()
            .map(|state| format!("\"{}\"", self.parts.compiled().label(state)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn route(&self, id: TransitionId) -> String {
        let transition = &self.parts.core.chart()[id];
        let source =
            if transition.source == StateId::ROOT { "any state".into() } else { self.quoted([transition.source]) };
        match &transition.targets[..] {
            [] => format!("from {source} with no target"),
            targets => format!("from {source} to {}", self.quoted(targets.iter().copied())),
        }
    }

    fn why_nothing_listens(&self, event: &str) -> String {
        let (core, chart) = (&self.parts.core, self.parts.core.chart());
        let mut elsewhere: Vec<_> =
            chart.transitions().filter(|&id| chart.listens(id, event)).map(|id| chart[id].source).collect();
        elsewhere.dedup();
        let known = chart.transitions().flat_map(|id| &chart[id].events).map(|known| known.as_str());
        let advice = match likely_name(event, known) {
            _ if !elsewhere.is_empty() => {
                format!(" It has a transition only in {}.", self.quoted(elsewhere.into_iter().take(8)))
            }
            Some(likely) => format!(" Did you mean \"{likely}\"?"),
            None => String::new(),
        };
        format!("Nothing listens for \"{event}\" in {}.{advice}", self.quoted(core.leaves()))
    }
}

/// A host that evaluates guards but calls no handler, and notes what stands in an event's way.
struct Probe<'a> {
    site: Site<'a>,
    notes: Vec<String>,
    /// The transition whose guards have held, and whose states are being asked.
    asked: Option<TransitionId>,
}

impl Probe<'_> {
    fn note_refusal(&mut self, consents: bool, state: StateId, hook: &str) -> bool {
        if let (false, Some(id)) = (consents, self.asked) {
            self.notes.push(format!(
                "The transition {} is refused by {hook} of {}.",
                self.site.route(id),
                self.site.quoted([state])
            ));
        }
        consents
    }
}

impl Host<Payload> for Probe<'_> {
    fn handle_event(&mut self, _: &Core, state: StateId, event: &Event<Payload>) -> bool {
        if self.site.parts.slots[state.index()].hooks().has(Hook::HandleEvent) {
            self.notes.push(format!(
                "{} would be asked about \"{}\" through _handle_event.",
                self.site.quoted([state]),
                event.name
            ));
        }
        false
    }

    fn condition(&mut self, core: &Core, id: ExprId) -> Result<bool, Failed> {
        let readings = RefCell::default();
        let verdict = self.site.examine(id, &readings);
        let expression = &core.chart()[id];
        if let (state_machine_core::Place::Transition(transition), false) = (expression.place, verdict == Ok(true)) {
            let readings = Some(readings.take().join(", ")).filter(|readings| !readings.is_empty());
            let outcome = verdict.as_ref().map_or_else(|cause| format!("failed: {cause}"), |_| "is false".into());
            let values = readings.map_or(".".into(), |readings| format!(" ({readings})."));
            self.notes.push(format!(
                "The guard `{}` of the transition {} {outcome}{values}",
                expression.source.text,
                self.site.route(transition)
            ));
        }
        Ok(verdict == Ok(true))
    }

    fn guard(&mut self, _: &Core, id: TransitionId) -> bool {
        let holds = self.site.coded_guard(id);
        self.asked = Some(id);
        if !holds {
            self.notes.push(format!("The guard in code of the transition {} is false.", self.site.route(id)));
        }
        holds
    }

    fn has_gates(&self) -> bool {
        self.site.has_gates()
    }

    fn can_enter(&mut self, core: &Core, state: StateId) -> bool {
        let consents = self.site.can_enter(core, state);
        self.note_refusal(consents, state, "_can_enter")
    }

    fn can_exit(&mut self, core: &Core, state: StateId) -> bool {
        let consents = self.site.can_exit(core, state);
        self.note_refusal(consents, state, "_can_exit")
    }
}
