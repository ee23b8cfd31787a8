//! A list of things that come and go, which may change while it is walked.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

/// What an item is removed by. Later items have higher ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket(u64);

pub(super) struct WeakList<T: ?Sized> {
    items: RefCell<Vec<(Ticket, Option<Weak<T>>)>>,
    last: Cell<Ticket>,
    /// How many items have been removed since the last sweep.
    vacancies: Cell<usize>,
}

impl<T: ?Sized> Default for WeakList<T> {
    fn default() -> Self {
        Self { items: RefCell::default(), last: Cell::default(), vacancies: Cell::new(0) }
    }
}

impl<T: ?Sized> WeakList<T> {
    pub(super) fn is_empty(&self) -> bool {
        self.items.borrow().is_empty()
    }

    pub(super) fn add(&self, item: Weak<T>) -> Ticket {
        self.last.set(Ticket(self.last.get().0 + 1));
        let mut items = self.items.borrow_mut();
        // Most lists only ever have one.
        let room = usize::from(items.is_empty());
        items.reserve_exact(room);
        items.push((self.last.get(), Some(item)));
        self.last.get()
    }

    pub(super) fn remove(&self, ticket: Ticket) {
        let mut items = self.items.borrow_mut();
        let Ok(place) = items.binary_search_by_key(&ticket, |&(ticket, _)| ticket) else { return };
        items[place].1 = None;
        self.vacancies.set(self.vacancies.get() + 1);
        if 2 * self.vacancies.get() > items.len() {
            items.retain(|(_, item)| item.is_some());
            self.vacancies.set(0);
        }
    }

    /// Keeps only the items that are alive and pass `test`, which must not reach the list.
    pub(super) fn retain(&self, mut test: impl FnMut(&T) -> bool) {
        self.items.borrow_mut().retain(|(_, item)| item.as_ref().and_then(Weak::upgrade).is_some_and(|it| test(&it)));
        self.vacancies.set(0);
    }

    /// The items that are alive, in the order that they came.
    pub(super) fn iter(&self) -> impl Iterator<Item = Rc<T>> {
        let (mut seen, mut place) = (Ticket::default(), 0);
        let next = move || {
            let items = self.items.borrow();
            if place > 0 && items.get(place - 1).is_none_or(|&(ticket, _)| ticket != seen) {
                // A sweep has moved them.
                place = items.partition_point(|&(ticket, _)| ticket <= seen);
            }
            let (ticket, item) = items.get(place)?;
            (seen, place) = (*ticket, place + 1);
            Some(item.as_ref().and_then(Weak::upgrade))
        };
        std::iter::from_fn(next).flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_sees_each_item_that_stays_once_though_most_leave_on_the_way() {
        let (list, items) = (WeakList::default(), Vec::from_iter((0..10).map(Rc::new)));
        let tickets: Vec<_> = items.iter().map(|item| list.add(Rc::downgrade(item))).collect();
        let leave = |item: &Rc<usize>| list.remove(tickets[if **item == 6 { 8 } else { **item }]);
        assert_eq!(list.iter().inspect(leave).map(|item| *item).collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5, 6, 7, 9]);
        assert_eq!(list.iter().map(|item| *item).collect::<Vec<_>>(), [6]);
    }
}
