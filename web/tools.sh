# shellcheck shell=bash
# Puts Node and a Rust for WebAssembly on the path, and installs the page's packages. Source it from within web/.
root=$(cd .. && pwd)
wasm=wasm32-unknown-unknown

# from_conda NAME REMEDY PACKAGE...
from_conda() {
    local prefix=$root/target/tools/$1 remedy=$2
    shift 2
    if [[ ! -f $prefix/complete ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "The workbench needs $remedy. Install that, or else micromamba, with which this script fetches it." >&2
            exit 2
        fi
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
        touch "$prefix/complete"
    fi
    PATH=$prefix/bin:$PATH
}

has_wasm() {
    [[ -d $(rustc --print target-libdir --target "$wasm" 2>/dev/null) ]]
}

if ! has_wasm && { [[ -f $root/target/tools/wasm/complete ]] || ! rustup target add "$wasm" 2>/dev/null; }; then
    from_conda wasm "Rust with the target $wasm" rust=1.96.0 "rust-std-$wasm=1.96.0"
fi
if ! command -v npm >/dev/null || ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'; then
    from_conda node "Node 20 or later, with npm" 'nodejs>=20'
fi
if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
    npm ci --silent --no-audit --no-fund --ignore-scripts
fi
