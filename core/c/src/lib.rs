//! robotgate's engine as a C library. cbindgen makes `include/robotgate.h` from this source.
//!
//! # Safety
//! Every function relies on the rules at the top of that header, which are in `cbindgen.toml`. A
//! pointer to one value arrives as an `Option` of a reference, so only buffers and callbacks need
//! `unsafe`. Lifetimes that C cannot express are `'static` here, and the header's rule on lending
//! stands in for them.

#![cfg_attr(any(target_os = "none", target_os = "unknown"), no_std)]
#![warn(clippy::undocumented_unsafe_blocks)]
#![expect(non_camel_case_types, reason = "types have their C names")]
#![expect(unreachable_pub, reason = "what is `pub` is exported to C")]

mod agent;
mod document;
mod error;
mod fetch;
mod lent;
mod options;
mod origin;
mod signal;
mod site;
mod storage;
mod stream;
mod table;
mod verdict;

/// A program links only if the optimiser removed every panic path, or else it defines this.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        fn robotgate_panic() -> !;
    }
    // SAFETY: it takes nothing, and the manual says that it must not return.
    unsafe { robotgate_panic() }
}

/// In WebAssembly, where a function that is not defined would be an import.
#[cfg(target_os = "unknown")]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}
