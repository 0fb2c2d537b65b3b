// Faces are flat, so each vertex works out its colour in the sun and in the shade, and a pixel only
// chooses between the two.

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var nearer: sampler_comparison;
@group(1) @binding(2) var fog_map: texture_2d<f32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal_glow: vec4f,
    @location(2) color_tinted: vec4f,
    @location(3) row_x: vec4f,
    @location(4) row_y: vec4f,
    @location(5) row_z: vec4f,
    @location(6) tint: vec4f,
    @location(7) flash: vec4f,
}

struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) sunlit: vec3f,
    @location(1) shaded: vec3f,
    @location(2) shadow: vec3f,
    @location(3) fog: vec2f,
}

fn world_position(vertex: Vertex) -> vec3f {
    return vec4f(vertex.position, 1.0) * mat3x4f(vertex.row_x, vertex.row_y, vertex.row_z);
}

// The cofactor matrix keeps normals square to their faces under any stretch.
fn world_normal(vertex: Vertex) -> vec3f {
    let x = vertex.row_x.xyz;
    let y = vertex.row_y.xyz;
    let z = vertex.row_z.xyz;
    return normalize(vertex.normal_glow.xyz * mat3x3f(cross(y, z), cross(z, x), cross(x, y)));
}

// Light adds up linearly; the square root takes it near enough to sRGB.
fn lit(vertex: Vertex, light: vec3f) -> vec3f {
    let color = vertex.color_tinted.rgb * mix(vec3f(1.0), vertex.tint.rgb, vertex.color_tinted.a);
    let shine = mix(sqrt(light), vec3f(1.15), vertex.normal_glow.w);
    return mix(color * shine, vertex.flash.rgb, vertex.flash.a);
}

@vertex
fn place_for_sun(vertex: Vertex) -> @builtin(position) vec4f {
    return globals.world_to_shadow * vec4f(world_position(vertex), 1.0);
}

@vertex
fn place(vertex: Vertex) -> Pixel {
    let world = world_position(vertex);
    let normal = world_normal(vertex);
    let ambient = globals.sky.rgb * (0.8 + 0.2 * normal.y);
    let direct = globals.sun.rgb * max(dot(normal, globals.to_sun.xyz), 0.0);
    // Looking up the shadow a little off the surface keeps a face from shading itself.
    let lifted = world + (normal * 1.8 + globals.to_sun.xyz) * globals.to_sun.w;
    let shadow = (globals.world_to_shadow * vec4f(lifted, 1.0)).xyz;
    return Pixel(
        globals.world_to_clip * vec4f(world, 1.0),
        lit(vertex, ambient + direct),
        lit(vertex, ambient),
        shadow * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0),
        fog_uv(world),
    );
}

fn sunlight(pixel: Pixel, texels: vec2f) -> f32 {
    let uv = pixel.shadow.xy + texels * globals.screen.z;
    return textureSampleCompare(shadow_map, nearer, uv, pixel.shadow.z);
}

fn shade(pixel: Pixel, sun: f32) -> vec4f {
    let revealed = textureSample(fog_map, bilinear, pixel.fog).r;
    let fog = mix(globals.fog_shade.rgb, vec3f(1.0), revealed);
    return vec4f(mix(pixel.shaded, pixel.sunlit, sun) * fog, 1.0);
}

@fragment
fn shade_hard(pixel: Pixel) -> @location(0) vec4f {
    return shade(pixel, sunlight(pixel, vec2f(0.0)));
}

@fragment
fn shade_soft(pixel: Pixel) -> @location(0) vec4f {
    let sum = sunlight(pixel, vec2f(-0.9, -0.3)) + sunlight(pixel, vec2f(0.3, -0.9))
        + sunlight(pixel, vec2f(0.9, 0.3)) + sunlight(pixel, vec2f(-0.3, 0.9));
    return shade(pixel, sum / 4.0);
}
