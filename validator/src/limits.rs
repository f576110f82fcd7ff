//! Budgets that keep the time, memory and stack of validation, and of the driver, bounded.

macro_rules! limits {
    ($($(#[doc = $doc:literal])* $name:ident: $type:ty = $default:expr, at most $most:expr;)*) => {
        /// What a program may not exceed. The defaults are far above real use.
        ///
        /// With the defaults, no program needs more than 1 MiB of stack in a release build. A host that raises
        /// [`Limits::nesting`] or [`Limits::call_depth`] must give more in proportion.
        ///
        /// ```
        /// use webcl_validator::{Limits, Options};
        ///
        /// let options = Options::new().limits(Limits::new().source_bytes(100_000).nesting(64));
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Limits {
            $(pub(crate) $name: $type,)*
        }

        impl Default for Limits {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Limits {
            /// The default limits.
            pub fn new() -> Self {
                Self::default()
            }

            $(
                $(#[doc = $doc])*
                #[doc = concat!(
                    "\n\nThe default is `", stringify!($default),
                    "`, and a value above `", stringify!($most), "` counts as that."
                )]
                #[must_use]
                pub fn $name(mut self, limit: $type) -> Self {
                    self.$name = limit.min($most);
                    self
                }
            )*
        }
    };
}

limits! {
    /// Bytes of source, as UTF-8, together with the macros of the options and each inclusion of a file.
    source_bytes: usize = 8 << 20, at most 1 << 29;
    /// Files that include one another in a chain.
    include_depth: u32 = 200, at most 1 << 10;
    /// Tokens in the program after preprocessing.
    tokens: usize = 2 << 20, at most 1 << 29;
    /// Depth of nested expressions, statements, declarators, types, initialisers and macro calls.
    nesting: u32 = 256, at most 1 << 16;
    /// Tokens that macros read as arguments or produce, in the whole program.
    expansion_tokens: usize = 4 << 20, at most 1 << 29;
    /// Bytes in one type.
    type_bytes: u64 = 16 << 20, at most 1 << 31;
    /// Bytes of private memory in one kernel with the functions that it calls.
    private_bytes: u64 = 1 << 20, at most 1 << 31;
    /// Bytes of `local` variables in one kernel.
    local_bytes: u64 = 1 << 20, at most 1 << 31;
    /// Bytes of `constant` variables and strings in the program.
    constant_bytes: u64 = 16 << 20, at most 1 << 31;
    /// Expressions and statements in one kernel once every call is inlined, as drivers do.
    inlined_size: u64 = 4 << 20, at most 1 << 40;
    /// Length of a chain of calls.
    call_depth: u32 = 64, at most 1 << 16;
    /// Errors to report before giving up, and likewise warnings. At least one error is reported.
    diagnostics: usize = 50, at most 1 << 16;
}

impl Limits {
    /// How much of a file is worth reading. In any encoding, this many bytes are more than the limit
    /// on source size, so a host can stop there and still get the right verdict.
    pub fn file_bytes(&self) -> u64 {
        // UTF-32, with a byte order mark.
        4 * (self.source_bytes as u64 + 2)
    }
}
