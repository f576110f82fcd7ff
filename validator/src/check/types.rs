//! Making, measuring and spelling types.

use super::{Checker, Meaning};
use crate::Code;
use crate::hir::{
    ExprId, ImageAccess, ImageKind, Layout, Qualifiers, Scalar, Space, Span, Type, TypeId,
};
use crate::token::{Symbol, sym};

/// The types that every program starts with, at fixed handles.
pub(crate) mod ty {
    use crate::hir::{Scalar, TypeId};

    pub(super) const SCALARS: [Scalar; 12] = {
        use Scalar::*;
        [
            Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double,
        ]
    };

    pub const fn of(scalar: Scalar) -> TypeId {
        TypeId::new(scalar as usize)
    }

    pub const BOOL: TypeId = of(Scalar::Bool);
    pub const CHAR: TypeId = of(Scalar::Char);
    pub const INT: TypeId = of(Scalar::Int);
    pub const LONG: TypeId = of(Scalar::Long);
    pub const ULONG: TypeId = of(Scalar::ULong);
    pub const HALF: TypeId = of(Scalar::Half);
    pub const VOID: TypeId = TypeId::new(SCALARS.len());
    pub const ERROR: TypeId = TypeId::new(SCALARS.len() + 1);
    pub const SAMPLER: TypeId = TypeId::new(SCALARS.len() + 2);
}

/// A type as a declaration has it. The qualifiers and space of an array are those of its elements.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Qualified {
    pub ty: TypeId,
    pub qualifiers: Qualifiers,
    /// `None` if none was written.
    pub space: Option<Space>,
    /// The alignment that a typedef's attribute put in place of the type's own.
    pub align: Option<u32>,
    /// It is `size_t` or its kin, whose width the host cannot know.
    pub is_device_sized: bool,
    /// It is an image, and `read_only` or `write_only` was written.
    pub has_access: bool,
}

impl From<TypeId> for Qualified {
    fn from(ty: TypeId) -> Self {
        Self {
            ty,
            qualifiers: Qualifiers::default(),
            space: None,
            align: None,
            is_device_sized: false,
            has_access: false,
        }
    }
}

/// The operators that ask about a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Size,
    Alignment,
    VecStep,
}

impl Qualifiers {
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            is_const: self.is_const | other.is_const,
            is_volatile: self.is_volatile | other.is_volatile,
            is_restrict: self.is_restrict | other.is_restrict,
        }
    }
}

/// The signed integer type as wide as `scalar`, which comparisons of vectors give.
pub(super) const fn mask_of(scalar: Scalar) -> Scalar {
    match scalar.size() {
        1 => Scalar::Char,
        2 => Scalar::Short,
        4 => Scalar::Int,
        _ => Scalar::Long,
    }
}

fn scalar_named(name: Symbol) -> Option<Scalar> {
    Some(match name {
        sym::CHAR => Scalar::Char,
        sym::UCHAR => Scalar::UChar,
        sym::SHORT => Scalar::Short,
        sym::USHORT => Scalar::UShort,
        sym::INT => Scalar::Int,
        sym::UINT | sym::CL_MEM_FENCE_FLAGS => Scalar::UInt,
        sym::LONG | sym::PTRDIFF_T | sym::INTPTR_T => Scalar::Long,
        sym::ULONG | sym::SIZE_T | sym::UINTPTR_T => Scalar::ULong,
        sym::HALF => Scalar::Half,
        sym::FLOAT => Scalar::Float,
        sym::DOUBLE => Scalar::Double,
        _ => return None,
    })
}

