# Set-up steps for the scripts beside this file. Each does nothing when it is already done.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
programs=$root/.tools/conda
venv_programs=$venv/bin
[[ $OSTYPE != msys* && $OSTYPE != cygwin* ]] || venv_programs=$venv/Scripts
torch_version=2.13.0

say() { echo "apeqe: $*" >&2; }
die() { say "$@"; exit 2; }
has() { command -v "$1" >/dev/null; }

# once STAMP INPUT COMMAND...: runs COMMAND, unless it has succeeded since the file INPUT changed.
once() {
    local stamp=$1 sum
    sum=$(cksum <"$2")
    shift 2
    if [[ ! -f $stamp || $(<"$stamp") != "$sum" ]]; then
        "$@" >&2 || die "the set-up failed at: $*"
        echo "$sum" >"$stamp"
    fi
}

make_venv() {
    local python
    for python in python3 python python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" -m venv "$venv"
            return
        fi
    done
    die "Python 3.11 or later is needed, and none is on PATH"
}

pip_install() { "$venv_programs/python" -m pip install --quiet --disable-pip-version-check "$@"; }

install_package() {
    say "installing into $venv; this takes a few minutes, once"
    [[ -x $venv_programs/pip ]] || make_venv || return
    # The tested version, where it has a wheel for certain. Elsewhere pip takes one that fits.
    pip_install "torch==$torch_version; sys_platform == 'linux' and python_version < '3.15'" &&
        (cd "$root" && pip_install --editable ".$1")
}

# need_package [EXTRA]
need_package() {
    once "$venv/installed${1:+-$1}" "$root/pyproject.toml" install_package "${1:+[$1]}"
    export PATH=$venv_programs:$PATH
}

# conda_install LIST PREFIX [OPTION...]
conda_install() {
    rm -rf "$2"
    if has micromamba; then
        micromamba create --yes --quiet --prefix "$2" --channel conda-forge --file "$1" "${@:3}"
    else
        pip_install py-rattler && python "$root/scripts/conda_install.py" "$@"
    fi
}

install_programs() {
    say "installing editors and linters from conda-forge into $programs"
    conda_install "$root/scripts/test-programs.txt" "$programs"
}

install_parsers() {
    local prefix=$root/.tools/spacy packages
    say "installing spaCy's English and German models from conda-forge"
    packages=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    conda_install "$root/scripts/parsers.txt" "$prefix" --no-deps &&
        find "$prefix" -type d -name '*_core_*_sm' -prune -exec cp -R {} "$packages" \;
}

need_parsers() { once "$venv/installed-parsers" "$root/scripts/parsers.txt" install_parsers; }

apt_install() {
    has apt-get || die "the tests need $1: install it, and put it on PATH"
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [[ $EUID == 0 ]] || as_root=(sudo "${as_root[@]}")
    say "installing $* with apt-get"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq "$@" >/dev/null
}

# need_node_modules CLIENT. It is hundreds of small downloads, so many run at once.
need_node_modules() {
    local client=$root/editor_clients/$1
    once "$client/node_modules/.installed" "$client/package-lock.json" \
        npm --prefix "$client" ci --no-audit --no-fund --loglevel error --maxsockets 30
}

need_editors() {
    once "$programs/installed" "$root/scripts/test-programs.txt" install_programs
    need_node_modules web &
    need_node_modules vscode
    wait $!
}

need_development_tools() {
    need_package dev &
    local package=$!
    local browsers=()
    has chromium-headless-shell || has chromium || browsers+=(chromium-headless-shell)
    has firefox-esr || has firefox || browsers+=(firefox-esr)
    [[ -z ${browsers[*]-} ]] || apt_install "${browsers[@]}"
    export PATH=$venv_programs:$programs/bin:$PATH
    # Without micromamba, conda's packages need the Python environment first.
    if has micromamba; then need_editors; fi
    wait "$package"
    need_parsers
    need_editors
}
