use midlane_content::Polygon;
use midlane_math::{Vec2, fx};

fn polygon(points: &[(i32, i32)]) -> Option<Polygon> {
    Polygon::new(points.iter().map(|&(x, y)| Vec2::from_ints(x, y)).collect()).ok()
}

#[test]
fn a_notched_square_contains_its_inside_and_edges_in_either_winding() {
    let mut points = [(0, 0), (4, 0), (4, 4), (2, 2), (0, 4)];
    for _ in 0..2 {
        let notched = polygon(&points).unwrap();
        for (x, y) in (-2..=10).flat_map(|x| (-2..=10).map(move |y| (x, y))) {
            let is_inside = (0..=8).contains(&x) && (0..=4 + i32::abs(x - 4)).contains(&y);
            assert_eq!(notched.contains(Vec2::from_ints(x, y) * fx!(0.5)), is_inside, "{x}, {y}");
        }
        points.reverse();
    }
}

#[test]
fn an_outline_may_run_straight_through_a_corner_but_not_touch_itself() {
    assert!(polygon(&[(0, 0), (1, 0), (2, 0), (1, 1)]).is_some());
    assert!(polygon(&[(0, 0), (1, 0), (2, 0)]).is_none());
    assert!(polygon(&[(0, 0), (2, 0), (1, 0), (1, 1)]).is_none());
    assert!(polygon(&[(0, 0), (4, 0), (4, 4), (2, 0), (0, 4)]).is_none());
}

#[test]
fn the_largest_polygon_is_still_exact() {
    let most = 16_383;
    let half = polygon(&[(-most, -most), (most, -most), (most, most)]).unwrap();
    assert!(
        half.contains(Vec2::ZERO) && !half.contains(Vec2::new(fx!(0), midlane_math::Fx::EPSILON))
    );
}
