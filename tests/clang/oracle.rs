//! What clang makes of a program: its errors, its expressions and its declarations.
//!
//! Types are spelt as the validator's built-in table spells them, without outermost qualifiers.
#![allow(non_upper_case_globals)]

use std::ops::Range;
use std::ptr;

use clang_sys::*;

use webcl_validate::libclang::{Unit, take_string};

#[derive(Clone, Debug)]
pub struct Error {
    pub line: u32,
    pub message: String,
}

/// An expression that the author wrote, as opposed to an implicit conversion.
pub struct Expression {
    pub range: Range<usize>,
    pub ty: String,
}

/// A node of a live unit's tree.
#[derive(Clone, Copy)]
struct Node<'a>(CXCursor, &'a Unit<'a>);

pub fn errors(unit: &Unit<'_>) -> Vec<Error> {
    let parse = |text: &String| {
        let (place, message) = text.split_once("error: ").unwrap_or(("", text));
        let line = place.split(':').nth(1).and_then(|line| line.parse().ok());
        Error {
            line: line.unwrap_or(0),
            message: message.to_owned(),
        }
    };
    unit.errors().iter().map(parse).collect()
}

/// The expressions in functions, parents first.
pub fn expressions(unit: &Unit<'_>) -> Vec<Expression> {
    let mut found = Vec::new();
    let mut pending = Node::root(unit).children();
    pending.retain(|node| node.kind() == CXCursor_FunctionDecl);
    while let Some(node) = pending.pop() {
        let is_written = matches!(
            node.kind(),
            CXCursor_DeclRefExpr..=CXCursor_CallExpr
                | CXCursor_IntegerLiteral..=CXCursor_CompoundLiteralExpr
                | CXCursor_UnaryExpr
        );
        if is_written
            && !node.starts_in_macro()
            && let Some(ty) = node.ty()
        {
            let range = node.range();
            found.push(Expression { range, ty });
        }
        pending.extend(node.children());
    }
    found
}

/// Each function's name and prototype, those of headers too.
pub fn prototypes(unit: &Unit<'_>) -> Vec<(String, String)> {
    let mut nodes = Node::root(unit).children();
    nodes.retain(|node| node.kind() == CXCursor_FunctionDecl);
    let prototype = |node: &Node<'_>| {
        // SAFETY: the cursor is a function of a live unit, and each index is below the count.
        let (name, returns, params) = unsafe {
            let ty = clang_getCursorType(node.0);
            let count = clang_getNumArgTypes(ty).max(0) as u32;
            (
                take_string(clang_getCursorSpelling(node.0)),
                spell(clang_getResultType(ty)),
                Vec::from_iter((0..count).map(|index| spell(clang_getArgType(ty, index)))),
            )
        };
        let text = format!("{returns} {name}({})", params.join(", "));
        (name, text)
    };
    nodes.iter().map(prototype).collect()
}

impl<'a> Node<'a> {
    fn root(unit: &'a Unit<'a>) -> Self {
        // SAFETY: the unit is live.
        Self(unsafe { clang_getTranslationUnitCursor(unit.raw()) }, unit)
    }

    fn kind(self) -> CXCursorKind {
        self.0.kind
    }

    fn children(self) -> Vec<Self> {
        extern "C" fn collect(
            child: CXCursor,
            _: CXCursor,
            all: CXClientData,
        ) -> CXChildVisitResult {
            // SAFETY: `all` is the vector below, which nothing else uses during the visit.
            unsafe { &mut *all.cast::<Vec<CXCursor>>() }.push(child);
            CXChildVisit_Continue
        }
        let mut all: Vec<CXCursor> = Vec::new();
        // SAFETY: the cursor's unit is live, and `collect` expects this data.
        unsafe { clang_visitChildren(self.0, collect, (&raw mut all).cast()) };
        all.into_iter().map(|child| Self(child, self.1)).collect()
    }

    /// `None` for the name of a function.
    fn ty(self) -> Option<String> {
        // SAFETY: the cursor's unit is live.
        unsafe {
            let ty = clang_getCanonicalType(clang_getCursorType(self.0));
            (!matches!(ty.kind, CXType_FunctionProto | CXType_FunctionNoProto)).then(|| spell(ty))
        }
    }

    /// All that one macro produces has the same position, so it cannot be paired.
    fn starts_in_macro(self) -> bool {
        // SAFETY: the cursor's unit is live.
        unsafe {
            clang_Location_isFromMainFile(clang_getRangeStart(clang_getCursorExtent(self.0))) == 0
        }
    }

    fn range(self) -> Range<usize> {
        // SAFETY: the cursor's unit is live, and the results that are not wanted may be null.
        unsafe {
            let extent = clang_getCursorExtent(self.0);
            let [start, end] = [clang_getRangeStart(extent), clang_getRangeEnd(extent)].map(|at| {
                let mut offset = 0;
                let (file, line, column) = (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
                clang_getExpansionLocation(at, file, line, column, &mut offset);
                offset as usize
            });
            start..end
        }
    }
}

/// # Safety
///
/// The type's unit is live.
unsafe fn spell(ty: CXType) -> String {
    // SAFETY: every type here comes from the one that the caller vouches for.
    unsafe {
        let ty = clang_getCanonicalType(ty);
        let name = match ty.kind {
            CXType_Void => "void",
            CXType_Bool => "bool",
            CXType_Char_S | CXType_SChar => "char",
            CXType_UChar => "uchar",
            CXType_Short => "short",
            CXType_UShort => "ushort",
            CXType_Int => "int",
            CXType_UInt => "uint",
            CXType_Long => "long",
            CXType_ULong => "ulong",
            CXType_Half => "half",
            CXType_Float => "float",
            CXType_Double => "double",
            CXType_OCLImage1dRO..=CXType_OCLImage3dWO => {
                let words = take_string(clang_getTypeSpelling(ty));
                let image = words.find("read_only").or(words.find("write_only"));
                return words[image.unwrap_or(0)..].to_owned();
            }
            CXType_OCLSampler => "sampler_t",
            CXType_Enum => {
                return spell(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(ty)));
            }
            CXType_ExtVector => {
                return format!(
                    "{}{}",
                    spell(clang_getElementType(ty)),
                    clang_getNumElements(ty)
                );
            }
            CXType_ConstantArray | CXType_IncompleteArray => {
                let length = clang_getArraySize(ty).max(0);
                return format!("{}[{length}]", spell(clang_getArrayElementType(ty)));
            }
            CXType_Record => {
                let [size, align] = [clang_Type_getSizeOf(ty), clang_Type_getAlignOf(ty)];
                return format!("record({}, {})", size.max(0), align.max(0));
            }
            CXType_Pointer => {
                let pointee = clang_getPointeeType(ty);
                let word = |is_there: u32, word| if is_there != 0 { word } else { "" };
                let space = match clang_getAddressSpace(pointee) {
                    1 => "global",
                    2 => "local",
                    3 => "constant",
                    _ => "private",
                };
                return format!(
                    "{}{}{space} {} *",
                    word(clang_isConstQualifiedType(pointee), "const "),
                    word(clang_isVolatileQualifiedType(pointee), "volatile "),
                    spell(pointee)
                );
            }
            _ => return take_string(clang_getTypeSpelling(ty)),
        };
        name.to_owned()
    }
}
