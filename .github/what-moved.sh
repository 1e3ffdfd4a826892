#!/usr/bin/env bash
# Markdown for each summary.json that differs from the commit given. A changed period is held
# against its earlier self, and a new one against the period before it.
set -euo pipefail
base=$1
old=$(mktemp)
trap 'rm -f "$old"' EXIT

echo "## What moved"
mapfile -d '' -t changed < <(git diff -z --name-only --no-renames --diff-filter=AM "$base" -- 'reports/*/summary.json')
[ ${#changed[@]} -gt 0 ] || echo "No summary changed."
for new in "${changed[@]}"; do
  before=$new
  if ! git cat-file -e "$base:$new" 2>/dev/null; then
    followed=$(python3 -c 'import json, sys; print(json.load(sys.stdin).get("follow_up", {}).get("period", ""))' < "$new")
    before="reports/$followed/summary.json"
    [ -n "$followed" ] || before=$(git -c core.quotePath=false ls-tree -r --name-only "$base" reports | tail -n 1)
  fi
  printf '\n### %s\n\n' "$new"
  if [ -n "$before" ] && git show "$base:$before" > "$old" 2>/dev/null; then
    printf 'Against %s on the base branch.\n\n' "$before"
    "${MERCAFRESH:-.venv/bin/mercafresh}" diff --all "$old" "$new"
  else
    echo "There is no earlier summary to hold it against."
  fi
done
