//! One pass over all machines for each kind of frame and each priority, which skips those with nothing to do.
//!
//! Any callback from the engine into gdext costs more than a whole hand-written tick, so machines get none of their own.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, SceneTree};
use godot::prelude::*;

use crate::classes::Ticker;
use crate::ffi::call::prefetch;
use crate::runtime::{Runtime, Solo, allocation};
use crate::world::{World, world};

/// A machine with this as its next tick is not visited.
pub(crate) const ASLEEP: u64 = u64::MAX;
/// A machine with this as its next tick is visited on each.
pub(crate) const AWAKE: u64 = 0;
/// Seats that are skipped together while all of them sleep.
const BLOCK: usize = 64;
/// How many seats ahead of a visit its data is asked for.
const LOOKAHEAD: usize = 4;
/// The engine does not say when a node's priority changes, so each pass asks this many machines, in turn.
const PRIORITY_CHECKS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Frame {
    Physics,
    Process,
}

#[derive(Default)]
pub(crate) struct Scheduler {
    lanes: RefCell<Vec<Rc<Lane>>>,
}

/// The machines of one kind of frame and one priority, in the order that they came.
pub(crate) struct Lane {
    frame: Frame,
    priority: i32,
    ticker: Cell<Option<InstanceId>>,
    ticks: Cell<u64>,
    delta: Cell<f64>,
    /// The seat being visited. Later seats have yet to have this tick.
    cursor: Cell<usize>,
    seats: RefCell<Vec<Occupant>>,
    /// For each block, a tick that none of its seats wakes before.
    earliest: RefCell<Vec<u64>>,
    /// By seat. A pass takes them out, so that it needs no borrow or clone for each.
    solos: RefCell<Vec<Option<Solo>>>,
    vacant: Cell<usize>,
    checked: Cell<usize>,
}

struct Occupant {
    wake: u64,
    runtime: Option<Rc<Runtime>>,
}

/// A machine's place in a lane.
pub(crate) struct Seat {
    wake: Cell<u64>,
    index: Cell<u32>,
    lane: RefCell<Option<Rc<Lane>>>,
}

impl Scheduler {
    pub(crate) fn lane(&self, frame: Frame, priority: i32) -> Rc<Lane> {
        let found = self.lanes.borrow().iter().find(|lane| lane.frame == frame && lane.priority == priority).cloned();
        let lane = found.unwrap_or_else(|| {
            let lane = Rc::new(Lane::new(frame, priority));
            self.lanes.borrow_mut().push(Rc::clone(&lane));
            lane
        });
        if !lane.ticker.get().is_some_and(InstanceId::lookup_validity) {
            lane.add_ticker();
        }
        lane
    }

    pub(crate) fn clear(&self) {
        for lane in self.lanes.take() {
            lane.solos.take();
            lane.seats.take();
        }
    }
}

/// Runs the pass that a ticker node stands for.
pub(crate) fn run_pass(mut ticker: Gd<Node>, frame: Frame, delta: f64) {
    let Some(world) = world() else { return };
    let id = ticker.instance_id();
    let lane = world.scheduler.lanes.borrow().iter().find(|lane| lane.ticker.get() == Some(id)).cloned();
    let Some(lane) = lane.filter(|lane| lane.frame == frame && lane.cursor.get() == usize::MAX) else { return };
    if lane.priority != 0 && lane.seats.borrow().is_empty() {
        world.scheduler.lanes.borrow_mut().retain(|other| !Rc::ptr_eq(other, &lane));
        return ticker.queue_free();
    }
    if lane.frame == Frame::Physics && lane.priority == 0 {
        world.forget_freed_elsewhere();
        world.boards.age(delta, || ticker.get_tree().is_paused());
    }
    world.hooks.forget_scripts();
    lane.pass(&world, delta);
}

impl Lane {
    fn new(frame: Frame, priority: i32) -> Self {
        Self {
            frame,
            priority,
            ticker: Cell::new(None),
            ticks: Cell::new(0),
            delta: Cell::new(0.0),
            cursor: Cell::new(usize::MAX),
            seats: RefCell::default(),
            earliest: RefCell::default(),
            solos: RefCell::default(),
            vacant: Cell::new(0),
            checked: Cell::new(0),
        }
    }

