# Catches the mistakes that coding agents make. It leaves style alone, and caps complexity rather than lines.
# Imports that do not exist, or that go.mod does not declare, always fail as typecheck.
version: "2"
linters:
  default: standard
  enable:
    - errorlint # == on an error that may be wrapped
    - forcetypeassert # unchecked use of an any
    - gocognit
    - nilerr # returning nil after seeing an error
    - nolintlint
  settings:
    gocognit:
      min-complexity: 15
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
