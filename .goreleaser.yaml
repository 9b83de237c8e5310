# goreleaser release --snapshot --clean
version: 2
project_name: playbook
env: [CGO_ENABLED=0]

before:
  hooks:
    - rm -rf build
    - env SOURCE_DATE_EPOCH={{ .CommitTimestamp }} go run -tags packaging ./cmd/playbook package-files build
    - gzip --best --keep --no-name --recursive build/man

builds:
  - main: ./cmd/playbook
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - README*
      - docs/*.md
      - {src: build/completions/*, dst: completions}
      - {src: build/man/*.1, dst: man}

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: '{{ envOrDefault "PLAYBOOK_MAINTAINER" "The playbook project" }}'
    section: devel
    description: |-
      one repo of rules, skills and hooks for your coding agents
      Installs a git repo of rules, skills and hooks into coding agents, beside
      what they already have, and guards their tool calls.
    recommends: [ca-certificates, git]
    contents:
      - {src: build/completions/playbook.bash, dst: /usr/share/bash-completion/completions/playbook}
      - {src: build/completions/_playbook, dst: /usr/share/zsh/vendor-completions/_playbook}
      - {src: build/completions/playbook.fish, dst: /usr/share/fish/vendor_completions.d/playbook.fish}
      - {src: build/man/*.1.gz, dst: /usr/share/man/man1/}
      - {src: docs/*.md, dst: /usr/share/doc/playbook/}

# The files are left in dist/, and nothing is published.
release: {disable: true}
changelog: {disable: true}
