use super::scenario::PageScenario;
use crate::error::Result;
#[derive(serde::Deserialize)]
pub(super) struct Edit {}
pub(super) fn edit(_: &PageScenario, _: &[Edit]) -> Result<String> {
    Ok(String::new())
}
pub(super) fn house_rules(_: &PageScenario) -> Result<()> {
    Ok(())
}
