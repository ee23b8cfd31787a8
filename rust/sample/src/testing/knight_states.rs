//! States that use typed events, typed keys, tuned fields and declared ways out, and types that share their names.

use godot::classes::Camera3D;
use godot::prelude::*;
use godot_state_machine::prelude::*;
use serde::{Deserialize, Serialize};

use super::knight::Knight;

register_states!(Knight: Guard => [Swing, "Rest"], Swing => [], Thrust, Wait<1>, Wait<2>, air::Idle, ground::Idle);
register_states!(Knight: Packed, Forgetful);
register_states!(Node3D: Tower);
register_states!(Camera3D: Tower);

#[derive(Debug, StateEvent)]
pub(super) enum Fight {
    Hit {
        damage: i32,
        from: Vector2,
    },
    Taunt(String),
    Swap(i32, bool),
    Aim {
        at: Option<Gd<Node>>,
    },
    #[event(name = "order.charge")]
    Charge,
}

pub(super) const HEALTH: BlackboardKey<i32> = BlackboardKey::new("health");

/// Notes each typed event, and does what the others name.
#[derive(Default)]
pub(super) struct Guard {
    pub(super) blocks: i32,
}

impl Behavior<Knight> for Guard {
    fn enter(&mut self, cx: &mut Context<Knight>) {
        let text = format!("+{}{}", cx.name(), cx.event_data::<i32>().map(|it| it.to_string()).unwrap_or_default());
        cx.agent().note(&text);
    }

    fn handle_event(&mut self, cx: &mut Context<Knight>, name: &str) -> Option<Next<Knight>> {
        let note = match name {
            "swing" => return Some(Next::to::<Swing>()),
            "thrust" => return Some(Next::to::<Thrust>()),
            "again" => return Some(Next::Restart.with(5)),
            "fail" => return Some(Next::Failed.with(5)),
            "node" => cx.node().map_or("none".into(), |node| node.get_rust_type().to_string()),
            "own" => format!("{:?}", cx.with_state(|guard: &mut Self| guard.blocks)),
            "read" => format!(
                "{:?},{:?},{:?},{:?}",
                cx.event_data::<i32>(),
                cx.event_data::<bool>(),
                cx.event_data::<Vector2i>().map(|it| it.x),
                cx.event_data::<PackedInt32Array>().map(|it| it.len()),
            ),
            _ => match cx.event()? {
                Fight::Hit { damage, from } => {
                    let (mut knight, board) = cx.agent_and_blackboard();
                    board.write(HEALTH, board.read(HEALTH).unwrap_or(10) - damage);
                    knight.note(&format!("hit:{damage}:{}", from.x));
                    self.blocks += 1;
                    return None;
                }
                Fight::Aim { at } => format!("aim:{}", at.map(|node| node.get_name()).unwrap_or_default()),
                other => format!("{other:?}").replace(' ', ""),
            },
        };
        cx.agent().note(&note);
        Some(Next::Stay)
    }
}

#[derive(Clone, Copy, Debug, Default, GodotConvert, Var, Export)]
#[godot(via = i64)]
enum Grip {
    #[default]
    Loose,
    Tight,
}

/// A blow <with> a [b]sword[/b].
#[derive(Tunable, Serialize, Deserialize)]
pub(super) struct Swing {
    /// How far it goes, if `reach < 3` & no [wall] is near.
    #[tune(default = 1.5, range = 0..=4, step = 0.5, or_greater, suffix = "m")]
    reach: f32,
    #[tune]
    #[serde(skip)]
    grip: Grip,
    #[tune]
    #[serde(skip)]
    foe: Option<Gd<Node>>,
    count: i32,
}

impl Behavior<Knight> for Swing {
    fn enter(&mut self, cx: &mut Context<Knight>) {
        let _ = self.handle_event(cx, "tell");
    }

    fn handle_event(&mut self, cx: &mut Context<Knight>, name: &str) -> Option<Next<Knight>> {
        match name {
            "tell" => self.count += 1,
            "stretch" => cx.node()?.set("reach", &9.to_variant()),
            _ => return None,
        }
        let foe = self.foe.as_ref().map(|foe| foe.get_name()).unwrap_or_default();
        cx.agent().note(&format!("Swing:{}:{:?}:{foe}:{}", self.reach, self.grip, self.count));
        Some(Next::Stay)
    }
}

#[derive(Tunable)]
pub(super) struct Thrust {
    #[tune(default = 2)]
    pub(super) power: i32,
}

impl Behavior<Knight> for Thrust {
    const LIFETIME: Lifetime = Lifetime::PerEntry;

    fn enter(&mut self, cx: &mut Context<Knight>) {
        self.power += 1;
        cx.agent().note(&format!("Thrust:{}", self.power));
    }
}

/// One type for two classes, of which one extends the other.
#[derive(Tunable)]
struct Tower {
    #[tune(default = 3)]
    floors: i32,
}

impl<A: Agent> Behavior<A> for Tower {}

#[derive(Default)]
pub(super) struct Wait<const N: u8>;

impl<const N: u8> Behavior<Knight> for Wait<N> {
    fn enter(&mut self, cx: &mut Context<Knight>) {
        cx.agent().note(&format!("+Wait{N}"));
    }
}

macro_rules! idle {
    ($module:ident) => {
        pub(super) mod $module {
            use super::*;

            #[derive(Default)]
            pub(in super::super) struct Idle;

            impl Behavior<Knight> for Idle {
                fn enter(&mut self, cx: &mut Context<Knight>) {
                    cx.agent().note(concat!("+", stringify!($module)));
                }
            }
        }
    };
}

idle!(air);
idle!(ground);

/// A state that is made on each entry, and has a `setup`.
macro_rules! prepared {
    ($name:ident $(, $derive:ident)?) => {
        #[derive(Default $(, $derive)?)]
        struct $name(i32);

        impl Behavior<Knight> for $name {
            const LIFETIME: Lifetime = Lifetime::PerEntry;

            fn setup(&mut self, _: &mut Context<Knight>) {
                self.0 = 10;
            }

            fn enter(&mut self, cx: &mut Context<Knight>) {
                self.0 += 1;
                cx.agent().note(&self.0.to_string());
            }
        }
    };
}

prepared!(Packed, Clone);
prepared!(Forgetful);
