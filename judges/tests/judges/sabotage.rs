//! The test of the tests: with any one safety pass switched off, a judge must object.
