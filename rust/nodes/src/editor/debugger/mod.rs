//! The game's end of the debugger. It sends nothing until the editor asks, and listens to one machine at most.

mod roster;
mod watch;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Once;

use godot::classes::{Engine, EngineDebugger};
use godot::prelude::*;
use watch::Watch;

use crate::machine::Observer;

const CAPTURE: &str = "state_machine";

/// The engine's connections need an object, and this one is freed with the library.
#[derive(GodotClass)]
#[class(init, singleton, internal, base = Object)]
struct StateMachineDebugger {
    base: Base<Object>,
    session: Rc<Session>,
}

#[derive(Default)]
struct Session {
    watch: RefCell<Option<Rc<Watch>>>,
    roster: roster::Roster,
}

/// Starts to take the editor's messages when the first machine starts in a game that it is debugging.
pub(crate) struct Attacher;

impl Observer for Attacher {
    fn machine_starting(&self) {
        static ATTACHED: Once = Once::new();
        ATTACHED.call_once(|| {
            if EngineDebugger::singleton().is_active() {
                EngineDebugger::singleton().register_message_capture(CAPTURE, &callable("capture"));
            }
        });
    }
}

fn callable(method: &str) -> Callable {
    StateMachineDebugger::singleton().callable(method)
}

fn send(message: &str, data: &VarArray) {
    EngineDebugger::singleton().send_message(&format!("{CAPTURE}:{message}"), data);
}

fn session(debugger: &Gd<StateMachineDebugger>) -> Rc<Session> {
    Rc::clone(&debugger.bind().session)
}

fn watched(debugger: &Gd<StateMachineDebugger>) -> Option<Rc<Watch>> {
    session(debugger).watch.borrow().clone()
}

#[godot_api]
impl StateMachineDebugger {
    #[func(gd_self)]
    fn capture(this: Gd<Self>, message: GString, data: VarArray) -> bool {
        let argument = |index| data.get(index).unwrap_or_default();
        let watch = watched(&this);
        match message.to_string().as_str() {
            "list" => {
                session(&this).roster.send(&argument(0).to_string(), &argument(1).to_string(), argument(2).booleanize())
            }
            "watch" => session(&this).watch(argument(0).try_to().ok().and_then(InstanceId::try_from_i64)),
            "report" => Self::on_frame(this, true),
            // Messages can arrive between two lines of a script, which must not see the machine change under it.
            command @ ("send_event" | "change_state") => {
                watch.and_then(|watch| watch.node()).map(|mut node| node.call_deferred(command, &[argument(0)]));
            }
            "set_value" => {
                watch.inspect(|watch| watch.set_value_later(&argument(0), &argument(1)));
            }
            _ => return false,
        }
        true
    }

    #[func(gd_self)]
    fn on_frame(this: Gd<Self>, #[opt(default = false)] is_urgent: bool) {
        if let Some(watch) = watched(&this).filter(|watch| !watch.report(is_urgent)) {
            send("gone", &varray![watch.machine.to_i64()]);
            session(&this).watch(None);
        }
    }

    #[func(gd_self)]
    fn on_state_changed(this: Gd<Self>, _from: Variant, _to: Variant) {
        watched(&this).inspect(|watch| watch.collect_steps(None));
    }

    #[func(gd_self)]
    fn on_event_unhandled(this: Gd<Self>, event: StringName, data: Variant) {
        watched(&this).inspect(|watch| watch.collect_steps(Some((&event, &data))));
    }
}

impl Session {
    fn watch(&self, machine: Option<InstanceId>) {
        let next = machine.map(|machine| Rc::new(Watch::new(machine)));
        let previous = self.watch.replace(next.clone());
        for (watch, is_wanted) in [(previous, false), (next, true)] {
            let Some(watch) = watch else { continue };
            let node = watch.node().map(Gd::upcast::<Object>);
            let links = [
                (Engine::singleton().get_main_loop().map(Gd::upcast), "process_frame", "on_frame"),
                (node.clone(), "state_changed", "on_state_changed"),
                (node, "event_unhandled", "on_event_unhandled"),
            ];
            for (object, signal, method) in links {
                match object {
                    Some(mut object) if is_wanted => drop(object.connect(signal, &callable(method))),
                    Some(mut object) => object.disconnect(signal, &callable(method)),
                    None => {}
                }
            }
        }
    }
}
