//! Playing states' animations, and keeping them in step with saves.

use godot::prelude::*;
use state_machine_core::{EntryReason, Outcome, StateId};

use super::MachineHost;
use super::guards::Failure;
use super::scoped::Reaction;
use crate::animation::{self, Animator, Playhead};
use crate::behavior::Part;
use crate::chart::{NO_ANIMATOR, StateAnimation, animator_of};
use crate::engine::tree::NodeId;

impl MachineHost<'_> {
    /// The node that plays a state's animations, which may have been freed.
    pub(super) fn animator_node(&self, state: StateId) -> Option<NodeId> {
        let own = animator_of(self.scan(), &self.runtime.settings.borrow(), state);
        own.or_else(|| super::read_state(self.outer_state()?.id(), |outer, state| outer.animator_node(state)))
    }

    /// A state's animator, if that has its animation, and otherwise why not.
    fn animator(&self, state: StateId, animation: &StateAnimation) -> Result<(Gd<Node>, Box<dyn Animator>), String> {
        let node = self.animator_node(state).ok_or(NO_ANIMATOR)?;
        let node = node.get().ok_or("its state_animator has been freed. Set another, or clear state_animation.")?;
        let animator = animation::animator(node.clone()).ok_or(NO_ANIMATOR)?;
        match animator.has(&animation.name) {
            true => Ok((node, animator)),
            false => Err(animation::missing(&animation.name, &node, &*animator)),
        }
    }

    #[inline]
    pub(super) fn play_animation(&self, state: StateId) {
        if let Some(animation) = self.compiled().animation(state).filter(|_| Part::Animation.begin(self.core())) {
            self.start_animation(state, animation);
        }
    }

    #[inline(never)]
    fn start_animation(&self, state: StateId, animation: &StateAnimation) {
        match self.animator(state, animation) {
            Ok((node, mut animator)) => {
                // Listening comes first, since the animator's own signals could free it.
                self.finish_with(state, animation, &node);
                animator.play(&animation.name, self.core().entry_reason(state) != EntryReason::Popped);
            }
            Err(cause) => self.report_state_once(Failure::Animation(state), state, cause),
        }
    }

    fn finish_with(&self, state: StateId, animation: &StateAnimation, node: &Gd<Node>) {
        if animation.finishes_state {
            let reaction = Reaction::FinishWith(NodeId::of(node), animation.name.clone());
            self.subscribe(state, Signal::from_object_signal(node, "animation_finished"), reaction);
        }
    }

    /// The states that have begun their animations and have not exited, parents first.
    fn animated(&self) -> impl Iterator<Item = (StateId, &StateAnimation)> {
        let states = self.core().chart().states().take_while(|_| self.compiled().has_animations());
        let animated = states.filter_map(|state| Some((state, self.compiled().animation(state)?)));
        animated.filter(|&(state, _)| Part::Animation.is_entered(self.core(), state))
    }

    /// Where each state's animation is, or `None` if another has taken its place.
    pub(super) fn playheads(&self) -> Vec<(StateId, Option<Playhead>)> {
        let playhead = |state, it: &StateAnimation| self.animator(state, it).ok()?.1.playhead(&it.name);
        self.animated().map(|(state, animation)| (state, playhead(state, animation))).collect()
    }

    /// Puts the animators where a save had them. One that is there already is left alone, with its blends.
    pub(super) fn restore_animations(
        &self,
        saved: &[(StateId, Option<Playhead>)],
        before: &[(StateId, Option<Playhead>)],
    ) {
        for (state, animation) in self.animated() {
            let Ok((node, mut animator)) = self.animator(state, animation) else { continue };
            match saved.iter().find(|(known, _)| *known == state) {
                Some(same) if before.contains(same) && animator.playhead(&animation.name) == same.1 => {}
                Some(&(_, Some(playhead))) => animator.restore(&animation.name, playhead),
                Some((_, None)) => {}
                None => animator.play(&animation.name, true),
            }
            if self.core().outcome(state) == Outcome::None && node.is_instance_valid() {
                self.finish_with(state, animation, &node);
            }
        }
    }
}
