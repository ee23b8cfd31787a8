//! The names that any script can use: autoloads, singletons, constants, enums and classes.

use std::cell::RefCell;

use godot::classes::{ClassDb, Engine, ProjectSettings, Script};
use godot::global;
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use godot::register::info;

use crate::engine::main_thread::Table;
use crate::engine::name::NameMap;
use crate::engine::variant;
use crate::schedule::scene_tree;

#[derive(Clone)]
enum Global {
    /// Its node is looked up at each use, since it may come and go.
    Autoload(NodePath),
    /// A class or an enum is a Dictionary of its constants, and a `class_name` is its script.
    Value(Variant),
}

/// The names that have been found so far.
#[derive(Default)]
struct Globals(RefCell<NameMap<Global>>);

impl Table for Globals {}
main_thread_table!(Globals);

/// Whether a name is one of these. It works in the editor, where no autoload exists.
pub(crate) fn is_global(name: &StringName) -> bool {
    find(name).is_some()
}

pub(crate) fn global(name: &StringName) -> Option<Variant> {
    match find(name)? {
        Global::Value(value) => Some(value),
        Global::Autoload(path) => Some(scene_tree()?.get_root()?.get_node_or_null(&path)?.to_variant()),
    }
}

/// The members of a global class or enum, if `name` is one and lacks `member`.
pub(crate) fn members_lacking(name: &StringName, member: &StringName) -> Option<Vec<String>> {
    let Global::Value(value) = find(name)? else { return None };
    let constants = value.try_to::<AnyDictionary>().ok().filter(|_| variant::member(&value, member).is_none())?;
    Some(constants.keys_shared().map(|key| key.to_string()).collect())
}

fn find(name: &StringName) -> Option<Global> {
    let cache = Globals::current();
    let known = cache.as_ref().and_then(|cache| cache.0.borrow().get(name).cloned());
    known.or_else(|| {
        let text = name.to_string();
        let found = match ProjectSettings::singleton().has_setting(&format!("autoload/{text}")) {
            true => Global::Autoload(text.as_str().into()),
            false => Global::Value(
                singleton(name).or_else(|| constant(&text)).or_else(|| class(name)).or_else(|| script_class(name))?,
            ),
        };
        // The editor's scripts and autoloads change as they are edited.
        cache.filter(|_| !crate::engine::is_editor()).inspect(|cache| cache.0.borrow_mut().insert(name, found.clone()));
        Some(found)
    })
}

fn singleton(name: &StringName) -> Option<Variant> {
    let engine = Engine::singleton();
    engine.has_singleton(name).then(|| engine.get_singleton(name).to_variant())
}

fn class(name: &StringName) -> Option<Variant> {
    let classes = Some(ClassDb::singleton()).filter(|classes| classes.class_exists(name))?;
    let table = |constants: PackedStringArray| {
        let value = |constant: &GString| classes.class_get_integer_constant(name, &StringName::from(constant));
        constants.as_slice().iter().map(|it| (it.to_variant(), value(it).to_variant())).collect::<VarDictionary>()
    };
    let mut members = table(classes.class_get_integer_constant_list(name));
    for group in classes.class_get_enum_list(name).as_slice() {
        members.set(group, &table(classes.class_get_enum_constants(name, &StringName::from(group))));
    }
    Some(members.to_variant())
}

fn script_class(name: &StringName) -> Option<Variant> {
    let classes = ProjectSettings::singleton().get_global_class_list();
    let class = classes.iter_shared().find(|class| class.get("class") == Some(name.to_variant()))?;
    Some(try_load::<Script>(&class.get("path")?.stringify()).ok()?.to_variant())
}

/// A constant of `@GlobalScope`, or one of its enums. The engine has no call that lists them.
fn constant(name: &str) -> Option<Variant> {
    macro_rules! tables {
        ($($name:literal: $type:ty),* $(,)?) => {
            [$(($name, <$type>::all_constants().iter().map(|it| (it.godot_name(), it.value().ord() as i64)).collect())),*]
        };
    }
    let enums: [(&str, Vec<(&str, i64)>); _] = tables![
        "ClockDirection": global::ClockDirection, "Corner": godot::builtin::Corner, "Error": global::Error, "EulerOrder": EulerOrder,
        "HorizontalAlignment": global::HorizontalAlignment, "InlineAlignment": global::InlineAlignment,
        "JoyAxis": global::JoyAxis, "JoyButton": global::JoyButton, "Key": global::Key,
        "KeyLocation": global::KeyLocation, "KeyModifierMask": global::KeyModifierMask,
        "MIDIMessage": global::MidiMessage, "MethodFlags": info::MethodFlags, "MouseButton": global::MouseButton,
        "MouseButtonMask": global::MouseButtonMask, "Orientation": global::Orientation,
        "PropertyHint": info::PropertyHint, "PropertyUsageFlags": info::PropertyUsageFlags, "Side": godot::builtin::Side,
        "Variant.Operator": VariantOperator, "Variant.Type": VariantType, "VerticalAlignment": global::VerticalAlignment,
    ];
    let pair = |&(name, value): &(&str, i64)| (name.to_variant(), value.to_variant());
    enums.iter().find_map(|(group, constants)| match *group == name {
        true => Some(constants.iter().map(pair).collect::<VarDictionary>().to_variant()),
        false => constants.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_variant()),
    })
}

/// A constant of a built-in type, or its enum. The engine's call for these leaves out the enums.
pub(super) fn built_in_constant(of: VariantType, name: &str) -> Option<Variant> {
    const AXES: &[&str] = &["AXIS_X", "AXIS_Y", "AXIS_Z", "AXIS_W"];
    const PLANES: &[&str] = &["PLANE_NEAR", "PLANE_FAR", "PLANE_LEFT", "PLANE_TOP", "PLANE_RIGHT", "PLANE_BOTTOM"];
    let (group, constants) = match of {
        VariantType::VECTOR2 | VariantType::VECTOR2I => ("Axis", &AXES[..2]),
        VariantType::VECTOR3 | VariantType::VECTOR3I => ("Axis", &AXES[..3]),
        VariantType::VECTOR4 | VariantType::VECTOR4I => ("Axis", AXES),
        VariantType::PROJECTION => ("Planes", PLANES),
        VariantType::OBJECT => return variant::member(&class(&"Object".into())?, &name.into()),
        _ => ("", &[][..]),
    };
    let table: VarDictionary =
        constants.iter().zip(0..).map(|(it, value)| (it.to_variant(), value.to_variant())).collect();
    if name == group {
        Some(table.to_variant())
    } else {
        table.get(name).or_else(|| variant::constant(of, &name.into()))
    }
}
