#!/usr/bin/env bash
# demo.sh TERMWISE MODEL: trains on the example memory, then translates without and with the glossary.
set -euo pipefail
termwise=$1
model=$2
examples=$(dirname "$0")

echo "Training on $examples/memory.tsv"
"$termwise" train "$examples/memory.tsv" --from en --to de --out "$model"
plain=$("$termwise" translate "$examples/input.txt" --model "$model")
with_terms=$("$termwise" translate "$examples/input.txt" --model "$model" --glossary "$examples/glossary.csv")

printf '\nThe glossary, %s:\n' "$examples/glossary.csv"
sed 's/^/  /' "$examples/glossary.csv"
paste "$examples/input.txt" <(echo "$plain") <(echo "$with_terms") |
  awk -F '\t' '{ printf "\nsource         %s\nno glossary    %s\nwith glossary  %s\n", $1, $2, $3 }'
