//! `play`: a server with bots, and the way to it.

use std::io::IsTerminal;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use midlane_client::{Join, Online};
use midlane_content::Error;
use midlane_server::Server;
use midlane_sync::RelayOptions;
use midlane_world::{Game, Mode};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use crate::failure::{Failure, print};
use crate::{Cli, joining, serve};

/// Long enough for friends who press together to meet.
const BOTS_AFTER: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[group(id = "play")]
pub(crate) struct Options {
    /// Also play in a window, as it does anyway with no web client; closing it stops the server
    #[arg(long)]
    window: bool,
    /// Have the window skip its menu, and play this mode with bots
    #[arg(long, value_name = "NAME", requires = "window")]
    mode: Option<String>,
    #[command(flatten)]
    joining: joining::Options,
    #[command(flatten)]
    server: serve::Options,
}

pub(crate) fn run<G: Game>(mut cli: Cli<G>, options: &Options) -> Result<(), Failure> {
    if options.window && cli.window.is_none() {
        return Err(Failure::call("this game has no window; leave out --window"));
    } else if !options.window && options.joining.is_given() {
        return Err(Failure::call(
            "--link and --carrier are for --window; in a browser, add ?link=subway or ?carrier=websocket to the address",
        ));
    }
    let web_dir = options.server.web_dir.as_deref();
    let site = cli.web.site(web_dir)?;
    let has_page = site.has_page();
    // Its rooms should outlive the player who runs it.
    let relay = RelayOptions::default().arbitrates(false);
    let server = options.server.start(&cli, site, |builder| {
        builder.bots_after(BOTS_AFTER).drain(Duration::ZERO).relay_options(relay)
    })?;
    announce(&server)?;
    if !has_page {
        eprintln!("note: {}", cli.web.absence(web_dir));
    }
    if let Some(window) = cli.window.take().filter(|_| options.window || !has_page) {
        if !options.window {
            eprintln!("note: until then, play in the window that opens");
        }
        let join = options.join(&*cli.game, &server)?;
        match window(Online::new(cli.game, join)) {
            Ok(()) => return Ok(()),
            Err(error) if options.window => {
                return Err(Failure::run(format!("{error} (leave out --window)")));
            }
            Err(error) => eprintln!("warning: {error}; the server goes on without a window"),
        }
    }
    server.run_until_signal().map_err(Failure::run)
}

impl Options {
    /// How the window gets into a match.
    fn join<G: Game>(&self, game: &G, server: &Server<G>) -> Result<Join, Failure> {
        let join = self.joining.to(&server.url())?;
        let join = outside(server.address()).into_iter().fold(join, Join::gateway);
        let Some(name) = &self.mode else { return Ok(join) };
        let modes = game.modes();
        let unknown = || Error::unknown("mode", name, modes.iter().map(Mode::name));
        let mode = modes.iter().find(|mode| mode.name().eq_ignore_ascii_case(name));
        Ok(join.bots().mode(mode.ok_or_else(unknown).map_err(Failure::call)?.id()))
    }
}

fn announce<G: Game>(server: &Server<G>) -> Result<(), Failure> {
    let address = server.address();
    let others: Vec<_> = reachable_from_outside(address.ip())
        .into_iter()
        .map(|ip| format!("http://{}", SocketAddr::new(ip, address.port())))
        .collect();
    let mut text = format!("Play at {}\n", server.url());
    for url in others.iter().filter(|&url| *url != server.url()) {
        text += &format!("     or {url} from another device\n");
    }
    text += &qr_code(others.first().unwrap_or(&server.url()), std::io::stdout().is_terminal());
    if others.is_empty() {
        text += if address.ip().is_loopback() {
            "Only this machine can join. Add --lan to let a phone on your Wi-Fi in.\n"
        } else {
            "Only this machine can join: it is on no network.\n"
        };
    }
    print(text + "Bots take the empty seats. Ctrl-C stops the server.")
}

/// Where another device is likeliest to find what is bound to `address`.
pub(crate) fn outside(address: SocketAddr) -> Option<SocketAddr> {
    reachable_from_outside(address.ip()).first().map(|&ip| SocketAddr::new(ip, address.port()))
}

/// The addresses at which another device may find a server bound to `bound`, likeliest first.
fn reachable_from_outside(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return Vec::from_iter(Some(bound).filter(|ip| !ip.is_loopback()));
    }
    let mut ips: Vec<_> = if_addrs::get_if_addrs()
        .unwrap_or_default()
        .iter()
        .filter(|interface| !interface.is_loopback() && !interface.is_link_local())
        .map(if_addrs::Interface::ip)
        .filter(|ip| ip.is_ipv4() || bound.is_ipv6())
        .collect();
    // Home routers hand out 192.168; containers and VPNs tend to take 172.16 and 10.
    ips.sort_by_key(|ip| match ip {
        IpAddr::V4(ip) if ip.octets()[..2] == [192, 168] => 0,
        IpAddr::V4(ip) if ip.octets()[0] != 172 => 1,
        IpAddr::V4(_) => 2,
        IpAddr::V6(_) => 3,
    });
    ips
}

/// Blocks stand for the light modules. A terminal is told the colours, so that its theme does not
/// turn the code into a negative.
pub(crate) fn qr_code(url: &str, is_terminal: bool) -> String {
    let code =
        QrCode::with_error_correction_level(url, EcLevel::L).expect("an address fits a QR code");
    let image = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    let (white_on_black, reset) = if is_terminal { ("\x1b[97;40m", "\x1b[0m") } else { ("", "") };
    image.lines().map(|line| format!("{white_on_black}{line}{reset}\n")).collect()
}
