//! What a rule of thumb says to do in one case: take one option, or roll a die for it.

use std::collections::BTreeMap;

use crate::bind::{Choice, RANDOM};
use crate::eval::exact::best::Visit;
use crate::words::{capital, spoken};

const DICE: [usize; 2] = [6, 10];
/// Of the mixes that best play itself uses, so many of the commonest are tried.
const COMMONEST: usize = 30;

/// How a player picks among the options of a choice. For one that is not allowed, he takes any other at random.
#[derive(Clone, PartialEq)]
pub(super) enum Mix {
    Only(usize),
    Random,
    /// How many faces of a die stand for each option.
    Rolled(Vec<usize>),
}

/// The mixes worth trying for some visits, the simplest first.
pub(super) fn candidates(count: usize, visits: &[&Visit]) -> Vec<Mix> {
    let mut mixes: Vec<_> = (0..count).map(Mix::Only).chain([Mix::Random]).collect();
    // A die only serves to keep a foe guessing.
    if visits.iter().all(|visit| visit.losses[0].len() == 1) {
        return mixes;
    }
    let played = |option: usize| visits.iter().map(|visit| visit.weight * visit.shares[option]).sum::<f64>();
    let mut chief: Vec<_> = (0..count).collect();
    chief.sort_by(|&a, &b| played(b).total_cmp(&played(a)));
    for die in DICE {
        let mut used = BTreeMap::new();
        for visit in visits {
            *used.entry(rounded(&visit.shares, die)).or_insert(0.0) += visit.weight;
        }
        let mut used: Vec<(Vec<usize>, f64)> = used.into_iter().collect();
        used.sort_by(|a, b| b.1.total_cmp(&a.1));
        // Every way to share the faces among the three chief options.
        let ways = (0..=die).flat_map(|a| (0..=die - a).map(move |b| [a, b, die - a - b]));
        let shared = ways.map(|way| {
            let mut faces = vec![0; count];
            for (&option, share) in chief.iter().cycle().zip(way) {
                faces[option] += share;
            }
            faces
        });
        for faces in shared.chain(used.into_iter().take(COMMONEST).map(|it| it.0)) {
            let is_plain = faces.contains(&die) || faces.iter().all(|&share| share == faces[0]);
            let mix = Mix::Rolled(faces);
            if !is_plain && !mixes.contains(&mix) {
                mixes.push(mix);
            }
        }
    }
    mixes
}

/// The faces of a die that come nearest to some shares.
fn rounded(shares: &[f64], die: usize) -> Vec<usize> {
    let mut faces = vec![0; shares.len()];
    for _ in 0..die {
        let owed = |option: usize| shares[option] * die as f64 - faces[option] as f64;
        let next = (0..shares.len()).max_by(|&a, &b| owed(a).total_cmp(&owed(b))).unwrap_or(0);
        faces[next] += 1;
    }
    faces
}

impl Mix {
    /// What it loses in a visit, against the foe's action that punishes it most.
    pub fn loss(&self, visit: &Visit) -> f64 {
        let allowed = || (0..visit.allowed.len()).filter(|&option| visit.allowed[option]);
        let against = |action: usize| {
            let any = || allowed().map(|option| visit.losses[option][action]).sum::<f64>() / allowed().count() as f64;
            let of = |option: usize| if visit.allowed[option] { visit.losses[option][action] } else { any() };
            match self {
                Self::Only(option) => of(*option),
                Self::Random => any(),
                Self::Rolled(faces) => {
                    let all: f64 = faces.iter().enumerate().map(|(option, &share)| share as f64 * of(option)).sum();
                    all / faces.iter().sum::<usize>() as f64
                }
            }
        };
        (visit.weight + visit.straying) / 2.0 * (0..visit.losses[0].len()).map(against).fold(0.0, f64::max)
    }

    pub fn formula(&self, choice: &Choice) -> String {
        let take = |option: usize| match (choice.literal(option), choice.is_limited) {
            (literal, true) => format!("if(allowed({literal}), {literal}, {RANDOM})"),
            (literal, false) => literal,
        };
        match self {
            Self::Only(option) => take(*option),
            Self::Random => RANDOM.to_owned(),
            Self::Rolled(faces) => {
                // Each die of a formula is rolled afresh, so each has only the faces that are left.
                let (mut formula, mut left) = (String::new(), 0);
                for (option, &share) in faces.iter().enumerate().rev().filter(|it| *it.1 > 0) {
                    left += share;
                    formula = match left == share {
                        true => take(option),
                        false => format!("if(1d{left} <= {share}, {}, {formula})", take(option)),
                    };
                }
                formula
            }
        }
    }

    /// As a sentence.
    pub fn words(&self, choice: &Choice) -> String {
        let name = |option: usize| spoken(&choice.options[option]);
        let told = match self {
            Self::Only(option) => format!("choose {}", name(*option)),
            Self::Random => return "Choose at random.".to_owned(),
            Self::Rolled(faces) => {
                let (mut parts, mut last) = (Vec::new(), 0);
                for (option, &share) in faces.iter().enumerate().filter(|it| *it.1 > 0) {
                    let from = if share > 1 { format!("{}–", last + 1) } else { String::new() };
                    last += share;
                    parts.push(format!("{} on {from}{last}", name(option)));
                }
                format!("roll a d{last}: {}", parts.join(", "))
            }
        };
        capital(&told) + if choice.is_limited { ", or at random if that is not allowed." } else { "." }
    }
}
