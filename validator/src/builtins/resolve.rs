//! Overload resolution.
//!
//! OpenCL C does not say how a call with inexact arguments is resolved. Nearly every driver is
//! built on clang, so these are clang's rules, which are those of C++: the overload that is no
//! worse for any argument than each of the others, and better for one.

use smallvec::SmallVec;

use super::Function;
use super::form::{Concrete, Element, Form, Overload, Shape, Slot, Width};
use crate::hir::{ImageAccess, Qualifiers, Scalar, Space, Type, TypeId, Types};

/// The most parameters that a built-in has.
const MAX_PARAMS: usize = 3;
/// The most overloads that a [`Mismatch`] lists.
const MAX_NEAR: usize = 4;

/// An argument of a call, after loading and the decay of arrays.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Argument {
    pub(crate) ty: TypeId,
    /// It is a null pointer constant: an integer constant zero, or one cast to `void *`.
    pub(crate) is_null: bool,
}

/// The optional floating-point types that are usable at a call.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Floats {
    pub(crate) half: bool,
    pub(crate) double: bool,
}

impl Floats {
    const ALL: Self = Self {
        half: true,
        double: true,
    };

    const fn allow(self, element: Scalar) -> bool {
        match element {
            Scalar::Half => self.half,
            Scalar::Double => self.double,
            _ => true,
        }
    }
}

/// The overload that a call means. A pointer argument may differ from its parameter in pointee and
/// qualifiers, and an integer may stand for a sampler, just as in a call of the program's own.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub(crate) returns: TypeId,
    pub(crate) params: SmallVec<[TypeId; MAX_PARAMS]>,
}

/// Why a call means no overload.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    pub(crate) kind: MismatchKind,
    /// The few overloads that come nearest, as prototypes.
    pub(crate) near: Vec<String>,
    /// What to write instead, if the mistake is a known one.
    pub(crate) help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MismatchKind {
    /// Every overload takes this many arguments, and the call has another number.
    Arity(usize),
    NoMatch,
    Ambiguous,
    /// The call would be right if this type, `half` or `double`, were usable.
    Needs(Scalar),
    /// An image is read without a sampler, as only OpenCL 1.2 allows.
    SamplerlessRead,
}

/// How well an argument suits a parameter, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Exact,
    Promotion,
    Conversion,
    /// A scalar becomes a vector.
    Splat,
    /// What C allows and C++ does not: from `void *`, or a run-time integer as a sampler.
    OnlyInC,
    /// A pointer to another type, or one that loses a qualifier: a warning in C.
    IncompatiblePointer,
    Impossible,
}

/// An argument as ranking sees it.
#[derive(Clone, Copy, Debug)]
struct Given {
    ty: Type,
    /// What it points to, if it is a pointer.
    pointee: Option<Type>,
    is_null: bool,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    overload: Overload,
    ranks: [Rank; MAX_PARAMS],
}

impl Candidate {
    fn new(overload: Overload, given: &[Given]) -> Self {
        let mut ranks = [Rank::Exact; MAX_PARAMS];
        for ((slot, param), argument) in ranks.iter_mut().zip(overload.params()).zip(given) {
            *slot = rank(argument, param);
        }
        Self { overload, ranks }
    }

    fn beats(&self, other: &Self) -> bool {
        // The right pointer type outweighs the other arguments: `atomic_add(uint *, 1)`.
        let [ours, theirs] = [self, other].map(|c| c.ranks.contains(&Rank::IncompatiblePointer));
        if ours != theirs {
            return theirs;
        }
        self.ranks != other.ranks && self.ranks.iter().zip(&other.ranks).all(|(a, b)| a <= b)
    }
}

impl Function {
    /// Chooses the overload for a call. No argument has the error type.
    pub(crate) fn resolve(
        &self,
        arguments: &[Argument],
        floats: Floats,
        types: &mut Types,
    ) -> Result<Signature, Mismatch> {
        let given: SmallVec<[Given; MAX_PARAMS]> = arguments
            .iter()
            .map(|argument| {
                let ty = types.get(argument.ty);
                let pointee = match ty {
                    Type::Pointer { pointee, .. } => Some(types.get(pointee)),
                    _ => None,
                };
                let is_null = argument.is_null;
                Given {
                    ty,
                    pointee,
                    is_null,
                }
            })
            .collect();
        let overload = self
            .best(&given, floats)
            .ok_or_else(|| self.mismatch(&given, floats))?;
        let returns = overload.returns().intern(types);
        let params = overload.params().zip(arguments).zip(&given);
        let params = params.map(|((param, argument), given)| match param {
            Concrete::Value(shape) if shape.ty() == given.ty => argument.ty,
            _ => param.intern(types),
        });
        Ok(Signature {
            returns,
            params: params.collect(),
        })
    }

