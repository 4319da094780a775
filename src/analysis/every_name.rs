//! The names that a key can take, which a `*` stands for among the values of `--vary`.

use std::sync::Arc;

use crate::error::{Place, Problem, Result, nearest};
use crate::formula::graph::deep;
use crate::formula::{Expr, Form, Function, parse};
use crate::names::{plain, position};
use crate::rules::options::options_of;
use crate::rules::tree::{Setting, Value};
use crate::rules::{Assignment, Literal, Rules};
use crate::run::runner::Observer;
use crate::run::scenario::{Scenario, Variant};

pub(super) const EVERY_NAME: &str = "*";
/// What a key may hold in place of a type or a profession, to name none in particular.
const NO_NAMES: [&str; 3] = ["none", "random", "preferred"];

/// A search for the names that some keys of a scenario can take.
pub(super) struct NameSearch<'a> {
    pub scenario: &'a Scenario,
    pub paths: &'a [String],
    /// The argument that asks for them.
    pub place: &'a Place,
}

impl NameSearch<'_> {
    /// Each name, spelt so that the keys take it. Those that the other rules forbid are left out with a warning.
    pub fn values(&self, observer: &dyn Observer) -> Result<Vec<Literal>> {
        let names = self.names()?;
        let (mut taken, mut refused) = (Vec::new(), Vec::new());
        for name in &names {
            // A bare word that is also a rule or a fact would be read as that.
            let (bare, quoted) = (Literal::parse(name), Literal::from(toml::Value::from(format!("'{name}'"))));
            match self.build(&bare) {
                Ok(()) => taken.push(bare),
                Err(_) if self.build(&quoted).is_ok() => taken.push(quoted),
                Err(error) => refused.extend(error.problems.into_iter().next().map(|problem| (name, problem))),
            }
        }
        if taken.is_empty() {
            // The mistake lies elsewhere, and is told when the variants are checked.
            return Ok(names.iter().map(|name| Literal::parse(name)).collect());
        }
        for (name, problem) in refused {
            let warning = Problem::new(format!("`*` leaves out `{name}`: {}", problem.cause)).at(self.place);
            observer.warn(&warning.help("mend that to try it too, or list the names that you want"));
        }
        Ok(taken)
    }

    fn variant(&self, value: &Literal) -> Result<Variant> {
        let sets: Vec<_> = self.paths.iter().map(|path| Assignment::new(path, value.clone())).collect();
        Variant::setting(self.scenario.files(), &self.place.source.name, &sets)
    }

    fn build(&self, value: &Literal) -> Result<()> {
        self.scenario.build(&self.variant(value)?).map(drop)
    }

    fn names(&self) -> Result<Vec<String>> {
        // A game that is given no name that it knows says which it would take.
        let probe = self.variant(&Literal::parse(EVERY_NAME))?;
        let rules = &self.scenario.loaded.base;
        let _ = (self.scenario.kind.build)(&rules.with(&probe.patch)?);
        let mut first: Option<(&str, Vec<String>)> = None;
        for setting in probe.patch.settings() {
            let names = names_of(rules, setting);
            if names.is_empty() {
                self.scenario.build(&Variant::base())?;
                return Err(takes_no_names(rules, &setting.path).at(self.place).into());
            }
            let (path, theirs) = first.get_or_insert_with(|| (&setting.path, names.clone()));
            if *theirs != names {
                let problem = Problem::new(format!("`{path}` and `{}` take different names", setting.path));
                return Err(problem.at(self.place).help("give each a `--vary` of its own").into());
            }
        }
        Ok(first.map(|(_, names)| names).unwrap_or_default())
    }
}

/// `setting` is one that a game was built with.
fn names_of(rules: &Rules, setting: &Setting) -> Vec<String> {
    let (table, key) = setting.path.rsplit_once('.').unwrap_or_default();
    let members = |catalogue| rules.members(catalogue).map(|(name, _)| name).collect();
    let names: Vec<&str> = match (key, setting.offered()) {
        ("weapon", _) => members("weapons"),
        ("arms", _) => rules.keys("arms").collect(),
        ("type", _) => members("types"),
        // A game would take any trait for a skill.
        ("uses" | "skill", Some(_)) => rules.book.alike("fighter", "melee"),
        (_, Some(offered)) => {
            let is_listed = |name: &String| ["types", "professions"].iter().any(|it| members(it).contains(&&**name));
            let is_of_catalogue = offered.iter().any(is_listed);
            offered.iter().map(String::as_str).filter(|name| !(is_of_catalogue && NO_NAMES.contains(name))).collect()
        }
        _ if let Some(options) = options(rules, key) => return options,
        _ if table == "names" => Vec::new(),
        _ => listed_with(rules, &setting.path, key),
    };
    names.into_iter().map(str::to_owned).collect()
}

/// Those of the scenario's choice of this name. The rule book's choices only list what a search tries.
fn options(rules: &Rules, key: &str) -> Option<Vec<String>> {
    let mut choices = rules.kind.tables().filter_map(|table| rules.get(&format!("{}.choices.{key}", table.name)));
    let choice = choices.find(|choice| !choice.is_printed())?.table()?;
    let spelt = |option: &Arc<Setting>| match &option.value {
        Value::Text(text) => text.trim().to_owned(),
        other => other.to_string(),
    };
    Some(options_of(choice).iter().map(spelt).collect())
}

/// The list of `[names]` that is named as the key is; or else the first list that has what the key holds now.
fn listed_with<'r>(rules: &'r Rules, path: &str, key: &str) -> Vec<&'r str> {
    let namesake = rules.names(key);
    if !namesake.is_empty() {
        return namesake;
    }
    let text = rules.lineage(path).into_iter().find_map(|value| match value {
        Value::Text(text) => Some(text),
        _ => None,
    });
    let Some(formula) = text.and_then(|text| parse(text, &rules.key).ok()) else { return Vec::new() };
    let held: Vec<String> = outcomes(&formula).into_iter().map(plain).filter(|name| name != "none").collect();
    let lists = rules.keys("names").map(|list| (None, rules.names(list)));
    let types = (None, rules.members("types").map(|(name, _)| name).collect());
    let tables = rules.members("tables").map(|(name, table)| (Some(name), rules.rows(&table.path).collect()));
    let has_all = |(table, names): &(Option<&str>, Vec<&str>)| {
        !held.is_empty() && held.iter().all(|name| *table == Some(name) || position(names.iter(), name).is_some())
    };
    lists.chain([types]).chain(tables).find(has_all).map(|(_, names)| names).unwrap_or_default()
}

/// The names and the words that a formula can come to.
fn outcomes(formula: &Expr) -> Vec<&str> {
    deep(|| match &formula.form {
        Form::Name(name) | Form::Word(name) => vec![name.as_str()],
        Form::Call(Function::If, parts) => parts[1..].iter().flat_map(outcomes).collect(),
        _ => Vec::new(),
    })
}

fn takes_no_names(rules: &Rules, path: &str) -> Problem {
    let problem = Problem::new(format!("`*` stands for every name, but `{path}` takes no names in this scenario"));
    let (table, key) = path.rsplit_once('.').unwrap_or_default();
    let beneath = rules.beneath(table).into_iter().flat_map(|table| table.entries.keys().map(String::as_str));
    let near = nearest(key, rules.keys(table).chain(beneath)).filter(|_| rules.lineage(path).is_empty());
    problem.help(match near {
        Some(near) => format!("did you mean `{near}`?"),
        None => "write a range or a list, such as 5..9 or 1d6,1d8".to_owned(),
    })
}
