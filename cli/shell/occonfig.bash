# shellcheck shell=bash
# bash completion for occonfig. The candidates come from the command itself.

_occonfig() {
    local word words=() answer glue=

    # bash splits words at = and :, which occonfig does not.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if [[ ${#words[@]} -gt 0 && ($word == [=:] || ($glue && $word)) ]]; then
            words[-1]+=$word
        else
            words+=("$word")
        fi
        [[ $word == [=:] ]] && glue=1 || glue=
    done

    mapfile -t answer < <("${1/#\~/$HOME}" __complete "${words[@]}" 2>/dev/null)
    case ${answer[0]-} in
    files) compopt -o default ;;
    directories) compopt -o dirnames ;;
    prefixes) compopt -o nospace ;;
    esac
    answer=("${answer[@]:1}")
    COMPREPLY=("${answer[@]%%$'\t'*}")
}

complete -F _occonfig occonfig