    /// As the root's last, internal child, the ticker comes after every ordinary node of its priority.
    fn add_ticker(&self) {
        let tree = Engine::singleton().get_main_loop().and_then(|main_loop| main_loop.try_cast::<SceneTree>().ok());
        let Some(mut root) = tree.and_then(|tree| tree.get_root()) else { return };
        let (frame, priority) = (self.frame, self.priority);
        if !root.is_node_ready() {
            // The root takes no child while it is making the first scene ready.
            if self.ticker.replace(Some(root.instance_id())).is_none() {
                let retry = Callable::from_fn("add_ticker", move |_| {
                    world().into_iter().for_each(|world| world.scheduler.lane(frame, priority).add_ticker());
                });
                root.connect_flags("ready", &retry, ConnectFlags::ONE_SHOT);
            }
            return;
        }
        let mut ticker = Ticker::new_alloc().upcast::<Node>();
        self.ticker.set(Some(ticker.instance_id()));
        ticker.set_process_mode(ProcessMode::ALWAYS);
        ticker.set_process_priority(priority);
        ticker.set_physics_process_priority(priority);
        root.add_child_ex(&ticker).internal(InternalMode::BACK).done();
        if ticker.get_parent().is_none() {
            // The root was busy with its children. It is not by the end of the frame.
            root.call_deferred("add_child", vslice![ticker, false, InternalMode::BACK]);
        }
        ticker.set_process(frame == Frame::Process);
        ticker.set_physics_process(frame == Frame::Physics);
    }

    fn pass(&self, world: &World, delta: f64) {
        if self.frame == Frame::Physics && self.delta.get() != delta {
            // Sleepers count ticks of one length, so each has to close its account when that changes.
            self.delta.set(delta);
            self.occupants().for_each(|runtime| runtime.retime());
        }
        let tick = self.ticks.get() + 1;
        self.ticks.set(tick);
        let count = self.seats.borrow().len();
        let _rest = Rest(&self.cursor);
        match self.frame {
            Frame::Physics => self.physics_pass(tick, count),
            Frame::Process => self.each_waking_seat(tick, count, |index| {
                self.due(index, tick).inspect(|runtime| runtime.process_frame(delta));
            }),
        }
        self.cursor.set(usize::MAX);
        self.check_priorities(world);
        if self.vacant.get() * 2 > self.seats.borrow().len() {
            self.close_ranks();
        }
    }

    #[inline(never)]
    fn physics_pass(&self, tick: u64, count: usize) {
        let (mut solos, vacant) = (self.solos.take(), self.vacant.get());
        solos.resize_with(count + 2 * LOOKAHEAD, || None);
        let by_seat = solos.as_mut_slice();
        self.each_waking_seat(tick, count, |index| {
            let ahead = &mut by_seat[index..index + 2 * LOOKAHEAD + 1];
            ahead[2 * LOOKAHEAD].as_ref().inspect(|far| far.warm_up());
            ahead[LOOKAHEAD].as_ref().inspect(|near| near.warm_up_state());
            if !ahead[0].as_ref().is_some_and(|solo| solo.tick(tick)) {
                self.visit_in_full(index, tick, &mut ahead[0]);
            }
        });
        // Otherwise they would keep alive a machine that left during the pass.
        if self.vacant.get() == vacant {
            self.solos.replace(solos);
        }
    }

    #[inline(never)]
    fn visit_in_full(&self, index: usize, tick: u64, solo: &mut Option<Solo>) {
        *solo = self.due(index, tick).inspect(|runtime| runtime.physics_frame(tick)).and_then(Solo::of);
    }

    /// Visits each seat of the blocks that are not all asleep.
    #[inline]
    fn each_waking_seat(&self, tick: u64, count: usize, mut visit: impl FnMut(usize)) {
        for block in 0..count.div_ceil(BLOCK) {
            if self.earliest.borrow()[block] > tick {
                continue;
            }
            let seats = block * BLOCK..count.min((block + 1) * BLOCK);
            for index in seats.clone() {
                self.cursor.set(index);
                visit(index);
            }
            let all = self.seats.borrow();
            let mut wakes = all[seats.start..].iter().take(BLOCK).map(|seat| seat.wake);
            let earliest = wakes.try_fold(ASLEEP, |earliest, wake| (wake != AWAKE).then(|| earliest.min(wake)));
            self.earliest.borrow_mut()[block] = earliest.unwrap_or(AWAKE);
        }
    }

