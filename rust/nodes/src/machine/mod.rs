//! One running machine: its life, and the host that the interpreter calls.
//!
//! A [`Runtime`] stands behind each `StateMachine` node. Whatever changes it does so inside [`Runtime::enter`], through
//! the [`MachineHost`] that it is given there. Callers hold an `Rc` of the runtime, so a hook can free the node.

mod add_transition;
mod agent;
mod animations;
mod blackboard;
mod edits;
mod explain;
mod guards;
mod host;
mod input;
mod life;
mod messages;
mod nested;
mod network;
mod notifications;
mod pace;
mod polling;
mod port;
mod presses;
mod registry;
mod removals;
mod requests;
mod runtime;
mod rust_states;
mod saving;
mod scoped;
mod set_up;
mod settings;
mod sibling_index;
mod ticking;
mod trace;

pub(crate) use add_transition::add_transition;
pub(crate) use explain::Reason;
pub(crate) use host::MachineHost;
pub(crate) use notifications::{machine_notified, state_notified, transition_notified};
pub(crate) use registry::{Machines, Observer};
pub(crate) use runtime::{Runtime, enter, enter_as_state, read, read_state};
pub(crate) use rust_states::{retune, rust_types_of};
pub(crate) use saving::{load_state, restore, save_state, snapshot};
pub(crate) use scoped::{Reaction, wait_in_state};
pub(crate) use settings::{
    AmountField, Effect, agent_of, agent_of_state, blackboard_of, blackboard_of_state, checked_animator, cooldown_left,
    edit_machine, edit_part, forget_settings, machine_of_state, set_agent, set_amount, set_blackboard,
    set_guard_check_interval, set_time_scale, settings_of, state_node, validate, with_settings,
};
pub(crate) use sibling_index::transition_changed;
pub(crate) use trace::{Ask, timer_entry, timer_row, trace_entry, trace_row};
