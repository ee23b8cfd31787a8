//! The trace and the timers, as the Dictionaries that scripts and the debugger are given.

use godot::prelude::*;
use state_machine_core::{Cause, Timer, TimerKind, TraceEntry, TransitionId};

use super::MachineHost;
use crate::behavior::Payload;

pub(crate) fn trace_row(host: &MachineHost, entry: &TraceEntry) -> VarDictionary {
    vdict! {
        "index" => entry.index as i64,
        "time" => entry.time.seconds(),
        "kind" => &StringName::from(cause_name(entry.cause)),
        "event" => &host.runtime.shared.events.variant(entry.event.as_deref().unwrap_or_default()),
        "from" => host.compiled().label_variant(entry.from),
        "to" => host.compiled().label_variant(entry.to),
    }
}

pub(crate) fn timer_row(host: &MachineHost, timer: &Timer<Payload>) -> VarDictionary {
    let (core, compiled) = (host.core(), host.compiled());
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
