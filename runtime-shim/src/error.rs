//! The specification's exceptions.

use std::fmt;

/// The result of a WebCL call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! error_kinds {
    ($($variant:ident $name:literal $(= $code:literal)?,)*) => {
        /// Which of the specification's exceptions an [`Error`] is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ErrorKind {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl ErrorKind {
            /// The name in the specification, such as `INVALID_VALUE`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The OpenCL error code. The kinds that WebCL added have none.
            pub fn code(self) -> Option<i32> {
                match self {
                    $($(Self::$variant => Some($code),)?)*
                    _ => None,
                }
            }

            fn from_code(code: i32) -> Self {
                match code {
                    $($($code => Self::$variant,)?)*
                    _ => Self::ImplementationFailure,
                }
            }
        }
    };
}

error_kinds! {
    DeviceNotFound "DEVICE_NOT_FOUND" = -1,
    DeviceNotAvailable "DEVICE_NOT_AVAILABLE" = -2,
    CompilerNotAvailable "COMPILER_NOT_AVAILABLE" = -3,
    MemObjectAllocationFailure "MEM_OBJECT_ALLOCATION_FAILURE" = -4,
    OutOfResources "OUT_OF_RESOURCES" = -5,
    OutOfHostMemory "OUT_OF_HOST_MEMORY" = -6,
    ProfilingInfoNotAvailable "PROFILING_INFO_NOT_AVAILABLE" = -7,
    MemCopyOverlap "MEM_COPY_OVERLAP" = -8,
    ImageFormatMismatch "IMAGE_FORMAT_MISMATCH" = -9,
    ImageFormatNotSupported "IMAGE_FORMAT_NOT_SUPPORTED" = -10,
    BuildProgramFailure "BUILD_PROGRAM_FAILURE" = -11,
    MisalignedSubBufferOffset "MISALIGNED_SUB_BUFFER_OFFSET" = -13,
    ExecStatusErrorForEventsInWaitList "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST" = -14,
    InvalidValue "INVALID_VALUE" = -30,
    InvalidDeviceType "INVALID_DEVICE_TYPE" = -31,
    InvalidPlatform "INVALID_PLATFORM" = -32,
    InvalidDevice "INVALID_DEVICE" = -33,
    InvalidContext "INVALID_CONTEXT" = -34,
    InvalidQueueProperties "INVALID_QUEUE_PROPERTIES" = -35,
    InvalidCommandQueue "INVALID_COMMAND_QUEUE" = -36,
    InvalidHostPtr "INVALID_HOST_PTR" = -37,
    InvalidMemObject "INVALID_MEM_OBJECT" = -38,
    InvalidImageFormatDescriptor "INVALID_IMAGE_FORMAT_DESCRIPTOR" = -39,
    InvalidImageSize "INVALID_IMAGE_SIZE" = -40,
    InvalidSampler "INVALID_SAMPLER" = -41,
    InvalidBuildOptions "INVALID_BUILD_OPTIONS" = -43,
    InvalidProgram "INVALID_PROGRAM" = -44,
    InvalidProgramExecutable "INVALID_PROGRAM_EXECUTABLE" = -45,
    InvalidKernelName "INVALID_KERNEL_NAME" = -46,
    InvalidKernelDefinition "INVALID_KERNEL_DEFINITION" = -47,
    InvalidKernel "INVALID_KERNEL" = -48,
    InvalidArgIndex "INVALID_ARG_INDEX" = -49,
    InvalidArgValue "INVALID_ARG_VALUE" = -50,
    InvalidArgSize "INVALID_ARG_SIZE" = -51,
    InvalidKernelArgs "INVALID_KERNEL_ARGS" = -52,
    InvalidWorkDimension "INVALID_WORK_DIMENSION" = -53,
    InvalidWorkGroupSize "INVALID_WORK_GROUP_SIZE" = -54,
    InvalidWorkItemSize "INVALID_WORK_ITEM_SIZE" = -55,
    InvalidGlobalOffset "INVALID_GLOBAL_OFFSET" = -56,
    InvalidEventWaitList "INVALID_EVENT_WAIT_LIST" = -57,
    InvalidEvent "INVALID_EVENT" = -58,
    InvalidOperation "INVALID_OPERATION" = -59,
    InvalidBufferSize "INVALID_BUFFER_SIZE" = -61,
    InvalidGlobalWorkSize "INVALID_GLOBAL_WORK_SIZE" = -63,
    ExtensionNotEnabled "WEBCL_EXTENSION_NOT_ENABLED",
    ImplementationFailure "WEBCL_IMPLEMENTATION_FAILURE",
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A `WebCLException`: the specification's name, and which argument was wrong and why.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Box<str>>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    /// An error that the OpenCL function `call` returned.
    #[cold]
    pub(crate) fn driver(call: &str, code: i32) -> Self {
        Self::new(
            ErrorKind::from_code(code),
            format!("the driver's {call} failed with code {code}"),
        )
    }

    /// Which exception this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What caused it. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.message)
    }
}

// As `Display`, so that `unwrap` and `?` in `main` show a build log as lines.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Makes an [`Error`] from the name of an [`ErrorKind`] and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`error!`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::error!($kind, $($message)+));
        }
    }};
}

pub(crate) use {ensure, error};
