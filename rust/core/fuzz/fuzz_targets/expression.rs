#![no_main]

#[expect(dead_code, reason = "only the parser is called")]
#[path = "../../../nodes/src/expression/syntax/mod.rs"]
mod syntax;

use state_machine_core::Dialect;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for dialect in [Dialect::Native, Dialect::Scxml] {
        if let Err(message) = syntax::parse(text, dialect) {
            assert!(!message.is_empty());
        }
    }
});
