//! Following another machine by its bytes.

use state_machine_core::{Machine, Request, StateId, SyncError, Time};

use crate::support::journal::{Journal, go, id, sketch, to};

const OUTLINE: &str = "A P:parallel(L(L1 L2) R) End:final";

/// Bytes with a good checksum, for any leaves.
fn bytes(leaves: &[u16]) -> Vec<u8> {
    let body: Vec<_> = leaves.iter().flat_map(|leaf| leaf.to_le_bytes()).collect();
    let step = |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let checksum = body.iter().fold(sketch(OUTLINE).chart().fingerprint(), step);
    [&[1][..], &checksum.to_le_bytes(), &body].concat()
}

#[test]
fn only_a_legal_configuration_of_the_same_chart_is_read() {
    let chart = sketch(OUTLINE).chart();
    assert_eq!(chart.read_sync_bytes(&bytes(&[5, 6])), Ok(vec![StateId(5), StateId(6)]));
    for leaves in [&[5][..], &[6, 5], &[4, 5, 6], &[1, 7], &[2], &[0], &[8], &[1; 9]] {
        assert_eq!(chart.read_sync_bytes(&bytes(leaves)), Err(SyncError::Mismatch), "{leaves:?}");
    }
    let good = bytes(&[1]);
    for damaged in [&good[..3], &good[..6], &sketch("A B").run().0.sync_bytes()] {
        assert_eq!(chart.read_sync_bytes(damaged), Err(SyncError::Mismatch));
    }
    assert_eq!(chart.read_sync_bytes(&[&[2], &good[1..]].concat()), Err(SyncError::Version(2)));
}

#[test]
fn a_follower_starts_moves_finishes_and_stops_with_its_leader() {
    let (machine, mut host) = (Machine::new(sketch(OUTLINE).chart()), Journal::default());
    host.closed.push(id(&machine, "L2"));
    let steps: [(&[u16], _); 6] = [
        (&[4, 6], "starting +P +L +L1 +R >L1"),
        (&[5, 6], "-L1 +L2 L1>L2"),
        (&[5, 6], ""),
        (&[7], "-R -L2 -L -P +End L2>End -End finished"),
        (&[1], "starting +A >A"),
        (&[], "-A"),
    ];
    for (leaves, log) in steps {
        assert_eq!(machine.follow(&mut host, &bytes(leaves)), Ok(()));
        assert_eq!((host.take(), machine.sync_bytes()), (log.into(), bytes(leaves)));
        assert_eq!(machine.accepts_requests(), machine.is_running());
    }
}

#[test]
fn a_follower_decides_nothing_until_it_leads_again() {
    let (machine, mut host) = sketch("A B C").add("A", to("B").when("x")).add("A", to("C").on("go")).run();
    machine.send_after(Time(1), "go");
    machine.wake_after(id(&machine, "A"), Time(2), 3);
    machine.post(go("C"));
    machine.set_following(true);
    host.facts.push("x");
    assert!(machine.is_following() && machine.snapshot().waiting.is_empty());
    assert!(
        !machine.send(&mut host, "go") && !machine.post(Request::Pop) && machine.send_after(Time(1), "go").is_none()
    );
    machine.advance(&mut host, 1.0);
    machine.until_handled(&mut host, |_, _| unreachable!());
    assert_eq!(host.take(), "wake:3");
    machine.set_following(false);
    assert!(!machine.is_following() && !machine.is_suspended());
    host.sleeps = true;
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "-A +B A>B ~B");
}
