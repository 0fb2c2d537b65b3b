//! Typed messages and calls.

use midlane_link::Channel;
use midlane_link::limits::MAX_OPEN_CALLS;
use midlane_link::typed::{Error, Exchange, Incoming, Protocol};

use crate::rig::*;

struct Squares;

impl Protocol for Squares {
    type Message = (String, Vec<i16>);
    type Request = u32;
    type Response = u64;
}

#[test]
fn a_call_ends_once_with_its_response_or_its_time_out() {
    let (mut rig, id) = Rig::pair(1, link(40).loss_ppm(200_000));
    let (mut asker, mut answerer) = (Exchange::<Squares>::new(), Exchange::<Squares>::new());
    let start = rig.now;
    let patient = asker.call(rig.client(), &7, start + ms(5000)).unwrap();
    let hasty = asker.call(rig.client(), &8, start + ms(50)).unwrap();
    assert_eq!(
        (asker.next_wake(), asker.poll_timeout(start + ms(49))),
        (Some(start + ms(50)), None)
    );
    rig.run(ms(1000));
    assert_eq!((asker.poll_timeout(rig.now), asker.poll_timeout(rig.now)), (Some(hasty), None));

    for heard in std::mem::take(&mut rig.heard) {
        let Ok(Some(Incoming::Request { caller, request })) = answerer.handle_message(&heard.bytes)
        else {
            panic!("not a request")
        };
        answerer.respond((&mut rig.server, id), caller, &u64::from(request * request)).unwrap();
    }
    rig.run(ms(1000));
    let heard = &rig.players[0].heard;
    let ended: Vec<_> =
        heard.iter().filter_map(|heard| asker.handle_message(&heard.bytes).unwrap()).collect();
    assert!(matches!(ended[..], [Incoming::Response { call, response: 49 }] if call == patient));
    assert_eq!((heard.len(), asker.next_wake()), (2, None));
}

#[test]
fn a_message_keeps_its_value_and_a_damaged_one_is_an_error() {
    let (mut rig, _) = Rig::pair(1, link(10));
    let (mut exchange, value) =
        (Exchange::<Squares>::new(), ("ping 八戒".to_owned(), vec![-1, 300]));
    exchange.send(rig.client(), Channel::Latest, &value).unwrap();
    rig.run(ms(100));
    let bytes = &rig.heard[0].bytes;
    assert!(
        matches!(exchange.handle_message(bytes), Ok(Some(Incoming::Message(heard))) if heard == value)
    );
    for damaged in
        (0..bytes.len()).map(|length| bytes[..length].to_vec()).chain([[&bytes[..], &[0]].concat()])
    {
        assert!(matches!(exchange.handle_message(&damaged), Err(Error::Decode(_))));
    }
}

#[test]
fn a_call_past_the_limit_is_refused_at_once() {
    let (mut rig, _) = Rig::pair(1, link(10));
    let mut exchange = Exchange::<Squares>::new();
    assert!((0..MAX_OPEN_CALLS).all(|_| exchange.call(rig.client(), &1, ms(9000)).is_ok()));
    assert_eq!(exchange.call(rig.client(), &1, ms(9000)), Err(Error::TooManyCalls));
}
