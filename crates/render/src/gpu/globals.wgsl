// Goes before each shader. `globals.rs` explains the fields.

struct Globals {
    world_to_clip: mat4x4f,
    world_to_shadow: mat4x4f,
    fog_area: vec4f,
    fog_shade: vec4f,
    to_sun: vec4f,
    sun: vec4f,
    sky: vec4f,
    screen: vec4f,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var glyph_map: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;
@group(0) @binding(3) var joint_map: texture_2d<f32>;
// Premultiplied.
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

fn fog_uv(world: vec3f) -> vec2f {
    return world.xz * globals.fog_area.zw + globals.fog_area.xy;
}
