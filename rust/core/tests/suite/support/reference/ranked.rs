//! What the crate adds to the standard, as plainly as it can be said: extras, gates, buffers and updates.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use state_machine_core::{Definition, Expr, Extras, Kind, TransitionDef, TransitionExtras, TransitionId};

use super::{Entry, Id, Reference, Set, Transition, Undefined};
use crate::support::extras::{number, transitions};
use crate::support::random::EVENTS;

/// Whether a state of a random chart lets itself be exited, given a counter `n`.
pub(crate) fn can_exit(state: usize, n: u32) -> bool {
    !(state + n as usize).is_multiple_of(9)
}

/// The event that a state's update sends.
pub(crate) fn sent_by_update(state: usize, n: u32) -> Option<&'static str> {
    EVENTS.get((state + n as usize) % 9).copied()
}

struct Candidate<'a> {
    transition: Transition<'a>,
    priority: f64,
    weight: f64,
}

pub(crate) struct Ranked<'a> {
    pub(crate) base: Reference<'a>,
    transitions: Vec<&'a TransitionDef>,
    extras: &'a Extras,
    cooldown_ends: BTreeMap<TransitionId, f64>,
    seed: u64,
    pub(crate) draws: u64,
    /// Each event, and when it expires.
    buffered: Vec<(&'a str, f64)>,
    /// The states whose present visits have been updated in the tick under way.
    updated: Set,
}

impl<'a> Ranked<'a> {
    pub(crate) fn new(definition: &'a Definition, extras: &'a Extras, seed: u64) -> Self {
        let (base, transitions) = (Reference::new(definition), transitions(&definition.root));
        let (cooldown_ends, buffered, updated) = Default::default();
        Self { base, transitions, extras, cooldown_ends, seed, draws: 0, buffered, updated }
    }

    pub(crate) fn start(&mut self) -> Result<(), Undefined> {
        self.base.running = true;
        let mut entry = Entry::default();
        self.base.add_targets(&self.base.initial(0), 0, &mut entry);
        self.base.enter_states(entry)?;
        self.settle()
    }

    pub(crate) fn send(&mut self, event: &str) -> Result<(), Undefined> {
        self.base.external.push_back(event.into());
        self.settle()
    }

    pub(crate) fn buffer(&mut self, event: &'a str, seconds: f64) -> Result<(), Undefined> {
        self.buffered.retain(|&(other, _)| other != event);
        self.buffered.push((event, self.base.now + seconds));
        self.settle()
    }

    pub(crate) fn advance(&mut self, seconds: f64) -> Result<(), Undefined> {
        // Every time in a random chart is a whole number of eighths.
        for _ in 0..(seconds * 8.0) as u32 {
            self.base.now += 0.125;
            self.settle()?;
            while let Some(due) = self.base.delayed.iter().position(|sent| sent.0 <= self.base.now) {
                let event = self.base.delayed.remove(due).1;
                self.send(&event)?;
            }
        }
        self.update()
    }

    /// Each place gets one update. A region is a place, and any other state shares one with its siblings.
    fn update(&mut self) -> Result<(), Undefined> {
        let mut places = BTreeSet::new();
        self.updated = Set::from([0]);
        loop {
            let base = &self.base;
            let place =
                |state: Id| (base.parents[state], base.is(base.parents[state], Kind::Parallel).then_some(state));
            let is_due = |&state: &Id| self.updated.contains(&base.parents[state]) && !places.contains(&place(state));
            let Some(state) = base.configuration.iter().copied().find(is_due) else { return Ok(()) };
            places.insert(place(state));
            self.updated.insert(state);
            self.base.log.push(format!("~{}", self.base.states[state].name));
            if let Some(event) = sent_by_update(state, self.base.n) {
                self.send(event)?;
            }
        }
    }

    fn settle(&mut self) -> Result<(), Undefined> {
        for _ in 0..60 {
            if !self.base.running {
                self.base.exit_interpreter();
                return Ok(());
            }
            let Some(chosen) = self.next_step() else { return Ok(()) };
            for &(_, transition) in &chosen {
                let (id, extras) = self.extras_of(transition);
                let seconds = self.value(extras.cooldown, &extras.cooldown_expression).unwrap_or(0.0);
                self.cooldown_ends.insert(id, self.base.now + seconds);
            }
            self.updated = &self.updated - &self.base.exit_set(&chosen);
            self.base.microstep(&chosen)?;
        }
        Err(Undefined::Endless)
    }

