//! Random charts with extras do what the reference interpreter does, and extras that say nothing change nothing.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use state_machine_core::{
    Chart, Dialect, ExprId, Extras, Failed, Host, Machine, Request, Saved, StateId, Time, TransitionDef,
    TransitionExtras, TransitionId,
};

use crate::support::decide;
use crate::support::extras::{add_rivals, number, random_extras, rules};
use crate::support::journal::{leaves, to};
use crate::support::outline::outline;
use crate::support::player::Player;
use crate::support::random::{self, Case, EVENTS};
use crate::support::reference::ranked::{Ranked, can_exit, sent_by_update};

const STEPS: usize = 20;

#[derive(Clone, Default)]
struct Recorder {
    seed: u64,
    n: u32,
    log: Vec<String>,
}

impl Host for Recorder {
    fn starting(&mut self, machine: &Machine) {
        machine.seed(self.seed);
    }

    fn enter(&mut self, machine: &Machine, state: StateId) {
        self.log.push(format!("+{}", machine.chart()[state].name));
    }

    fn exit(&mut self, machine: &Machine, state: StateId) {
        self.log.push(format!("-{}", machine.chart()[state].name));
    }

    fn update(&mut self, machine: &Machine, state: StateId, _: f64) {
        self.log.push(format!("~{}", machine.chart()[state].name));
        sent_by_update(state.index(), self.n).inspect(|&event| _ = machine.post(Request::Send(event.into())));
    }

    fn has_gates(&self) -> bool {
        true
    }

    fn can_exit(&mut self, _: &Machine, state: StateId) -> bool {
        can_exit(state.index(), self.n)
    }

    /// So that whatever waits for a cooldown has to be woken by its end.
    fn polls(&self) -> bool {
        false
    }

    fn condition(&mut self, machine: &Machine, guard: ExprId) -> Result<bool, Failed> {
        Ok(decide(&machine.chart()[guard].source.text, self.n, |name| machine.is_in(name)))
    }

    fn number(&mut self, machine: &Machine, expression: ExprId) -> Result<f64, Failed> {
        Ok(number(&machine.chart()[expression].source.text, self.n))
    }

    fn assign(&mut self, _: &Machine, _: &str, _: ExprId) -> Result<(), Failed> {
        self.n += 1;
        Ok(())
    }

    fn call(&mut self, _: &Machine, action: &str, _: Option<()>) {
        self.log.push(action.into());
    }
}

#[test]
fn choices_buffers_and_updates_are_those_of_the_reference() {
    let config = random::config(500);
    let (most, compared, draws) = (config.cases as usize * STEPS, Cell::new(0), Cell::new(0));
    let inputs = (random::tape(1000), random::tape(4 * STEPS), any::<u64>());
    let result = TestRunner::new(config).run(&inputs, |(mut tape, mut inputs, seed)| {
        let mut definition = random::chart(&mut tape, Dialect::Scxml);
        add_rivals(&mut definition.root, &mut tape);
        let extras = random_extras(&definition, &mut tape);
        let machine: Machine = Machine::new(Chart::compile_with(&definition, &extras).unwrap());
        let (mut host, mut reference) =
            (Recorder { seed, ..Recorder::default() }, Ranked::new(&definition, &extras, seed));
        let mut steps = Vec::new();
        for step in 0..STEPS {
            let (kind, event) = (inputs.pick(&["send", "send", "buffer", "advance"]), inputs.pick(&EVENTS));
            steps.push((kind, event));
            let buffer = Request::Buffer(event.into(), Time::from_seconds(0.875).unwrap());
            let expected = match kind {
                _ if step == 0 => reference.start().map(|()| machine.start(&mut host)),
                "send" => reference.send(event).map(|()| _ = machine.send(&mut host, event)),
                "buffer" => {
                    reference.buffer(event, 0.875).map(|()| _ = machine.request(&mut host, StateId::ROOT, buffer))
                }
                _ => reference.advance(0.375).map(|()| _ = machine.advance(&mut host, 0.375)),
            };
            if expected.is_err() {
                break;
            }
            let logs = (std::mem::take(&mut host.log), std::mem::take(&mut reference.base.log));
            prop_assert_eq!(logs.0, logs.1, "after {:?} in\n{}{:?}", &steps[1..], outline(&definition), extras);
            compared.set(compared.get() + 1);
            // Neither asking nor a save and a load may show in what follows.
            machine.preview(&mut host, &event.into());
            if inputs.one_in(4) {
                let bytes = postcard::to_allocvec(&Saved::new(machine.chart(), machine.snapshot(), [])).unwrap();
                let saved: Saved = postcard::from_bytes(&bytes).unwrap();
                machine.restore(&saved.fit(machine.chart(), |_| None).unwrap().snapshot);
            }
        }
        draws.set(draws.get() + reference.draws as usize);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(compared.get() > most / 2, "only {} of {most} steps had an answer to compare with", compared.get());
    assert!(draws.get() > most / 100, "only {} draws were made", draws.get());
}

proptest! {
    #![proptest_config(random::config(100))]

    /// A chart with extras and a chart with none are asked by different code.
    #[test]
    fn a_disabled_transition_changes_no_callback(Case(plain) in random::case(), tape in random::tape(1500), moves in random::tape(80)) {
        let (mut definition, mut extras) = (plain.clone(), Extras::default());
        let mut last = &mut definition.root;
        while !last.children.is_empty() {
            last = last.children.last_mut().unwrap();
        }
        prop_assume!(!last.kind.is_history());
        last.transitions.push(TransitionDef::default().on("*"));
        let mut disabled = TransitionExtras::default();
        disabled.enabled = false;
        let plain = Chart::compile(&plain).unwrap();
        extras.transitions.insert(TransitionId(plain.transitions().len() as u32), disabled);
        let [expected, log] = [plain, Chart::compile_with(&definition, &extras).unwrap()].map(|chart| {
            let (machine, mut player) = (Machine::new(chart), Player::new(tape.clone(), moves.clone()));
            (0..10).for_each(|_| player.play(&machine));
            player.log
        });
        prop_assert_eq!(expected, log);
    }

    #[test]
    fn computed_priorities_lead_to_the_highest_and_stay_there(mut tape in random::tape(90)) {
        let names = ["Eat", "Sleep", "Play"];
        let chart = names.iter().fold(rules("Eat Sleep Play"), |chart, name| chart.add("", to(name), &format!("priority={name}")));
        let (machine, mut host) = chart.run();
        for _ in 0..30 {
            let before = leaves(&machine);
            host.numbers.extend(names.map(|name| (name, tape.below(4) as f64)));
            machine.advance(&mut host, 0.25);
            let highest = host.numbers.values().copied().fold(0.0, f64::max);
            let mut best = [&*before].into_iter().chain(names).filter(|name| host.numbers[name] == highest);
            prop_assert_eq!(&*leaves(&machine), best.next().unwrap());
            prop_assert!(host.take().matches('+').count() <= 1);
        }
    }
}
