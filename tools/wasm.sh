# shellcheck shell=bash
# Sourced by the other scripts: building for the browser.

WASM_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/dragback
WASM_TARGET=wasm32-unknown-unknown
# Apart from the native build, which another compiler may have made.
WASM_BUILD=${CARGO_TARGET_DIR:-target}/web

# Runs a cargo command on the game for the browser. It adds the target with rustup or, where that
# cannot download, fetches a compiler that has it from conda-forge.
wasm_cargo() {
    local path=$PATH rust=$WASM_CACHE/wasm-rust
    if [ ! -d "$(rustc --print target-libdir --target $WASM_TARGET)" ]; then
        if [ -x "$rust/bin/cargo" ]; then
            path=$rust/bin:$PATH
        elif ! rustup target add $WASM_TARGET >&2; then
            if ! command -v micromamba >/dev/null; then
                echo "Rust's $WASM_TARGET target is needed, from rustup or micromamba." >&2
                return 1
            fi
            micromamba create --yes --quiet --prefix "$rust" --channel conda-forge \
                rust=1.96.0 rust-std-$WASM_TARGET=1.96.0 >&2
            path=$rust/bin:$PATH
        fi
    fi
    PATH=$path CARGO_TARGET_DIR=$WASM_BUILD \
        cargo "$1" --locked --target $WASM_TARGET --no-default-features --features game "${@:2}"
}