    /// The machine in a seat, if it is due a visit. Starts loading the next few.
    #[inline]
    fn due(&self, index: usize, tick: u64) -> Option<Rc<Runtime>> {
        let seats = self.seats.borrow();
        let due = |index: usize| seats.get(index).filter(|seat| seat.wake <= tick)?.runtime.as_ref();
        let runtime = due(index)?;
        due(index + 2 * LOOKAHEAD).inspect(|far| prefetch::<2>(allocation(far)));
        due(index + LOOKAHEAD).inspect(|near| near.warm_up_for_tick());
        Some(Rc::clone(runtime))
    }

    fn occupants(&self) -> impl Iterator<Item = Rc<Runtime>> {
        (0..).map_while(|index| self.seats.borrow().get(index).map(|seat: &Occupant| seat.runtime.clone())).flatten()
    }

    fn check_priorities(&self, world: &World) {
        let count = self.seats.borrow().len();
        for _ in 0..count.min(PRIORITY_CHECKS) {
            self.checked.set((self.checked.get() + 1) % count);
            let runtime = self.seats.borrow()[self.checked.get()].runtime.clone();
            let Some(runtime) = runtime.filter(|runtime| runtime.is_in_tree()) else { continue };
            let priority = runtime.priority(self.frame);
            if priority != self.priority {
                runtime.move_to(self.frame, world.scheduler.lane(self.frame, priority));
            }
        }
    }

    fn close_ranks(&self) {
        self.solos.take();
        let mut seats = self.seats.borrow_mut();
        seats.retain(|seat| seat.runtime.is_some());
        for (index, runtime) in seats.iter().flat_map(|seat| &seat.runtime).enumerate() {
            runtime.seat(self.frame).index.set(index as u32);
        }
        self.earliest.replace(vec![AWAKE; seats.len().div_ceil(BLOCK)]);
        self.vacant.set(0);
    }
}

/// Ends a pass, even one that a panic cut short.
struct Rest<'a>(&'a Cell<usize>);

impl Drop for Rest<'_> {
    fn drop(&mut self) {
        self.0.set(usize::MAX);
    }
}

impl Default for Seat {
    fn default() -> Self {
        Self { wake: Cell::new(ASLEEP), index: Cell::new(0), lane: RefCell::new(None) }
    }
}

impl Seat {
    pub(crate) fn priority(&self) -> Option<i32> {
        self.lane.borrow().as_ref().map(|lane| lane.priority)
    }

    /// Takes the last seat of a lane, and returns how many ticks the lane has begun.
    pub(crate) fn join(&self, lane: Rc<Lane>, runtime: &Rc<Runtime>) -> u64 {
        self.leave();
        if lane.cursor.get() == usize::MAX && lane.vacant.get() * 2 > lane.seats.borrow().len() + BLOCK {
            lane.close_ranks();
        }
        let count = lane.seats.borrow().len();
        self.index.set(count as u32);
        lane.seats.borrow_mut().push(Occupant { wake: ASLEEP, runtime: Some(Rc::clone(runtime)) });
        lane.earliest.borrow_mut().resize(count / BLOCK + 1, ASLEEP);
        let ticks = lane.ticks.get();
        self.lane.replace(Some(lane));
        ticks
    }

    pub(crate) fn leave(&self) {
        self.set_wake(ASLEEP);
        if let Some(lane) = self.lane.take() {
            lane.vacant.set(lane.vacant.get() + 1);
            let index = self.index.get() as usize;
            let _solo = lane.solos.borrow_mut().get_mut(index).and_then(Option::take);
            let _runtime = lane.seats.borrow_mut().get_mut(index).and_then(|seat| seat.runtime.take());
        }
    }

    #[inline]
    pub(crate) fn wake(&self) -> u64 {
        self.wake.get()
    }

    #[inline]
    pub(crate) fn set_wake(&self, tick: u64) {
        if self.wake.get() != tick
            && let Some(lane) = &*self.lane.borrow()
            && let Some(seat) = lane.seats.borrow_mut().get_mut(self.index.get() as usize)
        {
            self.wake.set(tick);
            seat.wake = tick;
            let earliest = &mut lane.earliest.borrow_mut()[self.index.get() as usize / BLOCK];
            *earliest = tick.min(*earliest);
        }
    }

    /// How many of the lane's ticks have reached this seat, whether or not they woke it.
    #[inline]
    pub(crate) fn ticks_passed(&self) -> u64 {
        self.lane
            .borrow()
            .as_ref()
            .map_or(0, |lane| lane.ticks.get() - u64::from(self.index.get() as usize > lane.cursor.get()))
    }

    pub(crate) fn delta(&self) -> f64 {
        self.lane.borrow().as_ref().map_or(0.0, |lane| lane.delta.get())
    }
}
