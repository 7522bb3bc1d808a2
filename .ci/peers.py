"""Checks skillfmt's output against other tools: peers.py SKILLFMT NODE_MODULES.

Every string that it writes must read back the same in PyYAML, strictyaml and js-yaml, and
Prettier must leave skillfmt nothing to do, also under the settings that `--init` agrees with.
"""

from __future__ import annotations

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import strictyaml
import yaml

TESTDATA = Path(__file__).resolve().parent.parent / "testdata"
STYLES = ["", 'description-style = "block"', 'description-style = "quoted"', "wrap-width = 24"]
PRETTIER_SETTINGS = [
    (".editorconfig", "[*]\nindent_size = 4\n"),
    (".prettierrc", "proseWrap: always\n"),
    (".prettierrc.json", '{"overrides": [{"files": "*-1/*.md", "options": {"tabWidth": 3}}]}'),
]
LONG = "Sorts seed packets by sowing month. " * 4 + "Use when planning."
DESCRIPTIONS = [LONG, f'"{LONG}"', f">\n  {LONG}", "Use when: sowing."]
NESTED = [
    "paths: [src, docs]",
    "inputs:\n- name: bed\n  sizes: [small, [a, b]]\n  note: |\n    Text.\n- |\n  Text.",
    f'metadata: {{"a": {{"b": "{"c" * 70}"}}, "d": 1}}',
]
JS_READER = """
const yaml = require("js-yaml");
const jobs = JSON.parse(require("fs").readFileSync(0, "utf8"));
const options = (typed) => (typed ? {} : { schema: yaml.FAILSAFE_SCHEMA });
console.log(JSON.stringify(jobs.map(([text, typed]) => yaml.load(text, options(typed)))));
"""


@dataclass
class Sample:
    folder: str
    text: str
    config: str
    # The values that it must have. Without them, the parsers must agree with each other.
    meant: dict[str, Any] | None = None


def case_samples() -> list[Sample]:
    samples = []
    for file in sorted((TESTDATA / "cases").glob("*.toml")):
        for name, case in tomllib.loads(file.read_text()).items():
            # skillfmt may refuse such a case, and then writes nothing.
            if ("expect" in case or "values" in case) and not case.get("or_refused"):
                text = f"---\n{case['front']}---\n" if "front" in case else case["file"]
                samples.append(Sample(f"{file.stem}-{name}", text, case.get("config", "")))
    return samples


def string_samples() -> list[Sample]:
    """A stray comma after each quoted string makes skillfmt spell it anew."""
    samples = []
    for number, string in enumerate(json.loads((TESTDATA / "strings.json").read_text())):
        typed = re.sub(r"\\ud8..\\ud...", lambda pair: json.loads(f'"{pair[0]}"'), json.dumps(string))
        front = f"name: demo\ndescription: {typed},\nmetadata:\n  note: {typed},\n"
        meant = {"name": "demo", "description": string, "metadata": {"note": string}}
        for style, config in enumerate(STYLES):
            samples.append(Sample(f"string-{number}-{style}", f"---\n{front}---\n", config, meant))
    return samples


def frontmatter(file: Path) -> str:
    found = re.match(r"---\r?\n(.*?\n)---\r?(\n|\Z)", file.read_bytes().decode(), re.S)
    if not found:
        sys.exit(f"{file.parent.name}: no frontmatter")
    return found[1]


def misread(samples: list[Sample], root: Path, env: dict[str, str]) -> list[str]:
    fronts = [frontmatter(root / sample.folder / "SKILL.md") for sample in samples]
    jobs = json.dumps([[front, bool(sample.meant)] for front, sample in zip(fronts, samples)])
    node = subprocess.run(
        ["node", "-e", JS_READER], input=jobs, env=env, text=True, stdout=subprocess.PIPE, check=True
    )
    failures = []
    for sample, front, js_yaml in zip(samples, fronts, json.loads(node.stdout), strict=True):
        pyyaml = yaml.load(front, yaml.SafeLoader if sample.meant else yaml.BaseLoader)
        strict = strictyaml.dirty_load(front, allow_flow_style=not sample.meant).data
        if not (sample.meant or pyyaml) == pyyaml == js_yaml == strict:
            failures.append(f"{sample.folder}: {front!r} reads as {pyyaml}, {js_yaml}, {strict}")
    return failures


def fought_over(skillfmt: Path, modules: Path, name: str, settings: str) -> list[str]:
    """The generated skills that skillfmt changes again after `--init`, itself and Prettier."""
    with tempfile.TemporaryDirectory() as scratch:
        root, env = Path(scratch), {**os.environ, "HOME": scratch}
        (root / name).write_text(settings)
        for (row, description), (column, nested) in itertools.product(enumerate(DESCRIPTIONS), enumerate(NESTED)):
            folder = root / f"s{row}-{column}"
            folder.mkdir()
            front = f"name: {folder.name}\ndescription: {description}\n{nested}\n"
            (folder / "SKILL.md").write_text(f"---\n{front}---\n")
        # Without `--select`, `--init` could leave the style passes off, and nothing would be tested.
        commands: list[list[str | Path]] = [
            [skillfmt, "--init"],
            [skillfmt, "--write", "--yes", "--select", "all"],
            [modules / ".bin/prettier", "--write", "*/SKILL.md"],
        ]
        for command in commands:
            subprocess.run(command, cwd=root, env=env, capture_output=True, check=True)
        again = subprocess.run([skillfmt, "-l", "--select", "all"], cwd=root, env=env, text=True, capture_output=True)
    return [f"{file}: changed again after Prettier with {name}" for file in again.stdout.splitlines()]


def main() -> int:
    skillfmt, modules = (Path(arg).resolve() for arg in sys.argv[1:3])
    samples = case_samples() + string_samples()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        env = {**os.environ, "HOME": scratch, "NODE_PATH": str(modules)}
        for sample in samples:
            (root / sample.folder).mkdir()
            (root / sample.folder / "SKILL.md").write_bytes(sample.text.encode())
            (root / sample.folder / "skillfmt.toml").write_text(sample.config)
        subprocess.run([skillfmt, "--write", "--yes", "--quiet"], cwd=root, env=env, check=True)
        failures = misread(samples, root, env)
        prettier = [modules / ".bin/prettier", "--write", "--log-level=warn", "*/SKILL.md"]
        subprocess.run(prettier, cwd=root, env=env, check=True)
        again = subprocess.run([skillfmt, "-l"], cwd=root, env=env, text=True, capture_output=True)
        failures += [f"{name}: changed again after Prettier" for name in again.stdout.splitlines()]
    for name, settings in PRETTIER_SETTINGS:
        failures += fought_over(skillfmt, modules, name, settings)
    print(*failures, f"peers: {len(samples) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures or again.returncode else 0


if __name__ == "__main__":
    sys.exit(main())
