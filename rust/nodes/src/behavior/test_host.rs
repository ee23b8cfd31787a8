//! What stands in for the engine behind a [`TestMachine`](super::TestMachine). Whatever the engine would log is a panic.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use state_machine_core::{Event, ExprId, Failed, Fault, Host, Machine, Request, StateId, Time, TransitionId};

use super::instance::Instance;
use super::{AnyCore, Ask, Blackboard, Data, Hook, Message, Move, Plan, Port, RustType, StateName, TransitionCode};

/// A blackboard on a test's clock.
pub(super) struct TestBoard {
    core: Rc<Machine<Data>>,
    values: RefCell<FxHashMap<String, (Option<Data>, Time)>>,
}

impl TestBoard {
    pub(super) fn get(&self, key: &str) -> Option<Option<Data>> {
        self.values.borrow().get(key).filter(|(_, expires)| self.core.now() < *expires).map(|(value, _)| value.clone())
    }

    pub(super) fn set(&self, key: &str, value: Option<Data>, seconds: f64) {
        let is_lasting = seconds == 0.0 || seconds == f64::INFINITY;
        let expires = if is_lasting { Time::NEVER } else { self.core.now() + span(seconds) };
        self.values.borrow_mut().insert(key.into(), (value, expires));
    }

    pub(super) fn erase(&self, key: &str) -> bool {
        self.get(key).is_some() && self.values.borrow_mut().remove(key).is_some()
    }
}

pub(super) fn span(seconds: f64) -> Time {
    Time::from_seconds(seconds).unwrap_or_else(|| panic!("{seconds} seconds is no span of time. Pass 0 or more."))
}

pub(super) struct TestHost {
    pub(super) core: Rc<Machine<Data>>,
    pub(super) agent: Option<Box<dyn Any>>,
    pub(super) seed: u64,
    pub(super) entered: RefCell<Vec<StateId>>,
    /// The states whose animations finish them.
    pub(super) animated: Vec<StateId>,
    states: Vec<Option<Box<dyn Instance>>>,
    transitions: Vec<Option<Arc<dyn TransitionCode>>>,
    board: Rc<TestBoard>,
    is_set_up: Cell<bool>,
}

impl TestHost {
    pub(super) fn new(plan: &Plan) -> Self {
        let (plan, problems) = plan.compile();
        let problems: Vec<_> = problems.iter().map(|problem| plan.describe(problem)).collect();
        assert!(problems.is_empty(), "the machine can't start. {}", problems.join("\n"));
        let states = plan.states.iter().map(|state| {
            let own = state.constructor.as_ref().map(|constructor| constructor.create(None));
            own.or_else(|| state.rust.map(|kind| (kind.create)(None)))
        });
        let animated = plan.chart.states().filter(|state| plan.states[state.index()].extras.finish_with_animation);
        let (animated, core) = (animated.collect(), Rc::new(Machine::new(plan.chart)));
        Self {
            states: states.collect(),
            transitions: plan.transitions.iter().map(|transition| transition.code.clone()).collect(),
            board: Rc::new(TestBoard { core: Rc::clone(&core), values: RefCell::default() }),
            core,
            animated,
            agent: None,
            seed: 1,
            entered: RefCell::default(),
            is_set_up: Cell::new(false),
        }
    }

    pub(super) fn is_set_up(&self) -> bool {
        self.is_set_up.get()
    }

    pub(super) fn instance(&self, state: StateId) -> Option<&dyn Instance> {
        self.states[state.index()].as_deref()
    }

    pub(super) fn request(&self, from: StateId, request: Request<Data>) -> bool {
        self.core.request(&mut &*self, from, request)
    }

    pub(super) fn find(&self, from: StateId, name: StateName) -> StateId {
        let chart = self.core.chart();
        or_panic(match name {
            StateName::Type(kind) => kind.rust.state(chart, from, &self.states_of(kind.rust)),
            _ => chart.find_from(from, &name.text()).map_err(|error| error.to_string()),
        })
    }

    fn states_of(&self, rust: RustType) -> Vec<StateId> {
        let has_it = |&state: &StateId| self.instance(state).is_some_and(|it| it.kind().rust.id == rust.id);
        self.core.chart().states().filter(has_it).collect()
    }

    fn notify(&self, state: StateId, hook: Hook) {
        self.instance(state).inspect(|instance| instance.notify(self, state, hook));
    }

    fn refuse(&self, expression: ExprId) -> ! {
        let text = &self.core.chart()[expression].source.text;
        panic!(
            "only the engine can evaluate the expression `{text}`. In a chart that is tested without it, use a closure."
        )
    }
}

fn or_panic<T>(result: Result<T, String>) -> T {
    result.unwrap_or_else(|message| panic!("{message}"))
}

