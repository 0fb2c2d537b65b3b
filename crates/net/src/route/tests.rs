use std::sync::{Arc, Mutex};

use super::*;
use crate::Carrier::{Udp, WebSocket};
use crate::carrier::Leg;

/// A network that echoes, on the carriers that it lets through.
#[derive(Default)]
struct Network {
    blocked: Vec<Carrier>,
    /// Legs with a lower number than this hear nothing, whatever their carrier.
    first_live_leg: usize,
    opened: Vec<Carrier>,
}

struct EchoLeg {
    network: Arc<Mutex<Network>>,
    number: usize,
    is_open: bool,
    owes_echo: bool,
}

impl Leg for EchoLeg {
    fn state(&self) -> LegState {
        if self.is_open { LegState::Open } else { LegState::Opening }
    }

    fn send(&mut self, _: &[u8]) -> bool {
        self.owes_echo = self.is_open;
        self.is_open
    }

    fn receive(&mut self, deliver: &mut dyn FnMut(&[u8])) {
        let network = self.network.lock().unwrap();
        if self.number >= network.first_live_leg
            && !network.blocked.contains(&network.opened[self.number])
        {
            self.is_open = true;
            if std::mem::take(&mut self.owes_echo) {
                deliver(b"echo");
            }
        }
    }
}

struct Phone {
    network: Arc<Mutex<Network>>,
    route: Route,
    now: Duration,
}

impl Phone {
    fn new(blocked: &[Carrier], forced: Option<Carrier>) -> Self {
        let network =
            Arc::new(Mutex::new(Network { blocked: blocked.to_vec(), ..Network::default() }));
        let shared = network.clone();
        let open = move |carrier| -> BoxedLeg {
            let opened = &mut shared.lock().unwrap().opened;
            opened.push(carrier);
            let number = opened.len() - 1;
            Box::new(EchoLeg { network: shared.clone(), number, is_open: false, owes_echo: false })
        };
        Self { network, route: Route::with_opener(Box::new(open), forced), now: Duration::ZERO }
    }

    fn block(&self, carriers: &[Carrier]) {
        self.network.lock().unwrap().blocked = carriers.to_vec();
    }

    fn opened(&self) -> Vec<Carrier> {
        self.network.lock().unwrap().opened.clone()
    }

    /// Plays in frames of 10 ms, and says whether the last one heard the server.
    fn play(&mut self, ms: u32) -> bool {
        let mut heard = false;
        for _ in 0..ms / 10 {
            self.now += Duration::from_millis(10);
            self.route.send(b"input");
            heard = false;
            self.route.receive(self.now, |_| heard = true);
        }
        heard
    }
}

#[test]
fn a_working_socket_is_the_only_one_opened() {
    let mut phone = Phone::new(&[], None);
    assert!(phone.play(60_000));
    assert_eq!(phone.opened(), [Udp]);
}

#[test]
fn blocked_udp_gives_way_to_websocket_and_is_taken_up_again_when_it_works() {
    let mut phone = Phone::new(&[Udp], None);
    assert!(phone.play(1100));
    assert_eq!(phone.route.carrier(), WebSocket);

    assert!(phone.play(600_000));
    assert!(phone.opened().len() < 16, "attempts back off: {:?}", phone.opened());

    phone.block(&[]);
    assert!(phone.play(70_000));
    assert_eq!(phone.route.carrier(), Udp);
}

#[test]
fn an_outage_leaves_the_carrier_as_it_was() {
    let mut phone = Phone::new(&[], None);
    phone.play(100);
    phone.block(&[Udp, WebSocket]);
    assert!(!phone.play(8000));
    phone.block(&[]);
    assert!(phone.play(20));
    assert_eq!(phone.route.carrier(), Udp);
}

#[test]
fn a_socket_that_dies_without_a_word_is_replaced_by_another() {
    let mut phone = Phone::new(&[], None);
    phone.play(100);
    phone.network.lock().unwrap().first_live_leg = 1;
    assert!(phone.play(350));
    assert_eq!(phone.opened(), [Udp, Udp]);
}

#[test]
fn a_forced_carrier_is_the_only_one_tried() {
    let mut blocked = Phone::new(&[Udp], Some(Udp));
    assert!(!blocked.play(20_000));
    assert!(!blocked.opened().contains(&WebSocket));

    let mut free = Phone::new(&[], Some(WebSocket));
    assert!(free.play(20_000));
    assert_eq!(free.opened(), [WebSocket]);
}

#[test]
fn one_long_frame_is_not_taken_for_silence() {
    let mut phone = Phone::new(&[Udp], None);
    phone.play(20);
    phone.now += Duration::from_secs(60);
    phone.play(20);
    assert_eq!(phone.opened(), [Udp]);
}

#[test]
fn a_device_that_draws_two_frames_a_second_falls_back_in_time() {
    let mut phone = Phone::new(&[Udp], None);
    for _ in 0..4 {
        phone.now += Duration::from_millis(490);
        phone.play(10);
    }
    assert_eq!(phone.route.carrier(), WebSocket);
}

#[test]
fn a_socket_that_died_during_sleep_is_replaced_without_a_wait() {
    let mut phone = Phone::new(&[], None);
    phone.play(100);
    phone.network.lock().unwrap().first_live_leg = 1;
    phone.now += Duration::from_secs(60);
    assert!(phone.play(40));
    assert_eq!(phone.route.carrier(), Udp);
}
