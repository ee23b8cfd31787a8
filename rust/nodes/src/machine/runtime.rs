//! All that one machine has, and the one way into it.

use std::cell::{Cell, RefCell};
use std::mem::offset_of;
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use state_machine_core::{StateId, limits};

use super::agent::{AgentBorrow, AgentLink};
use super::blackboard::BoardLink;
use super::edits::Edit;
use super::guards::Failure;
use super::life::{Presence, Startup};
use super::network::Network;
use super::presses::Firing;
use super::saving::Loads;
use super::scoped::Scoped;
use super::settings::take_settings;
use super::ticking::{Clock, TickAddresses};
use super::{MachineHost, Machines};
use crate::behavior::{Core, Handler, Hooks};
use crate::chart::{MachineSettings, Scan, scan};
use crate::engine::call::{RC_COUNTS, prefetch};
use crate::engine::is_editor;
use crate::engine::scalar::NodeVariant;
use crate::engine::tree::NodeId;
use crate::schedule::{CallRecord, Queued, TickSlot};

// In the order written, so that all that one state's update reads is in the first three cache lines.
#[repr(C)]
pub(crate) struct Runtime {
    pub(super) clock: Clock,
    pub(super) agent: AgentLink,
    pub(super) tick_count: Cell<u32>,
    pub(super) visit: Cell<Visit>,
    /// An edit, a load, a sync or the first start waits for the machine to be idle.
    pub(super) has_pending: Cell<bool>,
    /// Its physics group has yet to take the latest `addresses`.
    pub(super) has_new_addresses: Cell<bool>,
    pub(super) edit: Cell<Edit>,
    /// Requests may need more than being passed on: the machine is not launched, or a debugger listens to it.
    pub(super) screens_requests: Cell<bool>,
    /// Borrowed for as long as the machine is visited, and replaced only between visits.
    pub(super) chart: RefCell<RunningChart>,
    pub(super) shared: Rc<Machines>,
    pub(super) board: RefCell<Option<BoardLink>>,
    /// What `agent` is linked to.
    pub(super) linked_agent: Cell<NodeVariant>,
    pub(super) node: NodeId,
    pub(super) addresses: Cell<TickAddresses>,
    pub(super) presence: Cell<Presence>,
    pub(super) startup: Cell<Startup>,
    /// How far into `guard_check_interval` its clock starts, from 0 to 1.
    pub(super) check_phase: Cell<f32>,
    pub(super) physics_slot: TickSlot<Self>,
    pub(super) process_slot: TickSlot<Self>,
    pub(super) agent_borrow: AgentBorrow,
    pub(super) scoped: Scoped,
    call_record: CallRecord,
    pub(super) settings: RefCell<MachineSettings>,
    pub(super) input_relay: Cell<Option<NodeId>>,
    pub(super) loads: Loads,
    pub(super) network: Network,
}

/// How many cache lines a runtime may lie across, from its counts up to a field.
const fn lines_up_to(offset: usize) -> usize {
    (RC_COUNTS + offset).div_ceil(64) + 1
}

/// All that depends on the chart, and is replaced with it.
#[repr(C)]
pub(super) struct RunningChart {
    pub(super) handlers: Box<[Handler]>,
    /// Whether there are machines under its states. The scan knows too, but lies outside what an update reads.
    pub(super) has_nested: bool,
    pub(super) core: Core,
    pub(super) scan: Scan,
    /// The hooks that any state has.
    pub(super) hooks: Cell<Hooks>,
    /// What has been reported already.
    pub(super) reported: RefCell<Vec<Failure>>,
    /// The polled transitions that have fired in the latest frame in which any did.
    pub(super) firings: RefCell<Vec<Firing>>,
    /// A leaf that has exited because its node was removed, and that nothing has yet replaced.
    pub(super) vacated: Cell<Option<StateId>>,
}

impl RunningChart {
    pub(super) fn new(core: Core, scan: Scan) -> Self {
        let handler = |state| Handler::new(state, scan.state_node(state).map(|found| found.node));
        let handlers = core.chart().states().map(handler).collect();
        let has_nested = scan.machines().next().is_some();
        let (hooks, reported, firings, vacated) = Default::default();
        Self { handlers, has_nested, core, scan, hooks, reported, firings, vacated }
    }
}

/// Whether a call is inside the machine, and what it has to do on its way out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    None,
    /// It only calls update hooks and guards, so unless one of them calls back, nothing has changed.
    Updating,
    /// It does the work that it leaves pending, and then reschedules the machine.
    Settling,
    /// It may run no hook, so it leaves that work for the next call or tick, and only reschedules the machine.
    Deferring,
}

/// Ends a visit, even one that a panic cut short.
struct EndOnDrop<'a>(&'a Cell<Visit>);

impl Drop for EndOnDrop<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.set(Visit::None);
    }
}

/// Makes a request of a machine. The default if it has been freed, in the editor, and with an error on other threads.
#[inline]
pub(crate) fn enter<R: Default>(machine: InstanceId, work: impl FnOnce(&mut MachineHost) -> R) -> R {
    Runtime::of(machine).map(|runtime| runtime.enter(work)).unwrap_or_default()
}

