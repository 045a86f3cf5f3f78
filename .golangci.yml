version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - revive
    - unconvert
  settings:
    misspell:
      mode: restricted # comments only: tests hold words of other languages
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-strings
        - name: indent-error-flow
        - name: unused-parameter
        - name: var-naming
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
