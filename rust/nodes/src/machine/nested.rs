//! Machines under a state: starting and stopping with it, and following the outer machine's events, board and clock.

use std::rc::Rc;

use state_machine_core::{Event, Request, StateId, Time};

use super::{MachineHost, Runtime};
use crate::behavior::{Part, Payload};

impl Runtime {
    /// The machine whose events, blackboard and clock this one follows.
    pub(super) fn leader(&self) -> Option<Rc<Self>> {
        if !self.settings.borrow().follows_outer_machine {
            return None;
        }
        Self::existing(self.node.parent()?.machine_above()?.id())
    }

    /// Its own time scale, and those of the machines that it follows.
    pub(super) fn time_scale(&self) -> f64 {
        let own = self.settings.borrow().time_scale;
        own * self.leader().map_or(1.0, |leader| leader.time_scale())
    }
}

/// The outer machine's side.
impl MachineHost<'_> {
    #[inline]
    pub(super) fn each_nested(&self, state: StateId, part: fn(usize) -> Part, action: fn(&mut MachineHost)) {
        for (index, &machine) in self.scan().machines_under(state).iter().enumerate() {
            if part(index).begin(self.core()) {
                super::enter(machine, action);
            }
        }
    }

    fn followers(&self, state: StateId) -> impl Iterator<Item = (usize, Rc<Runtime>)> {
        let machines = self.scan().machines_under(state).iter().enumerate();
        let runtimes = machines.filter_map(|(index, &machine)| Some((index, self.runtime.shared.get(machine)?)));
        runtimes.filter(|(_, runtime)| runtime.settings.borrow().follows_outer_machine)
    }

    #[inline]
    pub(super) fn has_followers(&self, state: StateId) -> bool {
        self.holds_machines(state) && self.followers(state).next().is_some()
    }

    /// Offers an event to the machines that follow this one under a state. True if one took it.
    #[inline(never)]
    pub(super) fn offer_to_followers(&self, state: StateId, event: &Event<Payload>) -> bool {
        // An outcome is the holding state's own. A machine that is in the middle of a step can't say what it would do.
        let listens =
            |(index, nested): &(usize, Rc<Runtime>)| !nested.is_visited() && Part::Stop(*index).begin(self.core());
        !matches!(&*event.name, "done" | "failed")
            && self.followers(state).filter(listens).any(|(_, it)| super::enter(it.id(), |it| it.send(event.clone())))
    }

    /// Gives them their share of a tick: all of it, or the part since the state was entered.
    #[inline(never)]
    pub(super) fn tick_followers(&self, state: StateId, delta: f64) {
        for (_, nested) in self.followers(state).filter(|(index, _)| Part::Start(*index).begin(self.core())) {
            let scale = nested.settings.borrow().time_scale;
            let seconds = delta.min(self.core().time_in(state).seconds());
            if let Some(span) = Time::from_delta(seconds * scale).filter(|_| !nested.is_visited()) {
                nested.refresh();
                nested.enter_at_any_depth(|nested| nested.core().tick(nested, span, delta * scale));
            }
        }
    }

    /// Gives them this machine's new blackboard.
    pub(super) fn link_followers_boards(&self) {
        let nested = self.scan().machines().filter_map(|(_, machine)| self.runtime.shared.get(machine));
        nested.for_each(|nested| nested.enter(|nested| nested.link_outer_board()));
    }
}

/// The inner machine's side.
impl MachineHost<'_> {
    pub(super) fn link_outer_board(&self) {
        if let Some((leader, board)) = self.runtime.leader().and_then(|it| Some((it, self.runtime.board()?))) {
            let parent = leader.board_object();
            if board.parent() != parent && self.runtime.board_object() != parent {
                board.set_parent(parent);
            }
        }
    }

    /// Takes in a change of `follows_outer_machine`.
    pub(super) fn following_changed(&self) {
        let Some(outer) = self.outer_state().and_then(|state| Runtime::existing(state.machine_above()?.id())) else {
            return;
        };
        self.update_rate();
        self.link_outer_board();
        let board = self.runtime.attached_board().filter(|_| self.runtime.leader().is_none());
        board.filter(|board| board.parent() == outer.board_object()).inspect(|board| board.set_parent(None));
        outer.defer(|_| {});
    }

    /// Whether the outer machine is passing this event through, and will go on with it.
    pub(super) fn is_offered(&self, event: &Event<Payload>) -> bool {
        let is_its_event = |outer: &MachineHost| outer.core().event_name().as_ref() == Some(&event.name);
        self.runtime.leader().is_some_and(|leader| leader.read(is_its_event))
    }

    /// Tells the state that holds this machine which final state it has reached.
    pub(super) fn finish_outer_state(&self) {
        let core = self.core();
        let outer = self.outer_state().filter(|_| Part::Start(0).begin(core));
        if let Some(((outer, state), last)) = outer.and_then(|outer| Runtime::of_state(outer.id())).zip(core.current())
        {
            outer.enter(|outer| outer.submit(state, Request::FinishAs(core.chart()[last].name.clone())));
        }
    }
}
