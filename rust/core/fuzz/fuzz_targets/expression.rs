#![no_main]

use state_machine_core::{Dialect, expression};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for dialect in [Dialect::Native, Dialect::Scxml] {
        if let Err(message) = expression::parse(text, dialect) {
            assert!(!message.is_empty());
        }
    }
});
