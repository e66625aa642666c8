# shellcheck shell=bash
# Installs packages. Source it after common.sh.
# shellcheck disable=SC2154 # tools comes from common.sh

apt_is_fresh=
# from_debian PACKAGE... returns 1 if that is not possible here.
from_debian() {
  ((EUID == 0)) && have apt-get || return 1
  [[ $apt_is_fresh ]] || apt-get update -qq || return 1
  apt_is_fresh=yes
  apt-get install --simulate "$@" >/dev/null 2>&1 || return 1
  say "installing Debian's $*"
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2 ||
    die "apt-get could not install $*"
}

# from_conda PREFIX PACKAGE... installs into $tools/PREFIX.
from_conda() {
  local prefix=$tools/$1 verb=create said
  shift
  have micromamba || die "$* must come from conda-forge here, and micromamba is not on the PATH"
  [[ -d $prefix/conda-meta ]] && verb=install
  say "installing conda-forge's $* into $prefix"
  mkdir -p "$tools"
  # With --quiet it does not say why it fails.
  said=$(micromamba "$verb" --yes --prefix "$prefix" --override-channels -c conda-forge "$@" 2>&1) ||
    die "micromamba could not install $*:"$'\n'"$(tail -n 12 <<<"$said")"
}
