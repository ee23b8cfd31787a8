//! Saving a machine and loading it again.
//!
//! A load is checked in full, nested machines included, before anything is changed.

mod document;
pub(crate) mod plain;

use std::any::Any;
use std::rc::Rc;

pub(crate) use document::{board_from_dictionary, board_to_dictionary};
use godot::global::Error;
use godot::prelude::*;
use state_machine_core::{Fitted, Request, Saved, Snapshot, StateId};

use crate::board::Contents;
use crate::report;
use crate::runtime::{Hook, Payload, Runtime, Site};
use crate::rust::Stage;
use crate::rust::registry::{Encoding, Fields, StateType};
use crate::scan::Compiled;

/// A machine at one moment, in memory. Later play does not change it, and it can be restored any number of times.
#[derive(Clone)]
pub struct Save {
    compiled: Rc<Compiled>,
    snapshot: Snapshot<Payload>,
    /// Absent if the machine's board is shared.
    board: Option<Contents>,
    scripts: Vec<(StateId, Variant)>,
    rust: Vec<(StateId, &'static StateType, Fields)>,
    /// By their states and their nodes' names.
    nested: Vec<(StateId, String, Save)>,
    /// What the chart has lost since, to be said when the save is applied.
    lost: Vec<String>,
}

/// A save whose Rust states have been decoded, so that nothing about it can fail any more.
struct Checked<'a> {
    save: &'a Save,
    rust: Vec<(StateId, Box<dyn Any>)>,
    nested: Vec<(Rc<Runtime>, Checked<'a>)>,
}

fn copied(payload: Payload) -> Option<Payload> {
    Some(Payload { value: plain::copy(&payload.value), ..payload })
}

impl Save {
    fn owners(&self) -> impl Iterator<Item = StateId> {
        let scripts = self.scripts.iter().map(|(state, _)| *state);
        scripts.chain(self.rust.iter().map(|(state, ..)| *state)).chain(self.nested.iter().map(|(state, ..)| *state))
    }

    fn has_data(&self) -> bool {
        let Snapshot { timers, internal, deferred, buffered, waiting, .. } = &self.snapshot;
        timers.len() + internal.len() + deferred.len() + buffered.len() + waiting.len() > 0
    }

    fn suits(&self, runtime: &Runtime) -> bool {
        Rc::ptr_eq(&self.compiled, runtime.parts().compiled())
            && self
                .nested
                .iter()
                .all(|(state, name, save)| runtime.nested_named(*state, name).is_none_or(|nested| save.suits(&nested)))
    }

    /// The same save, for a machine whose chart is not the one that it was taken from.
    fn refit(self, runtime: &Runtime) -> Result<Self, String> {
        let owners: Vec<_> = self.owners().collect();
        let fitted = runtime.fit(Saved::new(&self.compiled.chart, self.snapshot, owners))?;
        let nested = self.nested.into_iter().filter_map(|(state, name, save)| {
            let state = fitted.state(state)?;
            Some(save.refit(&*runtime.nested_named(state, &name)?).map(|save| (state, name, save)))
        });
        Ok(Self {
            compiled: Rc::clone(runtime.parts().compiled()),
            board: self.board,
            scripts: self
                .scripts
                .into_iter()
                .filter_map(|(state, value)| Some((fitted.state(state)?, value)))
                .collect(),
            rust: self
                .rust
                .into_iter()
                .filter_map(|(state, kind, fields)| Some((fitted.state(state)?, kind, fields)))
                .collect(),
            nested: nested.collect::<Result<_, _>>()?,
            lost: [self.lost, fitted.lost].concat(),
            snapshot: fitted.snapshot,
        })
    }

    fn check(&self, runtime: &Runtime) -> Result<Checked<'_>, String> {
        let rust = self.rust.iter().filter_map(|(state, kind, fields)| {
            let decoded = (kind.decode)(fields)
                .map_err(|error| format!("the fields of the Rust state {} can't be read: {error}.", kind.name()));
            decoded.transpose().map(|value| Ok((*state, value?)))
        });
        let nested = self.nested.iter().filter_map(|(state, name, save)| {
            let nested = runtime.nested_named(*state, name)?;
            Some(save.check(&nested).map(|checked| (nested, checked)))
        });
        Ok(Checked {
            save: self,
            rust: rust.collect::<Result<_, String>>()?,
            nested: nested.collect::<Result<_, _>>()?,
        })
    }
}

impl Runtime {
    fn nested(&self) -> Vec<(StateId, Rc<Self>)> {
        let parts = self.parts();
        if parts.scan.nodes.iter().all(|found| found.machines().is_empty()) {
            return Vec::new();
        }
        let under = |state| {
            parts.scan.state_node(state).into_iter().flat_map(|found| found.machines()).map(move |&id| (state, id))
        };
        parts.core.chart().states().flat_map(under).filter_map(|(state, id)| Some((state, Self::of(id)?))).collect()
    }

