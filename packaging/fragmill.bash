# shellcheck shell=bash
# Completion for fragmill. Commands and options come from its own --help, so they cannot go stale.

_fragmill() {
    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices=
    if ((COMP_CWORD == 1)); then
        choices=$("$1" --help | sed -n 's/^  \([a-z0-9]*\)  .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$1" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    else
        case ${COMP_WORDS[COMP_CWORD - 1]} in
        --api) choices="gl core es3 es2" ;;
        --profile) choices="gl3 gl2 sm2 rgba8" ;;
        --device) choices="hardware software" ;;
        reduce) choices="sum min max mean argmin argmax" ;;
        --units) choices="si au-day-sun au-year-sun" ;;
        lbm) choices="cavity channel cylinder porous sphere tunnel" ;;
        nbody) choices="plummer galaxies" ;;
        pic) choices="landau two-stream" ;;
        --precision) choices="single extended" ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _fragmill fragmill
