# shellcheck shell=bash
# Sourced by the other scripts: building for the browser.

WASM_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/dragback
WASM_TARGET=wasm32-unknown-unknown
# Apart from the native build, which another compiler may have made.
WASM_BUILD=${CARGO_TARGET_DIR:-target}/web

# Runs a cargo command for wasm, with only the features that it names. It adds the target with rustup
# or, where that cannot download, fetches a compiler that has it from conda-forge.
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
    # With bitcode in them, one build of the libraries serves with or without link-time optimisation.
    PATH=$path CARGO_TARGET_DIR=$WASM_BUILD CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=-Cembed-bitcode=yes \
        cargo "$1" --locked --target $WASM_TARGET --no-default-features "${@:2}"
}

# Writes the JavaScript that loads what `wasm_cargo build --profile web` made last.
wasm_bindgen() {
    # The tool must be just the version of the library.
    local version bindgen
    version=$(cargo pkgid --locked wasm-bindgen | cut -d@ -f2)
    bindgen=$WASM_CACHE/wasm-bindgen-$version
    [ -x "$bindgen/bin/wasm-bindgen" ] ||
        CARGO_PROFILE_DEV_OPT_LEVEL=1 CARGO_PROFILE_DEV_DEBUG=false \
            cargo install --locked --debug --root "$bindgen" --bin wasm-bindgen "wasm-bindgen-cli@$version"
    "$bindgen/bin/wasm-bindgen" --no-typescript "$@" "$WASM_BUILD/$WASM_TARGET/web/dragback.wasm"
}
