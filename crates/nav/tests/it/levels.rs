//! Baking from OBJ and glTF.

use std::io;

use midlane_math::{Vec3, fx};
use midlane_nav::{BakeSettings, Error, Filter, Level, Mesh, Search};

use crate::fixtures::*;

/// An L-shaped hall, with a sheet across its long arm for a gate.
const HALL: &str = "\
v 0 0 0\nv 0 0 20\nv 8 0 20\nv 8 0 8\nv 30 0 8\nv 30 0 0
o floor\nf 3 4 5 6 1 2
v 18 0 -1\nv 19 0 9\nv 19 3 9\nv 18 3 -1
o gate_east\nf 7 8 9 10
";

fn read(bytes: impl AsRef<[u8]>) -> Result<Level, Error> {
    Level::read(bytes.as_ref(), |_| Err(io::ErrorKind::NotFound.into()))
}

#[test]
fn a_named_volume_becomes_a_gate_that_seals_the_hall() {
    let mesh = read(HALL).unwrap().bake(&BakeSettings::default()).unwrap();
    let (gates, mut search) = (closed(&mesh, &["east"]), Search::default());
    let (from, to) = (at(4, 16).into(), at(27, 4).into());
    let path = mesh.path(from, to, &Filter::new(), &mut search);
    assert!(path.is_complete() && path.waypoints().len() > 2, "the hollow of the L is not ground");
    let end = mesh.path(from, to, &Filter::new().gates(&gates), &mut search).end();
    assert!((fx!(17.2)..fx!(18.4)).contains(&end.position.x), "{end:?}");
    assert!(mesh.height(end).abs() < fx!(0.41));
}

#[test]
fn an_obj_as_people_save_it_reads_like_a_clean_one() {
    let utf16 = "\u{feff}".encode_utf16().chain(HALL.encode_utf16()).flat_map(u16::to_le_bytes);
    assert_eq!(read(Vec::from_iter(utf16)), read(HALL));
    for variant in [
        HALL.replace('\n', "\r\n"),
        HALL.replace('\n', "\r"),
        format!("\u{feff}{}", HALL.trim_end()),
        HALL.replace('\n', " # note\n").replace(' ', " \t"),
        HALL.replace("f 3 4 5 6 1 2", "f -4/1/1 -3//2 -2/5 -1 -6 -5"),
        HALL.replace("v 0 0 20", "v +0.0 0e0 2.0E+1 1.0 0.5 0.5").replace("o gate", "g Gate"),
        format!("{HALL}vt 0 1\nvn 0 1 0\ns off\nusemtl stone\nl 1 2\n").replace("9 10", "\\\n9 10"),
    ] {
        assert_eq!(read(&variant), read(HALL), "{variant}");
    }
}

#[test]
fn a_bad_level_is_refused_with_its_line_and_cause() {
    for (text, words) in [
        (HALL.replace("v 8 0 8", "v 8 nan 8"), "line 4: a vertex has the coordinate NaN"),
        (HALL.replace("v 8 0 8", "v 8 0 1e9"), "line 4: a vertex has the coordinate 1000000000"),
        (HALL.replace("v 8 0 8", "v 8,5 0 8"), "line 4: a vertex needs three numbers"),
        (HALL.replace("1 2\n", "1 77\n"), "line 8: \"77\" is not one of the 6 vertices"),
        (HALL.replace("f 3 4 5 6 1 2", "f 3 4"), "line 8: a face has 2 corners"),
        (HALL.replace("3 4 5 6 1 2", &"1 ".repeat(1025)), "line 8: a face has 1025 corners"),
        (
            (0..254).fold(HALL.to_owned(), |text, gate| format!("{text}o gate_{gate}\nf 7 8 9\n")),
            "a level can have 254 gates at most",
        ),
        (HALL.replace("f 3 4 5 6 1 2", "f 2 1 6 5 4 3"), "no ground is left"),
        (HALL.replace("30 0 8", "9000 0 9000"), "the level is 30000 by 0 by 30000 cells"),
        (HALL.replace("v 18", "v 88").replace("v 19", "v 89"), "gate \"east\" covers no ground"),
        ("\u{89}PNG".to_owned(), "there are no faces"),
        ("{\"asset\": ".to_owned(), "the glTF is not valid"),
    ] {
        let message =
            read(text).and_then(|it| it.bake(&BakeSettings::default())).unwrap_err().to_string();
        assert!(message.starts_with(words), "{message}");
    }
    let mut settings = BakeSettings::default();
    settings.radius_m = f32::NAN;
    assert!(
        read(HALL)
            .unwrap()
            .bake(&settings)
            .unwrap_err()
            .to_string()
            .starts_with("the radius is NaN")
    );
}

