# shellcheck shell=bash
# Builds for systems other than this one: the oldest that we support, other processors, and any
# Linux that a wheel may land on.

# RHEL 9's versions, or the nearest that conda-forge has. docs/install.md lists them.
FLOOR_PACKAGES=(
    gcc_impl_linux-64=11 binutils_impl_linux-64=2.40 sysroot_linux-64=2.34 pkg-config check
    json-c=0.13.1 yaml libcurl=7.76.1 libarchive libmicrohttpd gnutls gmp python=3.9 cffi=1.14.5 pip
)
FLOOR_MODULES=(meson==0.63.3 kubernetes pytest pyyaml)
FLOOR=$CACHE/floor
FLOOR_CC=$FLOOR/bin/x86_64-conda-linux-gnu-gcc

# What a wheel carries: current releases, unlike the floor's, built for an old glibc. Later builds
# of libcurl bring 35 MB of ICU, and need a newer libstdc++ than RHEL 9 has.
WHEEL_PACKAGES=(
    json-c yaml libcurl=8.21.0=hcf29cc6_1 openssl zlib libmicrohttpd gnutls patchelf python=3.12 pip
)
WHEEL_MODULES=(auditwheel cffi hatchling wheel)
WHEEL=$CACHE/wheel

# Makes the environment anew whenever its lists change. The modules come from PyPI.
need_environment() { # PREFIX "PACKAGE..." "MODULE..."
    local prefix=$1 packages modules
    [ "$(cat "$prefix/contents" 2>/dev/null)" != "$2 $3" ] || return 0
    if ! command -v micromamba >/dev/null || [ "$(uname -m)" != x86_64 ]; then
        echo "This needs micromamba, on x86-64." >&2
        exit 1
    fi
    echo "Installing $2 $3 into $prefix" >&2
    read -ra packages <<<"$2"
    read -ra modules <<<"$3"
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "${packages[@]}" >&2
    rm -f "$prefix/include/iconv.h" # GNU libiconv's, which would hide glibc's
    "$prefix/bin/python" -m pip install --quiet --root-user-action=ignore "${modules[@]}" >&2
    echo "$2 $3" >"$prefix/contents"
}

need_floor() {
    need_packages ninja-build
    need_environment "$FLOOR" "${FLOOR_PACKAGES[*]}" "${FLOOR_MODULES[*]}"
}

need_wheel_tools() {
    need_floor
    need_environment "$WHEEL" "${WHEEL_PACKAGES[*]}" "${WHEEL_MODULES[*]}"
}

# The floor's compiler, glibc and meson, with the libraries of PREFIX and none of the system's.
with_floor_tools() { # PREFIX COMMAND...
    local prefix=$1
    shift
    PATH=$FLOOR/bin:$PATH CC=$FLOOR_CC CFLAGS="-isystem $prefix/include" \
        LDFLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib -Wl,-rpath-link,$prefix/lib" \
        PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig "$@"
}

