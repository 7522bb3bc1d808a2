"""Installs the packages that packaging/build wrote into the folder PACKAGES, with no Rust on PATH,
and runs the Action's scripts against a release on a local server. Needs Node.js, bash and curl.

    PACKAGES=DIR python -m unittest discover packaging/tests
"""

import contextlib
import functools
import http.server
import json
import os
import platform
import re
import select
import shutil
import signal
import subprocess
import tarfile
import tempfile
import threading
import time
import tomllib
import unittest
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = Path(os.environ["PACKAGES"]).resolve()
MANIFEST = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))
VERSION = MANIFEST["package"]["version"]
BROKEN = b"---\nname: demo\ndescription: Use when: sowing.\n---\nSow.\n"
REPAIRED = b"---\nname: demo\ndescription: |-\n  Use when: sowing.\n---\nSow.\n"
needs_unix = unittest.skipIf(os.name == "nt", "needs Unix")


def drain(terminal):
    """On macOS a program waits until its output is read. On Linux the last read fails."""
    with contextlib.suppress(OSError):
        while select.select([terminal], [], [], 30)[0] and terminal.read(4096):
            pass


class Scratch(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.skill = self.folder / "demo" / "SKILL.md"
        self.skill.parent.mkdir()
        self.skill.write_bytes(BROKEN)
        folders = os.environ["PATH"].split(os.pathsep)
        tools = ("cargo", "rustc", "skillfmt")
        kept = [it for it in folders if not any(shutil.which(tool, path=it) for tool in tools)]
        home = str(self.folder)
        self.env = {**os.environ, "PATH": os.pathsep.join(kept), "HOME": home, "USERPROFILE": home}

    def call(self, *command, status=0):
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, check=False, timeout=120
        )
        output = (done.stdout + done.stderr).decode()
        self.assertEqual(done.returncode, status, output)
        return output

    def assert_repairs(self, skillfmt):
        self.assertEqual(self.call(skillfmt, "--version").strip(), f"skillfmt {VERSION}")
        self.call(skillfmt, "--check", "demo", status=1)
        self.call(skillfmt, "--check", "no such folder", status=2)
        self.call(skillfmt, "--write", "--yes", "demo")
        self.assertEqual(self.skill.read_bytes(), REPAIRED)


class Wheel(Scratch):
    def test_it_repairs_a_skill(self):
        venv.create(self.folder / "venv", with_pip=True)
        scripts = self.folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        [wheel] = PACKAGES.glob(f"skillfmt_cli-{VERSION}-*.whl")
        self.call(shutil.which("pip", path=scripts), "install", "--no-index", wheel)
        self.assert_repairs(shutil.which("skillfmt", path=scripts))
        [licence] = self.folder.glob("venv/**/skillfmt_cli-*.dist-info/**/LICENSE")
        self.assertEqual(licence.read_bytes(), (ROOT / "LICENSE").read_bytes())


class Npm(Scratch):
    def install(self, pattern="*.tgz"):
        # Offline, because anybody could register the other platforms' package names.
        self.call(shutil.which("npm"), "install", "--offline", *PACKAGES.glob(pattern))
        return shutil.which("skillfmt", path=self.folder / "node_modules" / ".bin")

    def test_it_repairs_a_skill_and_has_no_install_script(self):
        self.assert_repairs(self.install())
        for package in PACKAGES.glob("*.tgz"):
            with tarfile.open(package) as archive:
                self.assertNotIn("scripts", json.load(archive.extractfile("package/package.json")))

    def test_the_launcher_alone_names_what_is_missing(self):
        launcher = self.install(f"skillfmt-{VERSION}.tgz")
        self.assertRegex(self.call(launcher, status=2), "@skillfmt/cli-.* is not installed")

    @needs_unix
    def test_the_terminal_and_the_signals_pass_through(self):
        launcher = self.install()
        endings = [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129), (None, 0)]
        for ending, status in endings:
            ours, theirs = os.openpty()
            streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
            command = [launcher, "--write", "demo"]
            env = {**self.env, "TERM": "xterm"}
            child = subprocess.Popen(command, cwd=self.folder, env=env, **streams)
            os.close(theirs)
            with open(ours, "r+b", buffering=0) as terminal:
                shown = b""
                while b"Quit" not in shown:
                    shown += terminal.read(4096)
                time.sleep(0.2)
                if ending:
                    child.send_signal(ending)
                else:
                    terminal.write(b"\r")
                drain(terminal)
                self.assertEqual(child.wait(30), status)
            self.assertEqual(self.skill.read_bytes(), BROKEN if ending else REPAIRED)


class Extension(unittest.TestCase):
    def test_it_contains_the_program(self):
        [vsix] = PACKAGES.glob(f"skillfmt-*-{VERSION}.vsix")
        with zipfile.ZipFile(vsix) as archive:
            archive.getinfo("extension/extension.js")
            program = archive.getinfo("extension/skillfmt" + (".exe" if os.name == "nt" else ""))
        self.assertTrue(os.name == "nt" or program.external_attr >> 16 & 0o100)


