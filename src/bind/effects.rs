//! Finding a cast's effects among their tables, where each lies over the more general ones key by key.

use std::sync::Arc;

use indexmap::IndexSet;

use super::effect::{Effect, EffectMoment, Effects, Subjects};
use super::lint::effects::check;
use super::{Binder, Scope, ScopeCase, ScopeTier};
use crate::error::{Problem, Result, nearest};
use crate::formula::graph::NodeId;
use crate::formula::steps::StepFunction;
use crate::formula::{Group, USUAL, parse, parse_statement};
use crate::names::{plain, position};
use crate::rules::declaration::Rung;
use crate::rules::shape::{EFFECT, EFFECTS};
use crate::rules::tree::{Entry, Setting, Table, Value};

/// Each is a rule to keep in mind, and a metric.
const MAX_EFFECTS: usize = 200;
const MAX_STATEMENTS: usize = 100;

/// The tables of one effect that apply to someone, the most specific first. None apply if it is empty.
#[derive(Clone, Default)]
struct EffectTables<'r> {
    tables: Vec<&'r Table>,
    /// Whether a `false` has removed it, so that keys which only alter it have nothing to alter.
    was_removed: bool,
}

impl<'r> EffectTables<'r> {
    /// These, with those of a case over them. A `false` removes all beneath it.
    fn under(&self, case: &ScopeCase<'r>, name: &str) -> Self {
        let Self { mut tables, mut was_removed } = self.clone();
        for entry in case.tables.iter().rev().filter_map(|table| Some(table.table(EFFECTS.0)?.find(name)?.1)) {
            match entry.table() {
                Some(table) if tables.is_empty() && was_removed && table.get("at").is_none() => {}
                Some(table) => tables.insert(0, table),
                None => (tables, was_removed) = (Vec::new(), true),
            }
        }
        Self { tables, was_removed }
    }

    fn identity(&self) -> Vec<usize> {
        self.tables.iter().map(|&table| std::ptr::from_ref(table).addr()).collect()
    }

    fn setting(&self, key: &str) -> Option<&'r Arc<Setting>> {
        self.tables.iter().find_map(|table| table.setting(key))
    }
}

impl<'r> Scope<'r> {
    /// The levels of the tables that hold his effects, the most general first.
    fn tiers_of_effects(&self) -> Vec<ScopeTier<'r>> {
        if !self.effect_tiers.is_empty() {
            return self.effect_tiers.iter().rev().cloned().collect();
        }
        let played = ScopeCase { name: String::new(), tables: self.played.clone() };
        std::iter::once(played.into()).chain(self.tiers.iter().rev().cloned()).collect()
    }
}

