from .corpus.model import Corpus as Corpus
from .errors import InputError as InputError
