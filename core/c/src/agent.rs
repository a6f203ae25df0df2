//! The crawler that asks.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use robotgate_core::{Agent, AgentError};

use crate::error::{ROBOTGATE_ERROR_AGENT, attempt, robotgate_error};
use crate::lent;
use crate::storage::{self, Storage};

/// A crawler's names in fallback order. It takes 144 bytes, aligned as a `uint64_t`.
#[repr(C)]
pub struct robotgate_agent {
    opaque: [MaybeUninit<u64>; 18],
}

// SAFETY: it is laid out as the trait asks, and the tag is its own.
unsafe impl Storage for robotgate_agent {
    type Value = Agent;
    const TAG: u32 = u32::from_be_bytes(*b"agnt");
}

/// Sets up an agent from a name or a comma list of names, always taken as given.
///
/// Each name is cut at its first `/` or `(`, so `ExampleBot/1.0` is `ExampleBot`. An agent with
/// no name obeys only the `*` group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_agent_exact(
    agent: Option<&mut robotgate_agent>,
    names: *const c_char,
) -> robotgate_error {
    // SAFETY: the header asks for a string.
    unsafe { set_up(agent, names, Agent::exact) }
}

/// The same, with a known crawler's documented habits: Googlebot-News falls back to Googlebot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_agent_init(
    agent: Option<&mut robotgate_agent>,
    names: *const c_char,
) -> robotgate_error {
    // SAFETY: the header asks for a string.
    unsafe { set_up(agent, names, Agent::new) }
}

/// # Safety
/// `names` is null, or a string that ends in NUL.
unsafe fn set_up(
    agent: Option<&mut robotgate_agent>,
    names: *const c_char,
    make: fn(&str) -> Result<Agent, AgentError>,
) -> robotgate_error {
    attempt(|| {
        let agent = storage::clear(agent)?;
        // SAFETY: that is promised.
        let names = unsafe { lent::string(names) }?.ok_or(ROBOTGATE_ERROR_AGENT)?;
        agent.set(make(names).map_err(|_| ROBOTGATE_ERROR_AGENT)?);
        Ok(())
    })
}
