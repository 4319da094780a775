//! What a word in a formula means.

use std::collections::BTreeSet;

use super::frame::FormulaFrame;
use super::query::KeyPart;
use super::{Binder, ChoiceOccasion, SHARED, ScopeId, ScopeType, TypedNode};
use crate::error::{Place, Problem};
use crate::formula::USUAL;
use crate::formula::graph::{Node, NodeId, deep};

impl Binder<'_> {
    /// A word of a formula, perhaps led by `foe.`, `stable.` or `arena.`.
    pub(super) fn meaning(&mut self, frame: &mut FormulaFrame, word: &str, place: &Place) -> Option<TypedNode> {
        if word == USUAL {
            return frame.usual;
        }
        if let Some((_, val)) = frame.mine.iter().find(|(mine, _)| mine == word) {
            return Some(*val);
        }
        let (who, last) = self.follow(frame.who, word);
        if let Some(fact) = self[who].facts.get(last).filter(|_| last.contains('.')) {
            return Some(fact.val);
        }
        match last.split_once('.') {
            Some(("next", counter)) => self.about_to_take(frame, who, counter, place),
            Some(("skips", reason)) => self.skips(who, reason, Some(place)),
            Some(_) => None,
            None => {
                let own = self.find(who, last, Some(place)).or_else(|| self.roll_weapon(frame, last, place));
                own.or_else(|| self.policy_word(frame, word, place)).or_else(|| self.offered(who, last))
            }
        }
    }

    /// Whom a word's links lead to, and what is left of it.
    pub(super) fn follow<'a>(&self, mut who: ScopeId, mut word: &'a str) -> (ScopeId, &'a str) {
        while let Some((link, rest)) = word.split_once('.')
            && let Some(next) = if link == SHARED { self.sharing_with(who, rest) } else { self[who].link(link) }
        {
            (who, word) = (next, rest);
        }
        (who, word)
    }

    /// Who has the shared values that he can read, if `key` is one of them.
    fn sharing_with(&self, who: ScopeId, key: &str) -> Option<ScopeId> {
        let shared = self[who].link(SHARED).or_else(|| self[self[who].behind?].link(SHARED))?;
        let scope = &self[shared];
        (scope.is_rule(key) || scope.facts.contains_key(key) || scope.starting.contains(key)).then_some(shared)
    }

    pub(super) fn find(&mut self, who: ScopeId, word: &str, place: Option<&Place>) -> Option<TypedNode> {
        self.kept(who, word, place).or_else(|| self.held(who, word, place)).or_else(|| {
            let table = self.rules.table("tables")?.table(word)?;
            self.once(who, word, place, |binder| Some(binder.roll_table(who, word, table)))
        })
    }

    fn offered(&self, who: ScopeId, word: &str) -> Option<TypedNode> {
        let own = self[who].offers.iter().find(|offer| offer.0 == word).map(|offer| offer.1);
        own.or_else(|| self.offered(self[who].within.or(self[who].behind)?, word))
    }

    /// What a word came to in the attack or round just played, if it rests on what happened there.
    fn kept(&mut self, who: ScopeId, word: &str, place: Option<&Place>) -> Option<TypedNode> {
        let earlier = self[who].earlier.filter(|_| !self[who].has_fact(word))?;
        let val = self.find(earlier, word, place)?;
        let (mut happened, mut unmade) = (Vec::new(), Vec::new());
        for man in [Some(earlier), self[earlier].link("foe")].into_iter().flatten() {
            happened.extend(self[man].forgone.iter().chain(&["hurt"]).filter_map(|word| self.peek(man, word)));
            for offered in &self[man].choices {
                let list = if offered.occasion == ChoiceOccasion::Idle { &mut unmade } else { &mut happened };
                list.extend(self.peek(man, &offered.choice.name));
            }
        }
        let is_rolled = |id: NodeId| matches!(self.graph[id], Node::Dice { term, .. } if !term.once);
        let reached = self.graph.reached([val.id], &[]);
        let has_happened = reached.iter().any(|id| is_rolled(*id) || happened.contains(id));
        (has_happened && !reached.iter().any(|id| unmade.contains(id))).then_some(val)
    }

    /// What a counter starts at where its holder has no key of its name.
    fn blank(&mut self, counter: &str) -> TypedNode {
        let none = self.name_counters.contains(counter).then(|| self.name("none")).flatten();
        none.unwrap_or_else(|| self.graph.number(0).into())
    }

    /// A fact, rule or trait of his, or a fact or trait of whoever stands behind him.
    fn held(&mut self, who: ScopeId, word: &str, place: Option<&Place>) -> Option<TypedNode> {
        if let Some(fighter) = self.own_before_his_stables(who, word) {
            return self.held(fighter, word, place);
        }
        if let Some(fact) = self[who].facts.get(word) {
            return Some(fact.val);
        }
        let own = self.once(who, word, place, |binder| {
            let zero = binder[who].starting.contains(word).then(|| binder.blank(word));
            if binder[who].sole_rule.is_some_and(|rule| rule != word) {
                return None;
            }
            if let Some(offered) = binder[who].choice(word).cloned() {
                return Some(binder.decide(who, &offered, place));
            }
            let val = binder.key(who, word, zero)?;
            Some(binder.unless_skipped(who, word, val, place))
        });
        own.or_else(|| {
            let behind = self[who].within.or(self[who].behind.filter(|&behind| !self[behind].is_rule(word)))?;
            self.held(behind, word, place)
        })
    }

    /// A gladiator plays under his stable's keys, but a trait or counter that he has as a fighter comes before them.
    fn own_before_his_stables(&self, who: ScopeId, word: &str) -> Option<ScopeId> {
        let (man, fighter) = (&self[who], self[who].behind?);
        let is_open = man.scope_type == ScopeType::Gladiator
            && !man.is_rule(word)
            && man.facts.get(word).is_none_or(|it| it.lent);
        let his = &self[fighter];
        (is_open && !his.is_rule(word) && (his.facts.contains_key(word) || his.setting(word).is_some()))
            .then_some(fighter)
    }

    /// What his tables give a key.
    pub(super) fn key(&mut self, who: ScopeId, key: &str, otherwise: Option<TypedNode>) -> Option<TypedNode> {
        if self[who].scope_type == ScopeType::Fighter && !key.contains('.') && !self[who].is_rule(key) {
            self.fighters_trait(who, key, otherwise)
        } else {
            self.read(who, key, KeyPart::Formula, otherwise)
        }
    }

    /// Works a word out once for him, and notes a circle if that comes back to it.
    pub(super) fn once(
        &mut self,
        who: ScopeId,
        word: &str,
        place: Option<&Place>,
        work: impl FnOnce(&mut Self) -> Option<TypedNode>,
    ) -> Option<TypedNode> {
        let key = (who, word.to_owned());
        if let Some(&known) = self.words.get(&key) {
            return Some(known);
        }
        let val = self.guarded(key.clone(), place, work)?;
        self.words.insert(key, val);
        Some(val)
    }

    pub(super) fn guarded(
        &mut self,
        key: (ScopeId, String),
        place: Option<&Place>,
        work: impl FnOnce(&mut Self) -> Option<TypedNode>,
    ) -> Option<TypedNode> {
        if let Some(first) = self.underway.get_index_of(&key) {
            return Some(self.circle(first, place));
        }
        self.underway.insert(key, place.cloned());
        let val = deep(|| work(self));
        self.underway.pop();
        val
    }

    fn circle(&mut self, first: usize, place: Option<&Place>) -> TypedNode {
        let words: Vec<&str> = self.underway[first..].keys().map(|(_, word)| word.as_str()).take(12).collect();
        // The same circle may be entered at any of its words.
        let circle: BTreeSet<String> = words.iter().map(|&word| word.to_owned()).collect();
        if !self.circles.insert(circle) {
            return self.noted();
        }
        let cause = format!("rules read each other in a circle: `{}` reads `{}`", words.join("` reads `"), words[0]);
        let problem = Problem { place: place.cloned(), ..Problem::new(cause) };
        let (who, _) = self.underway.keys()[first];
        let last = self.without_counters(who).unwrap_or("for its last value, keep a counter");
        self.mistake(problem.help(format!("for what a rule would otherwise be, write `usual`; {last}")))
    }
}
