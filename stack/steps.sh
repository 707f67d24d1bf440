# shellcheck shell=bash
# Messages, prerequisites and resumable steps, shared by the other scripts here.

checkout=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck disable=SC2034 # Not every script that sources this needs it.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/akbnet

say() { echo "akb: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

# require PROGRAM HOW_TO_INSTALL
require() { command -v "$1" >/dev/null || fail "$1 is missing: $2."; }

# prepend VARIABLE FOLDER: puts the folder first on a search path, unless it is on it already.
prepend() {
  [[ :${!1:-}: == *":$2:"* ]] || export "$1=$2${!1:+:${!1}}"
}

# fingerprint FILE_OR_FOLDER...: changes with the files' names or contents.
fingerprint() { (cd "$checkout" && find "$@" -type f -print0 | LC_ALL=C sort -z | xargs -0 cksum | cksum | cut -d' ' -f1); }

# locked LOCK_FILE COMMAND...: one process at a time, and nothing on standard output, which belongs to --json.
locked() {
  require flock "install it with 'sudo apt install util-linux'"
  mkdir -p "$(dirname "$1")"
  (
    flock -n 9 || { say "waiting for another akb to finish its set-up" && flock 9; }
    "${@:2}" 9>&-
  ) 9>"$1" >&2 </dev/null
}

stamp_says() { [[ -f $1 && $(<"$1") == "$2" ]]; }

# once STAMP_FILE VERSION COMMAND...: runs the command unless it has already run to its end for this version.
once() { stamp_says "$1" "$2" || locked "$1.lock" run_and_stamp "$@"; }

run_and_stamp() {
  stamp_says "$1" "$2" && return # Done by the process that we waited for.
  rm -f "$1"
  "${@:3}"
  echo "$2" >"$1"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "'$*' failed:"$'\n'"$output"
}

# conda_prefix FOLDER PACKAGE...: micromamba keeps its downloads, so starting over after an interruption is cheap.
conda_prefix() {
  require micromamba "install it as https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html describes"
  rm -rf "$1"
  quietly micromamba create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

can_install_debian_packages() { [[ $EUID == 0 && $(</etc/os-release) == *debian* ]]; }

install_debian_packages() {
  say "installing $* (once)"
  quietly apt-get update
  DEBIAN_FRONTEND=noninteractive quietly apt-get install --yes --no-install-recommends "$@"
}

# use_debian_package PROGRAM PACKAGE: only root gets it installed.
use_debian_package() {
  if ! command -v "$1" >/dev/null && can_install_debian_packages; then install_debian_packages "$2"; fi
  require "$1" "install it with 'sudo apt install $2'"
}
