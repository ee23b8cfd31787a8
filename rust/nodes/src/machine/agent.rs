//! Which node a machine's states control.

use std::cell::Cell;

use godot::prelude::*;

use super::{MachineHost, Runtime, agent_of};
use crate::behavior::registry::NodeTest;
use crate::chart::wrong_agent_errors;
use crate::engine::scalar::NodeVariant;
use crate::engine::tree::NodeId;
use crate::engine::{State, variant};

#[derive(Clone, Copy, Default)]
enum Link {
    /// It is looked up at each use: outside the tree, a change of parent is not announced.
    #[default]
    Unknown,
    /// An ancestor that suits the Rust states. It outlives the machine.
    Ancestor(NodeId),
    /// Any other node, which may be freed at any time.
    Other(NodeId),
}

#[derive(Default)]
pub(super) struct AgentLink(Cell<Link>);

/// Whether hooks can borrow the agent.
#[derive(Default)]
pub(super) struct AgentBorrow {
    /// Says whether the agent is bound, if it is a Rust class that Rust states will bind.
    is_bound: Cell<Option<NodeTest>>,
    /// The agent has handed over its borrow, so hooks can bind it.
    is_lent: Cell<bool>,
}

impl AgentLink {
    #[inline]
    fn known(&self) -> Option<NodeId> {
        match self.0.get() {
            Link::Unknown => None,
            Link::Ancestor(agent) | Link::Other(agent) => Some(agent),
        }
    }

    /// Whether it is alive and suits the Rust states, with no need to ask.
    #[inline]
    pub(super) fn is_certain(&self) -> bool {
        matches!(self.0.get(), Link::Ancestor(_))
    }

    pub(super) fn forget(&self) {
        self.0.set(Link::Unknown);
    }
}

/// The agent of a machine that was given none: its parent, or under a state, the outer machine's agent.
pub(super) fn default_agent(machine: NodeId) -> Option<Gd<Node>> {
    let parent = machine.parent()?;
    if parent.is::<State>() { agent_of(parent.machine_above()?.id()) } else { parent.get() }
}

impl Runtime {
    /// What the states control, unless it has been freed.
    #[inline]
    pub(crate) fn agent(&self) -> Option<Gd<Node>> {
        self.agent.known().and_then(NodeId::get).or_else(|| self.find_agent())
    }

    /// As [`agent`](Self::agent), without asking whether it is alive.
    #[inline]
    pub(super) fn agent_id(&self) -> Option<InstanceId> {
        self.agent.known().map(NodeId::id).or_else(|| self.find_agent().map(|agent| agent.instance_id_unchecked()))
    }

    #[inline]
    pub(super) fn agent_variant(&self) -> Option<Variant> {
        let agent = if self.agent.is_certain() { self.linked_agent.get() } else { self.uncertain_agent()? };
        Some(agent.to_variant())
    }

    /// Looks at a member of the agent, if there is an agent and it has that member.
    #[inline(always)]
    pub(super) fn with_agent_member<R>(&self, name: &StringName, look: impl FnOnce(&Variant) -> R) -> Option<R> {
        let agent = if self.agent.is_certain() { self.linked_agent.get() } else { self.uncertain_agent()? };
        variant::with_member(agent.get(), name, look)
    }

    #[inline(never)]
    fn uncertain_agent(&self) -> Option<NodeVariant> {
        let known = self.agent.known().and_then(NodeVariant::of);
        known.or_else(|| NodeVariant::of(NodeId::of(&self.find_agent()?)))
    }

    #[cold]
    fn find_agent(&self) -> Option<Gd<Node>> {
        self.node()?;
        let chosen = self.settings.borrow().agent.node();
        chosen.map_or_else(|| default_agent(self.node), NodeId::get)
    }

    /// Whether a Rust state would fail to borrow the agent.
    #[inline]
    pub(super) fn is_agent_borrowed(&self) -> bool {
        let is_bound = self.agent_borrow.is_bound.get().filter(|_| !self.agent_borrow.is_lent.get());
        is_bound.is_some_and(|is_bound| self.agent.known().and_then(NodeId::get).as_ref().is_some_and(is_bound))
    }

    /// Lets hooks run for the length of `calls`, during which the agent has made its borrow available to them.
    pub(crate) fn with_agent_lent<R>(&self, calls: impl FnOnce() -> R) -> R {
        struct Restore<'a>(&'a Cell<bool>, bool);

        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }

        let _restore = Restore(&self.agent_borrow.is_lent, self.agent_borrow.is_lent.replace(true));
        calls()
    }
}

impl MachineHost<'_> {
    /// Looks the agent up again.
    pub(super) fn link_agent(&self) {
        let (runtime, compiled) = (self.runtime, self.compiled());
        let agent = runtime.presence.get().is_in_tree().then(|| runtime.find_agent()).flatten();
        let suits = || wrong_agent_errors(compiled, agent.as_ref()).is_empty();
        runtime.agent.0.set(match agent.as_ref().map(NodeId::of) {
            None => Link::Unknown,
            Some(agent) if runtime.node.ancestors().any(|node| node == agent) && suits() => Link::Ancestor(agent),
            Some(agent) => Link::Other(agent),
        });
        runtime.linked_agent.set(runtime.agent.known().and_then(NodeVariant::of).unwrap_or_default());
        let types = compiled.states.iter().take_while(|_| compiled.has_rust).flat_map(|origin| &origin.rust);
        let mut bound = types.filter(|rust| rust.is_bound.is_some() && agent.as_ref().is_some_and(rust.accepts));
        runtime.agent_borrow.is_bound.set(bound.next().and_then(|rust| rust.is_bound));
    }
}
