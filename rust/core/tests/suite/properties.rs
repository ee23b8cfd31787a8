//! What holds for any chart and any requests, those made from inside hooks among them.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;
use state_machine_core::{Event, ExprId, Failed, Fault, Host, Machine, Request, StateId, TransitionId};

use crate::support::random::{self, Tape, case, request};
use crate::support::{assert_legal, decide};

const STEPS: usize = 24;

/// A host that checks each entry and exit, and that makes requests and refusals as its tape says.
#[derive(Clone)]
struct Meddler {
    tape: Tape,
    has_gates: bool,
    n: u32,
    /// Hooks run so far.
    work: u32,
    entered: BTreeSet<StateId>,
    log: Vec<String>,
}

impl Meddler {
    fn new(mut tape: Tape) -> Self {
        Self { has_gates: tape.one_in(3), tape, n: 0, work: 0, entered: BTreeSet::new(), log: Vec::new() }
    }

    /// There is time for a short cycle to reach its limit, but not for a chart that runs away again and again.
    fn is_spent(&self) -> bool {
        self.work > 6_000
    }

    fn note(&mut self, machine: &Machine<usize>, what: &str, state: StateId) {
        let (name, time) = (&machine.chart()[state].name, machine.time_in(state).seconds());
        self.log.push(format!("{what} {name} {time} {:?} {:?}", machine.data(), machine.outcome(state)));
        self.work += 1;
        machine.set_suspended(self.is_spent());
        if self.tape.one_in(8) {
            let from = if self.tape.one_in(2) { state } else { StateId::ROOT };
            let request = request(&mut self.tape, machine.chart());
            // A follower's life cycle is still its owner's business.
            if machine.is_following() && matches!(request, Request::Start | Request::Stop) {
                return;
            }
            let accepted = machine.request(self, from, request);
            self.log.push(accepted.to_string());
        }
    }

    /// Plays one move from outside, and checks where it leaves the machine.
    fn play(&mut self, machine: &Machine<usize>, moves: &mut Tape) {
        if self.is_spent() {
            return;
        }
        let (tick, request) =
            (moves.pick(&[None, None, Some(0.25), None, Some(0.625)]), request(moves, machine.chart()));
        self.log.push(format!("{tick:?} or {request:?}"));
        let answer = match tick {
            _ if !machine.is_running() => machine.request(self, StateId::ROOT, Request::Start),
            Some(seconds) => machine.advance(self, seconds),
            None => machine.request(self, StateId::ROOT, request),
        };
        self.log.push(format!("{answer} {:?} {:?} {:?}", machine.phase(), machine.current(), machine.previous()));
        assert_legal(machine);
        assert!(machine.active().eq(self.entered.iter().copied()), "the hooks did not tell of every change");
    }
}

impl Host<usize> for Meddler {
    fn enter(&mut self, machine: &Machine<usize>, state: StateId) {
        let parent = machine.chart()[state].parent;
        assert!(parent == StateId::ROOT || self.entered.contains(&parent), "entered before its parent");
        assert!(self.entered.insert(state), "entered twice");
        assert!(machine.is_active(state));
        self.note(machine, "enter", state);
    }

    fn exit(&mut self, machine: &Machine<usize>, state: StateId) {
        assert!(self.entered.remove(&state), "exited twice");
        assert!(
            machine.chart()[state].children.iter().all(|child| !self.entered.contains(child)),
            "exited before its child"
        );
        self.note(machine, "exit", state);
    }

    fn update(&mut self, machine: &Machine<usize>, state: StateId, _: f64) {
        assert!(self.entered.contains(&state), "updated while inactive");
        assert_legal(machine);
        self.note(machine, "update", state);
    }

    fn handle_event(&mut self, machine: &Machine<usize>, state: StateId, event: &Event<usize>) -> bool {
        assert!(self.entered.contains(&state), "asked while inactive");
        self.note(machine, &event.name, state);
        self.tape.one_in(24)
    }

    fn has_gates(&self) -> bool {
        self.has_gates
    }

    fn can_enter(&mut self, _: &Machine<usize>, state: StateId) -> bool {
        !(self.n + u32::from(state.0)).is_multiple_of(11)
    }

    fn can_exit(&mut self, _: &Machine<usize>, state: StateId) -> bool {
        !(self.n + u32::from(state.0)).is_multiple_of(13)
    }

    fn take(&mut self, machine: &Machine<usize>, transition: TransitionId) {
        self.note(machine, "take", machine.chart()[transition].source);
    }

