//! What a player has chosen, kept from one run to the next.

use core::fmt::Display;
use core::str::FromStr;
use std::collections::BTreeMap;

const HEADER: &str = "midlane settings 1";
/// All keys and values together may take this many bytes.
const MAX_BYTES: usize = 64 * 1024;

/// Why a setting will not outlive this run.
#[derive(Clone, Debug, thiserror::Error)]
#[error("settings cannot be saved: {0}")]
pub struct SettingsError(String);

/// A few named values: in a file of the user's natively, and in the site's storage on a page.
///
/// ```
/// let mut settings = midlane_client::Settings::in_memory(); // or `Settings::open("my-game")`
/// settings.set("volume", 0.5)?;
/// assert_eq!(settings.get("volume"), Some(0.5));
/// # Ok::<(), midlane_client::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Settings {
    values: BTreeMap<String, String>,
    /// Where they are saved, or why they must not be.
    place: Option<Result<store::Place, String>>,
}

impl Settings {
    /// Reads the settings of the game with this short name. Any that cannot be read are left as
    /// they are: the game starts with none, and [`set`](Self::set) tells why it does not save.
    pub fn open(game: &str) -> Self {
        Self::at(store::place(game))
    }

    /// Settings that are never saved: for tests.
    pub fn in_memory() -> Self {
        Self { values: BTreeMap::new(), place: None }
    }

    /// The value of `key`, if it has one of this type.
    pub fn get<T: FromStr>(&self, key: &str) -> Option<T> {
        self.values.get(key)?.parse().ok()
    }

    /// Sets a value and, if that changes it, saves all of them.
    ///
    /// # Errors
    /// If they cannot be saved, or take more than 64 KiB. The value holds for this run all the same.
    pub fn set(&mut self, key: &str, value: impl Display) -> Result<(), SettingsError> {
        let value = value.to_string();
        if self.values.insert(key.into(), value.clone()) == Some(value) {
            Ok(())
        } else {
            self.save()
        }
    }

    /// Forgets a value.
    ///
    /// # Errors
    /// As [`set`](Self::set).
    pub fn remove(&mut self, key: &str) -> Result<(), SettingsError> {
        self.values.remove(key).map_or(Ok(()), |_| self.save())
    }

    fn at(place: Result<store::Place, String>) -> Self {
        let values = place.clone().and_then(|place| {
            let text =
                store::read(&place).and_then(|text| parse(text.as_deref().unwrap_or(HEADER)));
            text.map_err(|cause| format!("{}: {cause}", place.display()))
        });
        Self { values: values.clone().unwrap_or_default(), place: Some(values.and(place)) }
    }

    fn save(&self) -> Result<(), SettingsError> {
        let Some(place) = self.place.clone().transpose().map_err(SettingsError)? else {
            return Ok(());
        };
        let line =
            |(key, value): (&String, &String)| format!("{}={}\n", escape(key), escape(value));
        let text = format!("{HEADER}\n{}", self.values.iter().map(line).collect::<String>());
        if text.len() > MAX_BYTES {
            return Err(SettingsError(format!("they take more than {MAX_BYTES} bytes")));
        }
        store::write(&place, &text)
            .map_err(|cause| SettingsError(format!("{}: {cause}", place.display())))
    }
}

/// In the order that they are put in.
const ESCAPES: [(&str, &str); 4] = [("%", "%25"), ("=", "%3D"), ("\n", "%0A"), ("\r", "%0D")];

fn escape(text: &str) -> String {
    ESCAPES.iter().fold(text.into(), |text, (plain, code)| text.replace(plain, code))
}

fn unescape(text: &str) -> String {
    ESCAPES.iter().rfold(text.into(), |text, (plain, code)| text.replace(code, plain))
}

fn parse(text: &str) -> Result<BTreeMap<String, String>, String> {
    let mut lines = text.lines();
    if lines.next().is_some_and(|first| first != HEADER) {
        return Err(format!(
            "it does not start with {HEADER:?}; a later version may have written it"
        ));
    }
    let pairs = lines.filter_map(|line| line.split_once('='));
    Ok(pairs.map(|(key, value)| (unescape(key), unescape(value))).collect())
}

#[cfg(not(target_arch = "wasm32"))]
mod store {
    use std::io::{ErrorKind, Read, Write};
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    pub(super) type Place = PathBuf;

