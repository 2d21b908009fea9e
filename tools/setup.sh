# shellcheck shell=bash
# Installs what ./dev needs: the system's packages, and into a cache directory what they lack.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/occonfig
RUFF_VERSION=0.17.8
RUFF_HOME=$CACHE/ruff-$RUFF_VERSION
export PYTHONDONTWRITEBYTECODE=1

# Debian's modules are installed for its own interpreter, whichever is first on PATH.
PYTHON=python3
[ ! -f /etc/debian_version ] || PYTHON=/usr/bin/python3

# What RHEL and Fedora call a package, where it differs. An empty name is one that they lack.
declare -A RPM_NAMES=(
    [abigail-tools]=libabigail [build-essential]="gcc-c++ make" [check]=check-devel
    [clang-format]=clang-tools-extra [clang-tidy]=clang-tools-extra [debhelper]='' [etcd-server]=etcd
    [golang-go]=golang [libcurl3-gnutls]='' [libarchive-dev]=libarchive-devel [libc6-dev]=glibc-devel
    [libcurl4-openssl-dev]=libcurl-devel [libgnutls28-dev]=gnutls-devel [libjson-c-dev]=json-c-devel
    [libmicrohttpd-dev]=libmicrohttpd-devel [libssl-dev]=openssl-devel [libyaml-dev]=libyaml-devel
    [locales]=glibc-locale-source [mypy]=python3-mypy [pkg-config]=pkgconf-pkg-config
    [python3-typeshed]='' [python3-venv]='' [python3-yaml]=python3-pyyaml [rpm]=rpm-build
    [libsimdjson-dev]=simdjson-devel [shellcheck]=ShellCheck [xz-utils]=xz
)

as_root() { # COMMAND...
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo. As root, run: $*" >&2
        exit 1
    fi
}

need_debs() { # PACKAGE...
    local package missing=()
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    as_root sh -c "apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
apt-get install -y -qq --no-install-recommends ${missing[*]}" >/dev/null
}

# UBI's repositories lack some optional libraries, so what dnf cannot find is left to meson to judge.
need_rpms() { # DEBIAN PACKAGE...
    local package name missing=()
    for package; do
        for name in ${RPM_NAMES[$package]-$package}; do
            rpm --quiet --query --whatprovides "$name" || missing+=("$name")
        done
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    as_root dnf install -y --setopt=strict=0 --setopt=install_weak_deps=0 "${missing[@]}" >&2 ||
        echo "dnf did not install them all. docs/install.md names the repositories to enable." >&2
}

# Takes Debian's names. Set OCCONFIG_NO_INSTALL=1 where the packages are there under others.
need_packages() { # PACKAGE...
    if [ -n "${OCCONFIG_NO_INSTALL:-}" ]; then
        return 0
    elif command -v apt-get >/dev/null; then
        need_debs "$@"
    elif command -v dnf >/dev/null; then
        need_rpms "$@"
    else
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
    fi
}

# Fails if the program is not in the cache and there is no micromamba to fetch it.
need_from_conda() { # ENVIRONMENT PROGRAM PACKAGE...
    local prefix=$CACHE/$1 program=$2
    shift 2
    [ ! -x "$prefix/bin/$program" ] || return 0
    command -v micromamba >/dev/null || return 1
    echo "Installing $* into $prefix" >&2
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2
}

need_build_tools() {
    need_packages gcc libc6-dev meson ninja-build pkg-config check \
        libarchive-dev libcurl3-gnutls libcurl4-openssl-dev libgnutls28-dev libjson-c-dev \
        libmicrohttpd-dev libssl-dev libyaml-dev
}

# The binding needs Go 1.24; Debian 12's older one is enough for the other tests.
need_go() {
    local minor
    minor=$(go version 2>/dev/null | sed -n 's/.* go1\.\([0-9]*\).*/\1/p') || true
    if [ "${minor:-0}" -ge 24 ]; then
        return 0
    elif need_from_conda go go 'go-nocgo>=1.24'; then
        export PATH=$CACHE/go/bin:$PATH CGO_ENABLED=1 CC=${CC:-gcc}
    elif [ -z "$minor" ]; then
        need_packages golang-go
    fi
}

need_api_server() {
    if [ -n "${K8S_BIN:-}" ]; then
        return 0
    elif need_from_conda k8s kube-apiserver kubernetes-server=1.34.3 kubernetes-client=1.34.3; then
        export K8S_BIN=$CACHE/k8s/bin
    else
        echo "No kube-apiserver from micromamba, so the live tests will be skipped." >&2
    fi
}

need_server_tools() {
    need_packages ca-certificates etcd-server openssl
    need_api_server
}

need_test_tools() {
    need_build_tools
    need_packages abigail-tools build-essential clang cmake cpio debhelper git locales mandoc mypy \
        python3-cffi python3-hatchling python3-kubernetes python3-pip python3-pytest python3-venv \
        python3-yaml rpm zsh
    need_from_conda oc oc openshift-cli=4.20.2 || echo "No oc, so its test will be skipped." >&2
    need_go
    need_server_tools
}

need_lint_tools() {
    need_build_tools
    need_packages abigail-tools ca-certificates clang-format clang-tidy git libsimdjson-dev mypy \
        python3-hatchling python3-pytest python3-tomli python3-typeshed python3-venv python3-yaml \
        shellcheck
    need_go
    if [ ! -x "$RUFF_HOME/bin/ruff" ]; then
        "$PYTHON" -m venv "$RUFF_HOME"
        "$RUFF_HOME/bin/pip" install --quiet "ruff==$RUFF_VERSION"
    fi
}

ruff() {
    "$RUFF_HOME/bin/ruff" "$@"
}
