pub(crate) mod outline;
pub(crate) mod random;
pub(crate) mod reference;
pub(crate) mod scxml;

use state_machine_core::Chart;
use state_machine_core::file::{self, Format};

/// Reads and compiles a file, or gives every problem with it.
pub(crate) fn load(text: impl AsRef<[u8]>, format: Format) -> Result<Chart, Vec<String>> {
    let (definition, mut problems) = file::read(text.as_ref(), format);
    let (chart, more) = Chart::compile_leniently(&definition);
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
