//! The trace and the timers, as the Dictionaries that scripts and the debugger are given.

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::{Cause, Request, StateId, Target, Timer, TimerKind, TraceEntry, TraceListener, TransitionId};

use super::MachineHost;
use crate::behavior::{Core, Payload};
use crate::chart::Compiled;

/// As much of a request as it takes to know the step that comes of it.
#[derive(PartialEq)]
pub(crate) enum Ask {
    /// With the state to go to, if that is known yet.
    Change(Option<StateId>),
    Event(SmolStr),
    /// An event for later.
    Timer(SmolStr),
}

impl Ask {
    pub(super) fn of_target(target: &Target) -> Self {
        Self::Change(if let Target::Id(state) = target { Some(*state) } else { None })
    }

    pub(super) fn of_request(request: &Request<Payload>) -> Self {
        match request {
            Request::Go(_, target, _) | Request::Force(target, _) => Self::of_target(target),
            Request::Send(event) | Request::Buffer(event, _) => Self::Event(event.name.clone()),
            Request::Schedule(_, _, delivery) => Self::Timer(delivery.event.name.clone()),
            Request::Finish(success) => Self::Event(if *success { "done" } else { "failed" }.into()),
            Request::FinishAs(name) => Self::Event(smol_str::format_smolstr!("done.{name}")),
            _ => Self::Change(None),
        }
    }
}

impl MachineHost<'_> {
    /// Has `listener` told of the machine's steps, with its id as the key, and the observer told of its requests.
    pub(crate) fn set_trace_listener(&self, listener: Option<TraceListener>) {
        self.core().set_trace_listener(listener.map(|listener| (listener, self.runtime.id().to_i64() as u64)));
        self.runtime.screens_requests.set(true);
    }
}

pub(crate) fn trace_row(host: &MachineHost, entry: &TraceEntry) -> VarDictionary {
    trace_entry(host.compiled(), entry)
}

pub(crate) fn timer_row(host: &MachineHost, timer: &Timer<Payload>) -> VarDictionary {
    timer_entry(host.core(), host.compiled(), timer)
}

pub(crate) fn trace_entry(compiled: &Compiled, entry: &TraceEntry) -> VarDictionary {
    vdict! {
        "index" => entry.index as i64,
        "time" => entry.time.seconds(),
        "kind" => &StringName::from(cause_name(entry.cause)),
        "event" => &StringName::from(entry.event.as_deref().unwrap_or_default()),
        "from" => compiled.label_variant(entry.from),
        "to" => compiled.label_variant(entry.to),
    }
}

pub(crate) fn timer_entry(core: &Core, compiled: &Compiled, timer: &Timer<Payload>) -> VarDictionary {
    let target = |id: TransitionId| core.chart()[id].targets.first().map(|&it| compiled.label(it)).unwrap_or_default();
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
        "state" => compiled.label_variant(timer.owner),
        "event" => &StringName::from(event),
        "target" => &target,
        "seconds_left" => (timer.due - core.now()).seconds(),
    }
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
