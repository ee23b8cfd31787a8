//! What is at each point of the grid, as an arrow sees it.

use rustc_hash::FxHashMap;

use super::geometry::{Point, Rect};

/// Points are stored in square tiles, so that an empty stretch costs no memory and neighbours share a cache line.
const TILE: i32 = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    /// The box whose outline is here, and the axis along which the outline is crossed.
    pub(super) wall: Option<(u32, u8)>,
    /// Text, a marker or a box's corner.
    pub(super) solid: bool,
    /// For each axis, whether a line along it would hug an outline or run through a title bar.
    pub(super) cramped: [bool; 2],
    /// For each axis, whether an arrow already runs along it.
    pub(super) used: [bool; 2],
}

#[derive(Default)]
pub(super) struct Grid {
    tiles: FxHashMap<Point, Box<[Spot; (TILE * TILE) as usize]>>,
}

fn locate(point: Point) -> (Point, usize) {
    (point.map(|at| at.div_euclid(TILE)), (point[1].rem_euclid(TILE) * TILE + point[0].rem_euclid(TILE)) as usize)
}

impl Grid {
    pub(super) fn get(&self, point: Point) -> Spot {
        let (tile, index) = locate(point);
        self.tiles.get(&tile).map_or_else(Spot::default, |spots| spots[index])
    }

    pub(super) fn at(&mut self, point: Point) -> &mut Spot {
        let (tile, index) = locate(point);
        &mut self.tiles.entry(tile).or_insert_with(|| Box::new([Spot::default(); _]))[index]
    }

    /// Changes every point on or in `rect`.
    pub(super) fn fill(&mut self, rect: Rect, change: impl Fn(&mut Spot)) {
        for y in rect.position[1]..=rect.end()[1] {
            for x in rect.position[0]..=rect.end()[0] {
                change(self.at([x, y]));
            }
        }
    }

    pub(super) fn add_outline(&mut self, owner: usize, rect: Rect) {
        for axis in 0..2 {
            for edge in [rect.position[axis], rect.end()[axis]] {
                let mut side = rect;
                (side.position[axis], side.size[axis]) = (edge, 0);
                self.fill(side, |spot| spot.wall = Some((owner as u32, axis as u8)));
                self.at(side.position).solid = true;
                self.at(side.end()).solid = true;
                (side.position[axis], side.size[axis]) = (edge - 1, 2);
                self.fill(side, |spot| spot.cramped[1 - axis] = true);
            }
        }
    }
}
