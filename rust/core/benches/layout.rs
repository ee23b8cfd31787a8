//! How the time to lay out a chart grows with its size. Fails if ten times the states take over 30 times as long.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use state_machine_core::layout::{Arrow, Shape, arrange};

const MOST_GROWTH: f64 = 30.0;
const ROUNDS: usize = 15;

type Diagram = (Vec<Shape>, Vec<Arrow>);

/// States in groups of ten, each group inside its first state if `nested`. Every state leads to the next and to
/// another of its group, and one in each group leads anywhere in the chart. Two arrows in three have a label.
fn diagram(states: usize, nested: bool, mut seed: u64) -> Diagram {
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % below
    };
    let (mut shapes, mut arrows) = (Vec::new(), Vec::new());
    for from in 0..states {
        let group = from - from % 10;
        let parent = (nested && from != group).then_some(group);
        let initial = from == 0 || (nested && from == group + 1);
        shapes.push(Shape { parent, size: [70 + random(60) as i32, 40], initial, pin: None });
        let far = (from == group + 5).then(|| random(states));
        for to in [(from + 1) % states, group + 1 + random(9)].into_iter().chain(far) {
            arrows.push(Arrow { from, to, label: (random(3) > 0).then(|| [40 + random(100) as i32, 18]) });
        }
    }
    (shapes, arrows)
}

fn time(diagrams: &[Diagram]) -> Duration {
    let start = Instant::now();
    for (shapes, arrows) in diagrams {
        black_box(arrange(shapes, arrows));
    }
    start.elapsed() / diagrams.len() as u32
}

fn main() -> ExitCode {
    let mut code = ExitCode::SUCCESS;
    println!("{:8}{:>12}{:>12}{:>8}", "chart", "50 states", "500 states", "growth");
    for (name, nested) in [("nested", true), ("flat", false)] {
        let sizes = [50, 500].map(|states| [1, 2, 3, 4, 5].map(|seed| diagram(states, nested, seed)));
        // The sizes take turns, so that a busy moment on the machine falls on both.
        let mut best = [Duration::MAX; 2];
        for _ in 0..ROUNDS {
            best = [0, 1].map(|size| best[size].min(time(&sizes[size])));
        }
        let growth = best[1].div_duration_f64(best[0]);
        println!("{name:8}{:>12.1?}{:>12.1?}{growth:>8.1}", best[0], best[1]);
        if growth > MOST_GROWTH {
            code = ExitCode::FAILURE;
        }
    }
    code
}
