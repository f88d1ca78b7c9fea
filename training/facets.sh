#!/usr/bin/env bash
# Rebuilds the models of emotions and of targets from a data folder, into build/facets/*.facet.
# They go with the built-in model that is in the checkout, so run this after changing that.
# A step whose result is already there is skipped; remove the folder to start afresh.
set -euo pipefail
data=$(realpath "${1:?usage: training/facets.sh DATA_FOLDER}")
cd "$(dirname "$0")/.."

source training/python.sh
teach() { python -m teach.facets "$1" "$data" build/facets; }
cargo build --quiet --release -p sentira-cli -p sentira-lab
lab=target/release/sentira-lab

[ -e build/facets/common.txt ] || teach prepare
[ -e build/facets/teacher.pt ] || teach fine_tune
teach label
teach blend
[ -e build/facets/words.txt ] || $lab facet-words
[ -e build/facets/vectors.f32 ] || teach embed
$lab emotions --data "$data"
$lab targets --data "$data"
