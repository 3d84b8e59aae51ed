//! The native binary, end to end. The Python tests cover the same code through the wheel.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

fn run(folder: &Path, line: &str) -> (Option<i32>, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_claec-tsp"))
        .current_dir(folder)
        .args(line.split(' '))
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn solves_the_first_dimacs_instance() {
    const PUBLISHED_OPTIMUM: f64 = 23_360_648.0;
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(folder.path(), "generate uniform 1000 --seed 1000 -o e.tsp").0, Some(0));
    let length = |line: &str| {
        let (status, out, err) = run(folder.path(), line);
        assert_eq!((status, err.as_str()), (Some(0), ""));
        serde_json::from_str::<Value>(&out).unwrap()["length"].as_f64().unwrap()
    };
    let solved = length("solve e.tsp --effort fast -o e.tour --json");
    assert!((1.0..1.015).contains(&(solved / PUBLISHED_OPTIMUM)));
    assert_eq!(length("check e.tsp e.tour --json"), solved);
}

#[test]
fn a_scheduler_needs_the_wheel() {
    let (status, _, err) = run(Path::new("."), "solve x.tsp --scheduler tcp://127.0.0.1:1");
    assert_eq!(status, Some(1));
    assert!(err.contains("wheel"));
}
