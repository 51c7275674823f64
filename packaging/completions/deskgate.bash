# The command knows what may follow. Where it offers nothing, bash offers files.
_deskgate() {
  mapfile -t COMPREPLY < <(deskgate complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _deskgate deskgate
