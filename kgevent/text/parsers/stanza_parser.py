"""Stanza's English tagger and parser, on kgevent's tokens."""

import os

from kgevent.errors import KgeventError, import_extra
from kgevent.text.parsers.universal import Annotation, annotate
from kgevent.text.tokens.tree import Token

PROCESSORS = "tokenize,pos,lemma,depparse"


class StanzaParser:
    """Uses the models in Stanza's own folder ($STANZA_RESOURCES_DIR), and downloads those that are missing."""

    def __init__(self) -> None:
        stanza = import_extra("stanza", "stanza")
        folder = os.environ.get("STANZA_RESOURCES_DIR", stanza.resources.common.DEFAULT_MODEL_DIR)
        try:
            self._pipeline = stanza.Pipeline(
                "en",
                dir=folder,
                use_gpu=False,  # each worker would take a share of the card
                processors=PROCESSORS,
                tokenize_pretokenized=True,
                download_method=stanza.DownloadMethod.REUSE_RESOURCES,
                logging_level="ERROR",
            )
        except (OSError, ValueError) as error:
            raise KgeventError(
                f"Could not load Stanza's English models from {folder} ({type(error).__name__}). Run "
                "stanza.download('en') on a machine with internet access, copy its folder, and set "
                "STANZA_RESOURCES_DIR to the copy; or use --parser spacy."
            ) from error

    def parse(self, sentences: list[list[Token]]) -> None:
        document = self._pipeline([[token.repaired for token in tokens] for tokens in sentences])
        for tokens, parsed in zip(sentences, document.sentences, strict=True):
            annotate(
                tokens,
                [Annotation(w.upos or "", w.xpos or "", w.feats or "", w.head, w.deprel or "") for w in parsed.words],
            )
