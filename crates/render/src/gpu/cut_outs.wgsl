// Goes after `meshes.wgsl`, in a module of its own, so that no opaque shader is near a `discard`.

@fragment
fn shade_cut_out(pixel: Pixel) -> @location(0) vec4f {
    let texel = textureSample(image, image_sampler, pixel.uv_fog.xy);
    let color = shade(pixel, texel.rgb / max(texel.a, 0.5));
    if texel.a < 0.5 {
        discard;
    }
    return color;
}

@fragment
fn cut_out_for_sun(pixel: SunPixel) {
    if textureSample(image, image_sampler, pixel.uv).a < 0.5 {
        discard;
    }
}
