//! Extras for small charts and for random ones.

use std::sync::Arc;

use state_machine_core::{
    Chart, Definition, Dialect, Expr, Extras, Machine, StateDef, TransitionDef, TransitionExtras, TransitionId,
};

use super::journal::{Core, Journal, Sketch, sketch};
use super::random::Tape;

/// A [`Sketch`] whose transitions have extras.
#[derive(Clone)]
pub(crate) struct Rules {
    pub(crate) sketch: Sketch,
    /// A transition's line is its place here, counted from 1.
    extras: Vec<TransitionExtras>,
}

pub(crate) fn rules(outline: &str) -> Rules {
    Rules { sketch: sketch(outline), extras: Vec::new() }
}

fn expression(text: &str) -> Option<Expr> {
    Some(Expr { text: text.into(), line: 0 })
}

/// Reads words such as `force priority=2 weight=hunger`. A value that is no number is an expression.
fn parse(words: &str) -> TransitionExtras {
    let mut extras = TransitionExtras::default();
    for word in words.split_whitespace() {
        let (key, text) = word.split_once('=').unwrap_or((word, ""));
        match (key, text.parse()) {
            ("disabled", _) => extras.enabled = false,
            ("force", _) => extras.force = true,
            ("priority", Ok(number)) => extras.priority = number,
            ("cooldown", Ok(number)) => extras.cooldown = number,
            ("weight", Ok(number)) => extras.weight = number,
            ("priority", _) => extras.priority_expression = expression(text),
            ("cooldown", _) => extras.cooldown_expression = expression(text),
            ("weight", _) => extras.weight_expression = expression(text),
            ("delay", _) => extras.delay_expression = expression(text),
            _ => panic!("no extra is called {key}"),
        }
    }
    extras
}

/// Every transition, in the order of their ids.
pub(crate) fn transitions(state: &StateDef) -> Vec<&TransitionDef> {
    state.transitions.iter().chain(state.children.iter().flat_map(transitions)).collect()
}

impl Rules {
    pub(crate) fn add(mut self, source: &str, transition: TransitionDef, extras: &str) -> Self {
        self.extras.push(parse(extras));
        self.sketch = self.sketch.add(source, TransitionDef { line: self.extras.len() as u32, ..transition });
        self
    }

    pub(crate) fn extras(&self) -> Extras {
        let mut extras = Extras::default();
        for (transition, id) in transitions(&self.sketch.0.root).into_iter().zip(0..) {
            extras.transitions.insert(TransitionId(id), self.extras[transition.line as usize - 1].clone());
        }
        extras
    }

    pub(crate) fn chart(&self) -> Arc<Chart> {
        Arc::new(Chart::compile_with(&self.sketch.0, &self.extras()).unwrap())
    }

    /// A started machine, and its host with nothing written down.
    pub(crate) fn run(&self) -> (Core, Journal) {
        self.run_with(&[])
    }

    pub(crate) fn run_with(&self, numbers: &[(&'static str, f64)]) -> (Core, Journal) {
        let (machine, mut host) = (Machine::new(self.chart()), Journal::default());
        host.numbers.extend(numbers.iter().copied());
        machine.start(&mut host);
        host.take();
        (machine, host)
    }
}

/// The value of a random chart's number, from a counter `n`. It is sometimes 0, and sometimes negative.
pub(crate) fn number(text: &str, n: u32) -> f64 {
    f64::from((n + text.len() as u32) % 5) / 2.0 - 0.5
}

/// Extras for most of a random chart's transitions.
pub(crate) fn random_extras(definition: &Definition, tape: &mut Tape) -> Extras {
    let mut extras = Extras::default();
    for id in 0..transitions(&definition.root).len() as u32 {
        let delay = if definition.dialect == Dialect::Native { "delay=nn" } else { "" };
        let words = [
            tape.pick(&["", "", "", "", "", "", "force", "force", "disabled", delay]),
            tape.pick(&["", "", "", "", "priority=1", "priority=1", "priority=2", "priority=n"]),
            tape.pick(&["", "weight=1", "weight=1", "weight=3", "weight=nnn"]),
            tape.pick(&["", "", "", "", "cooldown=0.25", "cooldown=1", "cooldown=nnnn"]),
        ];
        extras.transitions.insert(TransitionId(id), parse(&words.join(" ")));
    }
    extras
}

/// Gives many transitions a rival for the same events, so that there is something to choose between.
pub(crate) fn add_rivals(state: &mut StateDef, tape: &mut Tape) {
    for index in 1..state.transitions.len() {
        let is_plain = |transition: &TransitionDef| transition.events.first().is_some_and(|event| event.len() < 4);
        let pair = &state.transitions[index - 1..=index];
        if pair.iter().all(is_plain) && pair[0].events[0] != "*" && !tape.one_in(3) {
            state.transitions[index].events = pair[0].events.clone();
        }
    }
    state.children.iter_mut().for_each(|child| add_rivals(child, tape));
}
