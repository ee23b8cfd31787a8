//! `export_chart_text` and `export_chart_file`.

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::Error;
use godot::prelude::*;
use state_machine_core::file::{Output, Written};

use crate::engine::tree::NodeId;
use crate::engine::{StateMachine, report};
use crate::machine::with_settings;

pub(super) fn register() {
    methods! { StateMachine:
        fn export_chart_text(this, format: GString) -> VarDictionary {
            let list = |lines: &[String]| lines.iter().map(GString::from).collect::<PackedStringArray>();
            let (text, losses, problems) = match export(this, &format.to_string()) {
                Ok(Written { text, losses, .. }) => (text, losses, Vec::new()),
                Err(problems) => (String::new(), Vec::new(), problems),
            };
            vdict! { "text" => text.as_str(), "losses" => &list(&losses), "problems" => &list(&problems) }
        }
        fn export_chart_file(this, path: GString) -> Error {
            export_file(this, &path)
        }
    }
}

fn export(machine: InstanceId, format: &str) -> Result<Written, Vec<String>> {
    let unknown = || vec![format!("there is no format \"{format}\". Use json, scxml or mmd, which is Mermaid.")];
    let output = Output::named(format).ok_or_else(unknown)?;
    let found = NodeId::find(machine).zip(with_settings(machine, |settings| settings.clone()));
    let (node, settings) = found.ok_or_else(|| vec![String::from("the machine can't be reached from this thread.")])?;
    crate::chart::export(node, &settings, output)
}

fn export_file(machine: InstanceId, path: &GString) -> Error {
    let refuse = |cause: &str, error| {
        report::error(machine, format!("\"{path}\" was not written: {cause}"));
        error
    };
    let written = match export(machine, &path.get_extension().to_string()) {
        Ok(written) => written,
        Err(problems) => return refuse(&problems.join("\n"), Error::ERR_INVALID_DATA),
    };
    let Some(mut file) = FileAccess::open(path, ModeFlags::WRITE) else {
        return refuse(
            "it can't be opened. Check that its folder exists and can be written to.",
            FileAccess::get_open_error(),
        );
    };
    if !file.store_string(&written.text) {
        return refuse("storing it failed. Check that the disk has room.", Error::ERR_FILE_CANT_WRITE);
    }
    if !written.losses.is_empty() {
        report::warning(
            machine,
            format!("\"{path}\" does not hold all of the machine:\n{}", written.losses.join("\n")),
        );
    }
    Error::OK
}
