//! Reads a mesh in our format, Detour's or Polyanya's, and walks on it.

use midlane_math::{Fx, Vec2, fx};
use midlane_nav::{Filter, Gates, Link, Mesh, Outline, Search};

const POLYANYA: &str = "mesh\n2\n5 3\n0 0 1 -1\n4 0 1 -1\n4 3 1 -1\n0 3.5 1 -1\n9 1 1 -1\n\
    3 0 1 2 1 -1 2\n3 0 2 3 -1 0 -1\n3 1 4 2 0 -1 -1\n";

pub fn seeds() -> Vec<Vec<u8>> {
    let at = Vec2::from_ints;
    let yard = Outline::new(&[at(0, 0), at(20, 0), at(20, 6), at(0, 6)]);
    let gated = yard.clone().gate("door", &[at(10, 0), at(10, 6)]).bake(fx!(0.5)).unwrap();
    let walled = yard.wall(&[at(8, 2), at(12, 2), at(9, 4)]).bake(Fx::ZERO).unwrap();
    let tiles = [tile(0, [0x8000, 0]), tile(1, [0, 0x8004])];
    let mut set = [&b"TESM\x01\0\0\0\x02\0\0\0"[..], &[0; 28]].concat();
    for tile in &tiles {
        set.extend([&[0; 4], &(tile.len() as u32).to_le_bytes(), &tile[..]].concat());
    }
    let mut linked = Mesh::import(&set).unwrap().to_builder();
    linked.link(Link::one_way(at(1, 1).at_height(Fx::ZERO), at(15, 1).at_height(Fx::ONE)));
    let ours = [gated, walled, linked.build().unwrap()].map(|mesh| mesh.to_bytes());
    ours.into_iter().chain([set, tile(0, [0, 0]), POLYANYA.into()]).collect()
}

pub fn run(input: &[u8]) -> Option<()> {
    let mut file = input.to_vec();
    if let Some((body, checksum)) =
        file.split_last_chunk_mut().filter(|_| input.starts_with(b"MLNV"))
    {
        let mix = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
        *checksum = body.iter().fold(0x811c_9dc5, mix).to_le_bytes();
    }
    walk(&Mesh::import(&file).ok()?);
    Some(())
}

/// A mesh that has been accepted can be saved, and every query on it ends.
pub fn walk(mesh: &Mesh) {
    let saved = mesh.to_bytes();
    assert_eq!(Mesh::from_bytes(&saved).map(|mesh| mesh.to_bytes()), Ok(saved));
    let (mut gates, mut search) = (Gates::OPEN, Search::new(mesh));
    mesh.gates().take(1).for_each(|(gate, _)| gates.close(gate));
    let [low, high] = mesh.bounds();
    let corner = mesh.polygons()[mesh.polygons().len() / 2].corners()[1].xz();
    for filter in [Filter::new(), Filter::new().gates(&gates).costs(&[fx!(3)])] {
        _ = mesh.nearest(high, high - low, &filter);
        for (from, to) in [(low.xz(), high.xz()), (corner, low.xz())] {
            let from = mesh.place(from, &filter);
            _ = mesh.height(mesh.step(from, to - from.position, &filter));
            _ = mesh.raycast(from, to, &filter).normal();
            _ = mesh.blink(from, to, &filter, &mut search);
            _ = mesh.path(from, to.into(), &filter, &mut search).length();
            _ = mesh.shortest_path(from, to.into(), &filter, &mut search).length();
        }
    }
}

/// A Detour tile of one sloping square, with detail and an off-mesh connection.
fn tile(column: u32, [east, west]: [u16; 2]) -> Vec<u8> {
    let (x0, x1) = (9.0 * column as f32, 9.0 * (column + 1) as f32);
    let floats = |values: &[f32]| values.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let square = [0, 0, 0, 1, 2, 3, 0, 0, west, 0, east, 0, 0, 0, 1, 0x0304];
    [
        b"VAND",
        [7, column, 0, 0, 0, 2, 4, 0, 1, 1, 2, 0, 1, 1].map(u32::to_le_bytes).as_flattened(),
        &floats(&[2., 0.6, 0.9, 0., 0., 0., 0., 0., 0., 1.]),
        &floats(&[x0, 0., 0., x0, 1., 9., x1, 1., 9., x1, 0., 0.]),
        square.map(u16::to_le_bytes).as_flattened(),
        &[0; 28],
        &[8, 0, 2, 0x40],
        &[0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0],
        &floats(&[x0 + 4., 0.8, 4.]),
        &[0, 1, 4, 0, 2, 3, 4, 0],
        &floats(&[x0 + 1., 0., 1., x0 + 8., 1., 8., 0.6]),
        &[1, 0, 1, 0, 0, 0, 0, 0],
    ]
    .concat()
}
