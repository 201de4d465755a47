# Bash completion for mpiprof. Commands, options and their values come from the tool's own help.
# shellcheck shell=bash

_mpiprof() {
    local tool=$1 word=$2 previous=$3 words='' help
    [[ $tool != \~/* ]] || tool=$HOME/${tool#*/}
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$tool" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')"
    else
        help=$("$tool" "${COMP_WORDS[1]}" --help 2>/dev/null)
        if [[ $word == -* ]]; then
            words=$(sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' <<<"$help")
        elif [[ $previous =~ ^--[a-z-]+$ ]]; then
            words=$(sed -n "s/^  .* $previous \([a-z]*|[a-zA-Z_|]*\)\( .*\)\?$/\1/p" <<<"$help" | tr '|' ' ')
            [[ $words != *FILE ]] || words="${words%FILE} $(compgen -f -- "$word" | grep -x '[[:alnum:]_./+-]*')"
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _mpiprof mpiprof
