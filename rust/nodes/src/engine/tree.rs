//! Walking the scene tree by id. Each call through a `Gd` takes a global lock, and a spawn would make a hundred.

use std::sync::LazyLock;

use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};

use super::call::{Bind, pointer};
use super::{State, StateMachine, cast};

/// A node, which may have been freed since.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct NodeId(InstanceId);

struct Binds {
    can_process: Bind,
    get_child: Bind,
    get_child_count: Bind,
    get_name: Bind,
    get_parent: Bind,
    get_physics_process_priority: Bind,
    get_process_priority: Bind,
    get_script: Bind,
    is_node_ready: Bind,
    notification: Bind,
}

static BINDS: LazyLock<Binds> = LazyLock::new(|| Binds {
    can_process: Bind::new("Node", "can_process", 36_873_697),
    get_child: Bind::new("Node", "get_child", 541_253_412),
    get_child_count: Bind::new("Node", "get_child_count", 894_402_480),
    get_name: Bind::new("Node", "get_name", 2_002_593_661),
    get_parent: Bind::new("Node", "get_parent", 3_160_264_692),
    get_physics_process_priority: Bind::new("Node", "get_physics_process_priority", 3_905_245_786),
    get_process_priority: Bind::new("Node", "get_process_priority", 3_905_245_786),
    get_script: Bind::new("Object", "get_script", 1_214_101_251),
    is_node_ready: Bind::new("Node", "is_node_ready", 36_873_697),
    notification: Bind::new("Object", "notification", 4_023_243_586),
});

impl NodeId {
    #[inline]
    pub(crate) fn of(node: &Gd<Node>) -> Self {
        Self(node.instance_id_unchecked())
    }

    /// The object with this id, if it is alive and is a node.
    pub(crate) fn find(id: InstanceId) -> Option<Self> {
        cast::pointer_if::<Node>(id).map(|_| Self(id))
    }

    /// # Safety
    /// `object` is a live Node, or null.
    #[inline]
    pub(super) unsafe fn at(object: sys::GDExtensionObjectPtr) -> Option<Self> {
        // SAFETY: the caller vouches for any object that is not null.
        let id = (!object.is_null()).then(|| unsafe { interface_fn!(object_get_instance_id)(object) })?;
        InstanceId::try_from_i64(id as i64).map(Self)
    }

    #[inline]
    pub(crate) fn id(self) -> InstanceId {
        self.0
    }

    pub(crate) fn is<T: Inherits<Node>>(self) -> bool {
        cast::pointer_if::<T>(self.0).is_some()
    }

    /// The node, unless it has been freed.
    #[inline]
    pub(crate) fn get(self) -> Option<Gd<Node>> {
        let object = pointer(self.0)?;
        // SAFETY: the object is alive and is a Node, which has no count of references to keep.
        unsafe { Gd::from_sys_init_opt(|result| result.cast::<sys::GDExtensionObjectPtr>().write(object)) }
    }

    /// Its parent, and so on up to the root.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// The machine that a state or a transition belongs to: the first above it, with nothing but states between.
    pub(crate) fn machine_above(self) -> Option<Self> {
        self.ancestors().find(|node| !node.is::<State>()).filter(|node| node.is::<StateMachine>())
    }

    pub(crate) fn parent(self) -> Option<Self> {
        let mut parent: sys::GDExtensionObjectPtr = std::ptr::null_mut();
        // SAFETY: `get_parent()` writes a live Node, or null.
        unsafe {
            self.call(&BINDS.get_parent, [], (&raw mut parent).cast());
            Self::at(parent)
        }
    }

    /// Without the internal ones.
    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        (0..self.child_count() as i64).filter_map(move |index| {
            let mut child: sys::GDExtensionObjectPtr = std::ptr::null_mut();
            // SAFETY: `get_child(int, bool)` writes a live Node, or null.
            unsafe {
                self.call(&BINDS.get_child, [argument(&index), argument(&false)], (&raw mut child).cast());
                Self::at(child)
            }
        })
    }

    pub(crate) fn child_count(self) -> usize {
        let mut count = 0_i64;
        // SAFETY: `get_child_count(bool)` writes an int.
        unsafe { self.call(&BINDS.get_child_count, [argument(&false)], (&raw mut count).cast()) };
        count as usize
    }

    pub(crate) fn name(self) -> StringName {
        let mut name = StringName::default();
        // SAFETY: `get_name()` assigns to a StringName.
        unsafe { self.call(&BINDS.get_name, [], name.sys_mut()) };
        name
    }

    pub(crate) fn script(self) -> Option<InstanceId> {
        let mut script = Variant::nil();
        // SAFETY: `get_script()` assigns to a Variant.
        unsafe { self.call(&BINDS.get_script, [], script.sys_mut()) };
        script.object_id()
    }

    pub(crate) fn is_ready(self) -> bool {
        // SAFETY: `is_node_ready()` writes a bool.
        unsafe { self.number::<u8>(&BINDS.is_node_ready) != 0 }
    }

    pub(crate) fn can_process(self) -> bool {
        // SAFETY: `can_process()` writes a bool.
        unsafe { self.number::<u8>(&BINDS.can_process) != 0 }
    }

    pub(crate) fn physics_priority(self) -> i32 {
        // SAFETY: `get_physics_process_priority()` writes an int.
        unsafe { self.number::<i64>(&BINDS.get_physics_process_priority) as i32 }
    }

    pub(crate) fn process_priority(self) -> i32 {
        // SAFETY: `get_process_priority()` writes an int.
        unsafe { self.number::<i64>(&BINDS.get_process_priority) as i32 }
    }

    pub(super) fn notify(self, what: impl Into<i32>) {
        let what = i64::from(what.into());
        // SAFETY: `notification(int, bool)` writes nothing.
        unsafe { self.call(&BINDS.notification, [argument(&what), argument(&false)], std::ptr::null_mut()) }
    }

    /// 0 if the node is gone.
    ///
    /// # Safety
    /// The method is one that Node has, with no arguments, and it writes a `T`.
    unsafe fn number<T: Default>(self, method: &Bind) -> T {
        let mut number = T::default();
        // SAFETY: the caller vouches for the method.
        unsafe { self.call(method, [], (&raw mut number).cast()) };
        number
    }

    /// Leaves `result` as it is if the node is gone.
    ///
    /// # Safety
    /// The method is one that Node has, with these arguments and this result.
    #[inline]
    unsafe fn call<const N: usize>(
        self,
        method: &Bind,
        arguments: [sys::GDExtensionConstTypePtr; N],
        result: sys::GDExtensionTypePtr,
    ) {
        if let Some((method, node)) = method.get().zip(pointer(self.0)) {
            // SAFETY: the node is alive, and the caller vouches for the rest.
            unsafe { interface_fn!(object_method_bind_ptrcall)(method, node, arguments.as_ptr(), result) }
        }
    }
}

fn argument<T>(value: &T) -> sys::GDExtensionConstTypePtr {
    std::ptr::from_ref(value).cast()
}
