"""Level names: which mean "unknown", which are one level, and their natural order."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping

_UNKNOWN = re.compile(
    r"#?n/?a|n\.a\.?|<na>|nan|null|none|nil|[-−]1|unk|unknown|un-?(?:labell?ed|levell?ed|rated|graded|sorted)|missing"
    r"|tb[acd]|not (?:known|available|applicable|sure|(?:yet )?(?:levell?ed|graded|sorted))|unsure|unassigned"
    r"|no level|to[ _-]?(?:do|sort|level|grade|label)|#value!|#ref!|[?？\-–—._ ]*",
    re.IGNORECASE,
)

# Words that place a level on a scale, easiest first. Words on one rung tie, and names that tie have no known order.
_LADDERS = (
    "starter intro introductory|beginner beginning beginners novice|basic foundation|elementary ele"
    "|intermediate int|advanced adv|proficient proficiency|expert superior|master mastery native distinguished",
    "easiest|easy simple simplified low beginner basic elementary|easier"
    "|medium moderate middle mid average normal standard intermediate|harder"
    "|hard difficult complex high challenging advanced|hardest expert",
    "preschool nursery|kindergarten reception|elementary primary|middle junior|high secondary|college university"
    " undergraduate|graduate postgraduate|professional",
    "emergent emerging|early|developing transitional|fluent",
    "child children kids|teen teens teenager|adult adults",
    "below|on at|above",
    "lower|middle|upper higher",
    "初级 初級|中级 中級|高级 高級",
    "facile fácil leicht einfach|moyen medio médio mittel|difficile difícil schwer schwierig",
    "débutant principiante anfänger|intermédiaire intermedio|avancé avanzado fortgeschritten",
)
_RUNGS = [{word: step for step, rung in enumerate(each.split("|")) for word in rung.split()} for each in _LADDERS]
_SHADES = {"pre": -2, "low": -1, "lower": -1, "early": -1, "mid": 0, "high": 1, "upper": 1, "plus": 1, "post": 2}
_FILLER = re.compile(r"\b(?:reading|levels?|grades?|school|years?|stage|band|cefr|txt|texts?|readers?)\b")
_SPELLED = (
    "one two three four five six seven eight nine ten eleven twelve",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    "i ii iii iv v vi vii viii ix x xi xii",
)
_NUMBERS = {word: float(number) for row in _SPELLED for number, word in enumerate(row.split(), 1)}
_NUMBERS |= {"prek": -1.0, "pk": -1.0, "preschool": -1.0, "tk": -0.5, "k": 0.0, "kg": 0.0, "kindergarten": 0.0}
_NUMBERS |= {"reception": 0.0, "college": 13.0, "ccr": 13.0, "university": 13.0, "adult": 14.0}

Position = tuple[float, ...]


def clean_level(raw: object) -> str:
    """A level as it is shown: trimmed, with `3.0` as `3`, and "" if it stands for "unknown"."""
    name = "" if raw is None else " ".join(re.sub("[\u200b\ufeff]", "", str(raw)).split())
    name = re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", name)
    if re.fullmatch(r"-?[0-9]([.][0-9]+)?[eE][+-][0-9]{2}", name):
        name = f"{float(name):g}"
    return "" if _UNKNOWN.fullmatch(name) else name


def level_key(name: object) -> str:
    """Equal for all spellings of one level."""
    key = unicodedata.normalize("NFKC", clean_level(name)).casefold()
    key = re.sub(r"\s*[-–—−]\s*", "-", key)
    key = re.sub(r"(?<=[^\W\d])[-_ ]+(?=\w)", "", key)
    if re.fullmatch(r"-?[0-9]{1,9}([.,][0-9]{1,2})?", key):
        return f"{float(key.replace(',', '.')):.12g}"
    return key.replace(" +", "+")


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Map each raw name to the commonest spelling of its level. Ties go to capitals, never to row order."""
    totals: dict[str, int] = {}
    for raw, count in counts.items():
        totals[clean_level(raw)] = totals.get(clean_level(raw), 0) + count
    usual: dict[str, str] = {}
    for name in sorted(totals, key=lambda name: (-totals[name], len(name), name)):
        usual.setdefault(level_key(name), name)
    return {raw: usual[level_key(raw)] for raw in counts}


