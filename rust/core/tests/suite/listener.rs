//! What a debugger is told of a machine's steps.

use std::cell::RefCell;
use std::sync::Arc;

use state_machine_core::file::{self, Format};
use state_machine_core::{Chart, Machine, TraceDetail, TraceEntry, limits};

const CHART: &str = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
    <state id="A"><transition event="next" target="B"/></state>
    <state id="B"><transition event="next" target="Both"/><transition event="back" target="A"/></state>
    <parallel id="Both">
        <state id="Left"><state id="L1"><transition event="next" target="L2"/></state><state id="L2"/></state>
        <state id="Right"><state id="R1"><transition event="next" target="R2"/></state><state id="R2"/></state>
    </parallel></scxml>"#;

thread_local! {
    static MACHINE: Machine = Machine::new(Chart::compile(&file::read(CHART.as_bytes(), Format::Scxml).0).unwrap());
    static HEARD: RefCell<Vec<String>> = RefCell::default();
}

fn listen(key: u64, entry: &TraceEntry, detail: &TraceDetail) {
    MACHINE.with(|machine| {
        assert_eq!((key, machine.trace().last()), (7, Some(entry)));
        let names = |states: &[_]| states.iter().map(|&it| machine.chart().label(it)).collect::<Vec<_>>().join(" ");
        let active = names(&machine.active().collect::<Vec<_>>());
        let (exits, entries, count) = (names(detail.exits), names(detail.entries), detail.transitions.len());
        let more = if detail.continues { ", continued" } else { "" };
        HEARD.with_borrow_mut(|heard| heard.push(format!("in [{active}]: [{exits}] to [{entries}] by {count}{more}")));
    });
}

#[test]
fn a_listener_hears_each_step_before_it_is_taken() {
    MACHINE.with(|machine| {
        machine.set_trace_listener(Some((listen, 7)));
        machine.start(&mut ());
        for event in ["next", "other", "next", "next"] {
            machine.send(&mut (), event);
        }
    });
    let expected = [
        "in []: [] to [A] by 0",
        "in [A]: [A] to [B] by 1",
        "in [B]: [] to [] by 0",
        "in [B]: [B] to [Both Left L1 Right R1] by 1",
        "in [Both Left L1 Right R1]: [L1 R1] to [L2 R2] by 2",
        "in [Both Left L1 Right R1]: [L1 R1] to [L2 R2] by 2, continued",
    ];
    assert_eq!(HEARD.take(), expected);
}

#[test]
fn the_trace_is_the_same_however_a_listener_comes_and_goes() {
    MACHINE.with(|machine| {
        let plain: Machine = Machine::new(Arc::clone(machine.chart()));
        [machine, &plain].iter().for_each(|machine| machine.start(&mut ()));
        for round in 0..3 * limits::TRACE {
            machine.set_trace_listener((round % 3 == 0).then_some((listen, 7)));
            let event = ["next", "back"][round % 2];
            [machine, &plain].iter().for_each(|machine| assert!(machine.send(&mut (), event)));
            assert_eq!(machine.trace(), plain.trace());
        }
        assert_eq!(HEARD.take().len(), limits::TRACE);
        machine.set_trace_listener(Some((listen, 7)));
        assert!(machine.migrate(Arc::clone(machine.chart()), Some, Some).has_trace_listener());
    });
}
