#!/bin/sh
# Usage: check-schema.sh VALIDATOR FAVILLA CHECKOUT
# The JSON Schema must accept the library's effects, and agree with `favilla check` on each case below.
set -eu
validator=$1
favilla=$2
schema=$3/schema/effect.schema.json
cases=$(mktemp -d)
trap 'rm -r "$cases"' EXIT

# Usage: write_cases PREFIX, with the members of one emitter on each line of the input.
write_cases() {
    count=0
    while read -r members; do
        count=$((count + 1))
        echo "{\"\$schema\": \"s.json\", \"favilla\": 1, \"emitters\": [{$members}]}" >"$cases/$1$count.json"
    done
}

write_cases good <<'END'
"size": {"min": {"curve": [[0, 1, 0, 0], [1, 0]]}, "max": 2, "over": "speed"}
"color": {"min": "#f008", "max": {"gradient": [[0, [1, 2, 3]]], "blend": "oklab"}}
"space": {"node": "cart"}, "shape": {"type": "cone", "angle": 10}
"data": {"heat": {"value": 0, "per_particle": true}, "__proto__": "#fff"}
"render": {"uniforms": {"a": 1, "b": [1, 2], "c": "#fff"}, "texture": null}
END
write_cases bad <<'END'
"sise": 1
"size": -1
"size": "1"
"size": {"min": 1}
"size": {"value": 1, "curve": [[0, 1]]}
"size": {"curve": [[0, 1, 2]]}
"color": "orange"
"color": {"gradient": [[0]]}
"space": "elsewhere"
"shape": {"type": "box", "angle": 10}
"shape": {"angle": 10}
"forces": [{"vector": [0, 1, 0]}]
"data": {"no spaces": 1}
"render": {"pivot": [0, 1]}
"render": {"uniforms": {"a": [1, 2, 3, 4, 5]}}
END

set -- "$3"/effects/*.json "$cases"/*.json
# One run of the validator, which starts slowly, gives a verdict for each file.
for file in "$@"; do
    printf -- '--instance\0%s\0' "$file"
done | xargs -0 "$validator" --output pretty "$schema" >"$cases/verdicts" 2>&1 || true

status=0
for file in "$@"; do
    case $file in "$cases"/bad*) wanted=bad ;; *) wanted=good ;; esac
    by_schema=$(grep -qF "[SUCCESS]===($file)" "$cases/verdicts" && echo good || echo bad)
    by_check=$("$favilla" check "$file" >/dev/null 2>&1 && echo good || echo bad)
    if [ "$by_schema $by_check" != "$wanted $wanted" ]; then
        echo "$file is $wanted; the schema says $by_schema, and the command $by_check"
        head -c 300 "$file"
        status=1
    fi
done
exit $status
