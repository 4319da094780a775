use std::path::PathBuf;

use clap::Args;

use crate::analysis::{mercy, replay};
use crate::cli::options::Sets;
use crate::cli::output::Output;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::games::mercy::KIND;
use crate::games::mercy::plea::Facts;
use crate::run::scenario::Scenario;

/// The exact odds of the crowd's mercy, and the roll that is needed; with no flags, the whole card
#[derive(Args)]
#[command(after_help = "Examples:
  munus mercy
  munus mercy --rank veteranus --accolades 1 --dealt 40
  munus mercy campaign.toml --rank spectatus --variant kinder_crowd")]
pub(in crate::cli) struct MercyArgs {
    /// A mercy scenario or a campaign, whose house rules apply
    file: Option<PathBuf>,
    /// tiro, spectatus or veteranus [default: tiro]
    #[arg(long, value_name = "RANK")]
    rank: Option<String>,
    /// How many accolades he holds
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    accolades: Option<u32>,
    /// The wounds that he dealt in this bout, in percent
    #[arg(long, value_name = "N", value_parser = wounds, allow_negative_numbers = true)]
    dealt: Option<u32>,
    /// The wounds that he has, in percent
    #[arg(long, value_name = "N", value_parser = wounds, allow_negative_numbers = true)]
    taken: Option<u32>,
    /// He was knocked out
    #[arg(long)]
    unconscious: bool,
    /// Anything else that the house rules read, as in attacks=14 or stable.place=2
    #[arg(long, value_name = "NAME=VALUE")]
    fact: Vec<String>,
    /// His stable, if it has mercy rules of its own
    #[arg(long, value_name = "NAME", requires = "file")]
    stable: Option<String>,
    /// Under one of the file's variants, or another reading of the text
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Report only this metric, or all that match a pattern such as 'spared.tiro*'
    #[arg(long, value_name = "METRIC")]
    metric: Vec<String>,
    #[command(flatten)]
    sets: Sets,
    #[command(flatten)]
    output: Output,
}

impl MercyArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let outlet = self.output.open(context)?;
        let mut scenario = match &self.file {
            Some(file) => self.sets.load(context, file)?,
            None => Scenario::of_rule_book(context.disk.clone(), &KIND, &self.sets.set)?,
        };
        let (facts, stable) = (self.facts()?, self.stable.as_deref());
        let variant = self.variant.as_deref().map(|name| replay::variant(&scenario, name)).transpose()?;
        if let Some(whole) = variant.as_ref().and_then(|variant| variant.whole.as_deref()) {
            scenario = whole.clone();
        }
        mercy::validate(&context.runner, &scenario, variant.as_ref(), &facts)?;
        if let Some(variant) = &variant {
            scenario.loaded.base = scenario.loaded.base.with(&variant.patch)?;
        }
        let mut answer = mercy::answer(&scenario, &facts, stable, &self.metric)?;
        let unplayed: Vec<String> = scenario.variants().map(|variant| variant.name).collect();
        match variant {
            Some(variant) => answer.title += &format!(", in the variant {}", variant.name),
            None if unplayed.is_empty() => {}
            None => answer.notes.push(format!("Add --variant NAME for {}.", unplayed.join(" or "))),
        }
        outlet.deliver(answer)
    }

    fn facts(&self) -> Result<Facts> {
        let numbers = [("accolades", self.accolades), ("dealt", self.dealt), ("taken", self.taken)];
        let numbers = numbers.into_iter().filter_map(|(name, number)| Some((name, number?.to_string())));
        let flags = numbers.chain(self.rank.clone().map(|rank| ("rank", rank)));
        let mut facts = Facts::default();
        for (name, value) in flags.chain(self.unconscious.then(|| ("unconscious", "true".to_owned()))) {
            facts.give(&format!("--{name}"), &format!("{name}={value}"))?;
        }
        self.fact.iter().try_for_each(|fact| facts.give("--fact", fact))?;
        Ok(facts)
    }
}

fn wounds(text: &str) -> Result<u32, String> {
    let percent = text.trim().trim_end_matches('%').trim_end().parse().ok().filter(|percent| *percent <= 100);
    percent.ok_or("wounds are a whole percentage from 0 to 100, such as 40".to_owned())
}
