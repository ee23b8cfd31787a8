//! Answers that are worked out for a whole machine, though the editor asks for them node by node.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use godot::classes::Engine;
use godot::prelude::*;

use crate::engine::main_thread::lock;

static EDITS: AtomicU64 = AtomicU64::new(0);

/// Keeps each machine's answer until the next frame or the next edit.
pub(super) struct Memo<T>(Mutex<Answers<T>>);

struct Answers<T> {
    /// The frame and the count of edits.
    as_of: (u64, u64),
    by_machine: BTreeMap<InstanceId, Arc<T>>,
}

pub(super) fn note_edit() {
    EDITS.fetch_add(1, Ordering::Relaxed);
}

impl<T> Memo<T> {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(Answers { as_of: (0, 0), by_machine: BTreeMap::new() }))
    }

    pub(super) fn get(&self, machine: &Gd<Node>, work_out: impl FnOnce() -> T) -> Arc<T> {
        let now = (Engine::singleton().get_process_frames(), EDITS.load(Ordering::Relaxed));
        let answers = || {
            let mut answers = lock(&self.0);
            if std::mem::replace(&mut answers.as_of, now) != now {
                answers.by_machine.clear();
            }
            answers
        };
        let known = answers().by_machine.get(&machine.instance_id()).cloned();
        known.unwrap_or_else(|| {
            let answer = Arc::new(work_out());
            answers().by_machine.insert(machine.instance_id(), Arc::clone(&answer));
            answer
        })
    }
}
