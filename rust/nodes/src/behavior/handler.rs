//! One state's code in one machine. Each hook goes to its Rust type first, and then to its script.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};

use godot::classes::InputEvent;
use godot::prelude::*;
use state_machine_core::{Event, StateId};

use super::instance::Instance;
use super::registry::{Encoding, Fields, StateType};
use super::scripts::Declared;
use super::{Constructor, EnginePort, Hook, Hooks, Part, Payload, ScriptHooks};
use crate::engine::call::{self, NotCalled};
use crate::engine::name::EventNames;
use crate::engine::report;
use crate::engine::scalar::{self, Scalar};
use crate::engine::tree::NodeId;

pub(crate) struct Handler {
    rust: OnceCell<Box<dyn Instance>>,
    node: Option<NodeId>,
    /// Where the node or else the Rust value is in memory.
    address: Cell<usize>,
    state: StateId,
    rust_hooks: Cell<Hooks>,
    script_hooks: Cell<Declared>,
}

/// Runs users' Rust code for a state, if there is an agent for it, and keeps a panic from going any further.
#[inline(always)]
pub(crate) fn contain<R>(port: &impl EnginePort, state: StateId, code: impl FnOnce() -> R) -> Option<R> {
    if !port.has_agent() {
        return None;
    }
    catch_unwind(AssertUnwindSafe(code)).map_err(|_| report_panic(port, state)).ok()
}

#[cold]
fn report_panic(port: &dyn EnginePort, state: StateId) {
    let label = port.core().chart().label(state);
    let message = format!("Rust code of \"{label}\" panicked, as printed above. The machine carries on.");
    report::error(port.machine_id(), message);
}

/// Giving it code, and taking that away.
impl Handler {
    /// It has no hooks until it is given code.
    pub(crate) fn new(state: StateId, node: Option<NodeId>) -> Self {
        let (rust_hooks, script_hooks) = Default::default();
        Self { rust: OnceCell::new(), node, address: Cell::new(0), state, rust_hooks, script_hooks }
    }

    pub(crate) fn state(&self) -> StateId {
        self.state
    }

    #[inline]
    pub(crate) fn node(&self) -> Option<InstanceId> {
        self.node.map(NodeId::id)
    }

    #[inline]
    pub(crate) fn hooks(&self) -> Hooks {
        self.script_hooks.get().hooks | self.rust_hooks.get()
    }

    /// Where its hooks' data is in memory, as a hint for prefetching.
    #[inline]
    pub(crate) fn address(&self) -> usize {
        self.address.get()
    }

    pub(crate) fn rust_type(&self) -> Option<&'static StateType> {
        self.rust.get().map(|instance| instance.kind())
    }

    /// Makes its Rust value, unless it has one. True if it has made one.
    pub(crate) fn create_rust(&self, port: &impl EnginePort, kind: &StateType, own: Option<&Constructor>) -> bool {
        let create = || own.map_or_else(|| (kind.create)(self.node()), |own| own.create(self.node()));
        self.rust.get().is_none() && contain(port, self.state, create).is_some_and(|it| self.rust.set(it).is_ok())
    }

    /// Its Rust value, if it has one yet. An error while one of its hooks is running.
    pub(crate) fn rust_value(&self) -> Option<Result<RefMut<'_, dyn Any>, String>> {
        self.rust.get().map(|instance| instance.value())
    }

    /// Gives its Rust value its node's setting for one field. False while one of its hooks is running.
    pub(crate) fn retune(&self, field: &str) -> bool {
        self.rust.get().zip(self.node()).is_none_or(|(instance, node)| instance.retune(node, field))
    }

    /// Takes the Rust value of the same state in the machine's last chart.
    pub(crate) fn inherit_rust(&self, old: &Self) {
        old.rust.get().map(|instance| self.rust.get_or_init(|| instance.hand_over()));
    }

    /// Finds out which hooks its code has. `is_new` if its node has not been set up before.
    pub(crate) fn find_hooks(&self, scripts: &ScriptHooks, is_new: bool) {
        self.rust_hooks.set(self.rust_type().map(StateType::hooks).unwrap_or_default());
        self.script_hooks.set(self.node.map(|node| scripts.found_on(node, is_new)).unwrap_or_default());
        let value = self.rust.get().map_or(0, |instance| std::ptr::from_ref(&**instance).addr());
        self.address.set(self.node().map_or(value, call::address));
    }

    pub(crate) fn forget_rust_hook(&self, hook: Hook) {
        self.rust_hooks.set(self.rust_hooks.get().with(hook, false));
    }

    /// Nothing is called from here on.
    pub(crate) fn forget_hooks(&self) {
        self.script_hooks.take();
        self.rust_hooks.take();
    }
}

