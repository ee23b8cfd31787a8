//! Mistakes that leave a chart able to run.
//!
//! A chart does not show all that its host does, so each check is told what code may add. None reports a chart that
//! could be right, and each lists at most [`limits::PROBLEMS`](crate::limits::PROBLEMS).

use rustc_hash::FxHashMap;

use crate::chart::Descriptor;
use crate::problem::ProblemList;
use crate::{Chart, Dialect, Kind, Mode, Place, Problem, StateId, Time, Transition, TransitionId};

/// The outermost states that nothing leads to. `jumps` are the changes of state that code makes, as pairs of the state
/// that must be active for it (or the root) and the target. A disabled transition leads nowhere.
pub fn unreachable(chart: &Chart, jumps: &[(StateId, StateId)]) -> Vec<Problem> {
    let mut onward = vec![Vec::new(); chart.state_count()];
    for transition in chart.transitions().filter(|&id| chart.is_enabled(id)).map(|id| &chart[id]) {
        onward[transition.source.index()].extend(&transition.targets);
    }
    for &(from, to) in jumps {
        onward[from.index()].push(to);
    }

    // A state that is only passed on the way to a descendant is reached, but does not start its initial state.
    let mut reached = vec![false; chart.state_count()];
    let mut started = reached.clone();
    let mut targets = vec![StateId::ROOT];
    while let Some(target) = targets.pop() {
        if std::mem::replace(&mut started[target.index()], true) {
            continue;
        }
        targets.extend(&chart[target].initial);
        for state in std::iter::once(target).chain(chart.ancestors(target)) {
            if std::mem::replace(&mut reached[state.index()], true) {
                break;
            }
            targets.append(&mut onward[state.index()]);
            if chart[state].kind == Kind::Parallel {
                targets.extend(chart.substates(state));
            }
        }
    }

    let lost = chart.states().filter(|&state| !reached[state.index()] && reached[chart[state].parent.index()]);
    lost.map(|state| Problem {
        place: Place::State(state),
        line: chart[state].line,
        message: format!(
            "\"{}\" is unreachable. Add a transition to it, call change_state with it, or make it the initial state.",
            chart.label(state)
        ),
    })
    .collect::<ProblemList>()
    .into_vec()
}

/// Transitions that can never fire, because an earlier one of the same state always does.
/// `may_refuse` says whether code can stop a transition whose written guard would let it through.
pub fn hidden(chart: &Chart, may_refuse: impl Fn(TransitionId) -> bool) -> Vec<Problem> {
    let mut problems = ProblemList::default();
    let is_certain = certainty(chart, may_refuse);
    for state in chart.states() {
        // Those that are sure to fire, by what they listen for. An automatic one listens for nothing.
        let (mut certain, mut has_draw) = (FxHashMap::<Option<Descriptor>, Vec<TransitionId>>::default(), false);
        for later in chart.transitions_of(state).filter(|&id| !chart[id].broken && chart.is_enabled(id)) {
            let has_weight = chart[later].extras().has_weight();
            let may_be_drawn = has_weight && std::mem::replace(&mut has_draw, true);
            let event = chart[later].events.first().map(|event| chart.descriptors.narrowest(event));
            let matching = event.into_iter().flat_map(|event| chart.descriptors.widening(event)).map(Some);
            let rivals = matching.chain([None]).filter_map(|key| certain.get(&key)).filter(|_| !may_be_drawn);
            let first = rivals.filter_map(|rivals| rivals.iter().copied().find(|&it| hides(chart, it, later))).min();
            if problems.room() == 0 {
                break;
            } else if let Some(earlier) = first {
                let goal = chart[earlier].targets.first().map(|&target| format!(" to \"{}\"", chart.label(target)));
                let message = format!(
                    "this transition is hidden by an earlier one{}, which always fires first. \
                     Give that one a guard or another event, or move this one above it.",
                    goal.unwrap_or_default()
                );
                problems.push(transition_problem(chart, later, message));
            } else if is_certain(later) {
                let keys = chart[later].descriptors.iter().copied().map(Some).chain(event.is_none().then_some(None));
                keys.for_each(|key| certain.entry(key).or_default().push(later));
            }
        }
    }
    problems.into_vec()
}

/// Gives a test of whether nothing but a transition ahead of it can keep a transition from firing.
fn certainty(chart: &Chart, may_refuse: impl Fn(TransitionId) -> bool) -> impl Fn(TransitionId) -> bool {
    // An automatic transition that rests at its target keeps those with lower priorities from leaving it.
    let can_rest = |transition: &&Transition| {
        let stays = |&target: &StateId| chart.can_coexist(transition.source, target);
        transition.is_automatic()
            && transition.extras().enabled
            && transition.mode == Mode::Keep
            && transition.targets.iter().any(stays)
    };
    let resting = chart.transitions().map(|id| &chart[id]).filter(can_rest);
    let ceiling = resting.map(|transition| transition.extras().highest_priority()).fold(0.0, f64::max);
    move |id| {
        let (transition, extras) = (&chart[id], chart[id].extras());
        let may_yield = transition.is_automatic() && extras.priority < ceiling;
        let varies = transition.guard.is_some() || extras.has_cooldown() || extras.expressions().next().is_some();
        !(varies || may_yield || transition.broken || may_refuse(id))
    }
}

