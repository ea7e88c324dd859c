#compdef truegreen
# Completion of truegreen for zsh. It evaluates nothing, since a test's name may look like code.
_truegreen() {
	local -a lines offers order ending
	local line name directive typed=${(Q)PREFIX}
	[[ $compstate[quote] == \' ]] && typed=$PREFIX
	lines=("${(@f)$("${${(Q)words[1]}/#\~\//$HOME/}" __complete "${(@Q)words[2,CURRENT-1]}" "$typed" 2>/dev/null)}")
	[[ $lines[-1] == :<-> ]] || return 1
	directive=${lines[-1]#:}

	for line in "${(@)lines[1,-2]}"; do
		name=${line%%$'\t'*}
		name=${${name//\\/\\\\}//:/\\:}
		[[ $line == *$'\t'* ]] && name+=:${line#*$'\t'}
		offers+=("$name")
	done
	[[ $PREFIX == --*=* ]] && compset -P 1 '*='
	((directive & 2)) && ending=(-S '')
	((directive & 32)) && order=(-V)
	if (($#offers)); then
		_describe $order truegreen offers "${ending[@]}"
	else
		((directive & 4)) || _files
	fi
}

if [[ $funcstack[1] == _truegreen ]]; then
	_truegreen "$@"
else
	compdef _truegreen truegreen
fi
