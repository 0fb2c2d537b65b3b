// Each vertex works out its colour in the sun and in the shade, and a pixel only chooses between
// the two.

const JOINTS_PER_ROW = 256u;

@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var nearer: sampler_comparison;
@group(2) @binding(2) var fog_map: texture_2d<f32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal_glow: vec4f,
    @location(2) color_tinted: vec4f,
    @location(3) uv: vec2f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
    @location(6) row_x: vec4f,
    @location(7) row_y: vec4f,
    @location(8) row_z: vec4f,
    @location(9) tint: vec4f,
    @location(10) flash: vec4f,
    @location(11) first_joint: u32,
}

struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) sunlit: vec3f,
    @location(1) shaded: vec3f,
    @location(2) flash: vec3f,
    @location(3) shadow: vec3f,
    @location(4) uv_fog: vec4f,
}

struct SunPixel {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

// A transform to the world is held as its three rows.
fn rigid(vertex: Vertex) -> mat3x4f {
    return mat3x4f(vertex.row_x, vertex.row_y, vertex.row_z);
}

fn joint(index: u32) -> mat3x4f {
    let at = vec2u(index % JOINTS_PER_ROW * 3u, index / JOINTS_PER_ROW);
    return mat3x4f(
        textureLoad(joint_map, at, 0),
        textureLoad(joint_map, at + vec2u(1u, 0u), 0),
        textureLoad(joint_map, at + vec2u(2u, 0u), 0),
    );
}

fn posed(vertex: Vertex) -> mat3x4f {
    let joints = vertex.joints + vertex.first_joint;
    let weights = vertex.weights;
    var rows = joint(joints.x) * weights.x;
    if weights.x < 1.0 {
        rows += joint(joints.y) * weights.y + joint(joints.z) * weights.z + joint(joints.w) * weights.w;
    }
    return rows;
}

// The cofactor matrix keeps normals square to their faces under any stretch.
fn world_normal(vertex: Vertex, rows: mat3x4f) -> vec3f {
    let x = rows[0].xyz;
    let y = rows[1].xyz;
    let z = rows[2].xyz;
    return normalize(vertex.normal_glow.xyz * mat3x3f(cross(y, z), cross(z, x), cross(x, y)));
}

// Light adds up linearly; the square root takes it near enough to sRGB.
fn lit(vertex: Vertex, light: vec3f) -> vec3f {
    let color = vertex.color_tinted.rgb * mix(vec3f(1.0), vertex.tint.rgb, vertex.color_tinted.a);
    return color * mix(sqrt(light), vec3f(1.15), vertex.normal_glow.w) * (1.0 - vertex.flash.a);
}

fn seen_by_sun(vertex: Vertex, rows: mat3x4f) -> SunPixel {
    let world = vec4f(vertex.position, 1.0) * rows;
    return SunPixel(globals.world_to_shadow * vec4f(world, 1.0), vertex.uv);
}

fn seen_by_camera(vertex: Vertex, rows: mat3x4f) -> Pixel {
    let world = vec4f(vertex.position, 1.0) * rows;
    let normal = world_normal(vertex, rows);
    let ambient = globals.sky.rgb * (0.8 + 0.2 * normal.y);
    let direct = globals.sun.rgb * max(dot(normal, globals.to_sun.xyz), 0.0);
    // Looking up the shadow a little off the surface keeps a face from shading itself.
    let lifted = world + (normal * 1.8 + globals.to_sun.xyz) * globals.to_sun.w;
    let shadow = (globals.world_to_shadow * vec4f(lifted, 1.0)).xyz;
    return Pixel(
        globals.world_to_clip * vec4f(world, 1.0),
        lit(vertex, ambient + direct),
        lit(vertex, ambient),
        vertex.flash.rgb * vertex.flash.a,
        shadow * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0),
        vec4f(vertex.uv, fog_uv(world)),
    );
}

@vertex
fn place_for_sun(vertex: Vertex) -> SunPixel {
    return seen_by_sun(vertex, rigid(vertex));
}

@vertex
fn place_posed_for_sun(vertex: Vertex) -> SunPixel {
    return seen_by_sun(vertex, posed(vertex));
}

@vertex
fn place(vertex: Vertex) -> Pixel {
    return seen_by_camera(vertex, rigid(vertex));
}

@vertex
fn place_posed(vertex: Vertex) -> Pixel {
    return seen_by_camera(vertex, posed(vertex));
}

fn sunlight_at(pixel: Pixel, texels: vec2f) -> f32 {
    let uv = pixel.shadow.xy + texels * globals.screen.z;
    return textureSampleCompare(shadow_map, nearer, uv, pixel.shadow.z);
}

fn sunlight(pixel: Pixel) -> f32 {
    if !SOFT_SHADOWS {
        return sunlight_at(pixel, vec2f(0.0));
    }
    let sum = sunlight_at(pixel, vec2f(-0.9, -0.3)) + sunlight_at(pixel, vec2f(0.3, -0.9))
        + sunlight_at(pixel, vec2f(0.9, 0.3)) + sunlight_at(pixel, vec2f(-0.3, 0.9));
    return sum / 4.0;
}

fn shade(pixel: Pixel, texel: vec3f) -> vec4f {
    let revealed = textureSample(fog_map, bilinear, pixel.uv_fog.zw).r;
    let fog = mix(globals.fog_shade.rgb, vec3f(1.0), revealed);
    return vec4f((mix(pixel.shaded, pixel.sunlit, sunlight(pixel)) * texel + pixel.flash) * fog, 1.0);
}

@fragment
fn shade_plain(pixel: Pixel) -> @location(0) vec4f {
    return shade(pixel, vec3f(1.0));
}

@fragment
fn shade_textured(pixel: Pixel) -> @location(0) vec4f {
    return shade(pixel, textureSample(image, image_sampler, pixel.uv_fog.xy).rgb);
}