    fn node_name(&self) -> String {
        self.node().map(|node| node.get_name().to_string()).unwrap_or_default()
    }

    /// The machine of this name under a state, or else the only one there, since a name may be the engine's invention.
    fn nested_named(&self, state: StateId, name: &str) -> Option<Rc<Self>> {
        let parts = self.parts();
        // A hook may have edited the chart since the save that names this state was made.
        let state = Some(state).filter(|state| state.index() < parts.slots.len())?;
        let machines = parts.scan.state_node(state)?.machines();
        machines.iter().filter_map(|&id| Self::of(id)).find(|nested| machines.len() == 1 || nested.node_name() == name)
    }

    fn fit<D>(&self, saved: Saved<D>) -> Result<Fitted<D>, String> {
        let renamed = self.settings.borrow().renamed_states.clone();
        let renamed = |old: &str| renamed.as_ref()?.get(old).map(|new| new.to_string());
        saved.fit(self.parts().core.chart(), renamed).map_err(|error| error.to_string())
    }

    pub(crate) fn snapshot(self: &Rc<Self>) -> Save {
        self.capture(Encoding::Packed)
    }

    fn capture(self: &Rc<Self>, encoding: Encoding) -> Save {
        let pending = self.pending_load.borrow().as_ref().map(|pending| pending.0.clone());
        if let Some(pending) = pending {
            return if pending.suits(self) { pending } else { pending.clone().refit(self).unwrap_or(pending) };
        }
        let parts = self.parts();
        let site = Site { runtime: self, parts: &parts };
        let has_board = self.settings.borrow().blackboard.is_some() || self.settings.borrow().initial_values.is_some();
        let board = match has_board.then(|| self.board()).flatten() {
            Some(board) => board.is_owned_by(self).then(|| board.contents()),
            None => Some(Contents::default()),
        };
        let mut save = Save {
            compiled: Rc::clone(parts.compiled()),
            snapshot: parts.core.snapshot(),
            board,
            scripts: Vec::new(),
            rust: Vec::new(),
            nested: Vec::new(),
            lost: Vec::new(),
        };
        // The Dictionary makes its own copies, once it has checked that a value does not contain itself.
        let copy = |value: Variant| if matches!(encoding, Encoding::Packed) { plain::copy(&value) } else { value };
        if matches!(encoding, Encoding::Packed) && save.has_data() {
            save.snapshot = std::mem::take(&mut save.snapshot).map_data(|_, payload| copied(payload));
        }
        save.board
            .iter_mut()
            .flat_map(|board| &mut board.entries)
            .for_each(|entry| entry.value = copy(std::mem::take(&mut entry.value)));
        parts.core.without_settling(|| {
            for (state, slot) in parts.core.chart().states().zip(&parts.slots) {
                save.scripts.extend(site.script(state, Hook::Save, []).map(|value| (state, copy(value))));
                let Some(instance) = slot.rust.get() else { continue };
                match site.contain(state, || instance.save(parts.core.is_active(state), encoding)).flatten() {
                    Some(Ok(fields)) => save.rust.push((state, instance.kind(), fields)),
                    Some(Err(cause)) => report::warning(
                        self.id,
                        format!("the Rust state {} was left out of the save: {cause}.", instance.kind().name()),
                    ),
                    None => {}
                }
            }
        });
        save.nested = self
            .nested()
            .into_iter()
            .map(|(state, nested)| (state, nested.node_name(), nested.capture(encoding)))
            .collect();
        save
    }

    pub(crate) fn save_state(self: &Rc<Self>) -> VarDictionary {
        document::to_dictionary(self, self.capture(Encoding::Json))
    }

    pub(crate) fn load_state(self: &Rc<Self>, saved: &AnyDictionary, run_hooks: bool) -> Error {
        if !self.has_launched() && !self.is_in_tree() || self.parts().core.is_running() || self.is_startable() {
            self.outcome(document::from_dictionary(self, saved).and_then(|save| self.try_restore(&save, run_hooks)))
        } else {
            Error::ERR_UNCONFIGURED
        }
    }

    pub(crate) fn restore(self: &Rc<Self>, save: &Save, run_hooks: bool) -> Error {
        if self.is_in_tree() && !self.parts().core.is_running() && !self.is_startable() {
            return Error::ERR_UNCONFIGURED;
        }
        self.outcome(self.try_restore(save, run_hooks))
    }

    fn outcome(&self, result: Result<(), String>) -> Error {
        result.map_or_else(
            |cause| {
                report::error(self.id, format!("nothing was loaded: {cause}"));
                Error::ERR_INVALID_DATA
            },
            |()| Error::OK,
        )
    }

