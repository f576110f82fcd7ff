//! Type names, and the views through which memory is accessed.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use crate::ir::{ImageKind, Module, Scalar, Space, Stmt, Ty, walk};

/// The qualifier of an address space, with its space.
pub(super) fn qualifier(space: Space) -> &'static str {
    match space {
        Space::Private => "",
        Space::Global => "global ",
        Space::Constant => "constant ",
        Space::Local => "local ",
    }
}

pub(super) fn space_name(space: Space) -> &'static str {
    if space == Space::Private {
        "private"
    } else {
        qualifier(space).trim_end()
    }
}

pub(super) fn lane_suffix(lanes: u8) -> String {
    match lanes {
        1 => String::new(),
        _ => lanes.to_string(),
    }
}

/// `half` cannot be declared without its extension, so it is stored as `ushort`.
pub(super) fn without_half(element: Ty) -> Ty {
    element.half_as(Scalar::UShort)
}

/// The address spaces in which a compiler could wrongly take two accesses to be apart because their
/// types differ. Global and constant memory count as one, since a buffer can be passed as both.
pub(super) fn aliased_spaces(module: &Module) -> FxHashSet<Space> {
    let mut first: FxHashMap<Space, Option<Scalar>> = FxHashMap::default();
    let mut aliased = FxHashSet::default();
    for &id in &module.order {
        walk::each(&module.functions[id].body, &mut |stmt| {
            if let Stmt::Access(access) = stmt {
                let space = if access.operation.space == Space::Constant {
                    Space::Global
                } else {
                    access.operation.space
                };
                let scalar = access.operation.ty.unsigned().scalar();
                if *first.entry(space).or_insert(scalar) != scalar {
                    aliased.insert(space);
                }
            }
        });
    }
    if aliased.contains(&Space::Global) {
        aliased.insert(Space::Constant);
    }
    aliased
}

/// PoCL 3.1 aborts on `get_image_width` of an image over a buffer, which a guard asks for. It
/// treats the two types alike.
const BUFFER_AS_IMAGE: &str =
    "#ifdef POCL_DEVICE_ADDRESS_BITS\n#define image1d_buffer_t image1d_t\n#endif";

impl Printer<'_> {
    pub(super) fn type_name(&mut self, ty: Ty) -> Cow<'static, str> {
        match ty {
            Ty::Num(scalar, lanes) => {
                self.support.note(scalar);
                if lanes == 1 {
                    scalar.name().into()
                } else {
                    format!("{}{lanes}", scalar.name()).into()
                }
            }
            Ty::Blob { size, align } => self.blob(size, align.into()).into(),
            Ty::Base(space) => format!("{}uchar *", qualifier(space)).into(),
            Ty::Image { kind, writes } => {
                if writes && kind == ImageKind::D3 {
                    self.support.enable("cl_khr_3d_image_writes");
                }
                if kind == ImageKind::D1Buffer {
                    self.support
                        .add(kind.name().to_owned(), |_| BUFFER_AS_IMAGE.to_owned());
                }
                format!(
                    "{}_only {}",
                    if writes { "write" } else { "read" },
                    kind.name()
                )
                .into()
            }
            Ty::Sampler => "sampler_t".into(),
        }
    }

    pub(super) fn ty(&mut self, ty: Ty) {
        let name = self.type_name(ty);
        self.push(&name);
    }

    /// A type, ready for the name that it declares.
    pub(super) fn declarator(&mut self, ty: Ty) {
        self.ty(ty);
        if !matches!(ty, Ty::Base(_)) {
            self.push(" ");
        }
    }

    /// A struct of `size` bytes that may alias anything.
    pub(super) fn blob(&mut self, size: u64, align: u64) -> String {
        self.support.add(format!("_wcl_bytes{size}_{align}"), |name| {
            let (word, width) = match align {
                1 => ("uchar", 1),
                2 => ("ushort", 2),
                _ => ("uint", 4),
            };
            format!("typedef struct __attribute__((aligned({align}), may_alias)) {{ {word} w[{}]; }} {name};", (size / width).max(1))
        })
    }

    /// The type through which to access a `ty` that is aligned to `align`, and the member to select.
    pub(super) fn view(
        &mut self,
        ty: Ty,
        align: u64,
        may_alias: bool,
    ) -> (Cow<'static, str>, &'static str) {
        let plain = self.type_name(ty);
        if align < ty.align() {
            let name = format!("_wcl_{}_at{align}", plain.trim_start_matches("_wcl_"));
            let define = |name: &str| {
                format!(
                    "typedef struct __attribute__((packed, aligned({align}), may_alias)) {{ {plain} v; }} {name};"
                )
            };
            (self.support.add(name, define).into(), ".v")
        } else if may_alias && ty.scalar().is_some() && ty.size() > 1 {
            (
                self.support
                    .add(format!("_wcl_{plain}"), |name| {
                        format!("typedef {plain} __attribute__((may_alias)) {name};")
                    })
                    .into(),
                "",
            )
        } else {
            (plain, "")
        }
    }
}
