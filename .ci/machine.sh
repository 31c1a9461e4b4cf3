# What .ci/run installs on the machine. Each step is skipped where its result is there already.

UV_VERSION=0.13.15
# The bpy wheels link against these, even with no window.
WHEEL_LIBRARIES=(
    libgl1 libgomp1 libice6 libsm6 libstdc++6 libx11-6 libxext6 libxfixes3 libxi6 libxkbcommon0
    libxrender1 libxxf86vm1 zlib1g
)
# Mesa draws Blender's window with no graphics card.
BLENDER_PACKAGES=(blender python3-numpy libgl1-mesa-dri libglx-mesa0 libegl-mesa0)
export DEBIAN_FRONTEND=noninteractive

stage_machine() {
    install_packages ca-certificates git "${WHEEL_LIBRARIES[@]}"
    if [[ $("$CACHE/uv/bin/uv" --version 2>/dev/null) != "uv $UV_VERSION"* ]]; then
        # Away from the checkout, whose .python-version pyenv may be unable to meet.
        cd /
        python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip
        limit 180 python3 -m pip install --quiet --upgrade --target "$CACHE/uv" "uv==$UV_VERSION"
    fi
    find_python 3.11
}

install_packages() {
    local package missing=()
    for package; do
        [[ $(dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null) == *" installed" ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    limit 120 apt-get update -qq
    limit 300 apt-get install -qq --no-install-recommends "${missing[@]}"
}

install_node() {
    command -v npm >/dev/null || install_packages nodejs npm
}

# find_python X.Y: print the path of such an interpreter, installing one if there is none.
find_python() {
    local python own=$CACHE/python$1
    uv python find --system --no-project "$1" 2>/dev/null && return
    for python in "${PYENV_ROOT:-$HOME/.pyenv}/versions/$1".*/bin/python "$own/bin/python"; do
        "$python" -c 'import sys; print(sys.executable)' 2>/dev/null && return
    done
    if command -v micromamba >/dev/null; then
        rm -rf "$own"
        limit 300 micromamba create --quiet --yes -p "$own" -c conda-forge "python=$1" >&2 &&
            echo "$own/bin/python"
    else
        limit 300 uv python install "$1" >&2 && uv python find --system --no-project "$1"
    fi
}

# make_blender_root DIR: Debian 13 with its Blender 4.3, for chroot. Debian 12's is too old.
make_blender_root() {
    [[ $(cat "$1/whole" 2>/dev/null) == "${BLENDER_PACKAGES[*]}" ]] && return
    install_packages debootstrap
    rm -rf --one-file-system "$1"
    mkdir -p "$1"
    limit 300 debootstrap --variant=minbase trixie "$1" >/dev/null
    limit 600 chroot "$1" env -u TMPDIR \
        apt-get install -qq --no-install-recommends "${BLENDER_PACKAGES[@]}" >/dev/null
    echo "${BLENDER_PACKAGES[*]}" >"$1/whole"
}
