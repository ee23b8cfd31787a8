//! Reading and changing nodes' settings, on any thread that may, and what each change means to a running machine.

use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::{Amount, Pause};

use super::agent::default_agent;
use super::edits::Edit;
use super::notifications::part_changed;
use super::{Machines, Runtime};
use crate::animation;
use crate::behavior::StateName;
use crate::board::{Board, Handle, StateBlackboard, Watcher};
use crate::chart::{
    BoardSetting, MachineSettings, PartSettings, Reference, TransitionSettings, find_state_node, findings, lints, scan,
    wrong_agent_errors,
};
use crate::engine::node_table::{NodeField, NodeTable};
use crate::engine::object_result::ObjectResult;
use crate::engine::tree::NodeId;
use crate::engine::{State, StateMachine, is_editor, main_thread, report};

/// Above it, a second of play is more than eleven days on the machine's clock.
const MOST_TIME_SCALE: f64 = 1e6;

/// Until a runtime takes a machine's settings and leaves `None`, any thread may build the machine.
static SETTINGS: NodeTable<Option<Box<MachineSettings>>> = NodeTable::new();

/// What a change of a setting means to a machine that has a runtime.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    None,
    /// The chart is read again.
    Chart,
    /// As `Chart`, and at once for the entries of a step under way.
    Entry,
    Autostart,
    Rate,
    Following,
}

impl Effect {
    fn pause(self) -> Pause {
        if self == Self::Entry { Pause::AfterEntry } else { Pause::AfterStep }
    }
}

pub(super) fn take_settings(machine: NodeId) -> Option<MachineSettings> {
    let settings = machine.is::<StateMachine>().then(|| SETTINGS.lock().insert(machine.id(), None))?;
    settings.map_or_else(|| Some(MachineSettings::default()), |settings| settings.map(|settings| *settings))
}

pub(crate) fn forget_settings(machine: InstanceId) {
    SETTINGS.remove(machine);
}

/// Reads or changes a machine's settings, wherever they are. `None`, with an error, if another thread has them.
pub(crate) fn with_settings<R>(machine: InstanceId, access: impl FnOnce(&mut MachineSettings) -> R) -> Option<R> {
    if let Some(runtime) = Runtime::existing(machine) {
        return Some(access(&mut runtime.settings.borrow_mut()));
    }
    NodeId::find(machine)?;
    let result = SETTINGS.lock().entry(machine).or_insert_with(|| Some(Box::default())).as_deref_mut().map(access);
    if result.is_none() && !main_thread::is_current() {
        main_thread::refuse(machine);
    }
    result
}

/// A copy of a machine's settings.
pub(crate) fn settings_of(machine: InstanceId) -> MachineSettings {
    with_settings(machine, |settings| settings.clone()).unwrap_or_default()
}

/// Changes a machine's setting. `change` returns what it has replaced, to be dropped where nothing is borrowed.
pub(crate) fn edit_machine<R>(machine: InstanceId, effect: Effect, change: impl FnOnce(&mut MachineSettings) -> R) {
    let _replaced = with_settings(machine, change);
    let Some(runtime) = Runtime::existing(machine) else { return };
    match effect {
        Effect::None => {}
        Effect::Chart | Effect::Entry => runtime.note_edit(Edit::Outdated, effect.pause()),
        Effect::Autostart => runtime.defer(|host| host.autostart_changed()),
        Effect::Following => runtime.enter(|host| host.following_changed()),
        Effect::Rate => runtime.defer(|host| host.update_rate()),
    }
}

/// As [`edit_machine`], for a state or a transition, which only the main thread may change in the tree.
pub(crate) fn edit_part<S: PartSettings, R>(part: InstanceId, effect: Effect, change: impl FnOnce(&mut S) -> R) {
    change_part(part, change).inspect(|&node| part_changed(node, effect.pause()));
}

