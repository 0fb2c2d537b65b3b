//! `replay`: describes, verifies, compares and shows recorded matches.

use std::fmt::{Display, Write};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use midlane_client::{Join, Online};
use midlane_sync::replay::{Comparison, Ending, OpenError, Replay, VerifyError, Viewer};
use midlane_world::{Game, Outcome, Seat};
use serde_json::{Value, json};

use crate::Cli;
use crate::failure::{Failure, print};

const MOST_FILE_BYTES: u64 = 1 << 30;
/// How many differing fields of a scene are listed.
const MOST_FIELDS: usize = 20;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Say what match a replay holds, and how it ends
    Info(One),
    /// Simulate a replay again, and check every tick of it
    Verify(One),
    /// Find the tick and the field at which two replays part; exit with 1 if they do
    Diff {
        a: PathBuf,
        b: PathBuf,
        /// Print one JSON value
        #[arg(long)]
        json: bool,
    },
    /// Watch a replay in a window: Space pauses, J and L seek, N and M set the speed, V changes the fog
    View { file: PathBuf },
}

#[derive(clap::Args)]
pub(crate) struct One {
    file: PathBuf,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

pub(crate) fn run<G: Game>(cli: Cli<G>, command: Command) -> Result<(), Failure> {
    match command {
        Command::Info(options) => info(&options),
        Command::Verify(options) => verify(&cli, &options),
        Command::Diff { a, b, json } => diff::<G>(&a, &b, json),
        Command::View { file } => view(cli, &file),
    }
}

fn info(One { file, json }: &One) -> Result<(), Failure> {
    let replay = open(file)?;
    let (setup, sizes) = (replay.setup(), replay.sizes());
    let picks: Vec<_> = (0..setup.seats()).map(|seat| setup.pick(Seat(seat))).collect();
    let facts = [
        ("game", json!(replay.game_name())),
        ("rules_version", json!(replay.rules_version())),
        ("engine_version", json!(replay.engine_version())),
        ("content_hash", json!(hex(replay.content_hash()))),
        ("seats", json!(setup.seats())),
        ("mode", json!(setup.mode())),
        ("picks", json!(picks)),
        ("seed", json!(setup.seed().to_string())),
        ("tick_ms", json!(setup.tick_ms())),
        ("first_tick", json!(replay.first_tick().0)),
        ("last_tick", json!(replay.last_tick().0)),
        ("seconds", json!(replay.length().as_millis() as f64 / 1000.0)),
        ("ending", json!(ending_name(replay.ending()))),
        ("winner", json!(winner(replay.ending()))),
        ("frame_bytes", json!(sizes.frames)),
        ("state_bytes", json!(sizes.state)),
        ("content_bytes", json!(sizes.content)),
        ("bytes", json!(sizes.total)),
    ];
    match json {
        true => print(Value::from_iter(facts)),
        false => print(facts.map(|(key, value)| format!("{key:15} {value}")).join("\n")),
    }
}

fn verify<G: Game>(cli: &Cli<G>, One { file, json }: &One) -> Result<(), Failure> {
    let replay = open(file)?;
    let verified = match replay.verify(&cli.game) {
        Ok(verified) => verified,
        Err(error) => {
            if *json {
                let tick = error.tick().map(|tick| tick.0);
                print(json!({ "verified": false, "tick": tick, "error": error.to_string() }))?;
            }
            let advice = matches!(error, VerifyError::OtherRules(_))
                .then_some("; `replay info` still reads it");
            return Err(Failure::run(about(file, format_args!("{error}{}", advice.unwrap_or("")))));
        }
    };
    if verified.snapshots() > 0 {
        warn(
            file,
            "it does not all follow from the match's setup: it goes on from a snapshot, which is taken on trust",
        );
    }
    if verified.has_own_content() {
        warn(
            file,
            "it was played with other content than this build's, and verified with the copy that it carries",
        );
    }
    let (ticks, hash, ending) = (verified.ticks(), hex(verified.final_hash()), replay.ending());
    match json {
        true => print(json!({
            "verified": true,
            "ticks": ticks,
            "final_hash": hash,
            "ending": ending_name(ending),
            "winner": winner(ending),
            "snapshots": verified.snapshots(),
            "own_content": verified.has_own_content(),
        })),
        false => print(format_args!("verified {ticks} ticks, to the final hash {hash}; {ending}")),
    }
}

fn diff<G: Game>(a: &Path, b: &Path, json: bool) -> Result<(), Failure> {
    let (left, right) = (open(a)?, open(b)?);
    let comparison = left.diff::<G>(&right);
    let Comparison { heads, command, hash, scene, .. } = &comparison;
    let fields = scene.iter().flat_map(|(_, fields)| fields).map(ToString::to_string);
    if json {
        let input = command.as_ref().map(|it| {
            json!({ "tick": it.tick.0, "seat": it.seat.0, "field": it.field, "a": it.left, "b": it.right })
        });
        let fields: Vec<_> = fields.take(MOST_FIELDS).collect();
        print(json!({
            "same": comparison.is_same(),
            "heads": heads,
            "input": input,
            "hash_tick": hash.map(|tick| tick.0),
            "state": scene.as_ref().map(|(tick, _)| json!({ "tick": tick.0, "fields": fields })),
        }))?;
    } else if comparison.is_same() {
        print("the replays are the same")?;
    } else {
        let mut lines = heads.clone();
        lines.extend(command.as_ref().map(|it| {
            let [field, left, right] =
                [&it.field, &it.left, &it.right].map(|text| text.escape_debug());
            format!(
                "inputs first differ at tick {}: seat {}, {field}: {left} against {right}",
                it.tick, it.seat.0
            )
        }));
        lines.extend(hash.map(|tick| format!("hashes first differ after tick {tick}")));
        if let Some((tick, all)) = scene {
            let mut text =
                format!("state first differs at tick {tick}, in {} field(s):", all.len());
            fields.take(MOST_FIELDS).for_each(|field| _ = write!(text, "\n  {field}"));
            lines.push(text);
        }
        print(lines.join("\n"))?;
    }
    match comparison.is_same() {
        true => Ok(()),
        false => Err(Failure::run(format_args!("{} and {} differ", a.display(), b.display()))),
    }
}

fn view<G: Game>(cli: Cli<G>, file: &Path) -> Result<(), Failure> {
    let window = cli.window.ok_or(Failure::call("this game has no window to show a replay in"))?;
    let replay = open(file)?;
    let join = Join::lan().replay(replay.bytes());
    Viewer::<G>::new(cli.game.clone(), replay)
        .map_err(|error| Failure::call(about(file, error)))?;
    window(Online::new(cli.game, join)).map_err(Failure::run)
}

/// Reads a replay, and warns of whatever is amiss with its file.
fn open(file: &Path) -> Result<Replay, Failure> {
    let unreadable = |cause: &dyn Display| Failure::call(about(file, cause));
    let mut source = File::open(file).map_err(|error| unreadable(&error))?;
    // A pipe has no length, so what is read is counted too.
    let (length, mut bytes) = (source.metadata().map_or(0, |about| about.len()), Vec::new());
    // The start tells a wrong file, however large, before the rest is read.
    for most in [64, MOST_FILE_BYTES] {
        source.by_ref().take(most).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
        if let Some(error @ (OpenError::NotAReplay | OpenError::Version(_))) =
            Replay::open(&bytes[..bytes.len().min(64)]).err()
        {
            return Err(unreadable(&error));
        } else if length.max(bytes.len() as u64) > MOST_FILE_BYTES {
            return Err(unreadable(&"a replay has at most 1 GiB"));
        }
    }
    let replay = Replay::open(bytes).map_err(|error| unreadable(&error))?;
    if let ending @ (Ending::Cut | Ending::Damaged) = replay.ending() {
        let (tick, time) = (replay.last_tick(), clock(replay.length()));
        warn(file, format_args!("{ending}; it plays up to tick {tick}, {time} in"));
    }
    if let trailing @ 1.. = replay.sizes().trailing {
        warn(file, format_args!("{trailing} byte(s) after the end of the replay are ignored"));
    }
    Ok(replay)
}

fn about(file: &Path, message: impl Display) -> String {
    format!("{}: {message}", file.display())
}

fn warn(file: &Path, message: impl Display) {
    eprintln!("warning: {}", about(file, message));
}

fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

fn clock(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}

fn ending_name(ending: Ending) -> &'static str {
    match ending {
        Ending::Decided(_) => "decided",
        Ending::Stopped => "stopped",
        Ending::Cut => "cut",
        _ => "damaged",
    }
}

fn winner(ending: Ending) -> Option<u8> {
    match ending {
        Ending::Decided(Outcome::Won(team)) => Some(team.0),
        _ => None,
    }
}
