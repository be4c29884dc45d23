# Sums gcov's listing of src/. A line of a template counts once, and as run if any tier ran it.
BEGIN { FS = ":" }
$3 == "Source" { file = $4 ~ /(^|\/)src\// ? $4 : ""; sub(/.*src\//, "", file); gsub(/[a-z]+\/\.\.\//, "", file) }
file && $2 > 0 && $1 ~ /[0-9#=]/ { ran[file ":" $2 + 0] += $1 ~ /[0-9]/ }
END {
    for (line in ran) {
        lines++
        covered += ran[line] > 0
    }
    printf "lines %d\ncovered %.1f%%\n", lines, 100 * covered / lines
}
