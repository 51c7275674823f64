#!/bin/bash
# fuzz-one.sh TARGET SECONDS: runs a fuzzer that is built, and prints its runs and its processor time.
set -euo pipefail
target=$1 work=build/address/fuzzing/$1
mkdir -p "$work/corpus"

# The words that a parser looks for are among the strings in the folders that its target includes.
sed -n 's|^#include "\(.*\)/.*|src/\1|p' "tests/fuzz/$target.cpp" | while read -r folder; do
  [[ ! -d $folder ]] || LC_ALL=C grep -rohE '"[[:alnum:] /:._*-]{2,32}"' "$folder"
done | sort -u >"$work/words"

status=0 TIMEFORMAT="%U s + %S s of processor time"
spent=$({ time "build/address/tests/fuzz/fuzz_$target" -max_total_time="$2" -timeout=120 -max_len=4096 \
  -dict="$work/words" -print_final_stats=1 -artifact_prefix="tests/fuzz/inputs/$target/" \
  "$work/corpus" "tests/fuzz/inputs/$target" >"$work/log" 2>&1; } 2>&1) || status=$?
((status == 0)) || tail -n 60 "$work/log"
echo "$target: $(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log") runs in $spent"
exit $status
