#!/bin/sh
# Installs Helix, which the tests drive as a client with standard LSP alone.
set -eu
. "$(dirname "$0")/lib.sh"

from_conda helix helix=25.07.1 hx
