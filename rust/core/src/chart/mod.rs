//! The immutable chart that machines share: indices, not strings.

mod compile;
mod events;
mod names;
mod resolver;

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

pub(crate) use events::{Descriptor, Descriptors, xstate_done_event};
pub use names::NameError;

use crate::{
    Action, Dialect, Expr, ExprId, Kind, Mode, Place, StateExtras, StateId, Time, TransitionExtras, TransitionId,
};

pub(crate) type Block = Box<[Action<ExprId>]>;

/// A compiled chart. Any number of [`Machine`](crate::Machine)s can run it at once.
#[derive(Debug, Default)]
pub struct Chart {
    dialect: Dialect,
    states: Vec<State>,
    transitions: Vec<Transition>,
    expressions: Vec<Expression>,
    data: Vec<(String, Option<ExprId>)>,
    by_name: FxHashMap<SmolStr, SmallVec<[StateId; 4]>>,
    pub(crate) descriptors: Descriptors,
    pub(crate) has_automatic: bool,
    pub(crate) has_parallel: bool,
    /// Whether any transition has extras.
    pub(crate) has_extras: bool,
    pub(crate) has_priorities: bool,
    has_weights: bool,
    /// See [`StateExtras::follows_xstate`].
    pub(crate) follows_xstate: bool,
    state_extras: FxHashMap<StateId, StateExtras>,
    fingerprint: u32,
}

/// A state of a [`Chart`].
#[derive(Debug, Default)]
pub struct State {
    /// Its own name, which other states may share.
    pub name: SmolStr,
    /// What it does with its children.
    pub kind: Kind,
    /// The state around it. The root is its own parent.
    pub parent: StateId,
    /// Its children in order, history states among them.
    pub children: Vec<StateId>,
    /// Where it starts, defaults filled in; for a history state, where it leads the first time.
    pub initial: Vec<StateId>,
    /// The events that it holds.
    pub deferred: Vec<SmolStr>,
    /// The line that declares it, or 0 outside a file.
    pub line: u32,
    /// Run when `initial` is followed.
    pub initial_actions: Block,
    /// Blocks run on entry.
    pub on_entry: Vec<Block>,
    /// Blocks run on exit.
    pub on_exit: Vec<Block>,
    /// The last of its descendants, or itself.
    pub(crate) last: StateId,
    pub(crate) atomic: bool,
    /// Entering it from a sibling involves no other state.
    is_plain_leaf: bool,
    pub(crate) has_history: bool,
    pub(crate) has_automatic: bool,
    pub(crate) deferred_descriptors: Vec<Descriptor>,
    transitions: Range<u32>,
}

/// A transition of a [`Chart`].
#[derive(Debug)]
pub struct Transition {
    /// The state that it leaves; the root for one that applies in any state.
    pub source: StateId,
    /// Where it leads.
    pub targets: Vec<StateId>,
    /// What triggers it, as written. None makes it automatic.
    pub events: Vec<SmolStr>,
    /// Must hold for it to fire.
    pub guard: Option<ExprId>,
    /// How long it waits.
    pub delay: Time,
    /// How much it exits.
    pub mode: Mode,
    /// Run between the exits and the entries.
    pub actions: Block,
    /// The line that declares it, or 0 outside a file.
    pub line: u32,
    /// It has a [`Problem`](crate::Problem), and never fires.
    pub broken: bool,
    pub(crate) descriptors: SmallVec<[Descriptor; 2]>,
    /// The target, when firing only swaps one leaf for its sibling.
    pub(crate) sibling: Option<StateId>,
    /// It has a delay, or an expression for one.
    pub(crate) waits: bool,
    extras: Option<Box<TransitionExtras<ExprId>>>,
}

/// An expression of a [`Chart`], for the host to compile.
#[derive(Debug)]
pub struct Expression {
    /// As written.
    pub source: Expr,
    /// The state that names and `time_in_state` are relative to.
    pub state: StateId,
    /// What it belongs to.
    pub place: Place,
    /// What its value is for.
    pub role: Role,
}

/// What an [`Expression`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It decides a transition or an `if`.
    Condition,
    /// It is stored or sent.
    Value,
    /// It is only printed, so a fault in it stops nothing.
    Log,
}

