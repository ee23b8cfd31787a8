//! What an event would do now, as facts, and those facts in words.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::{Event, ExprId, Failed, Host, Place, StateId, Time, TransitionId, Verdict, likely_name};

use super::MachineHost;
use super::guards::Reading;
use crate::behavior::{Core, Hook, Payload};
use crate::chart::{Builtin, Compiled};
use crate::engine::variant;

/// One thing that would happen to an event, or would stand in its way.
pub(crate) enum Reason {
    NotRunning,
    /// It is to start, but the machine is outside the tree.
    AwaitsTree,
    /// It is to start, but its agent is not ready in the tree.
    AwaitsAgent,
    Following,
    AsksHandler(StateId),
    /// It is offered to a machine under this state.
    AsksMachine(StateId),
    /// What its settings make of a transition that listens for the event.
    Ranked(TransitionId, Verdict),
    /// With what the guard read, and why it failed if it did.
    GuardIsFalse(TransitionId, Vec<Reading>, Option<String>),
    CodedGuardIsFalse(TransitionId),
    Vetoed(TransitionId, StateId, Hook),
    /// With its delay.
    Fires(TransitionId, Time),
    Deferred(StateId),
    /// With the active leaves.
    NothingListens(Vec<StateId>),
}

pub(crate) struct Explanation {
    compiled: Rc<Compiled>,
    event: String,
    pub(crate) reasons: Vec<Reason>,
}

impl MachineHost<'_> {
    /// Evaluates guards and asks gates, but calls no handler and changes nothing.
    pub(crate) fn explain(&self, event: &Event<Payload>) -> Explanation {
        let (runtime, core) = (self.runtime, self.core());
        let reasons = match core.is_running() {
            true if core.is_following() => vec![Reason::Following],
            true => self.preview(event),
            false if !core.accepts_requests() => vec![Reason::NotRunning],
            false if !runtime.presence.get().is_in_tree() => vec![Reason::AwaitsTree],
            false if !runtime.is_launched() => vec![Reason::AwaitsAgent],
            false => vec![Reason::NotRunning],
        };
        Explanation { compiled: Rc::clone(self.compiled()), event: event.name.to_string(), reasons }
    }

    /// What the names in an expression stand for. It is not evaluated, since that could call a method or draw a number.
    pub(crate) fn named_values(&self, id: ExprId) -> Vec<(String, Variant)> {
        let (core, state) = (self.core(), self.core().chart()[id].state);
        let Some(formula) = &self.compiled().formulas[id.index()] else { return Vec::new() };
        let states = self.scan().nodes_around(state).map(|part| part.node).chain([self.runtime.node]);
        let holders: Vec<_> = self.runtime.agent().into_iter().chain(states.filter_map(|node| node.get())).collect();
        let holders: Vec<_> = holders.iter().map(ToGodot::to_variant).collect();
        let mut values = Vec::new();
        for (slot, name) in formula.program.names().iter().enumerate() {
            let value = match formula.builtins[slot] {
                Some(Builtin::EventData) => Some(self.event_data()),
                Some(Builtin::EventName) => core.event_name().map(|name| name.as_str().to_variant()),
                Some(Builtin::TimeInState) => Some(core.time_in(state).seconds().to_variant()),
                None => (self.runtime.board().and_then(|board| board.get(name)))
                    .or_else(|| holders.iter().find_map(|holder| variant::member(holder, name))),
            };
            let Some(value) = value else { continue };
            let members = formula.program.members().iter().filter(|(of, _)| *of == slot);
            let member = |(_, member): &(_, _)| Some((format!("{name}.{member}"), variant::member(&value, member)?));
            let members: Vec<_> = members.filter_map(member).collect();
            values.extend(if members.is_empty() { vec![(name.to_string(), value)] } else { members });
        }
        let is_in = |&state| (format!("In(\"{}\")", self.compiled().label(state)), core.is_active(state).to_variant());
        values.extend(formula.states.iter().map(is_in));
        values
    }

    fn preview(&self, event: &Event<Payload>) -> Vec<Reason> {
        let mut probe = Probe { host: *self, reasons: Vec::new(), asked: None };
        let preview = self.core().preview(&mut probe, event);
        let mut reasons = probe.reasons;
        reasons.extend(preview.verdicts().iter().map(|&(id, verdict)| Reason::Ranked(id, verdict)));
        let fires = |&id: &TransitionId| Reason::Fires(id, preview.delay(id).unwrap_or(self.core().delay_of(id)));
        reasons.extend(preview.transitions().iter().map(fires));
        reasons.extend(preview.deferred_by.filter(|_| preview.transitions().is_empty()).map(Reason::Deferred));
        if reasons.is_empty() { vec![Reason::NothingListens(self.core().leaves().collect())] } else { reasons }
    }
}

/// A host that calls no handler, and notes what stands in an event's way.
struct Probe<'a> {
    host: MachineHost<'a>,
    reasons: Vec<Reason>,
    /// The transition whose guards have held, and whose states are being asked.
    asked: Option<TransitionId>,
}

impl Probe<'_> {
    fn consents(&mut self, state: StateId, hook: Hook) -> bool {
        let consents = self.host.handler(state).consents(&self.host, hook);
        self.reasons.extend(self.asked.filter(|_| !consents).map(|id| Reason::Vetoed(id, state, hook)));
        consents
    }
}

