//! The cases that stand in when a scenario names none: every rank, with every set of claims on the crowd.

use crate::error::Result;
use crate::rules::declaration::StandIn;
use crate::rules::tree::{Table, Value};

const CLAIMS: [Claim; 3] = [Claim::Accolade, Claim::Show, Claim::Grit];

/// A default case of an appeal for mercy, used when the scenario names none: a rank and claims, as `tiro+show+grit`.
pub(crate) struct StandardCase<'r> {
    pub rank: &'r str,
    pub claims: Vec<Claim>,
}

/// A fallen man's claim to the crowd's mercy: an accolade, wounds dealt (show), or wounds borne until senseless (grit).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Claim {
    Accolade,
    Show,
    Grit,
}

impl<'r> StandardCase<'r> {
    pub fn all(rules: &'r Table) -> impl Iterator<Item = Self> {
        let claims = |set: usize| CLAIMS.into_iter().zip([4, 2, 1]).filter(move |(_, bit)| set & bit != 0);
        let of_rank = move |rank| (0..8).map(move |set| Self { rank, claims: claims(set).map(|it| it.0).collect() });
        rules.names("rank").into_iter().flat_map(of_rank)
    }

    /// `tiro+show+grit`
    pub fn name(&self) -> String {
        self.claims.iter().fold(self.rank.to_owned(), |name, claim| format!("{name}+{}", claim.name()))
    }
}

impl Claim {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accolade => "accolade",
            Self::Show => "show",
            Self::Grit => "grit",
        }
    }

    /// The least that counts.
    fn keys(self) -> Vec<(&'static str, Value)> {
        match self {
            Self::Accolade => vec![("accolades", Value::Whole(1))],
            Self::Show => vec![("dealt", Value::Text("show_above + 1".into()))],
            Self::Grit => vec![("taken", Value::Text("grit_above + 1".into())), ("unconscious", Value::Truth(true))],
        }
    }
}

pub(super) fn stand_ins(rules: &Table) -> Result<Vec<StandIn>> {
    let stand_in = |case: StandardCase| {
        let mut keys = vec![("rank", Value::Text(case.rank.to_owned()))];
        keys.extend(case.claims.iter().flat_map(|claim| claim.keys()));
        StandIn { name: case.name(), keys }
    };
    Ok(StandardCase::all(rules).map(stand_in).collect())
}
