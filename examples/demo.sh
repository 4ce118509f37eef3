#!/usr/bin/env bash
# demo.sh TERMWISE MODEL: translates without and with the glossary, first with a model that it trains on the
# example memory, and then with a pretrained one.
set -euo pipefail
termwise=$1
model=$2
examples=$(dirname "$0")

show() {
  local plain with_terms
  plain=$("$termwise" translate "$examples/input.txt" "$@") || return
  with_terms=$("$termwise" translate "$examples/input.txt" "$@" --glossary "$examples/glossary.csv") || return
  paste "$examples/input.txt" <(echo "$plain") <(echo "$with_terms") |
    awk -F '\t' '{ printf "\nsource         %s\nno glossary    %s\nwith glossary  %s\n", $1, $2, $3 }'
}

printf 'The glossary, %s:\n' "$examples/glossary.csv"
sed 's/^/  /' "$examples/glossary.csv"

printf '\n== A statistical model, trained on %s\n' "$examples/memory.tsv"
"$termwise" train "$examples/memory.tsv" --from en --to de --out "$model"
show --model "$model"

for name in Helsinki-NLP/opus-mt-en-de google-t5/t5-small; do
  printf '\n== The pretrained model %s (a download of up to 300 MB, the first time)\n' "$name"
  show --model "$name" --from en --to de && exit
  echo "It could not be downloaded or opened, for the reason above."
done
printf '\nNo pretrained model could be downloaded, so that part of the demo is left out.\n'
