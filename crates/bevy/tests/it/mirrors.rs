use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use midlane::math::Vec2;
use midlane::world::World as _;
use midlane_bevy::client::Join;
use midlane_bevy::{Avatar, Mirror, Own, Picture};

use crate::player::{Player, server, to};
use crate::yard::{Act, STONE_AT, Yard};

type Stones = (Without<Avatar>, Without<Own>);

#[test]
fn each_entity_with_a_place_has_a_mirror_that_is_complete_when_it_is_observed() {
    #[derive(Component)]
    struct Dressed;

    fn dress(
        added: On<Add, Mirror>,
        mirrors: Query<(&Mirror, &Avatar, Has<Own>), With<Transform>>,
        picture: Res<Picture<Yard>>,
        mut commands: Commands,
    ) {
        let (mirror, avatar, is_own) = mirrors.get(added.entity).unwrap();
        assert_eq!(picture.entities.avatar(avatar.seat()), mirror.entity());
        commands.entity(added.entity).insert_if(Dressed, || is_own);
    }

    let server = server();
    let mut player = Player::new();
    player.0.add_observer(dress);
    player.start(to(&server));
    player.run_until_playing();

    assert_eq!((player.picture().entities.len(), player.picture().referees.len()), (3, 1));
    assert_eq!(player.mirrors::<()>().len(), 2);
    let me = player.mirror_of(player.picture().entities.avatar(player.seat())).unwrap();
    assert_eq!(player.mirrors::<With<Dressed>>(), [me]);
}

#[test]
fn the_own_mirror_and_anothers_move_between_ticks() {
    let server = server();
    let mut player = Player::playing(to(&server));
    let (me, bot) = (player.me(), player.mirrors::<(With<Avatar>, Without<Own>)>()[0]);

    for mirror in [bot, me] {
        // The frames in which the mirror has moved since the exact world last changed.
        let (mut moves, mut last) = (0, None);
        player.run_until(|player| {
            let way = if player.picture().tick().0 % 16 < 8 { Vec2::X } else { -Vec2::X };
            player.walk(way);
            let exact = player.game().online().unwrap().world().unwrap().hash();
            let place = player.place_of(mirror);
            moves = match last.replace((exact, place)) {
                Some((was, at)) if was == exact => moves + u32::from(at != place),
                _ => 0,
            };
            moves >= 3
        });
    }
}

#[test]
fn a_mirror_comes_out_of_the_fog_and_goes_back_with_its_children() {
    let server = server();
    let mut player = Player::playing(to(&server));
    assert_eq!(player.mirrors::<Stones>(), []);

    player.walk(Vec2::X);
    player.run_until(|player| !player.mirrors::<Stones>().is_empty());
    let stone = player.mirrors::<Stones>()[0];
    assert_eq!(player.place_of(stone), [STONE_AT.x.to_f32(), 0.0, 0.0]);
    let moss = player.0.world_mut().spawn(ChildOf(stone)).id();

    player.walk(-Vec2::X);
    player.run_until(|player| player.mirrors::<Stones>().is_empty());
    assert!(!player.exists(stone) && !player.exists(moss));
}

#[test]
fn an_entity_in_a_reused_slot_gets_a_new_mirror() {
    let server = server();
    let mut player = Player::playing(to(&server));
    let ball = |player: &Player| player.picture().ball(player.seat());

    player.press(Act::Throw);
    player.run_until(|player| ball(player).is_some());
    let first = ball(&player).unwrap();
    let first_mirror = player.mirror_of(first).unwrap();

    player.press(Act::Throw);
    player.run_until(|player| ball(player).is_some_and(|ball| ball != first));
    let second = ball(&player).unwrap();
    assert_eq!(second.slot(), first.slot());
    assert!(!player.exists(first_mirror) && player.mirror_of(first).is_none());
    let second_mirror = player.mirror_of(second).unwrap();
    assert_eq!(player.mirrors::<(With<Own>, Without<Avatar>)>(), [second_mirror]);
}

#[test]
fn a_mirror_that_the_app_moves_or_despawns_comes_back_and_one_that_it_disables_stays() {
    let mut player = Player::playing(Join::lan().bots());
    let me = player.me();
    player.0.world_mut().entity_mut(me).insert((Transform::from_xyz(9.0, 9.0, 9.0), Disabled));
    player.0.update();
    assert_eq!(player.place_of(me)[..2], [0.0, 0.0]);

    player.0.world_mut().despawn(me);
    player.0.update();
    assert_ne!(player.me(), me);
}
