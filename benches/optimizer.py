"""CLA-EC beside NumPy, pymoo and SciPy: python benches/optimizer.py speed | pbo | reals"""

from __future__ import annotations

import json
import sys
from typing import Any

import numpy as np
import polars as pl
from claec_tsp import optimize
from common import COMMAND, process, show, timed

BUDGET = 30_000


def numpy_generations(cells: int, bits: int, generations: int) -> None:
    """The paper's algorithm on OneMax, vectorised, in single precision and in place."""
    rng = np.random.default_rng(0)
    chances, draws = np.full((cells, bits), 0.5, np.float32), np.empty((cells, bits), np.float32)
    kept, values = np.zeros((cells, bits), bool), np.zeros(cells, int)
    near = (np.arange(cells)[:, None] + [0, -1, 1]) % cells
    for _ in range(generations):
        sample = rng.random(out=draws, dtype=np.float32) < chances
        ones = np.bitwise_count(np.packbits(sample, axis=1)).sum(axis=1, dtype=int)
        better = ones > values
        kept[better], values[better] = sample[better], ones[better]
        chosen = np.take_along_axis(near, np.argsort(-values[near], axis=1, kind="stable"), axis=1)
        first, second = kept[chosen[:, 0]], kept[chosen[:, 1]]
        chances *= np.float32(0.99)
        chances += np.multiply(
            (first & second) | (kept & (first | second)), np.float32(0.01), out=draws
        )


def speed() -> None:
    """Billions of automaton steps a second, with 64 cells of 16,384 bits."""
    rates = {"NumPy": 300 / timed(lambda: numpy_generations(64, 16_384, 300))[1]}
    for threads in (1, 2):
        line = (
            "optimize",
            "onemax",
            "--bits",
            16_384,
            "--cells",
            64,
            "--generations",
            30_000,
            "--threads",
            threads,
            "--json",
        )
        run = json.loads(process(COMMAND, *line)[0])
        rates[f"command, {threads} thread(s)"] = run["generations"] / run["seconds"]
    show(
        [
            {"version": name, "steps": rate * 64 * 16_384 / 1e9, "ratio": rate / rates["NumPy"]}
            for name, rate in rates.items()
        ],
        2,
    )


def pymoo_ga(f: Any, bits: int, seed: int) -> float:
    """The GA of pymoo's guide to binary problems, with its default population of 100."""
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.pntx import TwoPointCrossover
    from pymoo.operators.mutation.bitflip import BitflipMutation
    from pymoo.operators.sampling.rnd import BinaryRandomSampling
    from pymoo.optimize import minimize

    class Wrapped(Problem):
        def _evaluate(self, x: Any, out: Any, *_: Any, **__: Any) -> None:
            out["F"] = -np.asarray(f(x.astype(int)), dtype=float)

    algorithm = GA(
        sampling=BinaryRandomSampling(),
        crossover=TwoPointCrossover(),
        mutation=BitflipMutation(),
        eliminate_duplicates=True,
    )
    problem = Wrapped(n_var=bits, n_obj=1, xl=0, xu=1, vtype=bool)
    return -float(minimize(problem, algorithm, ("n_eval", BUDGET), seed=seed).F[0])


def pbo_function(number: int) -> Any:
    """One of IOHexperimenter's functions at 100 bits, vectorised; higher is better."""
    import ioh

    problem = ioh.get_problem(number, 1, 100, ioh.ProblemClass.PBO)
    return lambda rows: problem(rows.tolist())


def pbo(seeds: int = 2) -> None:
    """The mean best value on each PBO function, and the time that each optimizer adds."""
    rows = []
    for number in range(1, 26):
        f = pbo_function(number)
        ours = np.mean(
            [
                optimize.maximize_bits(f, 100, BUDGET, vectorized=True, seed=seed).fun
                for seed in range(seeds)
            ]
        )
        rows.append(
            {
                "function": number,
                "CLA-EC": ours,
                "pymoo": np.mean([pymoo_ga(f, 100, seed) for seed in range(seeds)]),
            }
        )
    table = pl.DataFrame(rows)
    show(table)
    difference = pl.col("CLA-EC") - pl.col("pymoo")
    show(
        table.select(
            wins=(difference > 1e-9).sum(),
            ties=(difference.abs() <= 1e-9).sum(),
            losses=(difference < -1e-9).sum(),
        )
    )

    def trivial(rows: Any) -> Any:
        return rows[:, :8].sum(axis=1)

    calls = {
        "CLA-EC": lambda: optimize.maximize_bits(trivial, 100, BUDGET, vectorized=True),
        "pymoo": lambda: pymoo_ga(trivial, 100, 0),
    }
    show(
        [
            {"optimizer": name, "µs an evaluation": 1e6 * timed(call)[1] / BUDGET}
            for name, call in calls.items()
        ],
        2,
    )


def reals(seeds: int = 7) -> None:
    """The median value on shifted functions of 10 variables, against differential evolution."""
    from scipy.optimize import differential_evolution

    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(10, 10)))[0]
    functions = {
        "sphere": lambda z: (z**2).sum(axis=1),
        "Rastrigin": lambda z: (z**2 + 10 - 10 * np.cos(2 * np.pi * z)).sum(axis=1),
        "steps": lambda z: np.floor(np.abs(4 * z)).sum(axis=1),
        "Rosenbrock": lambda z: (
            100 * (z[:, 1:] + 1 - (z[:, :-1] + 1) ** 2) ** 2 + z[:, :-1] ** 2
        ).sum(axis=1),
        "rotated ellipsoid": lambda z: ((z @ turn) ** 2 * np.logspace(0, 4, 10)).sum(axis=1),
    }

    def compare(name: str, seed: int) -> dict[str, Any]:
        shift, bounds = np.random.default_rng(seed).uniform(-3, 3, 10), [(-5, 5)] * 10
        ours = optimize.minimize(
            lambda x: functions[name](x - shift), bounds, BUDGET, vectorized=True, seed=seed
        )
        theirs = differential_evolution(
            lambda x: functions[name](x[None] - shift)[0],
            bounds,
            maxiter=BUDGET // 150 - 1,
            tol=0,
            polish=False,
            seed=seed,
        )
        return {"function": name, "CLA-EC": ours.fun, "SciPy": theirs.fun}

    table = pl.DataFrame([compare(name, seed) for name in functions for seed in range(seeds)])
    show(table.group_by("function", maintain_order=True).median(), 8)


if __name__ == "__main__":
    {"speed": speed, "pbo": pbo, "reals": reals}[sys.argv[1]]()
