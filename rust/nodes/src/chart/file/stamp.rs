//! Telling that a file has not changed, in much less time than it takes to read it.

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use godot::classes::{Engine, Os, ProjectSettings};
use godot::obj::Singleton;

/// Where a file's bytes are.
pub(super) enum Location {
    Disk(PathBuf),
    /// Inside an exported game, or under an id that is not known yet. Only loading another pack can change those.
    Pack,
}

/// While this stays the same, so does the file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stamp {
    Written { at: SystemTime, length: u64 },
    Frame(u64),
}

impl Location {
    pub(super) fn of(path: &str) -> Self {
        if path.starts_with("uid://") || path.starts_with("res://") && !Os::singleton().has_feature("editor") {
            return Self::Pack;
        }
        Self::Disk(ProjectSettings::singleton().globalize_path(path).to_string().into())
    }

    pub(super) fn stamp(&self) -> Option<Stamp> {
        match self {
            // The engine's own time for a file is in whole seconds, and a game can save one twice in that.
            Self::Disk(path) => {
                let metadata = path.metadata().ok()?;
                Some(Stamp::Written { at: metadata.modified().ok()?, length: metadata.len() })
            }
            Self::Pack => Some(Stamp::Frame(Engine::singleton().get_process_frames())),
        }
    }
}

impl Stamp {
    /// False while the file system's clock may still give another write the same time.
    pub(super) fn is_settled(&self) -> bool {
        let Self::Written { at, .. } = self else { return true };
        let is_coarse = at.duration_since(UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
        let age = at.elapsed().unwrap_or_else(|ahead| ahead.duration());
        age > Duration::from_millis(if is_coarse { 2_000 } else { 20 })
    }
}
