//! One pass over the machines of one kind of frame and one priority, which skips those with nothing to do.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::{Frame, Pass, Ticker};

/// A member with this as its next tick is not visited.
pub(crate) const ASLEEP: u64 = u64::MAX;
/// A member with this as its next tick is visited on each.
pub(crate) const AWAKE: u64 = 0;
/// Members that are skipped together while all of them sleep.
const BLOCK: usize = 64;
/// How many members ahead of a visit its data is asked for.
const LOOKAHEAD: usize = 8;
/// The engine does not say when a node's priority changes, so each pass asks this many members, in turn.
const PRIORITY_CHECKS: usize = 8;
/// The cursor between passes.
const RESTING: usize = usize::MAX;

/// What a group visits: a machine.
pub(crate) trait Ticked: Sized + 'static {
    /// Where a visit's data is. The group keeps a copy, so that asking for the data need not wait for the member's own.
    type Addresses: Copy + Default;

    fn tick_slot(&self, frame: Frame) -> &TickSlot<Self>;
    /// `tick` counts the group's passes.
    fn physics_tick(self: &Rc<Self>, tick: u64);
    fn process_frame(self: &Rc<Self>, delta: f64);
    /// Physics ticks are about to have another length.
    fn tick_length_changed(self: &Rc<Self>);
    /// Moves to the group of its present priority, if that is another.
    fn check_priority(self: &Rc<Self>, frame: Frame);
    /// Its addresses for a physics tick, if they may have changed since this was last asked.
    fn changed_addresses(&self) -> Option<Self::Addresses>;
    fn frame_addresses(&self) -> Self::Addresses;
    /// Starts loading what a visit will read, without reading anything itself. True if a visit also reads what that
    /// points to, and what that points to in turn.
    fn prefetch_for_tick(&self, addresses: Self::Addresses) -> bool;
    /// Starts loading the first of those, once the member's own data has arrived.
    fn prefetch_linked(&self);
    /// Starts loading the second, once the first has.
    fn prefetch_values(&self);
}

/// Every group, each for as long as its ticker runs it.
pub(crate) struct TickGroups<T: Ticked>(RefCell<Vec<Weak<TickGroup<T>>>>);

/// Members, in the order that they came.
struct TickGroup<T: Ticked> {
    frame: Frame,
    priority: i32,
    ticks: Cell<u64>,
    delta: Cell<f64>,
    /// The member being visited. Later ones have yet to have this tick.
    cursor: Cell<usize>,
    /// A pass borrows these throughout, so who comes or goes during one is noted beside them until it is over.
    members: RefCell<Vec<Member<T>>>,
    newcomers: RefCell<Vec<Option<Rc<T>>>>,
    departed: RefCell<Vec<usize>>,
    /// For each block, a tick that none of its members wakes before.
    earliest: RefCell<Vec<u64>>,
    vacancies: Cell<usize>,
    last_checked: Cell<usize>,
}

struct Member<T: Ticked> {
    wake: Cell<u64>,
    /// As of its last visit.
    addresses: Cell<T::Addresses>,
    /// `None` once it has left.
    machine: Option<Rc<T>>,
}

impl<T: Ticked> Member<T> {
    #[inline(always)]
    fn due_at(&self, tick: u64) -> Option<(&Rc<T>, &Cell<T::Addresses>)> {
        Some((self.machine.as_ref().filter(|_| self.wake.get() <= tick)?, &self.addresses))
    }
}

/// A member's place in a group, if it has one.
pub(crate) struct TickSlot<T: Ticked> {
    wake: Cell<u64>,
    index: Cell<u32>,
    group: RefCell<Option<Rc<TickGroup<T>>>>,
}

