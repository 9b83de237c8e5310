---
id: conventional-commits
trigger: "git( -[cC] [^ ]+| --no-pager)? commit[^-a-z]"
action: "Match the style of the repo's log. If it has none, write the subject as type(scope): summary, with feat, fix, docs, refactor, test or chore as the type. Use the imperative, stay under 72 characters, and say why in the body. Mark a breaking change with ! before the colon."
confidence: 0.95
domain: workflow-general
tags: [git, commits]
---
