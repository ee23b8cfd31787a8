//! One hidden node for each kind of frame and each priority, which runs the passes that ask for it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, SceneTree};
use godot::prelude::*;

use crate::engine::main_thread::Table;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Frame {
    Physics,
    Process,
}

/// Work for each frame.
pub(crate) trait Pass {
    fn run(&self, delta: f64);

    /// Whether it will have nothing more to do.
    fn is_over(&self) -> bool {
        false
    }
}

pub(crate) struct Ticker {
    pub(super) frame: Frame,
    pub(super) priority: i32,
    node: Cell<Option<InstanceId>>,
    passes: RefCell<Rc<[Rc<dyn Pass>]>>,
}

#[derive(Default)]
struct Tickers(RefCell<Vec<Rc<Ticker>>>);

impl Table for Tickers {
    fn close(&self) {
        self.0.take().iter().for_each(|ticker| drop(ticker.passes.take()));
    }
}

main_thread_table!(Tickers);

pub(crate) fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

impl Ticker {
    /// The ticker for these frames, which is in the tree or on its way. `None` off the main thread.
    pub(crate) fn of(frame: Frame, priority: i32) -> Option<Rc<Self>> {
        let Tickers(all) = &*Tickers::current()?;
        let found = all.borrow().iter().find(|ticker| ticker.frame == frame && ticker.priority == priority).cloned();
        let ticker = found.unwrap_or_else(|| {
            let ticker = Rc::new(Self { frame, priority, node: Cell::new(None), passes: RefCell::default() });
            all.borrow_mut().push(Rc::clone(&ticker));
            ticker
        });
        if !ticker.node.get().is_some_and(InstanceId::lookup_validity) {
            ticker.add_node();
        }
        Some(ticker)
    }

    /// Runs `pass` on each frame, ahead of the others, unless it is here already.
    pub(crate) fn run_first(&self, pass: Rc<dyn Pass>) {
        let passes = self.passes.borrow().clone();
        if !passes.iter().any(|known| Rc::ptr_eq(known, &pass)) {
            self.passes.replace(std::iter::once(pass).chain(passes.iter().cloned()).collect());
        }
    }

    pub(super) fn run_last(&self, pass: Rc<dyn Pass>) {
        self.passes.replace_with(|passes| passes.iter().cloned().chain([pass]).collect());
    }

    /// As the root's last, internal child, the node comes after every ordinary one of its priority.
    fn add_node(&self) {
        let Some(mut root) = scene_tree().and_then(|tree| tree.get_root()) else { return };
        let (frame, priority) = (self.frame, self.priority);
        if !root.is_node_ready() {
            // The root takes no child while it is making the first scene ready.
            if self.node.replace(Some(root.instance_id())).is_none() {
                let retry = move |_: &[&Variant]| Self::of(frame, priority).iter().for_each(|ticker| ticker.add_node());
                root.connect_flags("ready", &Callable::from_fn("add_ticker", retry), ConnectFlags::ONE_SHOT);
            }
            return;
        }
        let mut node = TickerNode::new_alloc().upcast::<Node>();
        self.node.set(Some(node.instance_id()));
        node.set_process_mode(ProcessMode::ALWAYS);
        node.set_process_priority(priority);
        node.set_physics_process_priority(priority);
        root.add_child_ex(&node).internal(InternalMode::BACK).done();
        if node.get_parent().is_none() {
            // The root was busy with its children. It is not by the end of the frame.
            root.call_deferred("add_child", vslice![node, false, InternalMode::BACK]);
        }
        node.set_process(frame == Frame::Process);
        node.set_physics_process(frame == Frame::Physics);
    }
}

#[derive(GodotClass)]
#[class(init, internal, base = Node, rename = StateMachineTicker)]
struct TickerNode {
    base: Base<Node>,
}

#[godot_api]
impl INode for TickerNode {
    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        run(this, Frame::Physics, delta);
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        run(this, Frame::Process, delta);
    }
}

fn run(node: Gd<TickerNode>, frame: Frame, delta: f64) {
    let Some(tickers) = Tickers::current() else { return };
    let id = Some(node.instance_id_unchecked());
    let found = tickers.0.borrow().iter().find(|ticker| ticker.node.get() == id && ticker.frame == frame).cloned();
    let Some(ticker) = found else { return };
    let passes = ticker.passes.borrow().clone();
    if ticker.priority != 0 && passes.iter().all(|pass| pass.is_over()) {
        tickers.0.borrow_mut().retain(|other| !Rc::ptr_eq(other, &ticker));
        return node.upcast::<Node>().queue_free();
    }
    passes.iter().for_each(|pass| pass.run(delta));
}
