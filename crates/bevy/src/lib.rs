//! Plays a Midlane match in a [Bevy](https://bevy.org) app.
//!
//! ```
//! # use bevy_app::prelude::*;
//! # use bevy_ecs::prelude::*;
//! # use bevy_transform::prelude::*;
//! # use midlane::math::{Vec2, fx};
//! # use midlane::world::{self, Column, Entities, Game, State, Step, Stick, World as _};
//! # #[derive(Clone, Copy, Default, State)]
//! # #[repr(C)]
//! # struct Body { #[state(blend)] at: Vec2 }
//! # #[derive(world::World)]
//! # struct Field { entities: Entities, bodies: Column<Body> }
//! # struct Stroll;
//! # impl Game for Stroll {
//! #     type World = Field;
//! #     type Input = Stick;
//! #     type Event = ();
//! #     fn setup(&self, field: &mut Field, step: &Step<Self>) {
//! #         step.seats().for_each(|seat| _ = field.spawn(seat, (Body::default(),)));
//! #     }
//! #     fn step(&self, field: &mut Field, step: &Step<Self>) {
//! #         for (walker, body) in field.bodies.simulated_mut(step) {
//! #             body.at += step.input(walker).vector() * fx!(5) * step.dt();
//! #         }
//! #     }
//! # }
//! use midlane_bevy::client::{Join, Online};
//! use midlane_bevy::{Match, MidlanePlugin, Own, PlayerInput};
//!
//! fn place(field: &Field, entity: world::Entity) -> Option<Transform> {
//!     let [x, z] = field.bodies.get(entity)?.at.to_f32();
//!     Some(Transform::from_xyz(x, 0.0, z))
//! }
//!
//! fn start(mut game: NonSendMut<Match<Stroll>>) {
//!     game.start(Online::new(Stroll.into(), Join::lan().bots()));
//! }
//!
//! fn steer(mut input: ResMut<PlayerInput<Stroll>>) {
//!     input.hold(Stick::new(Vec2::X));
//! }
//!
//! fn quit_after_a_metre(me: Single<&Transform, With<Own>>, mut exit: MessageWriter<AppExit>) {
//!     if me.translation.x > 1.0 {
//!         exit.write(AppExit::Success);
//!     }
//! }
//!
//! App::new()
//!     .add_plugins(bevy_app::ScheduleRunnerPlugin::default())
//!     .add_plugins(MidlanePlugin::<Stroll>::new(place))
//!     .add_systems(Startup, start)
//!     .add_systems(PreUpdate, steer)
//!     .add_systems(Update, quit_after_a_metre)
//!     .run();
//! ```
//!
//! **The rules stay outside Bevy's ECS.** `Stroll` is an ordinary [`Game`](midlane_world::Game),
//! whose state is in Midlane's own world, where it can be rolled back and is the same on every
//! machine. Bevy gets a picture of that world, and gives it nothing but input.
//!
//! | to | use |
//! | --- | --- |
//! | start, leave or restart a match | [`Match`] |
//! | know how it stands | [`MatchStatus`] |
//! | give input | [`PlayerInput`] |
//! | draw its entities | [`Mirror`], [`Own`], [`Avatar`], [`Mirrors`] |
//! | read its world | [`Picture`] |
//! | play its sounds and effects | [`GameEvent`] |

mod events;
mod input;
mod mirror;
mod picture;
mod play;
mod plugin;
mod status;

pub use events::GameEvent;
pub use input::PlayerInput;
/// Joining a match, without the window that the facade's feature `client` would bring.
pub use midlane_client as client;
pub use mirror::{Avatar, Mirror, Mirrors, Own};
pub use picture::Picture;
pub use play::Match;
pub use plugin::{MidlanePlugin, MidlaneSystems};
pub use status::MatchStatus;
