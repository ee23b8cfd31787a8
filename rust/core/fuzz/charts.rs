//! What the targets for both kinds of chart file do.

use state_machine_core::file::{self, Format, Output, Surroundings};
use state_machine_core::{Chart, Machine};

/// Reads and compiles a file, and writes and runs it if it is a chart.
pub fn read_and_run(bytes: &[u8], format: Format) {
    let (definition, extras, mut problems) = file::read_with_extras(bytes, format);
    let (chart, more) = Chart::compile_leniently_with(&definition, &extras);
    problems.extend(more);
    let lines = bytes.iter().filter(|&&byte| byte == b'\n').count() as u32 + 1;
    assert!(problems.iter().all(|problem| problem.line <= lines), "{problems:?}");
    if !problems.is_empty() {
        return;
    }
    file::write(&chart, Output::Mermaid, &Surroundings::default());
    for (output, format) in [(Output::Json, Format::Json), (Output::Scxml, Format::Scxml)] {
        let written = file::write(&chart, output, &Surroundings::default());
        let (definition, extras, mut problems) = file::read_with_extras(written.text.as_bytes(), format);
        problems.extend(Chart::compile_leniently_with(&definition, &extras).1);
        assert!(problems.is_empty() || !written.losses.is_empty(), "{problems:?}\n{}", written.text);
    }
    let machine: Machine = Machine::new(chart);
    let chart = machine.chart();
    machine.start(&mut ());
    for event in chart.transitions().flat_map(|id| &chart[id].events).take(12) {
        machine.send(&mut (), event.as_str());
        machine.advance(&mut (), 0.01);
        // Only a legal configuration reads back.
        assert_eq!(chart.read_sync_bytes(&machine.sync_bytes()), Ok(machine.leaves().collect()));
    }
}
