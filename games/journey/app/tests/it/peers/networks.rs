//! Devices, switches and NATs made of network namespaces, which have no other route.

use std::io::Write;

use super::*;

/// A namespace with no name. It lasts until its keeper's input is closed.
struct Device(Child);

impl Device {
    fn new() -> Self {
        let mut keeper = Command::new("unshare");
        keeper.args(["--net", "cat"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut keeper = keeper.spawn().unwrap();
        // Once `cat` answers, it is inside.
        keeper.stdin.as_ref().unwrap().write_all(b"?").unwrap();
        keeper.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let device = Self(keeper);
        device.configure("ip link set lo up");
        device
    }

    fn enter(&self, program: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.arg(format!("--net=/proc/{}/ns/net", self.0.id())).arg(program);
        command
    }

    #[track_caller]
    fn configure(&self, script: &str) {
        assert!(self.enter("sh").args(["-ec", script]).status().unwrap().success(), "{script}");
    }

    fn start(&self, arguments: &str) -> Process {
        Process::spawn(self.enter(MIDLANE), arguments)
    }

    /// Gives it a bridge, at `NET.1`, for others to plug into.
    fn with_switch(self, net: &str) -> Self {
        self.configure(&format!(
            "ip link add switch type bridge; ip address add {net}.1/24 dev switch; ip link set switch up"
        ));
        self
    }

    /// A new device at `NET.NUMBER` on this one's switch, with this one as its router.
    fn plug(&self, net: &str, number: u8) -> Self {
        let device = Self::new();
        self.configure(&format!(
            "ip link add port{number} type veth peer name up0 netns {}; ip link set port{number} master switch up",
            device.0.id()
        ));
        device.configure(&format!(
            "ip address add {net}.{number}/24 dev up0; ip link set up0 up; ip route add default via {net}.1"
        ));
        device
    }

    /// A home on this internet: a NAT that lets in only answers, and one device behind it.
    fn home(&self, number: u8, masquerade: &str) -> [Self; 2] {
        let net = format!("192.168.{number}");
        let nat = self.plug(INTERNET, number).with_switch(&net);
        nat.configure(&format!(
            "echo 1 > /proc/sys/net/ipv4/ip_forward
            nft 'add table ip home
                add chain ip home out {{ type nat hook postrouting priority 100; }}
                add rule ip home out oifname up0 masquerade {masquerade}
                add chain ip home in {{ type filter hook input priority 0; }}
                add rule ip home in iifname up0 drop'"
        ));
        [nat.plug(&net, 2), nat]
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

const INTERNET: &str = "203.0.113";
const LAN: &str = "192.168.1";

/// The guest's report of a rollback match between two homes.
fn between_homes(masquerade: &str, guest_rules: &str) -> Value {
    let internet = Device::new().with_switch(INTERNET);
    let mut server = Process::serve(internet.enter(MIDLANE), &format!("--bind {INTERNET}.1"));
    let (one, other) = (internet.home(2, masquerade), internet.home(3, masquerade));
    other[1].configure(guest_rules);
    let options = "--seconds 4 --json";
    let mut host = one[0]
        .start(&format!("host --model rollback --players 2 --relay {} {options}", server.url()));
    let guest = other[0].start(&format!("{} {options}", host.invitation())).report();
    assert_played(&host.report(), "rollback");
    assert_played(&guest, "rollback");
    guest
}

#[test]
#[ignore = "needs network namespaces"]
fn peers_punch_through_nats_that_keep_their_ports() {
    assert_eq!(between_homes("", "")["direct_members"], 1);
}

#[test]
#[ignore = "needs network namespaces"]
fn peers_behind_nats_that_change_their_ports_fall_back_to_the_relay() {
    let guest = between_homes("fully-random", "");
    assert_eq!((&guest["direct_members"], &guest["carrier"]), (&0.into(), &"udp".into()));
}

#[test]
#[ignore = "needs network namespaces"]
fn a_peer_whose_network_blocks_udp_falls_back_to_a_websocket() {
    let block = "nft 'add chain ip home through { type filter hook forward priority 0; }
        add rule ip home through ip protocol udp drop'";
    let guest = between_homes("", block);
    assert_eq!((&guest["direct_members"], &guest["carrier"]), (&0.into(), &"websocket".into()));
}

/// Lists the games until one is shown from this address.
#[track_caller]
fn shown(device: &Device, ip: &str) -> Value {
    let is_from_there =
        |game: &&Value| game["address"].as_str().unwrap().starts_with(&format!("{ip}:"));
    let found = (0..30).find_map(|_| {
        let games = device.start("games --json --seconds 1.5").report();
        games.as_array().unwrap().iter().find(is_from_there).cloned()
    });
    found.expect("the game is shown")
}

#[test]
#[ignore = "needs network namespaces"]
fn a_lan_game_is_found_with_no_internet_and_still_after_its_founder_has_died() {
    let switch = Device::new().with_switch(LAN);
    let [first, second, third, fourth] = [2, 3, 4, 5].map(|number| switch.plug(LAN, number));
    let mut host = first.start("host --lan --name 悟空 --players 4 --wait-for 3 --json");
    let join = format!("{} --json", host.invitation());
    let game = shown(&second, &format!("{LAN}.2"));
    assert!(join.contains(game["code"].as_str().unwrap()), "{game}");
    assert_eq!([&game["name"], &game["model"]], ["悟空", "host"]);
    assert_eq!([&game["players"], &game["seats"]], [1, 4]);

    let mut successor = second.start(&join);
    successor.says("In room");
    let mut guest = third.start(&join);
    guest.says("Playing in seat");
    std::thread::sleep(std::time::Duration::from_secs(1));
    drop(host);
    assert_eq!(shown(&fourth, &format!("{LAN}.3"))["started"], true);
    assert_played(&fourth.start(&format!("{join} --seconds 2")).report(), "host");
}

#[test]
#[ignore = "needs network namespaces"]
fn a_private_game_is_shown_without_its_code_and_entered_with_it() {
    let switch = Device::new().with_switch(LAN);
    let [first, second] = [2, 3].map(|number| switch.plug(LAN, number));
    let mut host = first.start("host --lan --private --players 2 --json");
    let join = host.invitation();
    assert_eq!(shown(&second, &format!("{LAN}.2"))["code"], Value::Null);
    assert_played(&second.start(&format!("{join} --seconds 2 --json")).report(), "host");
}
