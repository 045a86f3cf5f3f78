version: 2
project_name: stemma
builds:
  - main: ./cmd/stemma
    binary: stemma
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/stemma/stemma/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*.md
      - docs/images/*
      - checkpoints/english/README.md
changelog:
  disable: true
