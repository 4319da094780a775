pub(super) fn catalogue() {}
