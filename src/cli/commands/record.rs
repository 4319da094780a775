use std::path::PathBuf;

use clap::Args;

use crate::campaign_book::record::{Entry, LockedFolder, check_free, locate, record};
use crate::cli::context::{Context, Status};
use crate::cli::options::{InputArgs, SamplingArgs, random_seed};
use crate::cli::output::Output;
use crate::error::{Problem, Result};
use crate::report;
use crate::run::options::{Effort, RunOptions};
use crate::run::study::Study;

/// The campaigns that are played for the chances from here.
const USUAL_TRIALS: u64 = 4000;

/// Settle an evening's real bouts in the campaign's book, correct an evening, or take one back
#[derive(Args)]
#[command(mut_arg("out", |arg| arg.help("A new folder for the book [default: the book changes in place]")))]
#[command(mut_arg("seed", |arg| arg.help("The seed of the evening's rolls [default: the one it had, or a random one]")))]
#[command(mut_arg("trials", |arg| arg.help("How many campaigns to play for the chances from here [default: 4000]")))]
#[command(after_help = "Examples:
  munus record table.toml night-1.csv --out club
  munus record club night-2.csv
  munus record club mended.csv --games 1
  munus record club --undo")]
pub(in crate::cli) struct RecordArgs {
    #[command(flatten)]
    input: InputArgs,
    /// The results, as `munus card --out` lays them out: a CSV file or a workbook
    #[arg(required_unless_present = "undo")]
    sheet: Option<PathBuf>,
    /// Replace the sheet of this evening, and work the later ones out again
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Take the last evening back
    #[arg(long, conflicts_with_all = ["sheet", "games", "bouts_only", "again", "no_bouts", "seed", "set"])]
    undo: bool,
    /// Stop before the auction, for a table that rolls the time between games itself
    #[arg(long)]
    bouts_only: bool,
    /// Take a sheet that has the same bouts as another evening
    #[arg(long)]
    again: bool,
    /// Take a sheet that has no bout
    #[arg(long)]
    no_bouts: bool,
    #[command(flatten)]
    dice: SamplingArgs,
    #[command(flatten)]
    output: Output,
}

impl RecordArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let (disk, out) = (&*context.disk, self.output.folder());
        let (file, home) = locate(disk, &self.input.file);
        let is_book = self.input.load_campaign(context, "record")?.loaded.base.table("book").is_some();
        let lock = match out {
            Some(out) => {
                drop(LockedFolder::to_read(out)?);
                check_free(disk, out)?;
                LockedFolder::to_read(&home)?
            }
            None if is_book && file.ends_with("campaign.toml") => LockedFolder::to_write(&home)?,
            None => {
                let problem =
                    Problem::new(format!("`{}` is not a book's folder or its `campaign.toml`", file.display()));
                return Err(problem.help("to start a book, name a folder for it, as in `--out club`").into());
            }
        };
        // Another `record` may have changed the book before the lock was had.
        let scenario = self.input.load_locked(context, &file)?;
        // The chances are played on other dice than the evening's, whose seed is a secret.
        let options =
            RunOptions { effort: Effort::Trials(self.dice.trials.unwrap_or(USUAL_TRIALS)), ..scenario.options() };
        let study = Study::without_variants(&context.runner, &scenario, options, Vec::new())?;
        let random_seed = random_seed().map_err(Problem::new)?.into();
        let entry = self.sheet.as_deref().map(|sheet| Entry {
            sheet,
            games: self.games,
            seed: self.dice.seed,
            random_seed,
            bouts_only: self.bouts_only,
            may_repeat: self.again,
            may_be_empty: self.no_bouts,
        });
        let mut recorded = record(&study, entry.as_ref())?;
        recorded.answer.warnings = context.warnings()?;
        let pages = report::book_pages(&recorded.answer, disk).into_iter().collect();
        let answer = match out {
            Some(out) => {
                drop(lock);
                let lock = LockedFolder::to_write(out)?;
                check_free(disk, out)?;
                let (change, answer) = recorded.copy_to(out, pages)?;
                report::check_replaceable(out, change.write.keys(), disk)?;
                lock.commit(&change).map(|()| answer)?
            }
            None => {
                let (change, answer) = recorded.in_place(pages);
                lock.commit(&change).map(|()| answer)?
            }
        };
        self.output.print(context, &answer)?;
        context.console.note(&format!("The report is {}", out.unwrap_or(&home).join("report.html").display()));
        Ok(Status::Done)
    }
}
