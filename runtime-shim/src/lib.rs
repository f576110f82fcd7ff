//! The WebCL 1.0 API on OpenCL.
