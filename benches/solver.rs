//! The solver's kernels on one window and one thread: `cargo bench -p claec-tsp-core`.

use claec_tsp_core::{
    Cities, Control, Effort, Layout, Method, Metric, Options, Points, Problem, clusters, generate,
    lower_bound, solve,
};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const CITIES: usize = 10_000;

fn kernels(criterion: &mut Criterion) {
    for (name, layout) in [("uniform", Layout::Uniform), ("clustered", Layout::Clustered)] {
        let points =
            Points::new(generate(layout, CITIES, 1).unwrap(), 2, Metric::EUCLIDEAN).unwrap();
        let problem: Problem = Cities::Points(points).into();
        let fast = Options { effort: Some(Effort::Fast), threads: Some(1), ..Options::default() };
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10).throughput(Throughput::Elements(CITIES as u64));
        for (kernel, options) in [
            ("curve", Options { time_limit: Some(0.0), ..fast.clone() }),
            ("descent", fast.clone()),
            ("kicks", Options { method: Method::ChainedLk, effort: None, ..fast.clone() }),
            ("population", Options { method: Method::Memetic, ..fast.clone() }),
        ] {
            group.bench_function(kernel, |bench| {
                bench.iter(|| solve(&problem, &options, Control::default()))
            });
        }
        group.bench_function("art", |bench| bench.iter(|| clusters(&problem, 500, None, 0)));
        group.bench_function("bound", |bench| {
            bench.iter(|| lower_bound(&problem, &fast, Control::default()))
        });
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
