//! The crowd's claims that follow from other facts, as they would in a campaign.

use super::Crowd;
use crate::bind::{Binder, Scope, ScopeCase, ScopeType};
use crate::error::{Problem, Result};
use crate::games::mercy::rank::{RANK, rank_of, unranked};
use crate::names::plain;
use crate::rules::tree::{Layer, Setting, Value};

impl Crowd<'_> {
    /// Fills in `rank` from `skill`, `taken` from `wounds` and `unconscious` from `ending`, unless they were given.
    pub(super) fn imply(&mut self) -> Result<()> {
        self.imply_one("rank", "skill", |crowd, _| Some(Value::Text(crowd.rank()?.to_owned())))?;
        self.imply_one("taken", "wounds", |_, wounds| Some(wounds.value.clone()))?;
        self.imply_one("unconscious", "ending", |crowd, ending| {
            let rule = crowd.rules.setting("campaign.unconscious")?;
            let is_printed =
                rule.layer == Layer::RuleBook && crowd.stable.is_none_or(|it| it.get("unconscious").is_none());
            is_printed.then(|| Value::Truth(ending.words().eq(["knocked_out"])))
        })
    }

    /// Each claim that was filled in: `rank = veteranus`.
    pub fn implied(&self) -> Vec<String> {
        self.implied.settings().iter().map(|claim| format!("{} = {}", claim.path, spelt(&claim.value))).collect()
    }

    /// `follows` gives the claim's value, unless that depends on more than is known here.
    fn imply_one(&mut self, claim: &str, fact: &str, follows: impl Fn(&Self, &Setting) -> Option<Value>) -> Result<()> {
        let Some(source) = self.given[""].setting(fact).cloned() else { return Ok(()) };
        let said = source.place.source.text.as_str();
        match (self.given[""].setting(claim), follows(self, &source)) {
            (Some(given), Some(value)) if spelt(&given.value) != spelt(&value) => {
                let cause = format!("in a campaign, `{said}` would make his `{claim}` {}", spelt(&value));
                let help =
                    format!("leave out his `{claim}`, and it follows from his `{fact}`; or leave out his `{fact}`");
                return Err(Problem::new(cause).at(&given.place).help(help).into());
            }
            (Some(_), _) => {}
            (None, Some(value)) => {
                let setting = Setting::new(claim, value, source.place.clone(), source.key.clone(), Layer::Set);
                self.implied.entries.insert(claim.to_owned(), setting.into());
            }
            (None, None) => {
                let problem = Problem::new(format!("under these rules, `{said}` does not settle his `{claim}`"));
                return Err(problem.at(&source.place).help(format!("say how it stands: --fact {claim}=VALUE")).into());
            }
        }
        Ok(())
    }

    /// The rank of his skill, if `campaign.rank` needs no dice and no more than is given.
    fn rank(&self) -> Option<&str> {
        let mut binder = Binder::new(self.rules);
        let his = ScopeCase::new("he", [Some(&self.given[""])]);
        let man = binder.enter(Scope::new(self.rules, &[], ScopeType::Plain("mercy")).with(his));
        let own = ScopeCase::new("his stable", [Some(&self.given["stable"]), self.stable, self.rules.table("stable")]);
        let stable = binder.enter(Scope::new(self.rules, &["campaign"], ScopeType::Stable).with(own));
        binder[stable].links.push(("stable", stable));
        let mut ranked = unranked(&binder, stable);
        let read =
            self.rules.get("campaign.rank")?.layers().filter_map(|entry| entry.setting()).flat_map(|rule| rule.words());
        for fact in read.filter(|word| self.given[""].setting(word).is_some() && *word != RANK) {
            ranked.fact(fact, binder.value(man, fact));
        }
        let index = rank_of(&mut binder, ranked).1;
        let index = binder.fixed(index)?;
        binder.finish().ok()?;
        self.rules.names(RANK).get(index as usize).copied()
    }
}

fn spelt(value: &Value) -> String {
    plain(value.to_string().trim_matches(['"', '\'', '%']))
}
