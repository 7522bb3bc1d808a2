# Use either skillfmt or skillfmt-fix. Both run serially, because skillfmt already checks files in parallel.
- id: skillfmt
  name: skillfmt
  description: Check that the frontmatter of SKILL.md files is valid and formatted, and show a diff.
  entry: skillfmt --check
  language: rust
  files: (?i)(^|/)skill\.md$
  require_serial: true
- id: skillfmt-fix
  name: skillfmt (fix)
  description: Format and repair the frontmatter of SKILL.md files, using only safe fixes.
  entry: skillfmt --write --yes --safe
  language: rust
  files: (?i)(^|/)skill\.md$
  require_serial: true
- id: skillfmt-lint
  name: skillfmt lint
  description: Find problems that silently stop skills from loading or working.
  entry: skillfmt lint --no-personal
  language: rust
  files: (?i)(^|/)(skill\.md|team\.json|\.claude-plugin/(plugin|marketplace)\.json)$
  require_serial: true

# The same three hooks for every kind of file in rules/kinds.toml. A pattern cannot tell a plugin's
# agents/ folder from any other folder of that name, so --ignore-unknown lets skillfmt decide.
- id: skillfmt-all
  name: skillfmt (all kinds)
  description: Check that the frontmatter of skills, agents, commands and rules is valid and formatted, and show a diff.
  entry: skillfmt --check --ignore-unknown
  language: rust
  files: (^|/)((?i:skill\.md)|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true
- id: skillfmt-all-fix
  name: skillfmt (all kinds, fix)
  description: Format and repair the frontmatter of skills, agents, commands and rules, using only safe fixes.
  entry: skillfmt --write --yes --safe --ignore-unknown
  language: rust
  files: (^|/)((?i:skill\.md)|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true
- id: skillfmt-all-lint
  name: skillfmt lint (all kinds)
  description: Find problems that silently stop skills, agents, commands and rules from loading or working.
  entry: skillfmt lint --no-personal --ignore-unknown
  language: rust
  files: (^|/)((?i:skill\.md)|team\.json|\.claude-plugin/(plugin|marketplace)\.json|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true

# The same six hooks, using the skillfmt that is on PATH, so that nothing has to be compiled.
- id: skillfmt-system
  name: skillfmt
  description: Check that the frontmatter of SKILL.md files is valid and formatted, and show a diff.
  entry: skillfmt --check
  language: system
  files: (?i)(^|/)skill\.md$
  require_serial: true
- id: skillfmt-fix-system
  name: skillfmt (fix)
  description: Format and repair the frontmatter of SKILL.md files, using only safe fixes.
  entry: skillfmt --write --yes --safe
  language: system
  files: (?i)(^|/)skill\.md$
  require_serial: true
- id: skillfmt-lint-system
  name: skillfmt lint
  description: Find problems that silently stop skills from loading or working.
  entry: skillfmt lint --no-personal
  language: system
  files: (?i)(^|/)(skill\.md|team\.json|\.claude-plugin/(plugin|marketplace)\.json)$
  require_serial: true
- id: skillfmt-all-system
  name: skillfmt (all kinds)
  description: Check that the frontmatter of skills, agents, commands and rules is valid and formatted, and show a diff.
  entry: skillfmt --check --ignore-unknown
  language: system
  files: (^|/)((?i:skill\.md)|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true
- id: skillfmt-all-fix-system
  name: skillfmt (all kinds, fix)
  description: Format and repair the frontmatter of skills, agents, commands and rules, using only safe fixes.
  entry: skillfmt --write --yes --safe --ignore-unknown
  language: system
  files: (^|/)((?i:skill\.md)|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true
- id: skillfmt-all-lint-system
  name: skillfmt lint (all kinds)
  description: Find problems that silently stop skills, agents, commands and rules from loading or working.
  entry: skillfmt lint --no-personal --ignore-unknown
  language: system
  files: (^|/)((?i:skill\.md)|team\.json|\.claude-plugin/(plugin|marketplace)\.json|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true
