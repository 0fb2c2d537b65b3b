//! Building a mesh from polygons, and Midlane's own file.

use midlane_math::{Fx, Vec2};
use midlane_nav::{ErrorKind, Filter, Link, Mesh, MeshBuilder, Polygon};

use crate::fixtures::*;

fn build(corners: &[Vec2]) -> Result<Mesh, midlane_nav::Error> {
    let mut builder = MeshBuilder::new();
    builder.polygon(floor(at(-9, -9), at(-8, -8), 0));
    builder.polygon(Polygon::new(Vec::from_iter(corners.iter().map(|it| it.at_height(Fx::ZERO)))));
    builder.build()
}

#[test]
fn a_bad_polygon_is_refused_with_its_number_and_cause() {
    let star = [at(0, 3), at(8, 3), at(1, 0), at(4, 6), at(7, 0)];
    let cases: [(&[Vec2], _); 6] = [
        (&[at(0, 0), at(1, 0)], "polygon 1 is degenerate: it has 2 corners"),
        (&[at(0, 0), at(1, 1), at(2, 2)], "polygon 1 is degenerate: its corners are in one line"),
        (
            &[at(0, 0), at(1, 0), at(1, 0), at(0, 1)],
            "polygon 1 is degenerate: it repeats corner (1, 0)",
        ),
        (&[at(0, 0), at(4, 0), at(1, 1), at(0, 4)], "polygon 1 is not convex at (1, 1)"),
        (&star, "polygon 1 is not convex: it crosses itself"),
        (&[at(0, 0), at(16_384, 0), at(0, 1)], "polygon 1 has the coordinate 16384"),
    ];
    for (corners, words) in cases {
        let message = build(corners).unwrap_err().to_string();
        assert!(message.starts_with(words), "{message}");
    }
    assert_eq!(MeshBuilder::new().build().unwrap_err().kind(), ErrorKind::Empty);
}

#[test]
fn a_polygon_that_rounding_dented_is_walked_as_one() {
    let mesh =
        build(&[at(0, 0), at(5, 0.0001), at(10, 0), at(9.9999, 2), at(10, 4), at(0, 4)]).unwrap();
    let mut place = mesh.place_on(1, at(1, 1)).unwrap();
    for _ in 0..30 {
        place = mesh.step(place, at(0.5, -0.5), &Filter::new());
        assert_eq!(mesh.polygon_at(place), 1);
    }
    assert_near(place.position, at(10, 0));
}

#[test]
fn gates_and_links_past_their_limits_are_refused() {
    let mut builder = two_doors().to_builder();
    assert_eq!(builder.gate("ghost", &[999]).unwrap_err().kind(), ErrorKind::Range);
    let made = (0..300).take_while(|number| builder.gate(&number.to_string(), &[]).is_ok()).count();
    assert_eq!(made + 2, midlane_nav::Gate::MAX);
    builder.link(Link::two_way(at(3, 3).at_height(Fx::ZERO), at(90, 3).at_height(Fx::ZERO)));
    assert_eq!(builder.build().unwrap_err().to_string(), "link 0 has an end over 1 m from ground");
}

#[test]
fn a_saved_mesh_comes_back_the_same() {
    for mesh in [two_doors(), crate::paths::ledge(), random_mesh(1)] {
        assert_eq!(Mesh::from_bytes(&mesh.to_bytes()).unwrap().to_builder(), mesh.to_builder());
    }
}

#[test]
fn a_cut_damaged_newer_or_foreign_file_is_refused() {
    let bytes = crate::paths::ledge().to_bytes();
    let kind = |bytes: &[u8]| Mesh::from_bytes(bytes).unwrap_err().kind();
    for index in 0..bytes.len() {
        assert_eq!(kind(&bytes[..index]), ErrorKind::Truncated);
        let mut damaged = bytes.clone();
        damaged[index] ^= 0x40;
        assert_eq!(kind(&damaged) == ErrorKind::Foreign, index < 8);
    }
}

#[test]
fn a_picture_has_each_polygon_and_path_and_keeps_a_name_as_text() {
    let mesh = room(9, 9).gate("<b>&", &[at(4, 0), at(4, 9)]).bake(Fx::ONE).unwrap();
    let gates = closed(&mesh, &["<b>&"]);
    let mut picture = midlane_nav::internal::Picture::new(&mesh, gates);
    let (filter, mut search) = (Filter::new().gates(&gates), midlane_nav::Search::default());
    picture.add(mesh.path(at(2, 2).into(), at(7, 2).into(), &filter, &mut search));
    let svg = picture.to_string();
    assert_eq!(svg.matches("<polygon").count(), mesh.polygons().len());
    assert!(
        svg.contains(r#"class="partial" points="2,2 3,2 ""#)
            && svg.contains("gate &lt;b&gt;&amp;<")
    );
}
