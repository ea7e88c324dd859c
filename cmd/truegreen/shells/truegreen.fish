# Completion of truegreen for fish. It evaluates nothing, since a test's name may look like code.
function __truegreen_offers
    set -l words (commandline -opc)
    set -l typed (commandline -ct | string unescape)
    set -l flag (string match -r -- '^--[^=]+=' "$typed")
    set -l program (string replace -r -- '^~/' "$HOME/" $words[1])
    set -l lines ($program __complete $words[2..] "$typed" 2>/dev/null)
    set -l directive (string replace -rf -- '^:(\d+)$' '$1' "$lines[-1]"); or return
    set -e lines[-1]
    if not set -q lines[1]; and test (math "bitand($directive, 4)") = 0
        set lines (__fish_complete_path (string replace -r -- '^--[^=]+=' '' "$typed"))
    end
    string join -- \n "$flag"$lines
end

complete -c truegreen -e
complete -c truegreen -f -k -a '(__truegreen_offers)'
