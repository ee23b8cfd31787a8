//! What the watched machine tells the editor.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use godot::global::var_to_str;
use godot::prelude::*;
use state_machine_core::{Chart, likely_name};

use super::send;
use crate::board::Board;
use crate::editor::describe::{describe, indices};
use crate::editor::survey::Survey;
use crate::runtime::Runtime;
use crate::save::plain;
use crate::scan::{Compiled, Scan};
use crate::world::world;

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
    next_step: Cell<i64>,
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
        world()?.machine(self.machine)
    }

    pub(super) fn node(&self) -> Option<Gd<Node>> {
        self.runtime()?.node().cloned()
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
            runtime.prepare();
        }

        let (id, parts) = (self.machine.to_i64(), runtime.parts());
        let compiled = parts.compiled();
        if !self.chart.replace(Rc::downgrade(compiled)).ptr_eq(&Rc::downgrade(compiled)) {
            let survey =
                Survey::with_scan(&node, Scan { compiled: Rc::clone(compiled), nodes: parts.scan.nodes.clone() });
            send("chart", &varray![id, &describe(&survey, &compiled.findings)]);
        }
        self.send_steps();
        let active: Vec<_> = compiled.chart.states().skip(1).filter(|&state| parts.core.is_active(state)).collect();
        let status = vdict! {
            "running" => parts.core.is_running(),
            "active" => &indices(&active),
            "timers" => &runtime.pending_timers().iter_shared().take(MOST_ROWS).collect::<Array<_>>(),
            "values" => &runtime.board().map(|board| values(&board)).unwrap_or_default(),
        };
        if self.status.replace(status.clone()) != status {
            send("status", &varray![id, &status]);
        }
        true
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
        let trace = runtime.trace();
        for (position, mut step) in trace.iter_shared().enumerate() {
            let index = step.get_or_nil("index").try_to().unwrap_or(0);
            if index < self.next_step.get() {
                continue;
            }
            self.next_step.set(index + 1);
            if step.get_or_nil("kind").to_string() == "unhandled" {
                let now = ignored.filter(|_| position + 1 == trace.len());
                let explanation = now.map(|(event, data)| runtime.explain(&runtime.event(event, data.clone())));
                let event = step.get_or_nil("event").to_string();
                step.set("reason", reason(runtime.parts().core.chart(), &event, &explanation.unwrap_or_default()));
            }
            self.steps.borrow_mut().push(step);
        }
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
fn reason(chart: &Chart, event: &str, explanation: &str) -> String {
    let (asked, causes): (Vec<_>, Vec<_>) = explanation.lines().partition(|line| line.ends_with("_handle_event."));
    let mut reason = causes.join(" ");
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
    // A typed collection, or one that holds a vector, is written with a constructor that its short text leaves out.
    (value.stringify(), plain::obstacle(value).is_none() && !var_to_str(value).contains("("))
}
