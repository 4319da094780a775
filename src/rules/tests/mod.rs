//! The loader alone. What a game makes of the rules is tested with the games.

mod audit;
mod layers;
mod limits;
mod listing;
mod manual;
mod mistakes;
mod random;
mod roster;
mod schema;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::tree::{Entry, Roster, Table};
use super::{LoadedScenario, Rules, load, load_text};
use crate::error::Result;
use crate::files::{Disk, MemoryFiles};
use crate::games::RULE_BOOK;

fn with_sets(text: &str, sets: &[&str]) -> Result<LoadedScenario> {
    let sets: Vec<String> = sets.iter().map(|set| (*set).to_owned()).collect();
    load_text(&RULE_BOOK, in_memory(&[]), "test.toml", text, &sets)
}

fn loaded(text: &str) -> LoadedScenario {
    with_sets(text, &[]).unwrap_or_else(|error| panic!("{error}"))
}

fn in_memory(texts: &[(&str, &str)]) -> Arc<MemoryFiles> {
    let mut files = MemoryFiles::default();
    for (name, text) in texts {
        files.insert(name, *text);
    }
    Arc::new(files)
}

/// Loads the first.
fn from_files(files: &[(&str, &str)]) -> Result<LoadedScenario> {
    load(&RULE_BOOK, in_memory(files), Path::new(files[0].0), &[])
}

/// A campaign with some more rules, and this roster.
fn campaign(more: &str, csv: &str) -> Result<LoadedScenario> {
    from_files(&[("a.toml", &format!("kind = 'campaign'\ncampaign.roster = 'men.csv'\n{more}")), ("men.csv", csv)])
}

fn roster_of(stack: &LoadedScenario) -> &Roster {
    stack.base.setting("campaign.roster").unwrap().value.roster().unwrap()
}

fn variant(stack: &LoadedScenario, name: &str) -> Rules {
    stack.base.with(&stack.variants.iter().find(|(other, _)| other == name).unwrap().1).unwrap()
}

/// The value at a path and each `usual` beneath it, as TOML.
fn layers(rules: &Table, path: &str) -> Vec<String> {
    let entries = rules.get(path).into_iter().flat_map(Entry::layers);
    entries.map(|entry| entry.setting().map_or("a table".to_owned(), |setting| setting.value.to_string())).collect()
}

fn keys(rules: &Table, path: &str) -> String {
    rules.keys(path).collect::<Vec<_>>().join(" ")
}

/// Every value in force.
fn values(rules: &Table) -> Vec<String> {
    rules.settings().iter().map(|setting| format!("{} = {}", setting.path, setting.value)).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let Err(error) = result else { panic!("it was accepted, but should be refused with {words:?}") };
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} should be in:\n{message}");
}
