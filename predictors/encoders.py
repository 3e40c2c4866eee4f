"""An encoder that saw no text after a predictor's training period."""

from dataclasses import asdict, replace
from hashlib import blake2b

from kgevent.console import log
from kgevent.embedding.encoder import Encoder, load_encoder
from kgevent.embedding.settings import METHODS, EmbedSettings
from kgevent.embedding.stage import fit_encoder, stored_encoder
from kgevent.errors import KgeventError, check_choice
from kgevent.predictors.inputs import TEXT_METHODS
from kgevent.predictors.models import network_class
from kgevent.predictors.settings import TrainSettings
from kgevent.store import files
from kgevent.store.run import Run, stamp
from kgevent.times import published_by

_UNLINKED = ("ntn", "words")


def check_method(run: Run, settings: TrainSettings) -> None:
    name = str(settings.method)
    check_choice("--method", name, list(dict.fromkeys([*METHODS, *TEXT_METHODS, *run.names("vectors")])))
    if name == "sentences" and network_class(settings.model).READS_SENTENCES:
        raise KgeventError(f"{settings.model} reads single words, which `sentences` can't give. Use --method words.")


def encoder_until(run: Run, settings: TrainSettings, until: str) -> Encoder | None:
    """The run's vectors of that name if they saw nothing later, else the like of them fitted on earlier text.

    None for `sentences`, which is pretrained. The caller holds the run's lock.
    """
    if settings.method == "sentences":
        return None
    name = "words" if settings.method == "text" else str(settings.method)
    if name in run.names("vectors"):
        stored = stored_encoder(run, name)
        if stored.until is not None and stored.until <= until:
            return stored
        log.info(f"The vectors {name} saw text after {until}, so this model gets its own.")
        wanted = replace(stored.settings, until=until, device=settings.device)
    else:
        wanted = EmbedSettings(name, until=until, seed=settings.seed, device=settings.device)
    described = {key: str(value) for key, value in asdict(wanted.resolved()).items() if key != "device"}
    inputs = run.event_files if wanted.method in _UNLINKED else run.link_files
    folder = run.path / "cache" / "encoders" / stamp(described, inputs.stamp, _news_fingerprint(run, until))
    if not folder.exists():
        log.info(f"Fitting {wanted.method} on the news up to {until}.")
        with files.atomic(folder) as partial:
            fit_encoder(run, wanted).save(partial)
    return load_encoder(folder)


def _news_fingerprint(run: Run, until: str) -> str:
    fingerprint = blake2b(digest_size=16)
    for shard in run.shards:
        for table in (
            run.shard_documents(shard, ["id", "published"]),
            run.shard_events(shard, ["id", "published"], links=False),
        ):
            fingerprint.update(
                "".join(table["id"].filter(published_by(table["published"], until)).to_pylist()).encode()
            )
    return fingerprint.hexdigest()
