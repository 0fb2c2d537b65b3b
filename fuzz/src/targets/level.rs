//! Reads a 3D level, from OBJ or glTF.

use midlane_nav::Level;

use crate::gltf;

const OBJ: &str = "# An L, and a gate\r\nv 0 0 0\nv 0 0 4\nv 2 0 4\nv 2 0 2\nv 4 0 2\nv 4 1e-1 0\n\
    g floor\nf 1 2/1 3//1 4/1/1 \\\n 5 6\no gate_door\nf -1 -2 -3\n";

pub fn seeds() -> Vec<Vec<u8>> {
    gltf::files().into_iter().chain([OBJ.into()]).collect()
}

pub fn run(input: &[u8]) -> Option<()> {
    let level = Level::read(input, |_| Ok(gltf::buffer())).ok()?;
    assert!(level.triangles().flatten().flatten().all(|metres| metres.abs() <= 16_384.0));
    Some(())
}
