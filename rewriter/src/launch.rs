//! What a host knows when it enqueues a kernel, and the variant that follows from it.

use smallvec::SmallVec;

/// The value of one of the author's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arg {
    /// A scalar integer's bits. Those above the width of its type are ignored.
    Integer(u64),
    /// The size in bytes of a buffer or of `local` memory, as the size parameter gives it to the kernel.
    Memory(u64),
    /// An image.
    Image {
        /// In pixels.
        width: u64,
        /// In pixels.
        height: u64,
        /// OpenCL's `cl_channel_type`.
        channel_type: u32,
    },
    /// Anything else, or a value that the host does not know.
    Other,
}

/// One launch of a kernel. The variant chosen for it is safe only if all of this is true.
#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    pub(crate) args: &'a [Arg],
    pub(crate) global: [u64; 3],
    pub(crate) offset: [u64; 3],
    pub(crate) local: Option<[u64; 3]>,
    pub(crate) distinct: bool,
    pub(crate) gpu: bool,
}

impl<'a> Launch<'a> {
    /// A launch with one [`Arg`] for each of the author's parameters. Unused dimensions have size 1.
    pub fn new(args: &'a [Arg], global_size: [u64; 3]) -> Self {
        Self {
            args,
            global: global_size,
            offset: [0; 3],
            local: None,
            distinct: false,
            gpu: false,
        }
    }

    /// The global offset; zero by default.
    #[must_use]
    pub fn offset(mut self, offset: [u64; 3]) -> Self {
        self.offset = offset;
        self
    }

    /// The work-group size, unless the driver chooses it.
    #[must_use]
    pub fn local_size(mut self, size: Option<[u64; 3]>) -> Self {
        self.local = size;
        self
    }

    /// States that no argument which the kernel [may write](crate::ArgInfo::written) shares memory
    /// with another argument, and that nothing else writes to any of them during the launch.
    #[must_use]
    pub fn distinct_buffers(mut self, distinct: bool) -> Self {
        self.distinct = distinct;
        self
    }

    /// States that the device is a GPU. Unless a [driver](crate::Options::driver) was named, the
    /// variant then lacks the defences that CPU drivers need.
    #[must_use]
    pub fn on_gpu(mut self, gpu: bool) -> Self {
        self.gpu = gpu;
        self
    }

    /// NVIDIA's driver keeps offsets and group counts in 32 signed bits, so beyond those, ids are not
    /// what the launch says.
    pub(crate) fn ids_fit_int(&self, dimension: usize) -> bool {
        self.offset[dimension].saturating_add(self.global[dimension]) < 1 << 31
    }

    /// The work-group size, if all groups have it and all ids fit an `int`.
    pub(crate) fn group(&self) -> Option<[u32; 3]> {
        let local = self.local?;
        let is_whole = |at: usize| self.global[at] > 0 && self.global[at].is_multiple_of(local[at]);
        (0..3)
            .all(|at| is_whole(at) && self.ids_fit_int(at))
            .then(|| local.map(|size| size as u32))
    }
}

/// Names a form of one kernel that lacks the checks which some launch proved needless.
///
/// It is cheap to compare and hash, so it can key a cache of built programs. It has meaning only
/// for the [`Rewritten`](crate::Rewritten) that chose it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub(crate) kernel: usize,
    pub(crate) gpu: bool,
    /// No work-item can spend the loop budget, so it is not counted.
    pub(crate) within_budget: bool,
    /// The size of a group, unless any will do.
    pub(crate) group: Option<[u32; 3]>,
    /// One bit for each of the kernel's launch conditions.
    pub(crate) holds: SmallVec<[u64; 2]>,
}

impl Variant {
    /// Whether this variant may run a launch for which `chosen` was selected.
    pub fn is_safe_for(&self, chosen: &Self) -> bool {
        self.kernel == chosen.kernel
            && (chosen.gpu || !self.gpu)
            && self.within_budget == chosen.within_budget
            && (self.group.is_none() || self.group == chosen.group)
            && self.holds.len() == chosen.holds.len()
            && self
                .holds
                .iter()
                .zip(&chosen.holds)
                .all(|(needs, has)| needs & !has == 0)
    }
}
