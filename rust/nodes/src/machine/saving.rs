//! Taking a save of a machine, and putting one into effect.

use std::cell::RefCell;
use std::rc::Rc;

use godot::global::Error;
use godot::prelude::*;
use state_machine_core::{Snapshot, StateId};

use super::life::Presence;
use super::{MachineHost, Runtime};
use crate::behavior::registry::Encoding;
use crate::behavior::{Hook, Payload};
use crate::board::{Contents, plain};
use crate::chart::Compiled;
use crate::engine::report;
use crate::save::{self, Checked, Save, Subject, load_result};

#[derive(Default)]
pub(super) struct Loads {
    /// One that waits for the machine to be idle and in the tree, and whether it is to run hooks.
    pending: RefCell<Option<Box<(Save, bool)>>>,
    /// One whose hooks are running. Until they all have, it is the only whole picture of the machine.
    under_way: RefCell<Option<Box<Save>>>,
}

impl Loads {
    pub(super) fn is_pending(&self) -> bool {
        self.pending.borrow().is_some()
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.under_way.borrow().is_some()
    }

    pub(super) fn cancel(&self) {
        self.pending.take();
    }

    fn latest(&self) -> Option<Save> {
        let pending = self.pending.borrow().as_ref().map(|pending| pending.0.clone());
        pending.or_else(|| self.under_way.borrow().as_deref().cloned())
    }
}

pub(crate) fn snapshot(machine: InstanceId) -> Option<Save> {
    super::enter(machine, |host| Some(host.capture(Encoding::Packed)))
}

pub(crate) fn save_state(machine: InstanceId) -> VarDictionary {
    super::enter(machine, |host| save::to_dictionary(host.runtime, host.capture(Encoding::Json)))
}

pub(crate) fn restore(machine: InstanceId, save: &Save, run_hooks: bool) -> Error {
    load(machine, |runtime| match save.suits(runtime) {
        true => load_checked(runtime, save, run_hooks),
        false => load_checked(runtime, &save.clone().refit(runtime)?, run_hooks),
    })
}

pub(crate) fn load_state(machine: InstanceId, saved: &AnyDictionary, run_hooks: bool) -> Error {
    load(machine, |runtime| load_checked(runtime, &save::from_dictionary(runtime, saved)?, run_hooks))
}

fn load(machine: InstanceId, load: impl FnOnce(&Rc<Runtime>) -> Result<(), String>) -> Error {
    let Some(runtime) = Runtime::of(machine) else { return Error::ERR_UNAVAILABLE };
    // A machine that is still being built is checked at its launch.
    let is_being_built = !runtime.is_launched() && !runtime.presence.get().is_in_tree();
    if is_being_built || runtime.read(|host| host.core().is_running() || host.is_startable()) {
        load_result(machine, load(&runtime))
    } else {
        Error::ERR_UNCONFIGURED
    }
}

fn load_checked(runtime: &Rc<Runtime>, save: &Save, run_hooks: bool) -> Result<(), String> {
    let checked = save.check(runtime)?;
    runtime.enter(|host| host.load(checked, run_hooks));
    Ok(())
}

/// The same snapshot, with data that later play does not change.
fn with_copies(snapshot: Snapshot<Payload>, copy: impl Fn(&Variant) -> Variant) -> Snapshot<Payload> {
    snapshot.map_data(|_, payload| Some(Payload { value: copy(&payload.value), ..payload }))
}

