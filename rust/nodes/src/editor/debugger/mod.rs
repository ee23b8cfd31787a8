//! The game's end of the debugger. It reports on one machine at most, and listens to no other that has no breakpoint.

mod breakpoints;
mod callers;
mod roster;
mod watch;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::LazyLock;

use breakpoints::Breakpoints;
use callers::Callers;
use godot::classes::{Engine, EngineDebugger};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::{StateId, TraceDetail, TraceEntry};
use watch::Watch;

use crate::machine::{Ask, MachineHost, Machines, Observer, Runtime};

const CAPTURE: &str = "state_machine";
// The plugin leaves these in the environment of the games that it runs. A message would come after the first steps.
const BREAKPOINTS_VARIABLE: &str = "STATE_MACHINE_BREAKPOINTS";
const WATCH_VARIABLE: &str = "STATE_MACHINE_WATCH";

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
    /// The path of the machine that the user has last chosen. It is watched from its launch.
    favorite: RefCell<String>,
    /// Whether the next machine of a scene to be launched is watched, in case the favorite never comes.
    takes_first: Cell<bool>,
    breakpoints: RefCell<Breakpoints>,
    /// For each machine that is listened to, since a breakpoint may make any of them the watched one.
    callers: RefCell<FxHashMap<InstanceId, Rc<Callers>>>,
    roster: roster::Roster,
}

/// Starts to take the editor's messages when the first machine is launched in a game that it is debugging.
pub(crate) struct Attacher;

impl Observer for Attacher {
    fn machine_launching(&self, host: &MachineHost) {
        static IS_DEBUGGED: LazyLock<bool> = LazyLock::new(attach);
        if *IS_DEBUGGED {
            session().greet(host);
        }
    }

    fn machine_asked(&self, host: &MachineHost, from: StateId, ask: Ask) {
        session().callers_of(host).note(host, from, ask);
    }
}

fn attach() -> bool {
    let is_active = EngineDebugger::singleton().is_active();
    if is_active {
        EngineDebugger::singleton().register_message_capture(CAPTURE, &callable("capture"));
        session().set_breakpoints(&std::env::var(BREAKPOINTS_VARIABLE).unwrap_or_default());
        let favorite = std::env::var(WATCH_VARIABLE);
        session().takes_first.set(favorite.is_ok());
        session().favorite.replace(favorite.unwrap_or_default());
    }
    is_active
}

fn callable(method: &str) -> Callable {
    StateMachineDebugger::singleton().callable(method)
}

fn send(message: &str, data: &VarArray) {
    EngineDebugger::singleton().send_message(&format!("{CAPTURE}:{message}"), data);
}

fn session() -> Rc<Session> {
    Rc::clone(&StateMachineDebugger::singleton().bind().session)
}

fn path_of(node: &Gd<Node>) -> String {
    if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() }
}

fn runtime_of(id: i64) -> Option<Rc<Runtime>> {
    Runtime::existing(InstanceId::try_from_i64(id)?)
}

fn on_step(machine: u64, entry: &TraceEntry, detail: &TraceDetail) {
    runtime_of(machine as i64).inspect(|runtime| runtime.read(|host| session().on_step(host, entry, detail)));
}

#[godot_api]
impl StateMachineDebugger {
    #[func(gd_self)]
    fn capture(_this: Gd<Self>, message: GString, data: VarArray) -> bool {
        let argument = |index| data.get(index).unwrap_or_default();
        let session = session();
        let watch = session.watch.borrow().clone();
        match message.to_string().as_str() {
            "list" => session.roster.send(&argument(0).to_string(), &argument(1).to_string(), argument(2).booleanize()),
            "watch" => match argument(0).try_to().ok().and_then(runtime_of) {
                Some(runtime) => runtime.read(|host| session.begin_watch(host, u64::MAX)),
                None => session.end_watch(),
            },
            "breakpoints" => session.set_breakpoints(&argument(0).to_string()),
            "report" => session.report(true),
            // Messages can arrive between two lines of a script, which must not see the machine change under it.
            command @ ("send_event" | "change_state") => {
                let arguments = [argument(0), argument(1)];
                watch.and_then(|watch| watch.node()).map(|mut node| node.call_deferred(command, &arguments));
            }
            "set_value" => {
                watch.inspect(|watch| watch.set_value_later(&argument(0), &argument(1)));
            }
            _ => return false,
        }
        true
    }

