fn main() -> std::process::ExitCode {
    claec_tsp_cli::run(std::env::args_os(), Default::default()).into()
}
