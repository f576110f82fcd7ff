use std::process::ExitStatus;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

pub use webcl_shim::ErrorKind::*;
pub use webcl_shim::MemFlags::*;
pub use webcl_shim::consts::*;
pub use webcl_shim::*;

pub const NONE: Events<'static> = Events::NONE;

pub const COPY: &str = "kernel void copy(global const int *from, global int *to) {
    size_t i = get_global_id(0);
    to[i] = from[i];
}";

/// A context with one device and a queue for it.
pub struct Rig {
    pub webcl: WebCl,
    pub device: Device,
    pub context: Context,
    pub queue: Queue,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(Options::new(), &[])
    }

    pub fn with(options: Options, extensions: &[&str]) -> Self {
        let webcl = WebCl::with_options(options);
        let device = cpu(&webcl);
        for name in extensions {
            assert!(device.enable_extension(name), "the device lacks {name}");
        }
        let context = webcl
            .create_context_for(std::slice::from_ref(&device))
            .unwrap();
        let queue = context.create_queue(None, QueueProperties::NONE).unwrap();
        Self {
            webcl,
            device,
            context,
            queue,
        }
    }

    pub fn buffer<T: Element>(&self, data: &[T]) -> Buffer {
        self.context.create_buffer_from(ReadWrite, data).unwrap()
    }

    pub fn zeros(&self, bytes: usize) -> Buffer {
        self.context.create_buffer(ReadWrite, bytes).unwrap()
    }

    /// Four bytes to a pixel.
    pub fn image(&self, width: usize, height: usize) -> Image {
        self.context
            .create_image(ReadWrite, ImageDescriptor::new(width, height))
            .unwrap()
    }

    pub fn contents<T: Element + Default>(&self, buffer: &Buffer) -> Vec<T> {
        let mut data = vec![T::default(); buffer.size() / size_of::<T>()];
        self.queue.read(buffer, &mut data, NONE).unwrap();
        data
    }

    pub fn program(&self, source: &str) -> Program {
        let program = self.context.create_program(source).unwrap();
        program.build(None, "").unwrap();
        program
    }

    /// The first kernel of `source`, with its first arguments set.
    pub fn kernel(&self, source: &str, args: &[Arg<'_>]) -> Kernel {
        let kernel = self.program(source).create_kernels().unwrap().remove(0);
        for (index, arg) in args.iter().enumerate() {
            kernel.set_arg(index, *arg).unwrap();
        }
        kernel
    }

    pub fn launch(&self, kernel: &Kernel, range: NdRange) -> Result<()> {
        self.queue.enqueue_kernel(kernel, range, NONE)
    }

    pub fn run(&self, kernel: &Kernel, items: usize) {
        self.launch(kernel, NdRange::new([items])).unwrap();
    }

    pub fn limit(&self, name: u32) -> usize {
        self.device.info(name).unwrap().as_u64().unwrap() as usize
    }

    pub fn marker(&self) -> Event {
        let event = Event::new();
        self.queue.enqueue_marker(&event).unwrap();
        event
    }
}

pub fn cpu(webcl: &WebCl) -> Device {
    let platforms = webcl.platforms().unwrap();
    let devices = platforms
        .iter()
        .find_map(|platform| platform.devices(DeviceType::Cpu).ok());
    devices
        .expect("these tests need a CPU driver, such as PoCL")
        .remove(0)
}

/// Asserts that `result` is an error of `kind`, and gives its message.
#[track_caller]
pub fn fails<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind) -> String {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(
        !error.message().contains("the driver's"),
        "left to the driver: {error}"
    );
    error.message().to_owned()
}

#[track_caller]
pub fn mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// What a callback was given.
pub struct Called<T>(Receiver<T>);

pub fn callback<T: Send + 'static>() -> (impl FnOnce(T) + Send + 'static, Called<T>) {
    let (sender, receiver) = channel();
    (move |value| sender.send(value).unwrap(), Called(receiver))
}

impl<T> Called<T> {
    /// Waits until the callback has been called, or dropped without a call.
    #[track_caller]
    pub fn outcome(self) -> Option<T> {
        match self.0.recv_timeout(Duration::from_secs(300)) {
            Err(RecvTimeoutError::Timeout) => panic!("the callback was neither called nor dropped"),
            result => result.ok(),
        }
    }

    pub fn is_pending(&self) -> bool {
        matches!(self.0.try_recv(), Err(std::sync::mpsc::TryRecvError::Empty))
    }
}

/// Runs the current test's `body` in a process of its own, with `variables` set. Gives how that
/// process ended and what it printed; or, in that process, `None`.
pub fn run_in_own_process(
    variables: &[(&str, &str)],
    body: impl FnOnce(),
) -> Option<(ExitStatus, String)> {
    const MARK: &str = "WEBCL_TEST_CHILD";
    if std::env::var_os(MARK).is_some() {
        body();
        return None;
    }
    let name = std::thread::current().name().unwrap().to_owned();
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", &name, "--include-ignored"])
        .env(MARK, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    Some((output.status, text))
}

/// As [`run_in_own_process`], for a `body` that must pass.
pub fn in_own_process(variables: &[(&str, &str)], body: impl FnOnce()) {
    if let Some((status, text)) = run_in_own_process(variables, body) {
        assert!(
            status.success() && text.contains("1 passed"),
            "{status}\n{text}"
        );
    }
}