impl<'r> Binder<'r> {
    /// The effects that any of some scopes has, at the moments of a table such as `duel`.
    pub fn find_effects(&mut self, scopes: &[Scope<'r>], table: &str) -> Effects {
        let tiers: Vec<ScopeTier> = scopes.iter().flat_map(Scope::tiers_of_effects).collect();
        let tables = tiers.iter().flat_map(|tier| tier.cases.iter()).flat_map(|case| case.tables.iter().rev());
        let mut seen = IndexSet::new();
        let entries =
            tables.filter_map(|table| table.table(EFFECTS.0)).filter(|&all| seen.insert(std::ptr::from_ref(all)));
        let entries: Vec<(&'r String, &'r Entry)> = entries.flat_map(|all| &all.entries).collect();
        let mut effects = Effects::default();
        let mut names = IndexSet::new();
        for &(name, entry) in entries.iter().filter(|(name, _)| names.insert(plain(name))) {
            if effects.names.len() == MAX_EFFECTS {
                let problem = Problem::new(format!("there are more effects than the limit of {MAX_EFFECTS}"));
                self.errors.add(problem.at(entry.key()).help("join those of one moment"));
                break;
            }
            let before = effects.all.len() + effects.former.len();
            let mut seen = IndexSet::new();
            for scope in scopes {
                for (tables, _) in self.tables_of(scope, name).into_iter().filter(|it| seen.insert(it.0.identity())) {
                    let effect = self.effect(name, &tables);
                    let effect = self.errors.keep(effect).flatten().filter(|effect| effect.at.is_of(table));
                    effects.all.extend(effect.map(Arc::new));
                }
            }
            let layers = entries.iter().filter(|other| plain(other.0) == plain(name)).flat_map(|it| it.1.layers());
            let layers: Vec<&Table> = layers.filter_map(Entry::table).collect();
            self.errors.keep(check_removal(name, entry, &layers, &entries));
            effects.former.extend(
                self.former(name, &layers, &effects)
                    .filter(|effect| effect.at.is_of(table))
                    .map(Arc::new)
                    .collect::<Vec<_>>(),
            );
            effects.names.extend((effects.all.len() + effects.former.len() > before).then(|| name.clone()));
        }
        effects.decks = self.decks_of(&effects);
        self.declare_assigned(&effects);
        self.notes.effects.extend(effects.all.iter().map(|effect| (effect.path.clone(), effect.clone())));
        effects
    }

    /// Each form that an effect may have for a scope, with the node that is 1 if he has that one.
    pub fn effects_of(
        &mut self,
        scope: &Scope<'r>,
        effects: &Effects,
        name: &str,
        at: EffectMoment,
    ) -> Vec<(Arc<Effect>, NodeId)> {
        let named: Vec<_> = effects.all.iter().filter(|effect| effect.name == name && effect.at == at).collect();
        if named.is_empty() {
            return Vec::new();
        }
        let known = |(tables, has): (EffectTables, NodeId)| {
            Some((Arc::clone(named.iter().find(|effect| effect.identity == tables.identity())?), has))
        };
        self.tables_of(scope, name).into_iter().filter_map(known).collect()
    }

    /// 1 if a scope has an effect in just this form.
    pub fn has_effect(&mut self, scope: &Scope<'r>, effects: &Effects, effect: &Arc<Effect>) -> NodeId {
        let forms = self.effects_of(scope, effects, &effect.name, effect.at);
        self.graph.any(forms.into_iter().filter(|form| Arc::ptr_eq(&form.0, effect)).map(|form| form.1))
    }

    /// Each way in which the tables of an effect may lie for a scope, with the node that is 1 if they lie so.
    fn tables_of(&mut self, scope: &Scope<'r>, name: &str) -> Vec<(EffectTables<'r>, NodeId)> {
        let mut ways = vec![(EffectTables::default(), self.graph.number(1))];
        for tier in scope.tiers_of_effects() {
            let cases = if tier.selector.is_some() { &tier.cases[..] } else { &tier.cases[tier.cases.len() - 1..] };
            let mut next: Vec<(EffectTables, NodeId)> = Vec::new();
            for (beneath, holds) in ways {
                let each: Vec<EffectTables> = cases.iter().map(|case| beneath.under(case, name)).collect();
                let mut seen = IndexSet::new();
                for tables in each.iter().filter(|tables| seen.insert(tables.identity())) {
                    let alike = each.iter().map(|other| i64::from(other.identity() == tables.identity()));
                    let alike = StepFunction::by_index(alike);
                    let holds = tier.selector.filter(|_| !alike.then.is_empty()).map_or(holds, |selector| {
                        let is_case = self.graph.lookup(selector, alike);
                        self.graph.and(holds, is_case)
                    });
                    match next.iter_mut().find(|other| other.0.identity() == tables.identity()) {
                        Some(other) => other.1 = self.graph.or(other.1, holds),
                        None => next.push((tables.clone(), holds)),
                    }
                }
            }
            ways = next;
        }
        ways.retain(|way| !way.0.tables.is_empty());
        ways
    }

    /// None for a type's effect that is meant for another kind of scenario, or after a mistake that is noted.
    fn effect(&mut self, name: &str, laid: &EffectTables<'r>) -> Result<Option<Effect>> {
        let table = laid.tables[0];
        for (key, entry) in laid.tables.iter().flat_map(|table| &table.entries) {
            if !EFFECT.fixed.contains(&key.as_str()) {
                let problem = Problem::new(format!("an effect has no key `{key}`")).at(entry.key());
                return Err(problem.suggest(key, EFFECT.fixed).into());
            }
        }
        let needed = |key: &str, example: &str| {
            let problem = Problem::new(format!("the effect `{name}` has no `{key}`")).at(&table.key);
            laid.setting(key).ok_or_else(|| problem.help(example))
        };
        let moments = self.moments(laid.tables[laid.tables.len() - 1]);
        let choices = moments.iter().map(|at| at.name()).collect::<Vec<_>>().join(", ");
        let at = needed(
            "at",
            &format!("say when it happens, as in at = \"{}\"; the moments are {choices}", moments[1].name()),
        )?;
        let Some(at) = self.moment(at, &moments)? else { return Ok(None) };
        let then = needed("then", "say what happens, as in then = \"lost += 2\"; to count it only, write then = []")?;
        let about = laid.setting("about").map(|about| about.text()).transpose()?;
        let mut when = Vec::new();
        for setting in
            laid.tables.iter().filter_map(|table| table.get("when")).flat_map(Entry::layers).filter_map(Entry::setting)
        {
            let Some(formula) = self.parse(setting) else { return Ok(None) };
            when.insert(0, (setting.clone(), (*formula).clone()));
            if !formula.walk().any(|part| part.word() == Some(USUAL)) {
                break;
            }
        }
        let mut effect = Effect {
            name: name.to_owned(),
            path: table.path.clone(),
            at,
            subjects: laid.setting("for").map_or(Ok(Subjects::Man), |it| subjects(it))?,
            statements: statements(then)?,
            is_general: self
                .rules
                .book
                .top(&table.path)
                .is_some_and(|top| matches!(top.rung, Rung::Rules | Rung::Default)),
            then: then.clone(),
            about: about.map(str::to_owned),
            when,
            identity: laid.identity(),
        };
        self.quote_endings(&mut effect);
        check(self.rules, &effect, laid.setting("for").map(|it| &it.place)).or(Some(effect))
    }

    /// The moments that an effect may have, by the most general of its tables.
    fn moments(&self, table: &Table) -> Vec<EffectMoment> {
        let top = self.rules.book.top(&table.path).filter(|top| top.rung == Rung::Rules);
        let is_played = |at: &EffectMoment| match top {
            Some(top) if self.rules.kind.plays(top.name) => at.is_of(top.name),
            _ => at.tables().iter().any(|table| self.rules.kind.plays(table)),
        };
        EffectMoment::all().filter(is_played).collect()
    }

    fn moment(&self, at: &Setting, moments: &[EffectMoment]) -> Result<Option<EffectMoment>> {
        let written = if let Value::Text(text) = &at.value {
            text.trim().trim_matches('\'').to_owned()
        } else {
            at.value.to_string()
        };
        let known = position(EffectMoment::all().map(EffectMoment::name), &written)
            .and_then(|index| EffectMoment::all().nth(index));
        let is_of_a_type =
            self.rules.book.top(&at.path).is_some_and(|top| matches!(top.rung, Rung::Type | Rung::Typed));
        let names: Vec<&str> = moments.iter().map(|at| at.name()).collect();
        let (cause, hint) = match known {
            Some(known) if moments.contains(&known) => {
                at.read();
                return Ok(Some(known));
            }
            Some(_) if is_of_a_type => return Ok(None),
            Some(known) => {
                let home = known.tables().iter().find(|table| self.rules.kind.plays(table));
                let hint = home.map(|home| match at.path.starts_with(&format!("{home}.effects.")) {
                    true => "another table has an effect of this name, so rename one of the two; or ".to_owned(),
                    false => format!("that is a moment of `[{home}.effects]`; "),
                });
                (format!("`{}` is `{written}`, which is no moment here", at.path), hint)
            }
            None => {
                let hint = nearest(&plain(&written), &names).map(|near| format!("did you mean `{near}`? Else "));
                (format!("there is no moment `{written}`, as given for `{}`", at.path), hint)
            }
        };
        let help = format!("{}choose one of: {}", hint.unwrap_or_default(), names.join(", "));
        Err(Problem::new(cause).at(&at.place).help(help).into())
    }

    /// What the tables of an effect said before a layer removed it, or replaced its `then`.
    fn former<'a>(
        &'a self,
        name: &'a str,
        layers: &'a [&Table],
        effects: &'a Effects,
    ) -> impl Iterator<Item = Effect> + 'a {
        let of_table = move |table: &&Table| {
            let at = table.setting("at").and_then(|at| self.moment(at, &self.moments(table)).ok()?);
            let subjects = table.setting("for").map_or(Some(Subjects::Man), |it| subjects(it).ok());
            let thens = table.get("then").into_iter().flat_map(Entry::layers).filter_map(Entry::setting);
            let thens = thens.filter(|then| effects.all.iter().all(|effect| !Arc::ptr_eq(&effect.then, then)));
            let former = |then: &Arc<Setting>| {
                Some(Effect {
                    name: name.to_owned(),
                    path: table.path.clone(),
                    at: at?,
                    subjects: subjects.clone()?,
                    statements: then.statements().collect(),
                    is_general: false,
                    then: then.clone(),
                    about: None,
                    when: Vec::new(),
                    identity: Vec::new(),
                })
            };
            thens.filter_map(former).collect::<Vec<_>>()
        };
        layers.iter().flat_map(of_table)
    }
}

