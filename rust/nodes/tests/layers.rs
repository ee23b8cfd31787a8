//! Each module imports only the layers before it, and only the first knows gdext's hidden API.

use std::fs;
use std::path::{Path, PathBuf};

/// Modules of one entry are peers, and import nothing of each other.
const LAYERS: &[&[&str]] = &[
    &["engine"],
    &["schedule"],
    &["expression", "animation"],
    &["board"],
    &["behavior"],
    &["chart"],
    &["save"],
    &["machine"],
    &["editor"],
    &["classes", "api"],
];
const ENGINE_ONLY: &[&str] = &["unsafe", "godot::sys", "godot_core", "::private", "_sys("];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|peers| peers.contains(&module))
}

/// What is wrong with the text of `file`, a path from `src`.
fn faults(file: &Path, text: &str) -> Vec<String> {
    let module = file.with_extension("").iter().next().unwrap().to_string_lossy().into_owned();
    let Some(layer) = layer_of(&module) else { return vec![format!("{module} is in no layer")] };
    let to_root = "super::".repeat(file.iter().count() - usize::from(file.ends_with("mod.rs")));
    let mut faults = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let code = line.split("//").next().unwrap_or_default();
        let mut fault = |what: String| faults.push(format!("{}:{}: {what}", file.display(), index + 1));
        // `$crate` is a macro's way back from its user's code.
        for path in code.replace("$crate::", "").replace(&to_root, "crate::").split("crate::").skip(1) {
            let name: String = path.chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_').collect();
            match layer_of(&name) {
                Some(other) if other < layer || name == module => {}
                Some(_) => fault(format!("{module} imports {name}, which is no earlier layer")),
                None => fault(format!("crate::{name} names no layer; import it from its own module")),
            }
        }
        for word in ENGINE_ONLY.iter().filter(|&word| module != "engine" && code.contains(word)) {
            fault(format!("{word} belongs in engine"));
        }
    }
    faults
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn imports_run_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files: Vec<_> = sources(&root).into_iter().filter(|path| *path != root.join("lib.rs")).collect();
    assert!(files.len() > LAYERS.len());
    let faults_of = |path: &PathBuf| faults(path.strip_prefix(&root).unwrap(), &fs::read_to_string(path).unwrap());
    assert_eq!(files.iter().flat_map(faults_of).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_way_to_reach_a_later_layer_is_caught() {
    let cases = [
        ("board/live.rs", "use crate::engine::report; use super::plain; // crate::machine", 0),
        ("board/live.rs", "use crate::machine::Runtime;", 1),
        ("board/live.rs", "let x = crate::editor::warnings(node);", 1),
        ("board/live.rs", "use crate::{engine, machine};", 1),
        ("board/live.rs", "use crate::Save;", 1),
        ("board/live.rs", "use super::super::machine;", 1),
        ("board/mod.rs", "use super::machine;", 1),
        ("api.rs", "use crate::classes::state;", 1),
        ("board/live.rs", "unsafe { name.string_sys() }", 2),
        ("other.rs", "", 1),
    ];
    for (file, text, count) in cases {
        assert_eq!(faults(Path::new(file), text).len(), count, "{file}: {text}");
    }
}