fn image_named(name: Symbol) -> Option<ImageKind> {
    Some(match name {
        sym::IMAGE1D_T => ImageKind::D1,
        sym::IMAGE1D_BUFFER_T => ImageKind::D1Buffer,
        sym::IMAGE1D_ARRAY_T => ImageKind::D1Array,
        sym::IMAGE2D_T => ImageKind::D2,
        sym::IMAGE2D_ARRAY_T => ImageKind::D2Array,
        sym::IMAGE3D_T => ImageKind::D3,
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn intern_basic_types(&mut self) {
        let scalars = ty::SCALARS.map(Type::Scalar).into_iter();
        for ty in scalars.chain([Type::Void, Type::Error, Type::Sampler]) {
            self.tree.types.intern(ty);
        }
    }

    #[inline]
    pub fn kind(&self, ty: TypeId) -> Type {
        self.tree.types.get(ty)
    }

    pub fn vector(&mut self, element: Scalar, lanes: u8) -> TypeId {
        match lanes {
            1 => ty::of(element),
            _ => self.tree.types.intern(Type::Vector(element, lanes)),
        }
    }

    pub(super) fn pointer(
        &mut self,
        pointee: TypeId,
        space: Space,
        qualifiers: Qualifiers,
    ) -> TypeId {
        self.tree.types.intern(Type::Pointer {
            pointee,
            space,
            qualifiers,
        })
    }

    /// The element type and number of lanes of a scalar or vector.
    #[inline]
    pub(super) fn shape(&self, ty: TypeId) -> Option<(Scalar, u8)> {
        match self.kind(ty) {
            Type::Scalar(scalar) => Some((scalar, 1)),
            Type::Vector(scalar, lanes) => Some((scalar, lanes)),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn is_integer(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), Type::Scalar(scalar) if !scalar.is_float())
    }

    #[inline]
    pub(super) fn is_pointer(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), Type::Pointer { .. })
    }

    #[inline]
    pub(super) fn is_opaque(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), Type::Image(..) | Type::Sampler)
    }

    /// What is left of `ty` without its array dimensions.
    pub(super) fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = self.kind(ty) {
            ty = element;
        }
        ty
    }

    /// Whether `name` is one of the type names that OpenCL C declares. A program may hide them.
    #[inline]
    fn is_builtin_type(&self, name: Symbol) -> bool {
        let last = if self.profile.declares_1_2() {
            sym::IMAGE2D_ARRAY_T
        } else {
            sym::IMAGE3D_T
        };
        (sym::UCHAR..=last).contains(&name) || name.vector_type().is_some()
    }

    /// Whether an identifier names a type here.
    #[inline]
    pub fn is_type_name(&self, name: Symbol) -> bool {
        match self.scopes.lookup(name) {
            Some(binding) => matches!(binding.meaning, Meaning::Typedef(_)),
            None => self.is_builtin_type(name),
        }
    }

    /// What a built-in name stands for, unless the profile lacks that type.
    pub(super) fn builtin_type(&mut self, name: Symbol) -> Option<Qualified> {
        let ty = match (name, name.vector_type()) {
            (_, Some((element, lanes))) => self.vector(scalar_named(element)?, lanes),
            (sym::SAMPLER_T, _) => ty::SAMPLER,
            _ if (sym::EVENT_T..=sym::IMAGE2D_ARRAY_T).contains(&name)
                && !self.profile.declares_1_2() =>
            {
                return None;
            }
            (sym::EVENT_T, _) => self.event_type(),
            _ if let Some(kind) = image_named(name) => self
                .tree
                .types
                .intern(Type::Image(kind, ImageAccess::ReadOnly)),
            _ => ty::of(scalar_named(name)?),
        };
        Some(Qualified {
            is_device_sized: (sym::SIZE_T..=sym::UINTPTR_T).contains(&name),
            ..ty.into()
        })
    }

    /// The type that an identifier names, or else an error.
    pub fn named_type(&mut self, name: Symbol, span: Span) -> Qualified {
        if let Some(Meaning::Typedef(ty)) = self.scopes.lookup(name).map(|found| found.meaning) {
            return ty;
        }
        match self.builtin_type(name) {
            Some(found) => {
                if let Type::Vector(element, _) = self.kind(found.ty) {
                    self.require(element, span);
                }
                found
            }
            None => {
                self.unknown_type(name, span);
                ty::ERROR.into()
            }
        }
    }

    /// Levels of pointer, array and member in a type.
    pub(super) fn depth(&self, ty: TypeId) -> u32 {
        self.type_depths.get(ty.index()).copied().unwrap_or(0)
    }

    /// Records the depth of a new type, and gives the type unless it is too deep.
    pub(super) fn with_depth(&mut self, ty: TypeId, depth: u32, span: Span) -> TypeId {
        if depth > self.limits.nesting {
            self.too_deep(span, "this type");
            return ty::ERROR;
        }
        if self.type_depths.len() <= ty.index() {
            self.type_depths.resize(ty.index() + 1, 0);
        }
        self.type_depths[ty.index()] = depth;
        ty
    }

    /// The pointer that a declarator makes.
    pub fn pointer_to(&mut self, pointee: Qualified, span: Span) -> TypeId {
        if pointee.ty == ty::ERROR || self.refuse_opaque(pointee.ty, span, "be pointed to") {
            return ty::ERROR;
        }
        let space = pointee.space.unwrap_or(Space::Private);
        let target = self.loosely_aligned(pointee, span);
        let pointer = self.pointer(target, space, pointee.qualifiers);
        self.with_depth(pointer, self.depth(target) + 1, span)
    }

    /// The array that a declarator makes.
    pub fn array_of(&mut self, element: TypeId, length: Option<u64>, span: Span) -> TypeId {
        if self.refuse_opaque(element, span, "be an element of an array") {
            return ty::ERROR;
        }
        let Some(layout) = self.layout(element, span, "an element of an array") else {
            return ty::ERROR;
        };
        if !self.check_size(
            u128::from(layout.size) * u128::from(length.unwrap_or(0)),
            span,
        ) {
            return ty::ERROR;
        }
        let array = self.tree.types.intern(Type::Array { element, length });
        self.with_depth(array, self.depth(element) + 1, span)
    }

    /// The value of the expression in a declarator's brackets. `None` has been reported.
    pub fn array_length(&mut self, length: ExprId) -> Option<u64> {
        let length = self.value(length);
        let (ty, span) = (self.type_of(length), self.span(length));
        if self.is_integer(ty) && self.integer(length).is_none() {
            self.report(
                Code::VariableLengthArray,
                span,
                "the length of an array must be a constant",
            )
            .note("OpenCL C has no variable-length arrays")
            .help("use a constant upper bound, a `-D` macro, or a `local` pointer argument");
            return None;
        }
        match self.constant_integer(length, "the length of an array")? {
            length @ 1.. => Some(length as u64),
            length => {
                let message = format!("the length of an array must be positive, and is {length}");
                self.report(Code::InvalidType, span, message);
                None
            }
        }
    }

    /// Whether a type of this size is within the limit.
    pub(super) fn check_size(&mut self, size: u128, span: Span) -> bool {
        let limit = self.limits.type_bytes;
        let fits = size <= u128::from(limit);
        if !fits {
            let message = format!("this type has {size} bytes, and the limit is {limit}");
            self.report(Code::TypeSizeLimit, span, message)
                .help("keep large arrays in buffers, and reach them through pointers");
        }
        fits
    }

    /// The layout of a type that must be complete because it is that of `what`.
    #[inline]
    pub(super) fn layout(&mut self, ty: TypeId, span: Span, what: &str) -> Option<Layout> {
        let layout = self.tree.types.layout(ty);
        if layout.is_none() && ty != ty::ERROR {
            self.incomplete(ty, span, what);
        }
        layout
    }

    #[cold]
    fn incomplete(&mut self, ty: TypeId, span: Span, what: &str) {
        let message = format!(
            "{what} cannot have type {}, which has no size",
            self.spelt(ty)
        );
        let help = match self.kind(ty) {
            Type::Record(_) => "define it above this line, or use a pointer to it",
            Type::Array { .. } => "give the array a length",
            _ => "use a scalar, vector, pointer or struct type",
        };
        self.report(Code::IncompleteType, span, message).help(help);
    }

    /// `sizeof`, `__alignof__` or `vec_step` of a type.
    pub fn measure(&mut self, measure: Measure, of: Qualified, span: Span) -> ExprId {
        let value = match measure {
            Measure::Size => self
                .layout(of.ty, span, "the operand of `sizeof`")
                .map(|l| l.size),
            Measure::Alignment => self
                .layout(of.ty, span, "the operand of `__alignof__`")
                .map(|layout| of.align.map_or(layout.align, u64::from)),
            Measure::VecStep => {
                let lanes = self
                    .shape(of.ty)
                    .map(|(_, lanes)| lanes.next_power_of_two());
                if lanes.is_none() && of.ty != ty::ERROR {
                    let found = self.spelt(of.ty);
                    let message = format!("`vec_step` takes a scalar or a vector, not {found}");
                    self.report(Code::InvalidOperands, span, message);
                }
                lanes.map(u64::from)
            }
        };
        match value {
            Some(value) => self.int(value, Scalar::ULong, span),
            None => self.poison(span),
        }
    }

    /// A type, in backticks.
    pub fn spelt(&self, ty: TypeId) -> String {
        crate::diagnostic::quote(&self.spell(ty))
    }

    /// A type as a cast would have it.
    pub(super) fn spell(&self, mut ty: TypeId) -> String {
        let mut declarator = String::new();
        // What qualifies `ty`, from the pointer that leads to it.
        let mut words = String::new();
        let base = loop {
            // Messages are cut short anyway, and a warning may be composed for every statement.
            if declarator.len() > 40 {
                break "...".into();
            }
            match self.kind(self.unwrapped(ty)) {
                _ if Some(ty) == self.event => break "event_t".into(),
                Type::Pointer {
                    pointee,
                    space,
                    qualifiers,
                } => {
                    declarator = format!("*{words}{declarator}");
                    words = [
                        (space != Space::Private, space.name()),
                        (qualifiers.is_const, "const"),
                        (qualifiers.is_volatile, "volatile"),
                    ]
                    .iter()
                    .filter(|(is_present, _)| *is_present)
                    .flat_map(|(_, word)| [word, " "])
                    .collect();
                    ty = pointee;
                }
                Type::Array { element, length } => {
                    if declarator.starts_with('*') {
                        declarator = format!("({declarator})");
                    }
                    declarator += &length.map_or("[]".into(), |length| format!("[{length}]"));
                    ty = element;
                }
                Type::Void => break "void".into(),
                Type::Scalar(scalar) => break scalar.name().into(),
                Type::Vector(scalar, lanes) => break format!("{}{lanes}", scalar.name()),
                Type::Record(record) => break self.spell_record(record),
                Type::Image(kind, access) => break format!("{} {}", access.name(), kind.name()),
                Type::Sampler => break "sampler_t".into(),
                Type::Error => break "?".into(),
            }
        };
        let gap = if declarator.starts_with(['*', '(']) {
            " "
        } else {
            ""
        };
        format!("{words}{base}{gap}{declarator}")
    }
}