    #[func(gd_self)]
    fn on_frame(_this: Gd<Self>) {
        session().report(false);
    }
}

impl Session {
    fn greet(&self, host: &MachineHost) {
        let is_awaited = |node: Gd<Node>| {
            self.takes_first.get() && node.get_owner().is_some() || *self.favorite.borrow() == path_of(&node)
        };
        if host.runtime.node().is_some_and(is_awaited) {
            self.begin_watch(host, u64::MAX);
        }
        self.listen_if_needed(host);
    }

    fn callers_of(&self, host: &MachineHost) -> Rc<Callers> {
        let mut callers = self.callers.borrow_mut();
        if callers.len() == callers.capacity() && !callers.contains_key(&host.runtime.id()) {
            callers.retain(|&machine, _| Runtime::existing(machine).is_some());
        }
        Rc::clone(callers.entry(host.runtime.id()).or_default())
    }

    fn watch_of(&self, host: &MachineHost) -> Option<Rc<Watch>> {
        self.watch.borrow().clone().filter(|watch| watch.machine == host.runtime.id())
    }

    fn listen_if_needed(&self, host: &MachineHost) {
        let is_needed = self.watch_of(host).is_some() || self.breakpoints.borrow().has_any_in(host);
        host.set_trace_listener(is_needed.then_some(on_step));
    }

    fn set_breakpoints(&self, json: &str) {
        self.breakpoints.replace(serde_json::from_str(json).unwrap_or_default());
        Machines::all().iter().for_each(|runtime| runtime.read(|host| self.listen_if_needed(host)));
    }

    fn begin_watch(&self, host: &MachineHost, next_step: u64) {
        let Some(node) = host.runtime.node() else { return };
        self.end_watch();
        if !self.takes_first.take() {
            self.favorite.replace(path_of(&node));
        }
        self.watch.replace(Some(Rc::new(Watch::begin(host, &node, next_step))));
        self.listen_if_needed(host);
        Engine::singleton().get_main_loop().map(|mut tree| tree.connect("process_frame", &callable("on_frame")));
    }

    fn end_watch(&self) {
        let Some(watch) = self.watch.take() else { return };
        Runtime::existing(watch.machine).inspect(|runtime| runtime.read(|host| self.listen_if_needed(host)));
        if let Some(mut tree) = Engine::singleton().get_main_loop() {
            tree.disconnect("process_frame", &callable("on_frame"));
        }
    }

    fn report(&self, is_urgent: bool) {
        let watch = self.watch.borrow().clone();
        if watch.is_some_and(|watch| !watch.report(is_urgent)) {
            send("gone", &varray![]);
            self.end_watch();
        }
    }

    fn on_step(&self, host: &MachineHost, entry: &TraceEntry, detail: &TraceDetail) {
        let hit = self.breakpoints.borrow().hit(host, entry, detail);
        let hit = hit.filter(|_| !EngineDebugger::singleton().is_skipping_breakpoints());
        if hit.is_some() && self.watch_of(host).is_none() {
            self.begin_watch(host, entry.index);
        }
        let caller = self.callers_of(host).of_step(host.core().chart(), entry, detail);
        if let Some(watch) = self.watch_of(host).filter(|watch| watch.has_room() || hit.is_some()) {
            watch.send_step(host, entry, detail, caller);
        }
        if let Some(action) = hit {
            send("paused", &varray![action]);
            breakpoints::stop_game();
        }
    }
}
