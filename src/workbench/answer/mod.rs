use super::{Progress, scenario::PageScenario};
use crate::error::Result;
#[derive(serde::Deserialize)]
pub(super) struct Question {}
pub(super) fn answer(_: &PageScenario, _: &Question, _: bool, _: Progress) -> Result<()> {
    Ok(())
}