def natural_order(names: Iterable[str]) -> tuple[str, ...] | None:
    """The names from easiest to hardest, or None if they belong to no known scale."""
    distinct = tuple(dict.fromkeys(names))
    if len(distinct) < 2:
        return distinct
    plain = [_plain(name) for name in distinct]
    scales: list[Callable[[list[str]], list[Position | None]]] = [_cefr, _letters, _numbered]
    for positions in [scale(plain) for scale in scales] + [[_rung(name, each) for name in plain] for each in _RUNGS]:
        placed = {position: name for position, name in zip(positions, distinct, strict=True) if position is not None}
        if len(placed) == len(distinct):
            return tuple(placed[position] for position in sorted(placed))
    return None


def _plain(name: str) -> str:
    name = unicodedata.normalize("NFKC", clean_level(name)).casefold().replace("_", " ")
    name = re.sub(r"\bpre[- ]?k(?:indergarten)?\b", "prek", re.sub("[–—−]", "-", name))
    return " ".join(_FILLER.sub(" ", name).split()).rstrip(" -")


def _cefr(names: list[str]) -> list[Position | None]:
    def position(name: str) -> Position | None:
        bands = [3 * "abc".index(letter) + int(digit) for letter, digit in re.findall(r"\b([abc]) ?([012])\b", name)]
        if not bands:
            return None
        part = re.search(r"[abc][12]\.(\d)", name)
        shade = -1 if re.match(r"pre\W*[abc][12]", name) or name.endswith("-") else name.count("+")
        return sum(bands) / len(bands), shade, int(part[1]) if part else 0

    return [position(name) for name in names]


def _letters(names: list[str]) -> list[Position | None]:
    """Guided reading levels: aa, then A to Z, then Z1 and Z2. I, V and X alone are Roman numerals."""
    if not all(re.fullmatch(r"aa|[a-z]|z[12+]", name) for name in names):
        return [None] * len(names)
    return [(0,) if name == "aa" else tuple(map(ord, name)) for name in names]


def _numbered(names: list[str]) -> list[Position | None]:
    """Numbers, ranges and grades, such as `2-3`, `K`, `HSK4`, `1 easy` or `700L`."""
    if all(re.fullmatch(r"(?:jlpt\W*)?n[1-5]", name) for name in names):
        return [(-int(name[-1]),) for name in names]  # the Japanese test counts down
    positions: list[Position | None] = []
    prefixes = set()
    for name in names:
        name = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", name)
        parts = re.findall(r"^-\d+|\d+(?:[.,]\d+)?|[^\W\d]+|[<>+≤≥]", name)
        values = [_NUMBERS.get(part) if not part[-1].isdecimal() else float(part.replace(",", ".")) for part in parts]
        numbers = [value for value in values if value is not None]
        if not numbers:
            return [None] * len(names)
        if parts[0] == "br":  # Lexile's "beginning reader" counts down from zero
            numbers = [-number for number in numbers]
        before = set(parts[: next(at for at, value in enumerate(values) if value is not None)])
        below, above = {"<", "≤", "under", "below", "up"}, {">", "≥", "+", "over", "above"}
        prefixes.add(" ".join(sorted(before - below - above - {"br", "to"})))
        shade = bool(above & set(parts)) - bool(below & set(parts))
        letter = re.search(r"\d([a-d])$", name)
        positions.append((numbers[0], shade, *numbers[1:], *([ord(letter[1])] if letter else [])))
    # "Red 1" and "Blue 2" are not on one scale.
    return positions if len(prefixes - {""}) <= 1 else [None] * len(names)


def _rung(name: str, rungs: dict[str, int]) -> Position | None:
    """A word of a ladder, perhaps shaded (`upper intermediate`, `very easy`) or between two (`easy-medium`)."""
    *shades, word = re.findall(r"[^\W\d]+", re.sub(r"\W*(\+|\bplus)$", "", name)) or [""]
    if word not in rungs:
        return None
    step, outwards = rungs[word], 1 if 2 * rungs[word] > max(rungs.values()) else -1
    shift = float(name.endswith(("+", "plus")))
    for shade in shades:
        if shade in _SHADES:
            shift += _SHADES[shade]
        elif shade in ("very", "extremely", "most", "absolute"):
            shift += outwards
        elif shade in ("fairly", "somewhat", "slightly", "quite"):
            shift -= outwards
        elif shade in rungs:
            return (step + rungs[shade]) / 2, 0
        else:
            return None
    return step, shift