    fn changed(&mut self, machine: &Machine<usize>, from: StateId, to: StateId) {
        assert_legal(machine);
        self.note(machine, &format!("from {from:?} to"), to);
    }

    fn finished(&mut self, machine: &Machine<usize>) {
        self.note(machine, "finished", StateId::ROOT);
    }

    fn unhandled(&mut self, machine: &Machine<usize>, event: &Event<usize>) {
        self.note(machine, &format!("unhandled {}", event.name), StateId::ROOT);
    }

    fn condition(&mut self, machine: &Machine<usize>, guard: ExprId) -> Result<bool, Failed> {
        Ok(decide(&machine.chart()[guard].source.text, self.n, |name| machine.is_in(name)))
    }

    fn assign(&mut self, _: &Machine<usize>, _: &str, _: ExprId) -> Result<(), Failed> {
        self.n += 1;
        Ok(())
    }

    fn call(&mut self, _: &Machine<usize>, action: &str, _: Option<usize>) {
        self.log.push(action.into());
    }

    fn fault(&mut self, _: &Machine<usize>, fault: Fault) {
        assert!(!matches!(fault, Fault::Name(_)));
        self.log.push("fault".into());
    }
}

#[track_caller]
fn assert_same_logs(original: &mut Meddler, copy: &mut Meddler) {
    let (a, b) = (std::mem::take(&mut original.log), std::mem::take(&mut copy.log));
    let same = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    assert!(
        a == b,
        "after {:?} came {:?}, but in the copy {:?}",
        &a[same.saturating_sub(12)..same],
        a.get(same),
        b.get(same)
    );
}

proptest! {
    #![proptest_config(random::config(200))]

    #[test]
    fn the_configuration_is_legal_and_each_entry_has_one_exit(case in case(), tape in random::tape(400), mut moves in random::tape(6 * STEPS)) {
        let (machine, mut host) = (case.machine(), Meddler::new(tape));
        (0..STEPS).for_each(|_| host.play(&machine, &mut moves));
        // An exit hook may start it again, but only while the tape lasts.
        while machine.is_running() && !host.is_spent() {
            machine.stop(&mut host);
        }
        prop_assert!(host.entered.is_empty() || host.is_spent());
    }

    #[test]
    fn a_restored_machine_has_the_same_future(case in case(), tape in random::tape(400), mut moves in random::tape(6 * STEPS), moment in 0..STEPS) {
        let (original, mut host) = (case.machine(), Meddler::new(tape));
        (0..moment).for_each(|_| host.play(&original, &mut moves));
        let (restored, mut twin) = (Machine::new(Arc::clone(original.chart())), host.clone());
        prop_assert!(restored.restore(&original.snapshot()));
        for _ in moment..STEPS {
            twin.play(&restored, &mut moves.clone());
            host.play(&original, &mut moves);
            assert_same_logs(&mut host, &mut twin);
        }
    }

    #[test]
    fn rolling_back_after_every_move_changes_nothing(case in case(), tape in random::tape(400), mut moves in random::tape(6 * STEPS), mut guesses in random::tape(6 * STEPS)) {
        let (steady, rolled) = (case.machine(), case.machine());
        let (mut host, mut twin) = (Meddler::new(tape.clone()), Meddler::new(tape));
        for _ in 0..STEPS {
            let snapshot = rolled.snapshot();
            twin.clone().play(&rolled, &mut guesses);
            prop_assert!(rolled.restore(&snapshot));
            rolled.set_suspended(false);
            twin.play(&rolled, &mut moves.clone());
            host.play(&steady, &mut moves);
            assert_same_logs(&mut host, &mut twin);
        }
    }

    #[test]
    fn a_follower_lands_where_its_leader_is(case in case(), tape in random::tape(400), mut moves in random::tape(7 * STEPS)) {
        let (leader, follower) = (case.machine(), case.machine());
        let (mut host, mut twin) = (Meddler::new(tape.clone()), Meddler::new(tape));
        follower.set_following(true);
        for _ in 0..STEPS {
            host.play(&leader, &mut moves);
            // Some packets are lost.
            if !moves.one_in(3) && !host.is_spent() {
                prop_assert_eq!(follower.follow(&mut twin, &leader.sync_bytes()), Ok(()));
                follower.advance(&mut twin, 1.0);
                assert_legal(&follower);
                prop_assert_eq!(&twin.entered, &host.entered, "{:?}", &twin.log);
            }
        }
    }
}
