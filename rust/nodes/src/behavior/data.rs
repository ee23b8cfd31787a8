//! A value that goes with an event or a change, or onto a blackboard: a `Variant`, or with no engine, the value itself.

use std::any::{Any, type_name};
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::rc::Rc;

use godot::global::{type_convert, var_to_str};
use godot::prelude::*;

use super::Payload;
use crate::board::plain::shown;
use crate::engine::name::EventNames;
use crate::engine::{self, variant};

/// Public only for the derive macros.
#[derive(Clone)]
pub struct Data(Form);

#[derive(Clone)]
enum Form {
    Engine(Variant),
    /// Numbers are held as `i64` or `f64`, as the engine would hold them.
    Plain(Rc<dyn Any>),
}

// What it holds is never changed.
impl UnwindSafe for Data {}
impl RefUnwindSafe for Data {}

/// An event's fields, with no engine.
type PlainFields = Vec<Option<Data>>;

impl Data {
    /// `None` for null.
    #[inline]
    pub(crate) fn of<T: ToGodot>(value: &T) -> Option<Self> {
        if engine::is_present() {
            return Self::of_variant(value.to_variant());
        }
        require_plain::<T>();
        Some(Self::plain(value.to_godot_owned()))
    }

    /// As `of`, for a value whose type its reader will know, so that even a `String` needs no engine.
    #[inline]
    pub fn typed<T: ToGodot + 'static>(value: T) -> Option<Self> {
        if engine::is_present() { Self::of_variant(value.to_variant()) } else { Some(Self::plain(value)) }
    }

    #[inline]
    pub(crate) fn of_variant(value: Variant) -> Option<Self> {
        (!value.is_nil()).then(|| Self(Form::Engine(value)))
    }

    /// An event's data: a Dictionary of named fields, an Array of a tuple's, or a tuple's only one.
    #[inline]
    pub fn of_fields<const N: usize>(fields: [(&str, Option<Self>); N]) -> Option<Self> {
        let is_tuple = fields.first()?.0.is_empty();
        let mut fields = fields.into_iter();
        if is_tuple && N == 1 {
            return fields.next()?.1;
        }
        if !engine::is_present() {
            return Some(Self::plain(fields.map(|(_, value)| value).collect::<PlainFields>()));
        }
        let fields = fields.map(|(name, value)| (name, value.map(Self::into_variant).unwrap_or_default()));
        Self::of_variant(if is_tuple {
            fields.map(|(_, value)| value).collect::<VarArray>().to_variant()
        } else {
            let mut dictionary = VarDictionary::new();
            fields.for_each(|(name, value)| dictionary.set(&key(name), &value));
            dictionary.to_variant()
        })
    }

    /// Reads back one of an event's `count` fields. A signal's arguments serve too: an Array, or the only one.
    pub fn field<T>(data: Option<&Self>, name: &str, index: usize, count: usize) -> Result<T, String>
    where
        T: FromGodot + Clone + 'static,
    {
        let part = match data.map(|data| &data.0) {
            Some(Form::Plain(value)) => value.downcast_ref::<PlainFields>().and_then(|it| it.get(index).cloned()),
            Some(Form::Engine(value)) => match value.get_type() {
                VariantType::DICTIONARY if !name.is_empty() => variant::element(value, &key(name)),
                VariantType::ARRAY if count > 1 => variant::element(value, &(index as i64).to_variant()),
                _ => None,
            }
            .map(Self::of_variant),
            None => None,
        };
        let value = part.as_ref().map_or(data.filter(|_| count == 1), Option::as_ref);
        Self::read_typed(value).ok_or_else(|| {
            let field = if name.is_empty() { format!("field {index}") } else { format!("the field \"{name}\"") };
            let given = data.map_or("no data".into(), |data| format!("{data:?}"));
            format!("it came with {given}, which gives no {} for {field}", type_name::<T>())
        })
    }

    /// The value, if it is a `T` or becomes one with nothing lost.
    #[inline]
    pub(crate) fn read<T: FromGodot>(data: Option<&Self>) -> Option<T> {
        match data.map(|data| &data.0) {
            Some(Form::Engine(value)) => convert(value),
            Some(Form::Plain(value)) => {
                require_plain::<T>();
                T::try_from_godot(plain_as(&**value)?).ok()
            }
            None => engine::is_present().then(Variant::nil)?.try_to().ok(),
        }
    }

    /// As [`read`](Self::read), for what [`typed`](Self::typed) made.
    #[inline]
    pub(crate) fn read_typed<T: FromGodot + Clone + 'static>(data: Option<&Self>) -> Option<T> {
        match data.map(|data| &data.0) {
            Some(Form::Plain(value)) => plain_as(&**value).or_else(|| T::try_from_godot(plain_as(&**value)?).ok()),
            _ => Self::read(data),
        }
    }

    #[inline]
    pub(crate) fn into_variant(self) -> Variant {
        if let Form::Engine(value) = self.0 { value } else { Variant::nil() }
    }

    #[inline]
    pub(crate) fn into_payload(self) -> Payload {
        Payload { value: self.into_variant(), sender: None }
    }

    #[cold]
    fn plain(value: impl Any) -> Self {
        let any: &dyn Any = &value;
        macro_rules! widen {
            ($($narrow:ty => $wide:ty),*) => {$(
                if let Some(&number) = any.downcast_ref::<$narrow>() {
                    return Self(Form::Plain(Rc::new(<$wide>::from(number))));
                }
            )*};
        }
        widen!(i8 => i64, u8 => i64, i16 => i64, u16 => i64, i32 => i64, u32 => i64, f32 => f64);
        Self(Form::Plain(Rc::new(value)))
    }
}

