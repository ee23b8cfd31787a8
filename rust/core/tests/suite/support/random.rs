//! Random charts, made from a tape of bytes so that proptest can shrink them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use state_machine_core::{
    Action, Chart, Definition, Dialect, Event, Expr, Kind, Machine, Mode, Request, StateDef, StateId, Time,
    TransitionDef, Travel,
};

use super::outline::outline;

pub(crate) const EVENTS: [&str; 5] = ["a", "b", "c", "a.x", "ab"];

pub(crate) fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_time: 5_000,
        max_shrink_iters: 20_000,
        ..Config::default()
    }
}

pub(crate) fn tape(length: usize) -> impl Strategy<Value = Tape> {
    proptest::collection::vec(any::<u8>(), length).prop_map(|bytes| Tape { bytes, position: 0 })
}

/// Zero, which is all that is left after the end, always makes the simplest choice.
#[derive(Clone)]
pub(crate) struct Tape {
    bytes: Vec<u8>,
    position: usize,
}

impl std::fmt::Debug for Tape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes", self.bytes.len())
    }
}

impl Tape {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.position += 1;
        usize::from(self.bytes.get(self.position - 1).copied().unwrap_or(0)) * bound / 256
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

pub(crate) fn request(tape: &mut Tape, chart: &Chart) -> Request<usize> {
    let state = StateId(1 + tape.below(chart.state_count() - 1) as u16);
    let event = Event::with(tape.pick(&EVENTS), tape.below(9));
    let span = Time::from_seconds(0.5).unwrap();
    match tape.below(32) {
        31 => Request::Stop,
        30 => Request::Start,
        28 | 29 => Request::Schedule(span, 0, event.into()),
        26 | 27 => Request::Buffer(event, span),
        25 => Request::FinishAs("well".into()),
        24 => Request::Finish(tape.one_in(2)),
        22 | 23 => Request::Revert(chart[state].parent.into()),
        19..22 => Request::Pop,
        16..19 => Request::Go(Travel::Push, state.into(), event.data),
        14 | 15 => Request::Go(Travel::Restart, state.into(), event.data),
        13 => Request::Force(state.into(), event.data),
        10..13 => Request::Go(Travel::Change, state.into(), event.data),
        8 | 9 => Request::Buffer(event, Time::from_seconds(2.0).unwrap()),
        _ => Request::Send(event),
    }
}

/// A chart, which prints legibly when a case fails.
pub(crate) struct Case(pub(crate) Definition);

impl std::fmt::Debug for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}\n{}", self.0.dialect, outline(&self.0))
    }
}

impl Case {
    pub(crate) fn machine(&self) -> Machine<usize> {
        Machine::new(Chart::compile(&self.0).unwrap())
    }
}

pub(crate) fn case() -> impl Strategy<Value = Case> {
    tape(700).prop_map(|mut tape| {
        let dialect = if tape.one_in(4) { Dialect::Scxml } else { Dialect::Native };
        Case(chart(&mut tape, dialect))
    })
}

pub(crate) fn chart(tape: &mut Tape, dialect: Dialect) -> Definition {
    let mut maker = Maker { tape, dialect, states: 0, marks: 0 };
    let mut root = StateDef::default();
    maker.grow(&mut root, 0);
    let shape = root.clone();
    maker.furnish(&mut root, &shape, &shape);
    Definition { dialect, root, data: Vec::new() }
}

fn descendants(state: &StateDef) -> Vec<&StateDef> {
    state.children.iter().flat_map(|child| std::iter::once(child).chain(descendants(child))).collect()
}

fn expression(text: impl Into<String>) -> Expr {
    Expr { text: text.into(), line: 0 }
}

fn count() -> Action {
    Action::Assign { key: "n".into(), value: expression("n + 1") }
}

struct Maker<'a> {
    tape: &'a mut Tape,
    dialect: Dialect,
    states: usize,
    marks: usize,
}

