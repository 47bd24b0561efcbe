# Installs what the steps of .ci/run need, once, and puts it in the environment.
# It needs micromamba, Go and Node.js; Chromium and jinja2 come from apt if they are missing.

tools=${TFLS_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/tfls-ci}
export CHECKPOINT_DISABLE=1

# conda NAME PACKAGE... installs the packages in $tools/NAME, unless it holds just these.
conda() {
  local prefix=$tools/$1
  shift
  if [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ]; then
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
    echo "$*" >"$prefix/.packages"
  fi
}

apt_install() {
  local sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

need_linter() {
  conda lint golangci-lint=2.12.2
  PATH=$tools/lint/bin:$PATH
}

need_release_tools() {
  conda release goreleaser=2.11.2 pre-commit=4.7.0
  PATH=$PATH:$tools/release/bin
}

need_terraform() {
  conda terraform terraform=1.15.5 opentofu=1.11.5
  conda terraform-0.11 terraform=0.11.14
  conda providers-0.11 terraform-provider-{null=2.1.2,random=2.2.1}
  PATH=$tools/terraform/bin:$PATH
  export TFLS_TEST_TERRAFORM_011=$tools/terraform-0.11/bin/terraform TFLS_TEST_PROVIDERS_011=$tools/providers-0.11/bin
}

# The versions are those of the built-in schemas, which the tests compare them with.
need_providers() {
  conda providers terraform-provider-{archive=2.8.0,aws=6.46.0,cloudinit=2.4.0,external=2.4.0,local=2.9.0,null=3.3.0,random=3.9.0,time=0.14.0,tls=4.3.0}
  conda providers-old terraform-provider-random=3.6.3
  export TFLS_TEST_PROVIDERS=$tools/mirror
  rm -rf "$TFLS_TEST_PROVIDERS"
  mkdir -p "$TFLS_TEST_PROVIDERS"
  cp -RL "$tools"/providers{,-old}/plugins/registry.terraform.io "$TFLS_TEST_PROVIDERS"
}

need_tflint() {
  conda tflint tflint=0.62.1
  PATH=$PATH:$tools/tflint/bin
}

need_terragrunt() {
  conda terragrunt terragrunt=1.0.6
  PATH=$PATH:$tools/terragrunt/bin
}

need_jinja() {
  export TFLS_TEST_PYTHON=/usr/bin/python3
  "$TFLS_TEST_PYTHON" -c 'import jinja2' 2>/dev/null || apt_install python3-jinja2
}

need_editors() {
  conda editors nvim=0.12.2 emacs=30.2 code-server=4.114.0
  # Last on PATH, so that the packages they bring along replace none of the system's programs.
  PATH=$PATH:$tools/editors/bin
  command -v chromium >/dev/null || apt_install chromium fonts-dejavu-core
}

need_node_modules() {
  [ editors/vscode/node_modules/.package-lock.json -nt editors/vscode/package-lock.json ] ||
    npm --prefix editors/vscode ci
}
