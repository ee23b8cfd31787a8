//! Arranges a chart for drawing: boxes in boxes, right-angled arrows, and labels that sit on their arrows.
//!
//! Everything lies on a grid. Each box's contents are arranged first, innermost first, with labels given room as if they
//! were boxes, so nothing can overlap. Arrows are then routed round whatever is in their way.
//!
//! ```
//! use state_machine_core::layout::{Arrow, Shape, arrange};
//!
//! let state = Shape { size: [80, 40], ..Shape::default() };
//! let layout = arrange(&[state, state], &[Arrow { from: 0, to: 1, label: Some([50, 18]) }]);
//! assert!(!layout.boxes[0].rect.overlaps(&layout.boxes[1].rect));
//! ```

mod geometry;
mod grid;
mod layers;
mod nest;
mod pins;
mod route;
#[cfg(test)]
mod tests;

pub use geometry::{Point, Rect};

/// Pixels between the grid's lines.
pub const CELL: i32 = 10;
/// Pixels kept free to the left of an initial state, for its marker.
pub const MARKER_WIDTH: i32 = 3 * CELL;
/// Pixels from a box's top to the line that its marker is on.
pub const MARKER_DROP: i32 = 2 * CELL;

/// A box to be placed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    /// The box that it is in. One that does not come earlier in the list counts as none.
    pub parent: Option<usize>,
    /// Pixels that its own text needs. Anything inside it goes below that.
    pub size: Point,
    /// Whether it is read first among its siblings, and has a marker to its left.
    pub initial: bool,
    /// Where the user put it, as [`PlacedBox::pin`] counts. It moves only as far as it must to be clear of others.
    pub pin: Option<Point>,
}

/// An arrow to be routed.
#[derive(Clone, Copy, Debug)]
pub struct Arrow {
    /// The box that it leaves.
    pub from: usize,
    /// The box that it points at.
    pub to: usize,
    /// Pixels that its text needs.
    pub label: Option<Point>,
}

/// Where a box goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacedBox {
    /// Its outline.
    pub rect: Rect,
    /// The pin that would hold it there among its siblings.
    pub pin: Point,
}

/// Where an arrow goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// Its start, corners and tip. Empty if either end is no box.
    pub points: Vec<Point>,
    /// Its text, which the line passes behind.
    pub label: Option<Rect>,
}

/// A whole picture, in pixels, in the order that it was asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// One for each shape.
    pub boxes: Vec<PlacedBox>,
    /// One for each arrow.
    pub routes: Vec<Route>,
}

/// Places every box and label and routes every arrow. The same input always gives the same picture.
pub fn arrange(shapes: &[Shape], arrows: &[Arrow]) -> Layout {
    let tree = nest::Tree::new(shapes);
    let placement = nest::place(&tree, shapes, arrows);
    let paths = route::route_all(&tree, shapes, arrows, &placement);

    let pixels = |point: Point| point.map(|cells| cells * CELL);
    let boxes = placement.boxes.iter().zip(&placement.pins).map(|(rect, &pin)| PlacedBox {
        rect: Rect { position: pixels(rect.position), size: pixels(rect.size) },
        pin: pixels(pin),
    });
    let routes = paths.into_iter().zip(arrows).zip(&placement.labels).map(|((path, arrow), slot)| Route {
        points: path.into_iter().map(pixels).collect(),
        label: slot.zip(arrow.label).map(|(slot, size)| Rect::around(pixels(slot.center()), geometry::bounded(size))),
    });
    Layout { boxes: boxes.collect(), routes: routes.collect() }
}
