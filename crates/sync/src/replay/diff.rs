//! Finds where two replays part.

use midlane_world::{
    Difference, Game, Seat, Tick, World, diff,
    internal::{RowLayout, Scalar, ScalarKind},
};

use super::{
    Replay,
    coder::Decoder,
    container::{Chunk, Condition, kind},
    frames::FrameCoder,
    projector::Projector,
};

/// Where two replays first differ, in each respect. Only the ticks that both have are compared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// How their rules, content, setups and spans differ, a sentence each.
    pub heads: Vec<String>,
    /// The first command that differs.
    pub command: Option<CommandDifference>,
    /// The first tick after which their worlds have different hashes. With no command differing up
    /// to it, and the same heads, the rules are not deterministic.
    pub hash: Option<Tick>,
    /// The first scene that differs, and each field that does in it.
    pub scene: Option<(Tick, Vec<Difference>)>,
}

/// One field of a seat's command, in two replays.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandDifference {
    /// The tick of the frame.
    pub tick: Tick,
    /// Whose command it is.
    pub seat: Seat,
    /// The path within the input, as in `stick.x`.
    pub field: String,
    /// The value in the first replay.
    pub left: String,
    /// The value in the second.
    pub right: String,
}

impl Comparison {
    /// Whether no difference was found.
    pub fn is_same(&self) -> bool {
        *self == Self::default()
    }
}

impl Replay {
    /// Compares two replays without running the rules. Scenes are compared as worlds of `G`.
    pub fn diff<G: Game>(&self, other: &Self) -> Comparison {
        let mut comparison = Comparison { heads: diff_heads(self, other), ..Comparison::default() };
        let [left, right] = [self, other].map(|replay| &replay.0.head);
        if left.command == right.command && left.setup.seats() == right.setup.seats() {
            diff_frames(self, other, &mut comparison);
        }
        if left.world.slots == right.world.slots {
            comparison.scene = diff_scenes::<G>(self, other);
        }
        comparison
    }
}

fn diff_heads(left: &Replay, right: &Replay) -> Vec<String> {
    let [ours, theirs] = [left, right].map(|replay| {
        let setup = replay.setup();
        let picks: Vec<_> = (0..setup.seats()).map(|seat| setup.pick(Seat(seat))).collect();
        [
            ("game", format!("{:?}", replay.game_name())),
            ("rules version", replay.rules_version().to_string()),
            ("content", format!("{:016x}", replay.content_hash())),
            ("seats", setup.seats().to_string()),
            ("tick length", format!("{} ms", setup.tick_ms())),
            ("mode", setup.mode().to_string()),
            ("picks", format!("{picks:?}")),
            ("seed", setup.seed().to_string()),
            ("first tick", replay.first_tick().to_string()),
            ("last tick", replay.last_tick().to_string()),
            ("ending", replay.ending().to_string()),
        ]
    });
    let differing = ours.iter().zip(&theirs).filter(|(ours, theirs)| ours != theirs);
    let mut found: Vec<_> =
        differing.map(|((what, a), (_, b))| format!("{what}: {a} against {b}")).collect();
    let [ours, theirs] = [left, right].map(|replay| &replay.0.head);
    if (&ours.world.tables, &ours.command) != (&theirs.world.tables, &theirs.command) {
        found.push("their worlds or inputs have other fields or sizes".into());
    }
    let [public, other_public] = [ours, theirs].map(|head| head.setup.with_secret_seed(0));
    if public == other_public && ours.setup != theirs.setup {
        found.push("their secret seeds differ".into());
    }
    found
}

/// Each tick of the frame track that can be trusted: its time, its commands and its check.
fn frames(replay: &Replay) -> impl Iterator<Item = (u32, Vec<u8>, u16)> {
    let index = &*replay.0;
    let chunks = index.chunks.iter().filter(|chunk| chunk.kind == kind::FRAMES);
    chunks.take_while(|chunk| chunk.state != Condition::Damaged).flat_map(|chunk: &Chunk| {
        let mut frames = FrameCoder::new(&index.head.command, index.head.setup.seats());
        let mut decoder =
            Decoder::new(chunk.body(&index.file).get(size_of::<u64>()..).unwrap_or_default());
        (chunk.first + 1..=chunk.last()).map_while(move |at| {
            frames.read(&mut decoder).map(|check| (at, frames.commands.clone(), check))
        })
    })
}

fn diff_frames(left: &Replay, right: &Replay, comparison: &mut Comparison) {
    let (head, mut others) = (&left.0.head, frames(right).peekable());
    for (at, commands, check) in frames(left) {
        while others.next_if(|other| other.0 < at).is_some() {}
        let Some((_, theirs, their_check)) = others.next_if(|other| other.0 == at) else {
            continue;
        };
        if comparison.command.is_none() && commands != theirs {
            comparison.command = diff_commands(head.tick(at), &head.command, &commands, &theirs);
        }
        if comparison.hash.is_none() && check != their_check {
            comparison.hash = Some(head.tick(at));
        }
    }
}

fn diff_commands(
    tick: Tick,
    layout: &RowLayout,
    left: &[u8],
    right: &[u8],
) -> Option<CommandDifference> {
    let rows = left.chunks(layout.stride).zip(right.chunks(layout.stride));
    let (seat, (left, right)) =
        (0..).map(Seat).zip(rows).find(|(_, (left, right))| left != right)?;
    let scalar = layout.scalars.iter().find(|scalar| scalar.read(left) != scalar.read(right))?;
    let [left, right] = [left, right].map(|row| show(scalar, scalar.read(row)));
    Some(CommandDifference { tick, seat, field: scalar.path.clone(), left, right })
}

fn show(scalar: &Scalar, bits: u32) -> String {
    match &scalar.kind {
        ScalarKind::Signed => scalar.signed(bits).to_string(),
        ScalarKind::Fixed => midlane_math::Fx::from_raw(bits as i32).to_string(),
        ScalarKind::Entity => format!("{:?}", midlane_world::Entity::from_bits(bits)),
        ScalarKind::Choice(names) if (bits as usize) < names.len() => names[bits as usize].clone(),
        _ => bits.to_string(),
    }
}

fn diff_scenes<G: Game>(left: &Replay, right: &Replay) -> Option<(Tick, Vec<Difference>)> {
    let [mut ours, mut theirs] = [left, right].map(|replay| Projector::<G>::new(replay.clone()));
    let (mut at, last) = (left.0.first.max(right.0.first), left.0.last.min(right.0.last));
    while at <= last {
        ours.wind_to(at);
        theirs.wind_to(at);
        let ([(our_time, a), (next, _)], [(their_time, b), _]) = (ours.worlds()?, theirs.worlds()?);
        if our_time == their_time && a.hash() != b.hash() {
            return Some((left.0.head.tick(our_time), diff(a, b)));
        }
        let next_reel = || left.0.reels.iter().map(|reel| reel.first).find(|&first| first > at);
        at = Some(next).filter(|&next| next > at).or_else(next_reel)?;
    }
    None
}