    fn arity(&self) -> usize {
        self.forms[0].params.len()
    }

    fn best(&self, given: &[Given], floats: Floats) -> Option<Overload> {
        if self.is_wide_atomic(given) {
            return None;
        }
        let mut viable: SmallVec<[Candidate; 16]> = SmallVec::new();
        for candidate in self.viable(given, floats) {
            if candidate.ranks == [Rank::Exact; MAX_PARAMS] {
                return Some(candidate.overload);
            }
            viable.push(candidate);
        }
        let best = viable
            .iter()
            .reduce(|best, next| if next.beats(best) { next } else { best })?;
        let beaten = viable.iter().filter(|other| best.beats(other)).count();
        (beaten + 1 == viable.len()).then_some(best.overload)
    }

    fn viable(&self, given: &[Given], floats: Floats) -> impl Iterator<Item = Candidate> {
        self.forms
            .iter()
            .filter(move |form| form.params.len() == given.len())
            .flat_map(move |form| plausible(form, given))
            .filter(move |overload| floats.allow(overload.element))
            .map(move |overload| Candidate::new(overload, given))
            .filter(|candidate| !candidate.ranks.contains(&Rank::Impossible))
    }

    /// Whether this is a 32-bit atomic on a 64-bit integer. Taking that for an incompatible pointer would
    /// update half of the counter, where a driver with the extension updates it all.
    fn is_wide_atomic(&self, given: &[Given]) -> bool {
        let pointee = given.first().and_then(|pointer| pointer.pointee);
        matches!(pointee, Some(Type::Scalar(Scalar::Long | Scalar::ULong)))
            && self.name.starts_with("atom")
            && !self.forms[0].elements.has(Scalar::Long)
    }

    #[cold]
    fn mismatch(&self, given: &[Given], floats: Floats) -> Mismatch {
        let viable: Vec<Candidate> = self.viable(given, floats).collect();
        let has_arity = self
            .forms
            .iter()
            .any(|form| form.params.len() == given.len());
        let kind = if self.name.starts_with("read_image") && given.len() == 2 && !has_arity {
            match given[1].ty {
                Type::Vector(..) => MismatchKind::SamplerlessRead,
                _ => MismatchKind::Arity(self.arity()),
            }
        } else if !has_arity {
            MismatchKind::Arity(self.arity())
        } else if let Some(overload) = self.best(given, Floats::ALL) {
            MismatchKind::Needs(overload.element)
        } else if viable.is_empty() || self.is_wide_atomic(given) {
            MismatchKind::NoMatch
        } else {
            MismatchKind::Ambiguous
        };

        let mut near: Vec<Candidate> = if kind == MismatchKind::Ambiguous {
            let is_unbeaten = |one: &&Candidate| !viable.iter().any(|other| other.beats(one));
            viable.iter().filter(is_unbeaten).copied().collect()
        } else {
            let floats = match kind {
                MismatchKind::Needs(_) => Floats::ALL,
                _ => floats,
            };
            let overloads = self.forms.iter().flat_map(Form::overloads);
            let usable = overloads.filter(|overload| floats.allow(overload.element));
            usable.map(|one| Candidate::new(one, given)).collect()
        };
        near.sort_by_cached_key(|candidate| distance(candidate, given));
        near.truncate(MAX_NEAR);
        Mismatch {
            kind,
            near: near.iter().map(|c| c.overload.spell(self.name)).collect(),
            help: self.help(kind, given),
        }
    }

