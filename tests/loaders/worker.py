"""Calls the Python loaders for check.py: `python worker.py FILES.json OUTPUT.json`."""

import json
import logging
import sys
from collections.abc import Callable
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import skills_ref
import strands
from agent_framework import FileSkillsSource
from deepagents.middleware.skills import _parse_skill_metadata
from google.adk.skills import load_skill_from_dir
from openhands.sdk.skills import Skill
from pydantic_ai_harness.skills._loader import parse_skill

KEYS = ("name", "description", "allowed_tools", "triggers", "error")
# Takes a skill's file. Returns an object or a dict with some of KEYS, or nothing, or raises.
Loader = Callable[[Path], Any]


def text(file: Path) -> str:
    """For a parser that takes text. Its caller looks for this exact name, and keeps CRLF."""
    return file.with_name("SKILL.md").read_bytes().decode()


def validate(file: Path) -> dict[str, Any]:
    errors = skills_ref.validate(file.parent)
    return {"error": "; ".join(errors)} if errors else {"name": None}


def openhands(file: Path) -> dict[str, Any]:
    skill = Skill.load(file, skip_mcp=True)
    trigger = vars(skill.trigger) if skill.trigger else {}
    return {**vars(skill), "triggers": trigger.get("keywords") or trigger.get("triggers")}


def microsoft(file: Path) -> Any:
    found = FileSkillsSource._read_and_parse_skill_file(str(file.parent))
    return found and found[0]


LOADERS: dict[str, Loader] = {
    "skills-ref": validate,
    "skills-ref-read": lambda file: skills_ref.read_properties(file.parent),
    "openhands": openhands,
    "deepagents": lambda file: _parse_skill_metadata(text(file), str(file), file.parent.name),
    "google-adk": lambda file: load_skill_from_dir(file.parent).frontmatter,
    "strands": lambda file: strands.Skill.from_file(file.parent),
    "pydantic-ai": lambda file: parse_skill(text(file), str(file)),
    "ms-agent-framework": microsoft,
}


def reading(load: Loader, file: Path, log: BufferingHandler) -> dict[str, Any]:
    log.flush()
    try:
        # A loader that skips a skill gives its reason only in the log.
        skill = load(file) or {"error": log.buffer[-1].getMessage() if log.buffer else "skipped"}
    except Exception as error:  # noqa: BLE001 - whatever a loader raises, the skill is lost.
        skill = {"error": f"{type(error).__name__}: {error}"}
    fields = skill if isinstance(skill, dict) else vars(skill)
    return {key: fields[key] for key in KEYS if key in fields}


def main(listing: str, output: str) -> None:
    log = BufferingHandler(1000)
    logging.basicConfig(handlers=[log], level=logging.WARNING, force=True)
    files = json.loads(Path(listing).read_bytes())
    readings = {
        name: {file: reading(load, Path(file), log) for file in files}
        for name, load in LOADERS.items()
    }
    Path(output).write_text(json.dumps(readings, default=str))


if __name__ == "__main__":
    main(*sys.argv[1:])