impl From<Payload> for Data {
    #[inline]
    fn from(payload: Payload) -> Self {
        Self(Form::Engine(payload.value))
    }
}

fn key(name: &str) -> Variant {
    EventNames::current().map_or_else(|| StringName::from(name).to_variant(), |names| names.variant(name))
}

/// Godot's strings, collections and objects live in the engine.
#[cold]
fn require_plain<T: GodotConvert>() {
    let kind = T::godot_shape().variant_type();
    assert!(
        kind != VariantType::STRING && kind.ord() < VariantType::STRING_NAME.ord(),
        "with no engine, a {} can't be passed untyped. Put it in a `StateEvent` or under a `BlackboardKey`",
        type_name::<T>()
    );
}

#[cold]
fn plain_as<T: Any + Clone>(value: &dyn Any) -> Option<T> {
    let (int, float) = (value.downcast_ref::<i64>().copied(), value.downcast_ref::<f64>().copied());
    let int = int.or(float.filter(|&float| is_whole(float)).map(|float| float as i64));
    let float = float.or(int.map(|int| int as f64));
    let as_t = |value: &dyn Any| value.downcast_ref::<T>().cloned();
    macro_rules! narrow {
        ($($narrow:ty),*) => { None$(.or_else(|| as_t(&<$narrow>::try_from(int?).ok()?)))* };
    }
    let from_float = || as_t(&float?).or_else(|| as_t(&(float? as f32)));
    as_t(value).or_else(|| as_t(&int?)).or(narrow!(i8, u8, i16, u16, i32, u32)).or_else(from_float)
}

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < i64::MAX as f64
}

/// Converts as GDScript does for a typed parameter, except where that would lose some of the value.
#[inline]
pub(crate) fn convert<T: FromGodot>(value: &Variant) -> Option<T> {
    let to = T::godot_shape().variant_type();
    if value.get_type() == to {
        return value.try_to().ok();
    }
    value.try_to_relaxed().ok().filter(|_| is_exact(value, to))
}

fn is_exact(value: &Variant, to: VariantType) -> bool {
    use VariantType as V;
    let from = value.get_type();
    match (from, to) {
        (V::FLOAT, V::INT) => is_whole(value.to()),
        (V::INT | V::FLOAT, V::BOOL) | (_, V::VECTOR2I | V::VECTOR3I | V::VECTOR4I | V::RECT2I) => {
            type_convert(&type_convert(value, to.ord().into()), from.ord().into()) == *value
        }
        (V::ARRAY, V::PACKED_BYTE_ARRAY | V::PACKED_INT32_ARRAY | V::PACKED_INT64_ARRAY) => {
            let converted = type_convert(&type_convert(value, to.ord().into()), from.ord().into());
            value.to::<AnyArray>().iter_shared().eq(converted.to::<AnyArray>().iter_shared())
        }
        _ => true,
    }
}

/// Calls a macro with the plain types that can be compared and printed.
macro_rules! with_known_types {
    ($each:ident) => {
        $each!(i64, f64, bool, String, Vector2, Vector2i, Vector3, Vector3i, Vector4, Vector4i, Rect2, Rect2i, Color)
    };
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Form::Engine(ours), Form::Engine(theirs)) => ours == theirs,
            (Form::Plain(ours), Form::Plain(theirs)) => {
                macro_rules! equal {
                    ($($known:ty),*) => {
                        $(ours.is::<$known>() && ours.downcast_ref::<$known>() == theirs.downcast_ref())||*
                    };
                }
                Rc::ptr_eq(ours, theirs) || with_known_types!(equal)
            }
            _ => false,
        }
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let value = match &self.0 {
            Form::Engine(value) => return f.write_str(&var_to_str(&shown(value)).to_string().replace('\n', " ")),
            Form::Plain(value) => value,
        };
        macro_rules! show {
            ($($known:ty),*) => { None$(.or(value.downcast_ref::<$known>().map(|it| it as &dyn fmt::Debug)))* };
        }
        with_known_types!(show).unwrap_or(&..).fmt(f)
    }
}
