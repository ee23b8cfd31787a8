//! The node classes, registered with no Rust object behind each node.
//!
//! A class that gdext derives costs some 450 bytes a node, and hears notifications under a bind, which is slow and
//! aborts the game if a hook frees the node. These look to gdext like the engine's own, so they can't be bound at all.

use std::ffi::c_void;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use godot::classes::ClassDb;
use godot::classes::notify::NodeNotification;
use godot::meta::ClassId;
use godot::obj::{Bounds, EngineBitfield, bounds, cap};
use godot::prelude::*;
use godot::private::{self, CallContext, Signature};
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use godot::sys::{self, interface_fn};
use godot_core::meta::ParamTuple;

use super::call::identity;
use super::cast;
use super::class::Receiver;
use super::properties::Callbacks;
use super::tree::NodeId;

/// What the engine asks of a node class.
pub(crate) trait NodeClass: Inherits<Node> + Bounds<Declarer = bounds::DeclEngine> {
    fn notified(this: NodeId, what: NodeNotification);
    /// May change a property's usage and hint.
    fn shape_property(this: &Gd<Node>, property: &mut PropertyInfo);
    /// What the scene tree shows beside the node.
    fn warnings(this: &Gd<Node>) -> PackedStringArray;
    /// The node is gone, or the library is about to be.
    fn freed(this: InstanceId);
}

