"""Checks skillfmt's output against other tools: peers.py SKILLFMT NODE_MODULES.

Every string that it writes must read back the same in PyYAML, strictyaml and js-yaml, and
Prettier must leave skillfmt nothing to do.
"""

from __future__ import annotations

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
    print(*failures, f"peers: {len(samples) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures or again.returncode else 0


if __name__ == "__main__":
    sys.exit(main())
