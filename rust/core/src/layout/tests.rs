use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

const STATE: Shape = Shape { parent: None, size: [80, 40], initial: false, pin: None };

fn diagram(pinned: f64) -> impl Strategy<Value = (Vec<Shape>, Vec<Arrow>)> {
    let pin = prop::option::weighted(pinned.max(f64::MIN_POSITIVE), [-300..600, -200..400]);
    let shape = (prop::option::of(any::<Index>()), [60..200, 40..70], prop::bool::weighted(0.2), pin);
    let arrow = (any::<Index>(), any::<Index>(), prop::option::weighted(0.7, [20..200, 18..50]));
    (prop::collection::vec(shape, 1..16), prop::collection::vec(arrow, 0..20)).prop_map(|(shapes, arrows)| {
        let count = shapes.len();
        let shapes = shapes.into_iter().enumerate().map(|(index, (parent, size, initial, pin))| Shape {
            parent: parent.filter(|_| index > 0).map(|parent| parent.index(index)),
            size,
            initial,
            pin,
        });
        let arrows =
            arrows.into_iter().map(|(from, to, label)| Arrow { from: from.index(count), to: to.index(count), label });
        (shapes.collect(), arrows.collect())
    })
}

fn is_within(shapes: &[Shape], inner: usize, outer: usize) -> bool {
    std::iter::successors(Some(inner), |&at| shapes[at].parent).any(|at| at == outer)
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    Rect::enclosing([outer, inner]) == outer
}

fn segments(route: &Route) -> impl Iterator<Item = Rect> {
    route.points.windows(2).map(|pair| Rect::enclosing(pair.iter().map(|&position| Rect { position, size: [0, 0] })))
}

fn check_boxes_and_labels(shapes: &[Shape], arrows: &[Arrow], layout: &Layout) {
    let labels: Vec<_> = layout.routes.iter().filter_map(|route| route.label).collect();
    assert!(layout.routes.iter().zip(arrows).all(|(route, arrow)| route.label.map(|label| label.size) == arrow.label));
    for (index, label) in labels.iter().enumerate() {
        assert!(!labels[..index].iter().any(|other| other.overlaps(label)), "labels collide");
    }
    for (index, shape) in shapes.iter().enumerate() {
        let rect = layout.boxes[index].rect;
        let text = Rect { position: rect.position, size: shape.size };
        assert!(encloses(rect, text), "box {index} clips its text");
        for (other, placed) in layout.boxes.iter().enumerate().filter(|&(other, _)| other != index) {
            if is_within(shapes, other, index) {
                assert!(encloses(rect.grown([-CELL; 2]), placed.rect), "box {other} sticks out of {index}");
                assert!(!text.overlaps(&placed.rect), "box {other} covers the text of {index}");
            } else if !is_within(shapes, index, other) {
                let marker = if shape.initial { MARKER_WIDTH } else { 0 };
                let marked = Rect::enclosing([rect, rect.moved([-marker, 0])]);
                assert!(!marked.overlaps(&placed.rect), "boxes {index} and {other} overlap");
            }
        }
        let is_parent = shapes.iter().any(|other| other.parent == Some(index));
        for &label in labels.iter().filter(|label| label.overlaps(&rect)) {
            assert!(is_parent && encloses(rect, label) && !text.overlaps(&label), "a label collides with box {index}");
        }
    }
}

