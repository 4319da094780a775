//! What a metric is of, what it is counted in, and what it is called.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// What a metric is counted in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Unit {
    /// A proportion from 0 to 1, such as a win rate, shown in percent.
    Share,
    /// A number that is already in percent, such as wounds.
    Percent,
    /// A number of events, such as attacks, which grows one at a time.
    Count,
    /// A formula's value, which may be anything within its bounds.
    #[default]
    Amount,
}

/// A set of metrics that differ only in their subject, such as every `win_rate.NAME`. Each is declared as a `static`.
#[derive(Debug)]
pub(crate) struct MetricFamily {
    pub name: &'static str,
    pub unit: Unit,
    pub label: MetricLabel,
    /// Whether its metrics compete, as win rates do: what one gains, the others lose.
    pub is_rivalry: bool,
    /// Whether it is newer than the first format of results, so that a baseline may lack it.
    pub is_addition: bool,
}

/// A family's description in English, to follow `the`: fixed text, or a function of one name, two names or a number.
#[derive(Debug, Clone, Copy)]
pub(crate) enum MetricLabel {
    Whole(&'static str),
    One(fn(&str) -> String),
    Pair(fn(&str, &str) -> String),
    Step(fn(i64) -> String),
}

/// What tells one metric of a family from the rest: nothing, a name (`win_rate.NAME`), two names, or a number.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) enum MetricSubject {
    #[default]
    Whole,
    One(String),
    Pair(String, String),
    Step(i64),
}

/// A metric's identifier, such as `win_rate.marcus`, which also gives its unit and label. It is cheap to clone.
#[derive(Debug, Clone, Default)]
pub(crate) struct MetricKey(Arc<KeyParts>);

/// The contents of a [`MetricKey`]: the `name` `win_rate.marcus` has the `stem` `win_rate` and the `subject` `marcus`.
#[derive(Debug, Default)]
struct KeyParts {
    /// None for a metric that the scenario's author defined.
    family: Option<&'static MetricFamily>,
    stem: String,
    subject: MetricSubject,
    name: String,
}

impl MetricFamily {
    pub const fn new(name: &'static str, unit: Unit, label: MetricLabel) -> Self {
        Self { name, unit, label, is_rivalry: false, is_addition: false }
    }

    /// Shares of the wins, which rivals divide between them.
    pub const fn rivalry(name: &'static str, label: fn(&str) -> String) -> Self {
        Self { is_rivalry: true, ..Self::new(name, Unit::Share, MetricLabel::One(label)) }
    }

    pub fn key(&'static self) -> MetricKey {
        self.with(MetricSubject::Whole)
    }

    pub fn of(&'static self, name: &str) -> MetricKey {
        self.with(MetricSubject::One(name.to_owned()))
    }

    pub fn of_pair(&'static self, one: &str, other: &str) -> MetricKey {
        self.with(MetricSubject::Pair(one.to_owned(), other.to_owned()))
    }

    pub fn at(&'static self, step: i64) -> MetricKey {
        self.with(MetricSubject::Step(step))
    }

    fn with(&'static self, subject: MetricSubject) -> MetricKey {
        MetricKey::new(Some(self), self.name, subject)
    }

    /// The member with this name, as a user types it or a shard stores it.
    pub fn parse(&'static self, name: &str) -> Option<MetricKey> {
        let rest = name.strip_prefix(self.name)?;
        let subject = rest.strip_prefix('.');
        match self.label {
            MetricLabel::Whole(_) => rest.is_empty().then(|| self.key()),
            MetricLabel::One(_) => subject.map(|name| self.of(name)),
            MetricLabel::Pair(_) => subject?.split_once('.').map(|(one, other)| self.of_pair(one, other)),
            MetricLabel::Step(_) => subject?.parse().ok().map(|step| self.at(step)),
        }
    }
}

impl MetricKey {
    fn new(family: Option<&'static MetricFamily>, stem: &str, subject: MetricSubject) -> Self {
        let name = match subject {
            MetricSubject::Whole => stem.to_owned(),
            _ => format!("{stem}.{subject}"),
        };
        Self(Arc::new(KeyParts { family, stem: stem.to_owned(), subject, name }))
    }

    /// A metric that the scenario defines under `[….metrics]`, for one who is named or else for all.
    pub fn own(key: &str, owner: Option<&str>) -> Self {
        Self::new(None, key, owner.map_or(MetricSubject::Whole, |name| MetricSubject::One(name.to_owned())))
    }

    /// As users type it and programs read it: `win_rate.marcus`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The name of its family, or the scenario's own key: `win_rate`.
    pub fn stem(&self) -> &str {
        &self.0.stem
    }

    pub fn subject(&self) -> &MetricSubject {
        &self.0.subject
    }

    /// Its subject as it stands in its name: `marcus`, or nothing for a metric of the whole.
    pub fn subject_name(&self) -> &str {
        self.name().get(self.stem().len() + 1..).unwrap_or_default()
    }

    pub fn is_own(&self) -> bool {
        self.0.family.is_none()
    }

    pub fn is_in(&self, family: &MetricFamily) -> bool {
        self.0.family.is_some_and(|ours| std::ptr::eq(ours, family))
    }

    pub fn is_rivalry(&self) -> bool {
        self.0.family.is_some_and(|family| family.is_rivalry)
    }

    pub fn is_addition(&self) -> bool {
        self.0.family.is_some_and(|family| family.is_addition)
    }

    /// Its unit, until its bounds show that a metric of the scenario's own is a share.
    pub fn unit(&self) -> Unit {
        self.0.family.map_or(Unit::Amount, |family| family.unit)
    }

    /// Its label at the head of a row: `Share of losers who die`.
    pub fn heading(&self) -> String {
        crate::words::capital(&self.noun_phrase())
    }

    /// A phrase to put in a sentence: `the share of losers who die`.
    pub fn label(&self) -> String {
        format!("the {}", self.noun_phrase())
    }

    fn noun_phrase(&self) -> String {
        match (self.0.family.map(|family| family.label), self.subject()) {
            (Some(MetricLabel::Whole(label)), _) => label.to_owned(),
            (Some(MetricLabel::One(label)), MetricSubject::One(name)) => label(name),
            (Some(MetricLabel::Pair(label)), MetricSubject::Pair(one, other)) => label(one, other),
            (Some(MetricLabel::Step(label)), MetricSubject::Step(step)) => label(*step),
            (_, MetricSubject::Whole) => format!("figure \"{}\"", self.stem()),
            (_, subject) => format!("figure \"{}\" for {subject}", self.stem()),
        }
    }
}

/// No two metrics of a scenario have one name.
impl PartialEq for MetricKey {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for MetricKey {}

impl Hash for MetricKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Display for MetricKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for MetricSubject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole => Ok(()),
            Self::One(name) => f.write_str(name),
            Self::Pair(one, other) => write!(f, "{one}.{other}"),
            Self::Step(step) => write!(f, "{step}"),
        }
    }
}
