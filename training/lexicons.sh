#!/usr/bin/env bash
# Rebuilds the built-in lexicons from a data folder, as Saralegi and San Vicente (2013) made theirs:
# another language's lexicons in translation, and the words tied to each label in the language's own
# corpora. The built-in model does the checking that they did by hand. It takes a few seconds.
set -euo pipefail
data=$(realpath "${1:?usage: training/lexicons.sh DATA_FOLDER}")
cd "$(dirname "$0")/.."
work=$(mktemp -d)
count=0
trap 'rm -r "$work"' EXIT

sentira() { cargo run --quiet --release -- "$@"; }

# project TO FROM LEXICON...
project() {
  local to=$1 from=$2 other=$1 sources=()
  [[ $to == en ]] && other=$from
  for name in "${@:3}"; do sources+=("$data/lexicons/$name"); done
  sentira lexicon project "${sources[@]}" --dictionary "$data/dictionaries/en-$other-wiktionary/dictionary.tsv.gz" \
    --from "$from" --to "$to" --evidence builtin -q -o "$work/$to-$from.tsv"
}

# extract LANGUAGE FILE
extract() {
  sentira lexicon extract "$2" --text text --lang "$1" --top 1500 --evidence builtin -q -o "$work/$1-$((++count)).tsv"
}

for corpus in en-sentiment140 en-imdb en-amazon-multidomain en-amazon-cameras en-cebab en-pros-cons \
  es-cuba-tourism es-muchocine fr-sentiment140-mt fr-insurance fr-allocine-small fr-babelio \
  ru-bankapp ru-phones ru-livelib-books ru-kinopoisk-movies ru-rusentitweet zh-waimai zh-douban-movies zh-ewect; do
  extract "${corpus:0:2}" "$data/corpora/$corpus/train.jsonl.gz"
done
for corpus in es-emoji-tweets ru-rutweetcorp zh-weibo-emoticons; do
  sentira corpus label "$data/corpora/$corpus/train.jsonl.gz" -q -o "$work/posts.jsonl"
  extract "${corpus:0:2}" "$work/posts.jsonl"
done
project en ru ru-rusentilex/lexicon.tsv.gz
project en zh zh-ntusd/lexicon.tsv.gz
for language in es fr ru zh; do
  project $language en en-huliu/lexicon.tsv.gz en-mpqa/original/subjclueslen1-HLTEMNLP05.tff.gz
done

# A term takes the model's score where that agrees with its source. One that the model does not know
# stays, as a mild one, if it translates several polar words and no others.
reviewed() {
  awk -F '\t' -v OFS='\t' '
    FNR == 1 { delete at; for (column = 1; column <= NF; column++) at[$column] = column; next }
    $at["keep"] != "yes" { next }
    { evidence = $at["evidence"]; sign = $at["score"] > 0 ? 1 : -1 }
    evidence * sign >= 0.15 { print $1, sprintf("%.2f", evidence); next }
    "support" in at && $at["support"] == 1 && $at["translates"] ~ /,/ { print $1, sign * 0.3 }
  ' "$@"
}

for language in en es fr ru zh; do
  reviewed "$work/$language"-*.tsv > "$work/reviewed.tsv"
  sentira lexicon merge "$work/reviewed.tsv" -o "$work/$language.tsv"
done
# Last of all, since the program holds these files and is built again when one changes.
cp "$work"/??.tsv crates/sentira-models/lexicons/
