//! `robotgate lint` with `--fix` and `--unsafe-fixes`.

use std::fs;

use crate::folder::Folder;

/// It has a safe fix, an unsafe one and a note.
const FAULTY: &str =
    "User-agent: *\r\nDissallow: /a # old\r\nDisallow: b\r\nDisallow: /c\r\nDisallow: /c\r\n";

#[test]
fn each_fix_says_its_kind_and_notes_are_folded() {
    let folder = Folder::with(&[("r", FAULTY)]);
    let (_, plain, _) = folder.run("lint r");
    assert!(plain.contains("help: correct the spelling (safe: --fix)\n"), "{plain}");
    assert!(plain.contains("help: start it with `/` (unsafe: --unsafe-fixes)\n"), "{plain}");
    assert!(plain.ends_with("--notes shows: 1 duplicate-rule\nr: 2 errors, 1 note\n"), "{plain}");
    assert!(!plain.contains("note[") && folder.run("lint r --notes").1.contains("note[duplicate"));

    let found = folder.json("lint r --format json");
    let marks: Vec<_> = found.iter().map(|it| it["fix"]["safe"].as_bool().unwrap()).collect();
    assert_eq!(marks, [true, false, true]);
}

#[test]
fn fix_applies_what_is_safe_and_unsafe_fixes_says_what_the_rest_changes() {
    let folder = Folder::with(&[("r", FAULTY)]);
    let (status, stdout, _) = folder.run("lint r --fix");
    assert_eq!((status, stdout.lines().last().unwrap()), (1, "r: 1 error"));
    assert!(stdout.starts_with("r: fixed 1 misspelled-field, 1 duplicate-rule\n"), "{stdout}");
    let mended = "User-agent: *\r\nDisallow: /a # old\r\nDisallow: b\r\nDisallow: /c\r\n";
    assert_eq!(folder.read("r"), mended);

    folder.run("lint r --unsafe-fixes --allow unmatchable-pattern");
    assert_eq!(folder.read("r"), mended);
    let (status, stdout, _) = folder.run("lint r --unsafe-fixes");
    assert!(status == 0 && stdout.contains("Now blocked: URLs like /b\n"), "{stdout}");
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 1);
}

#[test]
fn a_diff_shows_the_fixes_and_writes_nothing() {
    let folder = Folder::with(&[("r", FAULTY)]);
    let (status, stdout, _) = folder.run("lint r --fix --diff");
    assert!(stdout.contains("-Dissallow: /a # old\r\n+Disallow: /a # old\r\n"), "{stdout}");
    assert_eq!((status, &*folder.read("r")), (1, FAULTY));
    assert_eq!(folder.run("lint r --diff").0, 2);
}

#[test]
fn a_file_that_cannot_be_fixed_is_named_and_untouched() {
    let folder = Folder::with(&[("r", FAULTY), ("locked", FAULTY), ("prose", "Dear all")]);
    let locked = folder.path("locked");
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(locked, permissions).unwrap();
    for (args, cause) in [
        ("r --size-limit 50", "r was not fixed: it is past the size limit"),
        ("locked", "locked was not fixed: it is read-only"),
        ("prose", "prose was not fixed: it is not a robots.txt file"),
        ("r -", "only a file can be fixed"),
    ] {
        let (status, _, stderr) = folder.run(&format!("lint --fix {args}"));
        assert!(status == 2 && stderr.contains(cause), "{args}: {stderr}");
    }
    assert_eq!(["r", "locked", "prose"].map(|it| folder.read(it)), [FAULTY, FAULTY, "Dear all"]);
}

#[cfg(unix)]
#[test]
fn a_fixed_file_keeps_its_link_and_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("r", FAULTY)]);
    let [file, link] = ["r", "link"].map(|name| folder.path(name));
    symlink("r", &link).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
    folder.run("lint link --fix");
    assert!(link.is_symlink() && folder.read("r") != FAULTY);
    assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o664);
}
