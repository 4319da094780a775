//! One man's plea to the crowd, solved outside any bout. What play would know of him is given as facts.

mod facts;
mod implied;

use std::rc::Rc;

pub(crate) use facts::Facts;
use facts::{LINKS, TOTAL, is_claim, split, words_read};
use indexmap::{IndexMap, IndexSet};

use super::play as mercy;
use crate::bind::{Binder, Scope, ScopeCase, ScopeId, ScopeType};
use crate::error::{Error, Problem, Result, nearest};
use crate::eval::exact::{Budget, Distribution, solve};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::formula::graph::NodeId;
use crate::games::duel::fighters;
use crate::play::cast::named;
use crate::rules::Rules;
use crate::rules::tree::{Entry, Setting, Table};

/// The rules that the printed `modifier` adds up.
pub(crate) const MODIFIERS: [&str; 4] = ["fame", "honour", "show", "grit"];
const COUNTERS: [&str; 3] = ["campaign.after_bout", "campaign.after_games", "auction.after_bid"];

/// What the odds of a plea for mercy are worked out from: the rules, the man's stable and the facts given about him.
pub(crate) struct Crowd<'r> {
    rules: &'r Rules,
    stable: Option<&'r Table>,
    /// The facts about the man and about each of [`LINKS`].
    given: IndexMap<&'static str, Table>,
    /// What the rules read and nobody gave, with the value that it starts at.
    pub assumed: Vec<(String, String)>,
    /// The claims that follow from his other facts. They are his alone, and no part of the card's cases.
    implied: Table,
}

/// The exact chances of one man's plea to the crowd.
pub(crate) struct Plea {
    /// The chances that he is spared (1) and that he is not (0).
    pub verdicts: Distribution,
    /// Each value of `roll`, with its chance and the chance that he is then spared. Empty if no rule reads it.
    pub faces: Vec<CrowdRoll>,
    /// Those of [`MODIFIERS`], `modifier` and `threshold` that are read; and as `rest`, what else `modifier` adds.
    pub terms: IndexMap<&'static str, Distribution>,
}

/// One value of the crowd's roll, its chance, and the chance of mercy when it shows.
pub(crate) struct CrowdRoll {
    pub value: i64,
    pub chance: f64,
    pub spared: f64,
}

impl<'r> Crowd<'r> {
    /// Refuses a fact that no rule reads, and rules that need one that was not given.
    pub fn new(rules: &'r Rules, facts: &Facts, stable: Option<&str>) -> Result<Self> {
        let find = |name: &str| {
            let unknown = || Problem::new(format!("there is no stable `{name}`")).suggest(name, rules.keys("stables"));
            rules.table("stables").and_then(|all| all.find(name)?.1.table()).ok_or_else(unknown)
        };
        let stable = stable.map(find).transpose()?;
        let given = [""].into_iter().chain(LINKS).map(|link| (link, facts.table(link))).collect();
        let mut crowd = Self { rules, stable, given, assumed: Vec::new(), implied: Facts::default().table("") };
        let (mut errors, read) = (Error::default(), words_read(&crowd.tables()));
        for (name, setting) in facts.0.iter().filter(|(name, _)| !is_claim(name) && !read.contains_key(*name)) {
            if split(name).1 != "type" && name != "skill" {
                let problem = Problem::new(format!("no rule of the crowd's reads `{name}`")).at(&setting.key);
                let open = read.keys().filter(|word| crowd.rule(word).is_none());
                let prefixed = read.keys().find(|word| split(word).1 == split(name).1);
                errors.add(match prefixed.cloned().or_else(|| nearest(name, read.keys())) {
                    Some(near) => problem.help(format!("did you mean `{near}`?")),
                    None => problem.suggest(name, open),
                });
            }
        }
        let mut missing = Vec::new();
        for (word, place) in read.iter().filter(|(word, _)| !facts.0.contains_key(*word)) {
            if word == TOTAL {
                let problem =
                    Problem::new("`total` sums over a stable's men, whom `munus mercy` does not know").at(place);
                errors.add(problem.help("put a number in its place for this once, with `--set`"));
            } else if !crowd.follows(word) {
                match crowd.start(word) {
                    Some(value) => crowd.assumed.push((word.clone(), value)),
                    None => missing.push((word, place)),
                }
            }
        }
        if let Some(&(_, place)) = missing.first().filter(|_| errors.problems.is_empty()) {
            let words: Vec<String> = missing.iter().map(|(word, _)| format!("`{word}`")).collect();
            let flags: Vec<String> = missing.iter().map(|(word, _)| format!("--fact {word}=VALUE")).collect();
            let problem = Problem::new(format!("the crowd's verdict depends on {}", words.join(" and "))).at(place);
            errors.add(problem.help(format!("say how things stand at your table: {}", flags.join(" "))));
        }
        errors.keep(crowd.imply());
        errors.or(crowd)
    }

