//! How the rules differ from the rule book's, and whose each change is: as much as the head of a page has room for.

use indexmap::{IndexMap, IndexSet};

use super::escape::printable;
use super::values::SpokenValue;
use crate::analysis::tune::judge::TUNED;
use crate::games::RULE_BOOK;
use crate::rules::declaration::Rung;
use crate::rules::listing::{Authority, Listed};
use crate::rules::shape::Shape;
use crate::run::scenario::WITH;
use crate::words::{capital, counted, spoken};

/// With more variants, as in a sweep, the findings name them and the head leaves them out.
const MAX_VARIANTS: usize = 4;
/// On a phone, so many lines of so many letters leave the first finding on the first screen.
const LINES: usize = 16;
const LETTERS: usize = 36;
const SET: &str = "--set";

/// A list of rule changes at the head of a report, from one source: the scenario's files, `--set`, or one variant.
pub(super) struct ChangeGroup {
    pub heading: String,
    pub changes: Vec<RuleChange>,
    /// How many more there was no room for.
    more: usize,
}

/// One entry in the list of rule changes at the head of a report.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum RuleChange {
    /// The `about` text in which a file or a variant describes its own rules.
    About(String),
    /// A sentence on what becomes of one key.
    Rule(String),
}

/// Whether the command line has changed the rules that the scenario's title was written for.
pub(super) fn has_sets(rules: &[Listed]) -> bool {
    rules.iter().any(|rule| rule.set_in == SET && rule.variant.is_none())
}

pub(super) fn groups(rules: &[Listed]) -> Vec<ChangeGroup> {
    let (mut base, mut variants) = (Vec::new(), IndexMap::<&str, Vec<&Listed>>::new());
    for rule in rules.iter().filter(|rule| rule.mark == Authority::HouseRule) {
        match &rule.variant {
            Some(variant) => variants.entry(variant).or_default().push(rule),
            None => base.push(rule),
        }
    }
    let (files, sets) = of_the_base(&base);
    let of_files = if variants.is_empty() { "House rules" } else { "House rules throughout" };
    let mut groups = vec![ChangeGroup::new("Changed for these figures", sets)];
    // A sweep names its variants by their settings.
    if variants.len() <= MAX_VARIANTS && !variants.keys().any(|name| name.contains('=')) {
        groups.extend(variants.iter().map(|(name, rules)| of_a_variant(name, rules)));
    }
    groups.push(ChangeGroup::new(of_files, files));
    // No title or `about` tells of `--set`, so it has all the room that it needs. The others share the rest.
    let mut room = LINES;
    for at in 0..groups.len() {
        let others = groups[at + 1..].iter().filter(|group| !group.changes.is_empty()).count();
        let share = if at == 0 { room.saturating_sub(2 * others) } else { room / (1 + others) };
        room = room.saturating_sub(groups[at].shorten(share));
    }
    groups.rotate_right(1);
    groups.retain(|group| group.more > 0 || !group.changes.is_empty());
    groups
}

/// What the files change and what `--set` does. A file with an `about` is told by that.
fn of_the_base(rules: &[&Listed]) -> (Vec<RuleChange>, Vec<RuleChange>) {
    let file = |set_in: &str| set_in.rsplit_once(':').map(|(file, _)| file.to_owned());
    // Who takes part is no change, until another file alters him.
    let is_casting = |rule: &Listed| is_of_cast(&rule.path) && rule.base.is_none();
    let is_roster = |rule: &Listed| rule.base.is_none() && matches!(RULE_BOOK.shape(&rule.path), Shape::Roster(_));
    let cast_in = rules.iter().filter(|rule| is_casting(rule)).find_map(|rule| file(&rule.set_in));
    let (mut files, mut sets) = (IndexSet::new(), Vec::new());
    for rule in rules {
        let beneath = rule.builds_on.iter().rev().map(|line| (&line.value, &line.set_in, &line.about));
        let mut before = rule.base.as_ref().or(rule.printed.as_ref());
        for (value, set_in, about) in beneath.chain([(&rule.value, &rule.set_in, &rule.about)]) {
            let from = before.replace(value);
            match about {
                Some(about) => drop(files.insert(RuleChange::About(printable(about)))),
                None if set_in == SET => sets.push(RuleChange::of(&rule.path, from, value)),
                None if from == Some(value) || is_roster(rule) || is_casting(rule) && file(set_in) == cast_in => {}
                None => drop(files.insert(RuleChange::of(&rule.path, from, value))),
            }
        }
    }
    let mut files: Vec<RuleChange> = files.into_iter().collect();
    files.sort_by_key(|change| !matches!(change, RuleChange::About(_)));
    (files, sets)
}

