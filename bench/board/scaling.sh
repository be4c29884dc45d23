#!/bin/bash
# scaling.sh RBMV FOLDER: each command's time and peak memory on a usual input and on one ten times as large.
set -euo pipefail
rbmv=$1
mkdir -p "$2" && cd "$2"

noise() { head -c "$1" /dev/urandom; }
word() { printf "$(printf '\\%03o' $(($1 >> 24)) $(($1 >> 16 & 255)) $(($1 >> 8 & 255)) $(($1 & 255)))"; }

prepare() { # SCALE
    local rows=$((6000 * $1)) wide=$((640 * $1))
    noise $((200 * $1 * 76800)) >video
    for name in a b; do { echo "P5 $wide 480 255"; noise $((wide * 480)); } >$name.pgm; done
    { printf '\0\0\10\3'; word $rows; word 28; word 28; noise $((rows * 784)); } >images
    { printf '\0\0\10\1'; word $rows; noise $rows | tr '\2-\377' '\0'; } >labels
    seq $((500 * $1)) | sed 's/$/,240/' >fixations
    { printf '\0\0\340\0\0\0\0\0{'
      seq $((20000 * $1)) | sed 's/.*/"&":{"dtype":"U8","shape":[0],"data_offsets":[0,0]},/'
      echo '"__metadata__":{}}'; } >tensors
    local length=$(($(wc -c <tensors) - 8))
    word $(((length & 255) << 24 | (length >> 8 & 255) << 16 | (length >> 16 & 255) << 8)) |
        dd of=tensors conv=notrunc status=none
}

jobs=(
    'frames|track --size 320x240 --format grey --box 100,80,64,78 video'
    'frames|convert --size 320x240 --format grey video -'
    'pixels|flow --out out.flo a.pgm b.pgm'
    'samples|teach --out out.model --samples SCALE00000 a.pgm'
    'rows|rbm train --data images --binarize --hidden 500 --epochs 1 --out out.model'
    'images|features extract --model features --images images --out out.npy'
    'fixations|retina --fixations fixations --vector out.npy a.pgm'
    'nodes|retina --nodes SCALE0000 --fixate 320,240 --backproject out.ppm a.pgm'
    'images|attend train --preset digits --images images --labels labels --epochs 1 --out out.model'
    'tensors|info tensors'
)

for scale in 1 10; do
    prepare $scale
    [ $scale = 10 ] || "$rbmv" features train --images images --hidden 100 --epochs 1 --out features
    for job in "${jobs[@]}"; do
        line=${job#*|}
        env time -f '%e %M' -o cost "$rbmv" ${line/SCALE/$scale} >/dev/null
        echo "$(echo "$line" | sed 's/ --.*//; s/ tensors//')|${job%%|*}|$(cat cost)"
    done >"costs-$scale"
done
paste -d'|' costs-1 costs-10 | awk -F'|' '{ split($3, a, " "); split($6, b, " ")
    printf "%-17s 10x the %-9s  %5.2f s -> %5.2f s  %6.1f MiB -> %6.1f MiB\n", $1, $2, a[1], b[1], a[2] / 1024, b[2] / 1024 }'
rm -f video images out.*
