//! Arrays in the host's memory: the specification's `ArrayBufferView`.

use crate::error::{Result, ensure};

mod sealed {
    pub trait Sealed: bytemuck::Pod + Send + Sync {}
}

/// A number type that host arrays are made of.
pub trait Element: sealed::Sealed {
    /// This type, as a value.
    const TYPE: ElementType;
}

macro_rules! elements {
    ($($variant:ident $type:ident,)*) => {
        /// The type of a host array's elements.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ElementType {
            $(#[doc = concat!("`", stringify!($type), "`")] $variant,)*
        }

        impl ElementType {
            /// The bytes in one element.
            pub fn size(self) -> usize {
                match self {
                    $(Self::$variant => size_of::<$type>(),)*
                }
            }
        }

        $(
            impl sealed::Sealed for $type {}

            impl Element for $type {
                const TYPE: ElementType = ElementType::$variant;
            }

            impl<'a> From<&'a $type> for View<'a> {
                fn from(value: &'a $type) -> Self {
                    std::slice::from_ref(value).into()
                }
            }
        )*
    };
}

elements! {
    I8 i8,
    U8 u8,
    I16 i16,
    U16 u16,
    I32 i32,
    U32 u32,
    I64 i64,
    U64 u64,
    F32 f32,
    F64 f64,
}

/// A host array to be read. References to numbers, slices, arrays and vectors convert to it.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(crate) element: ElementType,
    pub(crate) bytes: &'a [u8],
}

/// A host array to be written. Mutable references to slices, arrays and vectors convert to it.
#[derive(Debug)]
pub struct ViewMut<'a> {
    pub(crate) element: ElementType,
    pub(crate) bytes: &'a mut [u8],
}

impl<'a> View<'a> {
    /// An array whose type is known only at run time. `bytes` need not be aligned.
    pub fn new(element: ElementType, bytes: &'a [u8]) -> Self {
        Self { element, bytes }
    }

    /// Checks that `bytes`, the argument called `what`, is a whole number of elements.
    pub(crate) fn check_whole(&self, what: &str, bytes: usize) -> Result<()> {
        let size = self.element.size();
        ensure!(
            bytes.is_multiple_of(size),
            InvalidValue,
            "{what} is {bytes}, which is not a multiple of hostPtr's {size}-byte elements"
        );
        Ok(())
    }
}

impl<'a> ViewMut<'a> {
    /// An array whose type is known only at run time. `bytes` need not be aligned.
    pub fn new(element: ElementType, bytes: &'a mut [u8]) -> Self {
        Self { element, bytes }
    }

    pub(crate) fn as_view(&self) -> View<'_> {
        View::new(self.element, self.bytes)
    }
}

impl<'a, T: Element> From<&'a [T]> for View<'a> {
    fn from(array: &'a [T]) -> Self {
        Self::new(T::TYPE, bytemuck::cast_slice(array))
    }
}

impl<'a, T: Element, const N: usize> From<&'a [T; N]> for View<'a> {
    fn from(array: &'a [T; N]) -> Self {
        array.as_slice().into()
    }
}

impl<'a, T: Element> From<&'a Vec<T>> for View<'a> {
    fn from(array: &'a Vec<T>) -> Self {
        array.as_slice().into()
    }
}

impl<'a, T: Element> From<&'a mut [T]> for ViewMut<'a> {
    fn from(array: &'a mut [T]) -> Self {
        Self::new(T::TYPE, bytemuck::cast_slice_mut(array))
    }
}

impl<'a, T: Element, const N: usize> From<&'a mut [T; N]> for ViewMut<'a> {
    fn from(array: &'a mut [T; N]) -> Self {
        array.as_mut_slice().into()
    }
}

impl<'a, T: Element> From<&'a mut Vec<T>> for ViewMut<'a> {
    fn from(array: &'a mut Vec<T>) -> Self {
        array.as_mut_slice().into()
    }
}

/// `len` zero bytes. A page chooses `len`, so running out is an error and not an abort.
pub(crate) fn zeroed(len: usize) -> Result<Vec<u8>> {
    bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| crate::error::error!(OutOfHostMemory, "could not allocate {len} bytes"))
}
