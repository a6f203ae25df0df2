//! In each crate, imports point one way and name the module that defines the item.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Imports = BTreeMap<String, BTreeSet<String>>;

/// The names that follow `crate::`, or enough `super::` to reach the root, in a file or folder.
fn names_from_root(path: &Path, depth: usize) -> BTreeSet<String> {
    if path.is_dir() {
        let paths = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
        let depth = |path: &Path| depth + usize::from(!path.ends_with("mod.rs"));
        return paths.flat_map(|path| names_from_root(&path, depth(&path))).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.split("mod tests {").next().unwrap().lines();
    let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join("\n").replace(&"super::".repeat(depth), "crate::");
    let name =
        |rest: &str| rest.chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect();
    let names = |rest: &str| -> Vec<String> {
        let list = rest.strip_prefix('{').and_then(|list| list.split('}').next());
        list.map_or_else(|| vec![name(rest)], |it| it.split(',').map(str::trim).map(name).collect())
    };
    code.split("crate::").skip(1).flat_map(names).collect()
}

fn imports(source: &str) -> Imports {
    let paths = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(source)).unwrap();
    let paths = paths
        .map(|entry| entry.unwrap().path())
        .filter(|path| !path.ends_with("lib.rs") && !path.ends_with("main.rs"));
    paths
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().into(), names_from_root(&path, 1)))
        .collect()
}

/// Takes away the lowest layer again and again. What is left has a cycle, or imports no module.
fn tangled(mut imports: Imports) -> Imports {
    let mut layered = BTreeSet::new();
    while let Some(lowest) = (imports.iter())
        .find(|&(module, used)| used.iter().all(|it| it == module || layered.contains(it)))
        .map(|(module, _)| module.clone())
    {
        imports.remove(&lowest);
        layered.insert(lowest);
    }
    imports
}

#[test]
fn modules_form_layers() {
    for (source, module, lower) in [
        ("../core/src", "table", "document"),
        ("src", "robots", "rules"),
        ("cli/src", "scan", "inputs"),
        ("python/src", "robots", "rules"),
    ] {
        let mut imports = imports(source);
        assert_eq!(tangled(imports.clone()), Imports::new(), "in {source}");
        imports.get_mut(lower).unwrap().insert(module.into());
        assert!(tangled(imports).contains_key(module), "a cycle would go unseen");
    }
}
