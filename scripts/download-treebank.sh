#!/bin/sh
# Downloads a Universal Dependencies treebank. Needs curl and tar.
set -eu

usage() {
	cat <<END
usage: $0 NAME [RELEASE]

Downloads a treebank such as UD_English-EWT into a new folder of that name, with its
licence and README. RELEASE is a number such as 2.16; the default is the latest.
A training set that comes in several parts is joined into one file.
UD_BASE_URL names a mirror to use in place of UD's GitHub organization.
END
}

fail() {
	echo "download-treebank: $1" >&2
	exit "${2:-1}"
}

case ${1:-} in -h | --help) usage && exit 0 ;; esac
if [ $# -lt 1 ] || [ $# -gt 2 ]; then
	usage >&2
	exit 2
fi

export LC_ALL=C # the order of the parts must not depend on the locale
name=UD_${1#UD_}
case $name in UD_ | *[!A-Za-z0-9_-]*) fail "NAME must look like UD_English-EWT" 2 ;; esac
ref=master # UD keeps the latest release there, and work in progress on dev
if [ $# -eq 2 ]; then
	ref=r${2#r}
	case ${2#r} in '' | *[!0-9.]*) fail "RELEASE must look like 2.16" 2 ;; esac
fi
[ ! -e "$name" ] || fail "$name exists already; remove it or run this in another folder"

# Beside the result, so that the folder appears whole or not at all.
work=$(mktemp -d ".$name.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
mkdir "$work/archive" "$work/$name"

url=${UD_BASE_URL:-https://github.com/UniversalDependencies}/$name/archive/$ref.tar.gz
curl --fail --location --silent --show-error --retry 3 --output "$work/archive.tar.gz" "$url" ||
	fail "cannot download $url; check the name and the release at https://universaldependencies.org"
tar -xzf "$work/archive.tar.gz" -C "$work/archive" --strip-components=1 || fail "$url is not a whole archive"

for path in "$work"/archive/*.conllu "$work"/archive/LICENSE* "$work"/archive/README*; do
	[ -f "$path" ] || continue
	file=${path##*/}
	case $file in
	*-ud-train-*.conllu) file=${file%%-ud-train-*}-ud-train.conllu && [ ! -e "$work/archive/$file" ] || continue ;;
	esac
	cat "$path" >>"$work/$name/$file"
done
set -- "$work/$name"/*.conllu
[ -f "$1" ] || fail "$url holds no CoNLL-U files"

mv "$work/$name" "$name"
printf '%s\n' "$name"/*.conllu