class Notices(unittest.TestCase):
    NAME = "THIRD-PARTY-NOTICES.txt"

    def notices_in(self, pattern):
        [package] = PACKAGES.glob(pattern)
        if package.suffix in (".whl", ".vsix"):
            with zipfile.ZipFile(package) as archive:
                [name] = [it for it in archive.namelist() if it.endswith(self.NAME)]
                return archive.read(name).decode()
        with tarfile.open(package) as archive:
            [name] = [it for it in archive.getnames() if it.endswith(self.NAME)]
            return archive.extractfile(name).read().decode()

    def test_every_package_with_the_program_has_the_notices_of_its_crates(self):
        direct = list(MANIFEST["dependencies"])
        for pattern in ("*.whl", "skillfmt-cli-*.tgz", "*.vsix", "*.tar.gz"):
            with self.subTest(pattern):
                text = self.notices_in(pattern)
                named = set(re.findall(r"^(\S+) \d+\.\d+\.\S+ \(.+\)$", text, re.MULTILINE))
                self.assertEqual({*direct, "regex-syntax"} - named, set())
                # These are a test dependency and a macro, which the program does not contain.
                self.assertEqual(named & {"proptest", "serde_derive"}, set())
                self.assertIn("Copyright (c) 2015 Andrew Gallant", text)
                # regex-syntax keeps this notice in a subfolder.
                self.assertIn("Unicode Data Files", text)

    def test_the_extension_also_has_those_of_the_bundled_javascript(self):
        text = self.notices_in("*.vsix")
        for package in ("vscode-languageclient", "vscode-jsonrpc", "semver"):
            self.assertRegex(text, rf"(?m)^{package} \d")
        self.assertIn("Copyright (c) Microsoft Corporation", text)


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@needs_unix
class Action(Scratch):
    def setUp(self):
        super().setUp()
        self.release = self.folder / f"site/garden/skillfmt/releases/download/v{VERSION}"
        self.release.mkdir(parents=True)
        for file in PACKAGES.glob("*.tar.gz*"):
            shutil.copy(file, self.release)
        handler = functools.partial(Quiet, directory=self.folder / "site")
        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        self.program = self.folder / "temp/skillfmt/bin/skillfmt"
        self.env |= {
            "GITHUB_SERVER_URL": f"http://127.0.0.1:{server.server_port}",
            "REPOSITORY": "garden/skillfmt",
            "RUNNER_OS": {"Darwin": "macOS"}.get(platform.system(), platform.system()),
            "RUNNER_ARCH": "X64" if platform.machine() == "x86_64" else "ARM64",
            "RUNNER_TEMP": str(self.folder / "temp"),
            "GITHUB_PATH": str(self.folder / "path"),
            "GITHUB_OUTPUT": str(self.folder / "output"),
            "no_proxy": "127.0.0.1",
        }

    def download(self, status=0):
        return self.call("bash", ROOT / "packaging/action/install", "download", status=status)

    def run_with(self, status, commands="check lint", paths="demo", fail_on=""):
        added = (self.folder / "path").read_text().strip()
        self.env["PATH"] = added + os.pathsep + self.env["PATH"]
        self.env |= {"COMMANDS": commands, "PATHS": paths, "FAIL_ON": fail_on}
        return self.call("bash", ROOT / "packaging/action/run", status=status)

    def test_it_downloads_the_release_and_runs_both_commands(self):
        self.download()
        self.assertFalse((self.folder / "output").exists())
        output = self.run_with(1)
        self.assertRegex(output, "::error file=demo/SKILL.md,.*title=repair-value")
        self.assertRegex(output, "::error file=demo/SKILL.md,.*title=unquoted-colon")
        self.assertEqual(self.run_with(1, commands="check,lint"), output)
        self.run_with(0, commands="lint", fail_on="never")

    def test_inputs_stay_text(self):
        self.download()
        folder = "-$(touch sown) *"
        self.skill.parent.rename(self.folder / folder)
        self.assertIn(f"file={folder}/SKILL.md", self.run_with(1, paths=f"{folder}\n"))
        self.run_with(2, paths=folder, fail_on="never; touch sown")
        self.run_with(2, commands="$(touch sown)")
        self.assertFalse((self.folder / "sown").exists())

    def test_a_wrong_or_missing_checksum_is_refused(self):
        [checksum] = self.release.glob("*.sha256")
        checksum.write_text("0" * 64 + "  skillfmt.tar.gz\n")
        self.assertIn("does not match its checksum", self.download(status=1))
        checksum.unlink()
        self.assertIn("has no checksum", self.download(status=1))
        self.assertFalse(self.program.exists() or (self.folder / "output").exists())

    def test_with_no_release_it_asks_for_a_build(self):
        shutil.rmtree(self.release)
        self.download()
        self.assertRegex(
            (self.folder / "output").read_text(), "^build-key=skillfmt-.*-[0-9a-f]{64}"
        )
