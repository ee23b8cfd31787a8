//! What a state's code needs from the machine that runs it.

use std::any::Any;

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::{Chart, Machine, Request, StateId, Target, Travel};

use super::registry::StateType;
use super::{Blackboard, Data, Hook, Message, Payload, RustType, ScriptHooks};

/// The interpreter, with Godot's values as its data.
pub(crate) type Core = Machine<Payload>;

/// The interpreter of a machine in the engine, or of a [`TestMachine`](super::TestMachine).
#[derive(Clone, Copy)]
pub(crate) enum AnyCore<'a> {
    Engine(&'a Core),
    Test(&'a Machine<Data>),
}

/// A way to name a state.
#[derive(Clone, Copy)]
pub(crate) enum StateName<'a> {
    Interned(&'a StringName),
    Text(&'a str),
    Type(&'static StateType),
}

impl StateName<'_> {
    pub(crate) fn text(self) -> String {
        match self {
            Self::Interned(name) => name.to_string(),
            Self::Text(name) => name.into(),
            Self::Type(kind) => kind.name().into(),
        }
    }
}

/// A way of going to a state.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Move {
    Travel(Travel),
    /// A change that no state can veto.
    Force,
}

/// What a state asks for with no other state to name.
pub(crate) enum Ask {
    Restart(Option<Data>),
    Pop,
    Revert,
    Finish(bool),
}

impl Ask {
    #[inline]
    pub(crate) fn into_request<D>(self, chart: &Chart, from: StateId, convert: fn(Data) -> D) -> Request<D> {
        match self {
            Self::Restart(data) => Request::Go(Travel::Restart, Target::Id(from), data.map(convert)),
            Self::Pop => Request::Pop,
            Self::Revert => Request::Revert(Target::Id(chart[from].parent)),
            Self::Finish(is_success) => Request::Finish(is_success),
        }
    }
}

/// A piece of one call from the interpreter. A save that is made in one piece goes on with the next when it is loaded.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// Stopping the nested machine at this index, or offering it an event.
    Stop(usize),
    Animation,
    Rust,
    Script,
    Signal,
    /// Starting or ticking the nested machine at this index, or telling the outer one.
    Start(usize),
}

impl Part {
    /// False if it had begun when the save that is being carried on was made.
    #[inline]
    pub(crate) fn begin(self, core: &Core) -> bool {
        core.begin_part(self.number())
    }

    /// Whether this part of a state has been told of its entry, and not yet of its exit.
    pub(crate) fn is_entered(self, core: &Core, state: StateId) -> bool {
        core.is_entered(state, self.number())
    }

    /// These are in saves.
    #[inline]
    fn number(self) -> u8 {
        match self {
            Self::Stop(index) => 1 + index.min(99) as u8,
            Self::Animation => 105,
            Self::Rust => 110,
            Self::Script => 120,
            Self::Signal => 130,
            Self::Start(index) => 150 + index.min(99) as u8,
        }
    }
}

/// What a Rust state needs, in the engine or in a test.
pub(crate) trait Port {
    fn any_core(&self) -> AnyCore<'_>;
    fn machine_node(&self) -> Option<InstanceId>;
    fn node_of(&self, state: StateId) -> Option<InstanceId>;
    /// The agent, which may have been freed.
    fn agent_id(&self) -> Option<InstanceId>;
    /// The `RefCell` of an agent that is no node.
    fn test_agent(&self) -> Option<&dyn Any>;
    fn blackboard(&self) -> Blackboard;
    fn is_in(&self, from: StateId, name: &str) -> bool;
    fn is_in_type(&self, from: StateId, rust: RustType) -> bool;
    /// Calls `access` with the value of the state of this type, unless there is none to be had.
    fn with_value(&self, from: StateId, rust: RustType, access: &mut dyn FnMut(&mut dyn Any));

    fn go(&self, from: StateId, how: Move, name: StateName, data: Option<Data>);
    fn ask(&self, from: StateId, ask: Ask);
    fn post_event(&self, event: Message);
    /// Sends an event after `seconds`, unless `owner` has exited by then.
    fn send_later(&self, owner: StateId, seconds: f64, event: Message);
    /// Turns a signal into an event until the state exits.
    fn listen(&self, state: StateId, signal: Signal, event: SmolStr);
    /// Finishes the state when a signal is emitted, unless it has exited.
    fn finish_on(&self, state: StateId, signal: Signal);
    /// The next number of the machine's generator.
    fn random(&self) -> u64;
    /// A Rust state has only the default for a hook, and need not be called or woken for it again.
    fn forget_rust_hook(&self, state: StateId, hook: Hook);
    /// Runs `code`, and only then the requests that it makes of other machines.
    fn hold_other_machines(&self, code: &mut dyn FnMut());
    fn report(&self, message: String);
    /// Reports a mistake in a type's code, which every machine of a crowd would find, only for the first.
    fn report_type_once(&self, message: String);
}

/// What else a [`Handler`](super::Handler) needs.
pub(crate) trait EnginePort: Port {
    fn core(&self) -> &Core;
    fn machine_id(&self) -> InstanceId;
    fn has_agent(&self) -> bool;
    fn script_hooks(&self) -> &ScriptHooks;
    /// A script's update is about to run, and is likely to ask for its agent or its blackboard.
    fn note_updating(&self, node: InstanceId, state: StateId);
    /// True the first time that a script's hook fails to be called.
    fn should_report_hook(&self, state: StateId, hook: Hook) -> bool;
}
