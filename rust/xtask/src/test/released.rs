//! Compiles Rust that was written against the release, unchanged, against today's library crates.

use anyhow::Result;

use crate::earlier::{Earlier, RELEASED};
use crate::tally::Tally;
use crate::{files, process};

pub(super) fn compiles(tally: &mut Tally) -> Result<()> {
    let released = Earlier::unpack(RELEASED)?;
    released.depend_on_todays("core")?;
    released.depend_on_todays("nodes")?;
    // What is left of the released core is its example, tests and benchmarks.
    files::clear(&released.crate_folder("core/src"))?;
    released.edit_manifest(Some("core"), "[dependencies]", "[dependencies]\nstate-machine-core.workspace = true")?;

    tally.check("the released sample compiles", released.sample(false).map(drop));
    let core = process::run(released.build("earlier-state-machine-core").arg("--all-targets"));
    tally.check("the released core's example, tests and benchmarks compile", core);
    Ok(())
}
