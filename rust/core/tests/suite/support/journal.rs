//! Small charts from one line of text, and a host that writes down what happens to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use state_machine_core::{
    Action, Chart, Definition, Event, ExprId, Failed, Fault, Host, Kind, Machine, Request, Saved, Snapshot, StateDef,
    StateId, TransitionDef, TransitionId, Travel,
};

pub(crate) type Core = Machine<usize>;
type Reaction = Box<dyn FnMut(&Core)>;

/// A chart such as `A P:parallel(L(L1 L2) R) End:final`, to add to by the names of its states.
#[derive(Clone)]
pub(crate) struct Sketch(pub(crate) Definition);

pub(crate) fn sketch(outline: &str) -> Sketch {
    let mut open = vec![StateDef::default()];
    for word in outline.replace('(', " ( ").replace(')', " ) ").split_whitespace() {
        let (name, kind) = word.split_once(':').unwrap_or((word, ""));
        let kind = match kind {
            "parallel" => Kind::Parallel,
            "final" => Kind::Final,
            "history" => Kind::ShallowHistory,
            "deep" => Kind::DeepHistory,
            _ => Kind::Normal,
        };
        if word == "(" {
            let parent = open.last_mut().unwrap().children.pop().unwrap();
            open.push(parent);
        } else {
            let state = if word == ")" { open.pop().unwrap() } else { StateDef::new(name).kind(kind) };
            open.last_mut().unwrap().children.push(state);
        }
    }
    Sketch(Definition { root: open.pop().unwrap(), ..Definition::default() })
}

pub(crate) fn to(target: &str) -> TransitionDef {
    TransitionDef::to(target)
}

pub(crate) fn call(name: &str) -> Action {
    Action::Call { name: name.into(), data: None }
}

impl Sketch {
    /// Changes a state. The machine's name is empty.
    pub(crate) fn edit(mut self, name: &str, edit: impl FnOnce(&mut StateDef)) -> Self {
        fn find<'a>(state: &'a mut StateDef, name: &str) -> Option<&'a mut StateDef> {
            if state.name == name { Some(state) } else { state.children.iter_mut().find_map(|child| find(child, name)) }
        }
        edit(find(&mut self.0.root, name).unwrap());
        self
    }

    pub(crate) fn add(self, source: &str, transition: TransitionDef) -> Self {
        self.edit(source, |state| state.transitions.push(transition))
    }

    pub(crate) fn initial(self, name: &str, initial: &str) -> Self {
        self.edit(name, |state| state.initial = vec![initial.into()])
    }

    pub(crate) fn chart(&self) -> Arc<Chart> {
        Arc::new(Chart::compile(&self.0).unwrap())
    }

    /// A started machine, and its host with nothing written down.
    pub(crate) fn run(&self) -> (Core, Journal) {
        let (machine, mut host) = (Machine::new(self.chart()), Journal::default());
        machine.start(&mut host);
        host.take();
        (machine, host)
    }
}

/// Writes `+A` for an entry, `-A` for an exit, `A>B` for a change, `~A` for an update and `?A` for a handler.
#[derive(Default)]
pub(crate) struct Journal {
    lines: Vec<String>,
    /// The guards that hold.
    pub(crate) facts: Vec<&'static str>,
    /// The values of expressions. Any other fails.
    pub(crate) numbers: BTreeMap<&'static str, f64>,
    /// The states that have a handler, and whether it consumes events.
    pub(crate) handlers: Vec<(StateId, bool)>,
    /// The states that can't be entered.
    pub(crate) closed: Vec<StateId>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) saves: Vec<Snapshot<usize>>,
    pub(crate) save_in_guard: Option<&'static str>,
    /// Every guard turns false when this line is written.
    pub(crate) forget_at: Option<&'static str>,
    /// It says that no guard needs polling.
    pub(crate) sleeps: bool,
    /// Every guard that was asked.
    pub(crate) asked: Vec<String>,
    save_at: Vec<String>,
    reactions: Vec<(String, Reaction)>,
}

impl Journal {
    /// What was written since the last call.
    pub(crate) fn take(&mut self) -> String {
        std::mem::take(&mut self.lines).join(" ")
    }

    /// Does something each time that `line` is written.
    pub(crate) fn at(&mut self, line: &str, reaction: impl FnMut(&Core) + 'static) {
        self.reactions.push((line.into(), Box::new(reaction)));
    }

    /// Takes a snapshot each time that `line` is written, after any reaction.
    pub(crate) fn save_at(&mut self, line: &str) {
        self.save_at.push(line.into());
    }

    pub(crate) fn write(&mut self, machine: &Core, line: String) {
        self.reactions.iter_mut().filter(|(at, _)| *at == line).for_each(|(_, reaction)| reaction(machine));
        if self.save_at.contains(&line) {
            self.saves.push(machine.snapshot());
        }
        self.facts.retain(|_| self.forget_at != Some(&line));
        self.lines.push(line);
    }
}

