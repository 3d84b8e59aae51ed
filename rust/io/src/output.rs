//! Files that appear whole or not at all.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use crate::error::{Result, invalid, require};
use crate::input::Origin;

/// A path that is known to be writable, and the format that its ending asks for.
pub struct Output {
    path: PathBuf,
    pub(crate) ending: &'static str,
    gzip: bool,
}

impl Output {
    /// Checks that the path ends in one of `endings`, or that and `.gz`, and that it can be
    /// written.
    pub fn new(path: &Path, endings: &[&'static str]) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        let checked = || {
            let ending = endings.iter().find(|&ending| plain.ends_with(ending));
            let ending = ending
                .ok_or_else(|| invalid!("the name must end in one of {}", endings.join(", ")))?;
            require!(!path.is_dir(), "this is a folder");
            // Writing goes through a link, not over it.
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            if path.exists() {
                std::fs::OpenOptions::new().append(true).open(&path)?;
            }
            let output = Self { path, ending, gzip: plain.len() < name.len() };
            output.temporary()?;
            Ok(output)
        };
        checked().map_err(|error: crate::Error| error.in_file(path))
    }

    /// Refuses to replace the file that a problem came from.
    pub(crate) fn spare(&self, origin: Origin) -> Result<()> {
        require!(
            origin.path != Some(&self.path),
            "the tour would replace the problem file; choose another name"
        );
        Ok(())
    }

    fn temporary(&self) -> Result<NamedTempFile> {
        // Opened as any new file is, so that it gets the usual permissions and not the owner's
        // alone.
        let create = |path: &Path| std::fs::File::create_new(path);
        let folder = self.path.parent().unwrap_or(Path::new("."));
        Ok(tempfile::Builder::new().prefix(".claec-tsp-").make_in(folder, create)?)
    }

    /// Writes beside the path, and renames once all is on disk.
    pub(crate) fn write(&self, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let written = || {
            let file = self.temporary()?;
            let mut out = BufWriter::with_capacity(1 << 16, file.as_file());
            if self.gzip {
                let mut packed = BufWriter::new(GzEncoder::new(&mut out, Compression::fast()));
                content(&mut packed)?;
                packed.into_inner().map_err(|error| error.into_error())?.finish()?;
            } else {
                content(&mut out)?;
            }
            out.into_inner().map_err(|error| error.into_error())?.sync_all()?;
            if let Ok(old) = self.path.metadata() {
                file.as_file().set_permissions(old.permissions())?;
            }
            file.persist(&self.path).map_err(|error| error.error)?;
            Ok(())
        };
        written().map_err(|error: crate::Error| error.in_file(&self.path))
    }
}
