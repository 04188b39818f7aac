# shellcheck shell=bash
# Completes bartj's commands, their options, and files. The program's own help is the source.

_bartj_commands() {
  # shellcheck disable=SC2016 # the sentences around the list have backticks
  "$1" 2>&1 | sed -E '/`/d; s/^.*://'
  "$1" help 2>&1 | sed -nE 's/^  ([a-z]+) .*/\1/p'
}

_bartj_options() {
  "$1" "$2" -h 2>&1 </dev/null | grep -oE '^ *-[-[:alnum:]]+(, ?--[-[:alnum:]]+)?' | grep -oE -- '-[-[:alnum:]]+'
}

_bartj() {
  local program=${1/#\~/$HOME} word=$2 first=1
  [[ ${COMP_WORDS[1]} == --explain || ${COMP_WORDS[1]} == help ]] && ((COMP_CWORD > 1)) && first=2
  local command=${COMP_WORDS[first]}
  if ((COMP_CWORD == first)); then
    mapfile -t COMPREPLY < <(compgen -W "$(_bartj_commands "$program") help --explain --version" -- "$word")
  elif [[ $word == -* && $command != java && $command != shell ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$(_bartj_options "$program" "$command")" -- "$word")
  else
    mapfile -t COMPREPLY < <(compgen -f -X '*.hdr' -- "$word")
  fi
}

complete -o filenames -F _bartj bartj
