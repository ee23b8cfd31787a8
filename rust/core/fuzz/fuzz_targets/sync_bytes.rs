#![no_main]

use std::sync::{Arc, LazyLock};

use state_machine_core::file::{self, Format};
use state_machine_core::{Chart, Machine};

static CHART: LazyLock<Arc<Chart>> = LazyLock::new(|| {
    let (definition, _) = file::read(include_bytes!("../../tests/fixtures/version_1.json"), Format::Json);
    Arc::new(Chart::compile(&definition).unwrap())
});

/// Gives `body` the header that it would have had from a machine, so that the fuzzer gets past the checksum.
fn signed(body: &[u8]) -> Vec<u8> {
    let checksum =
        body.iter().fold(CHART.fingerprint(), |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    [&[1][..], &checksum.to_le_bytes(), body].concat()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let machine: Machine = Machine::new(Arc::clone(&CHART));
    machine.set_following(true);
    assert_eq!(signed(&[]), machine.sync_bytes());
    for message in input.split(|&byte| byte == b'|') {
        for bytes in [message.to_vec(), signed(message)] {
            let before = machine.sync_bytes();
            let followed = machine.follow(&mut (), &bytes);
            assert_eq!(machine.sync_bytes(), if followed.is_ok() { bytes } else { before });
        }
    }
});
