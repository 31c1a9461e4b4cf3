# Godot 4 for the conformance suite. Only Debian sid has it, so its packages are unpacked in a
# folder of their own, and the machine's are left as they are. Sid moves: no version can be pinned.

# install_godot DIR [PACKAGE...]: leave DIR/godot, with those packages beside it. Fails if it cannot.
install_godot() {
    local home=$1 mirror package loader
    "$home/godot" --headless --version 2>/dev/null && return
    mirror=$(debian_mirror) || { echo "The machine's apt sources name no Debian mirror." >&2; return 1; }
    rm -rf "$home/apt" "$home/root"
    mkdir -p "$home"/apt/{lists,archives}/partial "$home/root" || return
    touch "$home/apt/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" \
        >"$home/apt/sources.list"

    # With no package counted as installed, apt fetches every library, down to sid's own libc.
    local apt=(
        apt-get -qq -o "Dir::Etc::SourceList=$home/apt/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$home/apt/lists" -o "Dir::State::Status=$home/apt/status"
        -o "Dir::Cache=$home/apt"
    )
    limit 120 "${apt[@]}" update || return
    limit 300 "${apt[@]}" install --download-only --no-install-recommends godot "${@:2}" || return
    for package in "$home"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$home/root" || return
    done
    rm -rf "$home/apt"

    loader=$(find "$home"/root/usr/lib/*-linux-gnu* -maxdepth 1 -name 'ld-linux*.so.*' | head -n 1)
    printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
        "$loader" "${loader%/*}:${loader%/*}/pulseaudio" "$home/root/usr/bin/godot" >"$home/godot"
    chmod +x "$home/godot"
    "$home/godot" --headless --version
}

debian_mirror() {
    apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep --max-count 1 '/debian/$'
}
