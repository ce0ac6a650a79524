_matrixvet() {
  local words word
  # COMP_WORDS is split at "=", so the line is split anew.
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} == " " ]] && words+=("")
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("${word#*=}")
  done < <(matrixvet completion --words -- "${words[@]:1}")
}
complete -o default -F _matrixvet matrixvet