    /// The mercy rules that his stable has for itself.
    pub fn own_rules(&self) -> Option<&'r Table> {
        self.stable?.table("mercy")
    }

    /// The tables of mercy rules, the narrowest first.
    fn tables(&self) -> Vec<&'r Table> {
        self.own_rules().into_iter().chain(self.rules.table("mercy")).collect()
    }

    /// The setting in force for one of the crowd's rules.
    pub fn rule(&self, key: &str) -> Option<&Setting> {
        let tables = [&self.implied, &self.given[""]].into_iter().chain(self.tables());
        tables.into_iter().find_map(|table| table.setting(key)).map(AsRef::as_ref)
    }

    /// Whether a word follows from the rules and the facts at hand.
    fn follows(&self, word: &str) -> bool {
        let listed = |path| self.rules.table(path).is_some_and(|all| all.get(word).is_some());
        let (link, key) = split(word);
        let typed = key == "class" && self.given[link].get("type").is_some();
        is_claim(word)
            || matches!(word, "wounds" | "won")
            || self.rule(word).is_some()
            || listed("tables")
            || listed("weapons")
            || typed
    }

    /// What a counter or a trait starts at, as it is written.
    fn start(&self, word: &str) -> Option<String> {
        let (link, key) = split(word);
        // In a campaign each man has a skill of his own.
        let own = ScopeCase::new(link, self.homes(link).into_iter().map(Some)).setting(key).filter(|_| key != "skill");
        let counter = || self.counters(link).contains(key).then(|| "0".to_owned());
        own.map(|setting| as_written(setting)).or_else(counter)
    }

    /// The tables in which a holder's traits are found, the narrowest first.
    fn homes(&self, link: &str) -> Vec<&'r Table> {
        let table = |path: &str| self.rules.table(path);
        let kind = self.given[link].setting("type").and_then(|kind| table("types")?.find(kind.text().ok()?)?.1.table());
        let own = self.stable.and_then(|stable| stable.table("gladiator")).filter(|_| link.is_empty());
        let homes = match link {
            "stable" => vec![self.stable, table("stable")],
            "arena" => vec![table("arena")],
            _ => vec![own, kind, table("gladiator"), table("fighter")],
        };
        homes.into_iter().flatten().collect()
    }

    /// The counters that a holder keeps through a campaign.
    fn counters(&self, link: &str) -> IndexSet<String> {
        let path = |table: &str| if matches!(link, "" | "foe") { table.to_owned() } else { format!("{table}.{link}") };
        let homes = [Some(&**self.rules), self.stable].into_iter().flatten();
        let tables = homes.flat_map(|home| {
            COUNTERS.map(|it| home.table(&path(it)).or(home.table(&path(it.trim_start_matches("campaign.")))))
        });
        let keys =
            tables.flatten().flat_map(|table| &table.entries).filter(|(_, entry)| Entry::setting(entry).is_some());
        keys.map(|(key, _)| key.clone()).filter(|key| !matches!(key.as_str(), "skill" | "wounds")).collect()
    }

    fn scope<'a>(&'a self, binder: &mut Binder<'a>, link: &'static str, side: usize) -> ScopeId {
        let scope_type = match link {
            "stable" => ScopeType::Stable,
            "arena" => ScopeType::Arena,
            _ => ScopeType::Fighter,
        };
        let case = ScopeCase::new(link, [&self.given[link]].into_iter().chain(self.homes(link)).map(Some));
        let mut scope = Scope::new(self.rules, &[], scope_type).with(case.clone());
        (scope.side, scope.starting) = (side, Rc::new(self.counters(link)));
        let (types, zero): (Vec<&str>, _) = (self.rules.keys("types").collect(), binder.graph.number(0));
        let kind = self.given[link].setting("type").and_then(|kind| binder.errors.keep(kind.choice("type", &types)));
        if let Some(kind) = kind {
            scope.keyed_fact("type", named(binder, "a type", zero, [types[kind]]));
            if self.given[link].get("class").is_none() {
                scope.keyed_fact("class", named(binder, "a class", zero, [fighters::class(&case).as_str()]));
            }
        }
        binder.enter(scope)
    }

    /// The plea of the man whose facts were given, or else of one of a mercy scenario's cases, with those facts.
    pub fn hear(&self, case: Option<&Table>) -> Result<Plea> {
        let mut binder = Binder::new(self.rules);
        binder.names.declare("an ending", self.rules.keys("duel.endings"));
        let own = [case.or(Some(&self.implied)), Some(&self.given[""]), self.own_rules()];
        let who = mercy::enter(&mut binder, ScopeCase::new("he", own));
        binder[who].behind = Some(self.scope(&mut binder, "", 0));
        for (link, side) in LINKS.into_iter().zip(1..) {
            let other = self.scope(&mut binder, link, side);
            binder[who].links.push((link, other));
        }
        let (wounds, won) = (binder.number(who, "taken"), binder.graph.number(0));
        for (fact, value) in [("wounds", wounds), ("won", won)] {
            if binder[who].setting(fact).is_none() {
                binder[who].keyed_fact(fact, value);
            }
        }
        let spared = binder.holds(who, "spared");
        let (terms, roll) = (terms(&mut binder, who), binder.peek(who, "roll"));
        let never = binder.graph.number(i64::MIN);
        let faces = roll
            .map(|roll| vec![roll, binder.graph.choose(spared, roll, never), binder.graph.choose(spared, never, roll)]);
        let mut plan = Plan::step(binder.take_graph([spared]), Vec::new());
        binder.finish()?;

        let budget = &mut Budget::default().advising("sample it instead, as a case of a mercy scenario");
        let mut solved = |outputs: Vec<NodeId>| {
            plan.outputs = outputs;
            solve(&plan, &[], budget).map(|solution| solution.outputs)
        };
        let verdicts = solved(vec![spared])?.swap_remove(0);
        // What only explains the verdict may fault where play would not have read it.
        let faces = faces.and_then(|faces| solved(faces).ok()).map_or(Vec::new(), |found| self::faces(&found));
        let terms = terms.into_iter().filter_map(|(name, id)| Some((name, solved(vec![id]).ok()?.swap_remove(0))));
        Ok(Plea { verdicts, faces, terms: terms.collect() })
    }
}

