//! Where `serve` takes its settings from: its flags, then the environment, then a file.
//!
//! The flags are the one list of settings. `--max-rooms` is `MIDLANE_MAX_ROOMS`, and `max_rooms`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use midlane_content::Error;
use toml::{Table, Value};

use crate::failure::Failure;

const SERVE: &str = "serve";
const CONFIG: &str = "config";
const MOST_FILE_BYTES: u64 = 1 << 20;

/// Reads the process's arguments. A wrong flag or variable ends the process, as clap does.
pub(crate) fn parse(grammar: &Command) -> Result<ArgMatches, Failure> {
    let command = grammar.clone().mut_subcommand(SERVE, |serve| serve.mut_args(with_variable));
    let mut matches = command.clone().get_matches();
    if let Some((given, serve)) =
        matches.subcommand_matches(SERVE).zip(grammar.find_subcommand(SERVE))
        && let Some(path) = given.get_one::<PathBuf>(CONFIG)
    {
        let in_file = |error: Error| Failure::call(error.in_file(path.display()));
        let flags = read(path).and_then(|file| flags(serve, given, file)).map_err(in_file)?;
        let all = command.try_get_matches_from(std::env::args_os().chain(flags));
        matches = all.map_err(|error| in_file(Error::new(cause(&error))))?;
    }
    Ok(matches)
}

fn with_variable(arg: Arg) -> Arg {
    let name = format!("MIDLANE_{}", key(&arg).to_uppercase());
    // A value may be a secret.
    arg.env(&*name.leak()).hide_env_values(true)
}

fn key(arg: &Arg) -> String {
    arg.get_long().unwrap_or_default().replace('-', "_")
}

fn read(path: &Path) -> Result<Table, Error> {
    if std::fs::metadata(path).map_err(Error::new)?.len() > MOST_FILE_BYTES {
        return Err(Error::new("a config file has at most 1 MiB"));
    }
    midlane_content::read(&midlane_content::internal::decode(
        &std::fs::read(path).map_err(Error::new)?,
    )?)
}

/// The file's settings as flags, but for those that were `given` in another way.
fn flags(serve: &Command, given: &ArgMatches, file: Table) -> Result<Vec<OsString>, Error> {
    let settings: Vec<_> = serve.get_arguments().filter(|arg| key(arg) != CONFIG).collect();
    let is_given =
        |arg: &Arg| given.value_source(arg.get_id().as_str()) > Some(ValueSource::DefaultValue);
    // An address in the file would otherwise override `--lan`.
    let is_lan = given.get_flag("lan");
    let mut flags = Vec::new();
    for (name, value) in file {
        let unknown = || Error::unknown("setting", &name, settings.iter().map(|arg| key(arg)));
        let arg =
            *settings.iter().find(|arg| key(arg) == name.replace('-', "_")).ok_or_else(unknown)?;
        if is_given(arg) || is_lan && key(arg) == "bind" {
            continue;
        }
        let flag = format!("--{}", arg.get_long().unwrap_or_default());
        for value in value.as_array().cloned().unwrap_or(vec![value]) {
            flags.push(match (value, arg.get_action().takes_values()) {
                (Value::Boolean(false), false) => continue,
                (Value::Boolean(true), false) => flag.clone(),
                (_, false) => return Err(Error::new(format_args!("{name} is true or false"))),
                (Value::String(text), true) => format!("{flag}={text}"),
                (value, true) => format!("{flag}={value}"),
            });
        }
    }
    Ok(flags.into_iter().map(Into::into).collect())
}

/// Clap's message, without its advice on flags.
fn cause(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let first = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
    let valid = error.get(ContextKind::ValidValue).map(ToString::to_string);
    match valid.filter(|valid| !valid.is_empty() && error.kind() == ErrorKind::InvalidValue) {
        Some(valid) => format!("{first}; it is one of {valid}"),
        None => first.into(),
    }
}
