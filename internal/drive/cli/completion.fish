function __matrixvet_complete
    set -l before (commandline -opc)
    set -e before[1]
    set -l last (commandline -ct)
    matrixvet completion --words -- $before "$last" | string match '*'
    or __fish_complete_path "$last"
end
complete -c matrixvet -f -a '(__matrixvet_complete)'
