//! What to say of a setting that nothing read.

use super::{Audit, Found, covers, family, holds_counters, removes};
use crate::error::{Problem, nearest};
use crate::rules::known::{self, played};
use crate::rules::shape::Shape;
use crate::rules::{book, remedy};

const READ_IT: &str = "use `KEY` in a formula or a metric, or remove it; `munus rules` lists the rule book's keys";

impl<'a> Audit<'a> {
    pub(super) fn mistake(&self, found: &Found) -> Option<Problem> {
        let Found { setting, table, key, .. } = *found;
        if removes(found) && !found.replaces {
            let (home, general) = (known::sources(&found.general).0.first().copied(), found.general.contains('.'));
            let home = home.filter(|_| general).unwrap_or(table);
            if book::printed().table(home).is_some() && (home == table || self.base.keys(home).all(|it| it != key)) {
                let problem = Problem::new(format!("`[{home}]` has no `{key}` to remove")).at(&setting.key);
                return Some(problem.suggest(key, self.base.keys(home).filter(|other| *other != key)));
            }
        }
        let named = || setting.words().any(|word| word == key) || self.dormant.contains(key);
        if self.is_lonely(found) && !named() && !known::keys("fighter").contains(&key) {
            let problem = Problem::new(format!("`{}` is a new counter, and no rule reads it", setting.path));
            let near = nearest(key, known::keys(&found.general).into_iter().chain(setting.words()));
            let help = near.map_or_else(|| READ_IT.replace("KEY", key), |near| format!("did you mean `{near}`?"));
            return Some(problem.at(&setting.key).help(help));
        }
        if setting.was_read() || self.is_sound(found) {
            return None;
        }
        let problem = Problem::new(format!("`{}` is not in the rule book, and no rule reads it", setting.path));
        Some(problem.at(&setting.key).help(self.remedy(found)))
    }

    fn remedy(&self, found: &Found) -> String {
        let key = found.key;
        let parts = self.base.keys("tables.part").filter(|part| *part != "die" && covers(&found.general));
        let mut own: Vec<&str> =
            self.read_keys.iter().filter(|(of, _)| *of == family(found.top)).map(|(_, key)| *key).collect();
        own.sort_unstable();
        let near = nearest(key, known::keys(&found.general).into_iter().chain(parts).chain(own));
        let near = near.filter(|near| near != key).map(|near| format!("did you mean `{near}`?"));
        remedy::rehome(self.kind, found.table, key).or(near).unwrap_or_else(|| READ_IT.replace("KEY", key))
    }

    /// A path at which a key of this name was read.
    fn read_key(&self, key: &str) -> Option<&'a str> {
        self.read_paths.iter().copied().filter(|path| path.rsplit('.').next() == Some(key)).min()
    }

    /// What to set in place of a sound key that nothing read.
    fn instead(&self, found: &Found) -> String {
        match self.read_key(found.key) {
            Some(path) if path == found.setting.path => {
                "only a variant reads it, and this command leaves the file's variants out: move that variant's lines \
                 to the tables of the base"
                    .to_owned()
            }
            Some(path) => format!("the one that counts is `{path}`"),
            None if self.kind == "campaign" && found.table.ends_with(".metrics") => {
                "a campaign reports `[campaign.metrics]` and `[mercy.metrics]`".to_owned()
            }
            None if found.top == "arms" || (self.kind == "campaign" && remedy::OWN_TO_A_MAN.contains(&found.key)) => {
                self.remedy(found)
            }
            None => "remove it, or name it in a formula".to_owned(),
        }
    }

    /// What has no effect, and the warning for it.
    pub(super) fn warning(&self, found: &Found<'a>) -> (&'a str, Problem) {
        let Found { setting, top, table, key, .. } = *found;
        let warn = |cause: String| Problem::new(cause).at(&setting.key);
        if !played(self.kind, top) {
            let problem = warn(format!("`[{top}]` has no effect: a scenario of kind `{}` never reads it", self.kind));
            let help = remedy::rehome(self.kind, table, key).filter(|_| self.read_key(key).is_some());
            return (top, problem.help(help.unwrap_or_else(|| "remove it, or change `kind`".to_owned())));
        }
        if let Shape::Group(group) = Shape::Root.child(top)
            && let Some(name) = table.split('.').nth(1)
            && group.catalogue
            && !self.read_tables.contains(&table[..top.len() + 1 + name.len()])
        {
            let problem = warn(format!("the {} `{name}` has no effect: nothing here uses it", group.noun));
            let near = nearest(name, book::printed().keys(top)).filter(|near| near != name);
            let help = near.map_or_else(|| "give it to someone".to_owned(), |near| format!("did you mean `{near}`?"));
            return (&table[..top.len() + 1 + name.len()], problem.help(help));
        }
        let over = self.read_paths.iter().filter(|path| {
            path.rsplit_once('.').is_some_and(|(other, last)| last == key && known::lies_over(other, table))
        });
        let (why, help) = match over.min() {
            _ if self.is_lonely(found) => ("no other rule reads this counter", READ_IT.replace("KEY", key)),
            Some(path) if is_played_table(table) && book::printed().get(path).is_some() => (
                "everyone has a skill or trait of that name, which replaces it",
                format!("give a rule of your own another name, such as `own_{key}`; to change theirs, set `{path}`"),
            ),
            Some(path) => ("everyone overrides it", format!("set it where they do, as in `{path}`")),
            None if let Some(help) = remedy::without_counters(self.kind).filter(|_| holds_counters(table)) => {
                ("no rule in play reads it", help.to_owned())
            }
            None if top == "quick_bout" => ("bouts are duels", "set `campaign.bout = \"quick\"`".to_owned()),
            None if setting.path == "campaign.stables" => {
                ("the stables are named", "add or remove a `[stables.NAME]`".to_owned())
            }
            None if top == "gladiator" && !self.read_tables.contains(top) => {
                ("it is only for those who have a `type`", "set it under `[fighter]`".to_owned())
            }
            None => ("no rule in play reads it", self.instead(found)),
        };
        (&setting.path, warn(format!("`{}` has no effect: {why}", setting.path)).help(help))
    }
}

/// Whether a table's keys are rules, which a holder's key of the same name replaces.
fn is_played_table(table: &str) -> bool {
    matches!(table, "duel" | "battle" | "test" | "contest" | "progression" | "morituri")
}
