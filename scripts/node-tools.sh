#!/bin/sh
# Installs what the dsh bridge is built and tested with. Run it from the repository's root.
#
#   node-tools.sh node       Node 22 and npm, as target/tools/bin/{node,npm}
#   node-tools.sh dsh DIR    pnpm, and in target/tools/dsh the dsh that DIR's lock file pins
#   node-tools.sh chromium   Debian's Chromium and a Chinese font, unless they are there
set -eu

tools=$PWD/target/tools
PNPM_VERSION=10.34.10

fail() {
    echo "node-tools.sh: $1" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

# dsh needs 22.19 or later.
node_will_do() {
    has node && has npm && node -e '
        const [major, minor] = process.versions.node.split(".").map(Number);
        process.exit(major === 22 && minor >= 19 ? 0 : 1)'
}

install_node() {
    rm -f "$tools/bin/node" "$tools/bin/npm"
    if node_will_do; then
        node=$(command -v node) npm=$(command -v npm)
    else
        has micromamba || fail "put Node 22 (22.19 or later) or micromamba on PATH"
        rm -rf "$tools/node"
        micromamba create --quiet --yes --prefix "$tools/node" --override-channels --channel conda-forge 'nodejs>=22.19,<23'
        node=$tools/node/bin/node npm=$tools/node/bin/npm
    fi
    mkdir -p "$tools/bin"
    ln -s "$npm" "$tools/bin/npm"
    ln -s "$node" "$tools/bin/node"
}

install_dsh() {
    [ -f "$1/pnpm-lock.yaml" ] || fail "$1 has no pnpm-lock.yaml; set DSH_PINS to the folder that pins dsh"
    PATH=$tools/bin:$PATH
    npm install --prefix "$tools/pnpm" --ignore-scripts --no-audit --no-fund "pnpm@$PNPM_VERSION"
    ln -sf "$tools/pnpm/node_modules/.bin/pnpm" "$tools/bin/pnpm"
    mkdir -p "$tools/dsh"
    install -m 644 "$1/package.json" "$1/pnpm-lock.yaml" "$1/pnpm-workspace.yaml" "$tools/dsh"
    cd "$tools/dsh"
    CI=true pnpm install --frozen-lockfile --reporter=append-only
}

install_chromium() {
    packages=
    has chromium || packages=chromium
    { has fc-list && fc-list :lang=zh | grep -q .; } || packages="$packages fontconfig fonts-wqy-microhei"
    [ -n "$packages" ] || return 0
    has apt-get && [ "$(id -u)" = 0 ] || fail "install these, or their equivalents: $packages"
    apt-get -o DPkg::Lock::Timeout=300 update -qq
    # shellcheck disable=SC2086 # One word for each package.
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq -y --no-install-recommends $packages
}

case ${1-} in
    node) install_node ;;
    dsh) install_dsh "${2:?the folder that pins dsh}" ;;
    chromium) install_chromium ;;
    *) fail "usage: node-tools.sh node | dsh DIR | chromium" ;;
esac
