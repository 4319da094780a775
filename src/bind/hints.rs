//! What to say of a word that means nothing.

use super::frame::FormulaFrame;
use super::{BEST, Binder, RANDOM, SHARED, ScopeId, ScopeType, ValueType};
use crate::error::{Place, Problem, nearest};
use crate::formula::USUAL;
use crate::rules::declaration::Rung;
use crate::rules::tree::{Setting, Value};
use crate::words::listed;

const LINKS: [&str; 3] = ["foe", "stable", "arena"];

impl Binder<'_> {
    /// For a word of a formula.
    pub(super) fn unknown_word(&self, frame: &FormulaFrame, word: &str, place: &Place) -> Problem {
        let (who, last) = self.follow(frame.who, word);
        if let Some(problem) = self.removed(who, last) {
            return problem;
        }
        if let Some(problem) = self.unknown_option(frame, word) {
            return problem.at(place);
        }
        if self.is_bare_name(frame, word) {
            return self.unknown_name(word, ValueType::Any).at(place);
        }
        self.unknown_kit(frame, word).unwrap_or_else(|| self.unknown(who, last)).at(place).in_rule(&frame.rule)
    }

    /// For a name in quotes, where one of the sort `like` is expected.
    pub(super) fn unknown_quoted(&self, name: &str, like: ValueType, place: &Place) -> Problem {
        self.dropped_name(name).unwrap_or_else(|| self.unknown_name(name, like).at(place))
    }

    /// What to say of a word that means nothing, if it is the whole of a policy.
    fn unknown_option(&self, frame: &FormulaFrame, word: &str) -> Option<Problem> {
        let choice = &self[frame.who].choice(&frame.word)?.choice;
        self.rules.setting(&frame.rule).filter(|policy| policy.words().eq([word]))?;
        let known = choice.options.iter().map(String::as_str).chain([RANDOM, BEST]);
        Some(Problem::new(format!("the choice `{}` has no option `{word}`", choice.name)).suggest(word, known))
    }

    fn unknown_name(&self, name: &str, like: ValueType) -> Problem {
        let problem = Problem::new(format!("there is no name '{name}'"));
        let known = self.names.like(like);
        if matches!(like, ValueType::Name(_)) {
            return problem.suggest(name, known);
        }
        let slip = nearest(name, known).map(|near| format!("\nor did you mean '{near}'?")).unwrap_or_default();
        problem.help(format!("to have names of your own, list them under `[names]`: state = [\"{name}\", …]{slip}"))
    }

    /// The mistake is in a list of the rule book's, if a scenario has taken out of it a name that a printed rule uses.
    fn dropped_name(&self, name: &str) -> Option<Problem> {
        let printed = &self.rules.book.printed;
        let key = printed.keys("names").find(|key| printed.names(key).contains(&name))?;
        let (list, kept) = (self.rules.setting(&format!("names.{key}"))?, self.rules.names(key));
        let dropped: Vec<_> = printed.names(key).into_iter().filter(|name| !kept.contains(name)).collect();
        let uses = |rule: &Setting| dropped.iter().any(|name| rule.value.to_string().contains(&format!("'{name}'")));
        let is_played = |rule: &Setting| self.rules.kind.plays(rule.path.split('.').next().unwrap_or_default());
        let rules = printed.settings().into_iter().filter(|rule| uses(rule) && is_played(rule));
        let rules: Vec<_> = rules.map(|rule| format!("`{}`", rule.path)).collect();
        let problem = list.problem("leaves out a name that a rule in play still uses");
        Some(problem.help(format!("keep {}, or replace {} too", listed(&dropped), listed(&rules))))
    }

    /// Whether a word is the whole of its setting, and some formula quotes it as a name.
    fn is_bare_name(&self, frame: &FormulaFrame, word: &str) -> bool {
        let quoted = format!("'{word}'");
        let quotes = |setting: &Setting| matches!(&setting.value, Value::Text(text) if text.contains(&quoted));
        let is_whole = self.rules.setting(&frame.rule).is_some_and(|setting| setting.words().eq([word]));
        is_whole && self.rules.settings().into_iter().any(|setting| quotes(setting))
    }

    /// What serves him in place of a counter, if his kind of scenario keeps none.
    pub(super) fn without_counters(&self, who: ScopeId) -> Option<&'static str> {
        self.rules.book.without_counters(&self[who].played.first()?.path)
    }

    /// Whether some table sets a word as a counter.
    fn is_counter(&self, word: &str) -> bool {
        let ending = format!(".next.{word}");
        self.rules.settings().iter().any(|setting| setting.path.ends_with(&ending))
    }

    /// The mistake is then where it was removed, and not in each rule that reads it.
    fn removed(&self, who: ScopeId, word: &str) -> Option<Problem> {
        let listed = [self[who].catalogue(), "tables"].map(|path| self.rules.setting(&format!("{path}.{word}")));
        let setting = listed.into_iter().flatten().find(|setting| setting.is_false())?;
        let problem = setting.problem("is removed, but a rule in play still reads it");
        Some(problem.help(format!("keep it, or replace each rule that names `{word}`")))
    }

    /// In the value of `weapon`, `arms` or `armour`, a word is most likely meant for a piece of kit.
    fn unknown_kit(&self, frame: &FormulaFrame, word: &str) -> Option<Problem> {
        let (noun, path) = match frame.rule.rsplit('.').next()? {
            "weapon" => ("weapon", "weapons"),
            "arms" => ("kind of arms", "arms"),
            "armour" => ("piece", "pieces"),
            "type" if frame.rule.contains(".arrivals.") => ("type", "types"),
            _ => return None,
        };
        let listed: Vec<&str> = self.rules.keys(path).collect();
        if listed.contains(&word) {
            let problem = Problem::new(format!("`{word}` is a {noun}, which a formula cannot read"));
            return Some(problem.help(format!("name pieces in a list: [\"{word}\", …]")));
        }
        let is_trait = nearest(word, &listed).is_none() && nearest(word, self.known_words(frame.who)).is_some();
        let problem = Problem::new(format!("there is no {noun}, rule or trait `{word}`")).suggest(word, listed);
        (!is_trait && !word.contains('.')).then_some(problem)
    }

    pub(super) fn unknown(&self, who: ScopeId, word: &str) -> Problem {
        if let Some((link, _)) = word.split_once('.') {
            return self.unknown_path(who, link, word);
        }
        let of_peers = self.rules.book.tables().filter(|table| matches!(table.rung, Rung::Member | Rung::Type));
        let of_peers = of_peers.filter(|table| table.ladder != ScopeType::Stable.table());
        let mut peers = of_peers.flat_map(|group| self.rules.members(group.name));
        if peers.any(|(_, table)| table.setting(word).is_some_and(|_| !table.entries[word].is_printed()))
            && let Some(tier) = self[who].tiers.first().filter(|tier| tier.selector.is_none())
        {
            return self.lacking(who, &tier.cases[0].name, word);
        }
        Problem::new(format!("no rule, trait or fact here is called `{word}`")).help(self.remedy(who, word))
    }

    fn sharing(&self, who: ScopeId, word: &str) -> String {
        match self[who].link("stable") {
            Some(_) => format!("to share it between tables, put it under `[stable]` and write `stable.{word}`"),
            None => format!("to share it between tables, make it a trait under `[{}]`", self[who].scope_type.table()),
        }
    }

    fn unknown_path(&self, who: ScopeId, link: &str, word: &str) -> Problem {
        let last = word.rsplit('.').next().unwrap_or(word);
        if let Some(problem) = self.unknown_of_step(who, link, word) {
            problem
        } else if link == "foe"
            && self[who].cast.or(self[who].company).is_some_and(|view| view.groups.contains(&"foes"))
        {
            Problem::new(format!("there is no `foe` here, so `{word}` means nothing"))
                .help(format!("he faces nobody at this point; look across his foes, as in `highest(foes, {last})`"))
        } else if LINKS.contains(&link) {
            Problem::new(format!("there is no `{link}` here, so `{word}` means nothing"))
                .help("`foe.` is for fights and what follows them; `stable.` and `arena.` are for a campaign")
        } else if self.rules.get(word).is_some() {
            Problem::new(format!("`{word}` is out of reach: a formula reads only the table being played"))
                .help(format!("write `{last}` if it is his own or this table's; {}", self.sharing(who, last)))
        } else {
            let near = nearest(link, LINKS).map(|near| format!("did you mean `{near}`?"));
            let plain = || format!("write `{last}` for his own, or lead it with `foe.`, `stable.` or `arena.`");
            Problem::new(format!("`{link}.` leads to nobody")).help(near.unwrap_or_else(plain))
        }
    }

    /// What to say of a word that `my.`, `next.`, `skips.` or `shared.` leads, and that means nothing.
    fn unknown_of_step(&self, who: ScopeId, lead: &str, word: &str) -> Option<Problem> {
        let key = word.strip_prefix(lead)?.strip_prefix('.')?;
        let played = self[who].played.last().map_or("duel", |table| &table.path);
        Some(match lead {
            "my" => Problem::new(format!("`{word}` stands outside a look across a group")).help(format!(
                "write `{key}` for his own; `my.` is for the asker, as in `count(everyone, skill > my.skill)`"
            )),
            "next" => Problem::new(format!("`{word}` is no counter of the table that this rule is in"))
                .help("only the formula of a counter can read `next.`, and only that of a counter beside it"),
            "skips" => Problem::new(format!("there is no reason to skip called `{key}`"))
                .help("in a fight, give it a condition under `[duel.skips]` or `[battle.skips]`")
                .suggest(key, self[who].skips.iter()),
            SHARED => {
                let problem = Problem::new(format!("there is no shared value `{key}` here"));
                let Some(table) = self[who].link(SHARED).map(|shared| self[shared].scope_type.table()) else {
                    let help = format!("`[{played}]` has none; `[duel]`, `[battle]`, `[contest]` and `[morituri]` do");
                    return Some(problem.help(help));
                };
                problem.help(format!("give it a value under `[{table}]`")).suggest(key, self.rules.keys(table))
            }
            _ => return None,
        })
    }

    fn remedy(&self, who: ScopeId, word: &str) -> String {
        let scope = &self[who];
        let mut links = scope.links.iter().filter(|link| link.0 != "foe");
        let is_of_armies =
            |table: &str| self.rules.book.top(table).is_some_and(|top| top.ladder == ScopeType::Army.table());
        let is_near = |table: &&String| is_of_armies(table) == (scope.scope_type == ScopeType::Army);
        let mut tables = self.rules.entries.keys().filter(is_near);
        let facts = scope.facts.keys().take(24).map(String::as_str).collect::<Vec<_>>().join(", ");
        let near = nearest(word, self.known_words(who)).filter(|near| near != word);
        match word.to_lowercase().as_str() {
            USUAL if word == USUAL => {
                "`usual` stands for what a key would otherwise be, so it has no meaning here".to_owned()
            }
            "yes" | "no" | "on" | "off" => "write true or false, without quotes".to_owned(),
            _ if let Some(help) = self.without_counters(who).filter(|_| self.is_counter(word)) => help.to_owned(),
            _ if let Some((link, _)) = links.find(|link| self.known_words(link.1).contains(&word)) => {
                format!("did you mean `{link}.{word}`?")
            }
            _ if self.names.number(word) != 0 => format!("a name takes single quotes: '{word}'"),
            _ if scope.scope_type == ScopeType::Stable && near.is_none() => format!(
                "this rule is worked out for a stable: sum what its men have with `total({word})`, keep \
                 `stable.{word}` in an `after_` table, or give it a value under `[stable]`"
            ),
            _ if scope.scope_type == ScopeType::Arena && near.is_none() => format!(
                "this rule is worked out for the arena: keep `arena.{word}` in an `after_` table, or give it a value \
                 under `[arena]`"
            ),
            _ if let Some(table) = tables.find(|table| self.rules.setting(&format!("{table}.{word}")).is_some()) => {
                let share = self.sharing(who, word);
                format!("`[{table}]` has it, but a formula reads only the table being played; {share}")
            }
            _ if let Some(near) = near => format!("did you mean `{near}`?"),
            _ if facts.is_empty() => format!("give it a value under `[{}]`", scope.scope_type.table()),
            _ => format!("give it a value under `[{}]`; the facts at this point are {facts}", scope.scope_type.table()),
        }
    }

    /// That `name` lacks a trait that others have.
    pub(super) fn lacking(&self, who: ScopeId, name: &str, word: &str) -> Problem {
        let place = self.underway.values().rev().flatten().next().cloned();
        let cause = format!("`{name}` has no trait `{word}`, though a rule reads it");
        let problem = Problem { place, ..Problem::new(cause) };
        problem.help(format!("give everyone a default under `[{}]`: {word} = 0", self[who].scope_type.table()))
    }

    /// Every word that he could read.
    fn known_words(&self, who: ScopeId) -> Vec<&str> {
        let scopes =
            std::iter::successors(Some(&self[who]), |scope| scope.within.or(scope.behind).map(|behind| &self[behind]));
        let own =
            scopes.flat_map(|scope| scope.facts.keys().chain(scope.tables().flat_map(|table| table.entries.keys())));
        let listed = [self[who].catalogue(), "tables"].into_iter().flat_map(|path| self.rules.keys(path));
        let offers = self[who].offers.iter().map(|offer| offer.0);
        own.map(String::as_str)
            .chain(offers)
            .chain(listed)
            .chain(self[who].kit_keys(self.rules))
            .chain([USUAL])
            .collect()
    }
}
