//! From a formula as written to nodes, keeping names apart from numbers.

use std::sync::Arc;

use super::choice::ALLOWED;
use super::frame::FormulaFrame;
use super::parsed::syntax;
use super::{Binder, ScopeId, TypedNode, ValueType};
use crate::dice::{Comparison, fold};
use crate::error::{Error, Place, Problem, Result};
use crate::formula::graph::{DiceTerm, Node, NodeId, Origin, deep};
use crate::formula::misread::{Quantity, misreadings};
use crate::formula::{DEAL, Expr, Form, Function, Group, Operator, USUAL};
use crate::rules::tree::Setting;

impl Binder<'_> {
    /// A formula that is no rule, such as one from the command line. `label` stands for its path.
    pub fn formula(&mut self, who: ScopeId, label: &str, expr: &Expr) -> NodeId {
        let mut frame = FormulaFrame { once: false, ..FormulaFrame::new(&self.scopes, who, label, label) };
        for problem in misreadings(expr, Quantity::Unknown) {
            self.errors.add(problem.in_rule(label));
        }
        self.operand(&mut frame, expr)
    }

    /// What a setting gives, if it holds dice itself. Unlike all else, this does not count as reading it.
    pub fn rolled_sort(&mut self, setting: &Setting) -> Option<ValueType> {
        let (expr, rules) = (syntax(self.rules, setting).ok()?, self.rules);
        let table = |word: &str| rules.table("tables")?.table(word);
        if let Some((name, table)) = expr.word().and_then(|word| Some((word, table(word)?))) {
            return Some(self.row_sort(name, table));
        }
        let listed = |word| table(word).is_some() || self.weapon(word).is_some();
        let rolls = expr.walk().any(|part| matches!(part.form, Form::Dice(_)) || part.word().is_some_and(listed));
        rolls.then_some(ValueType::Number)
    }

    /// A setting's whole formula. If that is one word, it may be a name without its quotes.
    pub(super) fn whole(&mut self, frame: &mut FormulaFrame, expr: &Expr) -> TypedNode {
        match expr.word().filter(|word| *word != USUAL) {
            Some(word) => self
                .bare_option(frame, word)
                .or_else(|| self.meaning(frame, word, &expr.place))
                .or_else(|| self.name(word))
                .unwrap_or_else(|| self.unknown_in(frame, word, &expr.place)),
            None => self.expr(frame, expr),
        }
    }

    pub(super) fn expr(&mut self, frame: &mut FormulaFrame, expr: &Expr) -> TypedNode {
        deep(|| match &expr.form {
            Form::Name(name) => self.name_like(name, ValueType::Any, &expr.place),
            Form::Word(word) => {
                self.meaning(frame, word, &expr.place).unwrap_or_else(|| self.unknown_in(frame, word, &expr.place))
            }
            Form::Group(look) => self.look_across(frame, look, &expr.place),
            Form::Chart(..)
                if let Some(rule) = expr.rolled_again().filter(|_| self.rules.table("charts.another").is_none()) =>
            {
                self.another(frame, rule)
            }
            Form::Chart(name, option)
                if let ([option], ALLOWED, None) = (&option[..], name.as_str(), self.rules.table("charts.allowed"))
                    && let Some(offered) = self[frame.who].choice(&frame.word).cloned() =>
            {
                self.is_allowed(frame, &offered.choice, option)
            }
            Form::Chart(name, _)
                if self.rules.table(&format!("charts.{name}")).is_none() && Group::of(expr).is_some() =>
            {
                let help =
                    format!("count it, as in `count({expr})`, or read one man's key, as in `top(foes, wounds).skill`");
                self.refuse(format!("in `{}`: `{expr}` is a group, not a number", frame.rule), &expr.place, help)
            }
            Form::Chart(name, _) if name == DEAL && self.can_deal() => self.deal(frame, expr),
            Form::Chart(chart, arguments) => self.look_up(frame, chart, arguments, &expr.place),
            Form::Call(Function::If, parts) => self.branch(frame, parts, &expr.place),
            Form::Binary(Operator::Compare(comparison @ (Comparison::Equal | Comparison::Unequal)), a, b) => {
                self.compare(frame, *comparison, [a, b], expr)
            }
            _ => self.arithmetic(frame, expr),
        })
    }

    /// A fresh roll of a rule or a table. A trait's dice are rolled afresh only in a trait.
    fn another(&mut self, frame: &mut FormulaFrame, rule: &Expr) -> TypedNode {
        let reached = frame.reached.take();
        let val = self.expr(frame, rule);
        frame.reached = reached;
        let (salt, once) = (frame.next_dice(0), frame.once);
        frame.terms += 1;
        let afresh = |term: DiceTerm| (term.once == once).then(|| DiceTerm { name: fold(term.name, salt), ..term });
        let mut settled: Vec<NodeId> =
            self.scopes.iter().flat_map(|scope| scope.facts.values()).map(|it| it.val.id).collect();
        for who in [Some(frame.who), self[frame.who].link("foe")].into_iter().flatten() {
            settled.extend(self[who].choices.iter().filter_map(|offered| self.peek(who, &offered.choice.name)));
        }
        let id = self.graph.rolled_again(val.id, settled, &afresh);
        let is_trait = rule.word().is_some_and(|word| word != USUAL && !self[frame.who].is_rule(word));
        if id == val.id && is_trait && self.graph.reaches([id], |node| matches!(node, Node::Dice { .. })) {
            let cause = format!("in `{}`: `{rule}` is a trait or a counter, which is not rolled again", frame.rule);
            return self.refuse(cause, &rule.place, "write the dice out, or give them a name as a rule");
        }
        TypedNode { id, ..val }
    }

    /// A form whose operands are all numbers, or names that are put in order.
    fn arithmetic(&mut self, frame: &mut FormulaFrame, expr: &Expr) -> TypedNode {
        let before = frame.clone();
        let is_dice = matches!(expr.form, Form::Dice(_));
        frame.terms += u64::from(is_dice);
        let mistakes = self.errors.problems.len();
        let operands = self.operands(frame, expr);
        let whole = self.rules.setting(&frame.rule).and_then(|rule| self.parsed.get(&Arc::as_ptr(rule))?.as_deref());
        if let Some(doubt) = self.divisions.doubt(self.rules.book, frame, whole, expr) {
            let bounds = [0, 1].map(|operand| self.bounds(operands[operand]));
            self.divisions.note(&frame.rule, doubt, bounds);
        }
        let made = match self[frame.who].one_of.clone().filter(|_| is_dice && frame.once) {
            None => self.combine(&before, before.side, expr, &operands),
            Some((which, sides)) => {
                let each: Result<Vec<_>, _> = sides.map(|side| self.combine(&before, side, expr, &operands)).collect();
                each.map(|each| self.graph.pick(which, &each))
            }
        };
        match made {
            Ok(id) => {
                self.errors.add(self.sums.note(&self.graph, &frame.rule, expr, &operands, id));
                id.into()
            }
            Err(_) if self.errors.problems.len() > mistakes => self.noted(),
            Err(problem) => self.mistake(problem.in_rule(&frame.rule)),
        }
    }

    /// Makes a form's own nodes, with the dice of one side.
    fn combine(
        &mut self,
        frame: &FormulaFrame,
        side: usize,
        expr: &Expr,
        operands: &[NodeId],
    ) -> Result<NodeId, Problem> {
        let first = self.graph.next_id();
        let mut id = self.graph.combine(expr, operands, frame.next_dice(side), frame.once)?;
        if let (Form::Dice(_), &Node::Dice { term, .. }) = (&expr.form, &self.graph[id])
            && !term.once
            && self[frame.who].moment != 0
        {
            id = *self.rolled.entry(term).or_insert(id);
        }
        if !expr.parts().is_empty() {
            let side = if side == frame.side { self[frame.who].side } else { side };
            let origin = Origin { rule: frame.rule.clone(), word: frame.word.clone(), side, place: expr.place.clone() };
            self.graph.credit(first, &origin);
        }
        Ok(id)
    }

    /// Two names of one list stand for their places in it, if they are compared.
    fn operands(&mut self, frame: &mut FormulaFrame, expr: &Expr) -> Vec<NodeId> {
        let parts = expr.operands();
        let values: Vec<_> = match &expr.form {
            Form::Binary(sign @ (Operator::And | Operator::Or), left, right) => {
                let left = self.expr(frame, left);
                vec![left, self.reached_if(frame, (left.id, *sign == Operator::And), right)]
            }
            _ => parts.iter().map(|part| self.expr(frame, part)).collect(),
        };
        if let (Form::Binary(Operator::Compare(_), ..), &[a, b]) = (&expr.form, &values[..])
            && let Some(order) = self.names.join(a.value_type, b.value_type).and_then(|both| self.names.order(both))
        {
            return [a, b].map(|name| self.graph.lookup(name.id, order.clone())).into();
        }
        parts.into_iter().zip(values).map(|(part, val)| self.as_number(frame, part, val)).collect()
    }

    /// A part that must be of some sort. A name there may do without its quotes.
    pub(super) fn of_sort(&mut self, frame: &mut FormulaFrame, expr: &Expr, wanted: ValueType) -> TypedNode {
        let val = match (&expr.form, wanted) {
            (_, ValueType::Number) => return self.operand(frame, expr).into(),
            (Form::Name(name), _) => self.name_like(name, wanted, &expr.place),
            _ => self.whole(frame, expr),
        };
        if self.names.join(val.value_type, wanted).is_some() {
            return val;
        }
        let [is, belongs] = [val.value_type, wanted].map(|sort| self.names.noun(sort));
        let cause = format!("in `{}`: `{expr}` is {is}, where {belongs} belongs", frame.rule);
        let names = self.names.like(wanted);
        let help = format!("give a name in single quotes, such as '{}'", names[..names.len().min(5)].join("', '"));
        self.refuse(cause, &expr.place, help)
    }

    /// A part that must be a number.
    pub(super) fn operand(&mut self, frame: &mut FormulaFrame, expr: &Expr) -> NodeId {
        let val = self.expr(frame, expr);
        self.as_number(frame, expr, val)
    }

    fn as_number(&mut self, frame: &FormulaFrame, expr: &Expr, val: TypedNode) -> NodeId {
        if let ValueType::Name(_) = val.value_type {
            let (noun, example) = (self.names.noun(val.value_type), self.names.like(val.value_type));
            let problem = Problem::new(format!("in `{}`: `{expr}` is {noun}, not a number", frame.rule));
            let example = example.first().copied().unwrap_or("none");
            let signs = match self.names.order(val.value_type) {
                Some(_) => "a name compares only with others of its list",
                None => "these names compare only by `==` and `!=`",
            };
            self.errors.add(problem.at(&expr.place).help(format!("{signs}: `… == '{example}'`")));
        }
        val.id
    }

    pub(super) fn name(&mut self, name: &str) -> Option<TypedNode> {
        self.names.literal(name).map(|(number, value_type)| TypedNode { id: self.graph.number(number), value_type })
    }

    /// A name that is expected to be of some sort.
    fn name_like(&mut self, name: &str, like: ValueType, place: &Place) -> TypedNode {
        self.name(name).unwrap_or_else(|| self.mistake(self.unknown_quoted(name, like, place)))
    }

    fn branch(&mut self, frame: &mut FormulaFrame, parts: &[Expr], place: &Place) -> TypedNode {
        let condition = self.operand(frame, &parts[0]);
        let then = self.reached_if(frame, (condition, true), &parts[1]);
        let otherwise = self.reached_if(frame, (condition, false), &parts[2]);
        let Some(value_type) = self.names.join(then.value_type, otherwise.value_type) else {
            let [a, b] = [then, otherwise].map(|val| self.names.noun(val.value_type));
            let help =
                "give both ways the same sort; a counter that keeps a name must start as one, such as \"'none'\"";
            return self.refuse(format!("in `{}`: this `if` gives either {a} or {b}", frame.rule), place, help);
        };
        TypedNode { id: self.graph.choose(condition, then.id, otherwise.id), value_type }
    }

    fn compare(
        &mut self,
        frame: &mut FormulaFrame,
        comparison: Comparison,
        sides: [&Expr; 2],
        whole: &Expr,
    ) -> TypedNode {
        let place = &whole.place;
        if let Some(problem) = self.compares_weapons(sides) {
            return self.mistake(problem.at(place));
        }
        // A name goes last, so that a slip in it can be matched against the other side's sort.
        let [a, b] = if matches!(sides[0].form, Form::Name(_)) { [sides[1], sides[0]] } else { sides };
        let first = self.expr(frame, a);
        let second = match &b.form {
            Form::Name(name) => self.name_like(name, first.value_type, &b.place),
            _ => self.expr(frame, b),
        };
        if !self.names.compare(first.value_type, second.value_type) {
            let [of_a, of_b] = [first, second].map(|val| self.names.noun(val.value_type));
            let cause = format!("in `{}`: `{a}` is {of_a}, but `{b}` is {of_b}", frame.rule);
            let name = if first.value_type == ValueType::Number { second } else { first };
            let names = self.names.like(name.value_type);
            let some = names[..names.len().min(5)].join("', '");
            return self.refuse(cause, place, format!("a name compares only with its own sort, such as '{some}'"));
        }
        let id = self.graph.compare(comparison, first.id, second.id);
        self.errors.add(self.sums.note(&self.graph, &frame.rule, whole, &[first.id, second.id], id));
        id.into()
    }

    fn unknown_in(&mut self, frame: &FormulaFrame, word: &str, place: &Place) -> TypedNode {
        self.mistake(self.unknown_word(frame, word, place))
    }

    /// A value that stands for a mistake already noted.
    pub(super) fn noted(&mut self) -> TypedNode {
        self.mistake(Error::default())
    }
}