impl<T: Ticked> Default for TickGroups<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Ticked> TickGroups<T> {
    /// Makes a machine the last member of a group, asleep. Returns how many ticks the group has begun.
    pub(crate) fn join(&self, machine: &Rc<T>, frame: Frame, priority: i32) -> u64 {
        let slot = machine.tick_slot(frame);
        slot.leave();
        let Some(group) = Ticker::of(frame, priority).map(|ticker| self.group_of(&ticker)) else { return 0 };
        slot.index.set((group.members.borrow().len() + group.newcomers.borrow().len()) as u32);
        slot.group.replace(Some(Rc::clone(&group)));
        group.newcomers.borrow_mut().push(Some(Rc::clone(machine)));
        group.update_members();
        group.ticks.get()
    }

    fn group_of(&self, ticker: &Ticker) -> Rc<TickGroup<T>> {
        let (frame, priority, mut all) = (ticker.frame, ticker.priority, self.0.borrow_mut());
        let found = all.iter().filter_map(Weak::upgrade).find(|it| it.frame == frame && it.priority == priority);
        found.unwrap_or_else(|| {
            let group = Rc::new(TickGroup {
                frame,
                priority,
                ticks: Cell::new(0),
                delta: Cell::new(0.0),
                cursor: Cell::new(RESTING),
                members: RefCell::default(),
                newcomers: RefCell::default(),
                departed: RefCell::default(),
                earliest: RefCell::default(),
                vacancies: Cell::new(0),
                last_checked: Cell::new(0),
            });
            all.retain(|group| group.strong_count() > 0);
            all.push(Rc::downgrade(&group));
            ticker.run_last(group.clone());
            group
        })
    }
}

impl<T: Ticked> Pass for TickGroup<T> {
    fn run(&self, delta: f64) {
        let Some(members) = self.members.try_borrow().ok().filter(|_| self.cursor.get() == RESTING) else { return };
        if self.frame == Frame::Physics && self.delta.replace(delta) != delta {
            // Sleepers count ticks of one length, so each has to bring its clock up to date when that changes.
            members.iter().flat_map(|member| &member.machine).for_each(T::tick_length_changed);
        }
        let tick = self.ticks.get() + 1;
        self.ticks.set(tick);
        match self.frame {
            Frame::Physics => self.visit_due(&members, tick, |machine, addresses| {
                machine.physics_tick(tick);
                machine.changed_addresses().inspect(|&changed| addresses.set(changed));
            }),
            Frame::Process => self.visit_due(&members, tick, |machine, addresses| {
                machine.process_frame(delta);
                addresses.set(machine.frame_addresses());
            }),
        }
        self.check_priorities(&members);
        drop(members);
        self.update_members();
    }

    fn is_over(&self) -> bool {
        self.members.borrow().is_empty()
    }
}

impl<T: Ticked> TickGroup<T> {
    #[inline(never)]
    fn visit_due(&self, members: &[Member<T>], tick: u64, visit: impl Fn(&Rc<T>, &Cell<T::Addresses>)) {
        let _rest = RestOnDrop(&self.cursor);
        let due = |index: usize| members.get(index)?.due_at(tick);
        for (block, part) in members.chunks(BLOCK).enumerate() {
            if self.earliest.borrow()[block] > tick {
                continue;
            }
            for (index, member) in (block * BLOCK..).zip(part) {
                let Some((machine, addresses)) = member.due_at(tick) else { continue };
                // In a crowd, waiting for memory is most of the cost.
                if due(index + LOOKAHEAD).is_some_and(|(later, addresses)| later.prefetch_for_tick(addresses.get())) {
                    Self::prefetch_further(&members[index..], tick);
                }
                self.cursor.set(index);
                visit(machine, addresses);
            }
            let mut wakes = part.iter().map(|member| member.wake.get());
            let earliest = wakes.try_fold(ASLEEP, |earliest, wake| (wake != AWAKE).then(|| earliest.min(wake)));
            self.earliest.borrow_mut()[block] = earliest.unwrap_or(AWAKE);
        }
    }

    #[inline(never)]
    fn prefetch_further(from_here: &[Member<T>], tick: u64) {
        from_here[2].due_at(tick).inspect(|(later, _)| later.prefetch_linked());
        from_here[1].due_at(tick).inspect(|(next, _)| next.prefetch_values());
    }