/// Calling its hooks.
impl Handler {
    pub(crate) fn set_up(&self, port: &impl EnginePort, is_new_rust: bool, is_new_node: bool) {
        if is_new_rust {
            self.call_rust(port, Hook::Setup, |instance| instance.notify(port, self.state, Hook::Setup));
        }
        if is_new_node {
            self.call_script(port, Hook::Setup, []);
        }
    }

    /// After a silent load, calls `_resume` on the code that is between its `_enter` and its `_exit`.
    pub(crate) fn resume(&self, port: &impl EnginePort) {
        if self.rust_hooks.get().has(Hook::Resume) && Part::Rust.is_entered(port.core(), self.state) {
            self.call_rust(port, Hook::Resume, |instance| instance.notify(port, self.state, Hook::Resume));
        }
        if self.script_hooks.get().hooks.has(Hook::Resume) && Part::Script.is_entered(port.core(), self.state) {
            self.call_script(port, Hook::Resume, []);
        }
    }

    /// Calls `_enter` or `_exit`.
    #[inline]
    pub(crate) fn notify(&self, port: &impl EnginePort, hook: Hook) {
        if self.begin_rust(port, hook) {
            self.call_rust(port, hook, |instance| instance.notify(port, self.state, hook));
        }
        if self.begin_script(port, hook) {
            self.call_script(port, hook, []).into_iter().for_each(scalar::discard);
        }
    }

    /// Calls `_update` or `_physics_update`.
    #[inline(always)]
    pub(crate) fn update(&self, port: &impl EnginePort, hook: Hook, delta: f64) {
        if self.begin_rust(port, hook) {
            self.call_rust(port, hook, |instance| match hook {
                Hook::Update => instance.update(port, self.state, delta),
                _ => instance.physics_update(port, self.state, delta),
            });
        }
        if self.begin_script(port, hook) {
            self.update_script(port, hook, delta);
        }
    }

    /// Out of line, which keeps the loop over a crowd of Rust states short.
    #[inline(never)]
    fn update_script(&self, port: &impl EnginePort, hook: Hook, delta: f64) {
        self.node().inspect(|&node| port.note_updating(node, self.state));
        let delta = Scalar::float(delta).to_variant();
        self.call_script(port, hook, [&delta]).into_iter().for_each(scalar::discard);
        scalar::discard(delta);
    }

    pub(crate) fn handle_input(&self, port: &impl EnginePort, event: &Gd<InputEvent>) {
        self.call_rust(port, Hook::HandleInput, |instance| instance.handle_input(port, self.state, event));
        if self.script_hooks.get().hooks.has(Hook::HandleInput) {
            self.call_script(port, Hook::HandleInput, [&event.to_variant()]);
        }
    }

    /// True if it consumes the event.
    pub(crate) fn handle_event(&self, port: &impl EnginePort, names: &EventNames, event: &Event<Payload>) -> bool {
        const HOOK: Hook = Hook::HandleEvent;
        let ask_rust = |instance: &dyn Instance| instance.handle_event(port, self.state, &event.name);
        let ask_script = || {
            let data = event.data.as_ref().map(|data| data.value.clone()).unwrap_or_default();
            let answer = self.call_script(port, HOOK, [&names.variant(&event.name), &data]);
            // A handler that awaits has returned a coroutine, not an answer.
            answer.is_some_and(|answer| answer.get_type() != VariantType::OBJECT && answer.booleanize())
        };
        self.begin_rust(port, HOOK) && self.call_rust(port, HOOK, ask_rust) == Some(true)
            || self.begin_script(port, HOOK) && ask_script()
    }

