#!/bin/sh
# Packages the extension for this platform, with the truegreen command inside.
set -eu
[ $# = 2 ] || {
	echo "usage: $0 TRUEGREEN_BINARY OUTPUT.vsix" >&2
	exit 2
}
extension=$(cd "$(dirname "$0")" && pwd)
"$extension/../../scripts/tools/editors.sh" --extension
[ -d "$extension/node_modules" ] || exit 1

# The staging folder holds exactly what ships.
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/extension" "$stage/extension/bin"
cp "$1" "$stage/extension/bin/truegreen"
(
	cd "$extension"
	PATH=$extension/node_modules/.bin:$PATH
	cp -R package.json README.md media ../../LICENSE "$stage/extension"
	rm "$stage/extension/media/icon.svg" # The source of icon.png.
	esbuild src/extension.ts --bundle --minify --platform=node --target=node20 --external:vscode --log-level=warning \
		--outfile="$stage/extension/dist/extension.js"
	cd "$stage/extension"
	echo .vscodeignore >.vscodeignore
	vsce package --no-dependencies --allow-missing-repository --target "$(node -p 'process.platform + "-" + process.arch')" \
		--out "$stage/truegreen.vsix" >"$stage/log" 2>&1 || {
		cat "$stage/log" >&2
		exit 1
	}
)
mv "$stage/truegreen.vsix" "$2"
echo "Packaged $2. Install it with: code --install-extension $2"
