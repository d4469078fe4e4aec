# Installs apeqe for this user on Windows. It needs no Python, and no other file of ours.
#
#   powershell -ExecutionPolicy Bypass -File install.ps1 [-RulesOnly] [WHEEL | FOLDER | GIT_URL]
#
# Without a source, it takes the wheel beside this file, or else the clone that this file lies in.
param([string]$Source, [switch]$RulesOnly)

function Get-SourceBeside {
    if (-not $PSScriptRoot) { throw "name apeqe's wheel or git URL" }
    $wheels = @(Get-ChildItem -LiteralPath $PSScriptRoot -Filter 'apeqe-*.whl')
    $clone = Split-Path $PSScriptRoot
    if ($wheels.Count -gt 1) { throw "there are several wheels in ${PSScriptRoot}: name one" }
    if ($wheels) { return $wheels[0].FullName }
    if (Test-Path -LiteralPath (Join-Path $clone 'apeqe_core')) { return $clone }
    throw "name apeqe's wheel or git URL"
}

# uv would look a mistyped file's name up on an index, where it is not ours.
function Get-Requirement($given) {
    if ($given -match '^git\+|://.*\.whl$') { return $given }
    if ($given -match '://') { return "git+$given" }
    if ($given -match '^(git@[^:]+):(.*)') { return "git+ssh://$($Matches[1])/$($Matches[2])" }
    if (-not (Test-Path -LiteralPath $given)) { throw "$given does not exist" }
    Convert-Path -LiteralPath $given
}

function Find-Uv {
    $own = Join-Path $HOME '.local\bin\uv.exe'
    $found = Get-Command uv, $own -ErrorAction Ignore
    if (-not $found) {
        Write-Host 'apeqe: installing uv, which installs Python and apeqe'
        powershell -NoProfile -ExecutionPolicy Bypass -Command 'irm https://astral.sh/uv/install.ps1 | iex' | Out-Host
        $found = Get-Command $own -ErrorAction Ignore
    }
    if (-not $found) { throw 'uv could not be installed: install it another way, and run this again' }
    @($found)[0].Source
}

function Install-Apeqe {
    # An x64 Python also on Arm, which emulates it: PyTorch and Hunspell have no other wheel. They
    # are named, as that Python says ARM64 and so would go without them.
    & $uv tool install --python cpython-3.13-windows-x86_64-none --with chunspell `
        --reinstall-package apeqe --upgrade @args $requirement
}

function Test-Nvidia {
    if (-not (Get-Command nvidia-smi -ErrorAction Ignore)) { return $false }
    nvidia-smi | Out-Null
    $LASTEXITCODE -eq 0
}

$requirement = if ($Source) { Get-Requirement $Source } else { Get-SourceBeside }
# The system's certificates include those of a company's proxy.
if (-not $env:UV_SYSTEM_CERTS) { $env:UV_SYSTEM_CERTS = 'true' }
$uv = Find-Uv
if ($RulesOnly) {
    $excluded = [IO.Path]::GetTempFileName()
    [IO.File]::WriteAllLines($excluded, -split 'torch transformers tokenizers sentencepiece safetensors numpy')
    Install-Apeqe --excludes $excluded
    Remove-Item -LiteralPath $excluded
} elseif (Test-Nvidia) {
    Install-Apeqe --with torch --torch-backend auto
    if ($LASTEXITCODE) {
        Write-Host "apeqe: trying without PyTorch's own index, which a network may block. This leaves the GPU unused"
        Install-Apeqe --with torch
    }
} else {
    # The usual PyTorch is the CPU's here. uv's `auto` would take gigabytes for Intel's graphics.
    Install-Apeqe --with torch
}
if ($LASTEXITCODE) { throw 'the install failed' }
& $uv tool update-shell
$version = & (Join-Path (& $uv tool dir --bin) 'apeqe') --version
if (-not $version) { throw 'apeqe does not start' }
Write-Host "apeqe: $version is installed. In a new terminal, run: apeqe --help"
