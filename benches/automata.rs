//! Automaton steps a second, on OneMax: `cargo bench -p claec-cla`.

use claec_cla::functions::Function;
use claec_cla::{ClaEc, Kernel, Settings};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

fn generations(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("onemax");
    let large =
        [(Kernel::Widest, 1), (Kernel::Avx2, 1), (Kernel::Baseline, 1), (Kernel::Widest, 2)];
    let cases = large.map(|(kernel, threads)| (64, 16_384, kernel, threads));
    for (cells, bits, kernel, threads) in
        cases.into_iter().chain([(5, 30, Kernel::Widest, 1), (49, 240, Kernel::Widest, 1)])
    {
        let function = Function::named("onemax", Some(bits), false).unwrap();
        let mut search = ClaEc::new(bits, Settings::paper(cells), 0).unwrap();
        search.kernel = kernel;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        group.throughput(Throughput::Elements((cells * bits) as u64));
        group.bench_function(format!("{cells}x{bits}/{kernel:?}/{threads}"), |bench| {
            bench.iter_custom(|rounds| {
                pool.install(|| {
                    let start = std::time::Instant::now();
                    (0..rounds).for_each(|_| search.step(&function));
                    start.elapsed()
                })
            });
        });
    }
}

criterion_group!(benches, generations);
criterion_main!(benches);
