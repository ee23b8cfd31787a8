//! Each limit, at its value and one past it.

use std::time::{Duration, Instant};

use state_machine_core::file::Format;
use state_machine_core::{
    Chart, Definition, Fault, Host, Machine, Request, StateDef, StateId, Time, TransitionDef, Travel, limits, lint,
};

use crate::support::load;

#[derive(Default)]
struct Faults {
    faults: Vec<String>,
    /// How many more entries each ask for the next.
    relays: u32,
    entries: u32,
}

impl Host for Faults {
    fn enter(&mut self, machine: &Machine, _: StateId) {
        self.entries += 1;
        if self.relays > 0 {
            self.relays -= 1;
            machine.post(Request::Send("flip".into()));
        }
    }

    fn fault(&mut self, _: &Machine, fault: Fault) {
        self.faults.push(fault.to_string());
    }
}

fn switch() -> (Machine, Faults) {
    let states = [StateDef::new("Off").on("flip", "On").defer("later"), StateDef::new("On").on("flip", "Off")];
    let (machine, mut host) = (Machine::new(Chart::compile(&Definition::new(states)).unwrap()), Faults::default());
    machine.start(&mut host);
    host.entries = 0;
    (machine, host)
}

#[track_caller]
fn assert_only(messages: &[String], part: &str) {
    assert!(matches!(messages, [only] if only.contains(part)), "{messages:?}");
}

/// Checks files of a given size at `limit`, one past it, and far enough past it to overflow a careless reader's stack.
#[track_caller]
fn assert_file_limit(limit: usize, part: &str, format: Format, file: impl Fn(usize) -> String) {
    let machine: Machine = Machine::new(load(file(limit), format).unwrap());
    machine.start(&mut ());
    assert!(machine.is_running());
    for size in [limit + 1, limit + 12_000] {
        let mut problems = load(file(size), format).unwrap_err();
        // A file that is refused unread is also left with no states.
        problems.retain(|problem| !problem.contains("has no states"));
        assert_only(&problems, part);
    }
}

fn nested(open: &str, middle: &str, close: &str, levels: usize) -> String {
    open.repeat(levels) + middle + &close.repeat(levels)
}

