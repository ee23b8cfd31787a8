//! Whole-number points and rectangles.

use super::CELL;

/// An x and a y, with y pointing down.
pub type Point = [i32; 2];

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// Its top left corner.
    pub position: Point,
    /// Its width and height.
    pub size: Point,
}

impl Rect {
    /// Its bottom right corner.
    pub fn end(&self) -> Point {
        add(self.position, self.size)
    }

    /// Whether the two share more than an edge.
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.position[axis] < other.end()[axis] && other.position[axis] < self.end()[axis])
    }

    pub(super) fn around(center: Point, size: Point) -> Self {
        Self { position: sub(center, half(size)), size }
    }

    pub(super) fn center(&self) -> Point {
        add(self.position, half(self.size))
    }

    pub(super) fn grown(&self, by: Point) -> Self {
        Self { position: sub(self.position, by), size: add(self.size, add(by, by)) }
    }

    pub(super) fn moved(&self, by: Point) -> Self {
        Self { position: add(self.position, by), size: self.size }
    }

    /// The point on or in it that is closest to `point`.
    pub(super) fn nearest(&self, point: Point) -> Point {
        [0, 1].map(|axis| point[axis].clamp(self.position[axis], self.end()[axis]))
    }

    pub(super) fn enclosing(rects: impl IntoIterator<Item = Self>) -> Self {
        let merge = |a: Self, b: Self| {
            let position = [0, 1].map(|axis| a.position[axis].min(b.position[axis]));
            let end = [0, 1].map(|axis| a.end()[axis].max(b.end()[axis]));
            Self { position, size: sub(end, position) }
        };
        rects.into_iter().reduce(merge).unwrap_or_default()
    }
}

pub(super) fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub(super) fn sub(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub(super) fn half(size: Point) -> Point {
    size.map(|length| length / 2)
}

pub(super) fn distance(a: Point, b: Point) -> i32 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

/// A size in pixels, kept small enough that no sum of sizes overflows.
pub(super) fn bounded(size: Point) -> Point {
    size.map(|length| length.clamp(1, 2_000))
}

/// The cells that hold so many pixels. The count is even, so that the middle is on the grid.
pub(super) fn cells(pixels: Point) -> Point {
    pixels.map(|length| even((length + CELL - 1) / CELL))
}

pub(super) fn even(length: i32) -> i32 {
    length + (length & 1)
}

/// How large a picture of this size looks in a wide panel: the lower, the less it must be shrunk.
pub(super) fn bulk(size: Point) -> i32 {
    size[0].max(3 * size[1])
}
