//! A breakdown in words, tables and charts.

use super::counts::{DEATH_RATE, SHARE, SURVIVAL, WIN_RATE};
use crate::analysis::effect::{self, Effect};
use crate::answer::chart::{Chart, Dot, Guide, Plot, Series};
use crate::answer::results::Estimate;
use crate::answer::{Answer, Column, Text, TextTable, text};
use crate::play::summary::charts;
use crate::run::measure::{Survey, VariantFigures};
use crate::stats::metric_key::MetricFamily;
use crate::words::{capital, spoken};

/// As many series as have colours of their own.
const MAX_SERIES: usize = 7;
const MAX_ROWS: usize = 40;
/// A group with fewer entries is left out of the findings, and a curve ends where fewer are at risk.
const FEWEST: u64 = 100;

/// What `breakdown` measured for each group of `--by KEY`, ready to be put in words, tables and charts.
pub(super) struct GroupFigures<'a> {
    pub key: &'a str,
    pub names: &'a [String],
    /// How many bouts of a career the survival curves cover; 0 if there are none.
    pub longest: usize,
    pub survey: &'a Survey,
    pub is_campaign: bool,
}

impl GroupFigures<'_> {
    pub fn answer(&self) -> Answer {
        let survey = self.survey;
        let measures: &[(&'static MetricFamily, &str, &str)] = match self.is_campaign {
            true => &[(&WIN_RATE, "win-rate", "Bouts won"), (&DEATH_RATE, "death-rate", "Chance of dying in a bout")],
            false => &[(&SHARE, "breakdown", "Share of all")],
        };
        let mut answer = effect::answer(survey.clone(), "The outcomes");
        answer.title = format!("{}, by {}", answer.title, self.key);
        for &(family, name, measure) in measures.iter().filter(|_| !self.names.is_empty()) {
            answer.findings.extend(self.range(family, measure));
            answer.charts.push(self.bars(family, name, measure));
        }
        answer.findings.extend(survey.variants.iter().take(effect::MAX_TOLD).map(|it| self.change(it, measures)));
        answer.findings.extend(self.names.is_empty().then(|| text!["No bout was fought."]));
        answer.tables.extend(survey.all().map(|variant| self.table(variant)));
        answer.charts.extend(survey.all().take(MAX_SERIES).filter(|_| self.longest > 0).map(|it| self.survival(it)));
        if self.is_campaign {
            answer.notes.push("A man counts in the group that he is in as a bout begins. A draw is no win.".to_owned());
        }
        answer.data.extend([("by".to_owned(), self.key.into()), ("groups".to_owned(), self.names.into())]);
        answer
    }

    fn range(&self, family: &'static MetricFamily, measure: &str) -> Option<Text> {
        let measured = |name: &String| Some((spoken(name), self.survey.base.measured(&family.of(name))?));
        let all: Vec<_> = self.names.iter().filter_map(measured).collect();
        let most_entries = all.iter().filter_map(|(_, figure)| figure.n).max()?;
        let known = || all.iter().filter(|(_, figure)| figure.n >= Some(FEWEST.min(most_entries)));
        let by_value = |a: &&(String, &Estimate), b: &&(String, &Estimate)| {
            a.1.value.unwrap_or(0.0).total_cmp(&b.1.value.unwrap_or(0.0))
        };
        let ((highest, most), (lowest, least)) = (known().max_by(by_value)?, known().min_by(by_value)?);
        let trials = self.survey.kind.wording.trials();
        Some(match self.is_campaign {
            false => text!["Most often ", self.key, " is ", highest, ": in ", most.stated(), " of ", trials, "."],
            true => {
                let top = text![most.stated(), " where ", self.key, " is ", highest];
                match highest == lowest {
                    true => text![measure, ": ", top, "."],
                    false => text![measure, ": from ", top, ", to ", least.stated(), " where it is ", lowest, "."],
                }
            }
        })
    }

    /// The largest real effect of a variant.
    fn change(&self, variant: &VariantFigures, measures: &[(&'static MetricFamily, &str, &str)]) -> Text {
        let among = self.names.len() * measures.len() * self.survey.variants.len();
        let keys = measures.iter().flat_map(|(family, ..)| self.names.iter().map(|name| family.of(name)));
        let effects = keys.filter_map(|key| Effect::of(self.survey, variant, &key, among)).filter(|effect| effect.real);
        let called = self.survey.called.or_name(&variant.variant);
        match effects.max_by_key(|effect| Effect::weight(Some(effect))) {
            Some(effect) => text!["With ", called, ", the most that changes is that ", effect.clause(), "."],
            None => text!["With ", called, ", no group's figures clearly change."],
        }
    }

    fn table(&self, variant: &VariantFigures) -> TextTable {
        let families: &[(&'static MetricFamily, &str)] = match self.is_campaign {
            true => &[(&SHARE, "Of all entries"), (&WIN_RATE, "Wins"), (&DEATH_RATE, "Dies")],
            false => &[(&SHARE, "Share")],
        };
        let row = |name: &String| {
            let figures = families.iter().map(|(it, _)| text![variant.measured(&it.of(name)).map(Estimate::stated)]);
            [text![spoken(name)]].into_iter().chain(figures).collect::<Vec<_>>()
        };
        let columns = [Column::words(capital(self.key))]
            .into_iter()
            .chain(families.iter().map(|(_, heading)| Column::figures(*heading)));
        let title = if variant.variant == self.survey.base.variant { String::new() } else { self.under(variant) };
        TextTable::new(title, columns, self.names.iter().map(row)).shortened(MAX_ROWS)
    }

    fn under(&self, variant: &VariantFigures) -> String {
        format!("With {}", self.survey.called.or_name(&variant.variant))
    }

    fn bars(&self, family: &'static MetricFamily, name: &str, measure: &str) -> Chart {
        // The groups that most rows fall in are drawn, in their own order.
        let drawn = self.largest(&self.survey.base, MAX_ROWS);
        let series = |variant: &VariantFigures| {
            let dots =
                drawn.iter().enumerate().filter_map(|(row, name)| Dot::of(row, variant.metric(&family.of(name))?));
            Series::of_variant(&variant.variant, None, dots.collect())
        };
        let changed = match &self.survey.variants[..] {
            [] => String::new(),
            [only] => format!(": with and without {}", self.survey.called.or_name(&only.variant)),
            _ => ": as it stands, and with each change".to_owned(),
        };
        let guide = if std::ptr::eq(family, &raw const WIN_RATE) { Guide::Even(0.5) } else { Guide::None };
        let rows = drawn.iter().map(|name| spoken(name)).collect();
        let plot = Plot::Bars { rows, series: self.survey.all().take(MAX_SERIES).map(series).collect(), guide };
        let title = format!("{measure}, by {}{changed}", self.key);
        Chart { name: name.into(), title, measure: measure.into(), share: true, plot }
    }

    fn largest(&self, variant: &VariantFigures, most: usize) -> Vec<&String> {
        let share = |name: &String| variant.metric(&SHARE.of(name)).and_then(|share| share.value).unwrap_or(0.0);
        let mut places: Vec<_> = (0..self.names.len()).collect();
        places.sort_by(|&a, &b| share(&self.names[b]).total_cmp(&share(&self.names[a])));
        places.truncate(most);
        places.sort_unstable();
        places.into_iter().map(|place| &self.names[place]).collect()
    }

    fn survival(&self, variant: &VariantFigures) -> Chart {
        let series = |name: &String| {
            let steps = (1..=self.longest).map_while(|bouts| {
                let figure = variant.metric(&SURVIVAL.of_pair(&bouts.to_string(), name))?;
                Dot::of(bouts, figure).filter(|_| bouts == 1 || figure.n >= Some(FEWEST))
            });
            let all_alive = Dot { x: 0.0, value: 1.0, low: 1.0, high: 1.0 };
            Series::new(spoken(name), [all_alive].into_iter().chain(steps).collect())
        };
        let series = self.largest(variant, MAX_SERIES).into_iter().map(series).collect();
        let is_base = variant.variant == self.survey.base.variant;
        let which =
            if self.names.len() > MAX_SERIES { format!(", for the {MAX_SERIES} commonest") } else { String::new() };
        let under = if is_base { String::new() } else { format!(". {}", self.under(variant)) };
        let title = format!("Still alive, by {}{which}{under}", self.key);
        let chart = charts::survival(title, "Still alive", "Bouts fought", series);
        if is_base { chart } else { Chart { name: format!("survival-{}", variant.variant), ..chart } }
    }
}