    fn try_restore(self: &Rc<Self>, save: &Save, run_hooks: bool) -> Result<(), String> {
        if !save.suits(self) {
            return self.try_restore(&save.clone().refit(self)?, run_hooks);
        }
        self.restore_checked(save.check(self)?, run_hooks);
        Ok(())
    }

    fn restore_checked(self: &Rc<Self>, checked: Checked, run_hooks: bool) {
        if self.is_dying.get() {
            return;
        }
        let core = &self.parts().core;
        // The outer machine's hooks may have edited a nested one since it was checked. A pending load is fitted again.
        let is_current = Rc::ptr_eq(&checked.save.compiled, self.parts().compiled());
        if is_current && self.has_launched() && !core.is_busy() && !(run_hooks && core.is_suspended()) && self.may_run()
        {
            self.pending_load.take();
            core.set_holding(self.is_outdated());
            return self.run(|_, site| site.apply(checked, run_hooks));
        }
        // The save replaces what was waiting. The start stands in for it, so that later requests are kept behind it.
        self.overrule_autostart();
        core.take_waiting();
        core.post(Request::Start);
        core.set_holding(true);
        self.pending_load.replace(Some(Box::new((checked.save.clone(), run_hooks))));
        self.add_chore();
        if self.is_in_tree() {
            self.launch();
            self.settle();
        }
    }

    pub(crate) fn apply_pending_load(self: &Rc<Self>) {
        let parts = self.parts();
        let Some(pending) = (!parts.core.is_suspended()).then(|| self.pending_load.take()).flatten() else { return };
        let later = parts.core.take_waiting();
        let (save, run_hooks) = *pending;
        let save = if save.suits(self) { Ok(save) } else { save.refit(self) };
        self.outcome(save.and_then(|save| {
            Site { runtime: self, parts: &parts }.apply(save.check(self)?, run_hooks);
            Ok(())
        }));
        for request in later.into_iter().skip(1) {
            parts.core.post(request);
        }
    }
}

impl Site<'_> {
    fn apply(&mut self, Checked { save, rust, nested }: Checked, run_hooks: bool) {
        let (runtime, core) = (self.runtime, &self.parts.core);
        if !core.is_running() {
            core.without_settling(|| self.set_up());
        }
        let copy = save.has_data().then(|| save.snapshot.clone().map_data(|_, payload| copied(payload)));
        runtime.is_loading.set(true);
        core.restore_with(self, copy.as_ref().unwrap_or(&save.snapshot), run_hooks, |_| {
            runtime.end_scoped();
            let has_board =
                runtime.settings.borrow().blackboard.is_some() || runtime.settings.borrow().initial_values.is_some();
            let is_needed = save
                .board
                .as_ref()
                .is_some_and(|saved| has_board || !saved.entries.is_empty() || !saved.gone.is_empty());
            if let Some((board, saved)) = is_needed
                .then(|| runtime.board())
                .flatten()
                .zip(save.board.as_ref())
                .filter(|(board, _)| board.is_owned_by(runtime))
            {
                board.restore(saved);
                board.fill_unknown(runtime.settings.borrow().initial_values.as_deref());
            }
        });
        runtime.is_loading.set(false);
        let mut outer = "";
        for path in &save.lost {
            // The states inside a lost one follow it in the list, and need no warning of their own.
            if path.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/')) {
                continue;
            }
            outer = path;
            let advice = "Its parent's initial state is active instead. If it was renamed, add it to renamed_states.";
            report::warning(runtime.id, format!("the saved state \"{path}\" no longer exists where it was. {advice}"));
        }
        core.without_settling(|| {
            for (state, value) in rust {
                let instance = self.parts.slots[state.index()].rust.get();
                instance.and_then(|instance| self.contain(state, || instance.restore(value)));
            }
            save.scripts.iter().for_each(|(state, value)| drop(self.script(*state, Hook::Load, [&plain::copy(value)])));
            self.restore_nested(nested, run_hooks);
            if !run_hooks {
                core.active().for_each(|state| self.stage(state, Hook::Resume, Stage::Resume));
            }
            self.emit(runtime.id, [&runtime.world.signals.loaded]);
        });
        core.settle(self);
    }

    fn restore_nested(&self, mut saved: Vec<(Rc<Runtime>, Checked)>, run_hooks: bool) {
        for (state, nested) in self.runtime.nested() {
            match saved.iter().position(|(runtime, _)| Rc::ptr_eq(runtime, &nested)) {
                Some(index) if self.runtime.is_active(state) || saved[index].1.save.snapshot.active.is_empty() => {
                    nested.restore_checked(saved.swap_remove(index).1, run_hooks);
                }
                _ if self.runtime.is_active(state) => nested.start(),
                _ => nested.stop(),
            }
        }
    }
}
