#!/bin/sh
# Installs the shells in which completion is tested.
set -eu
. "$(dirname "$0")/lib.sh"

# Each part is a subshell, since a missing tool ends only the part that needs it.
(from_conda zsh zsh=5.9 zsh)
(from_conda fish fish=4.6.0 fish)
