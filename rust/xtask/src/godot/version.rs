//! Reading what `godot --version` prints.

use anyhow::{Context, Result, ensure};

const MINIMUM: [u32; 2] = [4, 4];

#[derive(Debug)]
pub(super) struct Version {
    number: String,
    /// `stable`, `rc1` and so on.
    status: String,
    pub(super) dotnet: bool,
}

impl Version {
    /// Refuses a version that the addon does not run on.
    pub(super) fn accept(printed: &str) -> Result<Self> {
        let parse = |line: &str| {
            let parts: Vec<_> = line.trim().split('.').collect();
            let numbers: Vec<u32> = parts.iter().map_while(|part| part.parse().ok()).collect();
            let status = parts.get(numbers.len()).filter(|_| numbers.len() >= 2)?.to_string();
            let version = Self { number: parts[..numbers.len()].join("."), status, dotnet: parts.contains(&"mono") };
            Some((numbers, version))
        };
        let (numbers, version) =
            printed.lines().find_map(parse).with_context(|| format!("no version of Godot in: {}", printed.trim()))?;
        let [major, minor] = MINIMUM;
        let usable = numbers[0] == major && numbers[1] >= minor;
        ensure!(usable, "this is Godot {}, and the addon needs {major}.{minor} or a later {major}.x", version.number);
        Ok(version)
    }

    /// The name of its official release.
    pub(super) fn tag(&self) -> String {
        format!("{}-{}", self.number, self.status)
    }

    /// The version of its .NET packages, such as `4.6.0` or `4.7.0-beta.2`.
    pub(super) fn package(&self) -> String {
        let patch = if self.number.matches('.').count() < 2 { ".0" } else { "" };
        match self.status.find(|letter: char| letter.is_ascii_digit()) {
            Some(digits) => format!("{}{patch}-{}.{}", self.number, &self.status[..digits], &self.status[digits..]),
            None => format!("{}{patch}", self.number),
        }
    }

    /// Where the editor installs its templates, under `export_templates`.
    pub(super) fn template_folder(&self) -> String {
        format!("{}.{}{}", self.number, self.status, if self.dotnet { ".mono" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_from_the_minimum_on_are_accepted() {
        for (printed, tag, folder, package) in [
            ("4.4.stable.official.4c311cbee\r\n", "4.4-stable", "4.4.stable", "4.4.0"),
            ("a notice from the loader\n4.6.3.stable.debian", "4.6.3-stable", "4.6.3.stable", "4.6.3"),
            ("4.10.rc2.mono.official.abc", "4.10-rc2", "4.10.rc2.mono", "4.10.0-rc.2"),
        ] {
            let version = Version::accept(printed).unwrap();
            assert_eq!([version.tag(), version.template_folder(), version.package()], [tag, folder, package]);
        }
    }

    #[test]
    fn other_versions_and_other_programs_are_refused() {
        for (printed, reason) in [
            ("4.3.stable.official.77dcf97d8", "this is Godot 4.3, and the addon needs 4.4"),
            ("3.6.stable.debian", "this is Godot 3.6"),
            ("5.0.dev1.official", "this is Godot 5.0"),
            ("git version 2.47.3", "no version of Godot in: git version"),
            ("", "no version of Godot"),
        ] {
            let error = Version::accept(printed).unwrap_err().to_string();
            assert!(error.contains(reason), "{error}");
        }
    }

    #[test]
    fn the_extension_states_the_same_minimum() {
        let extension = include_str!("../../../../addons/state_machine/state_machine.gdextension");
        assert!(extension.contains(&format!("compatibility_minimum = \"{}.{}\"", MINIMUM[0], MINIMUM[1])));
    }
}
