//! All that looks wrong with a machine. A finding is left out wherever code could make the machine right.

use std::cell::LazyCell;
use std::sync::Arc;

use godot::classes::class_db::ApiType;
use godot::classes::{AnimationMixer, ClassDb, EditorInterface};
use godot::prelude::*;
use state_machine_core::{Place, Problem, StateId, TransitionId, lint};

use super::graph::is_partial;
use super::scripts::{self, Scripts, scene_of, subtree};
use super::source::{JUMPS, Receiver, Source};
use super::survey::Survey;
use crate::behavior::pascal_case;
use crate::chart::{Finding, NO_ANIMATOR, Severity, findings, lints};
use crate::engine::tree::NodeId;
use crate::machine::{agent_of, settings_of};

/// Every finding about a machine in the editor.
pub(super) fn review(survey: &Survey) -> Vec<Finding> {
    let mut scripts = Scripts::default();
    let nodes = subtree(&scene_of(&survey.machine));
    let sources = nodes.iter().flat_map(|node| scripts.of(node)).map(|(_, source)| source).collect();
    let review = Review { survey, nodes, sources, project: LazyCell::new(scripts::in_project) };

    let mut found = review.validation();
    if !review.scene_mentions("guard_callable") {
        found.extend(lints(&survey.scan));
    }
    // A mistake often cuts states off, and that would only bury the mistake itself.
    let is_sound = found.iter().all(|finding| finding.severity == Severity::Advice);
    let lost = if is_sound { review.unreachable() } else { Vec::new() };
    let problems = review.unknown_names().into_iter().chain(review.aimless_transitions()).chain(lost);
    found.extend(problems.map(|problem| survey.scan.compiled.finding(problem, Severity::Advice)));
    found
}

/// A warning for each of Node's callbacks that a state's script defines in place of a hook.
pub(super) fn stray_callbacks(scripts: &[(String, Arc<Source>)]) -> Vec<String> {
    let defines = |name: &str| scripts.iter().any(|(_, source)| source.functions.iter().any(|own| own == name));
    let pairs = [
        ("_process", "_update"),
        ("_physics_process", "_physics_update"),
        ("_Process", "_Update"),
        ("_PhysicsProcess", "_PhysicsUpdate"),
    ];
    let stray = pairs.into_iter().filter(|&(callback, _)| defines(callback));
    stray
        .map(|(callback, hook)| {
            format!("its script defines {callback}, which also runs while the state is inactive. Rename it to {hook}.")
        })
        .collect()
}

struct Review<'a> {
    survey: &'a Survey,
    /// The machine's scene, and its scripts.
    nodes: Vec<Gd<Node>>,
    sources: Vec<Arc<Source>>,
    /// Read only if it could clear up a finding.
    project: LazyCell<Vec<Arc<Source>>>,
}

