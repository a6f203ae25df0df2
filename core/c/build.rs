//! Links the WebAssembly module so that any host can use it.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|it| it == "unknown") {
        // A host adds its callback for sitemaps to the table.
        let flags = "--export=__heap_base --export-table --growable-table -zstack-size=32768 -s";
        flags.split(' ').for_each(|flag| println!("cargo::rustc-cdylib-link-arg={flag}"));
    }
}