impl Host<Payload> for Probe<'_> {
    fn handle_event(&mut self, _: &Core, state: StateId, _: &Event<Payload>) -> bool {
        self.reasons.extend(self.host.has_followers(state).then_some(Reason::AsksMachine(state)));
        let has_hook = self.host.handler(state).hooks().has(Hook::HandleEvent);
        self.reasons.extend(has_hook.then_some(Reason::AsksHandler(state)));
        false
    }

    fn condition(&mut self, core: &Core, id: ExprId) -> Result<bool, Failed> {
        let readings = RefCell::default();
        let verdict = self.host.examine(id, Some(&readings));
        let holds = verdict == Ok(true);
        if let (Place::Transition(transition), false) = (core.chart()[id].place, holds) {
            self.reasons.push(Reason::GuardIsFalse(transition, readings.take(), verdict.err()));
        }
        Ok(holds)
    }

    fn number(&mut self, _: &Core, id: ExprId) -> Result<f64, Failed> {
        self.host.amount(id)
    }

    fn guard(&mut self, _: &Core, id: TransitionId) -> bool {
        let holds = self.host.coded_guard(id);
        self.asked = Some(id);
        self.reasons.extend((!holds).then_some(Reason::CodedGuardIsFalse(id)));
        holds
    }

    fn has_gates(&self) -> bool {
        self.host.has_gates()
    }

    fn can_enter(&mut self, _: &Core, state: StateId) -> bool {
        self.consents(state, Hook::CanEnter)
    }

    fn can_exit(&mut self, _: &Core, state: StateId) -> bool {
        self.consents(state, Hook::CanExit)
    }
}

fn verdict_text(verdict: Verdict) -> String {
    let rounded = |number: f64, steps: f64| (number * steps).round() / steps;
    match verdict {
        Verdict::Disabled => "is disabled".into(),
        Verdict::Cooling(left) => format!("is on cooldown for {} s", rounded(left.seconds(), 1e3)),
        Verdict::Outranked(priority) => format!("has lost to priority {}", rounded(priority, 1e3)),
        Verdict::Chance(chance) => format!("has a {}% chance", rounded(100.0 * chance, 10.0)),
        _ => "has no weight".into(),
    }
}

impl Explanation {
    /// A line for each reason.
    pub(crate) fn text(&self) -> String {
        self.reasons.iter().map(|reason| self.sentence(reason)).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn sentence(&self, reason: &Reason) -> String {
        let (event, chart) = (&self.event, &self.compiled.chart);
        let waits = |what| format!("\"{event}\" would wait: the machine is not running, and starts when {what}.");
        match reason {
            Reason::NotRunning => format!("\"{event}\" would do nothing: the machine is not running."),
            Reason::AwaitsTree => waits("it is in the tree"),
            Reason::AwaitsAgent => waits("its agent is in the tree and ready"),
            Reason::Following => {
                format!("\"{event}\" would do nothing: this peer only follows the one that has authority.")
            }
            Reason::AsksHandler(state) => {
                format!("{} would be asked about \"{event}\" through _handle_event.", self.quoted([*state]))
            }
            Reason::AsksMachine(state) => {
                format!("The machine under {} would be offered \"{event}\".", self.quoted([*state]))
            }
            Reason::Ranked(id, verdict) => format!("The transition {} {}.", self.route(*id), verdict_text(*verdict)),
            Reason::GuardIsFalse(id, readings, failure) => {
                let guard = chart[*id].guard.map_or("", |guard| &chart[guard].source.text);
                let outcome = failure.as_ref().map_or("is false".into(), |cause| format!("failed: {cause}"));
                let values: Vec<_> = readings.iter().map(|reading| reading.text(&self.compiled)).collect();
                let values = if values.is_empty() { String::new() } else { format!(" ({})", values.join(", ")) };
                format!("The guard `{guard}` of the transition {} {outcome}{values}.", self.route(*id))
            }
            Reason::CodedGuardIsFalse(id) => {
                format!("The guard in code of the transition {} is false.", self.route(*id))
            }
            Reason::Vetoed(id, state, hook) => {
                format!(
                    "The transition {} is refused by {} of {}.",
                    self.route(*id),
                    hook.name(),
                    self.quoted([*state])
                )
            }
            Reason::Fires(id, delay) => match *delay {
                Time::ZERO => format!("The transition {} would fire.", self.route(*id)),
                delay => format!("The transition {} would fire after {} s.", self.route(*id), delay.seconds()),
            },
            Reason::Deferred(state) => format!("{} would defer \"{event}\" until it exits.", self.quoted([*state])),
            Reason::NothingListens(leaves) => {
                format!("Nothing listens for \"{event}\" in {}.{}", self.quoted(leaves.iter().copied()), self.advice())
            }
        }
    }

    /// Where else the event is listened for, or what it may be a misspelling of.
    fn advice(&self) -> String {
        let chart = &self.compiled.chart;
        let mut elsewhere: Vec<_> =
            chart.transitions().filter(|&id| chart.listens(id, &self.event)).map(|id| chart[id].source).collect();
        elsewhere.dedup();
        if !elsewhere.is_empty() {
            return format!(" It has a transition only in {}.", self.quoted(elsewhere.into_iter().take(8)));
        }
        let known = chart.transitions().flat_map(|id| &chart[id].events).map(|known| known.as_str());
        likely_name(&self.event, known).map(|likely| format!(" Did you mean \"{likely}\"?")).unwrap_or_default()
    }

    fn quoted(&self, states: impl IntoIterator<Item = StateId>) -> String {
        states.into_iter().map(|state| format!("\"{}\"", self.compiled.label(state))).collect::<Vec<_>>().join(", ")
    }

    fn route(&self, id: TransitionId) -> String {
        let transition = &self.compiled.chart[id];
        let source =
            if transition.source == StateId::ROOT { "any state".into() } else { self.quoted([transition.source]) };
        match &transition.targets[..] {
            [] => format!("from {source} with no target"),
            targets => format!("from {source} to {}", self.quoted(targets.iter().copied())),
        }
    }
}