    fn help(&self, kind: MismatchKind, given: &[Given]) -> Option<String> {
        let name = self.name;
        match kind {
            MismatchKind::Arity(_) | MismatchKind::Needs(_) | MismatchKind::SamplerlessRead => {
                return None;
            }
            MismatchKind::NoMatch | MismatchKind::Ambiguous => {}
        }
        if self.is_wide_atomic(given) {
            return Some("count in an `int` or a `uint`: only `--std CL1.2` has 64-bit atomics, and only by their `atom_` names".into());
        }
        let form = &self.forms[0];
        let specific = form.params.iter().zip(given).find_map(|(slot, argument)| {
            Some(match (*slot, argument.ty) {
                (Slot::Image(_, ImageAccess::ReadOnly), Type::Image(_, ImageAccess::WriteOnly)) => {
                    "a `write_only` image cannot be read; pass a second, `read_only` one".into()
                }
                (Slot::Image(_, ImageAccess::WriteOnly), Type::Image(_, ImageAccess::ReadOnly)) => {
                    "declare the image `write_only`; without a qualifier it is `read_only`".into()
                }
                (Slot::Pointer(..), Type::Pointer { space, .. })
                    if !form.spaces.contains(&space) =>
                {
                    wrong_space(name, space, form.spaces)
                }
                (Slot::Pointer(_, Width::Fixed(1), _), _) => match argument.pointee? {
                    Type::Vector(element, _) => {
                        format!(
                            "`{name}` takes a pointer to single elements, such as `{}`",
                            element.name()
                        )
                    }
                    Type::Scalar(element) if element.is_float() && name.starts_with("atom") => {
                        "of the atomics only `atomic_xchg` takes a `float`; for the others, loop \
                         on `atomic_cmpxchg` over the value's bits (`as_uint`)"
                            .into()
                    }
                    _ => return None,
                },
                (_, Type::Scalar(element) | Type::Vector(element, _))
                    if name == "abs" && element.is_float() =>
                {
                    "`abs` is for integers: use `fabs`".into()
                }
                _ => return None,
            })
        });
        let has_vector = given.iter().any(|one| matches!(one.ty, Type::Vector(..)));
        specific.or_else(|| match kind {
            MismatchKind::Ambiguous => {
                Some("cast the arguments to the parameter types of the overload you mean".into())
            }
            _ if has_vector => Some(
                "vectors are never converted implicitly: use `convert_<type>(..)` or a swizzle"
                    .into(),
            ),
            _ => None,
        })
    }
}

fn wrong_space(name: &str, space: Space, allowed: &[Space]) -> String {
    let allowed: Vec<&str> = allowed.iter().map(|&space| space.name()).collect();
    format!(
        "`{name}` works on `{}` memory, and this pointer is into `{}` memory",
        allowed.join("` or `"),
        space.name()
    )
}

/// The overloads of a form that its vector arguments, which are never converted, leave open.
fn plausible(form: &'static Form, given: &[Given]) -> impl Iterator<Item = Overload> + use<> {
    let (mut elements, mut lanes) = (form.elements, form.lanes);
    for (slot, argument) in form.params.iter().zip(given) {
        if let (Slot::Value(element, width), Type::Vector(scalar, count)) = (*slot, argument.ty) {
            if let Element::Same = element {
                elements = elements.only(scalar);
            }
            if let Width::Same = width {
                lanes = lanes.only(count);
            }
        }
    }
    form.overloads_among(elements, lanes)
}

fn rank(argument: &Given, param: Concrete) -> Rank {
    match (argument.ty, param) {
        (ty, Concrete::Value(shape)) if ty == shape.ty() => Rank::Exact,
        (Type::Scalar(from), Concrete::Value(Shape { element, lanes: 1 })) => {
            let promotes = match element {
                Scalar::Int => from.size() < 4 && !from.is_float(),
                Scalar::Double => from == Scalar::Float,
                _ => false,
            };
            if promotes {
                Rank::Promotion
            } else {
                Rank::Conversion
            }
        }
        (Type::Scalar(_), Concrete::Value(_)) => Rank::Splat,
        (_, Concrete::Pointer(..)) if argument.is_null => Rank::Conversion,
        (
            Type::Pointer {
                space, qualifiers, ..
            },
            Concrete::Pointer(shape, wanted_space, wanted),
        ) if space == wanted_space => match argument.pointee {
            _ if loses(qualifiers, wanted) => Rank::IncompatiblePointer,
            Some(pointee) if pointee == shape.ty() => Rank::Exact,
            Some(Type::Void) => Rank::OnlyInC,
            _ => Rank::IncompatiblePointer,
        },
        (ty, Concrete::Image(kind, access)) if ty == Type::Image(kind, access) => Rank::Exact,
        (Type::Sampler, Concrete::Sampler) => Rank::Exact,
        (Type::Scalar(from), Concrete::Sampler) if !from.is_float() => Rank::OnlyInC,
        _ => Rank::Impossible,
    }
}

const fn loses(from: Qualifiers, to: Qualifiers) -> bool {
    (from.is_const && !to.is_const) || (from.is_volatile && !to.is_volatile)
}

/// How unlike the arguments an overload is, for listing the near ones first.
fn distance(candidate: &Candidate, given: &[Given]) -> u32 {
    let params = candidate.overload.params().zip(given).zip(candidate.ranks);
    params
        .map(|((param, argument), rank)| {
            let shapes = match param {
                Concrete::Value(wanted) => Shape::of(argument.ty).zip(Some(wanted)),
                Concrete::Pointer(wanted, ..) => {
                    argument.pointee.and_then(Shape::of).zip(Some(wanted))
                }
                _ => None,
            };
            let unlike = shapes.map_or(0, |(have, wanted)| {
                2 * u32::from(have.lanes != wanted.lanes)
                    + u32::from(have.element != wanted.element)
            });
            rank as u32 + unlike
        })
        .sum()
}
