//! What is seldom meant in the tables of a skirmish.

use crate::error::Problem;
use crate::games::duel::slips::of_fighters;
use crate::rules::slips::house_rules_read;
use crate::rules::tree::Setting;
use crate::rules::{Patch, Rules};

pub(super) fn find(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    let read = Vec::from_iter(house_rules_read(base, patches));
    let names_foe = |setting: &Setting| setting.words().any(|word| word == "foe");
    let is_own_rule = |word: &str| {
        read.iter().any(|other| other.path.ends_with(&format!(".{word}")) && other.words().next().is_some())
    };
    let targets = read.iter().filter(|setting| setting.path.ends_with(".target") && setting.words().next().is_some());
    let blind =
        targets.filter(|target| !names_foe(target) && !target.words().any(|word| word == "usual" || is_own_rule(word)));
    let warning = |target: &&Setting| {
        let problem = Problem::new(format!("`{}` does not read `foe.`, so it tells no foe from another", target.path));
        problem.at(&target.place).help("say what he looks for in a foe, as in `foe.wounds`")
    };
    of_fighters(base, patches).into_iter().chain(blind.map(warning)).collect()
}