impl Host<Data> for &TestHost {
    fn starting(&mut self, core: &Machine<Data>) {
        core.seed(self.seed);
        if !self.is_set_up.replace(true) {
            core.chart().states().for_each(|state| self.notify(state, Hook::Setup));
        }
    }

    fn enter(&mut self, _: &Machine<Data>, state: StateId) {
        self.entered.borrow_mut().push(state);
        self.notify(state, Hook::Enter);
    }

    fn exit(&mut self, _: &Machine<Data>, state: StateId) {
        self.notify(state, Hook::Exit);
    }

    fn update(&mut self, _: &Machine<Data>, state: StateId, delta: f64) {
        self.instance(state).inspect(|instance| instance.physics_update(*self, state, delta));
    }

    fn handle_event(&mut self, _: &Machine<Data>, state: StateId, event: &Event<Data>) -> bool {
        self.instance(state).is_some_and(|instance| instance.handle_event(*self, state, &event.name))
    }

    fn has_gates(&self) -> bool {
        self.states.iter().flatten().any(|instance| instance.kind().hooks().has_gate())
    }

    fn can_enter(&mut self, _: &Machine<Data>, state: StateId) -> bool {
        self.instance(state).is_none_or(|instance| instance.consents(*self, state, Hook::CanEnter))
    }

    fn can_exit(&mut self, _: &Machine<Data>, state: StateId) -> bool {
        self.instance(state).is_none_or(|instance| instance.consents(*self, state, Hook::CanExit))
    }

    fn guard(&mut self, core: &Machine<Data>, id: TransitionId) -> bool {
        self.transitions[id.index()].as_ref().is_none_or(|code| code.holds(*self, core.chart()[id].source))
    }

    fn take(&mut self, core: &Machine<Data>, id: TransitionId) {
        self.transitions[id.index()].as_ref().inspect(|code| code.act(*self, core.chart()[id].source));
    }

    fn condition(&mut self, _: &Machine<Data>, expression: ExprId) -> Result<bool, Failed> {
        self.refuse(expression)
    }

    fn number(&mut self, _: &Machine<Data>, expression: ExprId) -> Result<f64, Failed> {
        self.refuse(expression)
    }

    fn fault(&mut self, _: &Machine<Data>, fault: Fault) {
        panic!("{fault}");
    }
}

impl Port for TestHost {
    fn any_core(&self) -> AnyCore<'_> {
        AnyCore::Test(&self.core)
    }

    fn machine_node(&self) -> Option<InstanceId> {
        None
    }

    fn node_of(&self, _: StateId) -> Option<InstanceId> {
        None
    }

    fn agent_id(&self) -> Option<InstanceId> {
        None
    }

    fn test_agent(&self) -> Option<&dyn Any> {
        self.agent.as_deref()
    }

    fn blackboard(&self) -> Blackboard {
        Blackboard::for_test(Rc::clone(&self.board))
    }

    fn is_in(&self, from: StateId, name: &str) -> bool {
        self.core.is_active(self.find(from, StateName::Text(name)))
    }

    fn is_in_type(&self, from: StateId, rust: RustType) -> bool {
        or_panic(rust.is_active(self.core.chart(), from, &self.states_of(rust), |it| self.core.is_active(it)))
    }

    fn with_value(&self, from: StateId, rust: RustType, access: &mut dyn FnMut(&mut dyn Any)) {
        let state =
            or_panic(rust.subject(self.core.chart(), from, &self.states_of(rust), |it| self.core.is_active(it)));
        self.instance(state).inspect(|it| self.core.without_settling(|| access(&mut *or_panic(it.value()))));
    }

    fn go(&self, from: StateId, how: Move, name: StateName, data: Option<Data>) {
        let target = self.find(from, name).into();
        match how {
            Move::Travel(travel) => self.request(from, Request::Go(travel, target, data)),
            Move::Force => self.request(from, Request::Force(target, data)),
        };
    }

    fn ask(&self, from: StateId, ask: Ask) {
        self.request(from, ask.into_request(self.core.chart(), from, |data| data));
    }

    fn post_event(&self, event: Message) {
        self.request(StateId::ROOT, Request::Send(event.0));
    }

    fn send_later(&self, owner: StateId, seconds: f64, event: Message) {
        self.core.schedule(owner, span(seconds), event.0.into());
    }

    fn listen(&self, _: StateId, _: Signal, _: SmolStr) {
        panic!("a TestMachine hears no signals");
    }

    fn finish_on(&self, _: StateId, _: Signal) {
        panic!("a TestMachine hears no signals");
    }

    fn random(&self) -> u64 {
        self.core.random()
    }

    fn forget_rust_hook(&self, _: StateId, _: Hook) {}

    fn hold_other_machines(&self, code: &mut dyn FnMut()) {
        code();
    }

    fn report(&self, message: String) {
        panic!("{message}");
    }

    fn report_type_once(&self, message: String) {
        self.report(message);
    }
}
