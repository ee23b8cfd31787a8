//! Arranges siblings in layers, by their distance from the first.
//!
//! Distance ignores which way an arrow points. So no link skips a layer, the work stays linear, and a cycle folds into
//! two rows instead of needing one long arrow back.

use super::geometry::{Point, Rect, add, bulk, half, sub};

/// Cells between boxes: room for an arrow to pass without touching either.
pub(super) const GAP: i32 = 4;
/// Cells of line on each side of a label.
pub(super) const STUB: i32 = 2;
/// The room kept for an arrow with no label.
const LANE: Point = [2, 2];
/// A picture this bulky fits a panel as it is, so it reads from left to right in one band.
const COMFORTABLE: i32 = 110;

/// An arrow between two different items.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) ends: [usize; 2],
    /// Where in each item the arrow is headed.
    pub(super) anchors: [Point; 2],
    pub(super) label: Option<Point>,
}

/// The top left corner of each item, and the middle of each link's label.
pub(super) struct Arrangement {
    pub(super) items: Vec<Point>,
    pub(super) labels: Vec<Point>,
}

/// Arranges items of these sizes, starting from `first`.
pub(super) fn arrange(sizes: &[Point], links: &[Link], first: usize) -> Arrangement {
    let mut graph = Graph::new(sizes, links);
    let mut pieces = Vec::new();
    for start in std::iter::once(first).chain(0..sizes.len()) {
        if graph.layer[start].is_none() {
            let layers = graph.layers_from(start);
            pieces.push(graph.best_piece(&layers));
        }
    }

    let mut result = Arrangement { items: vec![[0, 0]; sizes.len()], labels: vec![[0, 0]; links.len()] };
    for (piece, corner) in pieces.iter().zip(shelve(&pieces)) {
        for &(part, rect) in &piece.parts {
            match part {
                Part::Item(item) => result.items[item] = add(rect.position, corner),
                Part::Link(link) => result.labels[link] = add(rect.center(), corner),
            }
        }
    }
    result
}

/// Packs unconnected pieces in rows, in order, at the width that gives the least bulk.
fn shelve(pieces: &[Piece]) -> Vec<Point> {
    let pack = |width: i32| {
        let (mut cursor, mut size) = ([0, 0], [0, 0]);
        let mut corners = Vec::with_capacity(pieces.len());
        for piece in pieces {
            if cursor[0] > 0 && cursor[0] + piece.size[0] > width {
                cursor = [0, size[1] + GAP];
            }
            corners.push(cursor);
            size = [0, 1].map(|axis| size[axis].max(cursor[axis] + piece.size[axis]));
            cursor[0] += piece.size[0] + GAP;
        }
        (bulk(size), corners)
    };
    let area: f64 = pieces.iter().map(|piece| f64::from(piece.size[0] + GAP) * f64::from(piece.size[1] + GAP)).sum();
    let widths = [3.2, 2.5, 2.0, 1.7, 1.4].map(|factor| ((area.sqrt() * factor) as i32).max(COMFORTABLE / 2));
    widths.into_iter().map(pack).min_by_key(|(bulk, _)| *bulk).map(|(_, corners)| corners).unwrap_or_default()
}

#[derive(Clone, Copy)]
enum Part {
    Item(usize),
    Link(usize),
}

/// Items that are connected, and their labels, measured from their own corner.
struct Piece {
    parts: Vec<(Part, Rect)>,
    size: Point,
}

impl Piece {
    fn new(mut parts: Vec<(Part, Rect)>) -> Self {
        let bounds = Rect::enclosing(parts.iter().map(|&(_, rect)| rect));
        for (_, rect) in &mut parts {
            rect.position = sub(rect.position, bounds.position);
        }
        Self { parts, size: bounds.size }
    }

    /// Lays columns along `axis`. Past `limit` they turn back in a band below, so that arrows at the turn stay short.
    fn wrapped(columns: &[Column], axis: usize, limit: i32) -> Self {
        let cross = 1 - axis;
        let mut parts = Vec::new();
        let (mut cursor, mut top, mut direction) = (0, 0, 1);
        let mut rest = columns;
        while !rest.is_empty() {
            // A layer and the labels after it stay together.
            let mut length = 0;
            let fitting = rest.chunks(2).take_while(|pair| {
                let fits = length == 0 || length + pair[0].width <= limit;
                length += pair.iter().map(|column| column.width + column.gap_after).sum::<i32>();
                fits
            });
            let (band, later) = rest.split_at(fitting.map(<[Column]>::len).sum());
            let bounds = Rect::enclosing(band.iter().flat_map(|column| &column.parts).map(|&(_, rect)| rect));
            for column in band {
                let mut shift = [0, 0];
                shift[axis] = cursor + direction * column.width / 2;
                shift[cross] = top - bounds.position[cross];
                parts.extend(column.parts.iter().map(|&(part, rect)| (part, rect.moved(shift))));
                cursor += direction * (column.width + column.gap_after);
            }
            top += bounds.size[cross] + GAP + STUB;
            direction = -direction;
            rest = later;
        }
        Self::new(parts)
    }
}

