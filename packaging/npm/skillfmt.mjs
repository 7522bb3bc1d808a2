#!/usr/bin/env node
// Runs this platform's skillfmt, with the terminal, the signals and the exit code passed through.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { setTimeout } from "node:timers";

// Ctrl-C signals the whole process group, so skillfmt already receives it. A second signal would
// interrupt its clean-up, so each signal is forwarded only after a delay.
/** @type {Map<NodeJS.Signals, number>} */
const GRACE_MS = new Map([
  ["SIGINT", 2000],
  ["SIGTERM", 250],
  ["SIGHUP", 250],
]);

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(2);
}

/** @returns {string} */
function program() {
  const name = `@skillfmt/cli-${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "skillfmt.exe" : "skillfmt";
  try {
    return createRequire(import.meta.url).resolve(`${name}/${file}`);
  } catch {
    return fail(
      `${name} is not installed. Install skillfmt again, with its optional dependencies. ` +
        "If there is no such package for your platform, build skillfmt from its source.",
    );
  }
}

for (const [signal, grace] of GRACE_MS) {
  process.on(signal, () => setTimeout(() => child.kill(signal), grace));
}
const child = spawn(program(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start skillfmt: ${error.message}`));
child.on("exit", (code, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(signal ? 128 + constants.signals[signal] : code);
});
