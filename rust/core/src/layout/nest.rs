//! Sizes and places boxes and labels, innermost first. All lengths are in cells.

use super::geometry::{Point, Rect, add, bounded, cells, even, half, sub};
use super::layers::{self, Arrangement, Link, STUB};
use super::pins::Floor;
use super::{Arrow, CELL, MARKER_WIDTH, Shape};

/// Cells between a box's outline and its contents.
const PADDING: i32 = 2;
/// Pixels from the origin that a pin may be.
const FARTHEST_PIN: i32 = 200_000;

/// Which box is in which. The picture itself is one more box, after all the others.
pub(super) struct Tree {
    parents: Vec<usize>,
    depths: Vec<usize>,
    pub(super) children: Vec<Vec<usize>>,
}

impl Tree {
    pub(super) fn new(shapes: &[Shape]) -> Self {
        let top = shapes.len();
        let mut tree = Self { parents: vec![top; top], depths: vec![0; top + 1], children: vec![Vec::new(); top + 1] };
        for (index, shape) in shapes.iter().enumerate() {
            let parent = shape.parent.filter(|&parent| parent < index).unwrap_or(top);
            tree.parents[index] = parent;
            tree.depths[index] = tree.depths[parent] + 1;
            tree.children[parent].push(index);
        }
        tree
    }

    /// The innermost box that an arrow stays within, and for each end, the boxes from it up to there.
    /// An end that contains the other has none. There is no answer unless both ends exist.
    pub(super) fn span(&self, arrow: &Arrow) -> Option<(usize, [Vec<usize>; 2])> {
        let mut ends = [arrow.from, arrow.to];
        if ends.iter().any(|&end| end >= self.parents.len()) {
            return None;
        }
        if arrow.from == arrow.to {
            return Some((self.parents[arrow.from], [vec![arrow.from], vec![arrow.to]]));
        }
        let mut chains = [Vec::new(), Vec::new()];
        while ends[0] != ends[1] {
            let deeper = usize::from(self.depths[ends[1]] > self.depths[ends[0]]);
            chains[deeper].push(ends[deeper]);
            ends[deeper] = self.parents[ends[deeper]];
        }
        Some((ends[0], chains))
    }
}

pub(super) struct Placement {
    pub(super) boxes: Vec<Rect>,
    pub(super) pins: Vec<Point>,
    /// The room kept for each arrow's label. A loop always has some, which it is drawn through.
    pub(super) labels: Vec<Option<Rect>>,
}

/// An arrow, in the innermost box that holds all of it.
struct Span {
    arrow: usize,
    chains: [Vec<usize>; 2],
}

/// The cells that a shape's own text takes.
pub(super) fn title(shape: &Shape) -> Point {
    cells(bounded(shape.size))
}

pub(super) fn place(tree: &Tree, shapes: &[Shape], arrows: &[Arrow]) -> Placement {
    let top = shapes.len();
    let mut placement = Placement {
        boxes: shapes.iter().map(|shape| Rect { position: [0, 0], size: title(shape) }).collect(),
        pins: vec![[0, 0]; top],
        labels: vec![None; arrows.len()],
    };
    let mut spans: Vec<Vec<Span>> = (0..=top).map(|_| Vec::new()).collect();
    let (mut ends, mut crossings) = (vec![0; top], vec![0; top]);
    for (index, arrow) in arrows.iter().enumerate() {
        let Some((owner, chains)) = tree.span(arrow) else { continue };
        // Two spare pixels keep stacked labels from touching.
        let size = arrow.label.map(|size| cells(add(bounded(size), [6, 2])));
        let size = size.or((arrow.from == arrow.to).then_some([2, 2]));
        placement.labels[index] = size.map(|size| Rect { position: [0, 0], size });
        ends[arrow.from] += 1;
        ends[arrow.to] += 1;
        chains.iter().flat_map(|chain| chain.iter().skip(1)).for_each(|&crossed| crossings[crossed] += 1);
        spans[owner].push(Span { arrow: index, chains });
    }

    for index in (0..top).rev() {
        let (children, mut size) = (&tree.children[index], title(&shapes[index]));
        if !children.is_empty() {
            let content = Room::new(&mut placement, shapes, children, &spans[index]).arrange();
            // Arrows on their way in or out need lanes round the contents.
            let is_entered = spans[index].iter().any(|span| span.chains.iter().any(Vec::is_empty));
            let padding = PADDING + ((crossings[index] + 2) / 3).min(6) + i32::from(is_entered);
            let width = even(size[0].max(content.size[0] + 2 * padding));
            let corner = [(width - content.size[0]) / 2, size[1] + padding - 1];
            placement.shift(children, &spans[index], sub(corner, content.position));
            size = [width, even(corner[1] + content.size[1] + padding)];
        }
        // Each arrow gets a point of the outline to itself.
        size[1] = size[1].max(even(ends[index] * 3 / 2 - size[0] / 2));
        placement.boxes[index].size = size;
    }
    if top > 0 {
        Room::new(&mut placement, shapes, &tree.children[top], &spans[top]).arrange();
    }

    for (index, spans) in spans[..top].iter().enumerate() {
        placement.shift(&tree.children[index], spans, placement.boxes[index].position);
    }
    placement
}