    /// Asks `_can_enter` or `_can_exit`.
    pub(crate) fn consents(&self, port: &impl EnginePort, hook: Hook) -> bool {
        let ask_rust = |instance: &dyn Instance| instance.consents(port, self.state, hook);
        (!self.rust_hooks.get().has(hook) || self.call_rust(port, hook, ask_rust) == Some(true))
            && self.call_script(port, hook, []).is_none_or(|answer| answer.booleanize())
    }

    /// What its script's `_save` returns.
    #[inline]
    pub(crate) fn save_script(&self, port: &impl EnginePort) -> Option<Variant> {
        self.call_script(port, Hook::Save, [])
    }

    pub(crate) fn load_script(&self, port: &impl EnginePort, saved: &Variant) {
        self.call_script(port, Hook::Load, [saved]);
    }

    /// Its Rust value's fields, if they belong in a save.
    #[inline]
    pub(crate) fn save_rust(&self, port: &impl EnginePort, encoding: Encoding) -> Option<(&'static StateType, Fields)> {
        let instance = self.rust.get()?;
        let fields = contain(port, self.state, || instance.save(port.core().is_active(self.state), encoding))??;
        let warn = |cause| {
            let name = instance.kind().name();
            report::warning(port.machine_id(), format!("the Rust state {name} was left out of the save: {cause}."));
        };
        Some((instance.kind(), fields.map_err(warn).ok()?))
    }

    /// Takes what [`StateType::decode`] made.
    pub(crate) fn load_rust(&self, port: &impl EnginePort, saved: Box<dyn Any>) {
        self.rust.get().and_then(|instance| contain(port, self.state, || instance.restore(saved)));
    }

    #[inline]
    fn begin_rust(&self, port: &impl EnginePort, hook: Hook) -> bool {
        self.rust_hooks.get().has(hook) && Part::Rust.begin(port.core())
    }

    #[inline]
    fn begin_script(&self, port: &impl EnginePort, hook: Hook) -> bool {
        self.script_hooks.get().hooks.has(hook) && Part::Script.begin(port.core())
    }

    #[inline(always)]
    fn call_rust<R>(&self, port: &impl EnginePort, hook: Hook, call: impl FnOnce(&dyn Instance) -> R) -> Option<R> {
        let instance = self.rust.get().filter(|_| self.rust_hooks.get().has(hook))?;
        contain(port, self.state, || call(&**instance))
    }

    #[inline]
    fn call_script<const N: usize>(
        &self,
        port: &impl EnginePort,
        hook: Hook,
        arguments: [&Variant; N],
    ) -> Option<Variant> {
        let node = self.node().filter(|_| self.script_hooks.get().hooks.has(hook))?;
        let answer = call::script(node, port.script_hooks().name(hook, self.script_hooks.get()), arguments);
        answer.map_err(|cause| self.report_call(port, node, hook, cause)).ok()
    }

    /// Godot checks a hook's parameters only in a script that extends `State`.
    #[cold]
    fn report_call(&self, port: &dyn EnginePort, node: InstanceId, hook: Hook, cause: NotCalled) {
        if cause == NotCalled::WrongArguments && port.should_report_hook(self.state, hook) {
            let name = port.script_hooks().name(hook, self.script_hooks.get()).to_string();
            let signature = Hook::SIGNATURES[hook as usize].replacen(hook.name(), &name, 1);
            let cause = format!("its {name} was not called, since its parameters don't fit the arguments");
            report::error(node, format!("{cause}. Declare it as `func {signature}`."));
        }
    }
}