impl Review<'_> {
    fn scene_mentions(&self, word: &str) -> bool {
        let in_csharp = pascal_case(word);
        self.sources.iter().any(|source| source.mentions(word) || source.mentions(&in_csharp))
    }

    /// Whether the agent is a class from an extension, whose code can't be read.
    fn has_native_agent(&self) -> bool {
        agent_of(self.survey.machine.instance_id()).is_some_and(|agent| {
            ClassDb::singleton().class_get_api_type(&StringName::from(&agent.get_class())) == ApiType::EXTENSION
        })
    }

    /// What `validate` says, less what the running game may yet put right.
    fn validation(&self) -> Vec<Finding> {
        let (id, compiled) = (self.survey.machine.instance_id(), &self.survey.scan.compiled);
        let settings = settings_of(id);
        let is_filled_in_code = self.has_native_agent() || self.scene_mentions("chart_file");
        if compiled.chart.state_count() == 1 && settings.chart_file.is_empty() && is_filled_in_code {
            return Vec::new();
        }
        // A machine that is saved as a scene of its own gets its agent from wherever it is instanced.
        let root = EditorInterface::singleton().get_edited_scene_root();
        let agent = agent_of(id).filter(|agent| root.is_none_or(|root| !agent.is_ancestor_of(&root)));
        let Some(agent) = agent else { return compiled.findings.clone() };

        let with_keys_of = |sources: &[Arc<Source>]| {
            let keys = self.sources.iter().chain(sources).flat_map(|source| &source.keys);
            let machine = NodeId::of(&self.survey.machine);
            let mut found =
                findings(machine, &self.survey.scan, &settings, Some(&agent), keys.map(StringName::from).collect());
            found.retain(|finding| !(finding.message.ends_with(NO_ANIMATOR) && self.scene_mentions("state_animator")));
            found
        };
        let found = with_keys_of(&[]);
        if found.len() > compiled.findings.len() { with_keys_of(&self.project) } else { found }
    }

    /// A base script may serve machines with other states, so only a state's own is held to this one's. A scene whose
    /// root is a State may ask for any state of the machine that uses it.
    fn unknown_names(&self) -> Vec<Problem> {
        let calls = self.survey.calls().into_iter().filter(|call| !call.is_inherited && !is_partial(self.survey));
        let problems = calls.filter_map(|call| {
            let message =
                format!("line {} of its script calls {}, but {}", call.jump.line, call.jump.method, call.to.err()?);
            Some(Problem { place: Place::State(call.from), line: 0, message })
        });
        problems.collect()
    }

    fn aimless_transitions(&self) -> Vec<Problem> {
        let chart = self.survey.chart();
        let is_unheard = |id: TransitionId| {
            let node = self
                .survey
                .scan
                .transition_node(id)
                .and_then(|found| Gd::<Node>::try_from_instance_id(found.id()).ok());
            node.is_some_and(|node| node.get_signal_connection_list("taken").is_empty())
        };
        let aimless =
            chart.transitions().filter(|&id| chart[id].targets.is_empty() && !chart[id].broken && is_unheard(id));
        let message = "it has no target, and nothing is connected to its taken signal. Choose a target.";
        let problems = aimless.map(|id| Problem { place: Place::Transition(id), line: 0, message: message.into() });
        problems.filter(|_| !self.scene_mentions("taken")).collect()
    }

    fn unreachable(&self) -> Vec<Problem> {
        let (survey, chart) = (self.survey, self.survey.chart());
        let has_hidden_ways = survey.scan.compiled.has_rust
            || self.has_native_agent()
            || self.scene_mentions("initial_state")
            || self.sources.iter().any(|source| source.computes_names);
        if has_hidden_ways {
            return Vec::new();
        }
        let from_anywhere = |name: &str| {
            let namesakes = chart.namesakes(name.rsplit('/').next().unwrap_or(name));
            namesakes.iter().map(|&state| (StateId::ROOT, state)).collect::<Vec<_>>()
        };
        let mut jumps: Vec<_> =
            survey.calls().into_iter().filter_map(|call| Some((call.from, call.to.ok()?))).collect();
        // A bare call is a state's, and those of this machine's states are counted already.
        let outside = |source: &Source| {
            let named = source.jumps.iter().filter(|jump| jump.receiver != Receiver::Itself).map(|jump| &jump.name);
            let computed = source.strings.iter().filter(|_| source.computes_names);
            named.chain(computed).flat_map(|name| from_anywhere(name)).collect::<Vec<_>>()
        };
        jumps.extend(self.sources.iter().flat_map(|source| outside(source)));
        jumps.extend(self.names_in_scene_data().iter().flat_map(|name| from_anywhere(name)));
        // A script may turn a transition on.
        let disabled = chart.transitions().filter(|&id| !chart.is_enabled(id) && self.scene_mentions("enabled"));
        jumps.extend(disabled.flat_map(|id| chart[id].targets.iter().map(move |&to| (chart[id].source, to))));
        if lint::unreachable(chart, &jumps).is_empty() {
            return Vec::new();
        }
        jumps.extend(self.project.iter().flat_map(|source| outside(source)));
        lint::unreachable(chart, &jumps)
    }

    /// The states that the scene asks for with no script: through a signal's bound argument, or an animation's call.
    fn names_in_scene_data(&self) -> Vec<String> {
        let mut calls = Vec::new();
        for node in self.survey.chart().states().filter_map(|state| self.survey.node(state)) {
            let connections = node.get_incoming_connections();
            let callables =
                connections.iter_shared().filter_map(|link| link.get("callable")?.try_to::<Callable>().ok());
            calls.extend(
                callables
                    .filter_map(|callable| Some((callable.method_name()?, callable.get_bound_arguments().front()?))),
            );
        }
        for mixer in self.nodes.iter().filter_map(|node| node.clone().try_cast::<AnimationMixer>().ok()) {
            let names = mixer.get_animation_list();
            for animation in names.as_slice().iter().filter_map(|name| mixer.get_animation(&StringName::from(name))) {
                let is_call =
                    |&track: &i32| animation.track_get_type(track) == godot::classes::animation::TrackType::METHOD;
                for track in (0..animation.get_track_count()).filter(is_call) {
                    calls.extend((0..animation.track_get_key_count(track)).filter_map(|key| {
                        Some((
                            animation.method_track_get_name(track, key),
                            animation.method_track_get_params(track, key).front()?,
                        ))
                    }));
                }
            }
        }
        let jumps = calls.into_iter().filter(|(method, _)| JUMPS.iter().any(|&(jump, _)| *method == jump));
        jumps.map(|(_, name)| name.to_string()).collect()
    }
}