/// One unit square, used for a mirrored floor of 20 m at a height of 3 m, and for a gate on it.
fn gltf(uri: &str) -> (String, Vec<u8>) {
    let json = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [0, 3, 0], "children": [1, 2]}, {"mesh": 0, "scale": [-20, 1, 20]},
            {"name": "gate_strip", "children": [3]}, {"mesh": 0, "translation": [-10, 0, 0], "scale": [1, 1, 20]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}], "buffers": [{URI "byteLength": 48}]}"#;
    let corners = [[0f32, 0., 0.], [0., 0., 1.], [1., 0., 0.], [1., 0., 1.]];
    (
        json.replace("URI", uri),
        corners.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect(),
    )
}

#[test]
fn a_gltf_whose_sizes_or_offsets_cannot_be_true_is_refused() {
    let (json, buffer) = gltf(r#""uri": "level.bin","#);
    let sparse = r#""sparse": {"count": 2, "values": {"bufferView": 1},
        "indices": {"bufferView": 0, "componentType": 5121}}, "min""#;
    let views = r#""byteLength": 48}, {"buffer": 0, "byteLength": 24, "byteStride": 12}]"#;
    let json = json.replace(r#""min""#, sparse).replacen(r#""byteLength": 48}]"#, views, 1);
    let read = |json: &str| Level::read(json.as_bytes(), |_| Ok(buffer.clone()));
    assert_eq!(read(&json).unwrap().triangles().count(), 2);
    for (from, to) in [
        (r#""count": 2"#, r#""count": 0"#),
        (
            r#""bufferView": 0, "componentType": 5126, "count": 4"#,
            r#""componentType": 5126, "count": 50000000"#,
        ),
        (r#""byteStride": 12"#, r#""byteStride": 4"#),
        (r#""count": 4"#, r#""count": 4, "byteOffset": 18446744073709551615"#),
        (r#""byteLength": 24"#, r#""byteLength": 24, "byteOffset": 18446744073709551615"#),
    ] {
        let error = read(&json.replace(from, to)).unwrap_err().to_string();
        assert!(error.ends_with("accessor 0 has a wrong type or size"), "{to}: {error}");
    }
}

#[test]
fn a_gltf_bakes_where_its_nodes_put_it_however_its_buffer_is_stored() {
    let (json, buffer) = gltf(r#""uri": "my%20level.bin","#);
    let open = |name: &str| Ok(if name == "my level.bin" { buffer.clone() } else { Vec::new() });
    let level = Level::read(json.as_bytes(), open).unwrap();
    let mesh = level.bake(&BakeSettings::default()).unwrap();
    let gates = closed(&mesh, &["strip"]);
    let end = mesh.step(at(-18, 10).into(), at(15, 0), &Filter::new().gates(&gates));
    assert!(
        end.position
            .at_height(mesh.height(end))
            .within(Vec3::new(fx!(-10.6), fx!(3.2), fx!(10)), fx!(0.4))
    );

    assert!(
        read(&json).unwrap_err().to_string().starts_with("cannot read its buffer \"my level.bin\"")
    );
    let data = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAACAPwAAAAAAAIA/";
    assert_eq!(
        read(gltf(&format!(r#""uri": "data:application/octet-stream;base64,{data}","#)).0),
        Ok(level.clone())
    );

    let json = format!("{:1000}", gltf("").0);
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let glb = [
        b"glTF",
        &*words(&[2, 1076, 1000]),
        b"JSON",
        json.as_bytes(),
        &words(&[48]),
        b"BIN\0",
        &buffer,
    ]
    .concat();
    assert_eq!(read(&glb), Ok(level));
    for index in 0..glb.len() {
        assert!(read(&glb[..index]).is_err());
        // Whatever one byte is changed to, the answer is a level or an error, and never a panic.
        for byte in [0, b'0', b'1', b'9'] {
            drop(read([&glb[..index], &[byte], &glb[index + 1..]].concat()));
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn recasts_own_levels_bake_to_the_ground_that_detour_has() {
    for name in ["nav_test", "dungeon"] {
        let level = read(crate::reference::file(&format!("{name}.obj"))).unwrap();
        let mesh = Mesh::import(&level.bake(&BakeSettings::default()).unwrap().to_bytes()).unwrap();
        crate::reference::assert_same_level(&mesh, name, &mut Search::default());
    }
}
