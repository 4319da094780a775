//! What the page of `run` or `compare` leaves out, when it is made from the roster of a table that hides its hands.

use std::collections::HashSet;

use crate::answer::{Answer, Text};
use crate::games::campaign::secrets::is_secret;
use crate::report::private::{WITHHELD, is_secret_word, keeps_secrets};
use crate::words::{counted, spoken};

/// The answer and the command without any stable's own keys. None if there is nothing to keep from players.
pub(super) fn from_players(answer: &Answer, command: &[String]) -> Option<(Answer, Vec<String>)> {
    if !keeps_secrets(answer) {
        return None;
    }
    let mut shown = answer.clone();
    let (secret, open) = std::mem::take(&mut shown.rules).into_iter().partition::<Vec<_>, _>(|it| is_secret(&it.path));
    shown.rules = open;
    // A finding that a rule never happened names it in backticks.
    let told = answer.house_rules.iter().flatten().map(|rule| &rule.path).filter(|path| is_secret(path));
    let names: Vec<String> = told.map(|path| format!("`{path}`")).collect();
    shown.findings.retain(|finding| !names.iter().any(|name| finding.to_string().contains(name)));
    // The count of a stable's own effect bears its name.
    let effects = secret.iter().filter_map(|rule| rule.path.split_once(".effects.")?.1.split('.').next());
    for effect in effects.collect::<HashSet<_>>() {
        let (metric, label) = (format!("fired.{effect}"), format!("that {} happens", spoken(effect)));
        let names_it = |text: &Text| text.to_string() == metric || text.to_string().contains(&label);
        shown.findings.retain(|finding| !names_it(finding));
        shown.charts.retain(|chart| !format!("{} {}", chart.title, chart.measure).contains(&label));
        for table in &mut shown.tables {
            table.rows.retain(|row| !row.iter().any(names_it));
        }
    }
    // How often a stable takes each option is its policy.
    for table in &mut shown.tables {
        table.rows.retain(|row| !row.iter().any(|cell| cell.to_string().starts_with("chosen.")));
    }
    // A rule's words name those that read or change it.
    let keys: HashSet<&str> = secret.iter().flat_map(|rule| rule.path.split('.').skip(2)).collect();
    for rule in shown.house_rules.iter_mut().flatten() {
        if rule.words.split('`').skip(1).step_by(2).flat_map(|name| name.split('.')).any(|key| keys.contains(key)) {
            rule.words = rule.alone.clone();
        }
    }
    if !secret.is_empty() {
        shown.notes.push("The stables' own keys are left off this page, as `campaign.secrets` asks.".to_owned());
    }
    // A warning may quote any key, or any cell of the roster.
    if let warnings @ 1.. = std::mem::take(&mut shown.warnings).len() {
        let count = counted(warnings as i64, "warning");
        shown.findings.push(format!("These figures came with {count}, which only the game master sees.").into());
    }
    let word = |word: &String| if is_secret_word(word) { WITHHELD.to_owned() } else { word.clone() };
    Some((shown, command.iter().map(word).collect()))
}
