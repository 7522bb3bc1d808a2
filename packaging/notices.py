"""Collects the licence notices of the third-party code that the packages contain."""

import json
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

FILE_NAME = "THIRD-PARTY-NOTICES.txt"
NOTICE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
SOURCE_SUFFIXES = {".rs", ".js", ".ts", ".map"}
APACHE_TERMS = "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION"
MUSL_NOTICE = Path("/usr/share/doc/musl/copyright")
INTRODUCTION = """\
This package contains code from the projects below. Each text follows the names of
the projects that ship it. The licence of skillfmt itself is in the file LICENSE.
"""


@dataclass(frozen=True)
class Dependency:
    name: str
    licence: str
    texts: list[str]


STANDARD_LIBRARY = Dependency("The Rust standard library", "MIT OR Apache-2.0", [])


def notice_texts(folder: Path) -> list[str]:
    """Searches subfolders too, because some crates keep a notice beside their data tables."""
    texts = []
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder)
        is_own = "node_modules" not in path.parts and file.suffix not in SOURCE_SUFFIXES
        if is_own and file.is_file() and NOTICE_NAME.search(path.as_posix()):
            texts.append(file.read_text(encoding="utf-8", errors="replace").strip("\n"))
    return texts


def crates(tree: str, metadata: str) -> list[Dependency]:
    """Reads the output of `cargo tree --prefix none` and of `cargo metadata`."""
    packages = {(it["name"], f"v{it['version']}"): it for it in json.loads(metadata)["packages"]}
    # The first line is skillfmt itself.
    linked = {(words[0], words[1]) for words in map(str.split, tree.splitlines()[1:])}
    own_texts = {key: notice_texts(Path(packages[key]["manifest_path"]).parent) for key in linked}
    # Crates from one repository may ship their common licence file in only one of them.
    origin = {key: (packages[key]["repository"] or key, packages[key]["license"]) for key in linked}
    shared_texts = {origin[key]: own_texts[key] for key in sorted(linked) if own_texts[key]}
    found = [STANDARD_LIBRARY]
    for key in sorted(linked):
        package = packages[key]
        name = f"{package['name']} {package['version']}"
        texts = own_texts[key] or shared_texts.get(origin[key], [])
        found.append(Dependency(name, package["license"] or "see its text", texts))
    return found


def musl() -> Dependency:
    """The C library that a static Linux build contains."""
    if not MUSL_NOTICE.is_file():
        sys.exit(f"error: {MUSL_NOTICE} is missing. Install the package musl-tools")
    return Dependency("musl", "MIT", [MUSL_NOTICE.read_text(encoding="utf-8").strip("\n")])


def npm_packages(bundled_files: Iterable[str], base: Path) -> list[Dependency]:
    """Finds the packages of the files that esbuild bundled. Their paths are relative to `base`."""
    matches = (re.match(r".*node_modules/(@[^/]+/)?[^/]+", path) for path in bundled_files)
    found = []
    for folder in sorted({base / match[0] for match in matches if match}):
        package = json.loads((folder / "package.json").read_text(encoding="utf-8"))
        name = f"{package['name']} {package['version']}"
        found.append(Dependency(name, package.get("license", "see its text"), notice_texts(folder)))
    return found


def standard_text(dependency: Dependency, known_texts: Iterable[str]) -> str:
    """Only the Apache licence can be taken from another project, because it names no author."""
    apache = [text for text in known_texts if APACHE_TERMS in text and "[yyyy]" in text]
    if "Apache-2.0" not in dependency.licence.split(" OR ") or not apache:
        sys.exit(f"error: {dependency.name} has no licence file to copy into {FILE_NAME}")
    return min(apache, key=len)


def write(folder: Path, dependencies: list[Dependency]) -> Path:
    """Writes each different text once, below the names of the projects that it belongs to."""
    known_texts = [text for dependency in dependencies for text in dependency.texts]
    owners: dict[str, list[str]] = {}
    for dependency in dependencies:
        for text in dependency.texts or [standard_text(dependency, known_texts)]:
            owners.setdefault(text, []).append(f"{dependency.name} ({dependency.licence})")
    sections = [
        "\n".join(["", "=" * 80, *names, "-" * 80, text, ""]) for text, names in owners.items()
    ]
    path = folder / FILE_NAME
    path.write_bytes((INTRODUCTION + "".join(sections)).encode())
    return path