impl Placement {
    fn shift(&mut self, children: &[usize], spans: &[Span], by: Point) {
        for &child in children {
            self.boxes[child] = self.boxes[child].moved(by);
        }
        for span in spans {
            self.labels[span.arrow] = self.labels[span.arrow].map(|label| label.moved(by));
        }
    }
}

/// The inside of one box, as items and links. The first items are its children, each with its marker and its loops.
struct Room<'a> {
    placement: &'a mut Placement,
    shapes: &'a [Shape],
    children: &'a [usize],
    sizes: Vec<Point>,
    /// Where each child's outline starts within its item.
    insets: Vec<Point>,
    links: Vec<Link>,
    /// The arrow that each link stands for.
    link_arrows: Vec<usize>,
    /// Labels that are part of an item: the arrow, the item, and where in the item.
    riders: Vec<(usize, usize, Point)>,
}

impl<'a> Room<'a> {
    fn new(placement: &'a mut Placement, shapes: &'a [Shape], children: &'a [usize], spans: &[Span]) -> Self {
        let mut room = Self {
            placement,
            shapes,
            children,
            sizes: Vec::new(),
            insets: Vec::new(),
            links: Vec::new(),
            link_arrows: Vec::new(),
            riders: Vec::new(),
        };
        let mut loops = vec![Vec::new(); children.len()];
        let (looping, linking): (Vec<_>, Vec<_>) = spans.iter().partition(|span| span.chains[0] == span.chains[1]);
        for span in looping {
            loops[room.item_of(span.chains[0][0])].push(span.arrow);
        }
        loops.iter().enumerate().for_each(|(item, loops)| room.add_child(item, loops));
        linking.into_iter().for_each(|span| room.add_link(span));
        room
    }

    fn item_of(&self, child: usize) -> usize {
        self.children.partition_point(|&other| other < child)
    }

    /// Stacks the labels of a child's loops above it, with room for each loop to pass round those below.
    fn add_child(&mut self, item: usize, loops: &[usize]) {
        let child = self.children[item];
        let size = self.placement.boxes[child].size;
        let marker = if self.shapes[child].initial { MARKER_WIDTH / CELL } else { 0 };
        let mut bounds = Rect { position: [-marker, 0], size: add(size, [marker, 0]) };
        let (mut bottom, mut reach) = (-1, 0);
        let first_rider = self.riders.len();
        for &arrow in loops {
            let label = self.placement.labels[arrow].unwrap_or_default().size;
            let rect = Rect::around([size[0] / 2, bottom - 1 - label[1] / 2], label);
            reach = reach.max(label[0] / 2) + 1;
            bounds = Rect::enclosing([bounds, rect.grown([reach - label[0] / 2, 0])]);
            bottom -= label[1];
            self.riders.push((arrow, item, rect.position));
        }
        for (_, _, offset) in &mut self.riders[first_rider..] {
            *offset = sub(*offset, bounds.position);
        }
        self.sizes.push(bounds.size);
        self.insets.push(sub([0, 0], bounds.position));
    }