/// As [`enter`], for a question that changes nothing.
#[inline]
pub(crate) fn read<R: Default>(machine: InstanceId, look: impl FnOnce(&MachineHost) -> R) -> R {
    Runtime::of(machine).map(|runtime| runtime.read(look)).unwrap_or_default()
}

/// Makes a State node's request. It is dropped, with no error, if the node has left its machine: an `await` may resume
/// there.
#[inline]
pub(crate) fn enter_as_state(node: InstanceId, work: impl FnOnce(&mut MachineHost, StateId) -> bool) -> bool {
    match Runtime::of_state(node) {
        Some((runtime, state)) => runtime.enter(|host| work(host, state)),
        None => {
            super::notifications::report_if_never_in_machine(node);
            false
        }
    }
}

/// As [`read`], about a State node.
#[inline]
pub(crate) fn read_state<R: Default>(node: InstanceId, look: impl FnOnce(&MachineHost, StateId) -> R) -> R {
    Runtime::of_state(node).map(|(runtime, state)| runtime.read(|host| look(host, state))).unwrap_or_default()
}

/// Finding a runtime.
impl Runtime {
    /// A machine's runtime, with its edits applied. `None` in the editor, and with an error on other threads.
    #[inline]
    pub(crate) fn of(machine: InstanceId) -> Option<Rc<Self>> {
        let shared = Machines::for_call_on(machine)?;
        let runtime = shared.get(machine).or_else(|| Self::create(machine, shared))?;
        runtime.prefetch();
        runtime.addresses.get().prefetch_leaf();
        runtime.refresh();
        Some(runtime)
    }

    /// A machine's runtime as it is, if it has one and this is the main thread.
    pub(crate) fn existing(machine: InstanceId) -> Option<Rc<Self>> {
        Machines::current()?.get(machine)
    }

    /// The runtime that a State node is part of, and its state there.
    #[inline]
    pub(super) fn of_state(node: InstanceId) -> Option<(Rc<Self>, StateId)> {
        let shared = Machines::for_call_on(node)?;
        // A node that is being removed has no machine above it any more, yet its `_exit` is still to run.
        if let Some((runtime, Some(state))) = shared.membership(node)
            && (!runtime.has_pending.get() || runtime.is_visited())
        {
            return Some((runtime, state));
        }
        let runtime = Self::of(NodeId::find(node)?.machine_above()?.id())?;
        let (known, state) = shared.membership(node)?;
        Some((runtime, state?)).filter(|(runtime, _)| Rc::ptr_eq(runtime, &known))
    }

    #[cold]
    fn create(id: InstanceId, shared: Rc<Machines>) -> Option<Rc<Self>> {
        let node = NodeId::find(id).filter(|_| !is_editor())?;
        let settings = take_settings(node)?;
        let scan = scan(node, &settings);
        let core = Core::new(Arc::clone(&scan.compiled.chart));
        core.set_suspended(true);
        let runtime = Rc::new(Self {
            clock: Clock::default(),
            agent: AgentLink::default(),
            agent_borrow: AgentBorrow::default(),
            tick_count: Cell::new(0),
            visit: Cell::new(Visit::None),
            has_pending: Cell::new(false),
            presence: Cell::new(Presence::Outside),
            startup: Cell::new(Startup::Undecided),
            edit: Cell::new(Edit::None),
            screens_requests: Cell::new(true),
            chart: RefCell::new(RunningChart::new(core, scan)),
            shared,
            node,
            physics_slot: TickSlot::default(),
            process_slot: TickSlot::default(),
            scoped: Scoped::default(),
            board: RefCell::new(None),
            linked_agent: Cell::default(),
            check_phase: Cell::new(0.0),
            addresses: Cell::default(),
            has_new_addresses: Cell::new(false),
            call_record: CallRecord::default(),
            settings: RefCell::new(settings),
            input_relay: Cell::new(None),
            loads: Loads::default(),
            network: Network::default(),
        });
        runtime.with_host(|host| host.register_states());
        runtime.shared.runtimes.borrow_mut().insert(id, Rc::clone(&runtime));
        Some(runtime)
    }

    /// Starts loading all that a request reads. In a crowd each line is a cache miss, and this overlaps them.
    #[inline]
    pub(super) fn prefetch(&self) {
        prefetch::<{ lines_up_to(offset_of!(Runtime, settings)) }>(std::ptr::from_ref(self).addr() - RC_COUNTS);
    }

    /// As [`prefetch`](Self::prefetch), for a tick that polls.
    #[inline(never)]
    pub(super) fn prefetch_for_guards(&self) {
        prefetch::<{ lines_up_to(offset_of!(Runtime, node)) }>(std::ptr::from_ref(self).addr() - RC_COUNTS);
    }

    #[inline]
    pub(crate) fn id(&self) -> InstanceId {
        self.node.id()
    }

    /// The node, unless it is being freed.
    pub(crate) fn node(&self) -> Option<Gd<Node>> {
        self.node.get().filter(|_| self.presence.get() != Presence::Freed)
    }
}

