version: 2
project_name: tfls

before:
  hooks:
    - go run ./editors/internal/notices -check
    - npm --prefix editors/vscode ci

builds:
  - main: ./cmd/tfls
    env: [CGO_ENABLED=0]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: >-
        node editors/vscode/scripts/package.mjs --server "{{ .Path }}"
        --os {{ .Os }} --arch {{ .Arch }} --version {{ .Version }} --out dist

archives:
  - name_template: "tfls_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - THIRD_PARTY_NOTICES
      - README*
      - docs/*
      - editors/emacs/tfls.el
      - editors/neovim/{ftplugin,lsp,plugin,syntax}/*

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.vsix

# The project has no public home to publish to.
release:
  disable: true
changelog:
  disable: true
