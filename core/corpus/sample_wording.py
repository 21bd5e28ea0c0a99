"""The wording of the synthetic papers.

A stop word or a punctuation mark stands between any two slots or content words, so that the phrases to be mined are the
outline's topics. Titles also avoid a lone preposition there, since the published method would mine "role of noise".
No topic is the subject of a verb, since it may be singular or plural.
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
    "lessons": _options("lessons|insights|clues|findings|results"),
    "questions": _options("questions|challenges|pitfalls|advances|trends|surprises|gaps|controversies"),
    "degree": _options("larger|smaller|weaker|stronger|steadier|subtler"),
}

# Indexed by the number of topics in the title, less one. {a} is the subject, and the last topic is the broadest.
TITLES = [
    _options("""
        {a}: {a_study} | what do we know about {a}? | {a}: {questions} and {lessons} | {a}, revisited
        {a}: {aspect} and {questions} | {a}: {a_study} across {units} | {a} as seen through {evidence}
        another look at {a} | {a}: what the {evidence} can tell us | {a}: how much is down to {factor}?
        {lessons} about {a} | {a}: where do we stand? | {a}: {a_study} of the {aspect}
    """),
    _options("""
        {a} within {b} | {a} and {b}: {a_study} | {b}, including {a} | {a} and {b}, revisited
        {b}: {lessons} about {a} | {b} as seen through {a} | {a} and {b}: {lessons} and {questions}
        {a} as a way into {b} | {b}: what about {a}? | {a} and {b}: where next?
        {b}, {a} and {factor} | {a} and {b}: what the {evidence} can tell us | {a} within {b}: {a_study}
        {b}: another look at {a} | {a} and {b} across {units}
    """),
    _options("""
        {a} and {b} within {c} | {c}: {a}, {b} and beyond | {a}, {b} and {c}: {a_study} | on {a}, {b} and {c}
        {c} as seen through {a} and {b} | {c} through {a} and {b} | {c}: {lessons} about {a} and {b}
        {a} and {b} within {c}: {questions} and {lessons}
    """),
]

OPENINGS = _options("""
    We {examine} the {aspect} of {a}. | Little is known about the {aspect} of {a}.
    The role of {factor} in {a} is still {unclear}. | This is {a_study} of {a}, based on {evidence}.
    Interest in {a} has grown, and so have the {questions}. | Here we {examine} the case of {a} through {evidence}.
    How much of what is said about {a} is borne out by {evidence}? | Much about {a} is {unclear}.
""")
# {a} is an ancestor of the subject, {b}.
CONTEXTS = _options("""
    The work is part of an effort to make sense of {a}. | The question is at the heart of {a}.
    It has a bearing on the {aspect} of {a}. | We build on what is known about {a}.
    We also {examine} the implications for {a}. | Few topics in {a} are as {unclear}.
    Progress in {a} is tied to topics such as {b}. | We set this against the literature on {a}.
    Within {a}, the matter has been {unclear} for years. | Work on {a}, especially on {b}, is on the rise.
""")
ASIDES = _options("""
    We also {examine} the link with {a}. | A comparison with {a} is included. | We draw on {lessons} from {a}.
    The same {questions} are seen with {a}. | The picture is similar for {a}. | We then turn to {a}.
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
# {a} is the subject or one of the ancestors already named.
CLOSINGS = _options("""
    We end with {questions} for the study of {a}. | More {evidence} will be needed to settle the debate on {a}.
    Accounts of {a} should therefore allow for {factor}. | The results are at odds with what is assumed about {a}.
    This may change how we think about {a}. | Our data on {a} are available to others.
""")