fn of_a_variant(name: &str, rules: &[&Listed]) -> ChangeGroup {
    let about = rules[0].about.as_deref().map(|about| RuleChange::About(printable(about)));
    let change = |rule: &&Listed| RuleChange::of(&rule.path, rule.base.as_ref().or(rule.printed.as_ref()), &rule.value);
    ChangeGroup::new(&heading(name), about.into_iter().chain(rules.iter().map(change)).collect())
}

/// `Roll needed to be spared`, for the head of a line, a column or an axis.
pub(super) fn rule_heading(path: &str) -> String {
    let name = RULE_BOOK.spoken_name(path);
    capital(name.strip_prefix("the ").unwrap_or(&name))
}

/// What stands over the rules of one variant.
pub(super) fn heading(variant: &str) -> String {
    if variant.contains('=') {
        format!("With {variant}")
    } else if [WITH, TUNED].contains(&variant) {
        "The change".to_owned()
    } else {
        format!("The change \"{}\"", spoken(variant))
    }
}

pub(super) fn is_of_cast(path: &str) -> bool {
    RULE_BOOK.top(path).is_some_and(|top| top.rung == Rung::Member)
}

impl ChangeGroup {
    fn new(heading: &str, changes: Vec<RuleChange>) -> Self {
        Self { heading: printable(heading), changes, more: 0 }
    }

    /// Keeps the changes that fit in so many lines, and gives the lines that it then takes.
    fn shorten(&mut self, room: usize) -> usize {
        let lines = |text: &str| text.chars().count().div_ceil(LETTERS);
        let (all, mut taken, mut kept) = (self.changes.len(), lines(&self.heading), 0);
        for change in &self.changes {
            let needed = taken + lines(&change.told(str::to_owned));
            if needed + usize::from(kept + 1 < all) > room {
                break;
            }
            (taken, kept) = (needed, kept + 1);
        }
        self.changes.truncate(kept);
        self.more = all - kept;
        if all == 0 { 0 } else { taken + usize::from(self.more > 0) }
    }

    /// A sentence for the changes that are left out.
    pub fn rest(&self) -> Option<String> {
        (self.more > 0).then(|| match self.changes.is_empty() {
            true => format!("{}, not shown here.", counted(self.more as i64, "change")),
            false => format!("And {} more.", self.more),
        })
    }
}

impl RuleChange {
    fn of(path: &str, from: Option<&String>, to: &str) -> Self {
        let (what, value) = (rule_heading(path), SpokenValue::of(to));
        let now = value.shortened();
        Self::Rule(printable(&match from.map(|from| SpokenValue::of(from)) {
            _ if to.is_empty() => format!("{what}: left out."),
            None => format!("{what}: {now}."),
            Some(from) if from == value => format!("{what}: still {now}."),
            Some(from) if from.is_formula || value.is_formula => format!("{what}: now {now}."),
            Some(from) => format!("{what}: from {} to {now}.", from.shortened()),
        }))
    }

    /// As a sentence, in a format that writes `words` so.
    pub fn told(&self, words: impl Fn(&str) -> String) -> String {
        let (Self::About(sentence) | Self::Rule(sentence)) = self;
        words(sentence)
    }
}
