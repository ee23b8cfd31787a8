//! The live side of one `StateMachine` node: the interpreter, and the nodes and Rust states that answer for it.
//!
//! Whoever calls in holds an `Rc` of the runtime and of its parts, so a hook can free the node and both outlive the call.

mod blackboard;
mod clock;
mod edit;
mod guards;
mod hook_set;
mod hooks;
mod input;
mod inspect;
mod life;
mod messages;
mod network;
mod requests;
mod scoped;
mod set_up;
mod solo;
mod warm_up;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use godot::prelude::*;
pub(crate) use hook_set::{Hook, Hooks, ScriptHooks};
pub(crate) use hooks::Site;
pub(crate) use inspect::findings;
pub(crate) use life::default_agent;
pub(crate) use requests::Payload;
pub(crate) use scoped::wait;
pub(crate) use solo::Solo;
use state_machine_core::{Machine, StateId, Time};
pub(crate) use warm_up::allocation;

use crate::board::Board;
use crate::classes::{MachineSettings, machine_above, take_settings};
use crate::ffi::cast;
use crate::relay::Chain;
use crate::rust::Instance;
use crate::rust::registry::NodeTest;
use crate::save::Save;
use crate::scan::{Compiled, Scan, scan};
use crate::scheduler::Seat;
use crate::world::{World, main_thread};

pub(crate) type Core = Machine<Payload>;

/// What answers for one state.
#[derive(Default)]
pub(crate) struct Slot {
    pub(crate) rust: OnceCell<Box<dyn Instance>>,
    pub(crate) node: Option<InstanceId>,
    /// Where the node or else the Rust value is in memory.
    address: Cell<usize>,
    pub(crate) script_hooks: Cell<Hooks>,
    rust_hooks: Cell<Hooks>,
    has_machines: bool,
}

/// All that depends on the chart, and is replaced with it.
#[repr(C)]
pub(crate) struct Parts {
    pub(crate) slots: Box<[Slot]>,
    pub(crate) core: Core,
    pub(crate) scan: Scan,
    /// The hooks that any state has.
    hooks: Cell<Hooks>,
    /// The expressions and Callables whose failure has been reported.
    reported: RefCell<Vec<guards::Guard>>,
}

/// What has become of the start that `autostart` promises.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Launch {
    Undecided,
    /// It is queued, ahead of an early request.
    Queued,
    /// The game has started, stopped or loaded the machine itself.
    Overruled,
    /// The agent has been ready.
    Over,
}

// In the order written, so that what a tick reads, and then what a request does, shares few cache lines.
#[repr(C)]
pub(crate) struct Runtime {
    parts: RefCell<Rc<Parts>>,
    /// Where the current leaf's slot and what it points to are in memory.
    addresses: Cell<[usize; 2]>,
    /// The physics tick that the clock has been brought up to.
    synced: Cell<u64>,
    /// One tick, on this machine's clock and in seconds.
    step: Cell<(Time, f64)>,
    /// The first tick that the machine's [`Solo`] does not cover.
    solo_ends: Cell<u64>,
    /// Something happened that may have changed when the machine next needs a visit.
    touched: Cell<bool>,
    /// An automatic guard reads something that can change without notice.
    polls: Cell<bool>,
    /// The agent is an ancestor, so it outlives the machine.
    agent_is_sure: Cell<bool>,
    /// An edit, a load or a sync is waiting for the machine to be idle.
    has_chores: Cell<bool>,
    /// Physics ticks move the clock.
    is_ticking: Cell<bool>,
    can_process: Cell<bool>,
    is_in_tree: Cell<bool>,
    launch: Cell<Launch>,
    pub(crate) world: Rc<World>,
    physics_seat: Seat,
    process_seat: Seat,
    pub(crate) id: InstanceId,
    pub(crate) chain: Cell<Chain>,
    /// Says whether the agent is bound, if it is a Rust class that Rust states will bind.
    agent_is_bound: Cell<Option<NodeTest>>,
    edit: Cell<edit::Edit>,
    scoped: scoped::Scoped,
    agent: RefCell<Option<Gd<Node>>>,
    board: RefCell<Option<Rc<Board>>>,
    is_retired: Cell<bool>,
    has_run: Cell<bool>,
    is_hearing_input: Cell<bool>,
    is_waiting_for_agent: Cell<bool>,
    /// Its states are exiting because the node is about to be freed, so nothing may enter others.
    pub(crate) is_dying: Cell<bool>,
    /// The agent has handed over its borrow, so hooks can bind it.
    pub(crate) is_lent: Cell<bool>,
    pub(crate) is_relayed: Cell<bool>,
    pub(crate) is_loading: Cell<bool>,
    me: Weak<Self>,
    node: Gd<Node>,
    pub(crate) settings: RefCell<MachineSettings>,
    input: Cell<Option<InstanceId>>,
    pub(crate) pending_load: RefCell<Option<Box<(Save, bool)>>>,
    pending_sync: RefCell<Option<Box<[u8]>>>,
}