fn check_arrows(shapes: &[Shape], arrows: &[Arrow], layout: &Layout) {
    let mut tips = Vec::new();
    for (index, (arrow, route)) in arrows.iter().zip(&layout.routes).enumerate() {
        for (end, point) in [(arrow.from, route.points[0]), (arrow.to, route.points[route.points.len() - 1])] {
            let rect = layout.boxes[end].rect;
            assert!(rect.nearest(point) == point && rect.grown([-1; 2]).nearest(point) != point, "{index} is loose");
            assert!(!tips.contains(&point), "arrow {index} shares an end");
            tips.push(point);
        }
        assert!(route.label.is_none_or(|label| segments(route).any(|line| line.overlaps(&label))), "a stray label");
        for line in segments(route) {
            assert!(line.size.contains(&0), "arrow {index} is slanted");
            for (other, placed) in layout.boxes.iter().enumerate() {
                let holds = |end: usize| end != other && is_within(shapes, end, other);
                let obstacle = if holds(arrow.from) || holds(arrow.to) {
                    Rect { position: placed.rect.position, size: shapes[other].size }.grown([-CELL; 2])
                } else {
                    placed.rect
                };
                assert!(!line.overlaps(&obstacle), "arrow {index} runs through box {other}");
            }
            let mut others = layout.routes.iter().filter_map(|other| other.label).filter(|&it| Some(it) != route.label);
            assert!(!others.any(|label| line.overlaps(&label)), "arrow {index} runs through another's label");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_overlaps((shapes, arrows) in diagram(0.0)) {
        let layout = arrange(&shapes, &arrows);
        check_boxes_and_labels(&shapes, &arrows, &layout);
        check_arrows(&shapes, &arrows, &layout);
    }

    #[test]
    fn nothing_overlaps_wherever_boxes_are_pinned((shapes, arrows) in diagram(0.6)) {
        let layout = arrange(&shapes, &arrows);
        check_boxes_and_labels(&shapes, &arrows, &layout);
        check_arrows(&shapes, &arrows, &layout);
    }

    #[test]
    fn pinning_boxes_where_they_are_moves_nothing((mut shapes, arrows) in diagram(0.0)) {
        let automatic = arrange(&shapes, &arrows);
        for (shape, placed) in shapes.iter_mut().zip(&automatic.boxes) {
            shape.pin = Some(placed.pin);
        }
        prop_assert_eq!(arrange(&shapes, &arrows).boxes, automatic.boxes);
    }
}

#[test]
fn a_pin_is_kept_and_a_clash_is_nudged_aside() {
    let pinned = Shape { pin: Some([-500, 70]), ..STATE };
    let layout = arrange(&[pinned, pinned], &[]);
    assert_eq!(layout.boxes[0].rect.position, [-500, 70]);
    assert_eq!(layout.boxes[1].rect.position, [-500, 10]);
}

#[test]
fn a_pair_of_states_is_joined_by_straight_lines_starting_from_the_initial_one() {
    let label = Some([40, 18]);
    let arrows = [Arrow { from: 0, to: 1, label }, Arrow { from: 1, to: 0, label }];
    let layout = arrange(&[STATE, Shape { initial: true, ..STATE }], &arrows);
    assert!(layout.boxes[1].rect.end()[0] < layout.boxes[0].rect.position[0]);
    assert!(layout.routes.iter().all(|route| route.points.len() == 2), "{layout:?}");
}

#[test]
fn a_long_chain_is_wrapped_to_fit_a_panel() {
    let arrows: Vec<_> = (1..60).map(|to| Arrow { from: to - 1, to, label: Some([60, 18]) }).collect();
    let layout = arrange(&[STATE; 60], &arrows);
    let size = Rect::enclosing(layout.boxes.iter().map(|placed| placed.rect)).size;
    assert!(size[0] < 2_400 && size[1] < 800, "{size:?}");
    check_boxes_and_labels(&[STATE; 60], &arrows, &layout);
    check_arrows(&[STATE; 60], &arrows, &layout);
}

#[test]
fn nonsense_is_drawn_as_far_as_it_goes() {
    assert_eq!(arrange(&[], &[]), Layout::default());
    let shapes =
        [Shape { parent: Some(0), size: [-5, i32::MAX], initial: true, pin: Some([i32::MIN, i32::MAX]) }, STATE];
    let layout = arrange(&shapes, &[Arrow { from: 0, to: 2, label: None }, Arrow { from: 1, to: 0, label: None }]);
    assert_eq!(layout.routes[0], Route::default());
    assert!(layout.routes[1].points.len() >= 2);
}
