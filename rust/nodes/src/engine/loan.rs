//! Handing an object's `&mut self` over to the code that it calls, and knowing whether that code has taken it.

use std::cell::Cell;
use std::ptr::NonNull;

use godot::obj::WithBaseField;
use godot::prelude::*;
use godot::private::{Storage, as_storage};
use godot::sys::interface_fn;

use super::call::storage_at;

/// One call of [`lend`] that is under way.
struct Loan<'a> {
    object: InstanceId,
    is_free: &'a dyn Fn() -> bool,
    outer: Option<NonNull<Loan<'static>>>,
}

thread_local!(static INNERMOST: Cell<Option<NonNull<Loan<'static>>>> = const { Cell::new(None) });

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        INNERMOST.set(self.outer);
    }
}

pub(crate) fn id_of<T: WithBaseField>(object: &T) -> InstanceId {
    // SAFETY: an object is alive for as long as its Rust value can be borrowed.
    InstanceId::from_i64(unsafe { interface_fn!(object_get_instance_id)(object.base_field().obj_sys()) } as i64)
}

/// Lets others bind the object for the length of `calls`, as `base_mut()` does.
pub(crate) fn lend<T: WithBaseField, R>(object: &mut T, calls: impl FnOnce() -> R) -> R {
    let (id, base) = (id_of(object), object.base_field().obj_sys());
    // SAFETY: a bound object is alive. Its binding for this library is gdext's storage of a `T`, which outlives the
    // bind that `object` comes from, or is null while the object is being made.
    let storage = unsafe { storage_at(base).map(|storage| as_storage::<T>(storage)) };
    let Some(storage) = storage else { return calls() };
    let object = std::ptr::from_mut(object);
    // SAFETY: the caller's borrow lasts for this function, and there is only ever one guard made from it.
    let hand_over = || storage.get_inaccessible(unsafe { &mut *object });
    let guard = Cell::new(Some(hand_over()));
    // gdext has no `try_bind`. But it gives a guard back only if nothing is borrowed through it, which says the same.
    let is_free = || {
        let kept = guard.take().and_then(|guard| guard.try_drop().err());
        let is_free = kept.is_none();
        guard.set(kept.or_else(|| Some(hand_over())));
        is_free
    };
    let loan = Loan { object: id, is_free: &is_free, outer: INNERMOST.get() };
    INNERMOST.set(Some(NonNull::from(&loan).cast()));
    calls()
}

/// Whether an object that is bound can be bound again, because it is lent and nobody has taken it.
pub(crate) fn is_free(object: InstanceId) -> bool {
    // SAFETY: each loan of the list is in a frame of `lend` on this thread, and takes itself out as that frame ends.
    let follow = |loan: Option<NonNull<Loan<'static>>>| loan.map(|loan| unsafe { loan.as_ref() });
    let mut loans = std::iter::successors(follow(INNERMOST.get()), |loan| follow(loan.outer));
    loans.find(|loan| loan.object == object).is_some_and(|loan| (loan.is_free)())
}
