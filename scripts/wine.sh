# Sets up Windows Python under Wine, in .tools/windows. Source setup.sh first.
# shellcheck shell=bash disable=SC2154

windows=$root/.tools/windows
windows_python=$windows/python

# Wine 8's own C library lacks what NumPy calls, and its debugger would wait after a crash.
# Asking its mount manager about each file would triple the time that a program takes to start.
export WINEPREFIX=$windows/wine WINEDEBUG=-all
export WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe,mscoree,mshtml,mountmgr.sys=d"
export WINEPATH="Z:$windows_python;Z:$windows_python/Library/bin"
# Intel's OpenMP asks for a map of the processor, which Wine 8 cannot give.
export KMP_AFFINITY=disabled
# Wine reads file names by the locale, and takes its code page from it: this one gives 1252.
export LC_ALL=C.UTF-8

# Wine gives Python no usable streams unless they are pipes.
run_python() {
    : | wine "$windows_python/python.exe" "$@" 2>&1 | cat
}

# Rust's wheels take random numbers from a library that Wine 8 lacks. This one passes the call on.
make_random_library() {
    printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$windows/random.def"
    ld -m i386pep --shared --entry 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "$windows/random.def"
}

install_windows_python() {
    say "installing Windows Python under Wine into $windows"
    mkdir -p "$windows"
    conda_install "$root/scripts/windows-programs.txt" "$windows_python" --platform win-64 &&
        rm "$windows_python/DLLs/_wmi.pyd" && # It crashes under Wine, and Python does without.
        cp "$root/scripts/wine_gaps.py" "$windows_python/Lib/sitecustomize.py" &&
        wine winecfg -v win10 &&
        make_random_library &&
        # With this folder, \\server\share exists.
        mkdir -p "$WINEPREFIX/dosdevices/unc/server/share"
}

install_windows_packages() {
    # Unlike pip, uv reads the dependencies' conditions as another platform would.
    uv pip install --quiet --system-certs --python "$(command -v python3)" --python-platform windows \
        --python-version 3.13 --target "$windows_python/Lib/site-packages" \
        --requirements "$root/pyproject.toml" --extra test "torch==$torch_version" pip editables &&
        run_python -m pip install --quiet --no-index --no-deps --no-build-isolation \
            --no-warn-script-location --editable "Z:$root"
}

need_windows() {
    has micromamba && has uv || die "this needs micromamba and uv, for Windows Python and its packages"
    has wine || apt_install wine wine64
    once "$windows/installed-python" "$root/scripts/windows-programs.txt" install_windows_python
    once "$windows_python/installed" "$root/pyproject.toml" install_windows_packages
}
