//! What the watched machine tells the editor.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use godot::global::var_to_str;
use godot::prelude::*;
use state_machine_core::{Cause, Chart, likely_name};

use super::send;
use crate::board::{Board, plain};
use crate::chart::Compiled;
use crate::editor::describe::{describe, indices};
use crate::editor::survey::Survey;
use crate::machine::{Explanation, MachineHost, Reason, Runtime, timer_row, trace_row};

const INTERVAL: Duration = Duration::from_millis(100);
/// The most steps, values or timers in one report.
const MOST_ROWS: usize = 200;
/// The most characters of one value.
const LONGEST_VALUE: usize = 500;

pub(super) struct Watch {
    pub(super) machine: InstanceId,
    chart: RefCell<Weak<Compiled>>,
    status: RefCell<VarDictionary>,
    steps: RefCell<Vec<VarDictionary>>,
    /// The index of the first entry of the trace that has not been collected.
    next_step: Cell<u64>,
    reported: Cell<Option<Instant>>,
}

impl Watch {
    pub(super) fn new(machine: InstanceId) -> Self {
        Self {
            machine,
            chart: RefCell::default(),
            status: RefCell::default(),
            steps: RefCell::default(),
            next_step: Cell::new(0),
            reported: Cell::new(None),
        }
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
        let (Some(runtime), Some(node)) = (self.runtime(), self.node()) else {
            self.send_steps();
            return false;
        };
        self.collect_steps(None);
        if !is_urgent && self.reported.get().is_some_and(|reported| reported.elapsed() < INTERVAL) {
            return true;
        }
        self.reported.set(Some(Instant::now()));
        if !is_urgent {
            runtime.refresh();
        }
        runtime.read(|host| self.send_changes(host, &node));
        true
    }

    fn send_changes(&self, host: &MachineHost, node: &Gd<Node>) {
        let (id, core, compiled) = (self.machine.to_i64(), host.core(), host.compiled());
        if !self.chart.replace(Rc::downgrade(compiled)).ptr_eq(&Rc::downgrade(compiled)) {
            send("chart", &varray![id, &describe(&Survey::with_scan(node, host.scan().clone()), &compiled.findings)]);
        }
        self.send_steps();
        let status = vdict! {
            "running" => core.is_running(),
            "active" => &indices(&core.active().collect::<Vec<_>>()),
            "timers" => &core.timers().iter().take(MOST_ROWS).map(|timer| timer_row(host, timer)).collect::<Array<_>>(),
            "values" => &host.runtime.board().map(|board| values(&board)).unwrap_or_default(),
        };
        if self.status.replace(status.clone()) != status {
            send("status", &varray![id, &status]);
        }
    }

    fn send_steps(&self) {
        let steps: Array<_> = self.steps.take().into_iter().collect();
        if !steps.is_empty() {
            send("steps", &varray![self.machine.to_i64(), &steps]);
        }
    }

    /// Takes the trace's new entries before its ring overwrites them. `ignored` is the event that nothing has just taken.
    pub(super) fn collect_steps(&self, ignored: Option<(&StringName, &Variant)>) {
        let Some(runtime) = self.runtime().filter(|_| self.steps.borrow().len() < MOST_ROWS) else { return };
        runtime.read(|host| {
            let trace = host.core().trace();
            let last = trace.last().map(|entry| entry.index);
            for entry in trace.iter().filter(|entry| entry.index >= self.next_step.get()) {
                self.next_step.set(entry.index + 1);
                let mut step = trace_row(host, entry);
                if entry.cause == Cause::Unhandled {
                    let now = ignored.filter(|_| Some(entry.index) == last);
                    let explanation = now.map(|(event, data)| host.explain(&runtime.event(event, data.clone())));
                    let event = entry.event.as_deref().unwrap_or_default();
                    step.set("reason", reason(host.core().chart(), event, explanation.as_ref()));
                }
                self.steps.borrow_mut().push(step);
            }
        });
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

/// Why an event was ignored. An `explanation` from that moment is best. Without one, the chart alone tells a part.
fn reason(chart: &Chart, event: &str, explanation: Option<&Explanation>) -> String {
    let reasons = explanation.into_iter().flat_map(|it| it.reasons.iter().map(move |reason| (it, reason)));
    let (asked, causes): (Vec<_>, Vec<_>) = reasons.partition(|(_, reason)| matches!(reason, Reason::AsksHandler(_)));
    let mut reason = causes.iter().map(|(it, reason)| it.sentence(reason)).collect::<Vec<_>>().join(" ");
    if reason.is_empty() {
        let known = chart.transitions().flat_map(|id| &chart[id].events).map(|known| known.as_str());
        reason = match likely_name(event, known) {
            _ if chart.transitions().any(|id| chart.listens(id, event)) => {
                "No transition for it was enabled then.".into()
            }
            Some(likely) => format!("No transition listens for it. Did you mean \"{likely}\"?"),
            None => "No transition listens for it.".into(),
        };
    }
    if asked.is_empty() { reason } else { format!("_handle_event returned false. {reason}") }
}

fn values(board: &Board) -> Array<VarDictionary> {
    let mut keys = board.visible_keys();
    keys.sort_by_cached_key(ToString::to_string);
    let entries = keys.iter().take(MOST_ROWS).map(|key| {
        let value = board.get(key).unwrap_or_default();
        let kind = value.get_type();
        let (text, is_editable) = text_of(&value);
        vdict! {
            "key" => &GString::from(key),
            "type" => kind.ord(),
            "text" => &text.left(LONGEST_VALUE as i64),
            "editable" => is_editable && text.len() <= LONGEST_VALUE,
        }
    });
    entries.collect()
}

/// A value's text, and whether typing that text would give the same value.
fn text_of(value: &Variant) -> (GString, bool) {
    let kind = value.get_type();
    if matches!(kind, VariantType::STRING | VariantType::STRING_NAME) {
        return (value.stringify(), true);
    }
    if kind.ord() < VariantType::STRING_NAME.ord() {
        return (var_to_str(value), true);
    }
    if kind.ord() < VariantType::DICTIONARY.ord() {
        return (value.stringify(), false);
    }
    let size = value.call("size", &[]).try_to::<i64>().unwrap_or(0);
    if size > MOST_ROWS as i64 {
        return (GString::from(&format!("{size} items")), false);
    }
    if matches!(plain::obstacle(value), Some(plain::Obstacle::TooLarge)) {
        return (plain::shown(value).stringify(), false);
    }
    // A typed collection, or one that holds a vector, is written with a constructor that its short text leaves out.
    (value.stringify(), plain::obstacle(value).is_none() && !var_to_str(value).contains("("))
}