    fn add_link(&mut self, span: &Span) {
        let label = self.placement.labels[span.arrow].map(|label| label.size);
        let ends = span.chains.each_ref().map(|chain| {
            let (&child, inner) = chain.split_last()?;
            let item = self.item_of(child);
            let corner = inner.iter().fold(self.insets[item], |sum, &at| add(sum, self.placement.boxes[at].position));
            Some((item, add(corner, half(self.placement.boxes[chain[0]].size))))
        });
        let link = match (ends, label) {
            ([Some((a, from)), Some((b, to))], _) => Link { ends: [a, b], anchors: [from, to], label },
            // Between the box itself and something in it, the label stands in for the missing end.
            ([Some((item, anchor)), None] | [None, Some((item, anchor))], Some(size)) => {
                self.riders.push((span.arrow, self.sizes.len(), [0, 0]));
                self.sizes.push(size);
                Link { ends: [item, self.sizes.len() - 1], anchors: [anchor, half(size)], label: None }
            }
            _ => return,
        };
        self.links.push(link);
        self.link_arrows.push(span.arrow);
    }

    /// Places the children and labels, and returns the area that they cover.
    fn arrange(self) -> Rect {
        let first = self.children.iter().position(|&child| self.shapes[child].initial).unwrap_or(0);
        let mut arrangement = layers::arrange(&self.sizes, &self.links, first);
        if self.children.iter().any(|&child| self.shapes[child].pin.is_some()) {
            arrangement = self.with_pins(&arrangement);
        }
        let Arrangement { items, labels } = arrangement;

        let mut covered: Vec<_> =
            items.iter().zip(&self.sizes).map(|(&position, &size)| Rect { position, size }).collect();
        for (item, &child) in self.children.iter().enumerate() {
            self.placement.pins[child] = add(items[item], self.insets[item]);
            self.placement.boxes[child].position = self.placement.pins[child];
        }
        for &(arrow, item, offset) in &self.riders {
            let position = add(items[item], offset);
            self.placement.labels[arrow] = self.placement.labels[arrow].map(|label| Rect { position, ..label });
        }
        for ((link, &arrow), center) in self.links.iter().zip(&self.link_arrows).zip(labels) {
            let rect = Rect::around(center, link.label.unwrap_or_default());
            covered.push(rect);
            if link.label.is_some() {
                self.placement.labels[arrow] = Some(rect);
            }
        }
        Rect::enclosing(covered)
    }

    /// Moves pinned children to their pins, and everything else as little as keeps it clear.
    fn with_pins(&self, automatic: &Arrangement) -> Arrangement {
        let pin = |item: usize| {
            let pin = self.shapes[*self.children.get(item)?].pin?;
            let cell = pin.map(|pixels| (pixels.clamp(-FARTHEST_PIN, FARTHEST_PIN) + CELL / 2).div_euclid(CELL));
            Some(sub(cell, self.insets[item]))
        };
        let mut floor = Floor::default();
        let mut items = automatic.items.clone();
        // A label that stands in for an end follows the other end.
        let mut leaders = vec![None; items.len()];
        for link in self.links.iter().filter(|link| link.ends[1] >= self.children.len()) {
            leaders[link.ends[1]] = Some(link.ends[0]);
        }
        let (pinned, free): (Vec<_>, Vec<_>) = (0..items.len()).partition(|&item| pin(item).is_some());
        for item in pinned.into_iter().chain(free) {
            let drift = leaders[item].map_or([0, 0], |leader| sub(items[leader], automatic.items[leader]));
            let position = pin(item).unwrap_or(add(items[item], drift));
            items[item] = floor.take(Rect { position, size: self.sizes[item] }, false);
        }

        let drift = |item: usize| sub(items[item], automatic.items[item]);
        let mut labels = automatic.labels.clone();
        let (kept, moved): (Vec<_>, Vec<_>) =
            (0..labels.len()).partition(|&link| drift(self.links[link].ends[0]) == drift(self.links[link].ends[1]));
        for index in kept.into_iter().chain(moved) {
            let Link { ends, anchors, label } = self.links[index];
            labels[index] = if drift(ends[0]) == drift(ends[1]) {
                add(labels[index], drift(ends[0]))
            } else {
                let [a, b] = [0, 1].map(|end| {
                    let rect = Rect { position: items[ends[end]], size: self.sizes[ends[end]] };
                    (rect.grown([STUB, STUB]), add(rect.position, anchors[end]))
                });
                half(add(a.0.nearest(b.1), b.0.nearest(a.1)))
            };
            if let Some(size) = label {
                labels[index] = add(floor.take(Rect::around(labels[index], size), true), half(size));
            }
        }
        Arrangement { items, labels }
    }
}
