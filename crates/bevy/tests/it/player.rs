//! An app that plays the yard, and a server of it.

use std::time::{Duration, Instant};

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_transform::components::Transform;
use midlane::math::Vec2;
use midlane::server::Server;
use midlane::world::{self, Seat, Stick};
use midlane_bevy::client::{Connection, Join, Online};
use midlane_bevy::*;

use crate::yard::{Act, Field, Input, Yard};

/// The longest, so that most frames fall between two ticks.
pub(crate) const TICK_MS: u32 = 66;

pub(crate) fn server() -> Server<Yard> {
    let server = Server::builder(Yard.into()).port(0).tick_ms(TICK_MS).gathering(Duration::ZERO);
    server.start().unwrap()
}

pub(crate) fn to(server: &Server<Yard>) -> Join {
    Join::new(&server.url()).unwrap()
}

/// What the server knows that `seat` has done, in its newest match.
pub(crate) fn acts_on(server: &Server<Yard>, seat: Seat) -> Vec<Act> {
    server.inspect(*server.rooms().last().unwrap(), |field| field.acts(seat)).unwrap()
}

fn place(field: &Field, entity: world::Entity) -> Option<Transform> {
    let [x, z] = field.places.get(entity)?.0.to_f32();
    Some(Transform::from_xyz(x, 0.0, z))
}

#[derive(Resource, Default)]
struct Heard {
    events: Vec<GameEvent<Yard>>,
    statuses: Vec<Option<Connection>>,
}

fn listen(
    mut events: MessageReader<GameEvent<Yard>>,
    status: Res<MatchStatus>,
    mut heard: ResMut<Heard>,
) {
    heard.events.extend(events.read());
    if status.is_changed() {
        heard.statuses.push(status.connection().cloned());
    }
}

pub(crate) struct Player(pub(crate) App);

impl Player {
    pub(crate) fn new() -> Self {
        let mut app = App::new();
        app.add_plugins(MidlanePlugin::<Yard>::new(place));
        app.init_resource::<Heard>().add_systems(Update, listen);
        Self(app)
    }

    #[track_caller]
    pub(crate) fn playing(join: Join) -> Self {
        let mut player = Self::new();
        player.start(join);
        player.run_until_playing();
        player
    }

    pub(crate) fn game(&mut self) -> Mut<'_, Match<Yard>> {
        self.0.world_mut().non_send_mut()
    }

    pub(crate) fn start(&mut self, join: Join) {
        self.game().start(Online::new(Yard.into(), join));
    }

    pub(crate) fn walk(&mut self, way: Vec2) {
        self.input().hold(Input { stick: Stick::new(way), act: Act::Rest });
    }

    pub(crate) fn press(&mut self, act: Act) {
        self.input().press(move |input| input.act = act);
    }

    fn input(&mut self) -> Mut<'_, PlayerInput<Yard>> {
        self.0.world_mut().resource_mut()
    }

    /// Runs at least one frame. The limit only keeps a failure from hanging.
    #[track_caller]
    pub(crate) fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        self.0.update();
        while !is_done(self) {
            assert!(Instant::now() < deadline, "gave up at {:?}", self.status());
            std::thread::sleep(Duration::from_millis(5));
            self.0.update();
        }
    }

    #[track_caller]
    pub(crate) fn run_ticks(&mut self, ticks: i32) {
        let first = self.picture().tick();
        self.run_until(|player| player.picture().tick().since(first) >= ticks);
    }

    /// Also waits for the clock to settle, so that inputs are in time.
    #[track_caller]
    pub(crate) fn run_until_playing(&mut self) {
        self.run_until(|player| player.is(Connection::Playing) && player.has_picture());
        self.run_ticks(5);
    }

    pub(crate) fn is(&self, connection: Connection) -> bool {
        self.status().connection() == Some(&connection)
    }

    pub(crate) fn status(&self) -> &MatchStatus {
        self.0.world().resource()
    }

    pub(crate) fn seat(&self) -> Seat {
        self.status().seat().unwrap()
    }

    pub(crate) fn has_picture(&self) -> bool {
        self.0.world().contains_resource::<Picture<Yard>>()
    }

    pub(crate) fn picture(&self) -> &Picture<Yard> {
        self.0.world().resource()
    }

    pub(crate) fn mirror_of(&self, entity: world::Entity) -> Option<Entity> {
        self.0.world().resource::<Mirrors>().get(entity)
    }

    pub(crate) fn mirrors<F: QueryFilter>(&mut self) -> Vec<Entity> {
        let world = self.0.world_mut();
        world.query_filtered::<Entity, (With<Mirror>, F)>().iter(world).collect()
    }

    /// The mirror of the player's walker.
    #[track_caller]
    pub(crate) fn me(&mut self) -> Entity {
        let [me] = self.mirrors::<(With<Own>, With<Avatar>)>().try_into().unwrap();
        me
    }

    pub(crate) fn exists(&self, entity: Entity) -> bool {
        self.0.world().get_entity(entity).is_ok()
    }

    pub(crate) fn place_of(&self, mirror: Entity) -> [f32; 3] {
        self.0.world().get::<Transform>(mirror).unwrap().translation.into()
    }

    pub(crate) fn events(&self) -> &[GameEvent<Yard>] {
        &self.0.world().resource::<Heard>().events
    }

    /// One for each frame in which the status counted as changed.
    pub(crate) fn statuses(&self) -> &[Option<Connection>] {
        &self.0.world().resource::<Heard>().statuses
    }
}