fn change_part<S: PartSettings, R>(part: InstanceId, change: impl FnOnce(&mut S) -> R) -> Option<NodeId> {
    let may_edit = |node: Gd<Node>| !node.is_inside_tree() || Machines::for_call_on(part).is_some();
    let node = NodeId::find(part).filter(|node| node.get().is_some_and(may_edit))?;
    let _replaced = change(S::table().lock().entry(part).or_default());
    Some(node)
}

pub(crate) type AmountField = fn(&mut TransitionSettings) -> &mut f64;

/// Changes a transition's delay, cooldown or weight. Games do that as they run, so it seldom costs a new chart.
pub(crate) fn set_amount(transition: InstanceId, amount: Amount, value: f64, field: AmountField) {
    let Some(node) = change_part(transition, |settings| *field(settings) = value) else { return };
    let tell_machine = || {
        let (runtime, source) = Machines::above(node)?;
        runtime.with_host(|host| {
            let is_it = |&id: &_| host.scan().transition_node(id).is_some_and(|part| part.node == node);
            Some(host.core().set_amount(host.core().chart().transitions_of(source?).find(is_it)?, amount, value))
        })
    };
    if tell_machine() != Some(true) {
        part_changed(node, Pause::AfterStep);
    }
}

pub(crate) fn set_time_scale(machine: InstanceId, scale: f64) {
    if (0.0..=MOST_TIME_SCALE).contains(&scale) {
        edit_machine(machine, Effect::Rate, |settings| settings.time_scale = scale);
    } else {
        let fix = format!("Use a finite number, 0 or more, up to the limit of {MOST_TIME_SCALE}.");
        report::error(machine, format!("time_scale can't be {scale}. {fix}"));
    }
}

pub(crate) fn set_guard_check_interval(machine: InstanceId, seconds: f64) {
    if seconds >= 0.0 && seconds.is_finite() {
        edit_machine(machine, Effect::Rate, |settings| settings.guard_check_interval = seconds);
    } else {
        let fix = "Use a finite number of seconds, or 0 for every tick.";
        report::error(machine, format!("guard_check_interval can't be {seconds}. {fix}"));
    }
}

/// What the `state_animator` of `holder` becomes. `None`, with an error, for a node that can play no animation.
pub(crate) fn checked_animator(holder: InstanceId, node: Option<Gd<Node>>) -> Option<Reference> {
    if let Some(node) = node.as_ref().filter(|&node| animation::animator(node.clone()).is_none()) {
        let (name, class, classes) = (node.get_name(), node.get_class(), animation::CLASSES.join(", "));
        report::error(holder, format!("state_animator can't be \"{name}\", a {class}. Use one of: {classes}."));
        return None;
    }
    Some(Reference::new(holder, node))
}

/// The seconds until a StateTransition node can fire again.
pub(crate) fn cooldown_left(transition: InstanceId) -> f64 {
    let Some(machine) = NodeId::find(transition).and_then(NodeId::machine_above) else { return 0.0 };
    super::read(machine.id(), |host| {
        let is_it = |&id: &_| host.scan().transition_node(id).is_some_and(|part| part.id() == transition);
        host.core().chart().transitions().find(is_it).map_or(0.0, |id| host.core().cooldown_left(id).seconds())
    })
}

pub(crate) fn agent_of(machine: InstanceId) -> Option<Gd<Node>> {
    if let Some(runtime) = Runtime::existing(machine) {
        return runtime.agent();
    }
    let chosen = with_settings(machine, |settings| settings.agent.node())?;
    chosen.map_or_else(|| default_agent(NodeId::find(machine)?), NodeId::get)
}

pub(crate) fn set_agent(machine: InstanceId, agent: Option<Gd<Node>>) {
    let runtime = Runtime::existing(machine);
    if let Some(runtime) = runtime.as_ref().filter(|runtime| runtime.read(|host| host.core().is_running())) {
        let actual = agent.clone().or_else(|| default_agent(runtime.node));
        let errors = runtime.read(|host| wrong_agent_errors(host.compiled(), actual.as_ref()));
        if !errors.is_empty() {
            return report::error(machine, format!("the agent was not changed: {}", errors.join("\n")));
        }
    }
    let agent = Reference::new(machine, agent);
    edit_machine(machine, Effect::None, |settings| settings.agent = agent);
    let Some(runtime) = runtime else { return };
    runtime.defer(|host| host.link_agent());
    if !runtime.is_launched() && runtime.presence.get().is_in_tree() {
        super::enter(machine, |host| host.launch_when_agent_is_ready());
    }
}