impl Parts {
    fn new(core: Core, scan: Scan) -> Self {
        let slot = |state| {
            let found = scan.state_node(state);
            Slot {
                node: found.map(|found| found.id()),
                has_machines: found.is_some_and(|found| !found.machines().is_empty()),
                ..Slot::default()
            }
        };
        Self {
            slots: core.chart().states().map(slot).collect(),
            core,
            scan,
            hooks: Cell::default(),
            reported: RefCell::default(),
        }
    }

    #[inline]
    pub(crate) fn compiled(&self) -> &Rc<Compiled> {
        &self.scan.compiled
    }
}

impl Slot {
    #[inline]
    fn hooks(&self) -> Hooks {
        self.script_hooks.get() | self.rust_hooks.get()
    }
}

impl Runtime {
    /// A machine's runtime, brought up to date. `None` in the editor, and with an error on other threads.
    #[inline]
    pub(crate) fn of(machine: InstanceId) -> Option<Rc<Self>> {
        let world = main_thread(machine)?;
        let runtime = world.machine(machine).or_else(|| Self::create(machine, world))?;
        runtime.warm_up();
        runtime.prepare();
        Some(runtime)
    }

    /// The runtime that a State node is part of, and its state there: the root if it has none at present.
    #[inline]
    pub(crate) fn of_state(node: InstanceId) -> Option<(Rc<Self>, StateId)> {
        let world = main_thread(node)?;
        if let Some((runtime, state)) =
            world.membership(node).filter(|(runtime, state)| *state != StateId::ROOT && !runtime.has_chores.get())
        {
            runtime.catch_up();
            return Some((runtime, state));
        }
        // A node that is being removed has no machine above it any more, yet its `_exit` is still to run.
        let leaving =
            world.membership(node).filter(|(runtime, state)| *state != StateId::ROOT && runtime.parts().core.is_busy());
        leaving.or_else(|| {
            let runtime = Self::of(machine_above(&cast::node(node)?)?.instance_id())?;
            let state = world.membership(node).filter(|(known, _)| Rc::ptr_eq(known, &runtime)).map(|(_, state)| state);
            Some((runtime, state.unwrap_or_default()))
        })
    }

    #[cold]
    fn create(id: InstanceId, world: Rc<World>) -> Option<Rc<Self>> {
        if world.is_editor {
            return None;
        }
        let settings = take_settings(id)?;
        let node = cast::node(id)?;
        let scan = scan(&node, &settings);
        let core = Core::new(std::sync::Arc::clone(&scan.compiled.chart));
        core.set_suspended(true);
        let runtime = Rc::new_cyclic(|me| Self {
            parts: RefCell::new(Rc::new(Parts::new(core, scan))),
            addresses: Cell::default(),
            synced: Cell::new(0),
            step: Cell::default(),
            solo_ends: Cell::new(0),
            touched: Cell::new(false),
            polls: Cell::new(false),
            agent_is_sure: Cell::new(false),
            has_chores: Cell::new(false),
            is_ticking: Cell::new(false),
            can_process: Cell::new(false),
            is_in_tree: Cell::new(false),
            is_retired: Cell::new(false),
            physics_seat: Seat::default(),
            process_seat: Seat::default(),
            id,
            world: Rc::clone(&world),
            me: Weak::clone(me),
            node,
            launch: Cell::new(Launch::Undecided),
            has_run: Cell::new(false),
            is_hearing_input: Cell::new(false),
            is_waiting_for_agent: Cell::new(false),
            is_dying: Cell::new(false),
            is_lent: Cell::new(false),
            is_relayed: Cell::new(false),
            is_loading: Cell::new(false),
            edit: Cell::default(),
            chain: Cell::default(),
            agent_is_bound: Cell::new(None),
            agent: RefCell::new(None),
            board: RefCell::new(None),
            settings: RefCell::new(settings),
            input: Cell::new(None),
            scoped: scoped::Scoped::default(),
            pending_load: RefCell::new(None),
            pending_sync: RefCell::new(None),
        });
        runtime.enrol(&runtime.parts());
        world.machines.borrow_mut().insert(id, Rc::clone(&runtime));
        Some(runtime)
    }

