pub(super) fn open(_: Vec<super::scenario::NamedFile>) -> crate::error::Result<()> {
    Ok(())
}