pub(crate) fn blackboard_of(machine: InstanceId) -> Option<Gd<StateBlackboard>> {
    match Machines::current().filter(|_| !is_editor()) {
        Some(machines) => machines.get(machine).or_else(|| Runtime::of(machine))?.board_object(),
        None => with_settings(machine, |settings| settings.blackboard.get_or_make()),
    }
}

pub(crate) fn set_blackboard(machine: InstanceId, object: Option<Gd<StateBlackboard>>) {
    if with_settings(machine, |settings| settings.blackboard.object() == object.as_ref()) != Some(false) {
        return;
    }
    object.as_ref().and_then(|object| Board::of(object.instance_id())).inspect(|board| board.share());
    let setting = object.map_or(BoardSetting::None, |object| BoardSetting::Assigned(NodeField(object)));
    let _replaced = with_settings(machine, |settings| std::mem::replace(&mut settings.blackboard, setting));
    if let Some(runtime) = Runtime::existing(machine) {
        runtime.defer(|host| host.board_changed());
        runtime.read(|host| host.link_followers_boards());
        Rc::clone(&runtime).value_changed(None);
    }
}

/// The runtime that has a State node in its present chart.
#[inline]
fn runtime_of(state: InstanceId) -> Option<Rc<Runtime>> {
    let (runtime, state) = Machines::current()?.membership(state)?;
    (state.is_some() && (!runtime.is_outdated() || runtime.is_visited())).then_some(runtime)
}

/// The machine of a State node. Like the next two, it needs no runtime, and so works on any thread.
#[inline]
pub(crate) fn machine_of_state(state: InstanceId) -> Option<InstanceId> {
    runtime_of(state).map(|runtime| runtime.id()).or_else(|| Some(NodeId::find(state)?.machine_above()?.id()))
}

#[inline]
pub(crate) fn agent_of_state(state: InstanceId) -> ObjectResult<Node> {
    let from_nodes = || Some(agent_of(machine_of_state(state)?)?.to_variant());
    ObjectResult::new(runtime_of(state).map_or_else(from_nodes, |runtime| runtime.agent_variant()))
}

#[inline]
pub(crate) fn blackboard_of_state(state: InstanceId) -> ObjectResult<StateBlackboard> {
    let from_nodes = || Some(blackboard_of(machine_of_state(state)?)?.to_variant());
    ObjectResult::new(runtime_of(state).map_or_else(from_nodes, |runtime| runtime.board_variant()))
}

/// A state's node. Where there can be no runtime, only the nodes are searched.
pub(crate) fn state_node(machine: InstanceId, name: &StringName) -> Option<Gd<State>> {
    if Machines::current().is_some() && !is_editor() {
        return super::read(machine, |host| host.state_node(StateName::Interned(name)));
    }
    with_settings(machine, |_| ())?;
    find_state_node(NodeId::find(machine)?, &name.to_string())
}

/// Every problem with a machine's chart, as its nodes are now.
pub(crate) fn validate(machine: InstanceId) -> Vec<String> {
    let Some((node, settings)) = NodeId::find(machine).zip(with_settings(machine, |settings| settings.clone())) else {
        return Vec::new();
    };
    let keys = settings.blackboard.object().map(|object| Handle::of(object.instance_id()).visible_keys());
    let scan = scan(node, &settings);
    let findings = findings(node, &scan, &settings, agent_of(machine).as_ref(), keys.unwrap_or_default());
    findings.iter().chain(&lints(&scan)).map(|finding| scan.describe(node, finding)).collect()
}