/// A layer of items, or the labels between two layers, centred on the main axis.
struct Column {
    parts: Vec<(Part, Rect)>,
    width: i32,
    gap_after: i32,
}

struct Graph<'a> {
    sizes: &'a [Point],
    links: &'a [Link],
    /// Each item's links, and which end of each it is.
    incident: Vec<Vec<(usize, usize)>>,
    layer: Vec<Option<usize>>,
    /// Each item's place in its layer.
    rank: Vec<usize>,
    /// Across the layers' direction: where each item starts, and where each label's middle is.
    item_at: Vec<i32>,
    link_at: Vec<i32>,
}

impl<'a> Graph<'a> {
    fn new(sizes: &'a [Point], links: &'a [Link]) -> Self {
        let count = sizes.len();
        let mut incident = vec![Vec::new(); count];
        for (index, link) in links.iter().enumerate() {
            incident[link.ends[0]].push((index, 0));
            incident[link.ends[1]].push((index, 1));
        }
        let (layer, rank) = (vec![None; count], vec![0; count]);
        Self { sizes, links, incident, layer, rank, item_at: vec![0; count], link_at: vec![0; links.len()] }
    }

    fn neighbors(&self, item: usize) -> impl Iterator<Item = usize> {
        self.incident[item].iter().map(|&(link, end)| self.links[link].ends[1 - end])
    }

    /// The items that `start` is connected to, layer by layer, ordered so that few links cross.
    fn layers_from(&mut self, start: usize) -> Vec<Vec<usize>> {
        self.layer[start] = Some(0);
        let mut layers = vec![vec![start]];
        loop {
            let reached: Vec<_> = layers[layers.len() - 1].iter().flat_map(|&item| self.neighbors(item)).collect();
            let mut next = Vec::new();
            for item in reached {
                if self.layer[item].is_none() {
                    self.layer[item] = Some(layers.len());
                    next.push(item);
                }
            }
            if next.is_empty() {
                break;
            }
            layers.push(self.chained(next));
        }

        let count = layers.len();
        layers.iter().for_each(|layer| self.number(layer));
        for _ in 0..2 {
            let backward = (1..count.saturating_sub(1)).rev().map(|index| (index, index + 1));
            for (index, toward) in backward.chain((1..count).map(|index| (index, index - 1))) {
                let scale = layers[toward].len() as f32 / layers[index].len() as f32;
                layers[index].sort_by_cached_key(|&item| {
                    let ranks = self.neighbors(item).filter(|&other| self.layer[other] == Some(toward));
                    let middle = mean(ranks.map(|other| 64 * self.rank[other] as i32 + 32));
                    middle.unwrap_or(((64 * self.rank[item] + 32) as f32 * scale) as i32)
                });
                self.number(&layers[index]);
            }
        }
        layers
    }

    fn number(&mut self, layer: &[usize]) {
        for (rank, &item) in layer.iter().enumerate() {
            self.rank[item] = rank;
        }
    }

    /// Reorders a layer so that items with a link between them are side by side where they can be.
    fn chained(&self, mut layer: Vec<usize>) -> Vec<usize> {
        let peers = |item: usize| self.neighbors(item).filter(move |&other| self.layer[other] == self.layer[item]);
        // A chain is walked from one of its ends.
        layer.sort_by_cached_key(|&item| peers(item).any(|other| Some(other) != peers(item).next()));
        let mut seen = rustc_hash::FxHashSet::default();
        let mut order = Vec::with_capacity(layer.len());
        for start in layer {
            let mut stack = vec![start];
            while let Some(item) = stack.pop() {
                if seen.insert(item) {
                    order.push(item);
                    stack.extend(peers(item));
                }
            }
        }
        order
    }

    /// Left to right unless downwards or wrapping is clearly more compact.
    fn best_piece(&mut self, layers: &[Vec<usize>]) -> Piece {
        let columns = self.columns(layers, 0);
        let straight = Piece::wrapped(&columns, 0, i32::MAX);
        if bulk(straight.size) <= COMFORTABLE {
            return straight;
        }
        let area = f64::from(straight.size[0]) * f64::from(straight.size[1] + GAP + STUB);
        let wrapped = Piece::wrapped(&columns, 0, ((3.0 * area).sqrt() as i32).max(COMFORTABLE * 3 / 4));
        let downward = Piece::wrapped(&self.columns(layers, 1), 1, i32::MAX);
        let mut best = (bulk(straight.size) * 10, straight);
        for (handicap, piece) in [(12, downward), (13, wrapped)] {
            if bulk(piece.size) * handicap < best.0 {
                best = (bulk(piece.size) * handicap, piece);
            }
        }
        best.1
    }

