_matrixvet() {
  local -a fitting
  fitting=(${(f)"$(matrixvet completion --words -- "${(@)words[2,CURRENT]}")"})
  compadd -a fitting || _files
}
compdef _matrixvet matrixvet
