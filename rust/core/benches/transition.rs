//! One flat transition round a ring of states, with an exit hook and an entry hook that each count.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use state_machine_core::{Chart, Definition, Host, Machine, StateDef, StateId};
use statig::blocking::{IntoStateMachine, IntoStateMachineExt};

const RING: u16 = 4;

#[derive(Default)]
struct Counts {
    exits: u64,
    entries: u64,
}

impl Counts {
    /// The first state was entered and never exited.
    fn check(&self) {
        assert_eq!(self.entries, self.exits + 1);
    }
}

impl Host for Counts {
    fn enter(&mut self, _: &Machine, _: StateId) {
        self.entries += 1;
    }

    fn exit(&mut self, _: &Machine, _: StateId) {
        self.exits += 1;
    }
}

/// The State pattern: the current state returns the next in a box. It has a field, as real ones do, so it allocates.
trait BoxedState {
    fn enter(&mut self, counts: &mut Counts);
    fn exit(&mut self, counts: &mut Counts);
    fn handle(&mut self, event: Signal) -> Option<Box<dyn BoxedState>>;
}

#[derive(Clone, Copy, PartialEq)]
enum Signal {
    Next,
    Other,
}

struct Station(u16);

impl BoxedState for Station {
    fn enter(&mut self, counts: &mut Counts) {
        counts.entries += 1;
    }

    fn exit(&mut self, counts: &mut Counts) {
        counts.exits += 1;
    }

    fn handle(&mut self, event: Signal) -> Option<Box<dyn BoxedState>> {
        (event == Signal::Next).then(|| Box::new(Self((self.0 + 1) % RING)) as _)
    }
}

#[derive(Clone, Copy)]
enum Quarter {
    First,
    Second,
    Third,
    Fourth,
}

impl IntoStateMachine for Counts {
    type Event<'a> = Signal;
    type Context<'a> = ();
    type State = Quarter;
    type Superstate<'a> = ();

    fn initial() -> Quarter {
        Quarter::First
    }
}

impl statig::blocking::State<Counts> for Quarter {
    fn call_handler(&mut self, _: &mut Counts, event: &Signal, (): &mut ()) -> statig::Outcome<Self> {
        statig::Outcome::Transition(match (*self, event) {
            (_, Signal::Other) => return statig::Outcome::Handled,
            (Self::First, _) => Self::Second,
            (Self::Second, _) => Self::Third,
            (Self::Third, _) => Self::Fourth,
            (Self::Fourth, _) => Self::First,
        })
    }

    fn call_entry_action(&mut self, counts: &mut Counts, (): &mut ()) {
        counts.entries += 1;
    }

    fn call_exit_action(&mut self, counts: &mut Counts, (): &mut ()) {
        counts.exits += 1;
    }
}

fn ring(states: u16) -> (Machine, Counts) {
    let state = |index: u16| StateDef::new(format!("s{index}")).on("next", format!("s{}", (index + 1) % RING));
    let machine = Machine::new(Chart::compile(&Definition::new((0..states).map(state))).unwrap());
    let mut counts = Counts::default();
    machine.start(&mut counts);
    (machine, counts)
}

fn transition(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("transition");

    let (mut state, mut counts): (Box<dyn BoxedState>, _) = (Box::new(Station(0)), Counts::default());
    assert!(state.handle(Signal::Other).is_none());
    state.enter(&mut counts);
    group.bench_function("boxed state", |bencher| {
        bencher.iter(|| {
            if let Some(next) = black_box(&mut state).handle(black_box(Signal::Next)) {
                state.exit(&mut counts);
                state = next;
                state.enter(&mut counts);
            }
        });
    });
    counts.check();

    let mut machine = Counts::default().uninitialized_state_machine().init();
    group.bench_function("statig", |bencher| bencher.iter(|| black_box(&mut machine).handle(black_box(&Signal::Next))));
    machine.inner().check();

    for states in [8, 8_000] {
        let (machine, mut counts) = ring(states);
        let mut index = 0;
        group.bench_function(format!("change, {states} states"), |bencher| {
            bencher.iter(|| {
                index = (index + 1) % RING;
                black_box(&machine).change(&mut counts, black_box(StateId(index + 1)))
            });
        });
        group.bench_function(format!("event by name, {states} states"), |bencher| {
            bencher.iter(|| black_box(&machine).send(&mut counts, black_box("next")));
        });
        let next = machine.resolve_event("next");
        group.bench_function(format!("resolved event, {states} states"), |bencher| {
            bencher.iter(|| black_box(&machine).send_resolved(&mut counts, black_box(&next), None));
        });
        counts.check();
    }
}

criterion_group!(benches, transition);
criterion_main!(benches);
