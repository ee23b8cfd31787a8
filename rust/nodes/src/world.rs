//! The main thread's side tables, keyed by instance id, which keep all runtime data outside gdext's binds.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{Engine, Os};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::StateId;

use crate::board::Boards;
use crate::ffi::call::Emitter;
use crate::ffi::cast::Kinships;
use crate::name::EventNames;
use crate::relay::Relay;
use crate::runtime::{Runtime, ScriptHooks};
use crate::rust::SharedStates;
use crate::scan::Charts;
use crate::scheduler::Scheduler;

thread_local! {
    // With no destructor: one would keep the library from unloading, and would run after the engine is gone.
    static WORLD: ManuallyDrop<RefCell<Option<Rc<World>>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

static IS_OPEN: AtomicBool = AtomicBool::new(false);
/// Objects that were freed on other threads, which can't reach the tables to say so.
static FREED_ELSEWHERE: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());

/// Where a State node stands in a machine.
#[derive(Clone)]
pub(crate) struct Membership {
    pub(crate) runtime: Weak<Runtime>,
    /// The root, if the node is not in the machine's chart at present.
    pub(crate) state: StateId,
    pub(crate) is_set_up: bool,
}

/// The names of the signals, ready to emit.
pub(crate) struct Signals {
    pub(crate) entered: Variant,
    pub(crate) exited: Variant,
    pub(crate) taken: Variant,
    pub(crate) state_changed: Variant,
    pub(crate) finished: Variant,
    pub(crate) event_unhandled: Variant,
    pub(crate) action_requested: Variant,
    pub(crate) loaded: Variant,
    pub(crate) value_changed: Variant,
}

pub(crate) struct World {
    pub(crate) is_editor: bool,
    pub(crate) machines: RefCell<FxHashMap<InstanceId, Rc<Runtime>>>,
    pub(crate) states: RefCell<FxHashMap<InstanceId, Membership>>,
    pub(crate) boards: Boards,
    pub(crate) charts: Charts,
    pub(crate) relay: Relay,
    pub(crate) scheduler: Scheduler,
    pub(crate) shared_states: SharedStates,
    pub(crate) hooks: ScriptHooks,
    pub(crate) signals: Signals,
    pub(crate) events: EventNames,
    pub(crate) emitter: Emitter,
    pub(crate) kinships: Kinships,
    pub(crate) nil: Variant,
    pub(crate) ready_signal: StringName,
    pub(crate) warnings_method: StringName,
    pub(crate) has_started_a_machine: Cell<bool>,
}

/// The tables, or `None` on any thread but the main one.
#[inline]
pub(crate) fn world() -> Option<Rc<World>> {
    WORLD.with(|world| world.borrow().clone()).or_else(create)
}

#[cold]
fn create() -> Option<Rc<World>> {
    if !is_open() || Os::singleton().get_thread_caller_id() != Os::singleton().get_main_thread_id() {
        return None;
    }
    let signal = |name: &str| StringName::from(name).to_variant();
    let world = Rc::new(World {
        is_editor: Engine::singleton().is_editor_hint(),
        machines: RefCell::default(),
        states: RefCell::default(),
        boards: Boards::default(),
        charts: Charts::default(),
        relay: Relay::default(),
        scheduler: Scheduler::default(),
        shared_states: SharedStates::default(),
        hooks: ScriptHooks::new(),
        signals: Signals {
            entered: signal("entered"),
            exited: signal("exited"),
            taken: signal("taken"),
            state_changed: signal("state_changed"),
            finished: signal("finished"),
            event_unhandled: signal("event_unhandled"),
            action_requested: signal("action_requested"),
            loaded: signal("loaded"),
            value_changed: signal("value_changed"),
        },
        events: EventNames::default(),
        emitter: Emitter::new(),
        kinships: Kinships::default(),
        nil: Variant::nil(),
        ready_signal: "ready".into(),
        warnings_method: "_get_configuration_warnings".into(),
        has_started_a_machine: Cell::new(false),
    });
    WORLD.with(|slot| slot.replace(Some(Rc::clone(&world))));
    Some(world)
}

/// As [`world`], with an error about `object` on another thread.
#[inline]
pub(crate) fn main_thread(object: InstanceId) -> Option<Rc<World>> {
    world().or_else(|| {
        if is_open() {
            crate::report::wrong_thread(object);
        }
        None
    })
}

fn is_open() -> bool {
    IS_OPEN.load(Ordering::Relaxed)
}

pub(crate) fn open() {
    IS_OPEN.store(true, Ordering::Relaxed);
}

/// Releases the engine's names while there still is an engine.
pub(crate) fn close() {
    IS_OPEN.store(false, Ordering::Relaxed);
    if let Some(world) = WORLD.with(|world| world.take()) {
        // What is still here belongs to objects that the game leaked, whose classes may be unregistered by now.
        std::mem::forget((world.machines.take(), world.boards.take_all()));
        world.scheduler.clear();
    }
}

/// Removes an object that is being freed from the tables.
pub(crate) fn forget(object: InstanceId) {
    match world() {
        Some(world) => world.forget(object),
        None if is_open() => FREED_ELSEWHERE.lock().into_iter().for_each(|mut freed| freed.push(object)),
        None => {}
    }
}

impl World {
    #[inline]
    pub(crate) fn machine(&self, node: InstanceId) -> Option<Rc<Runtime>> {
        self.machines.borrow().get(&node).cloned()
    }

    /// The machine that a State node has been part of, and the state that it stands for.
    #[inline]
    pub(crate) fn membership(&self, node: InstanceId) -> Option<(Rc<Runtime>, StateId)> {
        self.states.borrow().get(&node).and_then(|member| Some((member.runtime.upgrade()?, member.state)))
    }

    fn forget(&self, object: InstanceId) {
        if object.is_ref_counted() {
            return self.boards.forget(object);
        }
        let runtime = self.machines.borrow_mut().remove(&object);
        match runtime {
            Some(runtime) => runtime.retire(),
            None => drop(self.states.borrow_mut().remove(&object)),
        }
    }

    pub(crate) fn forget_freed_elsewhere(&self) {
        let freed = FREED_ELSEWHERE.lock().map(|mut freed| std::mem::take(&mut *freed));
        freed.into_iter().flatten().for_each(|object| self.forget(object));
    }
}
