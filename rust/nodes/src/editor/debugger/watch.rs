//! What the watched machine tells the editor.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use state_machine_core::{Cause, Event, ExprId, Time, TraceDetail, TraceEntry};

use super::callers::Caller;
use super::send;
use crate::behavior::{Core, Payload};
use crate::board::Board;
use crate::chart::Compiled;
use crate::editor::graph::graph;
use crate::editor::journal::{self, Journal, MOST_ROWS, Subject, ignored_by_chart};
use crate::editor::survey::Survey;
use crate::machine::{MachineHost, Reason, Runtime, trace_row};

const INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Watch {
    pub(super) machine: InstanceId,
    journal: Journal,
    /// The chart that the editor has, with its delays, which a machine can change for itself.
    chart: RefCell<(Weak<Compiled>, Vec<Time>)>,
    status: RefCell<VarDictionary>,
    reported: Cell<Option<Instant>>,
    /// How many steps have been sent since the last report.
    steps_sent: Cell<usize>,
}

impl Watch {
    /// Tells the editor of the machine, and of the steps in its trace that come before the index `end`.
    pub(super) fn begin(host: &MachineHost, node: &Gd<Node>, end: u64) -> Self {
        let watch = Self {
            machine: node.instance_id(),
            journal: Journal::default(),
            chart: RefCell::default(),
            status: RefCell::default(),
            reported: Cell::new(None),
            steps_sent: Cell::new(0),
        };
        send("watching", &varray![watch.machine.to_i64(), super::path_of(node)]);
        watch.send_chart(host);
        for entry in host.core().trace().iter().filter(|entry| entry.index < end) {
            let mut step = trace_row(host, entry);
            if entry.cause == Cause::Unhandled {
                step.set("reason", ignored_by_chart(host.core().chart(), entry.event.as_deref().unwrap_or_default()));
            }
            send("step", &varray![&step]);
        }
        watch
    }

    /// The runtime as it is. Bringing it up to date could run hooks, at a breakpoint or in the middle of a script.
    fn runtime(&self) -> Option<Rc<Runtime>> {
        Runtime::existing(self.machine)
    }

    pub(super) fn node(&self) -> Option<Gd<Node>> {
        self.runtime()?.node()
    }

    /// Sends what has changed, if it is time to. False if the machine is gone.
    pub(super) fn report(&self, is_urgent: bool) -> bool {
        let Some(runtime) = self.runtime().filter(|runtime| runtime.node().is_some()) else { return false };
        if !is_urgent && self.reported.get().is_some_and(|reported| reported.elapsed() < INTERVAL) {
            return true;
        }
        self.reported.set(Some(Instant::now()));
        self.steps_sent.set(0);
        if !is_urgent {
            runtime.refresh();
        }
        runtime.read(|host| {
            self.send_chart(host);
            let status = journal::status(host);
            if self.status.replace(status.clone()) != status {
                send("status", &varray![&status]);
            }
        });
        true
    }

    fn send_chart(&self, host: &MachineHost) {
        let (compiled, Some(node)) = (host.compiled(), host.runtime.node()) else { return };
        let delays: Vec<_> = compiled.chart.transitions().map(|id| host.core().delay_of(id)).collect();
        let (known, known_delays) = self.chart.replace((Rc::downgrade(compiled), delays.clone()));
        if !known.ptr_eq(&Rc::downgrade(compiled)) || known_delays != delays {
            let chart = graph(&Survey::with_scan(&node, host.scan().clone()), &compiled.findings);
            let transitions = chart.get_or_nil("transitions").try_to::<Array<VarDictionary>>().unwrap_or_default();
            transitions.iter_shared().zip(delays).for_each(|(mut entry, delay)| entry.set("delay", delay.seconds()));
            send("chart", &varray![&chart]);
            self.status.take();
        }
    }

    /// Whether one more step may be sent before the next report.
    pub(super) fn has_room(&self) -> bool {
        self.steps_sent.get() < MOST_ROWS
    }

    /// Sends a step that is about to be taken.
    pub(super) fn send_step(
        &self,
        host: &MachineHost,
        entry: &TraceEntry,
        detail: &TraceDetail,
        caller: Option<Caller>,
    ) {
        self.steps_sent.set(self.steps_sent.get() + 1);
        if !self.chart.borrow().0.ptr_eq(&Rc::downgrade(host.compiled())) {
            self.send_chart(host);
        }
        let mut step = self.journal.step(host, entry, detail);
        step.set("frame", Engine::singleton().get_process_frames() as i64);
        step.set("tick", Engine::singleton().get_physics_frames() as i64);
        caller.inspect(|caller| step.set("caller", caller));
        if let (Cause::Unhandled, Some(name)) = (entry.cause, &entry.event) {
            step.set("reason", reason(host, &Event { name: name.clone(), data: host.core().data() }));
        }
        send("step", &varray![&step]);
    }

    /// Changes a value on the board that holds it, which may be a parent of the machine's.
    pub(super) fn set_value_later(&self, key: &Variant, value: &Variant) {
        let name = StringName::from(&key.to_string());
        let own = self.runtime().and_then(|runtime| runtime.board_object());
        let mut boards = std::iter::successors(own.clone(), |object| Board::of(object.instance_id())?.parent());
        let holder = boards.find(|object| Board::of(object.instance_id()).is_some_and(|board| board.has_own(&name)));
        if let Some(mut board) = holder.or(own) {
            board.call_deferred("set_value", &[key.clone(), value.clone()]);
        }
    }
}

/// Why nothing has taken an event.
fn reason(host: &MachineHost, event: &Event<Payload>) -> String {
    // Only one state hears an outcome, whereas an explanation would ask them all.
    if matches!(event.name.split('.').next(), Some("done" | "failed")) {
        return ignored_by_chart(host.core().chart(), &event.name);
    }
    let explanation = host.explain(event);
    let (asked, causes): (Vec<_>, Vec<_>) =
        explanation.reasons.iter().partition(|reason| matches!(reason, Reason::AsksHandler(_)));
    let reason = match causes.iter().map(|reason| explanation.sentence(reason)).collect::<Vec<_>>().join(" ") {
        sentences if sentences.is_empty() => ignored_by_chart(host.core().chart(), &event.name),
        sentences => sentences,
    };
    if asked.is_empty() { reason } else { format!("_handle_event returned false. {reason}") }
}

impl Subject for MachineHost<'_> {
    fn core(&self) -> &Core {
        MachineHost::core(self)
    }

    fn compiled(&self) -> &Compiled {
        MachineHost::compiled(self)
    }

    fn values(&self) -> Vec<(String, Variant)> {
        let Some(board) = self.runtime.board() else { return Vec::new() };
        board.visible_keys().iter().map(|key| (key.to_string(), board.get(key).unwrap_or_default())).collect()
    }

    fn readings(&self, expression: ExprId) -> Vec<(String, Variant)> {
        self.named_values(expression)
    }
}
