//! `on`, `onDone`, `always` and `after`.

use std::cmp::Reverse;

use super::Reader;
use super::tree::{MACHINE, Miss};
use crate::chart::xstate_done_event;
use crate::file::json_value::{Entry, Json, Object, items, quoted};
use crate::{Action, Expr, Extras, Kind, Mode, StateDef, TransitionDef, TransitionExtras, TransitionId};

const KEYS: &[&str] = &["target", "guard", "actions", "reenter", "description", "meta"];

/// Moves each named delay to the extras, whose ids are known only once every transition is in its place.
pub(super) fn computed_delays(state: &mut StateDef, next: &mut u32, extras: &mut Extras) {
    for transition in &mut state.transitions {
        if transition.mode == Mode::Keep {
            let computed = TransitionExtras { delay_expression: transition.guard.take(), ..Default::default() };
            extras.transitions.insert(TransitionId(*next), computed);
        }
        *next += 1;
    }
    state.children.iter_mut().for_each(|child| computed_delays(child, next, extras));
}

impl<'a> Reader<'_, 'a> {
    /// A state's transitions, in the order that XState tries them. Timers add to its `entry` and `exit`.
    pub(super) fn transitions(
        &mut self,
        index: usize,
        entry: &mut Vec<Action>,
        exit: &mut Vec<Action>,
    ) -> Vec<TransitionDef> {
        let object = &self.tree[index].object;
        let mut all = self.candidates(index, object.get("always"), None);
        if object.get("onDone").is_some() {
            let event = xstate_done_event(self.path(index).trim_start_matches('/'));
            all.extend(self.candidates(index, object.get("onDone"), Some(&event)));
        }
        for timer in self.table(object, "after") {
            all.extend(self.after(index, &timer, entry, exit));
        }
        let mut events = self.table(object, "on");
        events.sort_by_key(|event| event.key.ends_with('*').then_some(Reverse(event.key.len())));
        for Entry { key, value, line } in events {
            if key.is_empty() {
                self.source.report(line, "an empty event is from XState 4. Move its transitions to \"always\".");
            }
            all.extend(self.candidates(index, Some(value), Some(&key)));
        }
        if index == MACHINE && self.tree[MACHINE].kind != Kind::Parallel {
            for transition in all.iter_mut().filter(|it| it.mode == Mode::Reenter && !it.targets.is_empty()) {
                if self.may_repeat(MACHINE, self.tree.bytes_of_actions) {
                    transition.actions = [&**exit, &transition.actions, entry].concat();
                }
            }
        }
        all
    }

    fn table(&mut self, object: &Object<'a>, key: &str) -> Vec<Entry<'a>> {
        let table =
            object.get(key).and_then(|table| self.source.entries(table, &format!("\"{key}\""))).unwrap_or_default();
        self.source.check_repeats(&table);
        table.0
    }

    /// XState's timer sends an event, and its guards are asked only then. A delay of ours is used where it does the same.
    fn after(
        &mut self,
        index: usize,
        timer: &Entry<'a>,
        entry: &mut Vec<Action>,
        exit: &mut Vec<Action>,
    ) -> Vec<TransitionDef> {
        let event = format!("xstate.after.{}{}", timer.key, self.path(index).replacen('/', ".", 1));
        let mut transitions = self.candidates(index, Some(timer.value), Some(&event));
        let milliseconds = timer.key.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        if milliseconds.is_some_and(|milliseconds| milliseconds < 0.0) {
            self.source.report(timer.line, format!("the delay is {}. Use 0 or more milliseconds.", timer.key));
        }
        let delay = milliseconds.unwrap_or(0.0).max(0.0) / 1000.0;
        match (&mut *transitions, milliseconds) {
            (_, None) => {
                let text = format!("Named({}) / 1000.0", quoted(&timer.key));
                // With no target it fires once in each visit. No other has `Mode::Keep`, by which `computed_delays` knows it.
                let (guard, actions) =
                    (Some(Expr { text, line: timer.line }), vec![Action::Raise { event, data: None }]);
                transitions.push(TransitionDef { guard, actions, line: timer.line, ..TransitionDef::default() });
            }
            ([only @ TransitionDef { guard: None, mode: Mode::Reenter, .. }], _)
                if delay > 0.0 && index != MACHINE && self.tree.times_alone(index) =>
            {
                (only.events, only.delay) = (Vec::new(), delay);
            }
            _ => {
                entry.push(Action::Send { event: event.clone(), data: None, delay, id: Some(event.clone()) });
                exit.push(Action::Cancel { id: event });
            }
        }
        transitions
    }

    fn candidates(&mut self, index: usize, value: Option<Json<'a>>, event: Option<&str>) -> Vec<TransitionDef> {
        let mut transitions = Vec::new();
        for item in items(value) {
            let event = event.filter(|event| self.may_repeat(index, event.len()));
            let transition = self.transition(index, item);
            transitions
                .extend(transition.map(|it| TransitionDef { events: Vec::from_iter(event.map(Into::into)), ..it }));
        }
        transitions
    }

    fn transition(&mut self, index: usize, value: Json<'a>) -> Option<TransitionDef> {
        let (tree, line) = (self.tree, self.source.line_of(value));
        let is_short = value.get().starts_with('"') || value.get() == "null";
        let mut object = if is_short { Object::default() } else { self.source.entries(value, "a transition")? };
        self.source.check_xstate_keys(&mut object, "a transition", KEYS);
        let written = if is_short { Some(value) } else { object.get("target") };
        let mut targets = self.targets(written, |target| tree.target(index, target));
        let reenter = self.source.field(&object, "reenter", "true or false").unwrap_or(false);
        // Which states a history state stands for is known only later.
        let may_be_inside =
            |&target: &usize| tree[target].kind.is_history() || tree.upwards(target).any(|it| it == index);
        let stays = !reenter && !targets.is_empty() && targets.iter().all(may_be_inside);
        // Its own source, and the machine, are not left. What is inside them starts again.
        if targets == [index] && stays || targets == [MACHINE] && tree[MACHINE].kind != Kind::Parallel {
            targets =
                tree[targets[0]].initial.map_or_else(|| tree.substates(targets[0]).collect(), |child| vec![child]);
        }
        let stays = stays || index == MACHINE && !reenter;
        Some(TransitionDef {
            targets: targets.into_iter().map(|target| self.path(target)).collect(),
            guard: object.get("guard").and_then(|guard| self.guard(guard)),
            mode: if stays { Mode::Internal } else { Mode::Reenter },
            actions: self.actions(object.get("actions")),
            line,
            ..TransitionDef::default()
        })
    }

    pub(super) fn targets(
        &mut self,
        value: Option<Json<'a>>,
        find: impl Fn(&str) -> Result<usize, Miss>,
    ) -> Vec<usize> {
        let mut targets = Vec::new();
        for item in items(value).into_iter().filter(|item| !["null", "\"\""].contains(&item.get())) {
            match self.source.typed::<String>(item, "a target", "a name in quotes").map(|target| find(&target)) {
                Some(Ok(target)) => targets.push(target),
                Some(Err(miss)) if self.source.has_room() => {
                    self.source.report(self.source.line_of(item), format!("bad target: {}", self.tree.explain(&miss)));
                }
                _ => {}
            }
        }
        targets
    }
}
