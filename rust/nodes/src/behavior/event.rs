//! A game's own types as its events.

use super::Data;

/// An enum whose variants are events, or a struct that is one. Derive it.
///
/// Each event keeps a name, which GDScript, chart files, saves and the debugger see: the variant's in snake case, or
/// the one that `#[event(name = "hit.fire")]` gives. The derive adds a constant for each name, such as `Fight::HIT`, or
/// on a struct `NAME`, to pass wherever an event is named.
///
/// Named fields travel as a Dictionary, a tuple's as an Array, and a tuple's only field as itself. Each must be
/// `ToGodot`, `FromGodot` and `Clone`.
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// #[derive(StateEvent)]
/// enum Fight {
///     Hit { damage: i32 },
///     Heal,
/// }
///
/// #[derive(Default)]
/// struct Alive {
///     wounds: i32,
/// }
///
/// impl Behavior<Node> for Alive {
///     fn handle_event(&mut self, cx: &mut Context<Node>, _name: &str) -> Option<Next<Node>> {
///         match cx.event()? {
///             Fight::Hit { damage } => self.wounds += damage,
///             Fight::Heal => self.wounds = 0,
///         }
///         Some(if self.wounds < 5 { Next::Stay } else { Next::to_named("Dead") })
///     }
/// }
///
/// register_states!(Node: Alive);
///
/// let revive = Transition::to::<Alive>().on(Fight::HEAL);
/// let states = States::<Node>::new().state::<Alive>().plain("Dead").transition(revive).build();
/// let machine = TestMachine::<Node>::new(&states).start();
/// machine.send(Fight::Hit { damage: 7 });
/// assert_eq!(machine.current_state(), "Dead");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event type",
    note = "put `#[derive(StateEvent)]` on your enum, or send a name with `send_event`"
)]
pub trait StateEvent: Sized {
    /// The name that the chart knows this event by.
    fn event_name(&self) -> &'static str;

    #[doc(hidden)]
    fn into_data(self) -> Option<Data>;

    /// `Ok(None)` if the name is not one of this type's.
    #[doc(hidden)]
    fn from_data(name: &str, data: Option<&Data>) -> Result<Option<Self>, String>;
}

/// The event of this name, or else the narrowest that matches it as a transition would: `hit` matches `hit.fire`.
pub(super) fn decode<E: StateEvent>(name: &str, data: Option<&Data>) -> Result<Option<E>, String> {
    let mut names = std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0));
    names.find_map(|name| E::from_data(name, data).transpose()).transpose()
}
