# shellcheck shell=bash
# Installs what is missing, and says so first. Sourced by scripts/run, scripts/test and scripts/package.

readonly RUST_VERSION=1.95
EMBER_TEST_TOOLS=${EMBER_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/ember-test}
export EMBER_TEST_TOOLS
PATH=$HOME/.cargo/bin:$EMBER_TEST_TOOLS/bin:$EMBER_TEST_TOOLS/node/bin:$PATH

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null; }
is_mac() { [[ $(uname) == Darwin ]]; }

# Whether version $1 is at least $2.
at_least() { [[ $(printf '%s\n' "$2" "$1" | sort -V | head -n 1) == "$2" ]]; }

as_root() {
    if [[ $EUID == 0 ]]; then "$@"; elif has sudo; then sudo "$@"; else fail "There is no sudo. Run this as root, and then try again: $*"; fi
}

need_debian_packages() {
    is_mac && return
    has apt-get || { say "This is not Debian or Ubuntu. If the build fails, install your system's versions of: $*"; return; }
    local -a missing=()
    local package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing with apt: ${missing[*]}"
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

need_compiler() {
    if is_mac && ! xcode-select -p >/dev/null 2>&1; then
        xcode-select --install
        fail "Installing Apple's command line tools. Run this again when they are done."
    fi
    need_debian_packages build-essential pkg-config curl ca-certificates
}

need_rust() {
    need_compiler
    has rustc && at_least "$(rustc --version | cut -d ' ' -f 2)" "$RUST_VERSION" && return
    say "Installing Rust $RUST_VERSION with rustup, in ~/.rustup and ~/.cargo"
    if ! has rustup; then
        curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain "$RUST_VERSION" >&2
    fi
    rustup toolchain list | grep -q "^$RUST_VERSION" || rustup toolchain install "$RUST_VERSION" >&2
    export RUSTUP_TOOLCHAIN=$RUST_VERSION
}

# Installs conda-forge's packages under the folder named $1, which they follow.
need_conda_package() {
    [[ -d $EMBER_TEST_TOOLS/$1/bin ]] && return
    if ! has micromamba; then
        say "Installing micromamba in $EMBER_TEST_TOOLS/bin"
        need_debian_packages bzip2
        local platform
        case $(uname -sm) in
            "Darwin arm64") platform=osx-arm64 ;;
            "Darwin x86_64") platform=osx-64 ;;
            "Linux aarch64") platform=linux-aarch64 ;;
            *) platform=linux-64 ;;
        esac
        mkdir -p "$EMBER_TEST_TOOLS"
        curl -fsSL "https://micro.mamba.pm/api/micromamba/$platform/latest" | tar -xj -C "$EMBER_TEST_TOOLS" bin/micromamba
    fi
    say "Installing ${*:2} from conda-forge in $EMBER_TEST_TOOLS/$1"
    micromamba create -y -q -p "$EMBER_TEST_TOOLS/$1" -c conda-forge "${@:2}" >&2
}

# Debian 12 and Ubuntu 24.04 ship a Node that is too old for Vite, so a missing one comes from conda-forge.
need_node() {
    local version
    version=$(has npm && node --version | tr -d v || true)
    at_least "${version:-0}" 22.12 && return
    [[ $version == 20.* ]] && at_least "$version" 20.19 && return
    need_conda_package node "nodejs=22"
    hash -r
}

# Installs the locked packages of the npm project in folder $1.
need_npm_packages() {
    [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] && return
    say "Installing the npm packages of $1"
    npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund >&2
}

# All that the window needs to be built.
need_interface() {
    need_rust
    need_debian_packages libwebkit2gtk-4.1-dev libayatana-appindicator3-dev libasound2-dev
    need_node
    need_npm_packages ui
    npm run --prefix ui --silent build >&2
}
