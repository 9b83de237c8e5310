version: "2"
run:
  tests: true
  build-tags: [packaging]
linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gocognit, misspell, nolintlint, unconvert, unparam]
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    misspell:
      ignore-rules: [artefact]
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^git\.Repository\.Worktree$
          msg: go-git's worktree operations destroy staged and ignored files
    depguard:
      rules:
        guards:
          list-mode: strict
          files: ["**/hooks/**", "!**/hooks/run/*.go", "!$test"]
          allow:
            - $gostd
            - mvdan.cc/sh/v3
            - playbook/hooks
            - playbook/internal/credential
            - playbook/internal/fsutil
            - playbook/internal/git
            - playbook/internal/lazy
        leaves:
          list-mode: lax
          files: ["**/internal/git/**", "**/internal/fsutil/**"]
          deny:
            - pkg: github.com/go-git
              desc: guards import these packages, and go-git cannot open every repository
        internal:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/cli/**", "!**/adapters/**", "!$test"]
          deny:
            - pkg: playbook/adapters
              desc: only the CLI knows the list of harnesses
            - pkg: github.com/go-git/go-git/v5/plumbing/object
              desc: it sets up OpenPGP at every start, and so on every tool call
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
