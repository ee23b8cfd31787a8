//! Random SCXML charts do all that they do in the order that the standard's own algorithm gives.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use state_machine_core::file::Format;
use state_machine_core::{Dialect, ExprId, Failed, Host, Machine, StateId};

use crate::support::random::{self, EVENTS};
use crate::support::reference::Reference;
use crate::support::{decide, load, scxml};

const STEPS: usize = 16;

#[derive(Default)]
struct Recorder {
    n: u32,
    log: Vec<String>,
}

impl Host for Recorder {
    fn enter(&mut self, machine: &Machine, state: StateId) {
        self.log.push(format!("+{}", machine.chart()[state].name));
    }

    fn exit(&mut self, machine: &Machine, state: StateId) {
        self.log.push(format!("-{}", machine.chart()[state].name));
    }

    fn condition(&mut self, machine: &Machine, guard: ExprId) -> Result<bool, Failed> {
        Ok(decide(&machine.chart()[guard].source.text, self.n, |name| machine.is_in(name)))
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
fn every_action_runs_in_the_order_of_appendix_d() {
    let config = random::config(800);
    let (most, compared) = (config.cases as usize * STEPS, Cell::new(0));
    let result =
        TestRunner::new(config).run(&(random::tape(700), random::tape(2 * STEPS)), |(mut tape, mut inputs)| {
            let definition = random::chart(&mut tape, Dialect::Scxml);
            let text = scxml::write(&definition);
            let machine: Machine = Machine::new(load(&text, Format::Scxml).unwrap());
            let (mut host, mut reference) = (Recorder::default(), Reference::new(&definition));
            let mut steps = Vec::new();
            for step in 0..STEPS {
                let event = Some(inputs.pick(&EVENTS)).filter(|_| !inputs.one_in(5));
                steps.push(event.unwrap_or("0.5 s"));
                let expected = match event {
                    _ if step == 0 => reference.start().map(|()| machine.start(&mut host)),
                    Some(event) => reference.send(event).map(|()| _ = machine.send(&mut host, event)),
                    None => reference.advance(0.5).map(|()| _ = machine.advance(&mut host, 0.5)),
                };
                if expected.is_err() {
                    break;
                }
                prop_assert_eq!(
                    std::mem::take(&mut host.log),
                    std::mem::take(&mut reference.log),
                    "after {:?} in\n{}",
                    &steps[1..],
                    text
                );
                compared.set(compared.get() + 1);
            }
            Ok(())
        });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(compared.get() > most / 2, "only {} of {most} steps had an answer to compare with", compared.get());
}
