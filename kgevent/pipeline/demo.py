"""The whole flow on generated news."""

from pathlib import Path

from kgevent.console import log
from kgevent.errors import KgeventError
from kgevent.pipeline.ask import events, study
from kgevent.pipeline.backtest import backtest
from kgevent.pipeline.embed import embed
from kgevent.pipeline.extract import extract_news
from kgevent.pipeline.link import link
from kgevent.pipeline.report import report
from kgevent.pipeline.similar import similar
from kgevent.pipeline.train import train
from kgevent.predictors.explain.explanation import Explanation
from kgevent.predictors.planted import write_planted
from kgevent.store.run import Run

NOTE = (
    "This is generated news about fictional companies, and its signal is planted: certain headlines move the next "
    "day's price nine times out of ten. On real markets, expect scores near chance."
)
QUERY = "faulty products"
MODEL, TRAIN_UNTIL, VALID_UNTIL = "cnn", "2022-05-31", "2022-08-31"


def demo(run: str | Path = "kgevent-demo", *, seed: int = 0, device: str = "auto") -> Explanation:
    """Extract, link, study, embed, search, train, backtest and report on generated news about fictional companies.

    Args:
        run: The run folder. Its `sample` folder keeps the generated files, as examples of the input.
        seed: The same seed gives the same result on one machine.
        device: "auto", "cpu" or "cuda".

    Returns:
        The explanation of the model's boldest score.

    >>> print(kgevent.demo().describe())
    """
    with Run.create(run).lock() as opened:
        if opened.shards and opened.manifest.get("note") != NOTE:
            raise KgeventError(f"{run} holds other news, which the demo's must not join. Give --run a new folder.")
        opened.record(note=NOTE)
        log.info(NOTE)
        sample = write_planted(Path(run, "sample"))
        _step(f"extract {sample.news}")
        extract_news(sample.news, run)
        _step(f"link --kb {sample.companies}")
        link(run, sample.companies)
        _step("events --type acquisition")
        deals = events(run, type="acquisition")
        log.info(deals[["date", "ticker", "role", "amounts", "headline"]].tail(4).to_string(index=False))
        _step(f"study --prices {sample.prices} --type surprise,guidance,contract,recall")
        log.info(study(run, sample.prices, type="surprise,guidance,contract,recall"))
        _step(f"embed --method ntn --until {TRAIN_UNTIL}")
        embed(run, "ntn", until=TRAIN_UNTIL, seed=seed, device=device)
        _step(f'similar "{QUERY}" --top 3')
        log.info("\n".join(map(str, similar(QUERY, run, "ntn", top=3))))
        _step(f"train --model {MODEL} --prices {sample.prices} --train-until {TRAIN_UNTIL} --valid-until {VALID_UNTIL}")
        predictor = train(
            run, MODEL, sample.prices, train_until=TRAIN_UNTIL, valid_until=VALID_UNTIL, seed=seed, device=device
        )
        _step(f"backtest --model {MODEL}")
        log.info(backtest(run, MODEL, seed=seed))
        _step("report")
        report(run)
        boldest = predictor.scores.loc[predictor.scores["score"].abs().idxmax()]
        _step(f"explain --model {MODEL} --ticker {boldest['ticker']} --date {boldest['date']:%Y-%m-%d}")
        return predictor.explain(boldest["ticker"], boldest["date"])


def _step(command: str) -> None:
    log.info(f"\n$ kgevent {command}")
