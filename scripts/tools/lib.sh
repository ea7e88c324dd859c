# Shared by the installers in this folder, each of which does nothing the second time.
# shellcheck shell=sh

TOOLS=${TRUEGREEN_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/truegreen-dev}
mkdir -p "$TOOLS/bin"

# missing TOOL HOW names a tool that cannot be installed here. Its tests are then skipped, except in CI.
missing() {
	echo "missing tool: $1. $2" >&2
	[ "${CI:-}" != true ] || exit 1
	exit 0
}

# need PROGRAM HOW stops the installer unless PROGRAM is on PATH.
need() {
	command -v "$1" >/dev/null || missing "$1" "$2"
}

# once NAME PIN COMMAND... runs COMMAND unless it has already succeeded for that pin.
once() {
	once_stamp=$TOOLS/$1.pin once_pin=$2
	[ "$(cat "$once_stamp" 2>/dev/null)" = "$once_pin" ] && return
	echo "installing $1 in $TOOLS" >&2
	shift 2
	"$@"
	printf '%s\n' "$once_pin" >"$once_stamp"
}

# from_conda NAME SPEC PROGRAM installs SPEC from conda-forge in $TOOLS/NAME, and links PROGRAM into $TOOLS/bin.
from_conda() {
	once "$1" "$2" conda_create "$@"
}

conda_create() {
	conda_prefix "$1" "$2" ", or put $3 on PATH yourself"
	ln -sf "$TOOLS/$1/bin/$3" "$TOOLS/bin/$3"
}

# conda_prefix NAME SPEC [ALTERNATIVE] installs SPEC from conda-forge in $TOOLS/NAME.
conda_prefix() {
	need micromamba "It installs $2; see https://mamba.readthedocs.io${3:-}."
	rm -rf "${TOOLS:?}/$1"
	alone micromamba create --quiet --yes --prefix "$TOOLS/$1" --override-channels --channel conda-forge "$2"
}

# alone COMMAND... waits for other installers' turns: two micromambas that fill an empty cache at once damage it.
# Without flock, the Makefile runs one installer at a time.
alone() {
	if command -v flock >/dev/null; then
		flock "$TOOLS/conda.lock" "$@"
	else
		"$@"
	fi
}
