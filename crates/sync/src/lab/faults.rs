//! What a test may do to a lab's players.

use core::{net::SocketAddr, time::Duration};

use midlane_link::sim::Conditions;
use midlane_world::Game;

use super::{Device, Lab, Player};

impl<G: Game> Lab<G> {
    /// Changes `player`'s link, for what it sends and for what it receives. Between two peers a
    /// datagram goes up the one's link and down the other's.
    pub fn set_conditions(&mut self, player: Player, up: Conditions, down: Conditions) {
        self.network.set_uneven_conditions(self.devices[player.0].host, up, down);
    }

    /// Freezes `player`'s device for `span`, as in a long frame or a hidden tab.
    pub fn sleep(&mut self, player: Player, span: Duration) {
        self.devices[player.0].asleep_until = self.now + span;
    }

    /// Freezes it as a phone does: its clock stops too, and all that is sent to it is lost.
    pub fn suspend(&mut self, player: Player, span: Duration) {
        self.sleep(player, span);
        self.devices[player.0].suspended_until = self.now + span;
        self.devices[player.0].clock.stop(self.now, span);
    }

    /// From now on `player`'s clock gains `ppm` millionths on true time, up to a half either way.
    pub fn drift(&mut self, player: Player, ppm: i32) {
        self.devices[player.0].clock.drift(self.now, ppm);
    }

    /// Gives `player` a new address, as a NAT may, and loses what is on its way to the old one. The
    /// session is not [told](crate::Session::path_changed).
    pub fn change_address(&mut self, player: Player) {
        let Device { host, address, .. } = &mut self.devices[player.0];
        if let SocketAddr::V4(address) = address {
            let [a, b, c, last] = address.ip().octets();
            address.set_ip([a, b, c, last.wrapping_add(1)].into());
        }
        self.network.set_address(*host, (*address).into());
    }

    /// Stops `player`'s device for good, with no word to anyone. To leave in good order,
    /// [close](crate::Session::close) its session; to come back, [`join`](Self::join).
    pub fn crash(&mut self, player: Player) {
        self.devices[player.0].is_dead = true;
    }

    /// Cuts the players of `side` off from all the others, and from the server or relay. They still
    /// reach each other, if they do so directly.
    pub fn partition(&mut self, side: &[Player]) {
        self.sides.push(side.iter().map(|player| self.devices[player.0].host.index()).collect());
    }

    /// Lets no datagram pass directly between two players.
    pub fn block(&mut self, one: Player, other: Player) {
        self.blocked.push([one, other].map(|player| self.devices[player.0].host.index()));
    }

    /// Ends every [partition](Self::partition) and [block](Self::block).
    pub fn heal(&mut self) {
        self.sides.clear();
        self.blocked.clear();
    }
}
