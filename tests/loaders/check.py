#!/usr/bin/env python3
"""Holds skillfmt against the real skill loaders.

  check.py examples SKILLFMT
  check.py tree SKILLFMT TREE [-- ARGS]

Only loading functions are called, with no network and a scratch home folder.
Needs Linux (unshare), Python 3.12 and Node.js 26. The first run installs 2.3 GB into --cache.
Exit status: 0 if all is well, 1 for a disagreement or a silent regression, 2 if it could not run.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
RULES = HERE.parent.parent / "rules"

Table = dict[str, Any]
Readings = dict[str, dict[str, Table]]  # By loader, then by file: some of FIELDS, or "error".
Verdicts = dict[str, Table]  # One skill's `loaders` from `skillfmt list`, by id.
Command = Sequence[str | Path]

FIELDS = ("name", "description", "allowed_tools", "triggers")
VALIDATOR = "skills-ref"  # It runs no skill, so "all loaders" leaves it out.
REFEREE = "npx-skills"  # Plain YAML, with no retry and no rule but two text fields.
# What the workers run, and the word for it in skillfmt's messages. One that is no id in
# loaders.toml has no verdict: it is a second reader of a loader, or a stand-in for its parser.
NAMES = {
    VALIDATOR: "skills-ref",
    "skills-ref-read": "skills-ref",
    "openhands": "OpenHands",
    "deepagents": "Deep Agents",
    "deepagents-js": "Deep Agents",
    "google-adk": "ADK",
    "strands": "Strands",
    "pydantic-ai": "Pydantic",
    "ms-agent-framework": "Agent Framework",
    "gemini-cli": "Gemini",
    "pi": "pi",
    "qwen-code": "Qwen Code",
    "openclaw": "OpenClaw",
    "hermes": "Hermes",
    REFEREE: "npx skills",
    "gray-matter": "OpenCode",
    "bun-yaml": "Claude Code",
}
# As in src/cli/reference/tests.rs.
DEFAULTS = {"name": "demo", "description": "Sorts seed packets by month. Use when planning a bed."}


class Trouble(Exception):
    """The check could not be made."""


# Running the loaders and skillfmt


def install(cache: Path) -> None:
    """Installs each list of packages, unless the cache already holds that list."""
    venv = [sys.executable, "-m", "venv", "venv"]
    pip = ["venv/bin/python", "-m", "pip", "install", "--quiet"]
    npm = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    steps = {
        "requirements.txt": [venv, [*pip, "-r", "requirements.txt"]],
        # Its loading functions need only PyYAML.
        "requirements-hermes.txt": [
            [*pip, "--upgrade", "--no-deps", "--target=hermes", "-r", "requirements-hermes.txt"]
        ],
        "package.json": [npm],
    }
    cache.mkdir(parents=True, exist_ok=True)
    for name, commands in steps.items():
        wanted, stamp = (HERE / name).read_bytes(), cache / f"{name}.installed"
        if stamp.exists() and stamp.read_bytes() == wanted:
            continue
        if venv in commands and sys.version_info[:2] < (3, 12):
            raise Trouble("installing the loaders needs Python 3.12 or later")
        print(f"Installing {name} into {cache}", file=sys.stderr)
        (cache / name).write_bytes(wanted)
        for command in commands:
            subprocess.run(command, cwd=cache, check=True, stdout=sys.stderr)
        stamp.write_bytes(wanted)


@dataclass
class Bench:
    """A scratch folder, and the programs to run in it. Paths of skills are relative to it."""

    skillfmt: Path
    cache: Path
    scratch: Path

    def prepare(self) -> None:
        (self.scratch / "home").mkdir()
        # Node looks for packages beside the script.
        (self.scratch / "node_modules").symlink_to(self.cache / "node_modules")
        shutil.copy(HERE / "worker.mjs", self.scratch)

    def ask(self, *args: str, home: str = "home") -> Table:
        command: Command = [self.skillfmt, *args, "--output-format", "json"]
        env = {"HOME": str(self.scratch / home)}
        done = subprocess.run(command, cwd=self.scratch, env=env, capture_output=True, check=False)
        # Status 2 comes with a report when one file is over skillfmt's limits.
        if done.returncode not in (0, 1, 2) or not done.stdout:
            raise Trouble("skillfmt failed: " + done.stderr.decode(errors="replace").strip())
        report: Table = json.loads(done.stdout)
        return report

    def verdicts(self, *paths: str, home: str = "home") -> dict[str, Verdicts]:
        skills = self.ask("list", *paths, home=home)["skills"]
        return {s["path"]: {v["loader"]: v for v in s.get("loaders", [])} for s in skills}

    def start(self, command: Command) -> subprocess.Popen[bytes]:
        """With no network, and nothing of the user's environment but PATH."""
        env = {"PATH": os.environ["PATH"], "HOME": str(self.scratch / "home"), "LANG": "C.UTF-8"}
        env |= {"DO_NOT_TRACK": "1", "DISABLE_TELEMETRY": "1", "OTEL_SDK_DISABLED": "true"}
        env |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "OPENHANDS_SUPPRESS_BANNER": "1"}
        with (self.scratch / "log").open("ab") as log:
            return subprocess.Popen(
                ["unshare", "--map-root-user", "--net", *command],
                cwd=self.scratch,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def read(self, files: list[str]) -> Readings:
        """What each real loader makes of each file."""
        (self.scratch / "files.json").write_text(json.dumps(files))
        # Without its install script, the bun package leaves its binary in a dependency.
        bun = min(self.cache.glob("node_modules/@oven/*/bin/bun"), default="bun")
        hermes = f"PYTHONPATH={self.cache / 'hermes'}"
        workers: dict[str, Command] = {
            "python.json": [self.cache / "venv/bin/python", HERE / "worker.py"],
            "hermes.json": ["env", hermes, sys.executable, HERE / "worker_hermes.py"],
            "node.json": ["node", "worker.mjs"],
            "bun.json": [bun, "worker.mjs"],
        }
        running = [self.start([*command, "files.json", out]) for out, command in workers.items()]
        statuses = [process.wait() for process in running]
        if any(statuses):
            log = (self.scratch / "log").read_text(errors="replace")
            raise Trouble("a worker failed:\n" + log[-3000:])
        parts = [json.loads((self.scratch / out).read_bytes()) for out in workers]
        return {loader: found for part in parts for loader, found in part.items()}


def tables(file: Path, key: str) -> list[Table]:
    return list(tomllib.loads(file.read_text(encoding="utf-8")).get(key, []))


def run_loaders() -> list[Table]:
    """The loaders of which the table claims that they were run."""
    loaders = [one for one in tables(RULES / "loaders.toml", "loader") if one["basis"] == "run"]
    if missing := [one["id"] for one in loaders if one["id"] not in NAMES]:
        raise Trouble(f"no worker runs {', '.join(missing)}")
    return loaders


def is_right(verdict: str | None, reading: Table) -> bool:
    return verdict in (("fails",) if "error" in reading else ("works", "degraded"))


# check.py examples


class Case(NamedTuple):
    label: str
    example: Table
    mended: str | None = None  # For the `after` of a mend, the check that it must satisfy.


def minded_checks() -> Iterator[Table]:
    lists = ("fails", "degraded", "blind", "works")
    loaders = tables(RULES / "loaders.toml", "loader")
    listed = {rule for loader in loaders for key in lists for rule in loader.get(key, [])}
    listed.add("rejected-by-agent")  # It reports the loaders' `requirements`.
    for file in sorted(RULES.glob("*.toml")):
        for rule in tables(file, "rule"):
            # Only a check has a severity.
            if "severity" in rule and (rule["id"] in listed or "loaders" in rule):
                yield rule


def cases() -> Iterator[Case]:
    for rule in minded_checks():
        for number, example in enumerate(rule.get("example", []), 1):
            yield Case(f"{rule['id']}.{number}", example)
    for rule in tables(RULES / "mends.toml", "rule"):
        for number, example in enumerate(rule.get("example", []), 1):
            if "after" in example:
                after = {"front" if "front" in example else "file": example["after"]}
                yield Case(f"{rule['id']}.{number}.after", after, rule["reports"])


def expanded(text: str) -> str:
    return re.sub("(?s)«(.*?)×([0-9]+)»", lambda found: found[1] * int(found[2]), text)


def skill_text(example: Table) -> str:
    front = example.get("front", "")
    keys = {line.split(":")[0] for line in front.split("\n")}
    defaults = "".join(f"{key}: {value}\n" for key, value in DEFAULTS.items() if key not in keys)
    return str(example.get("file", f"---\n{defaults}{front}---\n{example.get('body', '')}"))


def build(case: Case, scratch: Path) -> str:
    """Gives the example a project and a home of its own, and returns its skill's file."""

    def placed(path: str) -> str:
        folder = "home" if path.startswith("~/") else "project"
        return f"{case.label}/{folder}/{path.removeprefix('~/')}"

    skill = case.example.get("path", "demo/SKILL.md")
    files = {**case.example.get("files", {}), skill: skill_text(case.example), ".git/HEAD": ""}
    for path, text in files.items():
        file = scratch / placed(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(expanded(text).encode())
    return placed(skill)


def disagreement(case: Case, verdict: Table, reading: Table) -> str | None:
    said = verdict["verdict"] + (f" ({', '.join(verdict['rules'])})" if verdict["rules"] else "")
    reason = " ".join(reading.get("error", "").split())[:160]
    did = f"rejects it: {reason}" if "error" in reading else "loads it"
    if verdict["verdict"] == "fails" and case.mended in verdict["rules"]:
        return f"the mend leaves its fault: skillfmt says {said}, and the loader {did}"
    if is_claim(verdict) and not is_right(verdict["verdict"], reading):
        return f"skillfmt says {said}, but the loader {did}"
    return None


def is_claim(verdict: Table) -> bool:
    """A worker hands its loader the file, so where the loader would look is not put to the test."""
    return verdict["verdict"] != "unknown" and "not-in-its-folders" not in verdict["rules"]


def print_unproven(loaders: list[Table], verdicts: list[Verdicts]) -> None:
    """A rejection proves an entry of `fails` only if the example has no other such fault."""
    unproven = defaultdict(list)
    for loader in loaders:
        own = [verdict[loader["id"]] for verdict in verdicts]
        for rule in loader.get("fails", []):
            if not any(one["verdict"] == "fails" and one["rules"] == [rule] for one in own):
                unproven[rule].append(loader["id"])
    for rule, ids in sorted(unproven.items()):
        print(f"note: no example has {rule} as its only fault for {', '.join(ids)}")


def check_examples(bench: Bench) -> bool:
    loaders = run_loaders()
    built = {build(case, bench.scratch): case for case in cases()}
    readings = bench.read(list(built))
    verdicts = {
        file: bench.verdicts(file, home=f"{case.label}/home")[file] for file, case in built.items()
    }
    pairs = [(file, loader["id"]) for file in built for loader in loaders]
    wrong = [
        f"{built[file].label}: {loader}: {why}"
        for file, loader in pairs
        if (why := disagreement(built[file], verdicts[file][loader], readings[loader][file]))
    ]
    print_unproven(loaders, list(verdicts.values()))
    claims = sum(is_claim(verdicts[file][loader]) for file, loader in pairs)
    total = f"{len(built)} examples, {len(loaders)} loaders, {claims} verdicts"
    print(*wrong, f"{total}; disagreements: {len(wrong)}", sep="\n")
    return not wrong


# check.py tree


class Regression(NamedTuple):
    loader: str
    file: str
    loss: str
    is_silent: bool


def letters(value: object) -> str:
    return re.sub(r"[\W_]", "", str(value or ""))


def losses(loader: str, file: str, before: Readings, after: Readings) -> list[str]:
    """A field is no worse if it keeps its letters and digits in a row, if the old reading was a
    guess at broken YAML and the new one is the referee's, or if the name became the folder's."""
    old, new = before[loader][file], after[loader][file]
    if "error" in old:
        return []
    if "error" in new:
        return ["no longer loads"]
    repaired = after[REFEREE][file] if "error" in before[REFEREE][file] else {}
    return [
        f"{field} lost or changed"
        for field in FIELDS
        if letters(old.get(field)) not in letters(new.get(field))
        and not (field in repaired and letters(repaired[field]) == letters(new.get(field)))
        and not (field == "name" and new.get(field) == Path(file).parent.name)
    ]


def messages(report: Table) -> dict[Path, str]:
    """All that skillfmt said about each skill, by folder, since the file may be renamed."""
    said: dict[Path, str] = defaultdict(str)
    for file in report["files"]:
        for change in file["changes"]:
            said[Path(file["path"]).parent] += f" {change['message']} {change['consequence']}"
    for finding in report["findings"]:
        said[Path(finding["path"]).parent] += f" {finding['message']} {finding['help']}"
    return said


def regressions(before: Readings, after: Readings, said: dict[Path, str]) -> Iterator[Regression]:
    for loader, files in before.items():
        for file in files:
            for loss in losses(loader, file, before, after):
                is_named = re.search(rf"\b{NAMES[loader]}\b", said[Path(file).parent])
                yield Regression(loader, file, loss, is_silent=not is_named)


def print_regressions(worse: list[Regression], before: Readings, after: Readings) -> None:
    for one in worse:
        print(f"{'SILENT' if one.is_silent else 'announced'} {one.loader}: {one.loss}: {one.file}")
    counts = Counter(loader for loader, _ in {(one.loader, one.file) for one in worse})
    print(f"{'loader':20} {'before':>7} {'after':>7} {'regressed':>10}")
    for loader in before:
        old, new = (sum("error" not in r for r in s[loader].values()) for s in (before, after))
        print(f"{loader:20} {old:7} {new:7} {counts[loader]:10}")


def share_loading(readings: Readings) -> float:
    loaders, files = readings.keys() - {VALIDATOR}, readings[VALIDATOR]
    return sum(all("error" not in readings[n][f] for n in loaders) for f in files) / len(files)


def share_right(verdicts: dict[str, Verdicts], readings: Readings) -> float:
    """A verdict that is missing or claims nothing counts as wrong."""
    right = [
        is_right(verdicts.get(file, {}).get(loader["id"], {}).get("verdict"), reading)
        for loader in run_loaders()
        for file, reading in readings[loader["id"]].items()
    ]
    return sum(right) / len(right)


def skill_files(scratch: Path) -> dict[str, bytes]:
    found = (p for p in (scratch / "tree").rglob("*") if p.name.lower() == "skill.md")
    return {str(p.relative_to(scratch)): p.read_bytes() for p in sorted(found) if p.is_file()}


def read_again(bench: Bench, texts: dict[str, bytes], before: Readings) -> Readings:
    """Reads only what changed, and files it under the old path."""
    now = skill_files(bench.scratch)
    changed = {
        file: file if file in now else str(Path(file).with_name("SKILL.md"))
        for file, text in texts.items()
        if now.get(file) != text
    }
    fresh = bench.read(list(changed.values()))
    return {
        loader: before[loader] | {old: fresh[loader][new] for old, new in changed.items()}
        for loader in before
    }


def check_tree(bench: Bench, tree: Path, args: list[str]) -> bool:
    # Links are copied as files, so that no write reaches the original.
    shutil.copytree(tree, bench.scratch / "tree", ignore_dangling_symlinks=True)
    texts = skill_files(bench.scratch)
    if not texts:
        raise Trouble(f"no skills in {tree}")
    bench.ask("--check", *args, next(iter(texts)))  # Bad arguments fail before the slow part.
    verdicts, before = bench.verdicts("tree"), bench.read(list(texts))
    said = messages(bench.ask("--write", "--yes", *args, "tree"))
    after = read_again(bench, texts, before)
    worse = list(regressions(before, after, said))
    print_regressions(worse, before, after)
    silent = {one.file for one in worse if one.is_silent}
    print(
        f"{len(texts)} skills; load in all {len(before) - 1} loaders: "
        f"{share_loading(before):.1%} before, {share_loading(after):.1%} after; "
        f"regressed {len({one.file for one in worse})}, silently {len(silent)}; "
        f"verdicts right {share_right(verdicts, before):.1%}"
    )
    return not silent


def arguments() -> argparse.Namespace:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("skillfmt", metavar="SKILLFMT", help="a binary built from this checkout")
    common.add_argument(
        "--cache",
        type=Path,
        default=caches / "skillfmt-loaders",
        metavar="DIR",
        help="where the loaders are installed (default: %(default)s)",
    )
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    modes = parser.add_subparsers(dest="mode", required=True)
    modes.add_parser("examples", parents=[common], help="check the verdicts on the rules' examples")
    tree = modes.add_parser("tree", parents=[common], help="format a copy of TREE, and measure")
    tree.add_argument("tree", type=Path, metavar="TREE")
    tree.add_argument("args", nargs="*", metavar="ARGS", help="after --, arguments for skillfmt")
    return parser.parse_args()


def run(options: argparse.Namespace) -> bool:
    skillfmt, cache = shutil.which(options.skillfmt), options.cache.resolve()
    if skillfmt is None:
        raise Trouble(f"{options.skillfmt} is not a program")
    install(cache)
    with tempfile.TemporaryDirectory(prefix="skillfmt-loaders-") as scratch:
        bench = Bench(Path(skillfmt).resolve(), cache, Path(scratch).resolve())
        bench.prepare()
        if options.mode == "examples":
            return check_examples(bench)
        return check_tree(bench, options.tree, options.args)


def main() -> int:
    try:
        return 0 if run(arguments()) else 1
    except (Trouble, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
