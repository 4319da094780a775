//! How much of an effect each `--with` has when it is played alone.

use serde_json::{Value, json};

use crate::analysis::effect::{Effect, tornado};
use crate::answer::chart::Chart;
use crate::answer::{Column, Text, TextTable, text};
use crate::error::Result;
use crate::run::measure::Survey;
use crate::run::scenario::Variant;
use crate::run::study::Study;

/// The effect of all `--with` changes together (`whole`), and the figures of each change played `alone`.
pub(super) struct SeparateEffects<'a> {
    whole: &'a Effect<'a>,
    with: &'a [String],
    alone: Survey,
}

impl<'a> SeparateEffects<'a> {
    pub fn play(study: &mut Study, survey: &Survey, with: &'a [String], whole: &'a Effect) -> Result<Self> {
        let parts = with.chunks(1).map(|one| Variant::setting(study.scenario.files(), "--with", one));
        study.replace_variants(parts.collect::<Result<Vec<_>>>()?);
        // One may need a rule that another brings.
        study.lenient = true;
        Ok(Self { whole, with, alone: study.measure_at(survey.depth)? })
    }

    fn effects(&self) -> impl Iterator<Item = (&str, Option<Effect<'_>>)> {
        self.with.iter().map(|set| {
            let played = self.alone.variants.iter().find(|variant| variant.variant == *set);
            let effect = played.and_then(|it| Effect::of(&self.alone, it, &self.whole.after.key, self.with.len()));
            (set.as_str(), effect)
        })
    }

    /// Changes that cancel out leave no effect to share.
    fn share(&self, value: f64) -> Option<f64> {
        self.whole.real.then(|| value / self.whole.value)
    }

    fn portion(&self, value: f64) -> String {
        self.share(value).map(|share| format!("about {:.0}%", (100.0 * share).round() + 0.0)).unwrap_or_default()
    }

    pub fn finding(&self) -> Option<Text> {
        let effects = self.effects().filter_map(|(set, effect)| Some((set, effect?)));
        let real = effects.filter(|(_, effect)| effect.real && self.whole.real);
        let (set, most) =
            real.max_by(|a, b| (a.1.value / self.whole.value).total_cmp(&(b.1.value / self.whole.value)))?;
        let (meaning, portion) = (most.after.key.label(), self.portion(most.value));
        Some(text!["Of the effect on ", meaning, ", ", set, " carries most: alone it gives ", portion, " of it."])
    }

    pub fn table(&self) -> TextTable {
        let row = |(set, effect): (&str, Option<Effect>)| match effect {
            Some(effect) if effect.real => {
                [set.into(), effect.difference.change_stated(), self.portion(effect.value).into()]
            }
            Some(effect) => [set.into(), effect.difference.change_stated(), "none proven".into()],
            None => [set, "cannot be played alone", ""].map(Text::from),
        };
        let rest = self.whole.value - self.effects().filter_map(|(_, effect)| Some(effect?.value)).sum::<f64>();
        let rest = ["only in combination", "", &self.portion(rest)].map(Text::from);
        let title = format!("What each change does to {}", self.whole.after.key.label());
        TextTable::new(
            title,
            [Column::words("Change"), Column::figures("Alone"), Column::words("Share of the effect")],
            self.effects().map(row).chain(self.whole.real.then_some(rest)),
        )
    }

    pub fn chart(&self) -> Option<Chart> {
        let effects = self.effects().chain([("all together", Some(*self.whole))]);
        let rows: Vec<_> = effects.map(|(set, effect)| (set.to_owned(), [effect])).collect();
        let meaning = self.whole.after.key.label();
        let title = format!("Together the changes move {meaning} by {}", self.whole.difference.change());
        tornado("parts".into(), title, ["change"], &rows)
    }

    pub fn json(&self) -> Value {
        let part = |(set, effect): (&str, Option<Effect>)| {
            let share = effect.and_then(|effect| self.share(effect.value));
            json!({ "with": set, "alone": effect.map(|effect| effect.difference), "share": share })
        };
        self.effects().map(part).collect()
    }
}
