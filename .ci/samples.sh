#!/bin/sh
# Compiles every ```c block of README.md and docs/*.md against ./rbmvision.h. Run it from the repository's root.
# A block that holds `int main` is compiled as it stands. Any other goes inside a function, and may use the variables
# of tests/builds/samples.h.
set -eu

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
trap 'exit 1' HUP INT TERM

# Writes N.c for each block, and lists "N PAGE:LINE".
awk -v out="$out" '
    start && FNR == 1 { exit }
    !start && /^ *```c *$/ { start = FNR; page = FILENAME; body = ""; next }
    start && /^ *``` *$/ {
        file = out "/" ++count ".c"
        whole = body ~ /int main *\(/
        if (!whole)
            print "#include \"tests/builds/samples.h\"\nvoid sample(void) {" > file
        printf "#line %d \"%s\"\n%s%s", start + 1, page, body, (whole ? "" : "}\n") > file
        close(file)
        print count, page ":" start
        start = 0
    }
    start { body = body $0 "\n" }
    END {
        if (start) {
            print page ":" start ": this sample is never closed" | "cat >&2"
            exit 1
        }
    }
' README.md docs/*.md >"$out/list"

found=0 failed=0
while read -r number place; do
    found=$((found + 1))
    # RBMVI_IMPLEMENTED keeps a sample that defines RBMV_IMPLEMENTATION from compiling the library.
    if ! ${CC:-cc} -std=c99 -Wall -Wextra -Werror -Wno-unused-variable -fsyntax-only -DRBMVI_IMPLEMENTED -I. \
        "$out/$number.c"; then
        echo "$place: this sample does not compile" >&2
        failed=$((failed + 1))
    fi
done <"$out/list"

echo "$found samples, $failed failed"
[ "$found" -gt 0 ] && [ "$failed" -eq 0 ]