    pub(super) fn place(game: &str) -> Result<Place, String> {
        let var = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let in_home = |path| var("HOME").map(|home| home.join(path));
        #[cfg(target_os = "android")]
        let usual = crate::android::app().and_then(|app| app.internal_data_path());
        #[cfg(not(target_os = "android"))]
        let usual = var(if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" });
        let hidden =
            if cfg!(target_vendor = "apple") { "Library/Application Support" } else { ".config" };
        let folder = var("MIDLANE_SETTINGS_DIR").or(usual).or_else(|| in_home(hidden));
        let folder = folder.ok_or("there is no home folder; set MIDLANE_SETTINGS_DIR")?;
        Ok(folder.join(game).join("settings.txt"))
    }

    pub(super) fn read(path: &Path) -> Result<Option<String>, String> {
        // Twice the bytes, for a file that an editor has saved as UTF-16.
        let (mut bytes, most) = (Vec::new(), 2 * super::MAX_BYTES + 2);
        match fs::File::open(path)
            .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
        {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.to_string()),
            Ok(length) if length > most => Err(format!("it is longer than {most} bytes")),
            Ok(_) => midlane_content::internal::decode(&bytes)
                .map(Some)
                .map_err(|error| error.to_string()),
        }
    }

    /// Written beside its place and moved in, so that a crash leaves the old or the new. It may
    /// hold an account's token, so only its owner may read it.
    pub(super) fn write(path: &Path, text: &str) -> std::io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let staged = path.with_extension(format!("{}.partial", std::process::id()));
        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options
            .write(true)
            .create(true)
            .truncate(true)
            .open(&staged)?
            .write_all(text.as_bytes())?;
        fs::rename(staged, path)
    }
}

#[cfg(target_arch = "wasm32")]
mod store {
    /// A key of the site's local storage.
    #[derive(Clone, Debug)]
    pub(super) struct Place(String);

    impl Place {
        pub(super) fn display(&self) -> &str {
            &self.0
        }
    }

    pub(super) fn place(game: &str) -> Result<Place, String> {
        Ok(Place(format!("{game}.settings")))
    }

    pub(super) fn read(key: &Place) -> Result<Option<String>, String> {
        storage()?.get_item(&key.0).map_err(|_| "the browser refuses to read it".into())
    }

    pub(super) fn write(key: &Place, text: &str) -> Result<(), String> {
        storage()?.set_item(&key.0, text).map_err(|_| "the site's storage is full".into())
    }

    fn storage() -> Result<web_sys::Storage, &'static str> {
        let storage = web_sys::window().and_then(|window| window.local_storage().ok()?);
        storage.ok_or("this browser keeps no storage for the site")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::PathBuf;

    use super::*;

    fn with_file(name: &str, test: impl FnOnce(&PathBuf, &dyn Fn() -> Settings)) {
        let folder = std::env::temp_dir().join(format!("midlane-{name}-{}", std::process::id()));
        let path = folder.join("settings.txt");
        fs::create_dir_all(&folder).unwrap();
        test(&path, &|| Settings::at(Ok(path.clone())));
        fs::remove_dir_all(folder).unwrap();
    }

    #[test]
    fn any_text_comes_back_in_the_next_run() {
        with_file("again", |_, open| {
            let name = " 悟空=%0A\r\nvolume=0 ";
            open().set("volume", 0.25).unwrap();
            open().set("a=b", name).unwrap();
            assert_eq!(
                (open().get("volume"), open().get("a=b")),
                (Some(0.25), Some(name.to_owned()))
            );
            assert_eq!(open().get::<bool>("volume"), None);
            open().remove("volume").unwrap();
            assert_eq!(open().get::<f32>("volume"), None);
        });
    }

    #[test]
    fn a_file_saved_by_notepad_reads_like_a_clean_one() {
        with_file("notepad", |path, open| {
            let text = format!("\u{feff}{HEADER}\r\nname=Li\r\n");
            fs::write(path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
                .unwrap();
            assert_eq!(open().get("name"), Some("Li".to_owned()));
        });
    }

    #[test]
    fn a_later_version_and_too_much_are_refused_and_the_file_is_kept() {
        with_file("later", |path, open| {
            open().set("name", "Li").unwrap();
            assert!(open().set("name", "x".repeat(MAX_BYTES)).is_err());
            assert_eq!(open().get("name"), Some("Li".to_owned()));

            fs::write(path, "midlane settings 2\n").unwrap();
            let mut settings = open();
            assert!(settings.set("name", "Bo").unwrap_err().to_string().contains("later version"));
            assert_eq!(settings.get("name"), Some("Bo".to_owned()));
            assert_eq!(fs::read_to_string(path).unwrap(), "midlane settings 2\n");
        });
    }
}
