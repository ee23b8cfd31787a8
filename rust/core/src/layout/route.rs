//! Routes arrows over the grid with A*, round boxes and labels and apart from each other. All lengths are in cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::geometry::{Point, Rect, add, distance, sub};
use super::grid::Grid;
use super::nest::{Placement, Tree, title};
use super::{Arrow, CELL, MARKER_DROP, MARKER_WIDTH, Shape};

const STEP: i32 = 2;
const BEND: i32 = 9;
const CROSSING: i32 = 8;
const CRAMPED: i32 = 5;
/// Sharing a stretch or a corner with another arrow, after which nobody can tell which is which.
const SHARED: i32 = 120;
/// Passing behind text, which is allowed only so that there is always a way.
const BLOCKED: i32 = 2_000;
/// The stages of a search: its greed in quarters, and how many more poses it may visit, as a base and for each cell of
/// distance. The first finds the best path. The others keep the work in proportion to the length of a long one.
const STAGES: [(i32, usize, usize); 5] = [(4, 800, 0), (6, 400, 1), (10, 400, 3), (24, 2_000, 20), (100, 100_000, 200)];

/// Opposite headings differ in their second bit, and the first is the axis.
const HEADINGS: [Point; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
const UP: usize = 3;

/// A point and the heading that it is reached or left with.
type Pose = (Point, usize);
/// Poses to visit, by their estimated total cost. Ties go to the one that has come furthest.
type Frontier = BinaryHeap<(Reverse<i32>, i32, Point, u8)>;

/// The corners of every arrow.
pub(super) fn route_all(tree: &Tree, shapes: &[Shape], arrows: &[Arrow], placement: &Placement) -> Vec<Vec<Point>> {
    let mut router = Router { grid: obstacles(tree, shapes, placement), boxes: &placement.boxes, seen: <_>::default() };
    let mut spans: Vec<_> =
        arrows.iter().enumerate().filter_map(|(index, arrow)| Some((index, tree.span(arrow)?.1))).collect();
    // Short arrows have the fewest good paths, so they choose first.
    spans.sort_by_cached_key(|&(index, _)| {
        let [from, to] = [arrows[index].from, arrows[index].to].map(|end| placement.boxes[end].center());
        let via = placement.labels[index].map_or(from, |label| label.center());
        distance(from, via) + distance(via, to)
    });

    let mut paths = vec![Vec::new(); arrows.len()];
    for (index, chains) in spans {
        let Arrow { from, to, .. } = arrows[index];
        let goals = [0, 1].map(|end| Goal {
            owner: [from, to][end],
            from_inside: chains[end].is_empty(),
            doors: chains[end].iter().skip(1).copied().collect(),
        });
        paths[index] = corners(match placement.labels[index] {
            Some(label) => router.through(label, goals),
            None => router.directly(goals),
        });
    }
    paths
}

fn obstacles(tree: &Tree, shapes: &[Shape], placement: &Placement) -> Grid {
    let mut grid = Grid::default();
    for (index, (shape, &rect)) in shapes.iter().zip(&placement.boxes).enumerate() {
        grid.add_outline(index, rect);
        if !tree.children[index].is_empty() {
            let text = title(shape);
            grid.fill(Rect { size: [rect.size[0], text[1]], ..rect }, |spot| spot.cramped[0] = true);
            grid.fill(Rect { position: add(rect.position, [1, 1]), size: sub(text, [2, 2]) }, |spot| spot.solid = true);
        }
        if shape.initial {
            let position = add(rect.position, [-MARKER_WIDTH / CELL, MARKER_DROP / CELL]);
            grid.fill(Rect { position, size: [MARKER_WIDTH / CELL, 0] }, |spot| spot.solid = true);
        }
    }
    for &label in placement.labels.iter().flatten() {
        grid.fill(label, |spot| spot.solid = true);
    }
    grid
}

/// Drops the points that a line goes straight through.
fn corners(mut path: Vec<Point>) -> Vec<Point> {
    path.dedup();
    let is_straight = |at: usize| (0..2).any(|axis| path[at - 1][axis] == path[at + 1][axis]);
    (0..path.len()).filter(|&at| at == 0 || at + 1 == path.len() || !is_straight(at)).map(|at| path[at]).collect()
}

/// The outline that a search ends on.
struct Goal {
    owner: usize,
    from_inside: bool,
    /// The boxes whose outlines may be crossed on the way.
    doors: Vec<usize>,
}

struct Router<'a> {
    grid: Grid,
    boxes: &'a [Rect],
    /// For each pose, the cheapest way to it so far and the heading before it. Kept for its memory.
    seen: FxHashMap<(Point, u8), (i32, Option<u8>)>,
}

