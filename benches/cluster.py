"""The load on the process that feeds two Dask workers: python benches/cluster.py 8e6 fast"""

import argparse
import time

import claec_tsp as ct
import numpy as np
from common import count, show
from distributed import Client, SubprocessCluster


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cities", type=count)
    parser.add_argument("efforts", nargs="+")
    parser.add_argument("--scheduler", help="the address of a cluster; default: two local workers")
    args, rows = parser.parse_args(), []
    points = ct.Problem(ct.generate("uniform", args.cities, seed=1).astype(np.float32))
    local = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with Client(args.scheduler or SubprocessCluster(**local)) as client:
        for effort in args.efforts:
            began = time.process_time()
            result = ct.solve(points, effort=effort, executor=client)
            feeding = 1e6 * (time.process_time() - began) / args.cities
            rows.append({"effort": effort, "seconds": result.seconds, "CPU µs a city": feeding})
    show(rows, 2)


if __name__ == "__main__":
    main()
