#!/bin/sh
# compare.sh RBMV MNIST SEEDS DATA_FLAGS TRAINING_FLAGS < VARIANTS: trains each line's settings with each seed. Prints
# the test error in per cent (mean, least and most), the mean error with random glimpses, and that after each step.
set -e
model=$(mktemp)
trap 'rm -f "$model" "$model.scores"' EXIT
while read -r settings; do
    : >"$model.scores"
    for seed in $3; do
        # The flags are meant to split into words.
        "$1" attend train --images "$2"/train-images-idx3-ubyte --labels "$2"/train-labels-idx1-ubyte $4 $5 \
            ${settings:+$(printf ' --set %s' $settings)} --seed "$seed" --out "$model"
        "$1" attend eval --images "$2"/t10k-images-idx3-ubyte --labels "$2"/t10k-labels-idx1-ubyte $4 \
            --model "$model" >>"$model.scores"
    done
    awk -v name="${settings:-the preset}" '
        { error = 100 - 100 * $2 }
        $1 == "accuracy" { sum += error; if (!runs++ || error < least) least = error; if (error > most) most = error }
        $1 == "with_random_glimpses" { random += error; step = 0 }
        $1 ~ /^after_step/ { after[++step] += error }
        END {
            printf "%s: %.2f (%.2f to %.2f), random %.1f, by step", name, sum / runs, least, most, random / runs
            for (i = 1; i <= step; i++) printf " %.1f", after[i] / runs
            print ""
        }' "$model.scores"
done
