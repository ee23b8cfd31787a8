//! The `StateBlackboard` object, and the main thread's table of the boards behind such objects.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::Time;

use super::Board;
use super::values::Values;
use super::weak_list::WeakList;
use crate::engine::call::Emitter;
use crate::engine::main_thread::{FreedElsewhere, Table};

static FREED_ELSEWHERE: FreedElsewhere = FreedElsewhere::new();

/// Values that states and guards share. From Rust, use it through [`Blackboard`](crate::Blackboard).
#[derive(GodotClass)]
#[cfg_attr(not(feature = "prefixed"), class(tool, base = RefCounted))]
#[cfg_attr(feature = "prefixed", class(tool, base = RefCounted, rename = GsmStateBlackboard))]
pub struct StateBlackboard {
    base: Base<RefCounted>,
    pub(super) custody: Custody,
}

/// Who has a board's values.
pub(super) enum Custody {
    /// Any thread, one at a time, under the object's bind.
    Object(Option<Box<Draft>>),
    /// The main thread, for good, in its table under this id.
    MainThread(InstanceId),
}

/// What other threads have put on a board. It announces nothing, and its clock stands at zero.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) values: Values,
    pub(super) parent: Option<Gd<StateBlackboard>>,
}

#[godot_api]
impl StateBlackboard {
    /// One of this board's own values has changed. One that was erased or has expired is null.
    #[signal]
    pub fn value_changed(key: StringName, value: Variant);
}

#[godot_api]
impl IRefCounted for StateBlackboard {
    fn init(base: Base<RefCounted>) -> Self {
        Self { base, custody: Custody::Object(None) }
    }

    #[func(gd_self)]
    fn on_get(this: Gd<Self>, property: StringName) -> Option<Variant> {
        super::properties::get(id_of(this), &property)
    }

    #[func(gd_self)]
    fn on_set(this: Gd<Self>, property: StringName, value: Variant) -> bool {
        super::properties::set(id_of(this), &property, &value)
    }
}

/// The editor reads default values from an object that it holds no reference to, and frees that itself. Giving back the
/// only reference would free it first.
fn id_of(this: Gd<StateBlackboard>) -> InstanceId {
    let id = this.instance_id_unchecked();
    if this.get_reference_count() == 1 {
        std::mem::forget(this);
    }
    id
}

impl Drop for StateBlackboard {
    fn drop(&mut self) {
        match (&self.custody, Boards::current()) {
            (Custody::MainThread(id), Some(boards)) => boards.forget(*id),
            (Custody::MainThread(id), None) => FREED_ELSEWHERE.add(*id),
            (Custody::Object(_), _) => {}
        }
    }
}

pub(super) struct Boards {
    all: RefCell<FxHashMap<InstanceId, Rc<Board>>>,
    /// The boards that are no machine's own and have values that will expire, and their clock.
    pub(super) aging: WeakList<Board>,
    /// The last that a state has handed to a script.
    pub(super) expected: RefCell<Weak<Board>>,
    pub(super) now: Cell<Time>,
    pub(super) emitter: Emitter,
    pub(super) value_changed: Variant,
}

impl Default for Boards {
    fn default() -> Self {
        Self {
            all: RefCell::default(),
            aging: WeakList::default(),
            expected: RefCell::default(),
            now: Cell::default(),
            emitter: Emitter::default(),
            value_changed: StringName::from("value_changed").to_variant(),
        }
    }
}

impl Table for Boards {
    fn close(&self) {
        // What is still here belongs to objects that the game leaked, whose classes may be unregistered by now.
        std::mem::forget(self.all.take());
    }
}

main_thread_table!(Boards);

impl Boards {
    /// The board behind an object, which the main thread takes over at its first use.
    #[inline]
    pub(super) fn get(self: &Rc<Self>, id: InstanceId) -> Option<Rc<Board>> {
        let expected = self.expected.borrow().upgrade().filter(|board| board.id == id);
        let known = expected.or_else(|| self.all.borrow().get(&id).cloned());
        known.or_else(|| self.take_over(id))
    }

    #[cold]
    fn take_over(self: &Rc<Self>, id: InstanceId) -> Option<Rc<Board>> {
        FREED_ELSEWHERE.take().into_iter().for_each(|freed| self.forget(freed));
        let mut object = Gd::<StateBlackboard>::try_from_instance_id(id).ok()?;
        let custody = std::mem::replace(&mut object.bind_mut().custody, Custody::MainThread(id));
        let board = Rc::new(Board::new(&object, Rc::clone(self)));
        self.all.borrow_mut().insert(id, Rc::clone(&board));
        if let Custody::Object(Some(draft)) = custody {
            board.values.replace(draft.values);
            board.change_clock(Time::ZERO);
            board.set_parent(draft.parent);
        }
        Some(board)
    }

    fn forget(&self, object: InstanceId) {
        let _board = self.all.borrow_mut().remove(&object);
    }
}
