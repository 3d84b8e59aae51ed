//! Takes a checksum of the solver's source, by which a worker knows a job from another build.

use std::path::Path;

fn add(path: &Path, checksum: &mut crc32fast::Hasher) -> std::io::Result<()> {
    if path.is_dir() {
        let entries = path.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut entries = entries.collect::<std::io::Result<Vec<_>>>()?;
        entries.sort();
        entries.iter().try_for_each(|entry| add(entry, checksum))?;
    } else if path.extension().is_some_and(|ending| ending == "rs") {
        // Line by line, since a checkout on Windows may have other line endings.
        std::fs::read_to_string(path)?.lines().for_each(|line| checksum.update(line.as_bytes()));
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    let mut checksum = crc32fast::Hasher::new();
    for folder in ["src", "../cla/src"] {
        println!("cargo::rerun-if-changed={folder}");
        add(Path::new(folder), &mut checksum)?;
    }
    println!("cargo::rustc-env=SOURCE_CHECKSUM={:08x}", checksum.finalize());
    Ok(())
}
