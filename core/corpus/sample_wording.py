"""The wording of the synthetic papers.

A stop word or a punctuation mark stands between any two slots or content words, so that the only phrases to be mined
are the outline's topics. No topic is the subject of a verb, since it may be singular or plural.
"""


def _options(text: str) -> list[str]:
    return [option.strip() for option in text.replace("\n", "|").split("|") if option.strip()]


_COMPUTING = {
    "aspect": "cost|scalability|robustness|efficiency|complexity|reliability|stability|design|behavior|limits",
    "evidence": "benchmarks|experiments|simulations|measurements|prototypes|proofs",
    "units": "benchmarks|configurations|trials|tasks",
    "factor": "scale|noise|tuning|hardware|precision|parallelism",
}
FIELD_WORDS = {
    field: {slot: _options(words) for slot, words in slots.items()}
    for field, slots in {
        "machine learning": _COMPUTING | {"units": "datasets|tasks|benchmarks|runs"},
        "computer systems": _COMPUTING | {"units": "workloads|machines|traces|deployments"},
        "space science": {
            "aspect": "physics|signatures|properties|variability|theory|statistics|energetics|interpretation",
            "evidence": "observations|simulations|surveys|spectra|archives|calculations",
            "units": "targets|sources|exposures|epochs",
            "factor": "temperature|distance|calibration|geometry|density|resolution",
        },
        "environmental science": {
            "aspect": "impacts|drivers|extent|history|geography|consequences|seasonality|patterns",
            "evidence": "fieldwork|satellites|transects|inventories|experiments|records",
            "units": "sites|regions|stations|plots",
            "factor": "latitude|season|temperature|disturbance|rainfall|location",
        },
        "clinical medicine": {
            "aspect": "outcomes|costs|epidemiology|risks|assessment|implications|predictors|relevance",
            "evidence": "trials|registries|cohorts|interviews|audits|clinics",
            "units": "patients|hospitals|participants|practices",
            "factor": "age|sex|income|comorbidity|adherence|severity",
        },
    }.items()
}

COMMON_WORDS = {
    "study": _options("study|review|comparison|reappraisal|survey|analysis|account|overview|examination|critique"),
    "examine": _options("examine|revisit|investigate|characterize|quantify|explore|assess|describe|analyze|map"),
    "find": _options("find|show|observe|conclude|argue|confirm|report"),
    "unclear": _options("unclear|disputed|uncertain|elusive|neglected|unsettled|puzzling"),
    "lessons": _options("lessons|insights|evidence|clues|perspectives|results"),
    "questions": _options("questions|challenges|pitfalls|advances|trends|surprises|gaps|controversies"),
    "degree": _options("larger|smaller|weaker|stronger|steadier|subtler"),
}

# Indexed by the number of topics in the title, less one. {a} is the subject, and {b} and {c} go with it.
TITLES = [
    _options("""
        on the {aspect} of {a} | {a}: {a_study} | {questions} in {a} | what do we know about {a}?
        {a}: {lessons} from {evidence} | the {aspect} of {a}, revisited | {a} and the role of {factor}
        {a_study} of {a} across {units} | {a}: {questions} and {lessons} | {a} after a decade of {evidence}
    """),
    _options("""
        {a} in {b} | {a} and {b}: {a_study} | {b}: the case of {a} | the role of {a} in {b}
        on the {aspect} of {a} in {b} | from {a} to {b} | {lessons} on {b} from {a} | {a} as a window on {b}
        {questions} in {b}: {a} | what can we learn about {b} from {a}? | {a} and the {aspect} of {b}
        {b} through the lens of {a} | {a_study} of {a}, with {lessons} for {b} | {a} and {b}: {lessons} from {evidence}
    """),
    _options("""
        {a} and {b} in {c} | {c}: {a_study} of {a} and {b} | {a}, {b} and the {aspect} of {c}
        from {a} to {b}: {questions} in {c} | {a} in {b}: {lessons} for {c} | on {a}, {b} and {c}
        the {aspect} of {a} and {b}, with {lessons} for {c} | {questions} in {c}: {a} and {b}
    """),
]

OPENINGS = _options("""
    We {examine} the {aspect} of {a}. | Little is known about the {aspect} of {a}.
    The role of {factor} in {a} is still {unclear}. | This is {a_study} of {a}, based on {evidence}.
    Interest in {a} has grown, but {questions} are many. | Here we {examine} the case of {a} through {evidence}.
    How much of what is said about {a} is borne out by {evidence}? | Much about {a} is {unclear}.
""")
CONTEXTS = _options("""
    The work is part of an effort to make sense of {a}. | The question is a central one in {a}.
    It has a bearing on the {aspect} of {a}. | We build on what is known about {a}.
    We also {examine} the implications for {a}. | The motivation is from {a}, where the matter is {unclear}.
    There are {lessons} here for {a}. | We set this against the literature on {a}.
""")
ASIDES = _options("""
    We also {examine} the link with {a}. | A comparison with {a} is included. | We draw on {lessons} from {a}.
    The same {questions} are seen in {a}. | The picture is similar for {a}. | We then turn to {a}.
    Some of the effect can be traced to {a}. | Our results also have something to say about {a}.
""")
FINDINGS = _options("""
    Across {number} {units}, we {find} that the effect of {factor} is {degree} than was thought.
    In {percent}% of the {units}, the outcome is explained by {factor}.
    We {find} that differences between {units} are {degree} once we allow for {factor}.
    Data from {number} {units} are consistent with an effect of about {percent}%.
    The dependence on {factor} is {degree} than expected, though the cause is {unclear}.
    Of {number} {units}, only a few are at odds with the theory.
    Estimates from {evidence} are within {percent}% of ours.
""")
