//! Detour's and Polyanya's files, written here byte by byte.

use midlane_math::{Fx, fx};
use midlane_nav::{ErrorKind, Filter, Mesh, Place, Search};

use crate::fixtures::*;

const EAST: u16 = 0x8000;
const WEST: u16 = 0x8004;

/// A rectangle: its least x and z, its greatest, its height, and what is west and east of it.
struct Slab([f32; 4], f32, [u16; 2]);

/// `jump` is the ends of a two-way off-mesh connection.
fn tile(column: u32, slabs: &[Slab], jump: Option<[f32; 6]>, is_wide: bool) -> Vec<u8> {
    let (count, jumps) = (slabs.len() as u32, u32::from(jump.is_some()));
    let words = [7, column, 0, 0, 0, count + jumps, 4 * count, 2, 0, 0, 0, 0, jumps, count];
    let mut bytes = b"VAND".to_vec();
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    bytes.extend(
        [2f32, 0.6, 0.9, 0., 0., 0., 0., 0., 0., 1.].iter().flat_map(|it| it.to_le_bytes()),
    );
    for &Slab([x0, z0, x1, z1], y, _) in slabs {
        bytes.extend(
            [x0, y, z0, x0, y, z1, x1, y, z1, x1, y, z0].iter().flat_map(|it| it.to_le_bytes()),
        );
    }
    for (first, &Slab(.., [west, east])) in (0..).step_by(4).zip(slabs) {
        let halves =
            [0, 0, first, first + 1, first + 2, first + 3, 0, 0, west, 0, east, 0, 0, 0, 1, 0x0304];
        bytes.extend(halves.iter().flat_map(|half: &u16| half.to_le_bytes()));
    }
    bytes.extend(jump.iter().flat_map(|_| [0; 28].into_iter().chain([8, 0, 2, 0x40])));
    bytes.extend(vec![0xff; if is_wide { 32 } else { 24 }]);
    if let Some(ends) = jump {
        bytes.extend(ends.iter().chain(&[0.6]).flat_map(|it| it.to_le_bytes()));
        bytes.extend([count as u8, 0, 1, 0, 0, 0, 0, 0]);
    }
    bytes
}

/// A wide yard, and across the tile border a narrow lane along its wall, with a bridge above that.
/// The second tile's border is a hair off the first's, as floats leave it.
fn tile_set(is_wide: bool) -> Vec<u8> {
    let yard = [Slab([0., 0., 9.6, 9.], 0., [0, EAST])];
    let lane =
        [Slab([9.6001, 0., 19., 2.], 0.2, [WEST, 0]), Slab([9.6001, 0., 19., 9.], 6., [WEST, 0])];
    let mut bytes = [b"TESM", &[1, 0, 0, 0, 2, 0, 0, 0][..], &[0; 28]].concat();
    for tile in
        [tile(0, &yard, Some([5., 0., 5., 15., 6., 5.]), is_wide), tile(1, &lane, None, is_wide)]
    {
        let size = tile.len() as u32;
        let header = if is_wide { vec![1, 0, size, 0] } else { vec![1, size] };
        bytes.extend(header.iter().flat_map(|word| word.to_le_bytes()).chain(tile));
    }
    bytes
}

#[test]
fn a_unit_sliding_along_a_wall_does_not_stick_at_a_partly_shared_tile_border() {
    let mesh = Mesh::import(&tile_set(false)).unwrap();
    let hold = |from, push, steps| {
        (0..steps).fold(Place::from(from), |place, _| mesh.step(place, push, &Filter::new()))
    };
    let along_the_shared_wall = hold(at(8, 0), at(0.1, -0.1), 50);
    assert_near(along_the_shared_wall.position, at(13, 0));
    assert_eq!(mesh.polygon_at(along_the_shared_wall), 1);
    // Down the part of the border that is a wall, and in at the part that is shared.
    assert_near(hold(at(9.6, 5), at(0.125, -0.125), 32).position, at(10.6, 1));
    assert_near(hold(at(8, 5), at(0.1, 0), 50).position, at(9.6, 5));
}

