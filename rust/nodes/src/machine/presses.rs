//! Keeping one press from sending a machine round a circle of automatic transitions.
//!
//! `Input.is_action_just_pressed` is true for a whole frame, so two states that swap on it would never stop.

use godot::classes::{Engine, Input, InputMap};
use godot::obj::Singleton;
use rustc_hash::FxHashSet;
use state_machine_core::{StateId, Time, TransitionId};

use super::MachineHost;

/// When a polled transition fired.
pub(super) struct Firing {
    transition: TransitionId,
    frame: u64,
    time: Time,
}

fn is_any_action_changing() -> bool {
    let input = Input::singleton();
    let mut actions = InputMap::singleton().get_actions().iter_shared().collect::<Vec<_>>().into_iter();
    actions.any(|action| input.is_action_just_pressed(&action) || input.is_action_just_released(&action))
}

impl MachineHost<'_> {
    fn is_instant(&self, id: TransitionId) -> bool {
        let transition = &self.core().chart()[id];
        let extras = self.core().chart().transition_extras(id);
        let waits =
            extras.is_some_and(|it| it.cooldown > 0.0 || it.cooldown_expression.or(it.delay_expression).is_some());
        !waits && transition.is_automatic() && transition.delay == Time::ZERO && !transition.targets.is_empty()
    }

    pub(super) fn note_firing(&self, transition: TransitionId) {
        if self.is_instant(transition) && self.is_polled(transition) {
            let (frame, mut firings) = (Engine::singleton().get_process_frames(), self.chart.firings.borrow_mut());
            firings.retain(|firing| firing.frame == frame && firing.transition != transition);
            firings.push(Firing { transition, frame, time: self.core().now() });
        }
    }

    /// Whether a transition whose guard holds would lead round to itself, by way of one that this press has fired.
    #[inline]
    pub(super) fn repeats_press(&self, id: TransitionId) -> bool {
        !self.chart.firings.borrow().is_empty() && self.is_instant(id) && self.closes_circle(id)
    }

    #[inline(never)]
    fn closes_circle(&self, id: TransitionId) -> bool {
        let frame = Engine::singleton().get_process_frames();
        // A guard in code may not be about input at all, so its press is taken to be over once the clock has moved.
        let is_recent = |firing: &&Firing| {
            let reads_input = self.compiled().guard_of(firing.transition).is_some_and(|it| it.program.reads_input());
            firing.frame == frame && (reads_input || firing.time == self.core().now())
        };
        let fired: Vec<_> = self.chart.firings.borrow().iter().filter(is_recent).map(|it| it.transition).collect();
        let is_circle = |through, holds: &dyn Fn(TransitionId) -> bool| {
            self.leads_to(id, through, holds) && self.leads_to(through, id, holds)
        };
        let holds = |other: TransitionId| {
            let guard = self.core().chart()[other].guard;
            other == id || guard.is_none_or(|guard| self.examine(guard, None) == Ok(true)) && self.coded_guard(other)
        };
        // Guards can have side effects, so they are asked last.
        let fired: Vec<_> = fired.into_iter().filter(|&through| is_circle(through, &|_| true)).collect();
        !fired.is_empty()
            && self.is_polled(id)
            && is_any_action_changing()
            && fired.into_iter().any(|through| is_circle(through, &holds))
    }

    /// Whether `from` would be followed at once by `to`, through transitions that `hold`.
    fn leads_to(&self, from: TransitionId, to: TransitionId, holds: &dyn Fn(TransitionId) -> bool) -> bool {
        let (mut open, mut seen) = (vec![from], FxHashSet::default());
        while let Some(last) = open.pop() {
            let active = self.active_after(last);
            let next = active.iter().flat_map(|&state| self.compiled().automatic_from(state)).copied();
            for id in next.filter(|&id| self.is_instant(id) && !self.rests(id, |target| active.contains(&target))) {
                if seen.insert(id) && holds(id) {
                    if id == to {
                        return true;
                    }
                    open.push(id);
                }
            }
        }
        false
    }

    /// A transition's targets, the states around them and the initial states inside them.
    fn active_after(&self, id: TransitionId) -> Vec<StateId> {
        let chart = self.core().chart();
        let (mut open, mut active) = (chart[id].targets.clone(), Vec::new());
        while let Some(state) = open.pop() {
            if !active.contains(&state) {
                active.push(state);
                active.extend(chart.ancestors(state).filter(|outer| !active.contains(outer)).collect::<Vec<_>>());
                open.extend(&chart[state].initial);
                open.extend(chart.substates(state).filter(|_| chart[state].kind == state_machine_core::Kind::Parallel));
            }
        }
        active
    }
}