    fn slot(&self, link: usize) -> Point {
        self.links[link].label.unwrap_or(LANE)
    }

    fn is_level(&self, link: usize) -> bool {
        let [a, b] = self.links[link].ends;
        self.layer[a] == self.layer[b]
    }

    fn anchor(&self, link: usize, end: usize, cross: usize) -> i32 {
        self.item_at[self.links[link].ends[end]] + self.links[link].anchors[end][cross]
    }

    /// Which end of a link is in the earlier layer, or earlier in the same one.
    fn near_end(&self, link: usize) -> usize {
        let [a, b] = self.links[link].ends.map(|item| (self.layer[item], self.rank[item]));
        usize::from(b < a)
    }

    /// Sorts a layer's onward links into those between neighbours in it, by the first's rank, and the rest.
    fn onward_links(&self, layer: &[usize]) -> (Vec<Vec<usize>>, Vec<usize>) {
        let (mut between, mut after) = (vec![Vec::new(); layer.len()], Vec::new());
        for (rank, &item) in layer.iter().enumerate() {
            for &(link, end) in self.incident[item].iter().filter(|&&(link, end)| self.near_end(link) == end) {
                let is_next = layer.get(rank + 1) == Some(&self.links[link].ends[1 - end]);
                if is_next { between[rank].push(link) } else { after.push(link) }
            }
        }
        (between, after)
    }

    fn columns(&mut self, layers: &[Vec<usize>], axis: usize) -> Vec<Column> {
        let cross = 1 - axis;
        let (between, mut after): (Vec<_>, Vec<_>) = layers.iter().map(|layer| self.onward_links(layer)).unzip();
        for (layer, between) in layers.iter().zip(&between) {
            layer.iter().for_each(|&item| self.item_at[item] = 0);
            self.settle_items(layer, between, cross, |_| false);
        }
        for _ in 0..2 {
            for index in 1..layers.len() {
                self.settle_links(&mut after[index - 1], cross, |graph, link| graph.near_end(link));
                self.settle_items(&layers[index], &between[index], cross, |is_near| !is_near);
            }
            for index in (0..layers.len() - 1).rev() {
                self.settle_links(&mut after[index], cross, |graph, link| 1 - graph.near_end(link));
                self.settle_items(&layers[index], &between[index], cross, |is_near| is_near);
            }
        }

        let mut columns = Vec::with_capacity(2 * layers.len());
        for (index, layer) in layers.iter().enumerate() {
            // A label lines up with its quieter end, so that the bends of a fan gather at its hub.
            self.settle_links(&mut after[index], cross, |graph, link| {
                let [a, b] = graph.links[link].ends.map(|item| graph.incident[item].len());
                if a == b { 1 - graph.near_end(link) } else { usize::from(b < a) }
            });
            let links = &after[index];
            let ends = links.iter().flat_map(|&link| [(link, 0), (link, 1)]);
            let is_near = |&(link, end): &(usize, usize)| self.is_level(link) || end == self.near_end(link);
            let (near, far) = (ends.clone().filter(is_near), ends.filter(|end| !is_near(end)));
            let labels = links.iter().map(|&link| {
                let mut center = [0, 0];
                center[cross] = self.link_at[link];
                (Part::Link(link), Rect::around(center, self.slot(link)))
            });
            columns.push(Column::new(self.layer_parts(layer, &between[index], axis), axis, self.lanes(near, cross)));
            columns.push(Column::new(labels.collect(), axis, self.lanes(far, cross)));
        }
        columns
    }

    /// A layer's items, with the labels of links between neighbours side by side in the gaps.
    fn layer_parts(&self, layer: &[usize], between: &[Vec<usize>], axis: usize) -> Vec<(Part, Rect)> {
        let cross = 1 - axis;
        let mut parts = Vec::new();
        for (rank, &item) in layer.iter().enumerate() {
            let size = self.sizes[item];
            let mut point = half(size).map(|length| -length);
            point[cross] = self.item_at[item];
            parts.push((Part::Item(item), Rect { position: point, size }));

            let Some(&next) = layer.get(rank + 1) else { break };
            let widths = between[rank].iter().map(|&link| self.slot(link)[axis]);
            point[axis] = -widths.clone().sum::<i32>() / 2;
            point[cross] = (self.item_at[item] + size[cross] + self.item_at[next]).div_euclid(2);
            for (&link, width) in between[rank].iter().zip(widths) {
                point[axis] += width / 2;
                parts.push((Part::Link(link), Rect::around(point, self.slot(link))));
                point[axis] += width / 2;
            }
        }
        parts
    }