/// The least that a transition's delay can be.
fn shortest_delay(transition: &Transition) -> Time {
    if transition.extras().delay_expression.is_some() { Time::ZERO } else { transition.delay }
}

fn hides(chart: &Chart, earlier: TransitionId, later: TransitionId) -> bool {
    let (first, second) = (&chart[earlier], &chart[later]);
    if second.extras().highest_priority() > first.extras().priority {
        false
    } else if first.is_automatic() {
        let leaves = first.targets.iter().any(|&target| !chart.can_coexist(first.source, target));
        leaves && first.delay <= if second.is_automatic() { shortest_delay(second) } else { Time::ZERO }
    } else {
        !second.is_automatic() && second.events.iter().all(|event| chart.listens(earlier, event))
    }
}

/// Rings of automatic transitions with no guard and no delay, each reported on its first transition.
/// `may_refuse` is as for [`hidden`].
pub fn automatic_cycles(chart: &Chart, may_refuse: impl Fn(TransitionId) -> bool) -> Vec<Problem> {
    let mut problems = ProblemList::default();
    let is_certain = certainty(chart, may_refuse);
    let mut visited = vec![false; chart.state_count()];
    for start in chart.states().filter(|&state| chart[state].is_atomic() && !chart[state].kind.is_history()) {
        let mut walk = Vec::new();
        let mut leaf = start;
        while !std::mem::replace(&mut visited[leaf.index()], true) {
            let Some((transition, next)) = forced_step(chart, leaf, &is_certain) else { break };
            walk.push((leaf, transition));
            leaf = next;
        }
        let ring = &walk[walk.iter().position(|&(state, _)| state == leaf).unwrap_or(walk.len())..];
        let first = ring.iter().map(|&(_, transition)| transition).min();
        if let Some(first) = first.filter(|_| problems.room() > 0 && !comes_to_rest(chart, ring)) {
            let names: Vec<_> = ring.iter().chain(&ring[..1]).map(|&(state, _)| chart.label(state)).collect();
            let message = format!(
                "the automatic transitions {} are a cycle that never ends. Give one of them an event, a guard or a delay.",
                names.join(" -> ")
            );
            problems.push(transition_problem(chart, first, message));
        }
    }
    problems.into_vec()
}

/// Whether a transition of the ring holds back the one that would take the machine away from its target.
fn comes_to_rest(chart: &Chart, ring: &[(StateId, TransitionId)]) -> bool {
    ring.iter().map(|&(_, id)| id).filter(|&id| chart.can_hold_back(id)).any(|winner| {
        let is_in_target = |leaf| chart[winner].targets.iter().all(|&target| chart.covers(target, leaf));
        ring.iter().any(|&(leaf, id)| {
            let keeps_source = chart[id].targets.iter().all(|&target| chart.can_coexist(target, chart[winner].source));
            is_in_target(leaf) && chart.outranks(winner, id) && !chart[id].targets.is_empty() && keeps_source
        })
    })
}

/// The transition that is sure to fire as soon as `leaf` is active, and the leaf that it ends in.
fn forced_step(
    chart: &Chart,
    leaf: StateId,
    is_certain: impl Fn(TransitionId) -> bool,
) -> Option<(TransitionId, StateId)> {
    if chart[leaf].kind == Kind::Final && chart[leaf].parent == StateId::ROOT {
        return None;
    }
    let rests = |id: TransitionId| match chart[id].targets[..] {
        [] => chart.dialect() == Dialect::Native,
        [target] => chart[id].mode == Mode::Keep && chart.covers(target, leaf),
        _ => false,
    };
    let nearest = std::iter::once(leaf).chain(chart.ancestors(leaf)).flat_map(|state| chart.transitions_of(state));
    let is_prompt = |id: TransitionId| chart[id].is_automatic() && shortest_delay(&chart[id]) == Time::ZERO;
    let priority = |id: TransitionId| chart[id].extras().highest_priority();
    let prompt = nearest.filter(|&id| chart.is_enabled(id) && is_prompt(id) && !rests(id));
    let id = prompt.min_by(|&a, &b| priority(b).total_cmp(&priority(a)))?;
    if !is_certain(id) || chart[id].extras().has_weight() {
        return None;
    }
    let mut next = match chart[id].targets[..] {
        [] => leaf,
        [target] if chart[chart.common_ancestor(leaf, target)].kind != Kind::Parallel => target,
        _ => return None,
    };
    while let (Kind::Normal, &[initial]) = (chart[next].kind, &chart[next].initial[..]) {
        next = initial;
    }
    (chart[next].is_atomic() && !chart[next].kind.is_history()).then_some((id, next))
}

