//! A state that finishes says how.

use state_machine_core::{Event, Host, Machine, Outcome, Request, StateId};

use crate::support::journal::{Core, Sketch, id, leaves, sketch, through_json, to};

fn fight() -> Sketch {
    sketch("Fight(On Won:final Lost:final) Over Next")
        .add("Fight", to("Over").on("done.Lost"))
        .add("Fight", to("Next").on("done"))
}

/// Writes down the three names that an event goes by.
#[derive(Default)]
struct Names(Vec<String>);

impl Host<usize> for Names {
    fn handle_event(&mut self, machine: &Core, _: StateId, event: &Event<usize>) -> bool {
        self.0.push(format!("{} {} {}", event.name, machine.event_name().unwrap(), machine.full_event_name().unwrap()));
        false
    }
}

#[test]
fn a_final_child_or_a_request_names_the_outcome_and_done_matches_any() {
    for (outcome, expected) in [("Lost", "Over"), ("Won", "Next")] {
        let (machine, mut host) = fight().run();
        machine.change(&mut host, outcome);
        assert_eq!(leaves(&machine), expected);
        machine.start(&mut host);
        machine.request(&mut host, id(&machine, "Fight"), Request::FinishAs(outcome.into()));
        assert_eq!((leaves(&machine), machine.outcome(id(&machine, "Fight"))), (expected.into(), Outcome::Success));
        assert_eq!(machine.trace().pop().unwrap().event.unwrap(), format!("done.{outcome}"));
    }
}

#[test]
fn handlers_hear_done_but_an_ordinary_event_keeps_its_name() {
    let ((machine, _), mut names) = (fight().run(), Names::default());
    machine.change(&mut names, "Lost");
    machine.send(&mut names, "done.Lost");
    assert_eq!(names.0, ["done done done.Lost", "done.Lost done.Lost done.Lost"]);
}

#[test]
fn both_names_outlast_a_delay_and_a_save() {
    let chart = sketch("Fight(On Lost:final) Over").add("Fight", to("Over").on("done.Lost").after(1.0));
    let (machine, mut host) = chart.run();
    host.at("+Over", |it| {
        assert_eq!((it.event_name(), it.full_event_name()), (Some("done".into()), Some("done.Lost".into())))
    });
    host.save_at("-Lost");
    machine.change(&mut host, "Lost");
    machine.advance(&mut host, 1.0);
    let copy = Machine::new(chart.chart());
    copy.restore(&through_json(machine.chart(), host.saves.remove(0), copy.chart()));
    copy.settle(&mut host);
    assert_eq!(host.take().matches("+Over").count(), 2);
}
