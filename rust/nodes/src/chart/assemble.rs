//! Laying a machine's nodes over its file or its Rust states, to make one definition.

use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::{
    Chart, Definition, Expr, Extras, Kind, Mode, Place, Problem, StateDef, StateId, TransitionDef, TransitionId,
    likely_name, limits,
};

use super::compiled::{Compiled, Finding, Severity, StateOrigin, TransitionOrigin};
use super::outline::{Item, Link, Outline, What};
use crate::behavior::{PlannedState, RustType, StateTree, registry};

/// A target that no chart has, which marks a transition as broken.
const NOWHERE: &str = "/";

#[derive(Default)]
struct Draft {
    /// Without its children and transitions.
    state: StateDef,
    origin: StateOrigin,
    parent: usize,
    children: Vec<usize>,
    transitions: Vec<(TransitionDef, TransitionOrigin)>,
}

struct Assembly<'a> {
    outline: &'a Outline,
    drafts: Vec<Draft>,
    /// The drafts that came from the file or from Rust, by the name that a node for them would have.
    by_node_name: FxHashMap<String, Vec<usize>>,
    /// For each item that is a state of the chart, its draft.
    placed: Vec<Option<usize>>,
    /// The transitions that lead to a Rust type, each by its draft and its index there.
    typed: Vec<(usize, usize, RustType)>,
    findings: Vec<Finding>,
}

impl StateTree for Assembly<'_> {
    fn parent_of(&self, draft: usize) -> usize {
        self.drafts[draft].parent
    }

    fn name_of(&self, draft: usize) -> &str {
        &self.drafts[draft].state.name
    }
}

pub(super) fn compile(outline: &Outline) -> Compiled {
    let mut assembly = Assembly {
        outline,
        drafts: Vec::new(),
        by_node_name: FxHashMap::default(),
        placed: vec![None; outline.items.len()],
        typed: Vec::new(),
        findings: Vec::new(),
    };
    let mut definition = assembly.lay_base();
    for (index, item) in outline.items.iter().enumerate() {
        assembly.place_state(index, item);
    }
    assembly.link_types();
    assembly.link_initial(0, &outline.initial, None);
    for (item, property, path) in &outline.broken {
        assembly.report_broken_path(*item, property, path, "the default is used");
    }
    for (index, item) in outline.items.iter().enumerate() {
        match (assembly.placed[index], &item.what) {
            (Some(draft), _) => assembly.link_initial(draft, &item.link, Some(index)),
            (None, What::Transition { .. }) => assembly.place_transition(index, item),
            (None, What::State { .. }) => {}
        }
    }
    let (mut states, mut transitions) = (Vec::new(), Vec::new());
    definition.root = assembly.finish(0, &mut states, &mut transitions);
    let mut extras = Extras::default();
    let ids = || (0..=limits::STATES as u16).map(StateId);
    extras.states.extend(ids().zip(&mut states).filter_map(|(id, it)| Some((id, it.extras.take()?))));
    extras
        .transitions
        .extend((0..).map(TransitionId).zip(&mut transitions).filter_map(|(id, it)| Some((id, it.extras.take()?))));
    let (chart, mut problems) = Chart::compile_leniently_with(&definition, &extras);
    let mut findings = assembly.findings;
    let file = outline.file.as_ref().map(|file| Arc::clone(&file.0));
    let is_file = file.is_some();
    let is_unreadable =
        definition.root.children.is_empty() && file.as_ref().is_some_and(|file| !file.problems.is_empty());
    // What was found above has been said already, and better.
    problems.retain(|problem: &Problem| match problem.place {
        Place::Transition(id) => !transitions[id.index()].is_dangling,
        _ => !is_unreadable,
    });
    problems.extend(file.iter().flat_map(|file| file.problems.iter().cloned()));
    states.truncate(chart.state_count());
    transitions.truncate(chart.transitions().len());
    let mut compiled = Compiled::new(chart, states, transitions, file, problems);
    findings.append(&mut compiled.findings);
    // The core's own word that there are more problems has no line, and stays behind those that have one.
    findings.sort_by_key(|finding| (finding.item, finding.line.wrapping_sub(u32::from(is_file))));
    compiled.findings = first_of(findings);
    compiled
}