#[test]
fn a_tile_set_keeps_its_flags_areas_and_connections_with_either_width_of_reference() {
    let mesh = Mesh::import(&tile_set(false)).unwrap();
    assert_eq!(Mesh::import(&tile_set(true)).unwrap().to_bytes(), mesh.to_bytes());
    assert_eq!((mesh.polygons().len(), mesh.polygons()[2].area()), (3, 3));
    let (yard, bridge) = (at(1, 1).into(), mesh.place_on(2, at(12, 1)).unwrap());
    assert_eq!(mesh.height(bridge), fx!(6));
    assert!(mesh.reaches(bridge, yard, &Filter::new(), &mut Search::default()));
    assert!(!mesh.reaches(bridge, yard, &Filter::new().exclude(8), &mut Search::default()));
}

#[test]
fn a_cut_or_damaged_tile_set_is_refused_or_can_be_walked() {
    let (bytes, mut search) = (tile_set(false), Search::default());
    for index in 4..bytes.len() {
        assert_eq!(Mesh::import(&bytes[..index]).unwrap_err().kind(), ErrorKind::Truncated);
        for byte in [0, 1, 2, 0x41, 0x80, 0xff] {
            if let Ok(mesh) =
                Mesh::import(&[&bytes[..index], &[byte], &bytes[index + 1..]].concat())
            {
                let end = mesh
                    .shortest_path(at(1, 8).into(), at(18, 1).into(), &Filter::new(), &mut search)
                    .end();
                assert!(stray(&mesh, mesh.step(end, at(-30, 1), &Filter::new())) < 0.01);
            }
        }
    }
    let bare = tile(0, &[Slab([0., 0., f32::NAN, 9.], 0., [0, 0])], None, false);
    let message = Mesh::import(&bare).unwrap_err().to_string();
    assert_eq!(message, "a vertex of tile 0 has the coordinate NaN, not a finite number");
}

const TWO_TRIANGLES: &str =
    "mesh\n2\n4 2\n0 0 1 -1\n4 0 1 -1\n4 3 1 -1\n0 3 1 -1\n3 0 1 2 1 -1 -1\n3 0 2 3 -1 0 -1\n";

#[test]
fn a_polyanya_mesh_reads_however_it_was_saved() {
    for text in
        [TWO_TRIANGLES.to_owned(), format!("\u{feff}{}", TWO_TRIANGLES.replace('\n', " \r\n"))]
    {
        let (mesh, mut search) = (Mesh::import(text.as_bytes()).unwrap(), Search::default());
        let path = mesh.path(at(4, 0).into(), at(0, 3).into(), &Filter::new(), &mut search);
        assert_eq!(path.length(), Fx::from_int(5));
    }
}

#[test]
fn a_bad_polyanya_mesh_or_a_foreign_file_is_refused_with_its_cause() {
    for (from, to, words) in [
        ("4 3 1", "4 inf 1", "line 6: vertex 2 has the coordinate inf"),
        ("4 3 1", "4 3e6 1", "line 6: vertex 2 has the coordinate 3000000"),
        ("4 3 1", "4 three 1", "line 6: expected a vertex's y, found \"three\""),
        ("4 3 1", "2 0 1", "polygon 0 is degenerate"),
        ("0 2 3", "0 2 9", "line 9: 9 is not a vertex"),
        ("-1 0 -1", "0 -1 -1", "polygon 0 names 1 as a neighbour"),
        ("4 2\n", "4 4000000000\n", "the file is truncated"),
        ("mesh\n2", "mesh\n3", "this Polyanya mesh has version 3"),
        ("mesh", "v 0 0 0", "this is not a Midlane mesh, a Detour tile set or a Polyanya mesh"),
    ] {
        let message =
            Mesh::import(TWO_TRIANGLES.replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with(words), "{message}");
    }
}

#[test]
fn a_tile_with_too_many_edges_on_a_border_is_refused_before_they_are_paired() {
    let strip = |z| Slab([0., z as f32, 9., z as f32 + 1.], 0., [0, EAST]);
    let import =
        |count| Mesh::import(&tile(0, &Vec::from_iter((0..count).map(strip)), None, false));
    assert!(import(1024).is_ok());
    let message = import(1025).unwrap_err().to_string();
    assert_eq!(message, "tile (0, 0) has over 1024 edges on one border; use smaller tiles");
}
