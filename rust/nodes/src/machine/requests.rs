//! Requests and queries, as scripts and Rust make them.

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::{Delivery, Event, Request, StateId, Target, Time, Travel};

use super::{Ask, MachineHost, Machines, Runtime};
use crate::behavior::{Payload, StateName};
use crate::chart::find_state_node;
use crate::engine::{State, cast, report};

impl Runtime {
    #[inline]
    pub(crate) fn event(&self, name: &StringName, data: Variant) -> Event<Payload> {
        Event { name: self.text_of(name), data: Payload::of(data) }
    }

    #[inline]
    pub(crate) fn text_of(&self, name: &StringName) -> SmolStr {
        self.shared.events.text(name)
    }

    /// A span that `method` was given, or an error.
    pub(super) fn span(&self, method: &str, seconds: f64) -> Option<Time> {
        Time::from_seconds(seconds).or_else(|| {
            report::error(self.id(), format!("{method}() was given {seconds} seconds. Pass 0 or more."));
            None
        })
    }
}

/// Requests. `from` is the state that asks, or the root for the machine itself.
impl MachineHost<'_> {
    #[inline]
    pub(crate) fn travel(&mut self, from: StateId, travel: Travel, name: StateName, data: Option<Payload>) -> bool {
        let Some(target) = self.target(from, name) else { return false };
        self.prepare_for_request(from, || Ask::of_target(&target));
        self.core().go(self, from, travel, target, data)
    }

    pub(crate) fn force(&mut self, from: StateId, name: StateName, data: Option<Payload>) -> bool {
        self.target(from, name).is_some_and(|target| self.submit(from, Request::Force(target, data)))
    }

    /// Asks the states that a change would leave and enter, and changes nothing.
    pub(crate) fn can_change_to(&mut self, name: StateName) -> bool {
        self.check_authority();
        if self.refuses_question("can_change_state_to", None).is_some() {
            return false;
        }
        self.find(StateId::ROOT, name).is_some_and(|state| self.core().can_change(self, state))
    }

    #[inline]
    pub(crate) fn send(&mut self, event: Event<Payload>) -> bool {
        self.prepare_for_request(StateId::ROOT, || Ask::Event(event.name.clone()));
        self.core().send(self, event)
    }

    #[inline(never)]
    pub(crate) fn submit(&mut self, from: StateId, request: Request<Payload>) -> bool {
        self.prepare_for_request(from, || Ask::of_request(&request));
        self.core().request(self, from, request)
    }

    pub(crate) fn revert(&mut self, from: StateId, within: Option<StateName>) -> bool {
        let siblings = self.core().chart()[from].parent;
        let within = within.map_or(Some(Target::Id(siblings)), |within| self.target(from, within));
        within.is_some_and(|within| self.submit(from, Request::Revert(within)))
    }

    /// Sets a timer for an event, which `owner`'s exit cancels. Returns its id, or 0 if refused.
    pub(super) fn schedule(&self, owner: StateId, delay: Time, delivery: Delivery<Payload>) -> i64 {
        self.prepare_for_request(owner, || Ask::Timer(delivery.event.name.clone()));
        self.core().schedule(owner, delay, delivery).map_or(0, |id| id as i64)
    }

    pub(crate) fn send_after(&self, seconds: f64, event: Event<Payload>) -> i64 {
        let delay = self.runtime.span("send_event_after", seconds);
        delay.map_or(0, |delay| self.schedule(StateId::ROOT, delay, event.into()))
    }

    pub(crate) fn buffer(&mut self, seconds: f64, event: Event<Payload>) -> bool {
        let span = self.runtime.span("buffer_event", seconds);
        span.is_some_and(|span| self.submit(StateId::ROOT, Request::Buffer(event, span)))
    }

    #[inline]
    fn prepare_for_request(&self, from: StateId, ask: impl FnOnce() -> Ask) {
        if self.runtime.screens_requests.get() {
            self.screen_request(from, ask());
        }
        self.check_authority();
    }

    #[cold]
    fn screen_request(&self, from: StateId, ask: Ask) {
        self.promise_autostart();
        match Machines::observer().filter(|_| self.core().has_trace_listener()) {
            Some(observer) => observer.machine_asked(self, from, ask),
            None => self.runtime.screens_requests.set(!self.runtime.is_launched()),
        }
    }

    /// While the chart is outdated, a name can only be resolved when its request runs.
    #[inline]
    fn target(&self, from: StateId, name: StateName) -> Option<Target> {
        match name {
            _ if !self.runtime.is_outdated() => self.find(from, name).map(Target::Id),
            StateName::Type(kind) => self.future_target(from, kind.rust),
            _ => Some(name.text().as_str().into()),
        }
    }
}

/// Queries.
impl MachineHost<'_> {
    /// The state that a name means, or an error that says why there is none.
    #[inline]
    fn find(&self, from: StateId, name: StateName) -> Option<StateId> {
        let found = self.compiled().lookup(from, name);
        if found.is_none() {
            self.report_name(from, name);
        }
        found
    }

    #[cold]
    fn report_name(&self, from: StateId, name: StateName) {
        if let StateName::Type(kind) = name {
            return self.report_type(from, kind.rust);
        }
        if let (Err(error), None) = (self.core().chart().find_from(from, &name.text()), self.new_state_node(name)) {
            report::error(self.runtime.id(), error);
        }
    }

    /// A State node that the chart may not have taken in yet.
    fn new_state_node(&self, name: StateName) -> Option<Gd<State>> {
        self.runtime.is_outdated().then(|| find_state_node(self.runtime.node, &name.text())).flatten()
    }

    pub(crate) fn state_node(&self, name: StateName) -> Option<Gd<State>> {
        self.new_state_node(name).or_else(|| cast::node(self.handler(self.find(StateId::ROOT, name)?).node()?))
    }

    pub(crate) fn is_in_state(&self, from: StateId, name: StateName) -> bool {
        self.find(from, name).is_some_and(|state| self.core().is_active(state))
    }

    #[inline]
    pub(crate) fn current_state(&self) -> StringName {
        self.core().current().map(|state| self.compiled().label(state)).unwrap_or_default()
    }

    pub(crate) fn previous_state(&self) -> StringName {
        self.core().previous().map(|state| self.compiled().label(state)).unwrap_or_default()
    }

    pub(crate) fn active_leaves(&self) -> Vec<StringName> {
        self.core().leaves().map(|leaf| self.compiled().label(leaf)).collect()
    }

    pub(crate) fn pushed_states(&self) -> Vec<StringName> {
        self.core().pushed().into_iter().map(|state| self.compiled().label(state)).collect()
    }

    pub(crate) fn processed_event(&self) -> StringName {
        self.core().full_event_name().map(|name| self.runtime.shared.events.name(&name)).unwrap_or_default()
    }

    pub(crate) fn event_data(&self) -> Variant {
        self.core().data().map(|data| data.value).unwrap_or_default()
    }

    pub(crate) fn event_sender(&self) -> Option<Gd<Node>> {
        cast::node(self.core().data()?.sender?)
    }
}