/// Up to the limit of each severity, and then a word that there are more.
fn first_of(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut counts = FxHashMap::default();
    findings.retain_mut(|finding| {
        let count = counts.entry(finding.severity).or_insert(0);
        *count += 1;
        if *count == limits::PROBLEMS + 1 {
            let message = format!("there are more problems than these {}. Mend these first.", limits::PROBLEMS);
            *finding = Finding { place: Place::Chart, item: None, line: 0, severity: finding.severity, message };
        }
        *count <= limits::PROBLEMS + 1
    });
    findings
}

impl Assembly<'_> {
    fn report(&mut self, item: Option<usize>, severity: Severity, message: String) {
        self.findings.push(Finding { place: Place::Chart, item, line: 0, severity, message });
    }

    fn report_broken_path(&mut self, item: Option<usize>, property: &str, path: &str, result: &str) {
        let cause = format!("its {property} is \"{path}\" in the scene, where there is no such node, so {result}");
        self.report(item, Severity::Tolerated, format!("{cause}. Choose its {property} again."));
    }

    /// Drafts the states that need no nodes, and returns the rest of their definition.
    fn lay_base(&mut self) -> Definition {
        let outline = self.outline;
        if let Some(file) = &outline.file {
            if outline.plan.is_some() {
                let message = "it has both a chart_file and attached Rust states. Use State nodes with a rust_type beside a file.";
                self.report(None, Severity::Error, message.into());
            }
            let definition = &file.0.definition;
            self.lay_written(&definition.root, 0);
            self.lay_extras(&file.0.extras);
            return Definition {
                dialect: definition.dialect,
                root: StateDef::default(),
                data: definition.data.clone(),
            };
        }
        match &outline.plan {
            Some(plan) => self.lay_planned(&plan.0.root, 0),
            None => drop(self.add(StateDef::default(), StateOrigin::default(), 0)),
        }
        Definition::default()
    }

    fn add(&mut self, state: StateDef, origin: StateOrigin, parent: usize) -> usize {
        let index = self.drafts.len();
        if index > 0 {
            self.drafts[parent].children.push(index);
        }
        if index > 0 && origin.needs_no_node {
            // A node's name can't hold a dot, which ids often do.
            let node_name = GString::from(&state.name).validate_node_name().to_string();
            self.by_node_name.entry(node_name).or_default().push(index);
        }
        self.drafts.push(Draft { state, origin, parent, ..Draft::default() });
        index
    }

    fn lay_written(&mut self, state: &StateDef, parent: usize) {
        let own = StateDef {
            name: state.name.clone(),
            kind: state.kind,
            initial: state.initial.clone(),
            initial_actions: state.initial_actions.clone(),
            on_entry: state.on_entry.clone(),
            on_exit: state.on_exit.clone(),
            deferred: state.deferred.clone(),
            line: state.line,
            ..StateDef::default()
        };
        let index = self.add(own, StateOrigin { needs_no_node: true, ..StateOrigin::default() }, parent);
        self.drafts[index].transitions =
            state.transitions.iter().map(|written| (written.clone(), TransitionOrigin::default())).collect();
        state.children.iter().for_each(|child| self.lay_written(child, index));
    }

    /// The drafts so far are the file's states, in the order that numbers them and their transitions.
    fn lay_extras(&mut self, extras: &Extras) {
        let mut transitions = (0..).map(TransitionId);
        for (draft, id) in self.drafts.iter_mut().zip(0..=u16::MAX) {
            draft.origin.extras = extras.states.get(&StateId(id)).cloned();
            for ((_, origin), id) in draft.transitions.iter_mut().zip(&mut transitions) {
                origin.extras = extras.transitions.get(&id).cloned();
            }
        }
    }

    fn lay_planned(&mut self, state: &PlannedState, parent: usize) {
        let origin = StateOrigin {
            needs_no_node: true,
            rust: state.rust.into_iter().collect(),
            constructor: state.constructor.clone(),
            item: None,
            extras: Some(state.extras.clone()),
        };
        let index = self.add(state.definition.clone(), origin, parent);
        for (place, planned) in state.transitions.iter().enumerate() {
            let (code, extras) = (planned.code.clone(), Some(planned.extras.clone()));
            let origin = TransitionOrigin { code, extras, ..TransitionOrigin::default() };
            self.drafts[index].transitions.push((planned.definition.clone(), origin));
            self.typed.extend(planned.target.map(|rust| (index, place, rust)));
        }
        state.children.iter().for_each(|child| self.lay_planned(child, index));
    }

    /// Gives the transitions that lead to a Rust type their targets.
    fn link_types(&mut self) {
        let mut by_type = FxHashMap::<_, Vec<_>>::default();
        for (index, draft) in self.drafts.iter().enumerate().take_while(|_| !self.typed.is_empty()) {
            draft.origin.rust.iter().for_each(|kind| by_type.entry(kind.rust.id).or_default().push(index));
        }
        by_type.values_mut().for_each(Vec::dedup);
        for (source, place, rust) in std::mem::take(&mut self.typed) {
            let found = rust.nearest(self, source, by_type.get(&rust.id).map_or(&[], |states| states));
            let target = found.map(|target| self.path_of(target)).unwrap_or_else(|cause| {
                let from = if source == 0 { "any state".into() } else { format!("\"{}\"", self.name_of(source)) };
                self.report(None, Severity::Error, format!("a transition from {from} has no target: {cause}"));
                NOWHERE.into()
            });
            let (written, origin) = &mut self.drafts[source].transitions[place];
            origin.is_dangling = target == NOWHERE;
            written.targets.push(target);
        }
    }

    fn place_state(&mut self, index: usize, item: &Item) {
        let What::State { name, kind, deferred, rust_type, extras } = &item.what else { return };
        let name = name.0.to_string();
        let parent = item.parent.and_then(|parent| self.placed[parent]).unwrap_or(0);
        let draft = match self.nodeless(parent, &name) {
            Some(draft) => draft,
            None if self.outline.file.is_some() => {
                let mut known: Vec<_> = self.by_node_name.keys().map(String::as_str).collect();
                known.sort_unstable();
                let advice = likely_name(&name, known)
                    .map_or("Rename or remove it.".into(), |likely| format!("Did you mean \"{likely}\"?"));
                let message = format!("the chart file has no one state \"{name}\", so this node is unused. {advice}");
                return self.report(Some(index), Severity::Advice, message);
            }
            None => self.add(StateDef::new(name), StateOrigin::default(), parent),
        };
        self.placed[index] = Some(draft);
        let types = if rust_type.is_empty() { Ok(Vec::new()) } else { registry::named(rust_type) };
        let types = types.map_err(|message| self.report(Some(index), Severity::Error, message)).unwrap_or_default();
        let Draft { state, origin, .. } = &mut self.drafts[draft];
        origin.item = Some(index);
        state.deferred.extend_from_slice(deferred);
        if *kind != Kind::Normal && self.outline.file.is_none() {
            state.kind = *kind;
        }
        if let Some(own) = extras {
            let extras = origin.extras.get_or_insert_default();
            extras.finish_with_animation |= own.0.finish_with_animation;
            if !own.0.animation.is_empty() {
                extras.animation.clone_from(&own.0.animation);
            }
        }
        let is_same = |planned: &&_| types.iter().any(|&kind| std::ptr::eq(kind, *planned));
        if !types.is_empty() && !origin.rust.iter().any(is_same) {
            (origin.rust, origin.constructor) = (types, None);
        }
    }

    /// The state from the file or from Rust that a node of this name, under `parent`, stands for.
    fn nodeless(&self, parent: usize, name: &str) -> Option<usize> {
        let namesakes = self.by_node_name.get(name)?;
        let child = namesakes.iter().copied().find(|&draft| self.drafts[draft].parent == parent);
        let only = (namesakes.len() == 1 && (parent == 0 || self.outline.file.is_some())).then(|| namesakes[0]);
        child.or(only).filter(|&draft| self.drafts[draft].origin.item.is_none())
    }

    fn follow(&self, link: &Link) -> Option<usize> {
        if let Link::Item(item) = *link { self.placed[item] } else { None }
    }

    fn link_initial(&mut self, draft: usize, link: &Link, item: Option<usize>) {
        match (self.follow(link), link) {
            (Some(initial), _) => self.drafts[draft].state.initial = vec![self.path_of(initial)],
            (None, Link::None) => {}
            (None, Link::Broken(path)) => self.report_broken_path(item, "initial_state", path, "the default is used"),
            (None, Link::Stray(node)) if !node.lookup_validity() => {}
            (None, _) => {
                let message = format!(
                    "its initial_state {}is not a descendant of it. Choose one that is, or clear it.",
                    quoted_name(link)
                );
                self.report(item, Severity::Dangling, message);
            }
        }
    }

    fn place_transition(&mut self, index: usize, item: &Item) {
        let What::Transition { event, guard, delay_bits, reenter, source_name, target_name, extras } = &item.what
        else {
            return;
        };
        let source = match item.parent {
            Some(parent) => self.placed[parent],
            None if source_name.0.is_empty() => Some(0),
            None => self.at_path(&source_name.0.to_string()),
        };
        let Some(source) = source else {
            return self.report(
                Some(index),
                Severity::Advice,
                "its source is no state of the chart, so it never fires. Remove it.".into(),
            );
        };
        let target = match (self.follow(&item.link), &item.link) {
            (Some(target), _) => Some(self.path_of(target)),
            (None, Link::None) => Some(target_name.0.to_string()).filter(|name| !name.is_empty()),
            (None, Link::Broken(path)) => {
                self.report_broken_path(Some(index), "target", path, "it never fires");
                Some(NOWHERE.into())
            }
            (None, link) => {
                let message =
                    format!("its target {}is missing from this machine. Choose another target.", quoted_name(link));
                self.report(Some(index), Severity::Dangling, message);
                Some(NOWHERE.into())
            }
        };
        let text = |name: &StringName| Some(name.to_string()).filter(|text| !text.trim().is_empty());
        let origin = TransitionOrigin {
            item: Some(index),
            code: None,
            extras: extras.as_ref().map(|it| (*it.0).clone()),
            is_dangling: target.as_deref() == Some(NOWHERE),
        };
        let written = TransitionDef {
            events: text(&event.0).into_iter().collect(),
            targets: target.into_iter().collect(),
            guard: text(&guard.0).map(|text| Expr { text, line: 0 }),
            delay: f64::from_bits(*delay_bits),
            mode: if *reenter { Mode::Reenter } else { Mode::Keep },
            ..TransitionDef::default()
        };
        self.drafts[source].transitions.push((written, origin));
    }

    fn at_path(&self, path: &str) -> Option<usize> {
        let child = |parent: usize, name| {
            self.drafts[parent].children.iter().copied().find(|&child| self.drafts[child].state.name == name)
        };
        path.trim_start_matches('/').split('/').try_fold(0, child)
    }

    /// Builds the tree, listing origins in the order that the compiler numbers states and transitions in.
    fn finish(
        &mut self,
        index: usize,
        states: &mut Vec<StateOrigin>,
        transitions: &mut Vec<TransitionOrigin>,
    ) -> StateDef {
        let Draft { mut state, origin, children, transitions: own, .. } = std::mem::take(&mut self.drafts[index]);
        states.push(origin);
        for (written, origin) in own {
            state.transitions.push(written);
            transitions.push(origin);
        }
        state.children = children.into_iter().map(|child| self.finish(child, states, transitions)).collect();
        state
    }
}

fn quoted_name(link: &Link) -> String {
    let node = if let Link::Stray(id) = *link { Gd::<Node>::try_from_instance_id(id).ok() } else { None };
    node.map(|node| format!("\"{}\" ", node.get_name())).unwrap_or_default()
}
