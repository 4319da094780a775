#!/bin/sh
# Makes the gallery from scenarios/, and README.md from README.in with the figures filled in.
#   reports/make.sh            remakes it all
#   reports/make.sh --check    fails if it is out of date
# MUNUS names the program to use. Without it, cargo builds one.
set -eu
cd "$(dirname "$0")/.."

types=thracian,late_thracian,velite,dimacaerus,cimachaerus,secutor,samnite,late_hoplomachus,provocator
types=$types,myrmillo,hoplomachus,postulatus,retiarius,contra_retiarius,laquerius_1,laquerius_2,gaetulian

# Calls $1 for each report, with its name, its trials or `exact`, and the arguments for munus.
each_report() {
    iacta=scenarios/iacta-alea-est
    "$1" campaign 10000 run $iacta/campaign.toml
    "$1" mercy exact run $iacta/mercy.toml
    "$1" modifiers 10000 run $iacta/modifiers.toml --metric loser_death_rate
    "$1" threshold 10000 sweep $iacta/campaign.toml --metric loser_death_rate --vary mercy.threshold=1..8
    "$1" historic-crowd 10000 run scenarios/balancing/historic-crowd.toml
    "$1" one-rudis 10000 run scenarios/balancing/one-rudis.toml --metric rudii
    "$1" preferred-type 20000 sweep $iacta/preferred-type.toml --metric win_rate.ours --vary "stables.ours.prefers=$types"
    "$1" wounded 10000 run $iacta/trainers.toml --metric 'win_rate.*'
    "$1" never-yield 10000 run scenarios/balancing/never-yield.toml --metric win_rate.ours
    "$1" never-yield-deaths 10000 run scenarios/balancing/never-yield.toml --metric loser_death_rate
    "$1" campaign-readings 10000 readings $iacta/campaign.toml --metric loser_death_rate --metric rudii --metric recruits
    "$1" duel-readings exact readings scenarios/rome/duel.toml --metric win_rate.legionary
    "$1" battle-readings 20000 readings scenarios/rome/battle.toml --metric attacks
    "$1" morituri-readings exact readings scenarios/nos-morituri/even-teams.toml --metric survival.1 --metric survival.3
    "$1" edges exact run scenarios/rome/edges.toml
    "$1" cavalry 20000 sweep scenarios/rome/battle.toml --metric win_rate.mixed --vary armies.foot.infantry=600..800:20
    "$1" whip 100000 run scenarios/rome/chariot-race.toml --metric win_rate.reds
    "$1" morituri exact run scenarios/nos-morituri/even-teams.toml
}

# Plays the trials given first, or solves.
play() {
    effort=$1
    shift
    if [ "$effort" = exact ]; then "$MUNUS" "$@" --exact; else "$MUNUS" "$@" --trials "$effort"; fi
}

make_report() {
    folder=reports/$1
    shift
    echo "$folder" >&2
    rm -rf "$folder"
    play "$@" --out "$folder" --rows none --quiet >/dev/null
    # The page holds every chart, so only those that the front page shows are kept beside it.
    rm "$folder"/*.png "$folder/summary.json" "$folder/charts.csv" "$folder/.munus-files"
    for chart in "$folder"/*.svg; do
        grep -qF "(${chart#reports/})" reports/README.in || rm "$chart"
    done
}

# A few trials are enough to show that the rules or the dice have changed.
sign_report() {
    line=$*
    if [ "$2" = exact ]; then few=exact; else few=10; fi
    shift 2
    figures=$(play "$few" "$@" --format csv --quiet)
    echo "$(echo "$figures" | cksum | cut -d ' ' -f 1) $line"
}

front_page() {
    LC_ALL=C awk -f reports/fill.awk reports/*/summary.csv reports/README.in
}

if [ -z "${MUNUS:-}" ]; then
    cargo build --release
    MUNUS=${CARGO_TARGET_DIR:-target}/release/munus
fi

case "$*" in
"")
    each_report make_report
    each_report sign_report >reports/signatures.txt
    page=$(front_page)
    printf '%s\n' "$page" >reports/README.md
    ;;
--check)
    if ! { each_report sign_report | diff reports/signatures.txt - && front_page | diff reports/README.md -; }; then
        echo "The gallery is out of date. Run reports/make.sh, and see that its sentences still hold." >&2
        exit 1
    fi
    ;;
*)
    echo "usage: reports/make.sh [--check]" >&2
    exit 2
    ;;
esac
