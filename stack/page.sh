# shellcheck shell=bash
# The annotation tool's page. Node.js and the packages stay in the cache, and only the bundle is installed.

page=$checkout/crates/farm/page
node=$cache/node
node_package='nodejs=26'
page_packages=$cache/page
export AKB_NODE=$node/bin/node

install_page_packages() {
  say "installing the annotation page's packages into $page_packages (once)"
  mkdir -p "$page_packages"
  cp "$page"/package{,-lock}.json "$page_packages"
  PATH=$node/bin:$PATH quietly npm ci --prefix "$page_packages" --ignore-scripts
}

use_page_packages() {
  once "$node.done" "$node_package" conda_prefix "$node" "$node_package"
  once "$page_packages.done" "$(fingerprint crates/farm/page/package-lock.json)" install_page_packages
}

# page_tool PROGRAM ARGUMENT...: runs a program of those packages in the page's folder.
page_tool() { (cd "$page" && PATH=$page_packages/node_modules/.bin:$node/bin:$PATH NODE_PATH=$page_packages/node_modules "$@"); }

# install_page PREFIX
install_page() {
  use_page_packages
  page_tool esbuild src/main.tsx src/index.html --bundle --minify --format=esm --loader:.html=copy --log-level=warning \
    --outdir="$1/share/akbnet/farm"
}

# The type checker and the tests look for packages beside the sources only.
link_page_packages() {
  use_page_packages
  [[ $page/node_modules -ef $page_packages/node_modules ]] || ln -sfn "$page_packages/node_modules" "$page/node_modules"
}

# For the tests. Where there is none, root gets Debian's, and anyone else Playwright's own in the cache.
use_chromium() {
  export PLAYWRIGHT_BROWSERS_PATH=$cache/browsers
  AKB_CHROMIUM=${AKB_CHROMIUM:-$(command -v chromium google-chrome | head -1 || true)}
  # Ubuntu's package is only a snap.
  if [[ -z $AKB_CHROMIUM && $EUID == 0 ]] && grep -qx ID=debian /etc/os-release; then
    install_debian_packages chromium fonts-dejavu-core
    AKB_CHROMIUM=$(command -v chromium)
  elif [[ -z $AKB_CHROMIUM ]]; then
    page_tool playwright-core install --only-shell chromium >&2
  fi
  export AKB_CHROMIUM
}
