use midlane_render::glam::Vec3;
use midlane_render::{Camera, Color, Image, Quality, Renderer, Scene};

pub(crate) const RED: Color = Color::hex(0xff0000);
pub(crate) const BLUE: Color = Color::hex(0x0000ff);

/// A grey floor, seen from above.
pub(crate) fn floor() -> Scene {
    let mut scene = Scene::new([320, 200], 1.0);
    scene.set_camera(Camera::above(Vec3::ZERO, 30.0));
    scene.block([0.0, -0.5, 0.0], [80.0, 1.0, 80.0], Color::hex(0xb0b0b0));
    scene
}

/// A black screen.
pub(crate) fn screen(size_px: [u32; 2]) -> Scene {
    let mut scene = Scene::new(size_px, 1.0);
    scene.light_mut().backdrop = Color::BLACK;
    scene
}

/// With `MIDLANE_SCREENSHOTS` set, each test leaves its last picture in that folder.
pub(crate) fn picture(scene: &Scene, quality: Quality) -> Image {
    let image = Renderer::capture(scene, quality).unwrap().0;
    if let Some(folder) = std::env::var_os("MIDLANE_SCREENSHOTS") {
        let name = std::thread::current().name().unwrap_or("test").replace("::", "-");
        std::fs::write(std::path::Path::new(&folder).join(name + ".png"), image.to_png()).unwrap();
    }
    image
}

pub(crate) fn seen_at(scene: &Scene, image: &Image, world: Vec3) -> [u8; 4] {
    let at = scene.camera().project(world).unwrap();
    image.pixel(at.x as u32, at.y as u32).to_bytes()
}

pub(crate) fn is_red([red, green, ..]: [u8; 4]) -> bool {
    red > 100 && green < 20
}
