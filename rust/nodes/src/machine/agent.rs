//! Which node a machine's states control.

use std::cell::Cell;

use godot::prelude::*;

use super::{MachineHost, Runtime, agent_of};
use crate::behavior::{NodeTest, bind_test_for};
use crate::chart::{Formula, wrong_agent_errors};
use crate::engine::scalar::NodeVariant;
use crate::engine::tree::NodeId;
use crate::engine::{State, loan, report, variant};
use crate::expression::is_global;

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

/// Says whether the agent is bound, if it is a Rust class.
pub(super) type AgentBorrow = Cell<Option<NodeTest>>;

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

    #[inline]
    pub(super) fn has_agent(&self) -> bool {
        self.agent.is_certain() || self.has_uncertain_agent()
    }

    /// Out of line, which keeps the loop over a crowd of Rust states short.
    #[cold]
    fn has_uncertain_agent(&self) -> bool {
        self.agent().is_some()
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

    /// Whether a hook would fail to borrow the agent.
    #[inline]
    pub(super) fn is_agent_borrowed(&self) -> bool {
        self.agent_borrow.get().is_some_and(|is_bound| self.is_agent_taken(is_bound))
    }

    #[inline(never)]
    fn is_agent_taken(&self, is_bound: NodeTest) -> bool {
        let agent = self.agent.known().and_then(NodeId::get);
        agent.is_some_and(|agent| is_bound(&agent) && !loan::is_free(agent.instance_id_unchecked()))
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
        runtime.agent_borrow.set(agent.as_ref().and_then(bind_test_for));
    }

    /// A question can't wait for a borrowed agent as a request does. This logs and returns why `method` has no answer,
    /// if that takes a gate, or a guard for `event`, that may need the agent.
    pub(crate) fn refuses_question(&self, method: &str, event: Option<&str>) -> Option<String> {
        let (core, chart) = (self.core(), self.core().chart());
        let may_need_agent = |formula: &Formula| {
            let is_elsewhere = |name| is_global(name) || self.board_in_use().is_some_and(|board| board.has(name));
            let mut names = formula.program.names().iter().zip(&formula.builtins);
            !formula.program.calls().is_empty() || names.any(|(name, builtin)| builtin.is_none() && !is_elsewhere(name))
        };
        let is_guarded = |event| {
            let mut heard =
                chart.transitions().filter(|&id| core.is_active(chart[id].source) && chart.listens(id, event));
            heard.any(|id| self.scan().has_coded_guard(id) || self.compiled().deciding_formulas(id).any(may_need_agent))
        };
        let is_refused =
            self.runtime.is_agent_borrowed() && (self.chart.hooks.get().has_gate() || event.is_some_and(is_guarded));
        let message = is_refused.then(|| {
            let cause = format!("{method}() can't ask guards and gates while the Rust agent is borrowed");
            format!("{cause}. Call it through `self.state_machine()`, or inside `lend`.")
        });
        message.inspect(|message| report::error(self.runtime.id(), message))
    }
}
