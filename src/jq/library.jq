# The functions in which jaq differs from jq, and those that it lacks. Each hides jaq's own from
# what follows it, but not from jaq's other functions.

# Only what an expression itself gives to `error` may reach a caller, so that is noted.
def _fail: error;
def error: _note_raised as $noted | _fail;
def error(words): words as $words | ($words | error) as $never | .;
def _needs(condition; $words): if condition then . else $words | _fail end;

# jaq goes on from every value that an update gives, and so stops if it gives none.
def _last_or_null(update): [update] | .[-1];
def _only(update): [update] | _needs(length == 1; "the update of foreach must give one value") | .[0];

# Numbers

def _divisor: _needs(. != 0; "a number cannot be divided by zero");
def _whole: if isnumber then (if . < 0 then ceil else floor end) end;
def _tidy: if isnumber and . == floor and fabs < 9007199254740992 then floor end;
def tonumber: if isnumber then . else _number_in end;
def toboolean:
  if isboolean then . else _needs(. == "true" or . == "false"; "the value is not a boolean") == "true" end;
def abs: _needs(. != null and (isboolean | not); "only a number has an absolute value") | if isnumber and . < 0 then - . end;
def gamma: lgamma;
def _mktime: mktime;
def mktime: _mktime | floor;
def todate: if isarray then mktime end | floor | todateiso8601;

# Strings

def tostring: if isstring then . else tojson end;
def @text: tostring;
def @json: tojson;
def _scalar: _needs(isarray or isobject | not; "a list or an object cannot be written here");
def _plain: if . == null then "" else _scalar | tostring end;
def split($separator):
  _needs(isstring and ($separator | isstring); "only a string can be split") | . / $separator;
def join($separator):
  [.[] | $separator, _plain] | reduce .[1:][] as $part (""; . + $part);
def trimstr($ends): ltrimstr($ends) | rtrimstr($ends);
def _replace($old; $new): split($old) | join($new);
def _cells(cell; $separator): _needs(isarray; "a row must be a list") | map(cell) | join($separator);
def @csv: _cells(if isstring then "\"" + _replace("\""; "\"\"") + "\"" end; ",");
def @tsv:
  _cells(
    if isstring then _replace("\\"; "\\\\") | _replace("\t"; "\\t") | _replace("\r"; "\\r") | _replace("\n"; "\\n") end;
    "\t"
  );
def @sh: [if isarray then .[] end | _scalar | if isstring then "'" + escape_sh + "'" else tojson end] | join(" ");

# Patterns

def match($pattern; $flags): _pieces($pattern; $flags)[] | objects;
def test($pattern; $flags): _pieces($pattern; $flags) | length > 1;
def _named_groups: reduce (.captures[] | select(.name)) as $group ({}; .[$group.name] = $group.string);
def capture($pattern; $flags): match($pattern; $flags) | _named_groups;
def scan($pattern; $flags):
  match($pattern; "g" + $flags) | if .captures == [] then .string else [.captures[].string] end;
def split($pattern; $flags): _pieces($pattern; "g" + $flags) | map(strings);
def splits($pattern; $flags): split($pattern; $flags)[];
def sub($pattern; replacement; $flags):
  [_pieces($pattern; $flags)[] | if isobject then [_named_groups | replacement] end] as $pieces
  | range([$pieces[] | arrays | length] | max // 1) as $choice
  | reduce $pieces[] as $piece (""; . + ($piece | if isarray then .[$choice] end));
def gsub($pattern; replacement; $flags): sub($pattern; replacement; "g" + $flags);
def match($both): if $both | isarray then match($both[0]; $both[1]) else match($both; null) end;
def test($both): if $both | isarray then test($both[0]; $both[1]) else test($both; null) end;
def capture($both): match($both) | _named_groups;
def scan($pattern): scan($pattern; null);
def splits($pattern): splits($pattern; null);
def sub($pattern; replacement): sub($pattern; replacement; null);
def gsub($pattern; replacement): gsub($pattern; replacement; null);

# Lists and objects

def _contains($part): contains($part);
def contains($part): _needs(type == ($part | type); "contains needs two values of one type") | _contains($part);
def inside($whole): . as $part | $whole | contains($part);
def _has($key): has($key);
def has($key):
  _needs((isobject | not) or ($key | isstring); "the key of an object is a string") | (isarray and $key < 0 | not) and _has($key);
def in($holder): . as $key | $holder | has($key);
def flatten($depth):
  _needs($depth >= 0; "the depth must not be negative")
  | [.[] | if isarray and $depth > 0 then flatten($depth - 1)[] end];
def flatten: flatten(infinite);
def from_entries:
  reduce .[] as $entry ({};
    .[$entry | .key // .Key // .name // .Name | _needs(isstring; "an entry needs a string as its key")] =
      ($entry | if has("value") then .value else .Value end)
  );
def with_entries(change): to_entries | map(change) | from_entries;
def map_values(change):
  if isobject then [to_entries[] | {key, value: first(.value | change)}] | from_entries else .[] |= first(change) end;
def _limit($most; values): limit($most; values);
def _count: _needs(. >= 0; "a count must not be negative");
def limit($most; values): _limit($most | _count; values);
def nth($position; values): first(skip($position | _count; values));
def walk(change):
  def inside_out: if isarray then map(inside_out) elif isobject then map_values(inside_out) end | change;
  inside_out;
def setpath($path; $value):
  if $path == [] then $value
  else
    $path[0] as $key
    | (.[$key] | setpath($path[1:]; $value)) as $inner
    | if $key | isstring then . // {} elif $key | isnumber then . + [range(length; $key + 1) | null] end
    | .[$key] = $inner
  end;
def pick(places): . as $whole | reduce path(places) as $path (null; setpath($path; $whole | getpath($path)));
def IN(values): . as $sought | any(values; . == $sought);
def IN(sought; values): any(sought; IN(values));
def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);

# All paths are those of the value as it was, so no removal shifts the next one.
def delpaths($paths):
  def places($holder):
    if $holder | isarray | not then .
    elif isobject then . as {start: $from, end: $to} | [range($holder | length)][$from:$to][]
    elif . < 0 then . + ($holder | length)
    end;
  if $paths == [] or . == null then .
  elif any($paths[]; . == []) then null
  else
    . as $holder
    | (reduce $paths[] as $path ({}; reduce ($path[0] | places($holder)) as $place (.; .[$place | tojson] += [$path[1:]])))
      as $by_place
    | [to_entries[] | ($by_place[.key | tojson] // []) as $inner | select(all($inner[]; . != [])) | .value |= delpaths($inner)]
    | if $holder | isarray then map(.value) else from_entries end
  end;
def del(places): delpaths([path(places)]);
