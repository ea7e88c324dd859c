# Completion of truegreen for bash. It evaluates nothing, since a test's name may look like code.
_truegreen() {
	# Readline replaces only what follows an open quote or a word break, so "kept" counts what comes before.
	local line=${COMP_LINE:0:COMP_POINT} words=() word='' quote='' kept=0 opened=0 char i
	for ((i = 0; i < ${#line}; i++)); do
		char=${line:i:1}
		if [[ $char == "$quote" ]]; then
			quote=''
		elif [[ $char == \\ && $quote != \' ]]; then
			i=$((i + 1)) word+=${line:i:1}
		elif [[ $quote ]]; then
			word+=$char
		elif [[ $char == [\'\"] ]]; then
			quote=$char opened=${#word}
		elif [[ $char == [[:space:]] ]]; then
			[[ $word ]] && words+=("$word")
			word='' kept=0
		else
			word+=$char
			[[ $COMP_WORDBREAKS == *"$char"* ]] && kept=${#word}
			[[ $COMP_WORDBREAKS == *"$char"* && $char == [@$] ]] && kept=$((kept - 1))
		fi
	done
	[[ $quote ]] && kept=$opened

	local flag='' offers=() offer directive=1
	[[ $word == --*=* ]] && flag=${word%%=*}=
	while IFS= read -r offer; do
		offers+=("${offer%%$'\t'*}")
	done < <("${words[0]/#\~\//$HOME/}" __complete "${words[@]:1}" "$word" 2>/dev/null)
	COMPREPLY=()
	((${#offers[@]})) || return 0
	directive=${offers[${#offers[@]} - 1]#:}
	[[ $directive =~ ^[0-9]+$ ]] || return 0

	for offer in "${offers[@]:0:${#offers[@]}-1}"; do
		offer=$flag$offer
		offer=${offer:kept}
		case $quote in
		\') char="'\\''" offer=${offer//\'/"$char"} ;;
		\") for char in \\ \" \$ \`; do offer=${offer//"$char"/"\\$char"}; done ;;
		*) [[ $offer ]] && printf -v offer %q "$offer" ;;
		esac
		COMPREPLY+=("$offer")
	done
	((directive & 2)) && compopt -o nospace 2>/dev/null
	((directive & 4)) || compopt -o default 2>/dev/null
	((directive & 32)) && compopt -o nosort 2>/dev/null
	return 0
}

complete -F _truegreen truegreen
