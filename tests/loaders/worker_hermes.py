"""Calls Hermes for check.py: `python worker_hermes.py FILES.json OUTPUT.json`.

It pins its dependencies, so it cannot share an environment with the loaders of worker.py.
"""

import json
import sys
from pathlib import Path
from typing import Any
from unittest.mock import patch

from agent import skill_utils
from tools import skills_tool


def reading(file: Path) -> dict[str, Any]:
    """A skill loads if Hermes lists it on some operating system."""
    for system in ("linux", "darwin", "win32"):
        skills_tool._SKILLS_CACHE.clear()
        with (
            patch.object(skills_tool, "SKILLS_DIR", file.parent),
            patch.object(sys, "platform", system),
        ):
            listed = skills_tool._find_all_skills()
        if listed:
            return {key: listed[0][key] for key in ("name", "description")}
    return {"error": "listed on no operating system"}


def main(listing: str, output: str) -> None:
    files = json.loads(Path(listing).read_bytes())
    # A skill for Docker is sound, even where there is no Docker.
    with patch.object(skill_utils, "_detect_environment", return_value=True):
        readings = {file: reading(Path(file).absolute()) for file in files}
    Path(output).write_text(json.dumps({"hermes": readings}, default=str))


if __name__ == "__main__":
    main(*sys.argv[1:])
