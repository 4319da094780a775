use super::scenario::PageScenario;
use crate::error::Result;
pub(super) fn describe(_: &PageScenario) -> Result<()> {
    Ok(())
}
