//! A host for random charts that logs every callback, makes requests from them, and can save or pause in each.

use std::collections::BTreeSet;

use state_machine_core::{
    Delivery, Event, ExprId, Failed, Fault, Host, Machine, Pause, Saved, Snapshot, StateId, Time, TransitionId,
};

use super::decide;
use super::extras::number;
use super::random::{Tape, request};

/// Past this many callbacks a chart has run away, and the machine is suspended.
const BUDGET: usize = 700;

/// All that decides what a [`Player`] does next.
#[derive(Clone)]
pub(crate) struct Mind {
    tape: Tape,
    pub(crate) moves: Tape,
    has_gates: bool,
    has_parts: bool,
    n: u32,
    pub(crate) alarm: Time,
}

/// A snapshot from inside a callback, and the host at that moment.
pub(crate) struct Moment {
    pub(crate) snapshot: Snapshot<usize>,
    pub(crate) sync_bytes: Vec<u8>,
    pub(crate) mind: Mind,
    /// How much had been logged.
    pub(crate) logged: usize,
}

pub(crate) struct Player {
    pub(crate) mind: Mind,
    pub(crate) log: Vec<String>,
    /// Collects every moment, if it is there.
    pub(crate) moments: Option<Vec<Moment>>,
    /// Is asked for in every callback.
    pub(crate) pause: Option<Pause>,
    /// The names of the states that have had an `enter` and no `exit`, if that is to be checked.
    pub(crate) entered: Option<BTreeSet<String>>,
}

impl Player {
    pub(crate) fn new(mut tape: Tape, moves: Tape) -> Self {
        let (has_gates, has_parts) = (tape.one_in(3), tape.one_in(2));
        Self::with(Mind { tape, moves, has_gates, has_parts, n: 0, alarm: Time::NEVER })
    }

    pub(crate) fn with(mind: Mind) -> Self {
        Self { mind, log: Vec::new(), moments: None, pause: None, entered: None }
    }

    pub(crate) fn has_run_away(&self) -> bool {
        self.log.len() > BUDGET
    }

    /// Makes one call from outside.
    pub(crate) fn play(&mut self, machine: &Machine<usize>) {
        let moves = &mut self.mind.moves;
        let (tick, request) = (moves.pick(&[None, Some(0.25), None, Some(1.125)]), request(moves, machine.chart()));
        self.log.push(format!("{tick:?} or {request:?}"));
        match tick {
            _ if !machine.is_running() => machine.start(self),
            Some(seconds) => _ = machine.advance(self, seconds),
            None => _ = machine.request(self, StateId::ROOT, request),
        }
    }

    /// Logs where the machine has come to rest.
    pub(crate) fn rest(&mut self, machine: &Machine<usize>) {
        let mut snapshot = machine.snapshot();
        snapshot.latched.sort_unstable();
        let text = serde_json::to_string(&Saved::new(machine.chart(), snapshot, [])).unwrap();
        self.log.push(format!("rests {} {text}", machine.accepts_requests()));
    }

    fn moment(&mut self, machine: &Machine<usize>) {
        if let Some(moments) = &mut self.moments {
            let (snapshot, sync_bytes) = (machine.snapshot(), machine.sync_bytes());
            moments.push(Moment { snapshot, sync_bytes, mind: self.mind.clone(), logged: self.log.len() });
        }
        self.pause.inspect(|&pause| machine.pause(pause));
    }

    fn note(&mut self, machine: &Machine<usize>, what: std::fmt::Arguments<'_>) {
        let active: Vec<_> = machine.active().map(|state| state.0).collect();
        let cause = (machine.event_name(), machine.full_event_name(), machine.data(), machine.chain_length());
        self.log.push(format!("{what} at {} in {active:?} for {cause:?}", machine.now().seconds()));
        machine.set_suspended(self.has_run_away());
    }

    fn meddle(&mut self, machine: &Machine<usize>, state: StateId) {
        let tape = &mut self.mind.tape;
        let (from, soon) = (tape.pick(&[StateId::ROOT, state]), Time::from_seconds(0.375).unwrap());
        let accepted = match tape.below(48) {
            47 => {
                self.mind.alarm = machine.now() + soon;
                return machine.set_alarm(self.mind.alarm);
            }
            46 => {
                let delivery = Delivery { event: "letter".into(), to: Some("friend".into()), label: None };
                machine.schedule(from, tape.pick(&[Time::ZERO, Time(1), soon]), delivery).is_some()
            }
            45 => {
                machine.preview(&mut (), &Event::with("a", 0));
                machine.can_change(&mut (), state);
                return;
            }
            41..45 => machine.post_from(from, request(tape, machine.chart())),
            40 => return machine.reconsider(),
            39 => machine.clear_buffered(tape.pick(&[None, Some("a"), Some("b")])),
            _ => return,
        };
        self.log.push(accepted.to_string());
    }

    /// A callback that counts as done once it has saved.
    fn act(&mut self, machine: &Machine<usize>, what: std::fmt::Arguments<'_>, state: StateId) {
        self.note(machine, what);
        self.meddle(machine, state);
        self.moment(machine);
    }

    /// Returns whether the first part ran.
    fn act_in_parts(&mut self, machine: &Machine<usize>, what: &str, state: StateId) -> bool {
        let mut has_begun = false;
        for part in 1..=1 + u8::from(self.mind.has_parts) {
            if !self.mind.has_parts || machine.begin_part(part) {
                let about = (machine.time_in(state).seconds(), machine.outcome(state), machine.current());
                let about = (about, machine.entry_data(state));
                self.act(machine, format_args!("{what} {} part {part} {about:?}", state.0), state);
                has_begun |= part == 1;
            }
        }
        has_begun
    }

