//! What is not particular to robots.txt: slices, SIMD kernels, dates, and the size of the target.
//!
//! Where code size counts for more than speed, the engine leaves out short cuts, and verdicts do
//! not change. Only the kernels and the entry to each stage look at these flags. Any target can be
//! given a smaller form with `--cfg robotgate_small` or `--cfg robotgate_tiny`.

pub(crate) mod bytes;
pub(crate) mod date;
pub(crate) mod format;
pub(crate) mod kernels;

/// A microcontroller, which takes no short cut and has little stack.
pub(crate) const IS_TINY: bool =
    cfg!(any(target_os = "none", target_os = "espidf", robotgate_tiny));

/// That, or a WebAssembly module that is downloaded, which takes only those that pay most.
pub(crate) const IS_SMALL: bool = IS_TINY || cfg!(any(target_os = "unknown", robotgate_small));
