//! What must be the same for two builds to simulate a match alike, content apart.

use midlane_world::{Game, internal::Malformed, schema_hash};

use super::bytes::{Reader, Writer};

/// The identity of a game's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub(crate) name: String,
    pub(crate) version: u32,
    schema: u64,
}

/// How the rules that something was made under differ from this build's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OtherRules {
    /// Another [`Game::NAME`].
    #[error("it is of the game {theirs:?}, and this is {ours:?}")]
    #[allow(missing_docs, reason = "theirs is the file's, ours is this build's")]
    Game { theirs: String, ours: &'static str },
    /// Another [`Game::RULES_VERSION`].
    #[error("it was made under version {theirs} of the rules, and this build has version {ours}")]
    #[allow(missing_docs, reason = "theirs is the file's, ours is this build's")]
    Version { theirs: u32, ours: u32 },
    /// A field of the world, the input or the events differs.
    #[error("it was made by a build whose world, input or events have other fields")]
    Schema,
    /// Content with this hash, which is not at hand.
    #[error("it was made with other content, of hash {0:016x}, which is not at hand")]
    Content(u64),
}

impl Rules {
    pub(crate) fn of<G: Game>() -> Self {
        Self { name: G::NAME.into(), version: G::RULES_VERSION, schema: schema_hash::<G>() }
    }

    /// Whether these are rules of the game `G`, of any version.
    pub(crate) fn check_game<G: Game>(&self) -> Result<(), OtherRules> {
        match self.name == G::NAME {
            true => Ok(()),
            false => Err(OtherRules::Game { theirs: self.name.clone(), ours: G::NAME }),
        }
    }

    /// Whether these are the very rules of `G`.
    pub(crate) fn check<G: Game>(&self) -> Result<(), OtherRules> {
        self.check_game::<G>()?;
        if self.version != G::RULES_VERSION {
            return Err(OtherRules::Version { theirs: self.version, ours: G::RULES_VERSION });
        }
        if self.schema == schema_hash::<G>() { Ok(()) } else { Err(OtherRules::Schema) }
    }

    pub(crate) fn write(&self, out: &mut Writer) {
        out.bytes(&self.name);
        out.number(self.version.into());
        out.number(self.schema);
    }

    pub(crate) fn read(input: &mut Reader) -> Result<Self, Malformed> {
        Ok(Self { name: input.text()?, version: input.number()?, schema: input.number()? })
    }
}
