//! Renaming the classes in the addon's files, to match the library's `prefixed` feature.

use super::Contents;

const CLASSES: [&str; 4] = ["StateMachine", "State", "StateTransition", "StateBlackboard"];
/// The kinds of file that name the classes.
const KINDS: [&str; 6] = [".gd", ".cs", ".txt", ".tscn", ".tres", ".gdextension"];

/// Puts `Gsm` before each class name that stands as a whole word.
pub(crate) fn text(text: &str) -> String {
    let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let rename = |piece| {
        let word = str::trim_end_matches(piece, ends_word);
        [if CLASSES.contains(&word) { "Gsm" } else { "" }, piece]
    };
    text.split_inclusive(ends_word).flat_map(rename).collect()
}

/// Paths are renamed too, since a script template's folder is named for its class.
pub(super) fn files(contents: &Contents) -> Contents {
    let rename = |(path, bytes): (&String, &Vec<u8>)| match str::from_utf8(bytes) {
        Ok(source) if KINDS.iter().any(|kind| path.ends_with(kind)) => (text(path), text(source).into()),
        _ => (text(path), bytes.clone()),
    };
    contents.iter().map(rename).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_renamed() {
        assert_eq!(
            text(
                "State.new() as Array[StateMachine], StateMachineOverlay, my_State, éState, \"StateTransition\"\nState"
            ),
            "GsmState.new() as Array[GsmStateMachine], StateMachineOverlay, my_State, éState, \"GsmStateTransition\"\nGsmState"
        );
    }
}
