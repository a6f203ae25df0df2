//! The functions that take results. They copy what they are shown, and never call back or throw.

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Why the agent cannot be used.
    pub(crate) safe fn refusal(message: *const u8, len: usize);

    pub(crate) safe fn sitemap(url: *const u8, len: usize);

    /// What a file holds for an agent beside its rules. Where it sets no delay, that is NaN.
    pub(crate) safe fn summary(
        selection: *const u8,
        selection_len: usize,
        rule_count: usize,
        crawl_delay: f64,
        is_truncated: bool,
    );

    /// What decided a verdict. Where no rule did, the line is 0.
    pub(crate) safe fn explanation(
        reason: *const u8,
        reason_len: usize,
        rule: *const u8,
        rule_len: usize,
        line: usize,
    );
}

// For `memcmp` and its kin, which on this target the compiler does not supply.
#[cfg(target_os = "wasi")]
#[link(name = "c")]
unsafe extern "C" {}
