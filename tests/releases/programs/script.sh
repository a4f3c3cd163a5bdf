# A script written against the first release's command line. It runs each command that calls a
# service, in an empty folder.
set -euo pipefail
trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR

field() { python -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1"; }
has() { grep -F -- "$1" >/dev/null; }
exits() { local status=0; "${@:2}" || status=$?; test "$status" = "$1"; }

export ROLLBOOK_TOKEN=$ROLLBOOK_ADMIN_TOKEN
rollbook smoke "$ROLLBOOK_URL"

# A log that holds everything new.
rollbook log --all --steps | has "Frolon"
rollbook export --format csv | has "pip-combat"
rollbook export --output newest.jsonl
rollbook verify newest.jsonl
rollbook stats | has "d6"

ROLLBOOK_CAMPAIGN=$(basename "$PWD")
rollbook campaigns open "Hen Ogledd" --id "$ROLLBOOK_CAMPAIGN" | has "#token=rbk."
rollbook campaigns list | has "$ROLLBOOK_CAMPAIGN"
rollbook settings --house-rule three-rule.doubles=once_per_face | has "once_per_face"
rollbook keys issue Ana --role player | has "#token=rbk."
ana=$(rollbook keys replace-token Ana --json | field token)

blind=$(rollbook roll "2d20kh + 5" --target 15 --visibility blind --token "$ana" --json | field seq)
attack=$(rollbook roll --json --attacker "Karl pips=3 hit-dice=1" --faces attacker=1,2,4,5 \
    --defender "Dragon pips=4 hit-dice=2" --faces defender=1,2,3,3,4 | field seq)
rollbook roll --counter-to "$attack" | has "Dragon"
rollbook roll --gimmick 4 --modifier -1:darkness --actor Frolon --times 2 | has "Frolon"
rollbook odds --gimmick 4 | has "13/81"
rollbook odds --attacker "Karl pips=3 hit-dice=1" --defender "Bryn pips=2 hit-dice=2" | has "hit"
rollbook odds 2d6 | has "12"
rollbook odds 2d6 --json | has "1/36"

rollbook unseal "$blind"
rollbook show "$blind" --token "$ana" | has "2d20kh"
rollbook void "$blind" "Rolled out of turn"
exits 6 rollbook void "$blind" "Again"
rollbook rotate-seeds
rollbook keys revoke Ana
rollbook keys list | has "Ana"

# The first release's command line has no characters or calls.
if rollbook --help | has "characters"; then
    ben=$(rollbook keys issue Ben --json | field token)
    rollbook settings --players-roll own-characters --json | has "own_characters"
    rollbook characters set Karl Prowess=3 hit-dice=1 --defends-with Prowess --player Ben
    printf 'name,secret,defends with,Prowess,hit dice\nDragon,yes,Prowess,4,8\n' >monsters.csv
    rollbook characters set --file monsters.csv
    rollbook characters change dragon hit-dice-=2 --json | has '"hit_dice":6'
    rollbook characters list | has "Dragon"
    rollbook characters show karl | has "Prowess"
    rollbook roll --attacker karl:Prowess --defender dragon --token "$ben" | has "Karl"

    call=$(rollbook call --all --trait Prowess --json | field seq)
    rollbook calls --mine --token "$ben" | has "#$call"
    rollbook odds --call "$call" | has "success"
    rollbook answer "$call" --token "$ben" | has "Karl"
    exits 6 rollbook cancel "$call" "Too late"
    rollbook log --character karl --author Ben | has "Karl"
    rollbook characters retire dragon
    rollbook review --author Ben
fi
