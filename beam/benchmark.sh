#!/usr/bin/env bash
# Compares stemma-beam on Prism with `stemma infer`, on copies of a text file and on all cores. Needs GNU time.
set -euo pipefail
if [ $# -lt 2 ] || [ $# -gt 3 ]; then
  echo "usage: $0 TEXT COPIES [MODEL]" >&2
  exit 2
fi
text=$1 copies=$2 model=${3:-}
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

export CGO_ENABLED=0
go -C "$here/.." build -o "$work/stemma" ./cmd/stemma
go -C "$here" build -o "$work/stemma-beam" ./cmd/stemma-beam
for _ in $(seq "$copies"); do
  cat "$text"
  printf '\n\n'
done >"$work/input.txt"

measure() { env time -a -o "$work/times" -f "$1 %e %U %S %M" "${@:2}"; }
measure infer "$work/stemma" infer --model "${model:-english}" -o "$work/infer.conllu" "$work/input.txt"
measure stemma-beam "$work/stemma-beam" --model "$model" --input "$work/input.txt" --output "$work/shards" \
  --shard-bytes "${SHARD_BYTES:-0}"

trees() { cat "$@" | grep -av '^# sent_id'; }
cmp <(trees "$work/infer.conllu") <(trees "$work"/shards/part-*.conllu)
words=$(grep -acE $'^[0-9]+\t' "$work/infer.conllu")
echo "$words words on $(nproc) cores, with the same trees from both"
awk -v words="$words" '
  {
    seconds[NR] = $2; cpu[NR] = $3 + $4; memory[NR] = $5
    printf "%-12s %8.0f words/s %6.0f MiB at the peak %8.1f CPU s %6.1f core-hours for a billion words\n",
      $1, words / $2, $5 / 1024, cpu[NR], cpu[NR] / words * 1e9 / 3600
  }
  END {
    printf "stemma-beam / infer: %.2f of the words/s, %.2f of the memory, %.2f of the CPU time\n",
      seconds[1] / seconds[2], memory[2] / memory[1], cpu[2] / cpu[1]
  }' "$work/times"
