#!/usr/bin/env bash
# Rebuilds the built-in normalisers from a data folder, into build/normalizers/LANGUAGE.normalizer.
# It needs Debian's hunspell, hunspell-tools, hunspell-es, wamerican and wbritish.
set -euo pipefail
data=$(realpath "${1:?usage: training/normalizers.sh DATA_FOLDER}")
cd "$(dirname "$0")/.."
lists=build/normalizers
mkdir -p $lists
export LC_ALL=C.UTF-8

python3 -m venv build/wordfreq
build/wordfreq/bin/pip install --quiet "$(grep ^wordfreq training/requirements.txt)"
for language in en es; do
  build/wordfreq/bin/python -c '
import sys, wordfreq
for word, share in wordfreq.get_frequency_dict(sys.argv[1]).items():
    print(word, round(share * 1e9), sep="\t")' $language >$lists/$language.counts
done

sort -u /usr/share/dict/{american,british}-english >$lists/en.words
grep -vxFf /usr/share/dict/{american,british}-english >$lists/en.british

# unmunch misses some forms and invents others, so hunspell judges them all, with those in use.
spanish=/usr/share/hunspell/es_ES
{ cut -f1 $lists/es.counts; unmunch $spanish.dic $spanish.aff 2>/dev/null | cut -d/ -f1; } |
  grep -xP '\p{L}+' | sort -u | hunspell -i utf-8 -d $spanish -G >$lists/es.stems
# It lacks most diminutives and superlatives.
awk 'NR == FNR { known[$1]; print; next }
  { stem = $1 }
  sub(/(e?cit|it|ill|ísim)[oa]s?$/, "", stem) && length(stem) > 1 {
    sub(/qu$/, "c", stem); sub(/gu$/, "g", stem)
    if (stem in known || stem "o" in known || stem "a" in known || stem "e" in known) print $1
  }' $lists/es.stems $lists/es.counts >$lists/es.words

cargo run --quiet --release -p sentira-lab -- normalizers --data "$data"
