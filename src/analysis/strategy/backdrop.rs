//! The plain figures that stand behind what `strategy` finds.

use crate::analysis::plain;
use crate::answer::{Answer, Text, TextTable};
use crate::run::measure::Survey;
use crate::run::study::Study;

/// What a plain run would say of these figures.
pub(super) fn told(study: &Study, survey: Survey) -> Answer {
    Answer { rules: study.rules(), ..plain::answer(survey, &study.options.metrics) }
}

/// The same, with its tables behind `--all`, and with other findings.
pub(super) fn backdrop(study: &Study, survey: Survey, findings: Vec<Text>) -> Answer {
    let answer = told(study, survey);
    Answer { findings, tables: answer.tables.into_iter().map(TextTable::in_detail).collect(), ..answer }
}
