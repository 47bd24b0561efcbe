version: "2"
run:
  build-tags: [oracle, editors, corpus]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
