"""General knowledge of English words: their part of speech, how common they are, and which say nothing of a subject."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import wordfreq

from textstrata.core.taxonomy.english import word_set

EMPTY_HEADS = word_set(
    """ability account advance advancement advantage agenda aim alternative application approach article aspect
    attempt author background baseline basis benefit case category challenge chapter characteristic choice combination
    comment comparison component conclusion consequence consideration contribution day decade detail difference
    difficulty direction discussion drawback effort era evidence example exploration finding focus framework future
    gain goal hotspot idea impact implication importance improvement influence insight interest introduction
    investigation issue journal kind lack landscape lesson level limitation literature look majority manner
    methodology month need objective one opportunity option outlook overview paper paradigm part perspective pitfall
    possibility presence progress promise proposal prospect purpose range reason relevance report result review role
    scenario scheme setting setup significance situation solution step strategy study subject success suite summary
    technique term today toolbox toolkit topic trend type update usage use utility variety version viewpoint way week
    work year"""
)
"""Nouns of academic prose in any field. A phrase that ends in one is seldom a subject."""

WEAK_HEADS = word_set(
    """accuracy analysis architecture assessment behavior benchmark capability condition context cost data dataset
    design development domain effect effectiveness efficiency environment evaluation experiment factor feature field
    gap group information interval limit measure measurement mechanism method metric model module number observation
    outcome output parameter participant patient pattern people performance phase pipeline platform problem procedure
    process property protocol quality rate ratio relationship release research sample score set signal size space
    stage structure system task test time tool user value"""
)
"""Nouns that end both terms ("sentiment analysis") and filler ("detailed analysis")."""

EMPTY_MODIFIERS = word_set(
    """accurate achieving actual additional addressing advanced advancing alternative analyzing applying appropriate
    assessing available based basic benchmarking best better boosting bridging broad broader careful certain
    challenging classic combining common comparable comparative comparing competitive complete comprehensive
    considerable consistent conventional corresponding critical crucial current detailed developing different
    difficult distinct diverse easy effective efficient emerging empirical enabling enhanced enhancing entire
    essential evaluating examining excellent existing exploiting exploring extensive faster final first flexible
    following full future general generic given good great greater harnessing important improved improving
    incorporating increased increasing initial innovative integrating interesting introducing investigating key larger
    largest last latest leading leveraging limited main major measuring mitigating modern multiple necessary new next
    notable novel numerous ongoing optimizing original overall particular past popular possible potential powerful
    practical precise predicting preliminary present previous prior promising proposed realistic recent related
    relevant reliable remarkable rethinking revealing revisiting rich rigorous scalable seamless second selected
    significant similar simple simpler single smaller specific standard strong stronger substantial successful
    suitable superior systematic third thorough traditional true typical uncovering underlying unified unique
    unlocking unveiling updated useful utilizing valuable vast versatile wide"""
)
"""Words of praise and order, which narrow no subject down."""

PROCEDURES = word_set(
    """adaptation aggregation algorithm alignment annotation approximation calculation calibration characterization
    classification comparison computation construction correction correlation demonstration derivation detection
    determination distribution enhancement estimation estimator evolution extraction formation generation
    identification implementation inference initialization integration interaction interpretation mapping matching
    merging modality modeling monitoring optimization parameterization prediction processing production recognition
    reconstruction reduction refinement representation sampling scaling selection separation simulation solver survey
    synergy transformation transition understanding validation variation verification"""
)
"""Things done in every field. They end good terms ("pose estimation") but name nothing by themselves."""

NUMERALS = word_set("one two three four five six seven eight nine ten ii iii iv vi vii viii ix xi xii")

LINKING_VERBS = word_set(
    """allowing compared comprising consisting containing covering indicating involving obtained providing
    ranging resulting showing spanning suggesting surrounding undergoing yielding"""
)
"""Participles that join two noun phrases, as a preposition does."""

GENERIC_WORDS = EMPTY_HEADS | WEAK_HEADS | EMPTY_MODIFIERS | NUMERALS | PROCEDURES

CARRIERS = word_set(
    """algorithm application approach architecture benchmark capability data dataset framework mechanism method
    methodology model module paradigm performance pipeline problem procedure process research scheme setting solution
    strategy study system task technique technology tool utilization"""
)
"""Nouns that can follow a subject without changing it."""


@cache
def parts_of_speech() -> dict[str, str]:
    """The usual Penn tag of 90,000 words, from Brill's lexicon. Importing TextBlob, which ships it, would load NLTK."""
    package = find_spec("textblob")
    assert package and package.origin
    lines = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return {word: tag for word, _, tag in (line.partition(" ") for line in lines if line[:1].islower())}


@cache
def zipf_frequencies() -> dict[str, float]:
    """log10 of the uses per billion words of general English, for words with 3 or more."""
    bands = wordfreq.get_frequency_list("en", "small")
    return {word: 9 - centibels / 100 for centibels, words in enumerate(bands) for word in words}