impl Host<usize> for Journal {
    fn starting(&mut self, machine: &Core) {
        self.write(machine, "starting".into());
    }

    fn enter(&mut self, machine: &Core, state: StateId) {
        self.write(machine, format!("+{}", machine.chart()[state].name));
    }

    fn exit(&mut self, machine: &Core, state: StateId) {
        self.write(machine, format!("-{}", machine.chart()[state].name));
    }

    fn update(&mut self, machine: &Core, state: StateId, _: f64) {
        self.write(machine, format!("~{}", machine.chart()[state].name));
    }

    fn has_handler(&self, state: StateId) -> bool {
        self.handlers.iter().any(|&(id, _)| id == state)
    }

    fn handle_event(&mut self, machine: &Core, state: StateId, _: &Event<usize>) -> bool {
        if self.has_handler(state) {
            self.write(machine, format!("?{}", machine.chart()[state].name));
        }
        self.handlers.contains(&(state, true))
    }

    fn polls(&self) -> bool {
        !self.sleeps
    }

    fn has_gates(&self) -> bool {
        !self.closed.is_empty()
    }

    fn can_enter(&mut self, _: &Core, state: StateId) -> bool {
        !self.closed.contains(&state)
    }

    fn changed(&mut self, machine: &Core, from: StateId, to: StateId) {
        self.write(machine, format!("{}>{}", machine.chart()[from].name, machine.chart()[to].name));
    }

    fn finished(&mut self, machine: &Core) {
        self.write(machine, "finished".into());
    }

    fn unhandled(&mut self, machine: &Core, event: &Event<usize>) {
        self.write(machine, format!("unhandled:{}", event.name));
    }

    fn condition(&mut self, machine: &Core, guard: ExprId) -> Result<bool, Failed> {
        let text = machine.chart()[guard].source.text.as_str();
        self.asked.push(text.into());
        if self.save_in_guard == Some(text) {
            self.saves.push(machine.snapshot());
        }
        if text == "broken" { Err(Failed) } else { Ok(self.facts.contains(&text)) }
    }

    fn number(&mut self, machine: &Core, expression: ExprId) -> Result<f64, Failed> {
        self.numbers.get(&*machine.chart()[expression].source.text).copied().ok_or(Failed)
    }

    fn declare(&mut self, machine: &Core, key: &str, _: Option<ExprId>) -> Result<(), Failed> {
        self.write(machine, format!("={key}"));
        Ok(())
    }

    /// An assignment makes the guard of its name false.
    fn assign(&mut self, machine: &Core, key: &str, _: ExprId) -> Result<(), Failed> {
        self.facts.retain(|&fact| fact != key);
        self.write(machine, format!("!{key}"));
        Ok(())
    }

    fn call(&mut self, machine: &Core, action: &str, _: Option<usize>) {
        self.write(machine, action.into());
    }

    fn deliver(&mut self, machine: &Core, to: &str, event: Event<usize>) {
        self.write(machine, format!("{to}:{}", event.name));
    }

    fn wake(&mut self, machine: &Core, token: u64) {
        self.write(machine, format!("wake:{token}"));
    }

    fn alarm(&mut self, machine: &Core) {
        self.write(machine, "alarm".into());
    }

    fn fault(&mut self, machine: &Core, fault: Fault) {
        self.faults.push(fault);
        self.write(machine, "fault".into());
    }
}

pub(crate) fn id(machine: &Core, name: &str) -> StateId {
    machine.chart().find(name).unwrap()
}

pub(crate) fn go(target: &str) -> Request<usize> {
    Request::Go(Travel::Change, target.into(), None)
}

pub(crate) fn leaves(machine: &Core) -> String {
    machine.leaves().map(|leaf| machine.chart()[leaf].name.as_str()).collect::<Vec<_>>().join(" ")
}

/// Stores a snapshot of `from` as text, and reads it back for `to`.
pub(crate) fn through_json(from: &Chart, snapshot: Snapshot<usize>, to: &Chart) -> Snapshot<usize> {
    let text = serde_json::to_string(&Saved::new(from, snapshot.map_data(|_, data| Some([data])), [])).unwrap();
    let fitted = serde_json::from_str::<Saved<[usize; 1]>>(&text).unwrap().fit(to, |_| None).unwrap();
    fitted.snapshot.map_data(|_, [data]| Some(data))
}

/// Evicts and migrates, matching states by name, and transitions by their places among their sources'.
pub(crate) fn migrate(machine: &Core, host: &mut impl Host<usize>, new: &Arc<Chart>) -> Core {
    let old = machine.chart();
    let state = |id: StateId| if id == StateId::ROOT { Some(id) } else { new.lookup(StateId::ROOT, &old[id].name) };
    let transition = |id: TransitionId| {
        let place = old.transitions_of(old[id].source).position(|other| other == id)?;
        new.transitions_of(state(old[id].source)?).nth(place)
    };
    machine.evict(host, new, state);
    machine.migrate(Arc::clone(new), state, transition)
}
