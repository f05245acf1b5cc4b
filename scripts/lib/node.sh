# shellcheck shell=bash
# Installs the npm packages of test/node/ under $build_root, and exports NODE_PATH.

require_node_modules() {
  local from=${root:?}/test/node to=${build_root:?}/node
  export NODE_PATH=$to/node_modules
  cmp -s "$from/package-lock.json" "$to/installed.json" && return
  echo "Installing the npm packages of test/node/ into $to" >&2
  mkdir -p "$to"
  cp "$from/package.json" "$from/package-lock.json" "$to"
  (cd "$to" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2) &&
    cp "$to/package-lock.json" "$to/installed.json"
}
