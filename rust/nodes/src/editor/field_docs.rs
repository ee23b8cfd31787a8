//! The doc comments of a Rust state and of its tuned fields, in the inspector.
//!
//! They are labels, because the editor has tooltips only for the properties of a class or a script.

use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    EditorInspectorPlugin, EditorInterface, EditorPlugin, IEditorInspectorPlugin, IEditorPlugin, Label, MarginContainer,
};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use crate::behavior::registry::StateType;
use crate::behavior::tuning::Tunables;
use crate::engine::State;
use crate::machine::rust_types_of;

/// What the inspector has above a type's fields.
pub(crate) fn fields_heading(kind: &StateType) -> String {
    format!("{} (Rust)", kind.rust.short_name())
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin, rename = StateMachineRustPlugin)]
struct Plugin {
    base: Base<EditorPlugin>,
    docs: Option<Gd<FieldDocs>>,
}

#[godot_api]
impl IEditorPlugin for Plugin {
    fn enter_tree(&mut self) {
        let docs = self.docs.insert(FieldDocs::new_gd()).clone();
        self.base_mut().add_inspector_plugin(&docs);
    }

    fn exit_tree(&mut self) {
        if let Some(docs) = self.docs.take() {
            self.base_mut().remove_inspector_plugin(&docs);
        }
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorInspectorPlugin, rename = StateMachineFieldDocs)]
struct FieldDocs {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for FieldDocs {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        tunable(object).next().is_some()
    }

    fn parse_category(&mut self, object: Option<Gd<Object>>, category: GString) {
        let doc = tunable(object).find(|(kind, _)| category == fields_heading(kind).as_str()).map(|(_, it)| it.doc);
        doc.and_then(label).inspect(|label| self.base_mut().add_custom_control(label));
    }

    fn parse_property(
        &mut self,
        object: Option<Gd<Object>>,
        _: VariantType,
        name: GString,
        _: PropertyHint,
        _: GString,
        _: PropertyUsageFlags,
        _: bool,
    ) -> bool {
        let field = tunable(object).flat_map(|(_, tunables)| tunables.fields).find(|field| name == field.name);
        if let Some(label) = field.and_then(|field| label(field.doc)) {
            self.base_mut().add_property_editor_ex(&name, &label).add_to_end(true).done();
        }
        false
    }
}

fn tunable(object: Option<Gd<Object>>) -> impl Iterator<Item = (&'static StateType, Tunables)> {
    let state = object.and_then(|object| object.try_cast::<State>().ok());
    let types = state.map(|state| rust_types_of(state.instance_id())).unwrap_or_default();
    types.into_iter().filter_map(|kind| Some((kind, (kind.tunables)()?)))
}

/// Shows a comment's first paragraph, which is what rustdoc takes as its summary.
fn label(doc: &str) -> Option<Gd<MarginContainer>> {
    let lines: Vec<_> = doc.trim().lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    lines.first()?;
    let mut label = Label::new_alloc();
    label.set_text(&lines.join(" "));
    label.set_autowrap_mode(AutowrapMode::WORD_SMART);
    label.set_modulate(Color::WHITE.with_alpha(0.6));
    let mut row = MarginContainer::new_alloc();
    row.add_theme_constant_override("margin_bottom", (4.0 * EditorInterface::singleton().get_editor_scale()) as i32);
    row.add_child(&label);
    Some(row)
}