    fn next_step(&mut self) -> Option<Vec<Transition<'a>>> {
        let automatic = self.select(None);
        if !automatic.is_empty() {
            return Some(automatic);
        }
        if let Some(event) = self.base.internal.pop_front() {
            return Some(self.select(Some(&event)));
        }
        self.buffered.retain(|&(_, until)| until > self.base.now);
        for index in 0..self.buffered.len() {
            let chosen = self.select(Some(self.buffered[index].0));
            if !chosen.is_empty() {
                self.buffered.remove(index);
                return Some(chosen);
            }
        }
        let event = self.base.external.pop_front()?;
        Some(self.select(Some(&event)))
    }

    fn extras_of(&self, transition: &TransitionDef) -> (TransitionId, &'a TransitionExtras) {
        let index = self.transitions.iter().position(|&other| std::ptr::eq(other, transition)).unwrap();
        (TransitionId(index as u32), &self.extras.transitions[&TransitionId(index as u32)])
    }

    fn value(&self, fixed: f64, expression: &Option<Expr>) -> Option<f64> {
        Some(expression.as_ref().map_or(fixed, |it| number(&it.text, self.base.n))).filter(|&value| value >= 0.0)
    }

    fn candidate(&self, transition: Transition<'a>, event: Option<&str>) -> Option<Candidate<'a>> {
        let (base, (id, extras), events) = (&self.base, self.extras_of(transition.1), &transition.1.events);
        let hears = |name: &String, event: &str| name == "*" || format!("{event}.").starts_with(&format!("{name}."));
        let priority = self.value(extras.priority, &extras.priority_expression)?;
        let weight = self.value(extras.weight, &extras.weight_expression)?;
        let could_fire = extras.enabled
            && event.map_or(events.is_empty(), |event| events.iter().any(|name| hears(name, event)))
            && self.cooldown_ends.get(&id).is_none_or(|&end| end <= base.now)
            && base.holds(&transition.1.guard)
            && (weight > 0.0 || extras.weight_expression.is_none())
            && (extras.force || base.exit_set(&[transition]).iter().all(|&state| can_exit(state, base.n)));
        could_fire.then_some(Candidate { transition, priority, weight })
    }

    fn select(&mut self, event: Option<&str>) -> Vec<Transition<'a>> {
        let base = &self.base;
        let covers = |outer: Id, inner: Id| outer == inner || base.is_descendant(inner, outer);
        let last_inside = |outer: Id| base.configuration.iter().copied().filter(|&state| covers(outer, state)).max();
        let of = |&state: &Id| base.states[state].transitions.iter().map(move |transition| (state, transition));
        let mut candidates: Vec<_> =
            base.configuration.iter().flat_map(of).filter_map(|it| self.candidate(it, event)).collect();
        let turn = |candidate: &Candidate| (last_inside(candidate.transition.0), Reverse(candidate.transition.0));
        candidates.sort_by(|a, b| b.priority.total_cmp(&a.priority).then(turn(a).cmp(&turn(b))));

        let mut open: Set = base.configuration.iter().copied().filter(|&state| base.is_atomic(state)).collect();
        let (mut chosen, mut taken_by_priority) = (BTreeMap::new(), Set::new());
        for equals in candidates.chunk_by(|a, b| (a.priority, a.transition.0) == (b.priority, b.transition.0)) {
            let source = equals[0].transition.0;
            let is_free = |it: &&Candidate| base.exit_set(&[it.transition]).is_disjoint(&taken_by_priority);
            let free: Vec<_> = equals.iter().filter(is_free).collect();
            let leaf = open.iter().copied().find(|&leaf| covers(source, leaf));
            let (Some(leaf), Some(&(mut winner))) = (leaf, free.first()) else { continue };
            let weighted: Vec<_> = free.iter().copied().filter(|it| it.weight > 0.0).collect();
            if winner.weight > 0.0 && weighted.len() > 1 {
                self.draws += 1;
                let mut point = fraction(self.seed, self.draws) * weighted.iter().map(|it| it.weight).sum::<f64>();
                let is_drawn = |it: &&Candidate| {
                    point -= it.weight;
                    point < 0.0
                };
                winner = weighted.into_iter().find(is_drawn).unwrap();
            }
            if winner.priority > 0.0 {
                taken_by_priority.extend(base.exit_set(&[winner.transition]));
            }
            open.retain(|&leaf| !covers(source, leaf));
            chosen.insert(leaf, winner.transition);
        }
        base.remove_conflicting_transitions(chosen.into_values().collect())
    }
}

/// SplitMix64's number at this place after `seed`, from 0 to 1.
fn fraction(seed: u64, place: u64) -> f64 {
    let mut bits = seed.wrapping_add(place.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    for (shift, factor) in [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)] {
        bits = (bits ^ (bits >> shift)).wrapping_mul(factor);
    }
    bits as f64 / 2_f64.powi(64)
}
