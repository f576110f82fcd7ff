//! The names that every [`Interner`](super::Interner) starts with.
//!
//! In a constant's name, `UU` stands for two underscores and `U` for one.

use super::Symbol;
use crate::preprocess::PREDEFINED;

macro_rules! names {
    (
        keywords { $($keyword:ident $keyword_text:literal)* }
        others { $($other:ident $other_text:literal)* }
        vectors { $($vector:literal)* }
    ) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { EMPTY, $($keyword,)* $($other,)* }

        /// Symbols that can be matched on.
        #[allow(dead_code, reason = "a name is listed to be interned, whether or not it is matched")]
        pub mod sym {
            use super::{Index, Symbol};

            pub const EMPTY: Symbol = Symbol::from_index(Index::EMPTY as usize);
            $(pub const $keyword: Symbol = Symbol::from_index(Index::$keyword as usize);)*
            $(pub const $other: Symbol = Symbol::from_index(Index::$other as usize);)*
        }

        const KEYWORDS: usize = [$($keyword_text),*].len();
        const VECTORS: usize = [$($vector),*].len();
        const LISTED: &[&str] = &["", $($keyword_text,)* $($other_text,)* $($vector,)*];
    };
}

names! {
    keywords {
        AUTO "auto" BREAK "break" CASE "case" CHAR "char" CONST "const" CONTINUE "continue"
        DEFAULT "default" DO "do" DOUBLE "double" ELSE "else" ENUM "enum" EXTERN "extern"
        FLOAT "float" FOR "for" GOTO "goto" IF "if" INLINE "inline" INT "int" LONG "long"
        REGISTER "register" RESTRICT "restrict" RETURN "return" SHORT "short" SIGNED "signed"
        SIZEOF "sizeof" STATIC "static" STRUCT "struct" SWITCH "switch" TYPEDEF "typedef"
        UNION "union" UNSIGNED "unsigned" VOID "void" VOLATILE "volatile" WHILE "while" BOOL "bool"
        HALF "half" TRUE "true" FALSE "false" KERNEL "kernel" GLOBAL "global" LOCAL "local"
        CONSTANT "constant" PRIVATE "private" READ_ONLY "read_only" WRITE_ONLY "write_only"
        READ_WRITE "read_write" VEC_STEP "vec_step" UU_KERNEL "__kernel" UU_GLOBAL "__global"
        UU_LOCAL "__local" UU_CONSTANT "__constant" UU_PRIVATE "__private" UU_GENERIC "__generic"
        UU_READ_ONLY "__read_only" UU_WRITE_ONLY "__write_only" UU_READ_WRITE "__read_write"
        UU_CONST "__const" UU_INLINE "__inline" UU_RESTRICT "__restrict" UU_VOLATILE "__volatile"
        UU_SIGNED "__signed" UU_ATTRIBUTE "__attribute" UU_ASM "__asm" UU_TYPEOF "__typeof"
        UU_ALIGNOF "__alignof" UU_CONST_UU "__const__" UU_INLINE_UU "__inline__"
        UU_RESTRICT_UU "__restrict__" UU_VOLATILE_UU "__volatile__" UU_SIGNED_UU "__signed__"
        UU_ATTRIBUTE_UU "__attribute__" UU_ASM_UU "__asm__" UU_TYPEOF_UU "__typeof__"
        UU_ALIGNOF_UU "__alignof__" UU_EXTENSION_UU "__extension__" U_BOOL "_Bool"
        U_COMPLEX "_Complex" U_IMAGINARY "_Imaginary" U_ALIGNOF "_Alignof"
        U_STATIC_ASSERT "_Static_assert" UU_BUILTIN_OFFSETOF "__builtin_offsetof"
    }
    others {
        UCHAR "uchar" USHORT "ushort" UINT "uint" ULONG "ulong" SIZE_T "size_t"
        PTRDIFF_T "ptrdiff_t" INTPTR_T "intptr_t" UINTPTR_T "uintptr_t" IMAGE2D_T "image2d_t"
         SAMPLER_T "sampler_t"
        CL_MEM_FENCE_FLAGS "cl_mem_fence_flags" EVENT_T "event_t" IMAGE3D_T "image3d_t" IMAGE1D_T "image1d_t" IMAGE1D_BUFFER_T "image1d_buffer_t"
        IMAGE1D_ARRAY_T "image1d_array_t" IMAGE2D_ARRAY_T "image2d_array_t"
        ASM "asm" TYPEOF "typeof"
        DEFINED "defined" U_PRAGMA "_Pragma" VA_ARGS "__VA_ARGS__" DEFINE "define" UNDEF "undef"
        IFDEF "ifdef" IFNDEF "ifndef" ELIF "elif" ENDIF "endif" INCLUDE "include" LINE "line"
        ERROR "error" WARNING "warning" PRAGMA "pragma"
    }
    vectors {
        "char2" "char3" "char4" "char8" "char16"
        "uchar2" "uchar3" "uchar4" "uchar8" "uchar16"
        "short2" "short3" "short4" "short8" "short16"
        "ushort2" "ushort3" "ushort4" "ushort8" "ushort16"
        "int2" "int3" "int4" "int8" "int16"
        "uint2" "uint3" "uint4" "uint8" "uint16"
        "long2" "long3" "long4" "long8" "long16"
        "ulong2" "ulong3" "ulong4" "ulong8" "ulong16"
        "half2" "half3" "half4" "half8" "half16"
        "float2" "float3" "float4" "float8" "float16"
        "double2" "double3" "double4" "double8" "double16"
    }
}

/// The names above, and then those of the predefined macros.
pub(super) static NAMES: [&str; LISTED.len() + PREDEFINED.len()] = {
    let mut names = [""; LISTED.len() + PREDEFINED.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = match index.checked_sub(LISTED.len()) {
            None => LISTED[index],
            Some(index) => PREDEFINED[index].name,
        };
        index += 1;
    }
    names
};

pub fn keywords() -> &'static [&'static str] {
    &LISTED[1..=KEYWORDS]
}

impl Symbol {
    /// Whether this is a keyword of C99, OpenCL C or GNU C. The names of types that OpenCL C adds,
    /// such as `uint` and `float4`, are not.
    #[inline]
    pub fn is_keyword(self) -> bool {
        (1..=KEYWORDS).contains(&self.index())
    }

    /// For a name such as `float4`, the name of its element and its number of lanes.
    #[inline]
    pub fn vector_type(self) -> Option<(Symbol, u8)> {
        use sym::*;
        const ELEMENTS: [Symbol; VECTORS / 5] = [
            CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE,
        ];
        let index = self.index().checked_sub(LISTED.len() - VECTORS)?;
        Some((*ELEMENTS.get(index / 5)?, [2, 3, 4, 8, 16][index % 5]))
    }

    /// The symbol of the predefined macro with this index.
    pub(crate) const fn of_predefined(index: usize) -> Symbol {
        Symbol::from_index(LISTED.len() + index)
    }
}