    /// A callback that is made again after a save.
    fn ask(&mut self, machine: &Machine<usize>, what: std::fmt::Arguments<'_>) {
        self.moment(machine);
        self.note(machine, what);
    }
}

impl Host<usize> for Player {
    fn starting(&mut self, machine: &Machine<usize>) {
        self.act_in_parts(machine, "starting", StateId::ROOT);
    }

    fn enter(&mut self, machine: &Machine<usize>, state: StateId) {
        if let (true, Some(entered)) = (self.act_in_parts(machine, "enter", state), &mut self.entered) {
            let name = machine.chart()[state].name.to_string();
            assert!(entered.insert(name), "{state:?} was entered twice: {:#?}", self.log);
        }
    }

    fn exit(&mut self, machine: &Machine<usize>, state: StateId) {
        if let (true, Some(entered)) = (self.act_in_parts(machine, "exit", state), &mut self.entered) {
            assert!(entered.remove(&*machine.chart()[state].name), "{state:?} was never entered: {:#?}", self.log);
        }
    }

    fn update(&mut self, machine: &Machine<usize>, state: StateId, delta: f64) {
        self.act_in_parts(machine, &format!("update {delta}"), state);
    }

    fn take(&mut self, machine: &Machine<usize>, id: TransitionId) {
        self.act_in_parts(machine, &format!("take {}", id.0), StateId::ROOT);
    }

    fn finished(&mut self, machine: &Machine<usize>) {
        self.act_in_parts(machine, "finished", StateId::ROOT);
    }

    fn has_handler(&self, state: StateId) -> bool {
        !state.0.is_multiple_of(3)
    }

    fn handle_event(&mut self, machine: &Machine<usize>, state: StateId, event: &Event<usize>) -> bool {
        let mut parts = 1..=1 + u8::from(self.mind.has_parts);
        self.has_handler(state)
            && parts.any(|part| {
                (!self.mind.has_parts || machine.begin_part(part)) && {
                    self.ask(machine, format_args!("handle {} part {part} {event:?}", state.0));
                    self.meddle(machine, state);
                    self.mind.tape.one_in(32)
                }
            })
    }

    fn has_gates(&self) -> bool {
        self.mind.has_gates
    }

    fn can_enter(&mut self, machine: &Machine<usize>, state: StateId) -> bool {
        self.ask(machine, format_args!("can enter {}", state.0));
        machine.begin_part(1) && !self.mind.tape.one_in(16)
    }

    fn can_exit(&mut self, machine: &Machine<usize>, state: StateId) -> bool {
        self.ask(machine, format_args!("can exit {}", state.0));
        !self.mind.tape.one_in(16)
    }

    fn guard(&mut self, machine: &Machine<usize>, id: TransitionId) -> bool {
        self.ask(machine, format_args!("guard {}", id.0));
        !self.mind.tape.one_in(16)
    }

    fn condition(&mut self, machine: &Machine<usize>, guard: ExprId) -> Result<bool, Failed> {
        self.ask(machine, format_args!("condition {}", guard.0));
        let holds = decide(&machine.chart()[guard].source.text, self.mind.n, |name| machine.is_in(name));
        if self.mind.tape.one_in(64) { Err(Failed) } else { Ok(holds) }
    }

    fn evaluate(&mut self, machine: &Machine<usize>, value: ExprId) -> Result<Option<usize>, Failed> {
        self.ask(machine, format_args!("evaluate {}", value.0));
        if self.mind.tape.one_in(8) { Err(Failed) } else { Ok(Some(value.index())) }
    }

    fn number(&mut self, machine: &Machine<usize>, value: ExprId) -> Result<f64, Failed> {
        self.ask(machine, format_args!("number {}", value.0));
        let n = self.mind.n + (machine.random() % 2) as u32;
        if self.mind.tape.one_in(16) { Err(Failed) } else { Ok(number(&machine.chart()[value].source.text, n)) }
    }

    fn changed(&mut self, machine: &Machine<usize>, from: StateId, to: StateId) {
        self.act(machine, format_args!("changed {} {} after {:?}", from.0, to.0, machine.previous()), to);
    }

    fn unhandled(&mut self, machine: &Machine<usize>, event: &Event<usize>) {
        self.act(machine, format_args!("unhandled {event:?}"), StateId::ROOT);
    }

    fn declare(&mut self, machine: &Machine<usize>, key: &str, _: Option<ExprId>) -> Result<(), Failed> {
        self.act(machine, format_args!("declare {key}"), StateId::ROOT);
        Ok(())
    }

    fn assign(&mut self, machine: &Machine<usize>, _: &str, _: ExprId) -> Result<(), Failed> {
        self.mind.n += 1;
        self.act(machine, format_args!("assign"), StateId::ROOT);
        Ok(())
    }

    fn call(&mut self, machine: &Machine<usize>, action: &str, data: Option<usize>) {
        self.note(machine, format_args!("call {action} {data:?}"));
        self.moment(machine);
    }

    fn deliver(&mut self, machine: &Machine<usize>, to: &str, _: Event<usize>) {
        self.act(machine, format_args!("deliver {to}"), StateId::ROOT);
    }

    fn alarm(&mut self, machine: &Machine<usize>) {
        self.mind.alarm = Time::NEVER;
        self.act(machine, format_args!("alarm"), StateId::ROOT);
    }

    fn fault(&mut self, machine: &Machine<usize>, _: Fault) {
        self.act(machine, format_args!("fault"), StateId::ROOT);
    }
}
