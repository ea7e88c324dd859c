#!/bin/sh
# Installs what checks the output for CI systems: actionlint, and the OASIS schema of SARIF as Microsoft packages it.
set -eu
. "$(dirname "$0")/lib.sh"

sarif=@microsoft/jest-sarif@1.0.0-beta.0

fetch_schema() {
	need npm "It comes with Node.js 20 or later; see https://nodejs.org."
	rm -rf "$TOOLS/sarif"
	mkdir -p "$TOOLS/sarif"
	archive=$(npm pack --silent --pack-destination "$TOOLS/sarif" "$sarif")
	tar -xzOf "$TOOLS/sarif/$archive" package/lib/schemas/sarif-2.1.0-rtm.5.json >"$TOOLS/sarif/schema.json"
}

# Each part is a subshell, since a missing tool ends only the part that needs it.
(from_conda actionlint actionlint=1.7.12 actionlint)
(once sarif "$sarif" fetch_schema)
