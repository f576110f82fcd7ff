//! What an embedder may choose. A page can change none of it.

/// The settings of one [`WebCl`](crate::WebCl). The defaults suit untrusted content.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) system_info: bool,
    pub(crate) max_variants: usize,
    pub(crate) report_faults: bool,
    pub(crate) loop_budget: Option<u64>,
    pub(crate) memory_limit: u64,
    pub(crate) emulate_fp16: bool,
    pub(crate) cpu_as_gpu: bool,
    pub(crate) html: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            system_info: false,
            max_variants: 4,
            report_faults: false,
            loop_budget: None,
            memory_limit: u64::MAX,
            emulate_fp16: true,
            cpu_as_gpu: false,
            html: false,
        }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Grants the privilege to enable `WEBCL_system_info`, which unmasks names, versions and
    /// other details that identify the machine. Off by default.
    pub fn allow_system_info(mut self, allow: bool) -> Self {
        self.system_info = allow;
        self
    }

    /// How many launch-proven variants of one kernel the driver may be asked to build, for each
    /// device. With 0, every launch runs the checked kernel. The default is 4.
    pub fn max_variants(mut self, count: usize) -> Self {
        self.max_variants = count;
        self
    }

    /// Makes each launch report its first stray access as a [`Fault`](crate::Fault).
    /// Off by default.
    pub fn report_faults(mut self, report: bool) -> Self {
        self.report_faults = report;
        self
    }

    /// Ends a launch in which a work-item goes round its loops more than `iterations` times in
    /// all, and makes its event fail. There is no budget by default.
    pub fn loop_budget(mut self, iterations: Option<u64>) -> Self {
        self.loop_budget = iterations;
        self
    }

    /// Bounds the bytes that buffers and images hold together. Pending transfers, and what is kept
    /// for each object and command, count too, beyond their first 8 MiB. Whatever is set here,
    /// the buffers and images of one context never exceed its devices' memory.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = bytes;
        self
    }

    /// Offers `KHR_fp16` on devices whose driver lacks it, by computing with `float`s. On by default.
    pub fn emulate_fp16(mut self, emulate: bool) -> Self {
        self.emulate_fp16 = emulate;
        self
    }

    /// Shows each CPU as a GPU with work-groups of at most 256, for programs that insist on one.
    /// A search for a CPU still finds it, and kernels are still rewritten for what it is.
    pub fn cpu_as_gpu(mut self, disguise: bool) -> Self {
        self.cpu_as_gpu = disguise;
        self
    }

    /// Lists `WEBCL_html_image` and `WEBCL_html_video`, for an embedder that implements their
    /// methods. It asks [`Context::has_extension`](crate::Context::has_extension) before each.
    pub fn offer_html(mut self, offer: bool) -> Self {
        self.html = offer;
        self
    }
}
