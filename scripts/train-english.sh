#!/bin/sh
# Trains the built-in English model: two large teachers, then a student of both.
set -eu

if [ $# -ne 4 ]; then
	echo "usage: $0 EWT_FOLDER VECTORS RAW_TEXT WORK_FOLDER" >&2
	echo "checkpoints/english/README.md says where to get the three inputs." >&2
	exit 2
fi
ewt=$1 vectors=$2 raw=$3 work=$(mkdir -p "$4" && cd "$4" && pwd)
root=$(cd "$(dirname "$0")/.." && pwd)
(cd "$root" && go build -o "$work/stemma" ./cmd/stemma)

# The model depends on the number of threads, so that is fixed.
train() {
	out=$work/$1.model
	shift
	[ -f "$out" ] || "$work/stemma" train --train "$ewt/en_ewt-ud-train.conllu" --dev "$ewt/en_ewt-ud-dev.conllu" \
		--vectors "$vectors" --threads 1 --resume --out "$out" "$@"
}
train ewt-accurate --preset accurate
train second-teacher --preset accurate --seed 1
# Fewer vectors keep the file under 15 MB.
train student --teacher "$work/ewt-accurate.model" --teacher "$work/second-teacher.model" \
	--raw "$raw" --max-vectors 50000 --epochs 60
cp "$work/student.model" "$root/checkpoints/english/english.model"
