"""One parent against eight at equal samples: python benches/critics.py mdp | cartpole"""

import sys

import gymnasium
import numpy as np
import polars as pl
from claec_tsp import acd
from common import ROOT, show, timed

sys.path.append(str(ROOT / "tests"))
from decision_problems import maze, mean_return, random_mdp, share_closed

SEEDS = range(20)


def finite() -> None:
    rows = []
    for name, samples in (
        ("random", 10_000),
        ("random", 600_000),
        ("maze", 50_000),
        ("maze", 600_000),
    ):
        for actors, seed in ((actors, seed) for actors in (1, 8) for seed in SEEDS):
            mdp = maze() if name == "maze" else random_mdp(seed)
            trained, seconds = timed(lambda: acd.train(mdp, actors, samples=samples, seed=seed))  # noqa: B023
            rows.append(
                {
                    "problem": name,
                    "samples": samples,
                    "actors": actors,
                    "closed": share_closed(mdp, trained.policy),
                    "seconds": seconds,
                }
            )
    closed = pl.col("closed")
    show(
        pl.DataFrame(rows)
        .group_by("problem", "samples", "actors", maintain_order=True)
        .agg(mean=closed.mean(), worst=closed.min(), seconds=pl.col("seconds").mean()),
        4,
    )


def cartpole() -> None:
    rows = []
    for actors, seed in ((actors, seed) for actors in (1, 8) for seed in SEEDS):
        trained, seconds = timed(lambda: acd.train("CartPole-v1", actors, seed=seed))  # noqa: B023
        score = mean_return(gymnasium.make("CartPole-v1"), trained.policy, 100)
        rows.append(
            {
                "actors": actors,
                "score": score,
                "samples": np.max(trained.history["samples"].to_numpy()),
                "seconds": seconds,
            }
        )
    show(
        pl.DataFrame(rows)
        .group_by("actors", maintain_order=True)
        .agg(
            solved=(pl.col("score") >= 475).sum(),
            mean_return=pl.col("score").mean(),
            median_samples=pl.col("samples").median(),
            slowest=pl.col("seconds").max(),
        ),
        1,
    )


if __name__ == "__main__":
    {"mdp": finite, "cartpole": cartpole}[sys.argv[1]]()
