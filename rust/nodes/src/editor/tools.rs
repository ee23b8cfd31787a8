//! The class through which the GDScript plugin reaches Rust.

use godot::prelude::*;
use state_machine_core::StateId;
use state_machine_core::layout::{self, Arrow, Point, Rect, Shape};

use super::graph::{graph, holder_of};
use super::literals::{Role, literals};
use super::survey::Survey;
use super::{review, trial};
use crate::engine::StateMachine;
use crate::machine::Runtime;

#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
struct StateMachineTools {
    base: Base<Object>,
}

#[godot_api]
impl StateMachineTools {
    #[func]
    fn describe(machine: Gd<StateMachine>) -> VarDictionary {
        Self::describe_chart_of(machine.upcast())
    }

    #[func]
    fn describe_chart_of(node: Gd<Node>) -> VarDictionary {
        let Some(survey) = holder_of(&node).map(|holder| Survey::of(&holder)) else { return VarDictionary::new() };
        let findings =
            if super::is_editing() { review::review(&survey) } else { survey.scan.compiled.findings.clone() };
        graph(&survey, &findings)
    }

    #[func]
    fn find_state(from: Gd<Node>, name: GString) -> Option<Gd<Node>> {
        let survey = Survey::of(&holder_of(&from)?);
        let around = std::iter::successors(Some(from), |node| node.get_parent());
        let state_of = |node| survey.chart().states().find(|&state| survey.node(state).as_ref() == Some(&node));
        let scope = around.filter_map(state_of).next().unwrap_or(StateId::ROOT);
        survey.node(survey.chart().lookup(scope, &name.to_string())?)
    }

    #[func]
    fn find_literals(code: GString) -> Array<VarDictionary> {
        let entries = literals(&code.to_string()).into_iter().map(|literal| {
            let role = match literal.role {
                Role::State => "state",
                Role::Event => "event",
                Role::NodePath => "path",
                Role::Unknown => "",
            };
            let (start, end) = (literal.columns.start as i64, literal.columns.end as i64);
            vdict! {
                "text" => literal.text,
                "role" => role,
                "for_self" => literal.is_for_self,
                "line" => literal.line,
                "start" => start,
                "end" => end,
            }
        });
        entries.collect()
    }

    #[func]
    fn start_trial(node: Gd<Node>, values: VarDictionary) -> VarDictionary {
        holder_of(&node).map(|holder| trial::start(&holder, &values)).unwrap_or_default()
    }

    #[func]
    fn tell_trial(command: GString, arguments: VarArray) -> VarDictionary {
        trial::command(&command.to_string(), &arguments)
    }

    #[func]
    fn arrange(shapes: Array<VarDictionary>, arrows: Array<VarDictionary>) -> VarDictionary {
        let shapes = shapes.iter_shared().map(|shape| Shape {
            parent: index(&shape, "parent"),
            size: point(&shape, "size").unwrap_or_default(),
            initial: shape.get("initial").is_some_and(|initial| initial.booleanize()),
            pin: point(&shape, "pin"),
        });
        let arrows = arrows.iter_shared().map(|arrow| {
            let [from, to] = ["from", "to"].map(|end| index(&arrow, end).unwrap_or(usize::MAX));
            Arrow { from, to, label: point(&arrow, "label") }
        });
        let layout = layout::arrange(&shapes.collect::<Vec<_>>(), &arrows.collect::<Vec<_>>());

        let boxes = layout.boxes.iter().map(|placed| {
            vdict! { "rect" => rect(placed.rect), "pin" => Vector2i::from_array(placed.pin) }
        });
        let routes = layout.routes.iter().map(|route| {
            let points: PackedVector2Array = route.points.iter().copied().map(vector).collect();
            vdict! { "points" => &points, "label" => rect(route.label.unwrap_or_default()) }
        });
        vdict! { "boxes" => &boxes.collect::<Array<_>>(), "routes" => &routes.collect::<Array<_>>() }
    }

    #[func]
    fn get_warnings(node: Gd<Node>) -> PackedStringArray {
        super::warnings(&node)
    }

    #[func]
    fn refresh_warnings(node: Gd<Node>) {
        super::tree_changed(node.instance_id());
    }

    #[func]
    fn get_tick_count(machine: Gd<StateMachine>) -> u32 {
        Runtime::existing(machine.instance_id()).map_or(0, |runtime| runtime.tick_count())
    }
}

fn index(entry: &VarDictionary, key: &str) -> Option<usize> {
    entry.get(key)?.try_to::<i64>().ok()?.try_into().ok()
}

fn point(entry: &VarDictionary, key: &str) -> Option<Point> {
    Some(entry.get(key)?.try_to::<Vector2i>().ok()?.to_array())
}

fn vector(point: Point) -> Vector2 {
    Vector2i::from_array(point).to_vector2()
}

fn rect(rect: Rect) -> Rect2 {
    Rect2::new(vector(rect.position), vector(rect.size))
}
