#!/usr/bin/env bash
# Rebuilds the built-in parsers from a data folder, into build/LANGUAGE.parser.
set -euo pipefail
banks=$(realpath "${1:?usage: training/parsers.sh DATA_FOLDER [LANGUAGE...]}")/treebanks
shift
cd "$(dirname "$0")/.."
mkdir -p build

train() {
  local language=$1 bank=$2
  shift 2
  ${SENTIRA:-cargo run --quiet --release --} train-parser "$banks/$bank/train.conllu.gz" "$@" \
    --name "sentira-$language" --credit "$(sed -n "s/^$language //p" training/treebanks.txt)" -o "build/$language.parser"
}

chinese_words() {
  python3 -m venv build/wordfreq
  build/wordfreq/bin/pip install --quiet "$(grep ^wordfreq training/requirements.txt)"
  build/wordfreq/bin/python -c '
import re, wordfreq
words = [word for word in wordfreq.top_n_list("zh", 120_000) if re.fullmatch("[\u4e00-\u9fff]{2,4}", word)]
print("\n".join(words[:50_000]))'
}

for language in ${@:-en es fr ru zh}; do
  case $language in
    en) train en en-ewt ;;
    es | fr | ru) train "$language" "$language-mix" ;;
    # The train split was converted by rule, so the parser learns from the dev split's true trees too.
    zh) chinese_words >build/chinese-words.txt
        train zh zh-gsdsimp "$banks"/zh-gsdsimp/{train-extra,dev}.conllu.gz --word-list build/chinese-words.txt ;;
  esac
done