impl Chart {
    /// Whose conventions it follows.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The number of states, the root included.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// Every state in document order, the root first.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (0..self.states.len() as u16).map(StateId)
    }

    /// Every transition.
    pub fn transitions(&self) -> impl ExactSizeIterator<Item = TransitionId> + use<> {
        (0..self.transitions.len() as u32).map(TransitionId)
    }

    /// The transitions out of a state, in the order written.
    #[inline]
    pub fn transitions_of(&self, state: StateId) -> impl Iterator<Item = TransitionId> + use<> {
        self[state].transitions.clone().map(TransitionId)
    }

    /// A transition's extras, unless they are all as by default.
    pub fn transition_extras(&self, id: TransitionId) -> Option<&TransitionExtras<ExprId>> {
        self.transitions.get(id.index())?.extras.as_deref()
    }

    /// A state's extras, unless they are all as by default.
    pub fn state_extras(&self, id: StateId) -> Option<&StateExtras> {
        self.state_extras.get(&id)
    }

    /// False for a transition that is as if it were not there.
    #[inline]
    pub fn is_enabled(&self, id: TransitionId) -> bool {
        self.transition_extras(id).is_none_or(|extras| extras.enabled)
    }

    /// Whether an enabled transition has a weight, so that a machine may draw from its generator.
    pub fn has_weights(&self) -> bool {
        self.has_weights
    }

    /// Every expression, in the order of their ids.
    pub fn expressions(&self) -> &[Expression] {
        &self.expressions
    }

    /// The variables and their first values.
    pub fn data(&self) -> &[(String, Option<ExprId>)] {
        &self.data
    }

    /// A hash of the states' names, kinds and nesting, the same on every platform and in every release.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// Whether `inner` is inside `outer`, at any depth. A state is not inside itself.
    #[inline]
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        outer < inner && inner <= self[outer].last
    }

    /// Whether `inner` is `outer` or inside it.
    #[inline]
    pub fn covers(&self, outer: StateId, inner: StateId) -> bool {
        outer <= inner && inner <= self[outer].last
    }

    /// The states around this one, nearest first, ending with the root.
    #[inline]
    pub fn ancestors(&self, state: StateId) -> impl Iterator<Item = StateId> {
        let parent = |&state: &StateId| (state != StateId::ROOT).then(|| self[state].parent);
        std::iter::successors(parent(&state), parent)
    }

    /// The children that can be active.
    pub fn substates(&self, state: StateId) -> impl Iterator<Item = StateId> {
        self[state].children.iter().copied().filter(|&child| !self[child].kind.is_history())
    }

    /// The innermost state that covers both.
    pub fn common_ancestor(&self, a: StateId, b: StateId) -> StateId {
        if self.covers(a, b) { a } else { self.ancestors(a).find(|&outer| self.covers(outer, b)).unwrap_or_default() }
    }

    /// Whether both can be active at once.
    pub fn can_coexist(&self, a: StateId, b: StateId) -> bool {
        let common = self.common_ancestor(a, b);
        common == a || common == b || self[common].kind == Kind::Parallel
    }

    /// Whether an automatic transition, having fired, would fire again the moment that its target was left.
    pub(crate) fn can_hold_back(&self, id: TransitionId) -> bool {
        let transition = &self[id];
        transition.sibling.is_none()
            && self.dialect == Dialect::Native
            && transition.mode == Mode::Keep
            && transition.moves_unprompted()
            && transition.targets.iter().all(|&target| self.can_coexist(transition.source, target))
    }

    /// Whether `first` has the same fixed priority as `second` and is asked before it.
    pub(crate) fn outranks(&self, first: TransitionId, second: TransitionId) -> bool {
        let (inner, outer) = (self[first].source, self[second].source);
        let [priority, other] = [first, second].map(|id| self[id].extras().highest_priority());
        priority == other && priority.is_finite() && (self.contains(outer, inner) || inner == outer && first < second)
    }

    pub(crate) fn are_sibling_leaves(&self, from: StateId, to: StateId) -> bool {
        let (source, target) = (&self[from], &self[to]);
        from != to && source.parent == target.parent && source.atomic && target.is_plain_leaf
    }
}

impl State {
    /// Whether it has no child that can be active.
    pub fn is_atomic(&self) -> bool {
        self.atomic
    }
}

impl Transition {
    /// Whether it needs no event.
    pub fn is_automatic(&self) -> bool {
        self.events.is_empty()
    }

    #[inline]
    pub(crate) fn extras(&self) -> &TransitionExtras<ExprId> {
        self.extras.as_deref().unwrap_or(&TransitionExtras::NONE)
    }

    /// Whether it is enabled, has a target, and waits for neither an event nor a delay.
    pub(crate) fn moves_unprompted(&self) -> bool {
        self.is_automatic() && !self.waits && !self.targets.is_empty() && self.extras().enabled
    }
}

impl Index<StateId> for Chart {
    type Output = State;

    #[inline]
    fn index(&self, id: StateId) -> &State {
        &self.states[id.index()]
    }
}

impl Index<TransitionId> for Chart {
    type Output = Transition;

    #[inline]
    fn index(&self, id: TransitionId) -> &Transition {
        &self.transitions[id.index()]
    }
}

impl Index<ExprId> for Chart {
    type Output = Expression;

    #[inline]
    fn index(&self, id: ExprId) -> &Expression {
        &self.expressions[id.index()]
    }
}

/// FNV-1a, continued from `seed`. Stored data depends on it, so it can't be a hasher that a release may change.
pub(crate) fn stable_hash(seed: u32, bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(seed, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
