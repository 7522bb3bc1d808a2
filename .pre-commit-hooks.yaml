# Use either skillfmt or skillfmt-fix. Both run serially, since skillfmt is parallel itself.
- id: skillfmt
  name: skillfmt
  description: Check the frontmatter of SKILL.md files, and show a diff.
  entry: skillfmt --check
  language: rust
  files: (?i)(^|/)skill\.md$
  require_serial: true
- id: skillfmt-fix
  name: skillfmt (fix)
  description: Apply the safe changes to the frontmatter of SKILL.md files.
  entry: skillfmt --write --yes --safe
  language: rust
  files: (?i)(^|/)skill\.md$
  require_serial: true
- id: skillfmt-lint
  name: skillfmt lint
  description: Find skills that fail silently.
  entry: skillfmt lint --no-personal
  language: rust
  files: (?i)(^|/)(skill\.md|team\.json|\.claude-plugin/(plugin|marketplace)\.json)$
  require_serial: true

# The same three for every kind in rules/kinds.toml. A pattern cannot tell a plugin's agents/ from
# any other folder of that name, so --ignore-unknown leaves that to skillfmt.
- id: skillfmt-all
  name: skillfmt (all kinds)
  description: Check the frontmatter of skills, agents, commands and rules, and show a diff.
  entry: skillfmt --check --ignore-unknown
  language: rust
  files: (^|/)((?i:skill\.md)|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true
- id: skillfmt-all-fix
  name: skillfmt (all kinds, fix)
  description: Apply the safe changes to the frontmatter of skills, agents, commands and rules.
  entry: skillfmt --write --yes --safe --ignore-unknown
  language: rust
  files: (^|/)((?i:skill\.md)|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true
- id: skillfmt-all-lint
  name: skillfmt lint (all kinds)
  description: Find skills, agents, commands and rules that fail silently.
  entry: skillfmt lint --no-personal --ignore-unknown
  language: rust
  files: (^|/)((?i:skill\.md)|team\.json|\.claude-plugin/(plugin|marketplace)\.json|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true

# The same six with the skillfmt on PATH, so that nothing is compiled.
- id: skillfmt-system
  name: skillfmt
  description: Check the frontmatter of SKILL.md files, and show a diff.
  entry: skillfmt --check
  language: system
  files: (?i)(^|/)skill\.md$
  require_serial: true
- id: skillfmt-fix-system
  name: skillfmt (fix)
  description: Apply the safe changes to the frontmatter of SKILL.md files.
  entry: skillfmt --write --yes --safe
  language: system
  files: (?i)(^|/)skill\.md$
  require_serial: true
- id: skillfmt-lint-system
  name: skillfmt lint
  description: Find skills that fail silently.
  entry: skillfmt lint --no-personal
  language: system
  files: (?i)(^|/)(skill\.md|team\.json|\.claude-plugin/(plugin|marketplace)\.json)$
  require_serial: true
- id: skillfmt-all-system
  name: skillfmt (all kinds)
  description: Check the frontmatter of skills, agents, commands and rules, and show a diff.
  entry: skillfmt --check --ignore-unknown
  language: system
  files: (^|/)((?i:skill\.md)|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true
- id: skillfmt-all-fix-system
  name: skillfmt (all kinds, fix)
  description: Apply the safe changes to the frontmatter of skills, agents, commands and rules.
  entry: skillfmt --write --yes --safe --ignore-unknown
  language: system
  files: (^|/)((?i:skill\.md)|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true
- id: skillfmt-all-lint-system
  name: skillfmt lint (all kinds)
  description: Find skills, agents, commands and rules that fail silently.
  entry: skillfmt lint --no-personal --ignore-unknown
  language: system
  files: (^|/)((?i:skill\.md)|team\.json|\.claude-plugin/(plugin|marketplace)\.json|(agents|commands|\.claude/rules|\.?opencode/agent)/.*\.md)$|\.(agent|prompt|instructions)\.md$
  require_serial: true
