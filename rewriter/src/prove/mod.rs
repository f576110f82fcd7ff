//! Which checks are needless.
use crate::ir::CheckId;
#[derive(Clone, Debug, Default)]
pub(crate) struct Proven(Vec<bool>);
impl Proven {
    pub fn has(&self, check: CheckId) -> bool {
        self.0.get(check.index()).is_some_and(|&proven| proven)
    }
}
