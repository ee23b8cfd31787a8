//! Shows that each kind of fault fails an engine test, and that the tests after it still run.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::{self, Run};
use crate::files;
use crate::godot::Godot;
use crate::project::Project;
use crate::tally::Tally;

const PASSES: [&str; 3] = ["test_expected_messages", "test_whole_frames", "test_after_the_others"];
/// Each failure in order: the end of its name, and part of its reason.
const FAILURES: [(&str, &str); 26] = [
    ("test_broken.gd", "Parse Error"),
    ("test_empty.gd", "has no test_* method"),
    ("test_false_check", "why: the condition is false"),
    ("test_unequal", "expected [1, 3]"),
    ("test_unlike_types", "expected \"1\""),
    ("test_int_for_a_float", "expected 1.0 (float)"),
    ("test_string_for_a_name", "expected [&\"a\"]"),
    ("test_string_for_a_key", "expected { &\"a\": 1 }"),
    ("test_array_for_a_packed_one", "(PackedInt32Array)"),
    ("test_freed_object_for_null", "(Nil)"),
    ("test_failure_before_a_skip", "the condition is false"),
    ("test_not_near", "but got nan"),
    ("test_no_check", "checks nothing"),
    ("test_error", "unexpected ERROR: oops"),
    ("test_warning_for_an_error", "unexpected WARNING: oops"),
    ("test_error_twice", "unexpected ERROR: oops"),
    ("test_error_too_early", "no Error came"),
    ("test_error_with_one_part", "no Error came"),
    ("test_script_error", "unexpected SCRIPT ERROR"),
    ("test_panic", "panicked at"),
    ("test_panic_among_allowed_errors", "panicked at"),
    ("test_quit", "ended early"),
    ("test_crash", "crashed"),
    ("test_hang", "hung"),
    ("test_leaked_node", "leaks 1 nodes"),
    ("outside any test", "leaked at exit"),
];

pub(super) fn can_fail(godot: &Godot) -> Result<()> {
    let project = Project { godot, folder: files::scratch("harness") };
    files::clear(&project.folder)?;
    project.add_fixture("harness")?;
    engine::add_runner(&project)?;
    // Written here, since the linters would refuse it as a file.
    files::write(&project.folder.join("tests/test_broken.gd"), "func test_broken(:\n")?;
    let run = |filter, tally: &mut Tally| {
        Run { project: &project, filter, template: None, limit: Duration::from_secs(5) }.all(tally)
    };

    let mut tally = Tally::silent();
    run("", &mut tally)?;
    let Tally { passed, failed, skipped, .. } = &tally;
    ensure!(*skipped == ["test_faults.gd::test_skipped"], "these were skipped: {skipped:#?}");
    let as_meant = passed.len() == PASSES.len() && passed.iter().zip(PASSES).all(|(name, end)| name.ends_with(end));
    ensure!(as_meant, "these passed: {passed:#?}\nand these failed: {failed:#?}");
    ensure!(failed.len() == FAILURES.len(), "these failed: {failed:#?}");
    for ((name, faults), (end, reason)) in failed.iter().zip(FAILURES) {
        ensure!(name.ends_with(end) && faults.contains(reason), "expected {end}: {reason}\nbut got {name}: {faults}");
    }
    ensure!(run("no such test", &mut Tally::silent()).is_err(), "a filter that matches nothing passed");
    Ok(())
}
