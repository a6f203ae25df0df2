//! Lets many read a store, or one write it.
//!
//! SQLite's own locks on Unix belong to the process. A second copy of SQLite there, such as Python's,
//! would not see them, and would take a write in progress for a crash and undo it. These belong to
//! one open file instead, and cover the same bytes, so every SQLite respects them.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

/// Whether these locks stand in for SQLite's, which on Windows are sound as they are.
pub(super) const REPLACES_SQLITES: bool = cfg!(unix);

/// How long to wait for others. Adding a batch to a store of a whole crawl can take a minute.
pub(super) const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Read,
    Write,
    Free,
}

/// Whoever waits for the data holds the gate, so that a stream of readers cannot starve a writer.
#[derive(Clone, Copy)]
enum Part {
    Gate,
    Data,
}

/// A lock, until it is dropped.
pub(super) struct Lock<'a>(&'a File);

impl<'a> Lock<'a> {
    pub(super) fn new(file: &'a File, mode: Mode) -> io::Result<Self> {
        let lock = Self(file);
        wait_for(|| set(file, Part::Gate, mode))?;
        let outcome = wait_for(|| set(file, Part::Data, mode));
        set(file, Part::Gate, Mode::Free)?;
        outcome.map(|()| lock)
    }
}

impl Drop for Lock<'_> {
    fn drop(&mut self) {
        // Unlocking an open file cannot fail.
        let _ = set(self.0, Part::Data, Mode::Free);
    }
}

/// Repeats `attempt` until it says that it has succeeded.
pub(super) fn wait_for<E: From<io::Error>>(
    mut attempt: impl FnMut() -> Result<bool, E>,
) -> Result<(), E> {
    let start = Instant::now();
    while !attempt()? {
        let waited = start.elapsed();
        if waited > PATIENCE {
            return Err(io::Error::from(io::ErrorKind::ResourceBusy).into());
        }
        std::thread::sleep(
            (waited / 8).clamp(Duration::from_micros(200), Duration::from_millis(50)),
        );
    }
    Ok(())
}

#[cfg(target_os = "linux")]
fn set(file: &File, part: Part, mode: Mode) -> io::Result<bool> {
    use nix::errno::Errno;
    use nix::fcntl::{FcntlArg, fcntl};
    use nix::libc;

    // SQLite's pending byte, and then its reserved byte and shared range.
    let (l_start, l_len) = match part {
        Part::Gate => (0x4000_0000, 1),
        Part::Data => (0x4000_0001, 511),
    };
    let kind = match mode {
        Mode::Read => libc::F_RDLCK,
        Mode::Write => libc::F_WRLCK,
        Mode::Free => libc::F_UNLCK,
    };
    let l_type = kind.try_into().map_err(io::Error::other)?;
    let range = libc::flock { l_type, l_whence: 0, l_start, l_len, l_pid: 0 };
    match fcntl(file, FcntlArg::F_OFD_SETLK(&range)) {
        Ok(_) => Ok(true),
        Err(Errno::EAGAIN | Errno::EACCES) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// On macOS and the BSDs, a lock on the whole file conflicts with those on its bytes.
#[cfg(not(target_os = "linux"))]
fn set(file: &File, part: Part, mode: Mode) -> io::Result<bool> {
    let outcome = match (part, mode) {
        _ if !REPLACES_SQLITES => Ok(()),
        (Part::Gate, _) => Ok(()),
        (Part::Data, Mode::Read) => file.try_lock_shared(),
        (Part::Data, Mode::Write) => file.try_lock(),
        (Part::Data, Mode::Free) => Ok(file.unlock()?),
    };
    match outcome {
        Ok(()) => Ok(true),
        Err(std::fs::TryLockError::WouldBlock) => Ok(false),
        Err(std::fs::TryLockError::Error(error)) => Err(error),
    }
}
