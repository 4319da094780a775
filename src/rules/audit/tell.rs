//! What to say of a setting that nothing read.

use super::survey::{Audit, UserSetting};
use crate::error::{Problem, nearest};
use crate::rules::declaration::Rung;
use crate::rules::remedy;
use crate::rules::shape::KeySort;
use crate::rules::twins::misspelt;

const UNREAD: &str = "no rule in play reads it";

fn read_it(key: &str) -> String {
    format!("use `{key}` in a formula or a metric, or remove it; `munus rules` lists the rule book's keys")
}

impl<'a> Audit<'a> {
    pub(super) fn mistake(&self, found: &UserSetting) -> Option<Problem> {
        let problem = self.nothing_to_remove(found).or_else(|| self.unread_counter(found));
        if let Some(problem) = problem.or_else(|| self.rule_named_as_a_trait(found)) {
            return Some(problem);
        }
        let setting = found.setting;
        if setting.was_read() || self.is_sound(found) {
            return None;
        }
        let problem = Problem::new(format!("`{}` is not in the rule book, and no rule reads it", setting.path));
        Some(problem.at(&setting.key).help(self.remedy(found)))
    }

    fn nothing_to_remove(&self, found: &UserSetting) -> Option<Problem> {
        let UserSetting { setting, table, key, .. } = *found;
        if !found.removes() || found.replaces {
            return None;
        }
        let book = self.base.book;
        let source = book.sources(table).into_iter().next().filter(|_| found.shape.keys() == Some(KeySort::Endings));
        let home = source.as_deref().unwrap_or(table);
        book.printed.table(home)?;
        if home != table && self.base.keys(home).any(|other| other == key) {
            return None;
        }
        let problem = Problem::new(format!("`[{home}]` has no `{key}` to remove")).at(&setting.key);
        Some(problem.suggest(key, self.base.keys(home).filter(|other| *other != key)))
    }

    fn unread_counter(&self, found: &UserSetting) -> Option<Problem> {
        let UserSetting { setting, table, key, .. } = *found;
        let book = self.base.book;
        let is_kept = || setting.words().any(|word| word == key) || self.dormant.contains(key);
        if !self.is_lonely(found) || (is_kept() && misspelt(key, book.keys(table)).is_none()) {
            return None;
        }
        // A counter may change a trait that munus itself reads, such as `health`.
        if book.tables().any(|table| table.rung == Rung::Typed && book.keys(table.name).contains(key)) {
            return None;
        }
        let problem = Problem::new(format!("`{}` is a new counter, and no rule reads it", setting.path));
        let near = nearest(key, book.keys(table).into_iter().chain(setting.words()).filter(|word| *word != key));
        let help = near.map_or_else(|| read_it(key), |near| format!("did you mean `{near}`?"));
        Some(problem.at(&setting.key).help(help))
    }

    /// `duel.throwing` is never played, since every fighter's skill of that name replaces it.
    fn rule_named_as_a_trait(&self, found: &UserSetting) -> Option<Problem> {
        let UserSetting { setting, key, .. } = *found;
        if !found.is_own_rule() || setting.was_read() {
            return None;
        }
        let path = self.overrider(found).filter(|path| self.base.book.printed.get(path).is_some())?;
        let cause = format!("`{}` is never played: everyone has a skill or trait of that name", setting.path);
        let help = format!("give a rule of your own another name, such as `own_{key}`; to change theirs, set `{path}`");
        Some(Problem::new(cause).at(&setting.key).help(help))
    }

    fn remedy(&self, found: &UserSetting) -> String {
        let key = found.key;
        let rows = found.shape.rows_of().into_iter().flat_map(|table| self.base.rows(table));
        let alike = self.read_keys.iter().filter(|(ladder, _)| *ladder == found.top.ladder);
        let mut own: Vec<&str> = alike.map(|(_, key)| *key).collect();
        own.sort_unstable();
        let near = nearest(key, self.base.book.keys(found.table).into_iter().chain(rows).chain(own));
        let near = near.filter(|near| near != key).map(|near| format!("did you mean `{near}`?"));
        self.rehome(found).or(near).unwrap_or_else(|| read_it(key))
    }

