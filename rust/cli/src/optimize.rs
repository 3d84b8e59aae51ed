//! `claec-tsp optimize`: CLA-EC on the built-in test functions.

use claec_cla::functions::Function;
use claec_cla::{ClaEc, Settings, Variable};
use claec_tsp_core::{Clock, Options};
use serde_json::json;

use crate::args::Optimize;
use crate::signals::Signals;
use crate::{Failure, report};

pub fn optimize(args: Optimize, clock: &Clock, signals: &Signals) -> Result<(), Failure> {
    let function = Function::named(&args.function, args.bits, !args.paper)?;
    let mut settings = if args.paper {
        Settings { select: function.select(), ..Settings::paper(5) }
    } else {
        Settings::for_bits(function.bits)
    };
    settings.lattice.columns = args.cells.unwrap_or(settings.lattice.columns);
    settings.select = settings.select.min(settings.lattice.neighbourhood_size());
    let mut search = ClaEc::new(function.bits, settings, args.seed)?;
    let options = Options { threads: args.threads, ..Options::default() };
    options.check()?;
    signals.defer();
    rayon::ThreadPoolBuilder::new().num_threads(options.thread_count()).build()?.install(|| {
        for _ in 0..args.generations {
            search.step(&function);
            if signals.arrived() || (args.paper && search.has_converged()) {
                break;
            }
        }
    });
    let (genome, _) = search.best().ok_or("no string was evaluated")?;
    let generations = search.state().generation;
    let onemax = function.variables.is_empty();
    let value = function.exact(genome);
    let mut summary = json!({
        "function": args.function.to_lowercase(),
        "best": if onemax { json!(function.bits - value as usize) } else { json!(value) },
        "generations": generations,
        "evaluations": generations * search.cells() as u64,
        "seconds": clock.seconds(),
    });
    if !onemax {
        summary["x"] = Variable::decode(&function.variables, genome).collect();
    }
    Ok(report::print(&summary, args.json)?)
}
