"""General English: the words that cannot carry a topic, and the rules that give each word one form."""

import re
from functools import lru_cache


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = word_set("of for to in on from with by")

STOP_WORDS = PREPOSITIONS | word_set(
    """a about above across after again against all almost along alongside already also although always am amid among
    amongst an and another any are aren't around as at be became because become becomes been before behind being below
    beneath beside besides between beyond both but can can't cannot could despite did didn't do does doesn't doing don't
    done down due during each eg either else enough especially et etc even ever every few further furthermore had has
    have having he hence her here hers herself him himself his how however i ie if including indeed inside instead into
    is isn't it its itself just least less let many may me might more moreover most much must my namely neither never
    nevertheless no nor not now off often once only onto or other others otherwise our ours out outside over own per
    perhaps quite rather regarding respectively same several shall she should since so some still such than that the
    their theirs them themselves then there thereby therefore these they this those though through throughout thus
    together too toward towards under unless unlike until up upon us using various versus very via vs was we were what
    when where whereas wherein whether which while whilst who whom whose why will within without won't would yet you
    your yours"""
)

_UNCHANGED = word_set(
    """aids alias always atlas bias canvas chaos cosmos diabetes does ethos herpes kmeans lens mars means measles news
    pancreas perhaps rabies series sometimes species themselves towards bayes stokes whereas besides"""
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in word_set(
        """children:child women:woman men:man feet:foot teeth:tooth mice:mouse geese:goose lives:life wives:wife
        knives:knife leaves:leaf halves:half calves:calf shelves:shelf wolves:wolf selves:self dwarves:dwarf
        indices:index matrices:matrix vertices:vertex vortices:vortex cortices:cortex appendices:appendix
        simplices:simplex helices:helix criteria:criterion phenomena:phenomenon automata:automaton ganglia:ganglion
        mitochondria:mitochondrion polyhedra:polyhedron spectra:spectrum bacteria:bacterium curricula:curriculum
        strata:stratum maxima:maximum minima:minimum optima:optimum equilibria:equilibrium continua:continuum
        momenta:momentum quanta:quantum media:medium atria:atrium corpora:corpus genera:genus schemata:schema
        nuclei:nucleus stimuli:stimulus radii:radius loci:locus foci:focus fungi:fungus tori:torus moduli:modulus
        calculi:calculus emboli:embolus thrombi:thrombus bacilli:bacillus syllabi:syllabus annuli:annulus axes:axis
        crises:crisis metastases:metastasis movies:movie cookies:cookie calories:calorie selfies:selfie caches:cache
        niches:niche headaches:headache avalanches:avalanche shoes:shoe toes:toe gases:gas menus:menu gpus:gpu cpus:cpu
        apis:api emojis:emoji taxis:taxi quizzes:quiz buses:bus"""
    )
)
_PLURAL_ENDINGS = re.compile(
    r"(?P<sis>(?:(?<=ly)|(?<=the)|(?<=gno)|(?<=cho)|(?<=steno)|(?<=thrombo))ses)$"
    r"|(?P<y>(?<=..)ies)$"
    r"|(?P<es>(?:(?<=ss)|(?<=sh)|(?<=ch)|(?<=x)|(?<=[^aofb]us)|(?<=ias)|(?<=lens)|(?<=tlas)|(?<=..o))es)$"
    r"|(?P<s>(?<![sui])s)$"
)
_SINGULAR_ENDINGS = {"sis": "sis", "y": "y", "es": "", "s": ""}

_BRITISH = {
    r"(?<=..[lnmrtgsdc])(?<!prec)(?<!exerc)(?<!conc)(?<!prom)(?<!prem)(?<!surpr)(?<!compr)(?<!erpr)(?<!ert)"
    r"is(?=(?:e|ed|er|ing|ation|ational|able|ability)$)": "iz",
    r"(?<=ly)s(?=(?:e|ed|er|ing)$)": "z",
    r"(?:(?<=col)|(?<=vi)|(?<=tum)|(?<=hb)|(?<=lab)|(?<=fav)|(?<=hum)|(?<=rum)|(?<=vap)|(?<=flav)|(?<=rb))our": "or",
    r"(?:(?<=cent)|(?<=met)|(?<=fib)|(?<=lit)|(?<=theat))re$": "er",
    r"(?<=cent)red$": "ered",
    r"(?:(?<=model)|(?<=label)|(?<=signal)|(?<=travel)|(?<=channel)|(?<=counsel)|(?<=tunnel))l(?=ed$|ing$|[eo]r$)": "",
    r"(?:(?<=catalog)|(?<=dialog)|(?<=analog))ue$": "",
    r"(?<=program)me$": "",
    r"(?:(?<=defen)|(?<=licen)|(?<=offen))ce$": "se",
    r"(?<=.)ae(?=mi|mo|ma|di|sth|ol|co|ca)|^ae(?=ti)|^oe(?=s|d)|(?<=rrh)oe|(?<=pn)oe|(?<=^f)oe(?=t)": "e",
    r"(?<=dis)c$": "k",
    r"(?<=^gr)ey": "ay",
    r"(?<=^ag)eing": "ing",
    r"(?<=^art)efact": "ifact",
    r"(?<=judg)ement": "ment",
    r"(?<=sul)ph": "f",
}
_SPELLING_RULES = [(re.compile(pattern), american) for pattern, american in _BRITISH.items()]
_MAY_BE_BRITISH = re.compile(
    r"is[ei]|isa|ys[ei]|our|[tb]red?$|[ea]ll[eio]|gue$|mme$|nce$|ae|oe|isc$|grey|agei|artef|dgem|ulph"
)
MAY_CHANGE = "|".join([r"[^a-z0-9]|s$|ae$", _MAY_BE_BRITISH.pattern, f"^(?:{'|'.join(sorted(_IRREGULAR))})$"])
"""A lower-case word that does not match this is its own normal form."""


def singular(word: str) -> str:
    """Fold the plural of a lower-case word. Short words are left alone: "gps" is not several of "gp"."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or word in _UNCHANGED or word in STOP_WORDS:
        return word
    if word[-1] != "s":
        return word[:-1] if word.endswith("ae") else word
    ending = _PLURAL_ENDINGS.search(word, len(word) - 3)
    return word[: ending.start()] + _SINGULAR_ENDINGS[str(ending.lastgroup)] if ending else word


def american(word: str) -> str:
    if _MAY_BE_BRITISH.search(word):
        for pattern, replacement in _SPELLING_RULES:
            word = pattern.sub(replacement, word)
    return word


_INFLECTION = re.compile(r"(?<=...)(?:ing|ed|e)$")
_DERIVATION = re.compile(
    r"(?<=if)(?:ication|ier|y|ying|ied)$|(?<=...)(?:at)?(?:ionality|ional|ion|ive|ing|ed|[eo]r|ical|ic|u?al|ment|[ey])$"
)
_DOUBLED = re.compile(r"(?<=([^aeiou]))\1$")


@lru_cache(maxsize=1 << 16)
def uninflected(word: str) -> str:
    """Equal for "tune", "tuned" and "tuning"."""
    return _DOUBLED.sub("", _INFLECTION.sub("", word))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Equal for "detector" and "detection" too. Too eager to merge words by itself: it only proposes."""
    return _DOUBLED.sub("", _DERIVATION.sub("", word.replace("eering", "eer")))
