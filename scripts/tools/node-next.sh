#!/bin/sh
# Installs a recent Node.js, for the settings that older ones lack. It is not linked, so the other tests use the system's.
set -eu
. "$(dirname "$0")/lib.sh"

once node-next nodejs=26.10.0 conda_prefix node-next nodejs=26.10.0
