//! What a match costs in bytes and in memory.

use midlane_link::*;

use crate::rig::*;

#[test]
fn inputs_and_snapshots_cost_one_datagram_each_and_fit_their_budgets() {
    let (mut rig, id) = Rig::pair(1, link(80).jitter(ms(20)).loss_ppm(50_000));
    rig.run(ms(1000));
    let sent = |rig: &mut Rig| [rig.client().stats().sent, rig.server.stats(id).unwrap().sent];
    let before = sent(&mut rig);
    for tick_ms in (0..20_000).step_by(2) {
        if tick_ms % 16 == 0 {
            rig.client().send(Channel::Unreliable, &[0; 24]).unwrap();
        }
        if tick_ms % 50 == 0 {
            rig.server.send(id, Channel::Unreliable, &[0; 140]).unwrap();
        }
        rig.run(ms(2));
    }
    let after = sent(&mut rig);
    let [up, down] = [0, 1].map(|end| {
        (after[end].datagrams - before[end].datagrams, (after[end].bytes - before[end].bytes) / 20)
    });
    assert!(up.0 == 1250 && up.1 <= 4700, "{up:?}");
    assert!(down.0 == 400 && down.1 <= 4000, "{down:?}");
}

#[test]
fn open_connections_exchange_packets_without_allocating() {
    const PLAYERS: usize = 100;
    let (mut server, key, node, issuer) =
        (server(config()), client_key(), node_key().public(), issuer());
    let mut clients: Vec<_> = (0..PLAYERS)
        .map(|room| {
            let address = "192.0.2.1:7000".parse().unwrap();
            let ticket = issuer.issue(
                Claims::player(room as u64, 0),
                key.public(),
                node,
                address,
                ms(0)..ms(60_000),
            );
            Client::new(config(), key.clone(), &ticket, seed(room))
        })
        .collect();
    let mut ids = Vec::with_capacity(PLAYERS);
    let (mut allocations_at_start, mut messages) = (0, 0);

    for frame in 0..300 {
        let now = FRAME * frame;
        if frame == 200 {
            (allocations_at_start, messages) = (heap::allocations(), 0);
        }
        for (index, client) in clients.iter_mut().enumerate() {
            if client.is_connected() {
                client.send(Channel::Unreliable, &[0; 24]).unwrap();
                client.send(Channel::Ordered, &[0; 8]).unwrap();
            }
            while let Some(datagram) = client.poll_datagram(now) {
                server.handle_datagram(now, Address::Stream(index as u64), datagram);
            }
            while client.poll_event().is_some() {}
        }
        while let Some(event) = server.poll_event() {
            match event {
                ServerEvent::Connected { id, .. } => ids.push(id),
                ServerEvent::Message { .. } => messages += 1,
                ServerEvent::Closed { reason, .. } => panic!("{reason}"),
                _ => {}
            }
        }
        ids.iter().for_each(|&id| server.send(id, Channel::Latest, &[0; 140]).unwrap());
        while let Some((Address::Stream(index), datagram)) = server.poll_datagram(now) {
            clients[index as usize].handle_datagram(now, datagram);
        }
    }
    assert_eq!((messages, heap::allocations() - allocations_at_start), (2 * 100 * PLAYERS, 0));
}

#[test]
fn a_run_repeats_to_the_byte_from_its_seeds() {
    let run = |seed| {
        let (mut rig, id) = Rig::pair(seed, sim::Conditions::preset("subway").unwrap());
        rig.play(ms(3000), |rig| rig.server.send(id, Channel::Ordered, &rig.stamp(40)).unwrap());
        rig.wire
    };
    assert!(run(1) == run(1) && run(1) != run(2));
}
