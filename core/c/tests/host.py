"""Uses the WebAssembly module from wasmtime: first as the manual does, and then further."""

import re
import sys
from pathlib import Path

import wasmtime

ROOT = Path(__file__).parents[3]
[example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/c.md").read_text(), re.DOTALL)
example = re.sub(r'"target/.*?\.wasm"', repr(sys.argv[1]), example)
manual = {}
exec(example, manual)
module, store, wasm, put = (manual[it] for it in ("module", "store", "wasm", "put"))

assert (manual["is_allowed"], manual["line"]) == (False, 2)
assert module.imports == []
header = (ROOT / "core/c/include/robotgate.h").read_text()
declared = set(re.findall(r"\b(robotgate_\w+)\(", header))
assert declared == {it.name for it in module.exports if it.name.startswith("robotgate_")}

sitemaps = []


def on_sitemap(context, url, url_len):
    sitemaps.append(wasm["memory"].read(store, url, url + url_len))


kind = wasmtime.FuncType([wasmtime.ValType.i32()] * 3, [])
callback = wasm["__indirect_function_table"].grow(store, 1, wasmtime.Func(store, kind, on_sitemap))
text = b"Sitemap: /a.xml\nUser-agent: *\nContent-Signal: ai-train=no\nDisallow: /*.pdf$"
stream, kept, signal = put(bytes(512)), put(bytes(512)), put(b"\xff" * 4)
for name, *arguments in [
    ("stream_init", stream, put(bytes(256)), 256, manual["agent"], 0),
    ("stream_feed", stream, put(text), len(text), callback, 0),
    ("stream_finish", stream, 0, 0, kept),
    ("kept_permits", kept, put(b"ai-train\0"), put(b"/"), 1, signal),
]:
    assert wasm[f"robotgate_{name}"](store, *arguments) == 0, name
is_allowed = wasm["robotgate_kept_is_allowed"]
assert [is_allowed(store, kept, put(it), len(it)) for it in (b"/a.pdf", b"/a.pdfs")] == [0, 1]
assert (sitemaps, wasm["memory"].read(store, signal, signal + 4)) == ([b"/a.xml"], bytes(4))
