#!/usr/bin/env bash
# Rebuilds the built-in parsers from a data folder, into build/LANGUAGE.parser.
set -euo pipefail
banks=$(realpath "${1:?usage: training/parsers.sh DATA_FOLDER [LANGUAGE...]}")/treebanks
shift
cd "$(dirname "$0")/.."
mkdir -p build

train() {
  local language=$1
  shift
  cargo run --quiet --release -- train-parser "$@" --name "sentira-$language" \
    --credit "$(sed -n "s/^$language //p" training/treebanks.txt)" -o "build/$language.parser"
}

# The Spanish parts' conventions differ widely, and the parser follows GSD's.
split_spanish() {
  gzip -dc "$banks/es-mix/train.conllu.gz" |
    awk -v RS= -v ORS='\n\n' '{ print > (/^# sent_id = es_gsd/ ? "build/gsd.conllu" : "build/others.conllu") }'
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
    en) train en "$banks/en-ewt/train.conllu.gz" ;;
    es) split_spanish
        train es build/gsd.conllu --also build/others.conllu ;;
    fr | ru) train "$language" "$banks/$language-mix/train.conllu.gz" ;;
    # The train split was converted by rule, so the parser learns from the dev split's true trees too.
    zh) chinese_words >build/chinese-words.txt
        train zh "$banks"/zh-gsdsimp/{train,train-extra,dev}.conllu.gz --word-list build/chinese-words.txt ;;
  esac
done