/// Refuses a `false` for an effect that nobody has.
fn check_removal(name: &str, entry: &Entry, layers: &[&Table], all: &[(&String, &Entry)]) -> Result<(), Problem> {
    if !layers.is_empty() {
        return Ok(());
    }
    let others = all.iter().filter(|other| other.1.table().is_some()).map(|other| other.0);
    Err(Problem::new(format!("there is no effect `{name}` to remove")).at(entry.key()).suggest(name, others))
}

fn subjects(setting: &Setting) -> Result<Subjects> {
    let text = setting.text()?;
    Ok(match plain(text).as_str() {
        "man" => Subjects::Man,
        "all" | "arena" => Subjects::All,
        "stable" => Subjects::Stable,
        _ => {
            let help = "write \"man\", \"all\", or a group such as \"top(everyone, wounds)\"; in a campaign also \"stable\" or \"arena\"";
            let group = parse(text, &setting.place).ok().and_then(|formula| Group::of(&formula));
            Subjects::Members(group.ok_or_else(|| setting.problem("names nobody").help(help))?, setting.place.clone())
        }
    })
}

fn statements(then: &Arc<Setting>) -> Result<Vec<crate::formula::statement::Statement>> {
    let help = "write a statement in quotes, such as \"lost += 2\", or a list of them";
    let items = then.list().map_err(|_| then.problem("is no statement").help(help))?;
    if items.len() > MAX_STATEMENTS {
        let problem = then.problem(format!("has more statements than the limit of {MAX_STATEMENTS}"));
        return Err(problem.help("split the effect").into());
    }
    let statement = |item: &Arc<Setting>| match item.read() {
        Value::Text(text) => parse_statement(text, &item.place),
        _ => Err(item.problem("is no statement").help(help).into()),
    };
    items.iter().map(statement).collect()
}