    fn check_priorities(&self, members: &[Member<T>]) {
        for _ in 0..members.len().min(PRIORITY_CHECKS) {
            self.last_checked.set((self.last_checked.get() + 1) % members.len());
            members[self.last_checked.get()].machine.as_ref().inspect(|machine| machine.check_priority(self.frame));
        }
    }

    /// Takes in who has come and gone, unless a pass is under way.
    fn update_members(&self) {
        let Ok(mut members) = self.members.try_borrow_mut() else { return };
        let mut earliest = self.earliest.borrow_mut();
        for machine in self.newcomers.borrow_mut().drain(..) {
            let wake = machine.as_ref().map_or(ASLEEP, |machine| machine.tick_slot(self.frame).wake.get());
            earliest.resize(members.len() / BLOCK + 1, ASLEEP);
            earliest[members.len() / BLOCK] = wake.min(earliest[members.len() / BLOCK]);
            members.push(Member { wake: Cell::new(wake), addresses: Cell::default(), machine });
        }
        // Dropping a machine can run any code, so that comes last.
        let departed: Vec<_> = self.departed.take().into_iter().map(|index| members[index].machine.take()).collect();
        if self.vacancies.get() * 2 > members.len() {
            members.retain(|member| member.machine.is_some());
            for (index, machine) in members.iter().flat_map(|member| &member.machine).enumerate() {
                machine.tick_slot(self.frame).index.set(index as u32);
            }
            *earliest = vec![AWAKE; members.len().div_ceil(BLOCK)];
            self.vacancies.set(0);
        }
        drop((members, earliest, departed));
    }
}

/// Ends a pass, even one that a panic cut short.
struct RestOnDrop<'a>(&'a Cell<usize>);

impl Drop for RestOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set(RESTING);
    }
}

impl<T: Ticked> Default for TickSlot<T> {
    fn default() -> Self {
        Self { wake: Cell::new(ASLEEP), index: Cell::new(0), group: RefCell::new(None) }
    }
}

impl<T: Ticked> TickSlot<T> {
    /// The priority of the group that it is in.
    pub(crate) fn priority(&self) -> Option<i32> {
        self.group.borrow().as_ref().map(|group| group.priority)
    }

    pub(crate) fn leave(&self) {
        self.set_wake(ASLEEP);
        if let Some(group) = self.group.take() {
            group.vacancies.set(group.vacancies.get() + 1);
            let index = self.index.get() as usize;
            match index.checked_sub(group.members.borrow().len()) {
                Some(newcomer) => group.newcomers.borrow_mut()[newcomer] = None,
                None => group.departed.borrow_mut().push(index),
            }
            group.update_members();
        }
    }

    /// Asks for a visit on this tick and on each after it.
    #[inline]
    pub(crate) fn set_wake(&self, tick: u64) {
        if self.wake.get() != tick
            && let Some(group) = &*self.group.borrow()
        {
            let index = self.index.get() as usize;
            self.wake.set(tick);
            if let Some(member) = group.members.borrow().get(index) {
                member.wake.set(tick);
                let earliest = &mut group.earliest.borrow_mut()[index / BLOCK];
                *earliest = tick.min(*earliest);
            }
        }
    }

    /// Looks at the member that came this many places after it.
    #[inline]
    pub(crate) fn with_later(&self, places: usize, look: impl Fn(&T)) {
        if let Some(group) = &*self.group.borrow()
            && let Some(member) = group.members.borrow().get(self.index.get() as usize + places)
        {
            member.machine.as_deref().into_iter().for_each(look);
        }
    }

    /// How many of the group's ticks have reached this place, whether or not they woke it.
    #[inline]
    pub(crate) fn ticks_passed(&self) -> u64 {
        let group = self.group.borrow();
        group.as_ref().map_or(0, |group| group.ticks.get() - u64::from(self.index.get() as usize > group.cursor.get()))
    }

    /// The length of the group's ticks, in seconds.
    pub(crate) fn delta(&self) -> f64 {
        self.group.borrow().as_ref().map_or(0.0, |group| group.delta.get())
    }
}