#[test]
fn states() {
    assert_file_limit(limits::STATES, "10000 states", Format::Scxml, |count| {
        format!("<scxml>{}</scxml>", "<state/>".repeat(count))
    });
    assert_file_limit(limits::STATES, "10000 states", Format::Json, |count| {
        let states: Vec<_> = (0..count).map(|index| format!(r#""s{index}":{{}}"#)).collect();
        format!(r#"{{"version":1,"states":{{{}}}}}"#, states.join(","))
    });
}

#[test]
fn levels_of_states() {
    assert_file_limit(limits::DEPTH, "64 levels", Format::Scxml, |levels| {
        format!("<scxml>{}</scxml>", nested("<state>", "", "</state>", levels))
    });
    assert_file_limit(limits::DEPTH, "64 levels", Format::Json, |levels| {
        format!(r#"{{"version":1,{}}}"#, nested(r#""states":{"s":{"#, "", "}}", levels))
    });
}

#[test]
fn levels_of_conditions_and_values() {
    assert_file_limit(limits::DEPTH, "64 levels", Format::Scxml, |levels| {
        let actions = nested(r#"<if cond="x">"#, "", "</if>", levels);
        format!("<scxml><state><onentry>{actions}</onentry></state></scxml>")
    });
    assert_file_limit(limits::DEPTH, "64 levels", Format::Json, |levels| {
        let actions = nested(r#"{"if":"x","then":"#, "[]", "}", levels);
        format!(r#"{{"version":1,"states":{{"s":{{"on_enter":{actions}}}}}}}"#)
    });
    assert_file_limit(limits::DEPTH, "64 levels", Format::Json, |levels| {
        format!(r#"{{"version":1,"states":{{"s":{{}}}},"data":{{"x":{}}}}}"#, nested("[", "", "]", levels))
    });
}

#[test]
fn bytes_in_a_file() {
    for (format, chart) in
        [(Format::Scxml, "<scxml><state/></scxml>"), (Format::Json, r#"{"version":1,"states":{"s":{}}}"#)]
    {
        let padded = |size: usize| chart.to_owned() + &" ".repeat(size - chart.len());
        assert!(load(padded(limits::FILE_BYTES), format).is_ok());
        assert!(load(padded(limits::FILE_BYTES + 1), format).unwrap_err()[0].contains("8 MiB"));
    }
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn attributes_and_namespaces() {
    assert_file_limit(limits::ATTRIBUTES, "256 attributes", Format::Scxml, |count| {
        let attributes = numbered(count, |index| format!(" e:a{index} = '\">'"));
        format!("<scxml xmlns:e='editor'><!-- > <a --><state{attributes}/></scxml>")
    });
    assert_file_limit(limits::NAMESPACES, "64 different namespaces", Format::Scxml, |count| {
        format!("<scxml><state/>{}</scxml>", numbered(count, |index| format!("<note xmlns = 'n{index}'/>").repeat(2)))
    });
    assert_file_limit(limits::NAMESPACE_BYTES, "512 bytes", Format::Scxml, |bytes| {
        format!("<scxml xmlns:e='{}' name='{}'><state/></scxml>", "n".repeat(bytes - 7), "n".repeat(bytes))
    });
    let tag = format!("<a{}>", " b='c'".repeat(2 * limits::ATTRIBUTES));
    let quoted =
        format!("<?p {tag}?><scxml><!--{tag}--><state/><n xmlns='n'><![CDATA[{tag}]]>{}</n></scxml>", &tag[1..]);
    assert!(load(quoted, Format::Scxml).is_ok());
    assert_only(&load(format!("<scxml>\n\n{tag}"), Format::Scxml).unwrap_err()[..1], "line 3: this element");
}

#[test]
fn problems() {
    let sources: [fn(usize) -> Vec<String>; 4] = [
        |count| load(format!("<scxml><state/>{}</scxml>", "<x/>".repeat(count)), Format::Scxml).unwrap_err(),
        |count| {
            let text = format!("<scxml><state><transition target='{}'/></state></scxml>", "x ".repeat(count));
            load(text, Format::Scxml).unwrap_err()
        },
        |count| {
            let states = (0..=count).map(|index| StateDef::new(format!("s{index}")));
            let problems = lint::unreachable(&Chart::compile(&Definition::new(states)).unwrap(), &[]);
            problems.iter().map(ToString::to_string).collect()
        },
        |count| {
            let state = StateDef { transitions: vec![TransitionDef::to("A").on("x"); count + 1], ..StateDef::new("A") };
            let problems = lint::hidden(&Chart::compile(&Definition::new([state])).unwrap(), |_| false);
            problems.iter().map(ToString::to_string).collect()
        },
    ];
    for problems in sources {
        let (all, some) = (problems(limits::PROBLEMS), problems(limits::PROBLEMS + 500));
        assert_eq!(all, some[..limits::PROBLEMS]);
        assert_only(&some[limits::PROBLEMS..], "more than 100 problems");
    }
}

#[test]
fn a_transition_is_broken_even_if_its_problem_is_not_listed() {
    let state = StateDef { transitions: vec![TransitionDef::to("Nowhere"); 200], ..StateDef::new("A") };
    let (chart, _) = Chart::compile_leniently(&Definition::new([state]));
    assert!(chart.transitions().all(|id| chart[id].broken));
}

#[test]
fn a_message_is_short_even_if_a_name_is_long() {
    let problems = load(format!("<scxml><state/><{}/></scxml>", "é".repeat(50_000)), Format::Scxml).unwrap_err();
    assert!(
        problems[0].len() < 5_000 && problems[0].contains("can't contain <é") && problems[0].contains("Use one of")
    );
}

/// Each of these takes minutes if its time grows with the square of its size, and about a second if not.
#[test]
fn no_file_is_slow_to_read() {
    let parent = |index| format!(r#""p{index}":{{"states":{{"x":{{}}}}}},"#);
    let jump = |index| format!(r#"{{"target":"p{}/x"}},"#, index % 50);
    let files = [
        (Format::Scxml, format!("<scxml><state{}/></scxml>", numbered(60_000, |index| format!(" a{index}=''")))),
        (Format::Scxml, format!("<scxml><state><transition event='{}'/></state></scxml>", "a.".repeat(300_000))),
        (Format::Json, format!(r#"{{{}"version":1}}"#, numbered(60_000, |index| format!(r#""k{index}":0,"#)))),
        (
            Format::Json,
            format!(
                r#"{{"version":1,"states":{{{}"last":{{"transitions":[{}{{}}]}}}}}}"#,
                numbered(4_900, parent),
                numbered(40_000, jump)
            ),
        ),
    ];
    for (format, text) in files {
        let start = Instant::now();
        let problems = load(&text, format).err().unwrap_or_default();
        assert!(start.elapsed() < Duration::from_secs(20), "{}", &text[..60]);
        assert!(problems.len() <= limits::PROBLEMS + 2);
    }
}

#[test]
fn waiting_requests() {
    for extra in [0, 1] {
        let (machine, mut host) = switch();
        let count = limits::WAITING + extra;
        machine.set_suspended(true);
        let taken = (0..count).filter(|_| machine.send(&mut host, "flip")).count();
        machine.set_suspended(false);
        machine.settle(&mut host);
        assert_eq!((taken, host.entries as usize), (limits::WAITING, limits::WAITING));
        assert_eq!(host.faults.len(), extra);
        assert!(host.faults.iter().all(|fault| fault.contains("10000 waiting requests")));
    }
}

#[test]
fn deferred_events() {
    let (machine, mut host) = switch();
    assert!((0..limits::WAITING).all(|_| machine.send(&mut host, "later")));
    assert!(host.faults.is_empty());
    assert!(!machine.send(&mut host, "later"));
    assert_only(&host.faults, "10000 deferred events");
}

#[test]
fn timers() {
    let (machine, mut host) = switch();
    assert!((0..limits::WAITING).all(|_| machine.send_after(Time(1), "flip").is_some()));
    assert_eq!(machine.send_after(Time(1), "flip"), None);
    machine.advance(&mut host, 1.0);
    assert_eq!(host.entries as usize, limits::WAITING);
    assert_only(&host.faults, "10000 timers");
}

#[test]
fn pushed_states() {
    let (machine, mut host) = switch();
    let push = |host: &mut Faults, index: usize| {
        machine.go(host, StateId::ROOT, Travel::Push, ["On", "Off"][index % 2].into(), None)
    };
    assert!((0..limits::STACK).all(|index| push(&mut host, index)));
    assert!(!push(&mut host, limits::STACK));
    assert_only(&host.faults, "256 pushed states");
    let pops = (0..=limits::STACK).filter(|_| machine.request(&mut host, StateId::ROOT, Request::Pop)).count();
    assert_eq!(pops, limits::STACK);
}

#[test]
fn steps_in_a_chain() {
    let (machine, mut host) = switch();
    host.relays = limits::CHAIN - 1;
    machine.send(&mut host, "flip");
    assert_eq!((host.entries, host.faults.len()), (limits::CHAIN, 0));

    host.relays = limits::CHAIN;
    machine.send(&mut host, "flip");
    assert_eq!(host.entries, 2 * limits::CHAIN);
    assert_only(&host.faults, "cycle through");
    assert!(machine.send(&mut host, "flip") && machine.is_in("On"));
}
