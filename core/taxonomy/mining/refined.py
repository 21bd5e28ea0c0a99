"""The refined topics: clean phrases and distinctive words, one to a concept, naturally spelled."""

import numpy as np

from textstrata.core.taxonomy.mining.acronyms import learn_acronyms
from textstrata.core.taxonomy.mining.cleaning import Evidence, are_topics, plausible
from textstrata.core.taxonomy.mining.counting import positions
from textstrata.core.taxonomy.mining.grammar import refined_grammar, word_facts
from textstrata.core.taxonomy.mining.matching import Mine
from textstrata.core.taxonomy.mining.spellings import best_spellings, natural_weights
from textstrata.core.taxonomy.mining.survey import survey
from textstrata.core.taxonomy.mining.variants import concepts, fragments, inflections, paddings, undefined_acronyms
from textstrata.core.taxonomy.topics import TopicSet

TITLES_THAT_SUFFICE = 12_000
"""With fewer, many subjects are in no title at all, so abstracts are mined too."""
ACRONYM_PREFERENCE = 1 / 15
"""An acronym is the label only where it is used this much more than its long form, as "BERT" is."""
PLURAL_PREFERENCE = 1 / 10
VARIANT_PREFERENCE = 1e-6


def _least_support(documents: int, from_abstracts: bool) -> int:
    """How many titles, or whole documents, must hold a phrase for it to be looked at."""
    if documents < 150:
        return 1
    if from_abstracts:
        return 2 if documents < 1000 else 3
    return max(2, round(3 * (documents / 150_000) ** 0.25))


def refined_topics(mine: Mine, documents: int, titles: int, abstracts: int) -> TopicSet:
    """The counts say how many documents there are, and how many of them have a title and an abstract."""
    lexicon = mine.lexicon
    acronyms, facts = learn_acronyms(mine), word_facts(lexicon)
    mine, grammar = acronyms.mine, refined_grammar(lexicon, facts, acronyms, 2 * abstracts > documents)
    few_titles = titles < TITLES_THAT_SUFFICE
    candidates = mine.frequent(grammar, _least_support(documents, few_titles and abstracts > 0), abstracts=few_titles)
    shares = titles / max(documents, 1), abstracts / max(documents, 1)
    evidence = Evidence(survey(mine, grammar, candidates), acronyms.times_defined(candidates), documents, *shares)

    likely = plausible(evidence, positions(candidates, lexicon.letter_keys[0][facts.zipf > 3]) >= 0)
    synonyms = positions(acronyms.synonyms.ravel(), candidates).reshape(-1, 2)
    synonyms = synonyms[synonyms.min(axis=1) >= 0]
    wanted = likely | (positions(candidates, inflections(candidates[likely])) >= 0)
    wanted[synonyms[likely[synonyms[:, 0]], 1]] = True
    synonyms = (np.cumsum(wanted) - 1)[synonyms[wanted[synonyms].all(axis=1)]]
    keys, evidence = candidates[wanted], evidence.take(wanted)

    found = mine.find(grammar, keys)
    spellings = found.spellings
    shortened = spellings.total(acronyms.expanded[spellings.surfaces])
    natural = natural_weights(spellings, lexicon) * np.where(
        (facts.plural | facts.possessive)[spellings.heads], PLURAL_PREFERENCE, 1
    )
    labels = best_spellings(spellings, natural * 1e-6**shortened)
    kept = likely[wanted] & are_topics(labels, spellings, evidence, lexicon, facts)
    starts_a_name = acronyms.times_defined(keys, 2) + acronyms.times_defined(keys, 3) > 0.5 * evidence.usage.documents
    kept &= ~(fragments(spellings, grammar, keys) | starts_a_name) | evidence.established
    kept &= ~paddings(labels, kept, lexicon, grammar, keys)
    wording, frequency = acronyms.wordings(labels), evidence.usage.documents
    if evidence.abstracted < 0.5:
        synonyms = np.concatenate([synonyms, undefined_acronyms(labels, wording, kept, frequency, lexicon)])
    concept = concepts(found, wording, kept, synonyms, frequency)

    cryptic = (shortened == spellings.tokens.lengths) & (spellings.total(lexicon.capitals[spellings.surfaces]) < 4)
    preference = ACRONYM_PREFERENCE ** (shortened + cryptic)
    preference /= 1 + 100 * spellings.total(lexicon.eccentric[spellings.surfaces])
    preference *= np.where(concept[spellings.phrase] == spellings.phrase, 1, VARIANT_PREFERENCE)
    return mine.topic_set(found, concept, natural, preference)
