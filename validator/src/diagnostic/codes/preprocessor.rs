//! Codes of the lexer and the preprocessor.

codes! {}
