//! The crowd's claims that follow from other facts, as they would in a campaign.

use super::Crowd;
use crate::bind::{Binder, RANKS, Scope, ScopeCase, ScopeType};
use crate::error::{Problem, Result};
use crate::rules::names::plain;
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
                let warning = Problem::new(cause).at(&given.place);
                self.warnings.push(warning.help(format!("leave out `--{claim}`, and it follows from his `{fact}`")));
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

    /// The rank of his skill, if neither that nor the ranks' limits depend on dice or on play.
    fn rank(&self) -> Option<&'static str> {
        let mut binder = Binder::new(self.rules);
        let man = binder.enter(
            Scope::new(self.rules, &[], ScopeType::Plain("mercy")).with(ScopeCase::new("he", [Some(&self.given[""])])),
        );
        let tables = [Some(&self.given["stable"]), self.stable, self.rules.table("stable")];
        let stable = binder
            .enter(Scope::new(self.rules, &["campaign"], ScopeType::Stable).with(ScopeCase::new("his stable", tables)));
        binder[stable].links.push(("stable", stable));
        let skill = binder.constant(man, "skill", i64::MIN..=i64::MAX);
        let limits = ["spectatus_from", "veteranus_from"].map(|key| binder.constant(stable, key, i64::MIN..=i64::MAX));
        binder.finish().ok()?;
        Some(RANKS[limits.iter().rposition(|&from| skill >= from).map_or(0, |reached| reached + 1)])
    }
}

fn spelt(value: &Value) -> String {
    plain(value.to_string().trim_matches(['"', '\'', '%']))
}
