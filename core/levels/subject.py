"""From a view to a study, in the same way for the dashboard, the report and the command line."""

from dataclasses import dataclass
from pathlib import Path

from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.workspace import Workspace
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.corrections import Corrections
from textstrata.core.levels.pipeline import Leveller
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.levels.study import LevelStudy, study_levels
from textstrata.core.levels.transfer import Transfer
from textstrata.core.progress import Progress, silent
from textstrata.core.view import View


@dataclass(frozen=True, eq=False)
class Subject:
    """An analysed corpus, alone or joined to a reference. No slider and none of its own labels changes it."""

    leveller: Leveller
    transfer: Transfer | None = None
    reference_order: tuple[str, ...] = ()

    @classmethod
    def open(
        cls, corpus: Corpus, view: View, workspace: Workspace, *, cache: Path | None = None, progress: Progress = silent
    ) -> "Subject":
        """Analyse as the view's `language` says, joined to the workspace's corpus that its `against` names."""
        language, against = view.get("language") or None, view.get("against")
        if not against:
            return cls(Leveller(analyse(corpus, language=language, cache=cache, progress=progress)))
        reference = workspace.open(against, progress)
        corrections = Corrections.from_stored(workspace.load(against, "labels"))
        transfer = Transfer.join(corpus, reference, corrections.levels_of(reference))
        # Not kept on disk: a sample's cache is common to all visitors, and the reference may be private.
        analysis = analyse(transfer.joined, language=language, progress=progress)
        return cls(Leveller(analysis), transfer, corrections.order)

    def study(self, view: View, corrections: Corrections) -> LevelStudy:
        settings = view.settings(LevelSettings)
        if self.transfer:
            return self.transfer.study(self.leveller, settings, corrections=corrections, hint=self.reference_order)
        return study_levels(self.leveller, settings, corrections=corrections, share=view.value("share") / 100)
