//! Finds free room near a wished-for place, once the user has placed some boxes by hand.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::geometry::{Point, Rect, distance};
use super::layers::STUB;

/// Places tried for one rectangle before it goes below all the others.
const TRIES: usize = 200;

/// What has been placed in one box so far.
#[derive(Default)]
pub(super) struct Floor {
    /// Each rectangle, and whether it is a label.
    taken: Vec<(Rect, bool)>,
}

impl Floor {
    /// Takes the free place nearest to `wish`.
    pub(super) fn take(&mut self, wish: Rect, is_label: bool) -> Point {
        let position = self.search(wish, is_label).unwrap_or_else(|| {
            [wish.position[0], Rect::enclosing(self.taken.iter().map(|&(rect, _)| rect)).end()[1] + STUB]
        });
        self.taken.push((Rect { position, size: wish.size }, is_label));
        position
    }

    fn search(&self, wish: Rect, is_label: bool) -> Option<Point> {
        let mut seen = FxHashSet::default();
        let mut candidates = BinaryHeap::from([Reverse((0, wish.position))]);
        for _ in 0..TRIES {
            let Reverse((_, position)) = candidates.pop()?;
            let rect = Rect { position, size: wish.size };
            // Labels may be stacked, since their lines leave sideways.
            let mut zones =
                self.taken.iter().map(|&(other, label)| other.grown([STUB, STUB * i32::from(!(label && is_label))]));
            let Some(zone) = zones.find(|zone| zone.overlaps(&rect)) else { return Some(position) };
            for axis in 0..2 {
                for clear in [zone.position[axis] - wish.size[axis], zone.end()[axis]] {
                    let mut next = position;
                    next[axis] = clear;
                    if seen.insert(next) {
                        candidates.push(Reverse((distance(next, wish.position), next)));
                    }
                }
            }
        }
        None
    }
}