    /// Moves a layer's items toward the labels of the links that `follows` picks, given whether the item is the near end.
    fn settle_items(&mut self, layer: &[usize], between: &[Vec<usize>], cross: usize, follows: fn(bool) -> bool) {
        let wishes = layer.iter().zip(between).map(|(&item, between)| {
            let pulls = self.incident[item]
                .iter()
                .filter(|&&(link, end)| !self.is_level(link) && follows(self.near_end(link) == end))
                .map(|&(link, end)| self.link_at[link] - self.links[link].anchors[end][cross]);
            let labels = between.iter().filter_map(|&link| self.links[link].label).map(|size| size[cross] + STUB).max();
            (mean(pulls).unwrap_or(self.item_at[item]), self.sizes[item][cross] + GAP + labels.unwrap_or(0))
        });
        for (&item, start) in layer.iter().zip(spread(wishes)) {
            self.item_at[item] = start;
        }
    }

    /// Orders the labels between two layers and moves each toward the end that `end_of` picks.
    fn settle_links(&mut self, links: &mut [usize], cross: usize, end_of: fn(&Self, usize) -> usize) {
        let sum = |link: usize| self.anchor(link, 0, cross) + self.anchor(link, 1, cross);
        let wish =
            |link| if self.is_level(link) { sum(link) / 2 } else { self.anchor(link, end_of(self, link), cross) };
        links.sort_by_cached_key(|&link| (wish(link), sum(link)));
        // A link within a layer turns round at its label, which takes room on both sides.
        let reach = |link: usize| self.slot(link)[cross] / 2 + if self.is_level(link) { STUB } else { 0 };
        let reaches: Vec<_> = links.iter().map(|&link| reach(link)).collect();
        let starts = spread(links.iter().zip(&reaches).map(|(&link, reach)| (wish(link) - reach, 2 * reach)));
        for ((&link, start), reach) in links.iter().zip(starts).zip(reaches) {
            self.link_at[link] = start + reach;
        }
    }

    /// Cells needed between a column of labels and a layer, for these ends to reach their labels side by side.
    fn lanes(&self, ends: impl Iterator<Item = (usize, usize)>, cross: usize) -> i32 {
        let mut edges = Vec::new();
        for (link, end) in ends {
            let (a, b) = (self.anchor(link, end, cross), self.link_at[link]);
            if (a - b).abs() > 1 {
                edges.extend([(a.min(b), 1), (a.max(b), -1)]);
            }
        }
        edges.sort_unstable();
        let depths = edges.iter().scan(0, |depth, &(_, step)| {
            *depth += step;
            Some(*depth)
        });
        STUB + depths.max().unwrap_or(0)
    }
}

impl Column {
    fn new(parts: Vec<(Part, Rect)>, axis: usize, gap_after: i32) -> Self {
        let reach = parts.iter().map(|(_, rect)| rect.end()[axis].max(-rect.position[axis])).max();
        Self { width: 2 * reach.unwrap_or(0), parts, gap_after }
    }
}

fn mean(values: impl Iterator<Item = i32>) -> Option<i32> {
    let (sum, count) = values.fold((0, 0), |(sum, count), value| (sum + i64::from(value), count + 1));
    (count > 0).then(|| sum.div_euclid(count) as i32)
}

/// Given where each of a row of things wishes to start and how long it is, the nearest starts that keep them in order
/// and apart. Things that collide are pooled and centred on their wishes.
fn spread(wishes: impl Iterator<Item = (i32, i32)>) -> Vec<i32> {
    let mut offsets = Vec::new();
    let mut pools: Vec<(i64, i64)> = Vec::new();
    let mut offset = 0;
    for (wish, length) in wishes {
        offsets.push(offset);
        let (mut sum, mut count) = (i64::from(wish - offset), 1);
        while let Some((earlier, many)) = pools.pop_if(|&mut (earlier, many)| earlier * count > sum * many) {
            (sum, count) = (sum + earlier, count + many);
        }
        pools.push((sum, count));
        offset += length;
    }
    let shifts = pools.into_iter().flat_map(|(sum, count)| (0..count).map(move |_| sum.div_euclid(count) as i32));
    shifts.zip(offsets).map(|(shift, offset)| shift + offset).collect()
}
