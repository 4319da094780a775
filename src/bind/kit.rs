//! Weapons and armour, and the skill and traits that follow from them.

use std::sync::Arc;

use super::frame::FormulaFrame;
use super::layers::LowerLayers;
use super::lint::signs;
use super::query::{KeyPart, KeyQuery, LayeredValue};
use super::scope::kit_tables;
use super::{Binder, ScopeId, ScopeType, TypedNode, body_parts};
use crate::error::{Place, Problem};
use crate::formula::graph::{Node, NodeId};
use crate::formula::{Arithmetic, Expr, Form, USUAL};
use crate::rules::tree::{Entry, Setting, Table, Value};

/// Weapons may be rolled within weapons, but not without end.
const MAX_WEAPONS: usize = 1_000;
const DEFAULT_SKILL: &str = "melee";

impl<'r> Binder<'r> {
    pub(super) fn weapon(&self, word: &str) -> Option<&'r Table> {
        self.rules.table("weapons")?.find(word)?.1.table()
    }

    /// A roll of the weapon or arms that a word names. Its dice count as those of the formula that names it.
    pub(super) fn roll_weapon(&mut self, frame: &mut FormulaFrame, word: &str, place: &Place) -> Option<TypedNode> {
        let (name, entry) = self.rules.table(self[frame.who].catalogue())?.find(word)?;
        let damage = match entry.table() {
            Some(weapon) if let Some(damage) = weapon.get("damage") => damage,
            Some(weapon) => return Some(self.mistake(no_damage(weapon))),
            None if self[frame.who].catalogue() == "arms" => entry,
            None => return None,
        };
        frame.weapons += 1;
        if frame.weapons > MAX_WEAPONS {
            let cause = format!("`{}` rolls more than 1,000 weapons", frame.rule);
            return Some(self.refuse(cause, place, "write their damage as dice"));
        }
        self.guarded((frame.who, name.to_owned()), Some(place), |binder| Some(binder.inline(frame, damage)))
    }

    /// An entry with its own layers beneath it, as part of another formula.
    pub(super) fn inline(&mut self, frame: &mut FormulaFrame, entry: &'r Entry) -> TypedNode {
        let Some((setting, expr)) = entry.setting().and_then(|setting| Some((setting, self.parse(setting)?))) else {
            return self.noted();
        };
        if let Some(below) = entry.below.as_deref().filter(|_| signs::may_be_a_change(setting, &expr)) {
            let old = self.inline(&mut frame.clone(), below).id;
            self.check_sign(setting, &expr, Some(old));
        }
        let below = entry.below.as_deref().filter(|_| expr.walk().any(|part| part.word() == Some(USUAL)));
        let usual = below.map(|below| self.inline(frame, below));
        let outer = (std::mem::replace(&mut frame.rule, setting.path.as_str().into()), frame.usual);
        frame.usual = usual;
        let terms = frame.terms;
        let mut id = self.operand(frame, &expr);
        // A table is heard whole, with its die.
        if !setting.path.starts_with("tables.") {
            let word = setting.path.rsplit('.').next().filter(|_| frame.once).map_or("weapon".into(), Into::into);
            let own = FormulaFrame { word, terms: frame.terms - terms, ..frame.clone() };
            id = self.hear(setting, &expr, &own, id.into(), None).id;
        }
        (frame.rule, frame.usual) = outer;
        id.into()
    }

    pub(super) fn compares_weapons(&self, sides: [&Expr; 2]) -> Option<Problem> {
        [sides, [sides[1], sides[0]]].into_iter().find_map(|[held, named]| {
            let (Form::Word(name) | Form::Name(name)) = &named.form else { return None };
            let catalogue = match held.word()?.rsplit('.').next()? {
                "weapon" => "weapons",
                "arms" => "arms",
                _ => return None,
            };
            let name = self.rules.table(catalogue)?.find(name)?.0;
            let problem = Problem::new(format!("`{held}` is a roll of damage, so it cannot be compared with `{name}`"));
            let table = if catalogue == "weapons" { format!("weapons.{name}") } else { "armies.NAME".to_owned() };
            Some(problem.help(format!("use a trait: put `is_{name} = true` under `[{table}]`, and test `is_{name}`")))
        })
    }

    pub(super) fn fighters_trait(
        &mut self,
        who: ScopeId,
        key: &str,
        otherwise: Option<TypedNode>,
    ) -> Option<TypedNode> {
        if key == "armour" {
            return Some(self.armour(who));
        }
        let Some(added) = self.kit_adds(who, key) else { return self.read(who, key, KeyPart::Formula, otherwise) };
        let zero = self.graph.number(0).into();
        let own = self.read(who, key, KeyPart::Formula, Some(zero))?;
        Some(self.graph.apply(Arithmetic::Add, own.id, added).into())
    }

    /// What his named weapon and his pieces add to a trait, if any weapon or piece has it.
    pub fn kit_adds(&mut self, who: ScopeId, key: &str) -> Option<NodeId> {
        self[who].kit_keys(self.rules).find(|known| *known == key)?;
        // It is no slip of the pen on a weapon that nobody holds, either.
        for table in kit_tables(self.rules) {
            table.setting(key).map(|setting| setting.read());
        }
        let zero = self.graph.number(0).into();
        let weapon = self.read(who, "weapon", KeyPart::OfWeapon(key.to_owned()), Some(zero))?;
        let pieces = self.read(who, "armour", KeyPart::OfPieces(key.to_owned()), Some(zero))?;
        Some(self.graph.apply(Arithmetic::Add, weapon.id, pieces.id))
    }

    /// His armour on the part that his foe strikes.
    fn armour(&mut self, who: ScopeId) -> TypedNode {
        let zero: TypedNode = self.graph.number(0).into();
        let mut cases = Vec::new();
        for part in body_parts(self.rules) {
            let cover = self.read(who, "armour", KeyPart::Armour(part.to_owned()), Some(zero)).unwrap_or(zero);
            cases.push((self.names.number(part), self.check_type(who, "armour", cover, zero.value_type)));
        }
        cases.sort_unstable();
        let otherwise = cases.pop().map_or(zero.id, |case| case.1);
        if cases.iter().all(|case| case.1 == otherwise) {
            return otherwise.into();
        }
        let Some(foe) = self[who].link("foe").filter(|_| !self[who].starting.contains("armour")) else {
            let problem = self.about(who, "armour", "differs by part, so it has no value until a foe strikes");
            let help = "give the pieces a trait, such as `weight`; or keep a counter, and take it off `usual`";
            return self.mistake(problem.help(help));
        };
        let on = self.value(foe, "part").id;
        self.graph.add(Node::Switch { on, cases, otherwise }).into()
    }

    /// What is left when none of his tables has the key.
    pub(super) fn bottom(&mut self, query: &KeyQuery) -> Option<TypedNode> {
        match (query.key.as_str(), &query.wanted) {
            ("skill", KeyPart::Formula) if self[query.who].scope_type == ScopeType::Fighter => {
                self.read(query.who, "uses", KeyPart::Skill, None)
            }
            ("uses", KeyPart::Skill) => self.read(query.who, "weapon", KeyPart::Skill, None),
            ("weapon", KeyPart::Skill) => self.find(query.who, DEFAULT_SKILL, None),
            _ => query.otherwise,
        }
    }

    /// An entry that is not read as a plain formula.
    pub(super) fn kit(&mut self, entry: &'r Entry, beneath: LowerLayers<'_, 'r>) -> Option<LayeredValue> {
        let query = beneath.query;
        let val = match (&query.wanted, entry.setting(), entry.table()) {
            (KeyPart::Skill, Some(uses), _) if query.key == "uses" => self.skill(query.who, uses),
            (KeyPart::Skill | KeyPart::OfWeapon(_), ..) => return self.of_named_weapon(entry, beneath),
            (KeyPart::Armour(key) | KeyPart::OfPieces(key), Some(setting), _) => match self.pieces(setting) {
                Some(pieces) => {
                    let each: Vec<NodeId> =
                        pieces.iter().filter_map(|piece| self.of_table(query, piece, key)).map(|val| val.id).collect();
                    let sum = each.into_iter().reduce(|sum, more| self.graph.apply(Arithmetic::Add, sum, more));
                    sum.map(TypedNode::from).or(query.otherwise)?
                }
                None if matches!(query.wanted, KeyPart::Armour(_)) => {
                    return Some(self.setting(setting, beneath));
                }
                None if self.parse(setting)?.walk().any(|part| part.word() == Some(USUAL)) => {
                    return self.beneath(beneath);
                }
                None => query.otherwise?,
            },
            (KeyPart::Armour(key) | KeyPart::OfPieces(key), _, Some(table)) => match table.setting(key) {
                Some(setting) if table.entries[key].below.is_none() => {
                    return Some(self.setting(setting, beneath));
                }
                Some(_) => self.of_table(query, table, key)?,
                None if table.edits => return self.beneath(beneath),
                None => query.otherwise?,
            },
            (_, _, Some(weapon)) if query.key == "weapon" => match weapon.setting("damage") {
                Some(damage) => return Some(self.setting(damage, beneath)),
                None if weapon.edits => return self.beneath(beneath),
                None => self.mistake(no_damage(weapon)),
            },
            _ => {
                let cause = format!("`{}` is a table, where a number belongs", entry.path());
                self.refuse(cause, entry.key(), "a formula can read only numbers and other formulas")
            }
        };
        Some(val.into())
    }

    /// The pieces that a value of `armour` lists, unless it is a number or a formula.
    fn pieces(&mut self, armour: &'r Arc<Setting>) -> Option<Vec<&'r Table>> {
        let pieces: Vec<(&str, &Table)> = self.rules.members("pieces").collect();
        let names: Vec<&str> = pieces.iter().map(|piece| piece.0).collect();
        if !matches!(armour.value, Value::List(_)) && armour.choice("piece", &names).is_err() {
            return None;
        }
        let items = armour.list().ok()?.iter();
        Some(items.filter_map(|item| self.errors.keep(item.choice("piece", &names))).map(|at| pieces[at].1).collect())
    }

    /// A key of a weapon or a piece, which rolls its dice once, as a trait does.
    fn of_table(&mut self, query: &KeyQuery, table: &'r Table, key: &str) -> Option<TypedNode> {
        let word = format!("{} {key}", table.path.replace('.', " "));
        let mut frame = FormulaFrame::new(&self.scopes, query.who, &word, &table.path);
        Some(self.inline(&mut frame, table.get(key)?))
    }

    fn of_named_weapon(&mut self, entry: &'r Entry, beneath: LowerLayers<'_, 'r>) -> Option<LayeredValue> {
        let query = beneath.query;
        let key = if let KeyPart::OfWeapon(key) = &query.wanted { key.as_str() } else { "uses" };
        let weapon = match (entry.table(), entry.setting().and_then(|setting| self.parse(setting))) {
            (Some(own), _) if own.edits && own.get(key).is_none() => return self.beneath(beneath),
            (Some(own), _) => Some(own),
            (_, Some(expr)) => {
                match expr.walk().filter_map(Expr::word).find(|word| *word == USUAL || self.weapon(word).is_some()) {
                    Some(USUAL) => return self.beneath(beneath),
                    word => word.and_then(|word| self.weapon(word)),
                }
            }
            _ => None,
        };
        let own = weapon.and_then(|weapon| match query.wanted {
            KeyPart::Skill => weapon.setting("uses").map(|uses| self.skill(query.who, uses)),
            _ => self.of_table(query, weapon, key),
        });
        own.or_else(|| self.bottom(query)).map(LayeredValue::from)
    }

    /// The skill that a `uses` names.
    fn skill(&mut self, who: ScopeId, uses: &Setting) -> TypedNode {
        let tables =
            self[who].tables().filter(|table| !self[who].played.iter().any(|played| played.path == table.path));
        let keys = tables.flat_map(|table| table.entries.keys()).chain(self[who].facts.keys());
        let skills: Vec<String> = keys.filter(|key| !matches!(key.as_str(), "skill" | "uses")).cloned().collect();
        let chosen = uses.choice("skill", &skills.iter().map(String::as_str).collect::<Vec<_>>());
        let val = self.errors.keep(chosen).and_then(|at| self.find(who, &skills[at], Some(&uses.place)));
        val.unwrap_or_else(|| self.noted())
    }
}

fn no_damage(weapon: &Table) -> Problem {
    let problem = Problem::new(format!("`{}` has no `damage`", weapon.path)).at(&weapon.key);
    let owner = weapon.path.strip_suffix(".weapon");
    let edit =
        owner.map(|owner| format!("; to change only part of his weapon, write `weapon.KEY = …` under `[{owner}]`"));
    problem.help(format!("give it dice: damage = \"1d8\"{}", edit.unwrap_or_default()))
}
