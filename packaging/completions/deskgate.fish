# The command knows what may follow. Where it offers nothing, a file may.
function __deskgate_offers
    set -l typed (commandline --current-token --cut-at-cursor)
    deskgate complete -- (commandline --current-process --tokenize --cut-at-cursor)[2..] "$typed" 2>/dev/null
end
complete --command deskgate --no-files --condition '__deskgate_offers | string length --quiet' \
    --arguments '(__deskgate_offers)'
