//! The C99 preprocessor.

use crate::diagnostic::Sink;
use crate::token::{Interner, Token};
use crate::{Options, Source};

pub(crate) struct Predefined {
    pub name: &'static str,
}

pub(crate) const PREDEFINED: &[Predefined] = &[];

/// A program after preprocessing.
pub(crate) struct Preprocessed {
    /// Ends with the only `Eof`. There is no `Stray`, `Hash` or `HashHash`, and no identifier of 256
    /// characters or more that has not been reported.
    pub tokens: Vec<Token>,
    pub names: Interner,
}

/// Gives `None` after an error that leaves the tokens not worth parsing.
pub(crate) fn preprocess(_: &Source, _: &Options, _: &mut Sink) -> Option<Preprocessed> {
    None
}
