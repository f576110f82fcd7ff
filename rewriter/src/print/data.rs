//! Program-scope data.

use super::types::without_half;
use super::{Printer, put};
use crate::ir::{Object, ObjectKind, PACKED_REACH, Scalar, TAG_SHIFT, Ty, wrap};

impl Printer<'_> {
    /// The program-scope objects that the code named.
    pub(super) fn program_data(&mut self) {
        let ids = self.data.clone();
        for &id in &ids {
            let object = &self.module.objects[id];
            let ObjectKind::Data { bytes, pointers } = &object.kind else {
                continue;
            };
            let mut bytes = bytes.clone();
            bytes.resize(object.footprint() as usize, 0);
            for &(at, target, offset) in pointers {
                let packed = (i64::from(self.module.objects[target].tag) << TAG_SHIFT)
                    + offset.clamp(-PACKED_REACH, PACKED_REACH);
                if let Some(slot) = bytes.get_mut(at as usize..at as usize + 8) {
                    slot.copy_from_slice(&packed.to_le_bytes());
                }
            }
            self.declare_object(id);
            self.push(" =");
            self.open();
            self.words(&bytes, stored_element(object));
            self.close();
            self.push(";");
        }
        self.push(if ids.is_empty() { "" } else { "\n" });
    }

    /// The elements of an array, but for the zeros at its end.
    fn words(&mut self, bytes: &[u8], element: Ty) {
        let width = element.size() as usize;
        let used = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0) / width + 1;
        for (position, chunk) in bytes.chunks(width).take(used).enumerate() {
            if position % 8 == 0 {
                self.line("")
            } else {
                self.push(" ")
            }
            let bits = chunk
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            match element.scalar() {
                Some(Scalar::Float) => self.float(f32::from_bits(bits as u32).into(), element),
                Some(Scalar::Double) => self.float(f64::from_bits(bits), element),
                Some(scalar) if scalar.is_signed() && width >= 4 => {
                    self.integer(wrap(bits.into(), scalar), element)
                }
                Some(scalar) if scalar.is_signed() => {
                    self.integer(wrap(bits.into(), scalar), Ty::INT)
                }
                _ => put!(self.out, "{bits:#x}{}", if width == 8 { "UL" } else { "" }),
            }
            self.push(",");
        }
    }
}

/// Data is written as scalars. Floats of which one is not finite become unsigned words with the same bits.
pub(super) fn stored_element(object: &Object) -> Ty {
    let ObjectKind::Data { bytes, .. } = &object.kind else {
        return without_half(object.element);
    };
    let is_finite = |chunk: &[u8]| match *chunk {
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]).is_finite(),
        _ => chunk
            .try_into()
            .is_ok_and(|bytes| f64::from_le_bytes(bytes).is_finite()),
    };
    let scalar = without_half(object.element).with_lanes(1);
    match scalar.size() {
        size if scalar.is_float() && bytes.chunks(size as usize).all(is_finite) => scalar,
        _ if !scalar.is_float() => scalar,
        4 => Ty::UINT,
        8 => Ty::ULONG,
        _ => scalar.unsigned(),
    }
}
