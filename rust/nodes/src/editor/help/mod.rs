//! The pages that F1 shows.

mod first_run;

const PAGES: [&str; 5] = [
    include_str!("StateMachine.xml"),
    include_str!("State.xml"),
    include_str!("StateTransition.xml"),
    include_str!("StateBlackboard.xml"),
    include_str!("StateMachineTools.xml"),
];

/// Class XML, one page for each class.
pub(crate) fn pages() -> Vec<String> {
    PAGES.map(|page| if cfg!(feature = "prefixed") { prefixed(page) } else { page.into() }).into()
}

fn prefixed(page: &str) -> String {
    let is_break = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let renamed = page.split_inclusive(is_break).flat_map(|piece| {
        let word = piece.trim_end_matches(is_break);
        [
            if ["StateMachine", "State", "StateTransition", "StateBlackboard"].contains(&word) { "Gsm" } else { "" },
            piece,
        ]
    });
    renamed.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_whole_class_names_are_prefixed() {
        let page = r#"<class name="State">States of a [StateMachine]: [method State._exit], StateMachineTools"#;
        let expected =
            r#"<class name="GsmState">States of a [GsmStateMachine]: [method GsmState._exit], StateMachineTools"#;
        assert_eq!(super::prefixed(page), expected);
    }
}
