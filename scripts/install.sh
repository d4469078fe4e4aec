#!/bin/sh
# Installs apeqe for this user on macOS or Linux. It needs no Python, and no other file of ours.
#
#   sh install.sh [--rules-only] [WHEEL | FOLDER | GIT_URL]
#
# Without a source, it takes the wheel beside this file, or else the clone that this file lies in.
set -eu

say() { echo "apeqe: $*" >&2; }
die() { say "$@"; exit 2; }
has() { command -v "$1" >/dev/null; }

source_beside() {
    here=$(cd "$(dirname "$0")" && pwd)
    set -- "$here"/apeqe-*.whl
    [ $# = 1 ] || die "there are several wheels in $here: name one"
    if [ -f "$1" ]; then
        echo "$1"
    elif [ -d "$here/../apeqe_core" ]; then
        dirname "$here"
    else
        die "name apeqe's wheel or git URL"
    fi
}

# uv would look a mistyped file's name up on an index, where it is not ours.
requirement() {
    case $1 in
    git+* | *://*.whl) echo "$1" ;;
    *://*) echo "git+$1" ;;
    git@*:*) echo "git+ssh://${1%%:*}/${1#*:}" ;;
    *)
        [ -e "$1" ] || die "$1 does not exist"
        case $1 in /*) echo "$1" ;; *) echo "$PWD/$1" ;; esac
        ;;
    esac
}

need_uv() {
    PATH=$PATH:${XDG_BIN_HOME:-$HOME/.local/bin}
    has uv && return
    say "installing uv, which installs Python and apeqe"
    if has curl; then curl -LsSf https://astral.sh/uv/install.sh; else wget -qO- https://astral.sh/uv/install.sh; fi | sh
    has uv || die "uv could not be installed: install it another way, and run this again"
}

# PyTorch has no wheel of a later Python for macOS 13.
install() { uv tool install --python '>=3.11,<3.15' --reinstall-package apeqe --upgrade "$@" "$source"; }

install_rules() {
    excluded=$(mktemp)
    trap 'rm -f "$excluded"' EXIT
    printf '%s\n' torch transformers tokenizers sentencepiece safetensors numpy >"$excluded"
    install --excludes "$excluded"
}

# Only on Linux does the usual PyTorch bring CUDA. uv's `auto` alone would take gigabytes for an
# Intel or AMD graphics chip too, which apeqe does not use.
install_all() {
    if [ "$(uname)" != Linux ]; then
        install
        return
    fi
    if nvidia-smi >/dev/null 2>&1; then backend=auto; else backend=cpu; fi
    install --torch-backend "$backend" && return
    say "trying without PyTorch's own index, which a network may block. This brings several GB of CUDA"
    install
}

main() {
    step=install_all source=
    for argument; do
        case $argument in
        --rules-only) step=install_rules ;;
        -*) die "usage: sh install.sh [--rules-only] [WHEEL | FOLDER | GIT_URL]" ;;
        *) source=$(requirement "$argument") ;;
        esac
    done
    [ -n "$source" ] || source=$(source_beside)
    # The system's certificates include those of a company's proxy.
    export UV_SYSTEM_CERTS="${UV_SYSTEM_CERTS:-true}"
    path_before=$PATH
    need_uv
    $step || die "the install failed"
    programs=$(uv tool dir --bin)
    case :$path_before: in
    *":$programs:"*) ;;
    *) uv=$(command -v uv) && PATH=$path_before "$uv" tool update-shell || say "add $programs to PATH" ;;
    esac
    say "$("$programs/apeqe" --version) is installed. In a new terminal, run: apeqe --help"
}

main "$@"
