#!/usr/bin/env bash
# Rebuilds the built-in model from a data folder, into build/multilingual.sentira.
# A step whose result is already in build/ is skipped; remove the folder to start afresh.
set -euo pipefail
data=$(realpath "${1:?usage: training/rebuild.sh DATA_FOLDER}")
cd "$(dirname "$0")/.."

if [ ! -e build/venv/installed ]; then
  python3 -m venv build/venv
  build/venv/bin/pip install --quiet -r training/requirements.txt
  touch build/venv/installed
fi
# glibc would otherwise hand PyTorch's buffers back to the system after every batch.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=2000000000
teach() { PYTHONPATH=training build/venv/bin/python -m teach "$1" "$data" build; }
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
