//! One launch of a kernel, described without a device: its arguments, their
//! contents and what a right result looks like.

use std::thread;

use crate::check::{Element, Expected};

/// Which problem size to use.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Scale {
    /// Just enough to check results.
    Tiny,
    /// A few milliseconds on two CPU cores.
    Cpu,
    /// 0.2 to 2 ms on a data-centre GPU.
    Gpu,
}

impl Scale {
    pub fn pick<T>(self, tiny: T, cpu: T, gpu: T) -> T {
        match self {
            Self::Tiny => tiny,
            Self::Cpu => cpu,
            Self::Gpu => gpu,
        }
    }
}

pub struct Workload {
    /// The author's arguments, in order.
    pub args: Vec<Arg>,
    pub global: Vec<usize>,
    pub local: Vec<usize>,
}

impl Workload {
    /// A launch that covers `items`, rounded up to whole groups of `local`.
    pub fn new<const N: usize>(items: [usize; N], local: [usize; N], args: Vec<Arg>) -> Self {
        Self {
            args,
            global: (0..N)
                .map(|axis| items[axis].next_multiple_of(local[axis]))
                .collect(),
            local: local.to_vec(),
        }
    }
}

pub enum Arg {
    Int(i32),
    Uint(u32),
    Float(f32),
    /// Local memory, in bytes.
    Local(usize),
    Memory(Memory),
}

/// A buffer or an image.
pub struct Memory {
    pub bytes: usize,
    /// Width and height, if this is an RGBA8 image.
    pub image: Option<[usize; 2]>,
    /// The contents before a launch. Pure outputs have none, and are poisoned.
    pub initial: Option<Vec<u8>>,
    /// The contents after a launch, if the kernel writes here.
    pub expected: Option<Expected>,
}

impl Arg {
    pub fn int(value: usize) -> Self {
        Self::Int(value.try_into().expect("problem sizes fit an int"))
    }

    pub fn uint(value: usize) -> Self {
        Self::Uint(value.try_into().expect("problem sizes fit a uint"))
    }

    /// A buffer that the kernel only reads.
    pub fn input<T: Element>(len: usize, at: impl Fn(usize) -> T + Sync) -> Self {
        Self::Memory(Memory {
            bytes: len * size_of::<T>(),
            image: None,
            initial: Some(fill(len, at)),
            expected: None,
        })
    }

    /// A buffer whose every element the kernel writes.
    pub fn output<T: Element>(len: usize, expected: impl Fn(usize) -> T + 'static) -> Self {
        Self::Memory(Memory {
            bytes: len * size_of::<T>(),
            image: None,
            initial: None,
            expected: Some(Expected::new(expected)),
        })
    }

    /// A buffer that the kernel changes in place.
    pub fn updated<T: Element>(
        len: usize,
        before: impl Fn(usize) -> T + Sync,
        after: impl Fn(usize) -> T + 'static,
    ) -> Self {
        Self::Memory(Memory {
            bytes: len * size_of::<T>(),
            image: None,
            initial: Some(fill(len, before)),
            expected: Some(Expected::new(after)),
        })
    }

    /// Makes an input or output an RGBA8 image.
    pub fn into_image(mut self, size: [usize; 2]) -> Self {
        if let Self::Memory(memory) = &mut self {
            memory.image = Some(size);
        }
        self
    }
}

/// Encodes `len` elements, on all cores: a GPU's inputs run to gigabytes.
fn fill<T: Element>(len: usize, at: impl Fn(usize) -> T + Sync) -> Vec<u8> {
    let mut bytes = vec![0; len * size_of::<T>()];
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let share = len.div_ceil(threads).max(1 << 16);
    thread::scope(|scope| {
        for (part, chunk) in bytes.chunks_mut(share * size_of::<T>()).enumerate() {
            let at = &at;
            scope.spawn(move || {
                for (i, slot) in chunk.chunks_exact_mut(size_of::<T>()).enumerate() {
                    at(part * share + i).encode(slot);
                }
            });
        }
    });
    bytes
}

/// Random data as a function of the index, so that a reference can look up
/// any input element without a copy of the input being kept.
#[derive(Clone, Copy)]
pub struct Noise(pub u64);

impl Noise {
    pub fn bits(self, index: usize) -> u32 {
        let seed = (self.0 << 40 | index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        fastrand::Rng::with_seed(seed).u32(..)
    }

    pub fn below(self, index: usize, bound: usize) -> usize {
        (self.bits(index) as usize * bound) >> 32
    }

    pub fn byte(self, index: usize) -> u8 {
        self.bits(index) as u8
    }

    /// In `[0, 1)`, with few enough bits that scaling by a small integer is exact.
    pub fn unit(self, index: usize) -> f32 {
        (self.bits(index) >> 16) as f32 / 65536.0
    }

    /// A buffer of [`unit`](Self::unit) values.
    pub fn floats(self, len: usize) -> Arg {
        Arg::input(len, |i| self.unit(i))
    }
}
