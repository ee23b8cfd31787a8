//! Requests and queries, as scripts and Rust make them.

use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::{Event, Request, StateId, Target, Time, Travel};

use super::{Launch, Runtime};
use crate::classes::State;
use crate::ffi::cast;
use crate::report;
use crate::rust::registry::StateType;
use crate::scan::{Compiled, find_state_node};

/// What comes with an event or a request.
#[derive(Clone)]
pub(crate) struct Payload {
    pub(crate) value: Variant,
    pub(crate) sender: Option<InstanceId>,
}

impl Payload {
    #[inline]
    pub(crate) fn of(value: Variant) -> Option<Self> {
        (!value.is_nil()).then_some(Self { value, sender: None })
    }
}

/// A way to name a state.
pub(crate) trait Named: Copy {
    fn lookup(self, compiled: &Compiled, from: StateId) -> Option<StateId>;
    fn text(self) -> String;
}

impl Named for &StringName {
    #[inline]
    fn lookup(self, compiled: &Compiled, from: StateId) -> Option<StateId> {
        compiled.lookup(from, self)
    }

    fn text(self) -> String {
        self.to_string()
    }
}

impl Named for &str {
    fn lookup(self, compiled: &Compiled, from: StateId) -> Option<StateId> {
        compiled.chart.lookup(from, self)
    }

    fn text(self) -> String {
        self.into()
    }
}

impl Named for &'static StateType {
    #[inline]
    fn lookup(self, compiled: &Compiled, from: StateId) -> Option<StateId> {
        compiled.lookup_type(from, self)
    }

    fn text(self) -> String {
        self.name().into()
    }
}

impl Runtime {
    /// The state that a name means, or an error that says why there is none.
    #[inline]
    pub(crate) fn find(&self, from: StateId, name: impl Named) -> Option<StateId> {
        let found = name.lookup(self.parts.borrow().compiled(), from);
        if found.is_none() {
            self.report_name(from, &name.text());
        }
        found
    }

    #[cold]
    fn report_name(&self, from: StateId, name: &str) {
        let is_new = self.is_outdated() && self.node().is_some_and(|node| find_state_node(node, name).is_some());
        if let (Err(error), false) = (self.parts().core.chart().find_from(from, name), is_new) {
            report::error(self.id, error);
        }
    }

    #[inline]
    fn target(&self, from: StateId, name: impl Named) -> Option<Target> {
        if self.is_outdated() { Some(name.text().as_str().into()) } else { self.find(from, name).map(Target::Id) }
    }

    #[inline]
    pub(crate) fn go(self: &Rc<Self>, from: StateId, travel: Travel, name: impl Named, data: Option<Payload>) -> bool {
        self.target(from, name).is_some_and(|target| {
            if self.is_at_ease() {
                self.run(|core, site| core.go(site, from, travel, target, data))
            } else {
                self.submit(from, Request::Go(travel, target, data))
            }
        })
    }

    #[inline]
    pub(crate) fn send(self: &Rc<Self>, event: Event<Payload>) -> bool {
        if self.is_at_ease() {
            self.run(|core, site| core.send(site, event))
        } else {
            self.submit(StateId::ROOT, Request::Send(event))
        }
    }

    /// Whether a request needs none of the care that [`submit`](Self::submit) takes.
    #[inline]
    fn is_at_ease(&self) -> bool {
        self.launch.get() == Launch::Over && !self.parts.borrow().core.is_following() && self.may_run()
    }

    #[inline(never)]
    pub(crate) fn submit(self: &Rc<Self>, from: StateId, request: Request<Payload>) -> bool {
        self.queue_autostart();
        self.check_authority();
        if self.may_run() {
            return self.run(|core, site| core.request(site, from, request));
        }
        let queued = self.parts().core.post_from(from, request);
        self.settle_later();
        queued
    }

    pub(crate) fn revert(self: &Rc<Self>, from: StateId, within: Option<impl Named>) -> bool {
        let siblings = self.parts().core.chart()[from].parent;
        let within = within.map_or(Some(Target::Id(siblings)), |within| self.target(from, within));
        within.is_some_and(|within| self.submit(from, Request::Revert(within)))
    }

    #[inline]
    pub(crate) fn event(&self, name: &StringName, data: Variant) -> Event<Payload> {
        Event { name: self.world.events.text(name), data: Payload::of(data) }
    }

    /// A span that `method` was given, or an error.
    pub(crate) fn span(&self, method: &str, seconds: f64) -> Option<Time> {
        Time::from_seconds(seconds).or_else(|| {
            report::error(self.id, format!("{method}() was given {seconds} seconds. Pass 0 or more."));
            None
        })
    }

    /// Sets a timer for an event, which `owner`'s exit cancels. Returns its id, or 0 if refused.
    pub(crate) fn schedule(
        self: &Rc<Self>,
        owner: StateId,
        delay: Time,
        delivery: state_machine_core::Delivery<Payload>,
    ) -> i64 {
        self.queue_autostart();
        let id = self.parts().core.schedule(owner, delay, delivery);
        self.settle();
        id.map_or(0, |id| id as i64)
    }

    pub(crate) fn send_after(self: &Rc<Self>, seconds: f64, event: Event<Payload>) -> i64 {
        self.span("send_event_after", seconds).map_or(0, |delay| self.schedule(StateId::ROOT, delay, event.into()))
    }

    pub(crate) fn cancel(&self, id: i64) -> bool {
        let cancelled = self.parts().core.cancel(id as u64);
        self.plan();
        cancelled
    }

    pub(crate) fn buffer(self: &Rc<Self>, seconds: f64, event: Event<Payload>) -> bool {
        self.span("buffer_event", seconds).is_some_and(|span| self.submit(StateId::ROOT, Request::Buffer(event, span)))
    }

    #[inline]
    pub(crate) fn is_active(&self, state: StateId) -> bool {
        state != StateId::ROOT && self.parts.borrow().core.is_active(state)
    }

    pub(crate) fn is_in(&self, from: StateId, name: impl Named) -> bool {
        self.find(from, name).is_some_and(|state| self.is_active(state))
    }

    pub(crate) fn state_node(&self, name: impl Named) -> Option<Gd<State>> {
        let new = self.node().filter(|_| self.is_outdated()).and_then(|node| find_state_node(node, &name.text()));
        new.or_else(|| cast::node(self.parts().slots[self.find(StateId::ROOT, name)?.index()].node?))
    }

    #[inline]
    pub(crate) fn current_state(&self) -> StringName {
        let parts = self.parts.borrow();
        parts.compiled().label(parts.core.current().unwrap_or_default())
    }

    pub(crate) fn previous_state(&self) -> StringName {
        let parts = self.parts.borrow();
        parts.compiled().label(parts.core.previous().unwrap_or_default())
    }

    pub(crate) fn active_leaves(&self) -> Vec<StringName> {
        let parts = self.parts();
        parts.core.leaves().map(|leaf| parts.compiled().label(leaf)).collect()
    }

    pub(crate) fn event_data(&self) -> Variant {
        self.parts().core.data().map(|data| data.value).unwrap_or_default()
    }

    pub(crate) fn event_sender(&self) -> Option<Gd<Node>> {
        cast::node(self.parts().core.data()?.sender?)
    }
}