/// A rule's value, without the quotes that TOML needs.
pub(crate) fn as_written(setting: &Setting) -> String {
    setting.text().map_or_else(|_| setting.value.to_string(), str::to_owned)
}

fn terms(binder: &mut Binder, who: ScopeId) -> Vec<(&'static str, NodeId)> {
    let read = |word| Some((word, binder.peek(who, word)?));
    let (mut terms, totals): (Vec<_>, _) =
        (MODIFIERS.into_iter().filter_map(read).collect(), ["modifier", "threshold"].map(read));
    if let Some((_, modifier)) = totals[0] {
        let rest = terms.iter().fold(modifier, |rest, term| binder.graph.apply(Arithmetic::Subtract, rest, term.1));
        terms.push(("rest", rest));
    }
    terms.into_iter().chain(totals.into_iter().flatten()).collect()
}

/// From the distributions of the roll: as it is, where he is spared, and where he is not.
fn faces(rolls: &[Distribution]) -> Vec<CrowdRoll> {
    let face = |&(value, chance): &(i64, f64)| {
        let [spared, slain] =
            [&rolls[1], &rolls[2]].map(|part| part.binary_search_by_key(&value, |it| it.0).ok().map(|at| part[at].1));
        let spared = spared.map_or(0.0, |spared| slain.map_or(1.0, |slain| spared / (spared + slain)));
        CrowdRoll { value, chance, spared }
    };
    rolls[0].iter().map(face).collect()
}
