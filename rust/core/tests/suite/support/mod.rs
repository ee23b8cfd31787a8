pub(crate) mod extras;
pub(crate) mod journal;
pub(crate) mod outline;
pub(crate) mod player;
pub(crate) mod random;
pub(crate) mod reference;
pub(crate) mod scxml;

use state_machine_core::file::{self, Format};
use state_machine_core::{Chart, Kind, Machine, StateId};

/// Reads and compiles a file, or gives every problem with it.
pub(crate) fn load(text: impl AsRef<[u8]>, format: Format) -> Result<Chart, Vec<String>> {
    let (definition, extras, mut problems) = file::read_with_extras(text.as_ref(), format);
    let (chart, more) = Chart::compile_leniently_with(&definition, &extras);
    problems.extend(more);
    if problems.is_empty() { Ok(chart) } else { Err(problems.iter().map(ToString::to_string).collect()) }
}

/// Decides a random chart's guard, from a counter `n` and the active states.
pub(crate) fn decide(guard: &str, n: u32, is_in: impl Fn(&str) -> bool) -> bool {
    match guard.split_once('\'') {
        Some((start, rest)) => is_in(rest.trim_end_matches("')")) != start.starts_with('!'),
        None => guard == format!("n % 3 == {}", n % 3),
    }
}

#[track_caller]
pub(crate) fn assert_legal<D>(machine: &Machine<D>) {
    let chart = machine.chart();
    assert_eq!(machine.is_running(), machine.active().next().is_some());
    for state in chart.states() {
        let is_active = if state == StateId::ROOT { machine.is_running() } else { machine.is_active(state) };
        let children = chart[state].children.iter().filter(|&&child| !chart[child].kind.is_history());
        let expected = match chart[state].kind {
            _ if !is_active => 0,
            Kind::Parallel => children.count(),
            Kind::Normal | Kind::Final => children.count().min(1),
            Kind::ShallowHistory | Kind::DeepHistory => panic!("a history state is active"),
        };
        let active = chart[state].children.iter().filter(|&&child| machine.is_active(child)).count();
        assert_eq!(active, expected, "active children of {:?}", chart[state].name);
    }
    if machine.is_running() {
        assert_eq!(machine.current(), machine.leaves().next());
    }
}
