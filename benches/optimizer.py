"""CLA-EC beside NumPy, pymoo, GOMEA, SciPy and CMA-ES: python benches/optimizer.py PART

The parts are speed, overhead, pbo, traps, bbob and features. The defaults were tuned on other sizes
of PBO, and on other instances of BBOB.
"""

import json
import sys
from typing import Any

import numpy as np
import polars as pl
from claec_tsp import optimize
from common import COMMAND, process, show, timed

BUDGET = 30_000
SEEDS = 10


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


def pymoo_ga(f: Any, bits: int, seed: int, budget: int = BUDGET, target: float = np.inf) -> float:
    """The GA of pymoo's guide to binary problems, with its default population of 100."""
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.pntx import TwoPointCrossover
    from pymoo.operators.mutation.bitflip import BitflipMutation
    from pymoo.operators.sampling.rnd import BinaryRandomSampling

    class Wrapped(Problem):
        def _evaluate(self, x: Any, out: Any, *_: Any, **__: Any) -> None:
            out["F"] = -np.asarray(f(x.astype(bool)), dtype=float)

    algorithm = GA(
        sampling=BinaryRandomSampling(),
        crossover=TwoPointCrossover(),
        mutation=BitflipMutation(),
        eliminate_duplicates=True,
    )
    problem = Wrapped(n_var=bits, n_obj=1, xl=0, xu=1, vtype=bool)
    algorithm.setup(problem, termination=("n_eval", budget), seed=seed)
    while algorithm.has_next():
        algorithm.next()
        if -algorithm.opt[0].F[0] >= target:
            break
    return -float(algorithm.opt[0].F[0])


def gomea_best(f: Any, bits: int, seed: int, target: float) -> float:
    """GOMEA with a learned linkage tree. It may overrun its budget, so we keep the score."""
    import gomea

    values: list[float] = []

    class Wrapped(gomea.fitness.BBOFitnessFunctionDiscrete):
        def objective_function(self, _: int, variables: Any) -> float:
            values.append(f(np.array([variables]))[0])
            return values[-1]

    # GOMEA keeps only pointers to these two, so they need names that outlive its run.
    fitness, tree = Wrapped(bits, value_to_reach=min(target, 1e300)), gomea.linkage.LinkageTree()
    gomea.DiscreteGOMEA(
        fitness=fitness,
        linkage_model=tree,
        max_number_of_evaluations=BUDGET,
        random_seed=seed + 1,
    ).run()
    return max(values[:BUDGET])


def tally(table: pl.DataFrame, lead: pl.Expr) -> None:
    show(table, 9)
    show(
        table.select(
            wins=(lead > 1e-9).sum(), ties=(lead.abs() <= 1e-9).sum(), losses=(lead < -1e-9).sum()
        )
    )


def pbo(*sizes: str) -> None:
    """The mean best value on each of IOHexperimenter's functions; higher is better."""
    import ioh

    def compare(number: int, bits: int, seed: int) -> dict[str, Any]:
        problem = ioh.get_problem(number, 3 + seed, bits, ioh.ProblemClass.PBO)

        def f(rows: Any) -> Any:
            return problem(rows.astype(int).tolist())

        # Runs end at the optimum. Four functions do not state theirs reliably.
        target = np.inf if number in (18, 22, 24, 25) else problem.optimum.y - 1e-9
        ours = optimize.maximize_bits(f, bits, BUDGET, vectorized=True, seed=seed, target=target)
        return {
            "function": number,
            "CLA-EC": ours.fun,
            "pymoo": pymoo_ga(f, bits, seed, target=target),
            "GOMEA": gomea_best(f, bits, seed, target),
        }

    for bits in map(int, sizes or (64, 225)):
        runs = [compare(number, bits, seed) for number in range(1, 26) for seed in range(SEEDS)]
        means = pl.DataFrame(runs).group_by("function", maintain_order=True).mean()
        for peer in "pymoo", "GOMEA":
            tally(means.select("function", "CLA-EC", peer), pl.col("CLA-EC") - pl.col(peer))


