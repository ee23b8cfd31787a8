//! A game server's login session, with no engine. Run it with `cargo run -p state-machine-core --example login`.

use std::sync::Arc;

use state_machine_core::{Chart, Definition, Handlers, Kind, Machine, Problems, StateDef, TransitionDef};

const ATTEMPTS: u32 = 3;

/// What the states depend on, in place of an entity.
#[derive(Default)]
struct Session {
    attempts: u32,
    outbox: Vec<&'static str>,
}

fn chart() -> Result<Chart, Problems> {
    let login = Definition::new([
        StateDef::new("Connecting").on("connected", "Authenticating").after(5.0, "Reconnecting"),
        StateDef::new("Authenticating").on("accepted", "Playing").on("rejected", "Closed"),
        StateDef::new("Playing").children([
            StateDef::new("Loading").on("loaded", "InScene"),
            StateDef::new("InScene").on("travel", "Loading"),
        ]),
        StateDef::new("Reconnecting")
            .transition(TransitionDef::to("Closed").when("out of attempts"))
            .after(2.0, "Connecting"),
        StateDef::new("Closed").kind(Kind::Final),
    ]);
    Chart::compile(&login.transition(TransitionDef::to("Reconnecting").on("dropped")))
}

fn handlers(chart: &Arc<Chart>) -> Result<Handlers<Session>, Problems> {
    Handlers::<Session>::new(chart)
        .on_enter("Connecting", |session, _| {
            session.attempts += 1;
            session.outbox.push("hello");
        })
        .on_enter("Authenticating", |session, _| session.outbox.push("token"))
        .on_enter("Playing", |session, _| session.attempts = 0)
        .on_enter("Loading", |session, _| session.outbox.push("get scene"))
        .guard("out of attempts", |session, _| session.attempts >= ATTEMPTS)
        .checked()
}

/// Plays one session, and tells where each step left it.
fn play() -> Result<Vec<String>, Problems> {
    let chart = Arc::new(chart()?);
    let handlers = handlers(&chart)?;

    let mut session = Session::default();
    let machine = Machine::new(Arc::clone(&chart));
    machine.start(&mut handlers.bind(&mut session));

    let mut story = Vec::new();
    for step in ["connected", "accepted", "loaded", "dropped", "2", "connected", "accepted", "dropped", "60"] {
        let host = &mut handlers.bind(&mut session);
        let cause = if let Ok(seconds) = step.parse() {
            machine.advance(host, seconds);
            format!("{seconds} s pass")
        } else {
            machine.send(host, step);
            step.into()
        };
        let state = machine.current().map(|state| chart.path(state)).unwrap_or_default();
        story.push(format!("{cause:<10} {state:<16} sent {:?}", std::mem::take(&mut session.outbox)));
    }
    Ok(story)
}

fn main() -> Result<(), Problems> {
    play().map(|story| println!("{}", story.join("\n")))
}

#[test]
fn the_session_recovers_once_and_then_gives_up() {
    let expected = [
        r#"connected  Authenticating   sent ["hello", "token"]"#,
        r#"accepted   Playing/Loading  sent ["get scene"]"#,
        r#"loaded     Playing/InScene  sent []"#,
        r#"dropped    Reconnecting     sent []"#,
        r#"2 s pass   Connecting       sent ["hello"]"#,
        r#"connected  Authenticating   sent ["token"]"#,
        r#"accepted   Playing/Loading  sent ["get scene"]"#,
        r#"dropped    Reconnecting     sent []"#,
        r#"60 s pass  Closed           sent ["hello", "hello", "hello"]"#,
    ];
    assert_eq!(play().unwrap(), expected);
}
