//! The main thread's table of machines, and what they all share.

use std::cell::{RefCell, RefMut};
use std::rc::{Rc, Weak};
use std::sync::OnceLock;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::StateId;

use super::removals::Removals;
use super::{Ask, MachineHost, Runtime};
use crate::behavior::ScriptHooks;
use crate::engine::call::Emitter;
use crate::engine::main_thread::{self, FreedElsewhere, Table};
use crate::engine::name::EventNames;
use crate::engine::tree::NodeId;
use crate::schedule::{CallQueue, Pass, TickGroups};

static FREED_ELSEWHERE: FreedElsewhere = FreedElsewhere::new();
static OBSERVER: OnceLock<&'static dyn Observer> = OnceLock::new();

/// Something outside the game that wants to know of its machines.
pub(crate) trait Observer: Sync {
    /// A machine's agent is ready, and it has yet to take its first step.
    fn machine_launching(&self, host: &MachineHost);
    /// A state, or with the root anyone else, is making a request of a machine that has a trace listener.
    fn machine_asked(&self, host: &MachineHost, from: StateId, ask: Ask);
}

/// Where a State node stands in a machine.
pub(super) struct Membership {
    pub(super) runtime: Weak<Runtime>,
    /// `None` if the node is not in the machine's chart at present.
    pub(super) state: Option<StateId>,
    pub(super) is_set_up: bool,
}

/// The names of the signals, ready to emit.
pub(super) struct Signals {
    pub(super) entered: Variant,
    pub(super) exited: Variant,
    pub(super) taken: Variant,
    pub(super) state_changed: Variant,
    pub(super) finished: Variant,
    pub(super) event_unhandled: Variant,
    pub(super) action_requested: Variant,
    pub(super) loaded: Variant,
    pub(super) ready: StringName,
}

impl Default for Signals {
    fn default() -> Self {
        let signal = |name: &str| StringName::from(name).to_variant();
        Self {
            entered: signal("entered"),
            exited: signal("exited"),
            taken: signal("taken"),
            state_changed: signal("state_changed"),
            finished: signal("finished"),
            event_unhandled: signal("event_unhandled"),
            action_requested: signal("action_requested"),
            loaded: signal("loaded"),
            ready: "ready".into(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Machines {
    pub(super) runtimes: RefCell<FxHashMap<InstanceId, Rc<Runtime>>>,
    members: RefCell<FxHashMap<InstanceId, Membership>>,
    /// The State node whose update has last begun, which is the likeliest to ask for its machine.
    updating: RefCell<Option<(InstanceId, Weak<Runtime>, StateId)>>,
    pub(super) calls: CallQueue<Runtime>,
    pub(super) groups: TickGroups<Runtime>,
    pub(super) removals: Removals,
    pub(super) scripts: ScriptHooks,
    pub(super) signals: Signals,
    pub(super) events: EventNames,
    pub(super) emitter: Emitter,
    pub(super) nil: Variant,
}

impl Table for Machines {
    fn close(&self) {
        // What is still here belongs to nodes that the game leaked, whose classes may be unregistered by now.
        std::mem::forget(self.runtimes.take());
    }
}

main_thread_table!(Machines);

impl Machines {
    /// The table, or on another thread, an error about `object`.
    #[inline]
    pub(super) fn for_call_on(object: InstanceId) -> Option<Rc<Self>> {
        Self::current().or_else(|| {
            main_thread::refuse(object);
            None
        })
    }

    /// A machine's runtime, if it has one yet.
    #[inline]
    pub(crate) fn get(&self, machine: InstanceId) -> Option<Rc<Runtime>> {
        self.runtimes.borrow().get(&machine).cloned()
    }

    /// Every runtime, in the order of their ids.
    pub(crate) fn all() -> Vec<Rc<Runtime>> {
        let mut all: Vec<_> =
            Self::current().map(|it| it.runtimes.borrow().values().cloned().collect()).unwrap_or_default();
        all.sort_unstable_by_key(|runtime| runtime.id());
        all
    }

    /// The machine that a State node has been part of, and the state that it stands for there.
    #[inline]
    pub(super) fn membership(&self, node: InstanceId) -> Option<(Rc<Runtime>, Option<StateId>)> {
        if let Some((_, runtime, state)) = self.updating.borrow().as_ref().filter(|updating| updating.0 == node) {
            return Some((runtime.upgrade()?, Some(*state)));
        }
        self.members.borrow().get(&node).and_then(|member| Some((member.runtime.upgrade()?, member.state)))
    }

    /// The machine that has read a state or a transition, and the state that its parent stands for there.
    pub(super) fn above(part: NodeId) -> Option<(Rc<Runtime>, Option<StateId>)> {
        let (machines, parent) = (Self::current()?, part.parent()?.id());
        machines.get(parent).map(|runtime| (runtime, Some(StateId::ROOT))).or_else(|| machines.membership(parent))
    }

    #[inline]
    pub(super) fn note_updating(&self, node: InstanceId, runtime: &Rc<Runtime>, state: StateId) {
        self.updating.replace(Some((node, Rc::downgrade(runtime), state)));
    }

    pub(super) fn members_mut(&self) -> RefMut<'_, FxHashMap<InstanceId, Membership>> {
        self.updating.take();
        self.members.borrow_mut()
    }

    pub(super) fn has_known(&self, node: InstanceId) -> bool {
        self.members.borrow().contains_key(&node)
    }

    pub(crate) fn set_observer(observer: &'static dyn Observer) {
        OBSERVER.get_or_init(|| observer);
    }

    pub(super) fn observer() -> Option<&'static dyn Observer> {
        OBSERVER.get().copied()
    }

    /// A machine's or a state's node is being freed, on any thread.
    pub(super) fn forget(node: InstanceId) {
        let Some(machines) = Self::current() else { return FREED_ELSEWHERE.add(node) };
        let runtime = machines.runtimes.borrow_mut().remove(&node);
        match runtime {
            Some(runtime) => runtime.defer(|host| host.retire()),
            None => drop(machines.members_mut().remove(&node)),
        }
    }
}

impl Pass for Machines {
    /// Looks for what the engine does not announce.
    fn run(&self, _: f64) {
        FREED_ELSEWHERE.take().into_iter().for_each(Self::forget);
        if self.scripts.poll() {
            Self::all().iter().for_each(|runtime| runtime.defer(|host| host.scripts_reloaded()));
        }
    }
}