def overhead() -> None:
    """The time that each optimizer adds to an evaluation."""

    def trivial(rows: Any) -> Any:
        return rows[:, :8].sum(axis=1)

    calls = {
        "CLA-EC, 100 bits": lambda: optimize.maximize_bits(trivial, 100, BUDGET, vectorized=True),
        "CLA-EC, 10 reals": lambda: optimize.minimize(
            trivial, [(0, 1)] * 10, BUDGET, vectorized=True
        ),
        "pymoo, 100 bits": lambda: pymoo_ga(trivial, 100, 0),
    }
    pymoo_ga(trivial, 100, 0, 200)
    show(
        [{"optimizer": name, "µs": 1e6 * timed(call)[1] / BUDGET} for name, call in calls.items()],
        2,
    )


def traps() -> None:
    """24 deceptive traps of 4 bits, shuffled, with a hidden optimum of 96."""

    def run(seed: int) -> dict[str, Any]:
        rng = np.random.default_rng(100 + seed)
        order, hidden = rng.permutation(96), rng.random(96) < 0.5

        def f(rows: Any) -> Any:
            right = (rows == hidden)[:, order].reshape(len(rows), 24, 4).sum(axis=2)
            return np.where(right == 4, 4, 3 - right).sum(axis=1)

        found = optimize.maximize_bits(f, 96, 200_000, vectorized=True, target=96, seed=seed)
        return {"best": found.fun, "evaluations": found.nfev}

    show([run(seed) for seed in range(SEEDS)], 0)


def bbob() -> None:
    """The median distance from the optimum in 10 variables. As in COCO, 1e-8 counts as solved."""
    import cma
    import ioh
    from scipy.optimize import differential_evolution

    def compare(number: int, seed: int) -> dict[str, Any]:
        problem, bounds, values = ioh.get_problem(number, 11 + seed, 10), [(-5, 5)] * 10, []

        def f(x: Any) -> Any:
            return np.maximum(np.array(problem(np.asarray(x).tolist())) - problem.optimum.y, 1e-8)

        found = {
            "CLA-EC": optimize.minimize(
                f, bounds, BUDGET, vectorized=True, seed=seed, target=1e-8
            ).fun,
            "SciPy": differential_evolution(
                f, bounds, maxiter=BUDGET // 150 - 1, tol=0, polish=False, seed=seed
            ).fun,
        }
        rng = np.random.default_rng(seed)
        options = {"maxfevals": BUDGET, "ftarget": 1.0001e-8, "seed": seed + 1, "verbose": -9}

        def recorded(rows: Any) -> Any:
            values.extend(own := f(rows).tolist())
            return own

        cma.fmin2(
            None,
            lambda: rng.uniform(-4, 4, 10),
            2,
            options,
            restarts=9,
            parallel_objective=recorded,
            eval_initial_x=False,
        )
        return {"function": number, **found, "CMA-ES": min(values[:BUDGET])}

    runs = pl.DataFrame([compare(number, seed) for number in range(1, 25) for seed in range(SEEDS)])
    medians = runs.group_by("function", maintain_order=True).median()
    for peer in "SciPy", "CMA-ES":
        tally(medians.select("function", "CLA-EC", peer), pl.col(peer) - pl.col("CLA-EC"))


def features(budget: int = 720) -> None:
    """Accuracy less 0.002 a feature, on the breast-cancer data with 30 columns of noise."""
    from sklearn.datasets import load_breast_cancer
    from sklearn.model_selection import cross_val_score
    from sklearn.naive_bayes import GaussianNB

    measured, labels = load_breast_cancer(return_X_y=True)

    def compare(seed: int) -> dict[str, Any]:
        data = np.column_stack(
            [measured, np.random.default_rng(seed).normal(size=(len(labels), 30))]
        )

        def score(chosen: Any) -> float:
            accuracy = (
                cross_val_score(GaussianNB(), data[:, chosen], labels).mean() if chosen.any() else 0
            )
            return float(accuracy - 0.002 * chosen.sum())

        chosen, left, forward = np.zeros(60, bool), budget, 0.0
        while left:
            tried = [
                (score(chosen | (np.arange(60) == at)), at) for at in np.flatnonzero(~chosen)[:left]
            ]
            left, forward, chosen[max(tried)[1]] = (
                left - len(tried),
                max(forward, max(tried)[0]),
                True,
            )
        return {
            "CLA-EC": optimize.maximize_bits(score, 60, budget, seed=seed).fun,
            "pymoo": pymoo_ga(lambda rows: list(map(score, rows)), 60, seed, budget),
            "forward selection": forward,
        }

    show(pl.DataFrame([compare(seed) for seed in range(SEEDS)]).mean(), 4)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