fn transition_problem(chart: &Chart, id: TransitionId, message: String) -> Problem {
    Problem { place: Place::Transition(id), line: chart[id].line, message }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Definition, StateDef, TransitionDef};

    fn state(name: &str) -> StateDef {
        StateDef::new(name)
    }

    fn to(target: &str) -> TransitionDef {
        TransitionDef::to(target)
    }

    fn lost(states: impl IntoIterator<Item = StateDef>, jumps: &[(&str, &str)]) -> Vec<String> {
        let chart = Chart::compile(&Definition::new(states)).unwrap();
        let id = |name: &str| chart.find(name).unwrap_or_default();
        let jumps: Vec<_> = jumps.iter().map(|&(from, to)| (id(from), id(to))).collect();
        let names = unreachable(&chart, &jumps).into_iter().map(|problem| match problem.place {
            Place::State(state) => chart.label(state),
            other => panic!("{other:?}"),
        });
        names.collect()
    }

    #[test]
    fn only_the_outermost_unreachable_states_are_reported() {
        let island = state("Island").children([state("Beach")]).on("swim", "Reef");
        assert_eq!(lost([state("A").on("go", "B"), state("B"), island, state("Reef")], &[]), ["Island", "Reef"]);
    }

    #[test]
    fn a_jump_counts_once_its_source_is_reached() {
        let states = || ["A", "B", "C"].map(state);
        assert_eq!(lost(states(), &[("B", "C")]), ["B", "C"]);
        assert_eq!(lost(states(), &[("B", "C"), ("", "B")]), [""; 0]);
    }

    #[test]
    fn regions_and_history_defaults_are_reached_but_a_bypassed_initial_state_is_not() {
        let history = state("H").kind(Kind::ShallowHistory).initial("Y");
        let regions = [state("L").children([history, state("Y")]), state("R").children([state("X")])];
        let bypassed = state("C").children([state("First"), state("Second")]);
        let start = state("A").on("p", "X").on("c", "Second");
        assert_eq!(lost([start, state("P").kind(Kind::Parallel).children(regions), bypassed], &[]), ["First"]);
    }

    #[test]
    fn a_transition_is_hidden_only_when_the_earlier_one_always_wins() {
        let cases = [
            (to("B").on("hit"), to("C").on("hit"), true),
            (to("B").on("hit"), to("C").on("hit.fire").when("x"), true),
            (to("B").on("*"), to("C").on("hit"), true),
            (to("B").on("hit.fire"), to("C").on("hit"), false),
            (to("B").on("hit"), to("C").on("hit").on("kick"), false),
            (to("B").on("hit").when("x"), to("C").on("hit"), false),
            (to("B").on("hit"), to("C"), false),
            (to("B"), to("C").on("hit"), true),
            (to("B").after(1.0), to("C").on("hit"), false),
            (to("B").after(1.0), to("C").after(2.0), true),
            (to("B").after(2.0), to("C").after(1.0), false),
            (to("A"), to("C"), false),
        ];
        for (earlier, later, expected) in cases {
            let source = state("A").transition(earlier).transition(later);
            let chart = Chart::compile(&Definition::new([source.clone(), state("B"), state("C")])).unwrap();
            let places: Vec<_> = hidden(&chart, |_| false).iter().map(|problem| problem.place).collect();
            assert_eq!(places, &[Place::Transition(TransitionId(1))][..usize::from(expected)], "{source:?}");
            assert_eq!(hidden(&chart, |_| true), []);
        }
    }

    fn cycles(definition: &Definition) -> Vec<String> {
        let chart = Chart::compile(definition).unwrap();
        assert_eq!(automatic_cycles(&chart, |_| true), []);
        automatic_cycles(&chart, |_| false).into_iter().map(|problem| problem.message).collect()
    }

    #[test]
    fn a_cycle_is_named_once_without_the_way_into_it() {
        let outer = state("Outer").children([state("C")]).transition(to("B"));
        let found =
            cycles(&Definition::new([state("A").transition(to("B")), state("B").transition(to("Outer")), outer]));
        assert!(matches!(&found[..], [only] if only.contains("transitions B -> C -> B are")), "{found:?}");
        assert_eq!(cycles(&Definition::new([state("A").transition(to("A").reenter())])).len(), 1);
    }

    #[test]
    fn a_ring_that_can_rest_or_be_left_is_no_cycle() {
        let first = || state("A").transition(to("B"));
        let seconds = [
            state("B").transition(to("A").when("x")),
            state("B").after(0.1, "A"),
            state("B").on("go", "A"),
            state("B").transition(to("C").when("x")).transition(to("A")),
        ];
        for second in seconds {
            assert_eq!(cycles(&Definition::new([first(), second, state("C")])), [""; 0]);
        }
        assert_eq!(cycles(&Definition::new([state("A"), state("Dead")]).transition(to("Dead"))), [""; 0]);
    }
}