macro_rules! declare {
    ($(#[$doc:meta])* $class:ident) => {
        $(#[$doc])*
        #[repr(transparent)]
        pub struct $class(Node);

        impl GodotClass for $class {
            type Base = Node;

            fn class_id() -> ClassId {
                const NAME: &str = if cfg!(feature = "prefixed") { concat!("Gsm", stringify!($class)) } else { stringify!($class) };
                static ID: OnceLock<ClassId> = OnceLock::new();
                *ID.get_or_init(|| ClassId::__alloc_next_unicode(NAME))
            }
        }

        // SAFETY: these are Node's bounds, and the struct has Node's layout, as gdext needs of an engine class.
        unsafe impl Bounds for $class {
            type Memory = bounds::MemManual;
            type DynMemory = bounds::MemManual;
            type Declarer = bounds::DeclEngine;
            type Exportable = bounds::Yes;
        }

        private::class_macros::inherit_from_Node__ensure_class_exists!($class);

        impl cap::GodotDefault for $class {
            fn __godot_default() -> Gd<Self> {
                ClassDb::singleton().instantiate(&Self::class_id().to_string_name()).to()
            }
        }

        impl std::ops::Deref for $class {
            type Target = Node;

            fn deref(&self) -> &Node {
                &self.0
            }
        }

        impl std::ops::DerefMut for $class {
            fn deref_mut(&mut self) -> &mut Node {
                &mut self.0
            }
        }
    };
}

declare! {
    /// Runs a chart of states. From Rust, use it through [`MachineApi`](crate::MachineApi).
    StateMachine
}

declare! {
    /// A state of a [`StateMachine`], with a script, a Rust type, both or neither.
    State
}

declare! {
    /// A way out of its parent state, or under the machine, out of any state.
    StateTransition
}

/// A class's name, its base's, and that of the one virtual method that it answers. gdext's own copies are behind a
/// global lock, and move when it learns of more classes.
type Names = [StringName; 3];

/// A class that the engine knows, until this is dropped.
pub(crate) struct Registration(Arc<Names>);

impl Drop for Registration {
    fn drop(&mut self) {
        // SAFETY: the name outlives the call, and is that of a class that this library has registered.
        unsafe { interface_fn!(classdb_unregister_extension_class)(sys::get_library(), self.0[0].string_sys()) }
    }
}

pub(crate) fn register<C: NodeClass>(properties: Option<Callbacks>) -> Registration {
    let [class, base] = [C::class_id(), Node::class_id()].map(|class| class.to_string_name());
    let names = Arc::new([class, base, "_get_configuration_warnings".into()]);
    let [class, base, _] = names.each_ref().map(StringName::string_sys);
    // SAFETY: all zeros is "no callback" or "false" in each field, and the engine copies the struct. Each callback
    // takes the instance to be the object itself, which is what `create` and `recreate` make it.
    unsafe {
        let mut info = sys::GDExtensionClassCreationInfo4 {
            is_exposed: 1,
            class_userdata: Arc::as_ptr(&names).cast_mut().cast(),
            create_instance_func: Some(create),
            recreate_instance_func: Some(recreate),
            free_instance_func: Some(free::<C>),
            notification_func: Some(notification::<C>),
            get_virtual_func: Some(virtual_method::<C>),
            validate_property_func: Some(validate_property::<C>),
            ..std::mem::zeroed()
        };
        properties.inspect(|callbacks| callbacks.0(&mut info));
        interface_fn!(classdb_register_extension_class4)(sys::get_library(), class, base, &raw const info);
    }
    Registration(names)
}

pub(crate) fn register_signal<C: NodeClass, P: ParamTuple>(name: &str, parameters: &[&str]) {
    let (class, name) = (C::class_id().to_string_name(), StringName::from(name));
    let parameters: Vec<_> =
        parameters.iter().enumerate().filter_map(|(index, name)| P::property_info(index, name)).collect();
    let raw: Vec<_> = parameters.iter().map(PropertyInfo::property_sys).collect();
    // SAFETY: the names and the parameters outlive the call, and the engine copies them.
    unsafe {
        let register = interface_fn!(classdb_register_extension_class_signal);
        register(sys::get_library(), class.string_sys(), name.string_sys(), raw.as_ptr(), raw.len() as i64);
    }
}

/// gdext's hook has printed any panic, which must not unwind into the engine.
pub(super) fn contain<R: Default>(code: impl FnOnce() -> R) -> R {
    std::panic::catch_unwind(AssertUnwindSafe(code)).unwrap_or_default()
}

unsafe extern "C" fn create(names: *mut c_void, notify: sys::GDExtensionBool) -> sys::GDExtensionObjectPtr {
    // SAFETY: the engine passes back the class's names, which live as long as its registration. It makes a plain Node,
    // which is then declared one of that class before anything else sees it.
    unsafe {
        let [class, base, _] = (*names.cast::<Names>()).each_ref().map(StringName::string_sys);
        let object = interface_fn!(classdb_construct_object2)(base);
        interface_fn!(object_set_instance)(object, class, object.cast());
        if let Some(node) = NodeId::at(object).filter(|_| notify != 0) {
            node.notify(NodeNotification::POSTINITIALIZE);
        }
        object
    }
}

extern "C" fn recreate(_: *mut c_void, object: sys::GDExtensionObjectPtr) -> sys::GDExtensionClassInstancePtr {
    object.cast()
}

unsafe extern "C" fn free<C: NodeClass>(_: *mut c_void, instance: sys::GDExtensionClassInstancePtr) {
    // SAFETY: the engine frees the instance while the object still has its id.
    contain(|| C::freed(unsafe { InstanceId::of::<C>(instance) }));
}

unsafe extern "C" fn notification<C: NodeClass>(
    instance: sys::GDExtensionClassInstancePtr,
    what: i32,
    _: sys::GDExtensionBool,
) {
    // SAFETY: the engine notifies only a live object.
    if let Some(node) = unsafe { NodeId::at(instance.cast()) } {
        contain(|| C::notified(node, what.into()));
    }
}

unsafe extern "C" fn validate_property<C: NodeClass>(
    instance: sys::GDExtensionClassInstancePtr,
    raw: *mut sys::GDExtensionPropertyInfo,
) -> sys::GDExtensionBool {
    // SAFETY: the object is alive, and the engine lends a property whose strings are live and may be assigned to.
    // Both string types are transparent wrappers on this side.
    let (this, raw, name, hint_string) = unsafe {
        (
            InstanceId::of::<C>(instance),
            &mut *raw,
            &*(*raw).name.cast::<StringName>(),
            &mut *(*raw).hint_string.cast::<GString>(),
        )
    };
    contain(|| {
        let mut property = PropertyInfo {
            variant_type: VariantType::NIL,
            class_name: StringName::default(),
            property_name: name.clone(),
            hint_info: PropertyHintInfo {
                hint: PropertyHint::from_ord(raw.hint as i32),
                hint_string: hint_string.clone(),
            },
            usage: PropertyUsageFlags::from_ord(raw.usage.into()),
        };
        cast::node(this).inspect(|node| C::shape_property(node, &mut property));
        (raw.usage, raw.hint) = (property.usage.ord() as u32, property.hint_info.hint.ord() as u32);
        *hint_string = property.hint_info.hint_string;
    });
    1
}

unsafe extern "C" fn virtual_method<C: NodeClass>(
    names: *mut c_void,
    name: sys::GDExtensionConstStringNamePtr,
    _hash: u32,
) -> sys::GDExtensionClassCallVirtual {
    // SAFETY: the engine passes back the class's names, and a live StringName, a transparent wrapper on this side.
    let ([.., answered], name) = unsafe { (&*names.cast::<Names>(), &*name.cast::<StringName>()) };
    (identity(name) == identity(answered)).then_some(warnings::<C>)
}

unsafe extern "C" fn warnings<C: NodeClass>(
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    let context = CallContext::func("Node", "_get_configuration_warnings");
    // SAFETY: the engine calls this on a live `C`, with no arguments and a PackedStringArray to write to.
    let call = || unsafe {
        let forward =
            |instance, ()| cast::node(InstanceId::of::<C>(instance)).as_ref().map(C::warnings).unwrap_or_default();
        Signature::in_ptrcall(instance, &context, arguments, result, forward, sys::PtrcallType::Virtual)
    };
    private::handle_fallible_ptrcall(&context, AssertUnwindSafe(call));
}
