//! A small glTF scene with every part that a level or a model is read from.

const JSON: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
"nodes": [{"mesh": 0, "skin": 0, "scale": [-2, 1, 2]}, {"name": "gate_door", "children": [2]},
  {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]}],
"skins": [{"joints": [1, 2], "inverseBindMatrices": 5}],
"meshes": [{"primitives": [
  {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 1}, "indices": 2, "material": 0},
  {"attributes": {"POSITION": 4, "NORMAL": 0, "COLOR_0": 0}, "mode": 5}]}],
"materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 1, 1]}}],
"animations": [{"samplers": [{"input": 3, "output": 0}, {"input": 6, "output": 0, "interpolation": "CUBICSPLINE"}],
  "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}},
    {"sampler": 1, "target": {"node": 1, "path": "scale"}}]}],
"accessors": [
  {"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126, "min": [0, 0, 0], "max": [1, 2, 3]},
  {"bufferView": 1, "byteOffset": 0, "count": 3, "type": "VEC4", "componentType": 5121},
  {"bufferView": 2, "byteOffset": 4, "count": 3, "type": "SCALAR", "componentType": 5121},
  {"bufferView": 0, "byteOffset": 0, "count": 3, "type": "SCALAR", "componentType": 5126},
  {"count": 4, "type": "VEC3", "componentType": 5126, "min": [0, 0, 0], "max": [1, 2, 3], "sparse": {"count": 2,
    "indices": {"bufferView": 2, "byteOffset": 5, "componentType": 5121}, "values": {"bufferView": 0}}},
  {"count": 2, "type": "MAT4", "componentType": 5126, "sparse": {"count": 1,
    "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 3}}},
  {"bufferView": 0, "count": 1, "type": "SCALAR", "componentType": 5126}],
"bufferViews": [{"buffer": 0, "byteOffset": 0, "byteLength": 36, "byteStride": 12},
  {"buffer": 0, "byteOffset": 64, "byteLength": 12, "byteStride": 4},
  {"buffer": 0, "byteOffset": 72, "byteLength": 8}, {"buffer": 0, "byteLength": 64}],
"buffers": [{URI "byteLength": 80}]}"#;

/// What every file beside the scene holds.
pub fn buffer() -> Vec<u8> {
    let floats = [0_u8, 0, 0, 1, 0, 3, 2, 2, 0, 0, 1, 0, 0, 0, 0, 1].map(f32::from);
    let small = [0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 2, 0];
    [floats.map(f32::to_le_bytes).as_flattened(), &small].concat()
}

/// As text, and as a binary file.
pub fn files() -> Vec<Vec<u8>> {
    let chunk =
        |kind: &[u8], body: &[u8]| [&(body.len() as u32).to_le_bytes(), kind, body].concat();
    let json = JSON.replace("URI", "");
    let chunks = [chunk(b"JSON", json.as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    let length = (12 + chunks.len() as u32).to_le_bytes();
    let binary = [&b"glTF\x02\0\0\0"[..], &length, &chunks].concat();
    vec![JSON.replace("URI", r#""uri": "a%20b.bin","#).into(), binary]
}