impl Maker<'_> {
    fn named(&mut self, kind: Kind) -> StateDef {
        self.states += 1;
        StateDef::new(format!("s{}", self.states)).kind(kind)
    }

    fn grow(&mut self, parent: &mut StateDef, level: usize) {
        let is_parallel = parent.kind == Kind::Parallel;
        for _ in 0..1 + usize::from(is_parallel) + self.tape.below(if is_parallel { 2 } else { 3 }) {
            let nests = level < 4 && self.states < 16 && (self.tape.one_in(2) || level == 0 || is_parallel);
            let kind = if nests && self.tape.one_in(3) { Kind::Parallel } else { Kind::Normal };
            let mut child = self.named(kind);
            if nests {
                self.grow(&mut child, level + 1);
            }
            parent.children.push(child);
        }
        if !is_parallel && self.tape.one_in(3) {
            parent.children.push(self.named(Kind::Final));
        }
        while level > 0 && self.tape.one_in(3) {
            let kind = self.tape.pick(&[Kind::ShallowHistory, Kind::DeepHistory]);
            let place = self.tape.below(parent.children.len() + 1);
            parent.children.insert(place, self.named(kind));
        }
    }

    /// States inside `scope` that can be active together.
    fn targets(&mut self, scope: &StateDef, allow_history: bool) -> Vec<String> {
        let mut inside = descendants(scope);
        inside.retain(|state| allow_history || !state.kind.is_history());
        let chosen = self.tape.pick(&inside);
        if chosen.kind != Kind::Parallel || !self.tape.one_in(2) {
            return vec![chosen.name.clone()];
        }
        let mut targets = Vec::new();
        for region in chosen.children.iter().filter(|region| !region.kind.is_history()).take(2) {
            match region.children.is_empty() {
                true => targets.push(region.name.clone()),
                false => targets.extend(self.targets(region, allow_history)),
            }
        }
        targets
    }

    fn furnish(&mut self, state: &mut StateDef, parent: &StateDef, root: &StateDef) {
        let (shape, is_root) = (state.clone(), state.name.is_empty());
        if state.kind.is_history() {
            // The standard requires a default; the other forms don't.
            if self.dialect == Dialect::Scxml || self.tape.one_in(2) {
                (state.initial, state.initial_actions) = (self.targets(parent, false), self.block(root, 0));
            }
            return;
        }
        if state.kind == Kind::Normal && !state.children.is_empty() && self.tape.one_in(3) {
            state.initial = self.targets(&shape, true);
            state.initial_actions = if is_root { Vec::new() } else { self.block(root, 0) };
        }
        if !is_root {
            state.on_entry = (0..1 + self.tape.below(2)).map(|_| self.block(root, 0)).collect();
            state.on_exit = vec![self.block(root, 0)];
            if self.dialect == Dialect::Native && self.tape.one_in(6) {
                state.deferred.push(self.tape.pick(&EVENTS).into());
            }
        }
        if state.kind != Kind::Final && (!is_root || self.dialect == Dialect::Native) {
            state.transitions = (0..self.tape.below(4)).map(|_| self.transition(&shape, parent, root)).collect();
        }
        state.children.iter_mut().for_each(|child| self.furnish(child, &shape, root));
    }

    fn transition(&mut self, source: &StateDef, parent: &StateDef, root: &StateDef) -> TransitionDef {
        let is_native = self.dialect == Dialect::Native;
        let events = match self.tape.below(16) {
            15 => vec![],
            14 => vec!["b".into(), "c".into()],
            13 if self.tape.one_in(3) => vec!["*".into()],
            11 | 12 if is_native => vec![self.tape.pick(&["done", "failed"]).into()],
            11 | 12 => vec![self.tape.pick(&["done.state".into(), format!("done.state.{}", source.name)])],
            _ => vec![self.tape.pick(&EVENTS).into()],
        };
        let targets = match self.tape.below(8) {
            7 => Vec::new(),
            5 | 6 if !source.children.is_empty() => self.targets(source, true),
            0..5 => self.targets(parent, true),
            _ => self.targets(root, true),
        };
        let waits = is_native && (self.tape.one_in(6) || events.is_empty() && self.tape.one_in(2));
        let (mut guard, mut actions) = (self.tape.one_in(4).then(|| self.guard(root)), self.block(root, 0));
        // Most transitions that could loop spoil their own guard, so that most charts come to rest.
        let could_loop = events.first().is_none_or(|event: &String| event == "*" || event.starts_with("done"));
        if could_loop && !waits && (targets.is_empty() || !self.tape.one_in(32)) {
            guard = Some(expression(format!("n % 3 == {}", self.tape.below(2))));
            actions.push(count());
        }
        TransitionDef {
            guard,
            delay: if waits { self.tape.pick(&[0.25, 0.5, 1.0]) } else { 0.0 },
            mode: self.tape.pick(&[Mode::Reenter, if is_native { Mode::Keep } else { Mode::Internal }]),
            actions,
            events,
            targets,
            line: 0,
        }
    }

    fn guard(&mut self, root: &StateDef) -> Expr {
        expression(match self.tape.below(4) {
            0 | 1 => format!("n % 3 == {}", self.tape.below(3)),
            choice => {
                format!("{}In('{}')", if choice == 2 { "" } else { "!" }, self.tape.pick(&descendants(root)).name)
            }
        })
    }

    /// Each block starts with a call of its own, so that the order of the calls is the order of everything.
    fn block(&mut self, root: &StateDef, depth: usize) -> Vec<Action> {
        self.marks += 1;
        let mut block = vec![Action::Call { name: format!("m{}", self.marks), data: None }];
        let event = String::from(self.tape.pick(&EVENTS));
        let action = match self.tape.below(32) {
            30 | 31 if self.tape.one_in(2) => None,
            31 => Some(Action::Raise { event, data: None }),
            30 => Some(Action::Send { event, data: None, delay: 0.0, id: None }),
            28 | 29 => {
                // It replaces its forerunner, or timers that set timers would multiply without end.
                block.push(Action::Cancel { id: event.clone() });
                Some(Action::Send { id: Some(event.clone()), event, data: None, delay: self.tape.pick(&[0.25, 1.0]) })
            }
            27 => Some(Action::Cancel { id: event }),
            25 | 26 if depth < 2 => Some(Action::If(vec![
                (Some(self.guard(root)), self.block(root, depth + 1)),
                (Some(self.guard(root)), self.block(root, depth + 1)),
                (None, self.block(root, depth + 1)),
            ])),
            18..25 => Some(count()),
            _ => None,
        };
        block.extend(action);
        block
    }
}
