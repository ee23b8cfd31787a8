//! Tables that only the main thread can reach. They keep all runtime data outside gdext's binds.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::LocalKey;

use godot::classes::Os;
use godot::prelude::*;

use super::report;

static IS_OPEN: AtomicBool = AtomicBool::new(false);
static CLOSERS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

/// Data of which the main thread has one, from its first use until the library closes.
pub(crate) trait Table: Default + 'static {
    fn close(&self) {}
}

/// It has no destructor: one would keep the library from unloading, and would run after the engine is gone.
pub(crate) type Slot<T> = ManuallyDrop<RefCell<Option<Rc<T>>>>;

/// Gives a [`Table`] its `current()`, which is `None` on any thread but the main one.
macro_rules! main_thread_table {
    ($table:ty) => {
        impl $table {
            #[inline]
            pub(crate) fn current() -> Option<std::rc::Rc<Self>> {
                use $crate::engine::main_thread::{Slot, create};
                thread_local!(static SLOT: Slot<$table> = const { Slot::new(std::cell::RefCell::new(None)) });
                SLOT.with(|slot| slot.borrow().clone()).or_else(|| create(&SLOT))
            }
        }
    };
}

#[cold]
pub(crate) fn create<T: Table>(slot: &'static LocalKey<Slot<T>>) -> Option<Rc<T>> {
    let table = is_current().then(Rc::<T>::default)?;
    slot.with(|slot| slot.replace(Some(Rc::clone(&table))));
    lock(&CLOSERS).push(Box::new(|| slot.with(|slot| slot.take()).iter().for_each(|table| table.close())));
    Some(table)
}

/// Whether this is the main thread, and the library is open.
pub(crate) fn is_current() -> bool {
    is_open() && Os::singleton().get_thread_caller_id() == Os::singleton().get_main_thread_id()
}

/// Says that `object` was used from another thread. It names no path, which that thread may not even read.
#[cold]
pub(crate) fn refuse(object: InstanceId) {
    if is_open() {
        report::wrong_thread(object);
    }
}

fn is_open() -> bool {
    IS_OPEN.load(Ordering::Relaxed)
}

pub(crate) fn open() {
    IS_OPEN.store(true, Ordering::Relaxed);
}

/// Drops the tables, and the engine's names in them, while there still is an engine.
pub(crate) fn close() {
    IS_OPEN.store(false, Ordering::Relaxed);
    let closers = std::mem::take(&mut *lock(&CLOSERS));
    closers.into_iter().rev().for_each(|close| close());
}

/// Every panic is contained and leaves whole values behind, so a poisoned lock is as good as any.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Objects that were freed on other threads, which can't reach a table to say so.
pub(crate) struct FreedElsewhere(Mutex<Vec<InstanceId>>);

impl FreedElsewhere {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub(crate) fn add(&self, object: InstanceId) {
        lock(&self.0).extend(is_open().then_some(object));
    }

    pub(crate) fn take(&self) -> Vec<InstanceId> {
        std::mem::take(&mut lock(&self.0))
    }
}