impl MachineHost<'_> {
    fn capture(&self, encoding: Encoding) -> Save {
        let (runtime, core) = (self.runtime, self.core());
        if let Some(save) = runtime.loads.latest() {
            return save.clone().refit(runtime).unwrap_or(save);
        }
        // The Dictionary makes its own copies, once it has checked each value.
        let is_copied = matches!(encoding, Encoding::Packed);
        let copy = |value: &Variant| if is_copied { plain::checked_copy(runtime.id(), value) } else { value.clone() };
        let (mut scripts, mut rust, mut nested) = (Vec::new(), Vec::new(), Vec::new());
        // What `_save` asks of this machine or of others waits until the save is whole, and is part of it.
        let _held = runtime.shared.calls.hold();
        core.without_settling(|| {
            let has_code_to_save = self.chart.hooks.get().has(Hook::Save);
            for (state, handler) in core.chart().states().zip(&self.chart.handlers).take_while(|_| has_code_to_save) {
                scripts.extend(handler.save_script(self).map(|value| (state, copy(&value))));
                rust.extend(handler.save_rust(self, encoding).map(|(kind, fields)| (state, kind, fields)));
            }
            for (state, machine) in self.scan().machines() {
                nested.extend(super::enter(machine, |it| Some((state, name_of(it.runtime), it.capture(encoding)))));
            }
        });
        let board = self.board_in_use();
        if core.is_running() && board.as_ref().is_some_and(|board| board.has_untold_change()) {
            core.reconsider();
        }
        let mut board = board.map_or(Some(Contents::default()), |it| it.is_owned_by(&**runtime).then(|| it.contents()));
        board.iter_mut().flat_map(|board| &mut board.entries).for_each(|entry| entry.value = copy(&entry.value));
        let snapshot = core.snapshot();
        let snapshot = if is_copied && snapshot.has_data() { with_copies(snapshot, copy) } else { snapshot };
        Save {
            compiled: Rc::clone(self.compiled()),
            snapshot,
            board,
            scripts,
            rust,
            animations: self.playheads(),
            nested,
            lost: Vec::new(),
        }
    }

    /// Applies a save now if it can, and otherwise as soon as it can.
    fn load(&mut self, checked: Checked<Rc<Runtime>>, run_hooks: bool) {
        let (runtime, core) = (self.runtime, self.core());
        if runtime.presence.get() == Presence::Dying {
            return;
        }
        // The outer machine's hooks may have edited a nested one since it was checked. A pending load is fitted again.
        let is_current = Rc::ptr_eq(&checked.save.compiled, self.compiled());
        if is_current && runtime.is_launched() && !core.is_busy() && !(run_hooks && core.is_suspended()) {
            runtime.loads.cancel();
            core.set_holding(runtime.is_outdated());
            return self.apply(checked, run_hooks);
        }
        // The save replaces what was waiting, and later requests wait for it.
        self.overrule_autostart();
        core.take_waiting();
        core.expect_start();
        core.set_holding(true);
        runtime.loads.pending.replace(Some(Box::new((checked.save.clone(), run_hooks))));
        runtime.has_pending.set(true);
        if runtime.presence.get().is_in_tree() {
            self.launch();
        }
    }

    pub(super) fn apply_pending_load(&mut self) {
        let runtime = self.runtime;
        let Some((save, run_hooks)) = runtime.loads.pending.take().map(|pending| *pending) else { return };
        let later = self.core().take_waiting();
        let result = save.refit(runtime).and_then(|save| save.check(runtime).map(|it| self.apply(it, run_hooks)));
        load_result(runtime.id(), result);
        for request in later {
            self.core().post(request);
        }
    }

    fn apply(&mut self, Checked { save, rust, nested }: Checked<Rc<Runtime>>, run_hooks: bool) {
        let (runtime, core) = (self.runtime, self.core());
        if run_hooks || !core.is_running() || !save.scripts.is_empty() || !save.nested.is_empty() {
            runtime.loads.under_way.replace(Some(Box::new(save.clone())));
        }
        if !core.is_running() {
            core.without_settling(|| self.set_up());
        }
        let copy = |value: &Variant| plain::checked_copy(runtime.id(), value);
        let snapshot = save.snapshot.has_data().then(|| with_copies(save.snapshot.clone(), copy));
        let playheads = if run_hooks { Vec::new() } else { self.playheads() };
        core.restore_with(self, snapshot.as_ref().unwrap_or(&save.snapshot), run_hooks, |host| {
            runtime.scoped.end_all();
            save.board.as_ref().inspect(|saved| host.restore_board(saved));
        });
        self.seed_if_needed();
        self.warn_of_lost_states(&save.lost);
        core.without_settling(|| {
            self.restore_animations(&save.animations, &playheads);
            rust.into_iter().for_each(|(state, value)| self.handler(state).load_rust(self, value));
            save.scripts.iter().for_each(|(state, value)| self.handler(*state).load_script(self, &copy(value)));
            self.load_nested(nested, !save.lost.is_empty(), run_hooks);
            runtime.loads.under_way.take();
            match (run_hooks, save.snapshot.has_unfinished_work()) {
                (true, _) => {}
                (false, true) => self.chart.handlers.iter().for_each(|handler| handler.resume(self)),
                (false, false) => core.active().for_each(|state| self.handler(state).resume(self)),
            }
            self.emit([&self.signals().loaded]);
        });
    }

    fn restore_board(&self, saved: &Contents) {
        let has_values = !saved.entries.is_empty() || !saved.gone.is_empty();
        let board = if has_values { self.runtime.board() } else { self.board_in_use() };
        if let Some(board) = board.filter(|board| board.is_owned_by(&**self.runtime)) {
            board.restore(saved);
            let values = self.runtime.settings.borrow().initial_values();
            board.fill_unknown(values.as_ref());
        }
    }

    fn warn_of_lost_states(&self, lost: &[String]) {
        let mut outer = "";
        for path in lost {
            // The states inside a lost one follow it in the list, and need no warning of their own.
            if !path.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/')) {
                outer = path;
                let fix = "Its parent's initial state is active instead. If it was renamed, add it to renamed_states.";
                let message = format!("the saved state \"{path}\" no longer exists where it was. {fix}");
                report::warning(self.runtime.id(), message);
            }
        }
    }

    /// A machine may be running under an inactive state, if the save came just before that state's exit stopped it.
    fn load_nested(&self, mut saved: Vec<(Rc<Runtime>, Checked<Rc<Runtime>>)>, has_lost: bool, run_hooks: bool) {
        let core = self.core();
        for (state, machine) in self.scan().machines() {
            let index = saved.iter().position(|(runtime, _)| runtime.id() == machine);
            let checked = index.map(|index| saved.swap_remove(index).1);
            let is_active = core.is_active(state);
            super::enter(machine, |nested| match checked {
                Some(it) if is_active || !has_lost || it.save.snapshot.active.is_empty() => nested.load(it, run_hooks),
                _ if is_active && !core.awaits_entry(state) => nested.start(),
                _ => nested.stop(),
            });
        }
    }
}

fn name_of(runtime: &Runtime) -> String {
    runtime.node.name().to_string()
}

impl Subject for Rc<Runtime> {
    fn id(&self) -> InstanceId {
        Runtime::id(self)
    }

    fn node(&self) -> Option<Gd<Node>> {
        Runtime::node(self)
    }

    fn agent(&self) -> Option<Gd<Node>> {
        Runtime::agent(self)
    }

    fn compiled(&self) -> Rc<Compiled> {
        self.with_host(|host| Rc::clone(host.compiled()))
    }

    fn new_name(&self, old: &str) -> Option<String> {
        let renamed = self.settings.borrow().renamed_states.clone();
        renamed?.get(old).map(|new| new.to_string())
    }

    fn nested(&self, state: StateId, name: &str) -> Option<Self> {
        // A hook may have edited the chart since the save that names this state was made.
        let machines = self.with_host(|host| {
            (state.index() < host.chart.handlers.len()).then(|| host.scan().machines_under(state).to_vec())
        })?;
        machines.iter().filter_map(|&id| Runtime::of(id)).find(|nested| machines.len() == 1 || name_of(nested) == name)
    }
}
