//! Keeps the sender's folders off pages and charts, which go to others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The user's folders, such as `/home/ann/games`, which are cut from paths on pages and charts, as those get shared.
#[derive(Clone, Default)]
pub(super) struct PrivateFolders(BTreeSet<PathBuf>);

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
        Self(folders.filter(|folder| folder.parent().is_some()).collect())
    }

    pub fn removed_from(&self, text: &str) -> String {
        // A folder sorts before those within it.
        let folders = self.0.iter().rev().map(|folder| folder.join(""));
        folders.fold(text.to_owned(), |text, folder| text.replace(&*folder.to_string_lossy(), ""))
    }

    /// One piece of text as HTML, without the folders.
    pub fn html(&self, text: &str) -> String {
        minijinja::HtmlEscape(&self.removed_from(text)).to_string()
    }
}