/// The way in.
impl Runtime {
    /// Does `work`, and all that follows from it. Where hooks can't run, its requests wait until they can.
    #[inline]
    pub(crate) fn enter<R>(self: &Rc<Self>, work: impl FnOnce(&mut MachineHost) -> R) -> R {
        if self.is_visited() || self.may_run_hooks() {
            self.enter_at_any_depth(work)
        } else {
            self.visit(Visit::Settling, |host| host.core().without_settling(|| work(host)))
        }
    }

    /// As [`enter`](Self::enter), for a caller that knows that hooks can run.
    #[inline]
    pub(super) fn enter_at_any_depth<R>(self: &Rc<Self>, work: impl FnOnce(&mut MachineHost) -> R) -> R {
        let calls = &self.shared.calls;
        let level = (!self.is_visited()).then(|| calls.enter(self));
        self.visit(Visit::Settling, |host| {
            if let Some(length) = level.as_ref().and_then(|_| calls.inherited_chain(self)) {
                host.core().continue_chain(length);
            }
            work(host)
        })
    }

    /// Does `work`, which runs no hook. What follows from it waits for the next call or tick.
    pub(super) fn defer<R>(self: &Rc<Self>, work: impl FnOnce(&mut MachineHost) -> R) -> R {
        self.visit(Visit::Deferring, work)
    }

    /// Everything that changes a machine comes through here. Only the outermost visit has anything to do at its end.
    #[inline(always)]
    pub(super) fn visit<R>(self: &Rc<Self>, kind: Visit, work: impl FnOnce(&mut MachineHost) -> R) -> R {
        let end = match self.visit.get() {
            Visit::None => {
                self.visit.set(kind);
                Some(EndOnDrop(&self.visit))
            }
            Visit::Updating => {
                self.visit.set(Visit::Settling);
                None
            }
            Visit::Settling | Visit::Deferring => None,
        };
        if kind != Visit::Updating {
            self.catch_up();
        }
        let result = self.with_host(work);
        if end.is_some() && self.visit.get() != Visit::Updating {
            self.leave();
        }
        result
    }

    /// Looks at the machine, with its clock brought up to date.
    #[inline]
    pub(crate) fn read<R>(self: &Rc<Self>, look: impl FnOnce(&MachineHost) -> R) -> R {
        self.catch_up();
        self.with_host(|host| look(host))
    }

    #[inline(always)]
    pub(super) fn with_host<R>(self: &Rc<Self>, work: impl FnOnce(&mut MachineHost) -> R) -> R {
        work(&mut MachineHost { runtime: self, chart: &self.chart.borrow() })
    }

    /// Does any pending work, so that names and states mean what the nodes now say.
    #[inline]
    pub(crate) fn refresh(self: &Rc<Self>) {
        if self.has_pending.get() && !self.is_visited() && self.may_run_hooks() {
            self.settle();
        }
    }

    #[inline(never)]
    pub(super) fn settle(self: &Rc<Self>) {
        self.enter(|_| {});
    }

    #[inline]
    pub(super) fn is_visited(&self) -> bool {
        self.visit.get() != Visit::None
    }

    /// Whether the stack has room for hooks, and they can borrow the agent.
    #[inline]
    pub(super) fn may_run_hooks(&self) -> bool {
        !self.shared.calls.is_too_deep() && !self.is_agent_borrowed()
    }

    #[inline(never)]
    fn leave(self: &Rc<Self>) {
        let has_work =
            self.has_pending.get() || self.with_host(|host| host.core().has_work() || host.core().is_paused());
        if has_work && self.visit.get() == Visit::Settling {
            if self.may_run_hooks() { self.do_pending_work() } else { self.settle_later() }
        }
        self.with_host(|host| host.reschedule());
    }

    fn do_pending_work(self: &Rc<Self>) {
        // The work runs hooks, which can leave more. What is left after this many rounds at one time waits for a tick.
        const ROUNDS: u32 = 2 * limits::CHAIN;
        let (mut rounds, mut at) = (0, None);
        while rounds < ROUNDS && self.presence.get() != Presence::Freed {
            let has_pending = self.has_pending.take();
            if has_pending {
                self.apply_edits();
            }
            let now = self.with_host(|host| {
                host.core().unpause();
                if has_pending {
                    host.apply_pending();
                }
                host.core().settle(host);
                Some(host.core().now())
            });
            if !self.has_pending.get() {
                return;
            }
            (rounds, at) = (if now == at { rounds + 1 } else { 0 }, now);
        }
    }

    #[cold]
    fn settle_later(self: &Rc<Self>) {
        if self.shared.calls.is_too_deep() {
            return self.shared.calls.postpone(self);
        }
        let id = self.id();
        let settle =
            move |_: &[&Variant]| Self::existing(id).filter(|it| it.may_run_hooks()).iter().for_each(Self::settle);
        Callable::from_fn("settle", settle).call_deferred(&[]);
    }
}

impl Queued for Runtime {
    #[inline]
    fn call_record(&self) -> &CallRecord {
        &self.call_record
    }

    fn chain_length(&self) -> u32 {
        self.chart.borrow().core.chain_length()
    }

    fn run_postponed(self: &Rc<Self>) {
        self.settle();
    }
}
