//! The keys and the picture.

use bevy::camera::ScalingMode;
use bevy::input::InputSystems;
use bevy::prelude::*;
use midlane::sync::{EventId, Fate};
use midlane::world::{self, Stick};
use midlane_bevy::client::{Connection, Online};
use midlane_bevy::{
    Avatar, GameEvent, Match, MatchStatus, MidlanePlugin, Mirror, Own, Picture, PlayerInput,
};

use crate::rules::{COINS_TO_WIN, Coins, FIELD_RADIUS, Feat, Field, Input};

const GRASS: Color = Color::srgb_u8(0x7f, 0xb0, 0x69);
const GOLD: Color = Color::srgb_u8(0xff, 0xc8, 0x3d);
const BLUE: Color = Color::srgb_u8(0x2e, 0x86, 0xde);
const RED: Color = Color::srgb_u8(0xe4, 0x57, 0x2e);

/// The code with which Bevy stops on Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Plays until the window is closed.
pub fn play(online: Online<Coins>) -> Result<(), String> {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, MidlanePlugin::<Coins>::new(place)))
        .add_observer(dress)
        .add_systems(Startup, lay_out)
        .add_systems(PreUpdate, (steer, go_on).after(InputSystems))
        .add_systems(Update, (flash, shrink, show_status));
    app.world_mut().non_send_mut::<Match<Coins>>().start(online);
    match app.run() {
        AppExit::Error(code) if code.get() != INTERRUPTED => {
            Err(format!("Bevy stopped with code {code}"))
        }
        _ => Ok(()),
    }
}

/// Runners go in front of coins.
fn place(field: &Field, entity: world::Entity) -> Option<Transform> {
    let [x, y] = field.places.get(entity)?.0.to_f32();
    Some(Transform::from_xyz(x, y, if field.runners.contains(entity) { 3.0 } else { 1.0 }))
}

fn lay_out(mut commands: Commands, assets: Res<AssetServer>) {
    let radius = FIELD_RADIUS.to_f32() + 1.0;
    let scaling_mode = ScalingMode::AutoMin { min_width: 2.0 * radius, min_height: 2.0 * radius };
    let view = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::Orthographic(view)));
    commands.spawn(disc(&assets, radius, GRASS));
}

fn dress(
    added: On<Add, Mirror>,
    kinds: Query<(Has<Avatar>, Has<Own>)>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) -> Result {
    let (radius, color) = match kinds.get(added.entity)? {
        (false, _) => (0.35, GOLD),
        (true, true) => (0.7, BLUE),
        (true, false) => (0.7, RED),
    };
    commands.entity(added.entity).insert(disc(&assets, radius, color));
    Ok(())
}

fn disc(
    assets: &AssetServer,
    radius: f32,
    color: Color,
) -> (Mesh2d, MeshMaterial2d<ColorMaterial>) {
    (Mesh2d(assets.add(Circle::new(radius).into())), MeshMaterial2d(assets.add(color.into())))
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut input: ResMut<PlayerInput<Coins>>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = [axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyS, KeyCode::KeyW)];
    input.hold(Input { stick: Stick::new(midlane::math::Vec2::from_f32(way)), dash: false });
    if keys.just_pressed(KeyCode::Space) {
        input.press(|input| input.dash = true);
    }
}

/// Enter starts a room's match, or another match after this one.
fn go_on(
    keys: Res<ButtonInput<KeyCode>>,
    status: Res<MatchStatus>,
    mut game: NonSendMut<Match<Coins>>,
) {
    match status.connection().filter(|_| keys.just_pressed(KeyCode::Enter)) {
        Some(Connection::Gathering) => game.online_mut().into_iter().for_each(Online::start),
        Some(Connection::Finished | Connection::Failed(_)) => game.play_again(),
        _ => {}
    }
}

/// A disc behind a runner, for the event of this id.
#[derive(Component)]
struct Flash(EventId);

fn flash(
    mut events: MessageReader<GameEvent<Coins>>,
    flashes: Query<(Entity, &Flash)>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    for news in events.read() {
        if let Some(runner) = news.mirror().filter(|_| news.fate.is_first()) {
            let color = match news.event {
                Feat::Dashed => Color::WHITE,
                Feat::Scored => GOLD,
            };
            let behind = Transform::from_xyz(0.0, 0.0, -1.0);
            commands.spawn((Flash(news.id), disc(&assets, 1.4, color), behind, ChildOf(runner)));
        } else if news.fate == Fate::Cancelled {
            for (wrong, _) in flashes.iter().filter(|(_, flash)| flash.0 == news.id) {
                commands.entity(wrong).try_despawn();
            }
        }
    }
}

fn shrink(
    time: Res<Time>,
    mut flashes: Query<(Entity, &mut Transform), With<Flash>>,
    mut commands: Commands,
) {
    for (flash, mut transform) in &mut flashes {
        transform.scale -= time.delta_secs();
        if transform.scale.x < 0.5 {
            commands.entity(flash).try_despawn();
        }
    }
}

/// In the title, which spares this example Bevy's text.
fn show_status(
    status: Res<MatchStatus>,
    picture: Option<Res<Picture<Coins>>>,
    mut window: Single<&mut Window>,
) {
    let coins = picture.zip(status.seat()).and_then(|(field, seat)| {
        field.runners.get(field.entities.avatar(seat)).map(|runner| runner.coins)
    });
    let score = format!("Coins: {} of {COINS_TO_WIN}", coins.unwrap_or(0));
    let title = match status.connection() {
        None | Some(Connection::Playing) => score,
        Some(idle @ (Connection::Gathering | Connection::Finished | Connection::Failed(_))) => {
            format!("{score}. {idle}. Enter plays")
        }
        Some(busy) => format!("{score}. {busy}"),
    };
    if window.title != title {
        window.title = title;
    }
}