wheel() { # [DIRECTORY]
    local scratch
    need_wheel_tools
    scratch=$(mktemp -d)
    with_floor_tools "$WHEEL" "$WHEEL/bin/python" -m hatchling build -t wheel -d "$scratch"
    PATH=$WHEEL/bin:$PATH "$WHEEL/bin/python" packaging/repair_wheel.py "$scratch"/*.whl "${1:-dist}"
    rm -r "$scratch"
}

floor() { # [PYTEST ARGUMENT...]
    need_server_tools
    need_floor
    with_floor_tools "$FLOOR" build build-floor -Dbuildtype=plain -Dauto_features=enabled \
        --fatal-meson-warnings
    with_floor_tools "$FLOOR" meson test -C build-floor --no-rebuild --print-errorlogs \
        --no-suite exhaustive
    rm -rf build-floor/dist
    OCCONFIG_MESON_ARGS=-Doptimization=0 wheel build-floor/dist >/dev/null
    [ $# -gt 0 ] || set -- tests/platform tests/python tests/cli/test_packed.py \
        tests/kube/test_{kubeconfig,pem,pool,transport,trust}.py \
        tests/serve/test_{connection,refusals}.py
    # Some tests count on libcurl to take *.localhost for loopback. This one would ask the DNS.
    OCCONFIG_BUILD=build-floor "$FLOOR/bin/python" -m pytest -m 'not toolchain' \
        -k 'not a.localhost' "$@"
}

rpms() { # [RPMBUILD ARGUMENT...]
    local top name options=()
    need_build_tools
    need_packages git rpm python3-cffi python3-hatchling
    if command -v apt-get >/dev/null; then
        options=(--nodeps --load packaging/rpm/debian.macros)
    else
        need_packages pyproject-rpm-macros python3-devel python3-pip
    fi
    top=$(mktemp -d)
    name=occonfig-$(sed -n "s/^  version: '\(.*\)',/\1/p" meson.build)
    sources | tar -czf "$top/$name.tar.gz" --transform "s|^|$name/|S" --files-from -
    rpmbuild -bb "${options[@]}" --define "_topdir $top" --define "_sourcedir $top" \
        --define "_rpmdir $PWD/dist" "$@" packaging/rpm/occonfig.spec
    rm -r "$top"
}

# By Debian's name for the architecture.
declare -A TRIPLES=([arm64]=aarch64-linux-gnu [ppc64el]=powerpc64le-linux-gnu [s390x]=s390x-linux-gnu)
declare -A PROCESSORS=([arm64]=aarch64 [ppc64el]=ppc64le [s390x]=s390x)
# libc6 is for the modules of iconv, which the cross compilers' own libc lacks.
CROSS_LIBRARIES=(check libc6 libjson-c-dev libjson-c5 libsubunit-dev libsubunit0 libyaml-dev libyaml-0-2)

# Unpacked into the cache: to install them, apt may have to change the native libraries to match.
need_foreign_libraries() { # ARCHITECTURE
    local root=$CACHE/cross-$1 package
    [ "$(cat "$root/contents" 2>/dev/null)" != "${CROSS_LIBRARIES[*]}" ] || return 0
    echo "Unpacking ${CROSS_LIBRARIES[*]} for $1 into $root" >&2
    rm -rf "$root"
    mkdir -p "$root/apt/lists/partial"
    local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1"
        -o "Dir::State::Lists=$root/apt/lists" -o "Dir::Cache=$root/apt"
        -o Dir::State::Status=/dev/null -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update >&2
    (cd "$root/apt" && "${apt[@]}" download "${CROSS_LIBRARIES[@]}" >&2)
    for package in "$root"/apt/*.deb; do
        dpkg-deb --extract "$package" "$root"
    done
    rm -r "$root/apt"
    echo "${CROSS_LIBRARIES[*]}" >"$root/contents"
}

need_cross_tools() { # ARCHITECTURE
    need_packages meson ninja-build pkg-config qemu-user "gcc-${TRIPLES[$1]}" "libc6-dev-$1-cross"
    need_foreign_libraries "$1"
}

write_cross_files() { # ARCHITECTURE DIRECTORY
    local triple=${TRIPLES[$1]} processor=${PROCESSORS[$1]} root=$CACHE/cross-$1 endian=little
    [ "$1" != s390x ] || endian=big
    cat >"$2/emulate" <<END
#!/bin/sh
exec qemu-$processor -L /usr/$triple -E LD_LIBRARY_PATH=$root/usr/lib/$triple \\
    -E GCONV_PATH=$root/usr/lib/$triple/gconv "\$@"
END
    cat >"$2/occonfig" <<END
#!/bin/sh
exec "$2/emulate" "$2/cli/occonfig" "\$@"
END
    chmod +x "$2/emulate" "$2/occonfig"
    cat >"$2/cross.ini" <<END
[binaries]
c = '$triple-gcc'
ar = '$triple-ar'
strip = '$triple-strip'
pkgconfig = 'pkg-config'
exe_wrapper = '$2/emulate'

[properties]
sys_root = '$root'
pkg_config_libdir = '$root/usr/lib/$triple/pkgconfig'

[host_machine]
system = 'linux'
cpu_family = '${processor%le}'
cpu = '$processor'
endian = '$endian'
END
}

cross_one() { # ARCHITECTURE [MESON TEST ARGUMENT...]
    local directory=$PWD/build-$1
    need_cross_tools "$1"
    mkdir -p "$directory"
    [ -f "$directory/build.ninja" ] || write_cross_files "$1" "$directory"
    build "$directory" --cross-file "$directory/cross.ini" -Doptimization=1 -Ddebug=false \
        -Ddefault_library=static -Dauto_features=disabled -Dkube=disabled
    # qemu would translate the code anew in each forked test.
    CK_FORK=no meson test -C "$directory" --no-rebuild --print-errorlogs --timeout-multiplier 10 "${@:2}"
    CC=${TRIPLES[$1]}-gcc "$PYTHON" tools/abi.py check
    .ci/run conformance "$directory/occonfig" syntax
    echo "$1 passed"
}

cross() { # [--quick] [ARCHITECTURE...]
    local architecture selection=()
    if [ "${1:-}" = --quick ]; then
        selection=(--no-suite exhaustive)
        shift
    fi
    [ $# -gt 0 ] || set -- arm64 ppc64le s390x
    for architecture in "${@/ppc64le/ppc64el}"; do
        if [ -z "${TRIPLES[$architecture]:-}" ]; then
            echo "$architecture is not one of arm64, ppc64le and s390x" >&2
            exit 2
        fi
        cross_one "$architecture" "${selection[@]}"
    done
}
