//! Help and completions.

use crate::folder::Folder;

#[test]
fn there_are_completions_and_each_help_has_examples() {
    let folder = Folder::with(&[]);
    assert!(folder.run("completions bash").1.contains("--ignore-star"));
    for command in ["check", "show", "lint", "fetch", "tags", "scan", "filter"] {
        assert!(folder.run(&format!("{command} --help")).1.contains("Examples:"), "{command}");
    }
}
