//! The bytes of `constant` objects.

use super::Checker;
use super::constant::Known;
use crate::Code;
use crate::hir::{Address, ExprId, ExprKind, Image, Initializer, Storage};

impl Checker<'_> {
    /// Evaluates an initialiser whose parts do not overlap.
    pub(super) fn evaluate_image(&mut self, initializer: &Initializer, size: u64) -> Image {
        let mut image = Image {
            bytes: vec![0; size as usize],
            addresses: Vec::new(),
        };
        for &(at, value) in &initializer.parts {
            if self.store(&mut image, at, value).is_none() && !self.is_poison(value) {
                self.not_constant(value);
                break;
            }
        }
        image
    }

    /// Writes one value, if it is a constant.
    fn store(&self, image: &mut Image, at: u64, value: ExprId) -> Option<()> {
        let mut write = |skip: usize, bytes: &[u8]| {
            let start = at as usize + skip;
            image
                .bytes
                .get_mut(start..start + bytes.len())?
                .copy_from_slice(bytes);
            Some(())
        };
        match self.known(value) {
            Known::No | Known::Truth(_) => return None,
            Known::Number(_) | Known::Vector(_) => {
                let (element, _) = self.shape(self.type_of(value))?;
                let size = element.size() as usize;
                for (lane, number) in self.lanes_of(value)?.iter().enumerate() {
                    write(lane * size, &number.to_bits(element).to_le_bytes()[..size])?;
                }
            }
            Known::Absolute(0) => {}
            // Other bits would be a forged pointer.
            Known::Absolute(_) => return None,
            Known::Address(target, offset) => image.addresses.push(Address { at, target, offset }),
            Known::Object(var) => {
                let Storage::Constant(source) = &self.tree.vars[var].storage else {
                    return None;
                };
                write(0, &source.bytes)?;
                let moved = source.addresses.iter().map(|address| Address {
                    at: at + address.at,
                    ..*address
                });
                image.addresses.extend(moved);
            }
        }
        Some(())
    }

    #[cold]
    fn not_constant(&mut self, mut value: ExprId) {
        // Narrow the fault down to the first operand that is not constant.
        let is_unknown = |expr: &ExprId| matches!(self.known(*expr), Known::No | Known::Truth(_));
        loop {
            let operand = match &self.tree.exprs[value].kind {
                ExprKind::Convert(operand)
                | ExprKind::Splat(operand)
                | ExprKind::Unary(_, operand) => Some(*operand).filter(is_unknown),
                ExprKind::Binary(_, left, right) => [*left, *right].into_iter().find(is_unknown),
                ExprKind::Vector(parts) => parts.iter().copied().find(is_unknown),
                _ => None,
            };
            match operand {
                Some(operand) => value = operand,
                None => break,
            }
        }
        let help = match self.tree.exprs[value].kind {
            ExprKind::Call(..)
            | ExprKind::Builtin(..)
            | ExprKind::Reinterpret(_)
            | ExprKind::ConvertBuiltin { .. } => {
                "functions cannot be called here: write the result, or use a macro"
            }
            _ => {
                "use literals, macros, enumerators, `constant` scalars and addresses of `constant` objects"
            }
        };
        let message = "`constant` memory must be initialised with constants, and this is not one";
        self.report(Code::NotConstant, self.span(value), message)
            .help(help);
    }
}
