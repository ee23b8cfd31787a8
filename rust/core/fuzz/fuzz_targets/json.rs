#![no_main]

use state_machine_core::file::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| state_machine_fuzz::read_and_run(bytes, Format::Json));
