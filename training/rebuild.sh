#!/usr/bin/env bash
# Rebuilds the built-in model from a data folder, into build/multilingual.sentira.
# A step whose result is already in build/ is skipped; remove the folder to start afresh.
set -euo pipefail
data=$(realpath "${1:?usage: training/rebuild.sh DATA_FOLDER}")
cd "$(dirname "$0")/.."

source training/python.sh
teach() { python -m teach "$1" "$data" build; }
lab() { cargo run --quiet --release -p sentira-lab -- "$@"; }

[ -e build/frequencies.json ] || teach prepare
[ -e build/teacher.pt ] || teach fine_tune
teach label
[ -e build/parallel.jsonl ] || teach translate
[ -e build/words.txt ] || lab vocabulary
[ -e build/vectors.f32 ] || teach embed
lab train --data "$data" --output build/multilingual.sentira
lab remember build/multilingual.sentira
lab accuracy --data "$data" --model build/multilingual.sentira
