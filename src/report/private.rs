//! Keeps the sender's folders, and a table's secrets, off pages and charts, which go to others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::answer::Answer;
use crate::games::campaign::secrets::{are_kept, is_secret};

/// What stands for a stable's own key.
pub(super) const WITHHELD: &str = "a secret of one stable";

/// Whether it is an answer of `run` or `compare`, which read the house rules back, for a table that hides its hands.
pub(super) fn keeps_secrets(answer: &Answer) -> bool {
    answer.house_rules.is_some() && are_kept(&answer.rules)
}

/// Whether a word of a command sets a stable's own key.
pub(super) fn is_secret_word(word: &str) -> bool {
    is_secret(setting_in(word)) && setting_in(word).contains('=')
}

/// `PATH=VALUE`, whether or not it is joined to its flag.
fn setting_in(word: &str) -> &str {
    word.strip_prefix("--").and_then(|flag| flag.split_once('=')).map_or(word, |(_, setting)| setting)
}

/// The user's folders, such as `/home/ann/games`, which are cut from paths on pages and charts, as those get shared.
#[derive(Clone, Default)]
pub(super) struct PrivateFolders {
    folders: BTreeSet<PathBuf>,
    /// The stables' own keys as findings, tables and charts may name a variant by them, the longest first.
    secrets: Vec<String>,
}

impl PrivateFolders {
    /// Those of the command and its inputs. A path within the working folder stays one that works there.
    pub fn of(command: &[String], inputs: &[PathBuf]) -> Self {
        let typed =
            command.iter().flat_map(|word| word.split('=')).map(|word| PathBuf::from(word.trim_matches(['"', '\''])));
        let here = std::env::current_dir().unwrap_or_default();
        let folder = |path: PathBuf| {
            if path.starts_with(&here) { Some(here.clone()) } else { path.parent().map(Path::to_owned) }
        };
        let folders = typed.chain(inputs.iter().cloned()).filter(|path| path.is_absolute()).filter_map(folder);
        Self { folders: folders.filter(|folder| folder.parent().is_some()).collect(), secrets: Vec::new() }
    }

    /// Also hides the secrets of an answer, if it keeps any.
    pub fn with_secrets(mut self, answer: &Answer, command: &[String]) -> Self {
        if keeps_secrets(answer) {
            let typed = command.iter().filter(|word| is_secret_word(word)).map(|word| setting_in(word));
            let paths = answer.rules.iter().map(|rule| rule.path.as_str()).filter(|path| is_secret(path));
            self.secrets = typed.chain(paths).map(str::to_owned).collect();
            self.secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        }
        self
    }

    pub fn removed_from(&self, text: &str) -> String {
        // A folder sorts before those within it.
        let folders = self.folders.iter().rev().map(|folder| folder.join(""));
        let text = self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, WITHHELD));
        folders.fold(text, |text, folder| text.replace(&*folder.to_string_lossy(), ""))
    }

    /// One piece of text as HTML, without the folders.
    pub fn html(&self, text: &str) -> String {
        minijinja::HtmlEscape(&self.removed_from(text)).to_string()
    }
}