    fn rehome(&self, found: &UserSetting) -> Option<String> {
        remedy::rehome(self.base.book, self.base.kind, found.table, found.key)
    }

    /// A path at which a key of this name was read.
    fn read_key(&self, key: &str) -> Option<&'a str> {
        self.read_paths.iter().copied().filter(|path| path.rsplit('.').next() == Some(key)).min()
    }

    /// What has no effect, and the warning for it.
    pub(super) fn warning(&self, found: &UserSetting<'a>) -> (&'a str, Problem) {
        let UserSetting { setting, table, key, .. } = *found;
        let top = found.top.name;
        let warn = |cause: String| Problem::new(cause).at(&setting.key);
        let kind = self.base.kind;
        if !kind.plays(top) {
            let problem = warn(format!("`[{top}]` has no effect: a scenario of kind `{}` never reads it", kind.name));
            let help = self.rehome(found).filter(|_| self.read_key(key).is_some());
            return (top, problem.help(help.unwrap_or_else(|| "remove it, or change `kind`".to_owned())));
        }
        if table.contains(".effects.") && self.overrider(found).is_none() {
            let problem = warn(format!("`{table}` has no effect: nobody here has it, or its moment never comes"));
            return (table, problem.help("give it to someone who plays, or remove it"));
        }
        if let Some(group) = found.top.shape.group().filter(|group| group.catalogue)
            && let Some(name) = table.split('.').nth(1)
            && let member = &table[..top.len() + 1 + name.len()]
            && !self.read_tables.contains(member)
        {
            let problem = warn(format!("the {} `{name}` has no effect: nothing here uses it", group.noun));
            let near = nearest(name, self.base.book.printed.keys(top)).filter(|near| near != name);
            let to_use = match top {
                "decks" => format!("deal from it in an effect: then = \"card = deal({name})\""),
                _ => "give it to someone".to_owned(),
            };
            let help = near.map_or(to_use, |near| format!("did you mean `{near}`?"));
            return (member, problem.help(help));
        }
        let (why, help) = self.why_idle(found);
        (&setting.path, warn(format!("`{}` has no effect: {why}", setting.path)).help(help))
    }

    /// Why a sound setting in a table that is played has no effect, and what to try.
    fn why_idle(&self, found: &UserSetting) -> (&'static str, String) {
        let UserSetting { setting, top, table, key, .. } = *found;
        let Self { base, .. } = self;
        if self.is_lonely(found) {
            return ("no other rule reads this counter", read_it(key));
        }
        if let Some(path) = self.overrider(found) {
            return ("everyone overrides it", format!("set it where they do, as in `{path}`"));
        }
        if let Some(help) = base.book.without_counters(base.kind.name).filter(|_| found.is_counter()) {
            return (UNREAD, help.to_owned());
        }
        if top.rung == Rung::Typed && !self.read_tables.contains(top.name) {
            return ("it is only for those who have a `type`", format!("set it under `[{}]`", top.ladder));
        }
        let known = base.kind.chapters.iter().rev().find_map(|chapter| (chapter.idle)(table, key));
        let help = match (self.read_key(key), known) {
            (Some(path), _) if path == setting.path => {
                "only a variant reads it, and this command leaves the file's variants out: move that variant's lines \
                 to the tables of the base"
                    .to_owned()
            }
            (_, Some((why, help))) => return (why, help.to_owned()),
            (Some(path), _) => format!("the one that counts is `{path}`"),
            _ if top.shape.keys() == Some(KeySort::Names) => self.remedy(found),
            _ => "remove it, or name it in a formula".to_owned(),
        };
        (UNREAD, help)
    }
}
