# shellcheck shell=bash
# Sourced by the other scripts: the system packages that they need on Debian and Ubuntu.

# shellcheck disable=SC2034
{
    BUILD_PACKAGES=(build-essential pkg-config libasound2-dev libudev-dev libwayland-dev libxkbcommon-dev)
    # Loaded when a window opens. The Mesa drivers include one that needs no GPU.
    WINDOW_PACKAGES=(libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libx11-xcb1 libxcursor1 libxi6)
    TEST_PACKAGES=(xvfb xdotool x11-xkb-utils iproute2 util-linux ffmpeg python3)
    HOSTING_PACKAGES=(chromium coturn curl imagemagick nftables nginx-light openssl pebble socat
        firefox-esr pulseaudio webkit2gtk-driver
        python3-venv libprotobuf-dev libssl-dev protobuf-compiler)
}

# Installs whichever of the named packages are missing. On other systems it does nothing.
# Everything goes to standard error, for scripts read the game's standard output.
install_missing() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
            grep -qx installed || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Installing system packages: ${missing[*]}" >&2
    if [ "$(id -u)" != 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    # One broken third-party source fails the update, and the install may work regardless.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}
