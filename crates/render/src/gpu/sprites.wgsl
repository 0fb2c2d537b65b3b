// Every figure and glyph is one quad, filled by a signed distance: negative inside. `figure.rs`
// explains the fields.

const ARROW = 1.0;
const GLYPH = 2.0;
const IMAGE = 3.0;
const GLYPH_SPREAD_EM = 0.16;

struct Sprite {
    @builtin(vertex_index) corner: u32,
    @location(0) centre_kind: vec4f,
    @location(1) along: vec4f,
    @location(2) across: vec4f,
    @location(3) style: vec4f,
    @location(4) detail: vec4f,
    @location(5) top: vec4f,
    @location(6) bottom: vec4f,
}

struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) local_uv: vec4f,
    @location(1) color: vec4f,
    @location(2) half_kind_sweep: vec4f,
    @location(3) style: vec4f,
}

// The quad's corner, with its place in the sprite's own space where `clip` will go. `margin` leaves
// room for a smooth edge.
fn corner(sprite: Sprite, margin: f32) -> Pixel {
    // Two triangles: bit n of each mask is a coordinate of corner n.
    let unit = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(sprite.corner % 6u)) & vec2u(1u));
    let half = vec2f(sprite.along.w, sprite.across.w);
    let kind = sprite.centre_kind.w;
    let local = (unit * 2.0 - 1.0) * (half + select(margin + sprite.style.z, 0.0, kind == GLYPH));
    let share = 0.5 + 0.5 * local / max(half, vec2f(1e-6));
    let at = sprite.centre_kind.xyz + sprite.along.xyz * local.x + sprite.across.xyz * local.y;
    return Pixel(
        vec4f(at, 1.0),
        vec4f(local, sprite.detail.xy + sprite.detail.zw * share),
        mix(sprite.top, sprite.bottom, unit.y),
        vec4f(half, kind, select(sprite.detail.x, 4.0, kind == IMAGE)),
        sprite.style,
    );
}

fn from_top_left(uv: vec2f) -> vec4f {
    return vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

@vertex
fn place_in_world(sprite: Sprite) -> Pixel {
    var pixel = corner(sprite, 0.04);
    pixel.clip = globals.world_to_clip * pixel.clip;
    return pixel;
}

@vertex
fn place_in_fog(sprite: Sprite) -> Pixel {
    var pixel = corner(sprite, 0.5);
    pixel.clip = from_top_left(fog_uv(pixel.clip.xyz));
    return pixel;
}

@vertex
fn place_on_screen(sprite: Sprite) -> Pixel {
    var pixel = corner(sprite, 1.0);
    pixel.clip = from_top_left(pixel.clip.xy / globals.screen.xy);
    return pixel;
}

fn is_kind(pixel: Pixel, kind: f32) -> bool {
    return abs(pixel.half_kind_sweep.z - kind) < 0.5;
}

fn figure_distance(pixel: Pixel) -> f32 {
    let at = pixel.local_uv.xy;
    let half = pixel.half_kind_sweep.xy;
    let radius = pixel.style.x;
    let beyond = abs(at) - half + radius;
    var distance = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
    if is_kind(pixel, ARROW) {
        let side = normalize(vec2f(half.y, 2.0 * half.x));
        distance = max(distance, dot(vec2f(at.x - half.x, abs(at.y)), side));
    }
    if pixel.style.y > 0.0 {
        distance = max(distance, -distance - pixel.style.y);
    }
    let half_sweep = pixel.half_kind_sweep.w;
    if half_sweep < 3.14 {
        distance = max(distance, (atan2(abs(at.y), at.x) - half_sweep) * length(at));
    }
    return distance;
}

@fragment
fn fill(pixel: Pixel) -> @location(0) vec4f {
    let half_pixel = 0.4 * length(fwidth(pixel.local_uv.xy));
    let across = dpdx(pixel.local_uv.zw);
    let down = dpdy(pixel.local_uv.zw);
    var texel = vec4f(1.0);
    if is_kind(pixel, IMAGE) {
        texel = textureSampleGrad(image, image_sampler, pixel.local_uv.zw, across, down);
    }
    var distance: f32;
    if is_kind(pixel, GLYPH) {
        let field = textureSampleLevel(glyph_map, bilinear, pixel.local_uv.zw, 0.0).r;
        distance = ((1.0 - 2.0 * field) * GLYPH_SPREAD_EM - pixel.style.y) * pixel.style.x;
        // A small outline would reach the field's rim, and show the quad.
        distance += max(0.15 - field, 0.0) * 8.0 * half_pixel;
    } else {
        distance = figure_distance(pixel);
    }
    let edge = max(half_pixel, pixel.style.z);
    let alpha = pixel.color.a * (1.0 - smoothstep(-edge, edge, distance));
    return vec4f(pixel.color.rgb * alpha, alpha * (1.0 - pixel.style.w)) * texel;
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn place_corner(@location(0) at: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(from_top_left(at / globals.screen.xy), uv, color);
}

@fragment
fn fill_triangle(pixel: Corner) -> @location(0) vec4f {
    return pixel.color * textureSample(image, image_sampler, pixel.uv);
}
