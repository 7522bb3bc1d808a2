// Calls the JavaScript loaders for check.py: `node worker.mjs FILES.json OUTPUT.json`, or the same with bun.
import fs from "node:fs";
import path from "node:path";
import { createRequire } from "node:module";

const installed = (file) => new URL(`./node_modules/${file}`, import.meta.url);
const text = (file) => fs.readFileSync(file, "utf8");
const exact = (file) => path.join(path.dirname(file), "SKILL.md");

/** For a bare YAML parser, "loads" means that it yields a name and a description as text. */
function fields(data) {
  if (typeof data?.name !== "string" || typeof data.description !== "string") throw Error("no name or description");
  return { ...data, error: undefined, triggers: undefined, allowedTools: data["allowed-tools"] };
}

/** The `skills` bundle exports nothing and starts its CLI on import, so take its parser out of it. */
function npxSkills() {
  const bundle = installed("skills/dist/cli.mjs");
  const source = text(bundle);
  const names = "parseSkillMd parseFrontmatter sanitizeMetadata stripTerminalEscapes warnSkippedSkill isRecord\\$1 shouldInstallInternalSkills";
  const functions = names.split(" ").map((name) => source.match(RegExp(`^(async )?function ${name}\\([^]*?^}`, "m"))[0]);
  const patterns = source.match(/^const \w+_RE = \/.*\/g;$/gm);
  const make = Function("readFile", "dirname", "parse", [...patterns, ...functions, "return parseSkillMd"].join("\n"));
  return make(fs.promises.readFile, path.dirname, createRequire(bundle)("yaml").parse);
}

/** The names of the bundles of Qwen Code and OpenClaw follow the versions in package.json. */
async function qwenCode() {
  const { SkillManager } = await import(installed("@qwen-code/qwen-code/chunks/chunk-DPEB6S2R.js"));
  const manager = new SkillManager({});
  return (file) => manager.parseSkillFile(exact(file), "project");
}

async function openClaw() {
  const bundle = await import(installed("openclaw/dist/local-loader-DP-Jr6_I.mjs"));
  const load = Object.values(bundle).find((exported) => exported.name === "loadSingleSkillDirectory");
  const onDiagnostic = ({ message }) => console.warn(message);
  return (file) => {
    const skillDir = path.dirname(file);
    return load({ skillDir, rootRealPath: skillDir, maxBytes: 256000, onDiagnostic })?.skill;
  };
}

async function nodeLoaders() {
  const gemini = await import(installed("@google/gemini-cli-core/dist/src/skills/skillLoader.js"));
  const pi = await import(installed("@mariozechner/pi-coding-agent/dist/core/skills.js"));
  const { createSkillsMiddleware, FilesystemBackend } = await import("deepagents");
  const { default: matter } = await import("gray-matter");
  const parseSkillMd = npxSkills();
  const refuse = () => { throw Error("JavaScript frontmatter is not run"); };
  return {
    "gemini-cli": async (file) => (await gemini.loadSkillsFromDir(path.dirname(file))).find((s) => s.location === file),
    pi(file) {
      fs.accessSync(exact(file)); // Given the skill's own folder, pi would take any .md file.
      const { skills, diagnostics } = pi.loadSkillsFromDir({ dir: path.dirname(file), source: "path" });
      return skills[0] ?? { error: diagnostics[0]?.message ?? "skipped" };
    },
    "qwen-code": await qwenCode(),
    openclaw: await openClaw(),
    "npx-skills": (file) => parseSkillMd(exact(file), { includeInternal: true }),
    async "deepagents-js"(file) {
      const backend = new FilesystemBackend({ rootDir: path.dirname(file) });
      const state = await createSkillsMiddleware({ backend, sources: [path.dirname(file)] }).beforeModel({});
      return state.skillsMetadata.find((s) => s.path === file);
    },
    "gray-matter": (file) => fields(matter(text(file), { engines: { javascript: refuse } }).data),
  };
}

const bunLoaders = () => ({
  "bun-yaml": (file) => fields(Bun.YAML.parse(text(file).match(/^\uFEFF?---\s*\n([^]*?)^---\s*$/my)?.[1] ?? "")),
});

const [listing, output] = process.argv.slice(2);
const readings = {};
let warning;
console.warn = (...parts) => (warning = parts.join(" "));
for (const [loader, load] of Object.entries(globalThis.Bun ? bunLoaders() : await nodeLoaders())) {
  readings[loader] = {};
  for (const file of JSON.parse(text(listing))) {
    let skill;
    warning = "skipped";
    try {
      skill = (await load(path.resolve(file))) ?? { error: warning };
    } catch (error) {
      skill = { error: String(error) };
    }
    const { name, description, allowedTools, error } = skill;
    readings[loader][file] = { name, description, allowed_tools: allowedTools, error };
  }
}
fs.writeFileSync(output, JSON.stringify(readings));
