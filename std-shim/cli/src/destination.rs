//! Writes the files that a command names, without destroying anything.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use tempfile::NamedTempFile;

/// A file that a flag names.
pub(crate) struct Destination<'a> {
    pub(crate) flag: &'static str,
    pub(crate) path: &'a Path,
    /// Whether a file's first line shows that this flag wrote it.
    pub(crate) is_own: fn(&[u8]) -> bool,
}

impl Destination<'_> {
    /// Fails unless the file is new, empty or an earlier output of its kind, and is not in use.
    ///
    /// With its name forgotten, `--rejects *.warc` names an archive.
    pub(crate) fn check<'p>(&self, in_use: impl IntoIterator<Item = &'p PathBuf>) -> Result<()> {
        let (flag, path) = (self.flag, self.path);
        let (own, shown) = (resolved(path), path.display());
        let handle = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        for other in in_use {
            let is_linked = || other.is_file() && Handle::from_path(other).ok() == handle;
            let is_used = own.starts_with(resolved(other)) || (handle.is_some() && is_linked());
            ensure!(!is_used, "{flag} would write {shown}, but {} is in use", other.display());
        }
        let Some(handle) = handle else { return Ok(()) };
        let streams = [Handle::stdin(), Handle::stdout(), Handle::stderr()];
        ensure!(
            !streams.into_iter().flatten().any(|stream| stream == handle),
            "{flag} would write {shown}, which is also a standard stream"
        );
        let mut first_line = Vec::new();
        BufReader::new(handle.as_file().take(64 << 20)).read_until(b'\n', &mut first_line)?;
        ensure!(
            first_line.is_empty() || (self.is_own)(&first_line),
            "{flag} would overwrite {shown}, which holds something else: give another name, or delete it"
        );
        Ok(())
    }

    pub(crate) fn create(&self) -> Result<File> {
        File::create(self.path).with_context(|| self.cannot_write())
    }

    pub(crate) fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// `path` with no link in it, though its file may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || {
        let path = path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

/// Writes a new file beside the old one and renames it, so that no reader sees half of it.
pub(crate) fn replace(path: &Path, text: &[u8]) -> Result<()> {
    // A link must go on pointing to the file.
    let path = fs::canonicalize(path)?;
    let old = fs::metadata(&path)?;
    ensure!(old.is_file(), "it is not a regular file");
    ensure!(!old.permissions().readonly(), "it is read-only");
    let folder = path.parent().context("it is in no folder")?;
    let mut new = NamedTempFile::new_in(folder).context("cannot write to its folder")?;
    new.as_file_mut().write_all(text)?;
    #[cfg(unix)]
    take_over(&path, &old, new.path())?;
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
}

/// Gives `new` the owner and the extended attributes, where any ACL is, of the file at `path`.
#[cfg(unix)]
fn take_over(path: &Path, old: &fs::Metadata, new: &Path) -> Result<()> {
    use std::os::unix::fs::{MetadataExt, chown};

    ensure!(old.nlink() == 1, "it has hard links, which would keep the old text");
    let given = chown(new, Some(old.uid()), Some(old.gid()));
    given.context("it has another owner or group, which a new file could not keep")?;
    // Some file systems have no attributes. The new file may have inherited some from its folder.
    for name in [path, new].into_iter().flat_map(xattr::list).flatten() {
        let kept = match (xattr::get(path, &name)?, xattr::get(new, &name)?) {
            (wanted, found) if wanted == found => Ok(()),
            (Some(value), _) => xattr::set(new, &name, &value),
            (None, _) => xattr::remove(new, &name),
        };
        kept.with_context(|| format!("its attribute {} could not be kept", name.display()))?;
    }
    Ok(())
}
