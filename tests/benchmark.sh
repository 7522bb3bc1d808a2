#!/usr/bin/env bash
# Compares skillfmt's CPU time with its peers' on a tree of skills: tests/benchmark.sh TREE
# Needs hyperfine, ripgrep and Python. agnix and GNU time are used if they are installed.
# SKILLFMT names a program to measure in place of the release build, and EARLIER one to compare it with.
set -euo pipefail

tree=$(realpath "${1:?usage: tests/benchmark.sh TREE}")
cd "$(dirname "$0")/.."
[ -n "${SKILLFMT:-}" ] || cargo build --release --quiet
skillfmt=$(realpath "${SKILLFMT:-${CARGO_TARGET_DIR:-target}/release/skillfmt}")

cargo test --quiet --test typing -- --ignored --nocapture | grep "^40 saves"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/home" "$scratch/ten"
for copy in {0..9}; do cp -R "$tree" "$scratch/ten/$copy"; done
export HOME=$scratch/home DO_NOT_TRACK=1 AGNIX_TELEMETRY=0
cd "$scratch/ten"
one=$(find 0 -name SKILL.md | sort | sed -n 1p)

# compare WORK ROUNDS RUNS COMMAND PEER_NAME PEER_COMMAND
# The two take turns, so that a busy moment on the machine falls on both. The figures are medians.
compare() {
  for _ in $(seq "$2"); do
    hyperfine --shell=none --ignore-failure --warmup 1 --runs "$3" --style none \
      --export-json "$scratch/round.json" "$4" "$6" 2>/dev/null
    python3 -m json.tool --compact "$scratch/round.json"
  done | python3 -c '
import json
import sys
from statistics import median

results: list[list[dict]] = [json.loads(line)["results"] for line in sys.stdin]
for run in sum(results, []):
    if not set(run["exit_codes"]) <= {0, 1}:
        sys.exit(run["command"] + " failed, so its time means nothing")
rounds: list[list[float]] = [[1000 * (run["user"] + run["system"]) for run in two] for two in results]
ours, theirs = (median(times) for times in zip(*rounds))
ratio: float = median(one / other for one, other in rounds)
print(f"{sys.argv[1]:22}{ours:8.1f} ms CPU   {sys.argv[2]:9}{theirs:8.1f} ms CPU   ratio {ratio:.3f}")
' "$1" "$5"
}

compare "check, tree" 21 2 "'$skillfmt' --check 0" ripgrep "rg -uuc zzz 0"
compare "check, ten copies" 9 2 "'$skillfmt' --check ." "one copy" "'$skillfmt' --check 0"
if [ -n "${EARLIER:-}" ]; then
  compare "check, tree" 11 2 "'$skillfmt' --check 0" earlier "'$EARLIER' --check 0"
  compare "lint, tree" 7 2 "'$skillfmt' lint 0" earlier "'$EARLIER' lint 0"
  compare "check, one file" 11 20 "'$skillfmt' --check '$one'" earlier "'$EARLIER' --check '$one'"
fi

# Linear time shows as a ratio of about 10 or less.
for size in 1000 10000; do
  mkdir -p "$scratch/keys-$size/demo" "$scratch/findings-$size/"{demo,.git}
  { echo ---; seq -f 'key%g: [a]' "$size"; printf 'description: Sorts seeds.\nname: demo\n---\nSort.\n'; } \
    >"$scratch/keys-$size/demo/SKILL.md"
  { printf -- '---\nname: demo\ndescription: Sorts seeds.\n---\n'; seq -f '[Bed](beds/%g.md)' "$size"; } \
    >"$scratch/findings-$size/demo/SKILL.md"
  "$skillfmt" lint --quiet --update-baseline "$scratch/findings-$size"
done
for command in "--check" "--check --target spec" "lint --notes"; do
  compare "keys, ${command##* }" 5 2 "'$skillfmt' $command ../keys-10000" "a tenth" "'$skillfmt' $command ../keys-1000"
done
compare "baseline" 5 2 "'$skillfmt' lint ../findings-10000" "a tenth" "'$skillfmt' lint ../findings-1000"

if command -v agnix >/dev/null; then
  compare "check, one file" 11 20 "'$skillfmt' --check '$one'" agnix "agnix '$one'"
  compare "lint, tree" 3 1 "'$skillfmt' lint 0" agnix "agnix 0"
fi

if [ -x /usr/bin/time ]; then
  { /usr/bin/time -f 'check, ten copies: %M KiB at most' "$skillfmt" --check . 2>&1 >/dev/null || true; } | tail -n 1
fi
