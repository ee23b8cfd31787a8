//! Finding a machine's Rust states by their types, and reaching their values.

use std::any::Any;

use godot::prelude::*;
use state_machine_core::{StateId, Target};

use super::{MachineHost, Machines, agent_of, machine_of_state};
use crate::behavior::registry::{self, StateType};
use crate::behavior::{RustType, StateTree};
use crate::chart::{PartSettings, StateSettings, scan};
use crate::engine::report;

impl MachineHost<'_> {
    pub(crate) fn is_in_type(&self, from: StateId, rust: RustType) -> bool {
        let (core, states) = (self.core(), self.compiled().states_of(rust));
        match states {
            &[only] => core.is_active(only),
            _ => self.or_report(rust.is_active(core.chart(), from, states, |it| core.is_active(it))) == Some(true),
        }
    }

    /// Requests that `access` makes, of this machine or of others, wait until it has let go of the value.
    pub(crate) fn with_value(&self, from: StateId, rust: RustType, access: &mut dyn FnMut(&mut dyn Any)) {
        let (core, _held) = (self.core(), self.runtime.shared.calls.hold());
        let state = rust.subject(core.chart(), from, self.compiled().states_of(rust), |it| core.is_active(it));
        if let Some(mut value) = self.or_report(state).and_then(|it| self.or_report(self.handler(it).rust_value()?)) {
            core.without_settling(|| access(&mut *value));
        }
    }

    /// Where a type is in the chart that an edit is about to bring, as a path that will hold there.
    #[cold]
    pub(super) fn future_target(&self, from: StateId, rust: RustType) -> Option<Target> {
        let new = scan(self.runtime.node, &self.runtime.settings.borrow()).compiled;
        let from = new.chart.lookup(StateId::ROOT, &self.core().chart().path_of(from.index())).unwrap_or(StateId::ROOT);
        let state = self.or_report(rust.state(&new.chart, from, new.states_of(rust)))?;
        Some(new.chart.path_of(state.index()).as_str().into())
    }

    #[cold]
    pub(super) fn report_type(&self, from: StateId, rust: RustType) {
        self.or_report(rust.state(self.core().chart(), from, self.compiled().states_of(rust)));
    }

    fn or_report<T>(&self, result: Result<T, String>) -> Option<T> {
        result.map_err(|message| report::error(self.runtime.id(), message)).ok()
    }
}

/// The types that a node's `rust_type` may mean. Until it has an agent to decide, as while it is loaded, that is several.
pub(crate) fn rust_types_of(node: InstanceId) -> Vec<&'static StateType> {
    let name = StateSettings::of(node).rust_type;
    let types = if name.is_empty() { Vec::new() } else { registry::matching(&name) };
    let agent = (types.len() > 1).then(|| agent_of(machine_of_state(node)?)).flatten();
    let fitting: Vec<_> = types.iter().copied().filter(|kind| agent.as_ref().is_some_and(kind.accepts)).collect();
    if fitting.is_empty() { types } else { fitting }
}

/// Passes a State node's new setting on to its Rust value, if it has one yet.
pub(crate) fn retune(node: InstanceId, field: &'static str) {
    let Some((runtime, Some(state))) = Machines::current().and_then(|machines| machines.membership(node)) else {
        return;
    };
    if !runtime.with_host(|host| host.handler(state).retune(field)) {
        Callable::from_fn("retune", move |_| retune(node, field)).call_deferred(&[]);
    }
}
