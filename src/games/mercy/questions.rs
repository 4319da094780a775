//! What to ask about a fallen man, so that a few short answers settle his plea.

use super::rank::RANK;
use crate::rules::Rules;
use crate::words::{capital, spoken};

/// One fact of a plea, and its answers: each a value as `--fact` takes it, and the words for it.
pub(crate) struct Question {
    pub fact: &'static str,
    pub answers: Vec<(String, String)>,
}

pub(crate) fn questions(rules: &Rules) -> Vec<Question> {
    let ranks = rules.names(RANK).into_iter().map(|rank| (rank.to_owned(), capital(&spoken(rank)))).collect();
    let either = |pair: [(&str, &str); 2]| pair.map(|(value, words)| (value.to_owned(), words.to_owned())).into();
    let accolades = match is_read_anew(rules, "accolades") {
        true => (0..=5).map(|count| (count.to_string(), count.to_string())).collect(),
        false => either([("0", "None"), ("1", "One or more")]),
    };
    vec![
        Question { fact: RANK, answers: ranks },
        Question { fact: "accolades", answers: accolades },
        Question { fact: "dealt", answers: wounds(rules, "dealt", "mercy.show_above") },
        Question { fact: "taken", answers: wounds(rules, "taken", "mercy.grit_above") },
        Question { fact: "unconscious", answers: either([("false", "No"), ("true", "Yes")]) },
    ]
}

/// Whether a house rule reads the fact, so that the printed boundary may not be the only one.
fn is_read_anew(rules: &Rules, fact: &str) -> bool {
    rules.table("mercy").is_some_and(|mercy| mercy.mentions(&[fact]))
}

/// Either side of the boundary if it alone counts, and else every tenth.
fn wounds(rules: &Rules, fact: &str, boundary: &str) -> Vec<(String, String)> {
    let most = rules.get(boundary).and_then(|entry| entry.constant().ok());
    match most.filter(|most| (0..100).contains(most) && !is_read_anew(rules, fact)) {
        Some(most) => {
            vec![(most.to_string(), format!("{most}% or less")), ((most + 1).to_string(), format!("More than {most}%"))]
        }
        None => (0..=100).step_by(10).map(|wounds| (wounds.to_string(), format!("{wounds}%"))).collect(),
    }
}
