//! Samplers and images, whose bits belong to the driver and must never be seen or forged.

use super::constant::Known;
use super::convert::Purpose;
use super::{Checker, Declared, Meaning, Name, ty};
use crate::Code;
use crate::hir::{Addressing, ExprId, ExprKind, Sampler, Space, Span, Type, TypeId};
use crate::profile::Construct;

// The bits of the predefined `CLK_` macros.
const NORMALIZED: i128 = 0x01;
const ADDRESSING: i128 = 0x0e;
const NEAREST: i128 = 0x10;
const LINEAR: i128 = 0x20;

impl Checker<'_> {
    /// Reports that an image or sampler cannot `act` so, and says whether `ty` is one.
    #[inline]
    pub(super) fn refuse_opaque(&mut self, ty: TypeId, span: Span, act: &str) -> bool {
        let (code, noun) = match self.kind(ty) {
            Type::Image(..) => (Code::InvalidImage, "an image"),
            Type::Sampler => (Code::InvalidSampler, "a sampler"),
            _ => return false,
        };
        self.report(code, span, format!("{noun} cannot {act}"))
            .help("pass it by itself, from parameter to parameter");
        true
    }

    /// The sampler that an integer stands for.
    pub(super) fn sampler_from_flags(&mut self, flags: ExprId) -> ExprId {
        let span = self.span(flags);
        let Some(bits) = self.integer(flags) else {
            self.report(
                Code::InvalidSampler,
                span,
                "a sampler cannot be made from a run-time integer",
            )
            .help("use a constant of `CLK_` flags, or take a `sampler_t` argument");
            return self.poison(span);
        };
        let is_valid = bits & !(NORMALIZED | ADDRESSING | NEAREST | LINEAR) == 0
            && bits & (NEAREST | LINEAR) != NEAREST | LINEAR;
        let addressing = match bits & ADDRESSING {
            2 if is_valid => Addressing::ClampToEdge,
            4 if is_valid => Addressing::Clamp,
            6 if is_valid => Addressing::Repeat,
            8 if is_valid => Addressing::MirroredRepeat,
            0 if is_valid && self.forbid(Construct::NoAddressing, span).is_some() => {
                return self.poison(span);
            }
            // The same inside the image, and defined outside it.
            0 if is_valid => Addressing::ClampToEdge,
            _ => {
                self.report(Code::InvalidSampler, span, "these flags do not describe a sampler")
                    .help("combine one `CLK_ADDRESS_`, one `CLK_FILTER_` and one `CLK_NORMALIZED_COORDS_` flag");
                return self.poison(span);
            }
        };
        let sampler = Sampler {
            normalized: bits & NORMALIZED != 0,
            addressing,
            linear: bits & LINEAR != 0,
        };
        self.add(ExprKind::Sampler(sampler), ty::SAMPLER, span, Known::No)
    }

    /// Declares a sampler variable. It cannot change, so it is only a name for its initialiser.
    pub fn declare_sampler(&mut self, name: Name, declared: &Declared, value: Option<ExprId>) {
        let is_placed = match declared.ty.space {
            Some(Space::Global | Space::Local) => false,
            Some(Space::Constant) => true,
            _ => self.function.is_some() || declared.ty.qualifiers.is_const,
        };
        if !is_placed || value.is_none() {
            let message = match is_placed {
                true => "a sampler variable needs an initialiser",
                false => "a sampler here must be `const` or `constant`, in no other address space",
            };
            self.report(Code::InvalidSampler, name.span, message)
                .help("write `const sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;`");
        }
        let value = value.map(|value| self.coerce(value, ty::SAMPLER, Purpose::Initializer));
        let exprs = &self.tree.exprs;
        let meaning = match value.map(|value| &exprs[value].kind) {
            Some(&ExprKind::Sampler(sampler)) => Meaning::Sampler(sampler),
            Some(&ExprKind::Load(place)) => match exprs[place].kind {
                ExprKind::Var(parameter) => Meaning::Variable(parameter),
                _ => Meaning::Invalid,
            },
            _ => Meaning::Invalid,
        };
        self.bind(name, meaning);
    }
}
