# shellcheck shell=bash
# Builds the Rust workspace and installs its programs, for ./akb and for colcon alike.

messages_version=$(fingerprint msgs)

require_compilers() {
  require cargo "install Rust from https://rustup.rs"
  require c++ "install a C++ compiler with 'sudo apt install build-essential'"
}

# r2r generates Rust for the packages on this list, and again only when the list changes. Hence the last entry,
# which is no package.
choose_message_packages() {
  local packages
  packages=$(sed -En 's#.*<depend[^>]*>(.*_(msgs|srvs))</depend>.*#\1#p' "$checkout/nodes/package.xml" | tr '\n' ';')
  export IDL_PACKAGE_FILTER=${packages}version_$messages_version
}

# install_completions PREFIX
install_completions() {
  local entry
  for entry in bash:bash-completion/completions/akb zsh:zsh/site-functions/_akb fish:fish/vendor_completions.d/akb.fish; do
    "$1/bin/akb" completions "${entry%:*}" | install -D --mode=644 /dev/stdin "$1/share/${entry#*:}"
  done
}

# install_programs PREFIX
install_programs() {
  local report program destination
  install_page "$1"
  report=$(cd "$checkout" && cargo build --release --workspace --message-format=json-render-diagnostics)
  mkdir -p "$1/bin" "$1/lib/akbnet" "$1/share/akbnet"
  while read -r program; do
    destination=$1/lib/akbnet/${program##*/}
    [[ $program == */akb ]] && destination=$1/bin/akb
    # By renaming, so that a program that is running keeps its file.
    cp "$program" "$destination.new"
    mv "$destination.new" "$destination"
  done < <(sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' <<<"$report")
  install_completions "$1"
  # Trial logs name the code that they ran on. A copy of the sources that is no clone has no commit.
  git -C "$checkout" describe --always --dirty --abbrev=12 >"$1/share/akbnet/commit" 2>/dev/null || true
}
