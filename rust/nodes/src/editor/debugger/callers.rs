//! Which line asked for each step. A request that a hook makes waits its turn, and by then the line is off the stack.

use std::cell::RefCell;
use std::collections::VecDeque;

use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use state_machine_core::{Cause, Chart, StateId, TraceDetail, TraceEntry};

use crate::machine::{Ask, MachineHost};

/// The most requests, and the most names of events for later, that are remembered.
const MOST: usize = 256;

/// A `script`, a `line` and a `function`, or a `rust` type. `timer` says that it set a timer for the event.
pub(super) type Caller = VarDictionary;

#[derive(Default)]
pub(super) struct Callers {
    /// In the order that they will run, each with the state that made it.
    waiting: RefCell<VecDeque<(StateId, Ask, Caller)>>,
    /// Who last sent each event that a timer, a delay, a buffer or a state has held.
    held: RefCell<FxHashMap<SmolStr, Caller>>,
}

impl Callers {
    pub(super) fn note(&self, host: &MachineHost, from: StateId, ask: Ask) {
        let rust = host.compiled().states[from.index()].rust.first();
        let mut caller =
            rust.map(|kind| vdict! { "rust" => kind.rust.short_name() }).or_else(script_caller).unwrap_or_default();
        if let Ask::Timer(event) = ask {
            caller.set("timer", true);
            return self.hold(event, caller);
        }
        let mut waiting = self.waiting.borrow_mut();
        // With nothing left to do, the machine has made nothing of the earlier requests.
        if !host.core().has_work() {
            waiting.clear();
        }
        if waiting.len() < MOST {
            waiting.push_back((from, ask, caller));
        }
    }

    pub(super) fn of_step(&self, chart: &Chart, entry: &TraceEntry, detail: &TraceDetail) -> Option<Caller> {
        use Cause::{Buffered, Change, Deferred, Delayed, Pop, Push, Refused, Restart, Revert};
        let is_change = matches!(entry.cause, Change | Restart | Push | Pop | Revert | Refused);
        let event = entry.event.as_ref().filter(|_| !is_change && !matches!(entry.cause, Cause::Stop | Cause::Finish));
        let is_its_cause = |ask: &Ask| match (ask, entry.cause) {
            (Ask::Event(name), _) => Some(name) == event,
            (Ask::Change(_), Refused) | (Ask::Change(None), Cause::Stop) => true,
            (Ask::Change(Some(to)), Change | Restart | Push) => {
                detail.entries.contains(to) || chart[*to].kind.is_history()
            }
            (ask, _) => is_change && *ask == Ask::Change(None),
        };
        let mut waiting = self.waiting.borrow_mut();
        let position = waiting.iter().position(|(_, ask, _)| !detail.continues && is_its_cause(ask));
        let caller = position.and_then(|at| waiting.drain(..=at).next_back()).map(|(_, _, caller)| caller);
        // A state's exit drops its requests.
        waiting.retain(|(from, ..)| !detail.exits.contains(from));
        let caller = caller.or_else(|| self.held.borrow().get(event?).cloned())?;
        if let (Some(event), Deferred | Buffered | Delayed) = (event, entry.cause) {
            self.hold(event.clone(), caller.clone());
        }
        Some(caller).filter(|caller| !caller.is_empty())
    }

    fn hold(&self, event: SmolStr, caller: Caller) {
        let mut held = self.held.borrow_mut();
        if held.len() >= MOST {
            held.clear();
        }
        held.insert(event, caller);
    }
}

/// The innermost line of a script that is running. Godot 4.4 has no way to ask.
fn script_caller() -> Option<Caller> {
    let traces = Engine::singleton().try_call("capture_script_backtraces", &[]).ok()?.try_to::<AnyArray>().ok()?;
    let trace = traces.iter_shared().find(|trace| !trace.call("is_empty", &[]).booleanize())?;
    let innermost = |method: &str| trace.call(method, vslice![0]);
    Some(vdict! {
        "script" => &innermost("get_frame_file"),
        "line" => &innermost("get_frame_line"),
        "function" => &innermost("get_frame_function"),
    })
}