impl Router<'_> {
    /// From the middle of one side of a label to the source, and from another to the target.
    fn through(&mut self, label: Rect, [source, target]: [Goal; 2]) -> Vec<Point> {
        let center = label.center();
        let side = |heading: usize| (label.nearest(add(center, HEADINGS[heading].map(|unit| unit * 1_000))), heading);
        let sides: &[usize] = if source.owner == target.owner { &[2] } else { &[0, 1, 2, 3] };
        let mut path = self.connect(&sides.iter().map(|&heading| (side(heading), 0)).collect::<Vec<_>>(), &source);

        let taken = (0..4).find(|&heading| side(heading).0 == path[0]).unwrap_or(0);
        let turn = if source.owner == target.owner { SHARED } else { 2 * BEND };
        let others = [(taken ^ 2, 0), (taken ^ 1, turn), (taken ^ 3, turn)].map(|(to, cost)| (side(to), cost));
        path.reverse();
        path.push(center);
        path.extend(self.connect(&others, &target));
        path
    }

    /// From anywhere on the smaller end's outline to the other end.
    fn directly(&mut self, [source, target]: [Goal; 2]) -> Vec<Point> {
        let girth = |goal: &Goal| distance(self.boxes[goal.owner].size, [0, 0]);
        let is_reversed = girth(&target) < girth(&source);
        let (start, mut goal) = if is_reversed { (target, source) } else { (source, target) };
        goal.doors.extend(start.doors);

        let rect = self.boxes[start.owner];
        let mut starts = Vec::new();
        for heading in 0..4 {
            let (axis, cross) = (heading & 1, 1 - (heading & 1));
            let mut point = if heading < 2 { rect.end() } else { rect.position };
            for along in rect.position[cross] + 1..rect.end()[cross] {
                point[cross] = along;
                let spot = self.grid.get(point);
                if !spot.solid {
                    starts
                        .push(((point, heading), off_center(rect, point, axis) + SHARED * i32::from(spot.used[axis])));
                }
            }
        }
        let mut path = self.connect(&starts, &goal);
        if is_reversed {
            path.reverse();
        }
        path
    }

    /// Finds a path and claims it.
    fn connect(&mut self, starts: &[(Pose, i32)], goal: &Goal) -> Vec<Point> {
        let rect = self.boxes[goal.owner];
        let nearest = starts.iter().map(|&(pose, _)| (estimate(pose, rect, goal.from_inside), pose.0)).min();
        let (cost, start) = nearest.unwrap_or_default();
        let Some(path) = self.search(starts, goal, (cost / STEP) as usize) else {
            let end = [rect.position[0], rect.center()[1]];
            return vec![start, [start[0], end[1]], end];
        };
        for pair in path.windows(2) {
            let axis = usize::from(pair[0][0] == pair[1][0]);
            pair.iter().for_each(|&point| self.grid.at(point).used[axis] = true);
        }
        path
    }

    fn search(&mut self, starts: &[(Pose, i32)], goal: &Goal, length: usize) -> Option<Vec<Point>> {
        self.seen.clear();
        self.seen.shrink_to(1 << 12);
        self.seen.extend(starts.iter().map(|&((point, heading), cost)| ((point, heading as u8), (cost, None))));
        let mut open =
            starts.iter().map(|&((point, heading), cost)| (Reverse(0), cost, point, heading as u8)).collect();
        let mut stages = STAGES.into_iter().skip(usize::from(length > 60) + usize::from(length > 150));
        stages.find_map(|(greed, base, each)| self.expand(&mut open, goal, greed, base + each * length))
    }

    fn expand(&mut self, open: &mut Frontier, goal: &Goal, greed: i32, visits: usize) -> Option<Vec<Point>> {
        let rect = self.boxes[goal.owner];
        let entry = |pose: Pose, cost: i32| {
            (Reverse(cost + estimate(pose, rect, goal.from_inside) * greed / 4), cost, pose.0, pose.1 as u8)
        };
        *open = open.drain().map(|(_, cost, point, heading)| entry((point, heading.into()), cost)).collect();

        for _ in 0..visits {
            let (_, cost, point, heading) = open.pop()?;
            let (best, before) = self.seen[&(point, heading)];
            if cost > best {
                continue;
            }
            let here = self.grid.get(point);
            if before.is_some() && here.wall.is_some_and(|(owner, _)| owner as usize == goal.owner) {
                return Some(self.trace(point, heading));
            }
            let may_turn = before.is_some() && here.wall.is_none();
            for turn in if may_turn { &[0, 1, 3][..] } else { &[0] } {
                let next = usize::from(heading ^ turn);
                let pose = (add(point, HEADINGS[next]), next);
                let Some(step) = self.step_cost(pose, goal) else { continue };
                let bend = if *turn == 0 { 0 } else { BEND + SHARED * i32::from(here.used != [false; 2]) };
                let cost = cost + step + bend + if *turn != 0 && here.cramped != [false; 2] { CRAMPED } else { 0 };
                let known = self.seen.entry((pose.0, next as u8)).or_insert((i32::MAX, None));
                // A greedy search would reopen the same points over and over for slight gains.
                if known.0 == i32::MAX || cost + (greed - 4) * STEP < known.0 {
                    *known = (cost, Some(heading));
                    open.push(entry(pose, cost));
                }
            }
        }
        None
    }

    /// What it costs to arrive at a pose, if that is allowed.
    fn step_cost(&self, (point, heading): Pose, goal: &Goal) -> Option<i32> {
        let (spot, axis) = (self.grid.get(point), heading & 1);
        let mut cost = STEP;
        if let Some((owner, across)) = spot.wall {
            let owner = owner as usize;
            if spot.solid || usize::from(across) != axis {
                return None;
            } else if owner == goal.owner && !(goal.from_inside && heading == UP) {
                cost += off_center(self.boxes[owner], point, axis);
            } else if !goal.doors.contains(&owner) {
                return None;
            }
        }
        let tolls = [
            (spot.solid, BLOCKED),
            (spot.used[axis], SHARED),
            (spot.used[1 - axis], CROSSING),
            (spot.cramped[axis], CRAMPED),
        ];
        Some(cost + tolls.iter().map(|&(applies, toll)| i32::from(applies) * toll).sum::<i32>())
    }

    fn trace(&self, mut point: Point, mut heading: u8) -> Vec<Point> {
        let mut path = vec![point];
        while let (_, Some(before)) = self.seen[&(point, heading)] {
            point = sub(point, HEADINGS[usize::from(heading)]);
            heading = before;
            path.push(point);
        }
        path.reverse();
        path
    }
}

/// A slight preference for the middle of a side.
fn off_center(rect: Rect, point: Point, axis: usize) -> i32 {
    (3 * (point[1 - axis] - rect.center()[1 - axis]).abs()).min(BEND - 2)
}

/// The least that it can cost to reach an outline.
fn estimate((point, heading): Pose, rect: Rect, from_inside: bool) -> i32 {
    if from_inside {
        let [right, bottom] = sub(rect.end(), point);
        return STEP * right.min(bottom).min(point[0] - rect.position[0]);
    }
    let offset = sub(rect.nearest(point), point);
    let ahead = offset[heading & 1] * HEADINGS[heading][heading & 1];
    let bends = if ahead < 0 { 2 } else { i32::from(offset[1 - (heading & 1)] != 0) };
    STEP * distance(offset, [0, 0]) + BEND * bends
}