    #[inline]
    pub(crate) fn parts(&self) -> Rc<Parts> {
        Rc::clone(&self.parts.borrow())
    }

    /// The node, unless it has been freed.
    pub(crate) fn node(&self) -> Option<&Gd<Node>> {
        (!self.is_retired.get() && self.node.is_instance_valid()).then_some(&self.node)
    }

    /// Brings the clock and the chart up to date, before anything reads or changes the machine.
    #[inline]
    pub(crate) fn prepare(self: &Rc<Self>) {
        self.catch_up();
        if self.has_chores.get() && self.may_run() {
            self.run(|_, _| {});
        }
    }

    /// The one way into the interpreter for anything that can run hooks.
    #[inline]
    pub(crate) fn run<R>(self: &Rc<Self>, work: impl FnOnce(&Core, &mut Site) -> R) -> R {
        let parts = self.parts();
        let site = &mut Site { runtime: self, parts: &parts };
        if parts.core.is_busy() {
            self.touched.set(true);
            return work(&parts.core, site);
        }
        let _level = self.world.relay.enter(self);
        if let Some(length) = self.world.relay.inherited(self.chain.get()) {
            parts.core.continue_chain(length);
        }
        let result = work(&parts.core, site);
        self.tidy();
        result
    }

    pub(crate) fn settle(self: &Rc<Self>) {
        if self.may_run() {
            self.run(|core, site| core.settle(site));
        } else {
            self.settle_later();
        }
    }

    /// Whether hooks can run here and now: the stack has room, and they can borrow the agent.
    #[inline]
    pub(crate) fn may_run(&self) -> bool {
        !self.world.relay.is_too_deep() && !self.is_agent_borrowed()
    }

    #[inline]
    fn is_agent_borrowed(&self) -> bool {
        self.agent_is_bound
            .get()
            .is_some_and(|is_bound| !self.is_lent.get() && self.agent.borrow().as_ref().is_some_and(is_bound))
    }

    #[cold]
    pub(crate) fn settle_later(self: &Rc<Self>) {
        self.touched.set(true);
        if self.parts().core.is_busy() {
            return;
        }
        if self.world.relay.is_too_deep() {
            return self.world.relay.postpone(self);
        }
        let id = self.id;
        let settle = move |_: &[&Variant]| {
            Self::of(id).filter(|runtime| runtime.may_run()).inspect(|runtime| runtime.settle()).is_some()
        };
        Callable::from_fn("settle", settle).call_deferred(&[]);
        self.plan();
    }

    /// Does what had to wait for the machine to be idle, and works out when it next needs a visit.
    #[inline]
    fn tidy(self: &Rc<Self>) {
        if self.has_chores.get() {
            self.do_chores();
        }
        self.plan();
    }

    #[cold]
    fn do_chores(self: &Rc<Self>) {
        // Chores run hooks, which can leave more. Any beyond these wait for the next tick.
        for _ in 0..16 {
            if self.is_retired.get() || self.parts().core.is_busy() || !self.has_chores.take() {
                return;
            }
            self.apply_edits();
            self.apply_pending_load();
            self.apply_pending_sync();
            let parts = self.parts();
            parts.core.set_holding(self.is_outdated() || self.pending_load.borrow().is_some());
            parts.core.settle(&mut Site { runtime: self, parts: &parts });
        }
    }

    pub(crate) fn add_chore(&self) {
        self.has_chores.set(true);
        self.plan();
    }
}
