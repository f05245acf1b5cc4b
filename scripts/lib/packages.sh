# shellcheck shell=bash
# Installs the Debian packages that a script needs and the system lacks.

build_packages=(swi-prolog-nox gcc libc6-dev make cmake)
# shellcheck disable=SC2034 # read by the scripts that source this file
lint_packages=("${build_packages[@]}" pkg-config check clang-format clang-tidy shellcheck nodejs npm)
# shellcheck disable=SC2034
fuzz_packages=(libc6-dev clang libclang-rt-dev)
# shellcheck disable=SC2034
arm64_packages=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm mmdebstrap cpio)

# Prints the packages that a test file needs beyond the build's, one to a line.
packages_of_test() {
  case $1 in
    *.c) printf '%s\n' pkg-config check ;;
    */test_completion.pl) printf '%s\n' bash-completion zsh ;;
    */test_coverage.pl) echo lcov ;;
    */test_exports.pl) printf '%s\n' golang-go valgrind libdevel-nytprof-perl nodejs npm ;;
    */test_hosts.pl) printf '%s\n' python3 swi-prolog-java default-jdk-headless ;;
    */test_html*.pl) printf '%s\n' chromium nodejs npm ;;
    */test_http.pl | */test_label_reports.pl) echo golang-go ;;
    */test_overhead.pl | */test_attach_overhead.pl | */test_platforms.pl) echo strace ;;
    */test_install.pl) echo git ;;
    */test_instrumented.pl | */test_prolog_suite.pl) echo swi-prolog-test ;;
  esac
}

# Looks for what a package provides, so that a tool from another source counts too.
is_provided() {
  case $1 in
    swi-prolog-nox) [[ ${SWIPL:-swipl} != swipl ]] || command -v swipl ;;
    gcc) command -v cc ;;
    libc6-dev) cc -E -include stdio.h - </dev/null ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.fuzzer*" ;;
    swi-prolog-test) [[ -n ${SWIPL_TESTS:-} || -d /usr/lib/swi-prolog/test/Tests ]] ;;
    swi-prolog-java) [[ -f /usr/share/java/jpl.jar ]] ;;
    default-jdk-headless) command -v javac ;;
    gcc-aarch64-linux-gnu) command -v aarch64-linux-gnu-gcc ;;
    libc6-dev-arm64-cross) [[ -f /usr/aarch64-linux-gnu/include/stdio.h ]] ;;
    qemu-system-arm) command -v qemu-system-aarch64 ;;
    bash-completion) [[ -f /usr/share/bash-completion/bash_completion ]] ;;
    golang-go) command -v go ;;
    nodejs) command -v node ;;
    libdevel-nytprof-perl) [[ -f /usr/share/perl5/Devel/NYTProf/flamegraph.pl ]] ;;
    check) pkg-config --exists check ;;
    *) command -v "$1" ;;
  esac >/dev/null 2>&1
}

known_mirror() {
  # shellcheck disable=SC2016 # apt expands it
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# Prints the address of the host's own Debian mirror.
host_mirror() {
  [[ -n $(known_mirror) ]] || apt-get -qq update >&2
  known_mirror
}

# require_packages PACKAGE...
require_packages() {
  local package missing=() apt_get=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  for package in "$@"; do
    is_provided "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  ((EUID == 0)) || apt_get=(sudo "${apt_get[@]}")
  if ! command -v apt-get >/dev/null || ! command -v "${apt_get[0]}" >/dev/null; then
    echo "Install these Debian packages, or their equivalents, and try again: ${missing[*]}" >&2
    return 1
  fi
  echo "Installing missing system packages with apt-get: ${missing[*]}" >&2
  "${apt_get[@]}" update >&2
  "${apt_get[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}
