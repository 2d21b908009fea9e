#compdef occonfig
# zsh completion for occonfig. The candidates come from the command itself.

_occonfig() {
    local -a answer candidates

    answer=("${(@f)$(${~words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
    candidates=("${(@)${(@)answer[2,-1]}//$'\t'/:}")
    [[ $PREFIX != -*=* ]] || compset -P 1 '*='
    case $answer[1] in
    files) _files ;;
    directories) _files -/ ;;
    prefixes) _describe occonfig candidates -S '' ;;
    words) _describe occonfig candidates ;;
    esac
}

# Either this file was found in $fpath, or it was sourced.
if [[ $funcstack[1] == _occonfig ]]; then
    _occonfig "$@"
else
    compdef _occonfig occonfig
fi
