//! The one path by which every file is written. A file appears whole or not at all.

pub mod points;

use std::fs::{File, OpenOptions};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;
use tempfile::NamedTempFile;

use crate::error::{Error, Result, invalid, require};
use crate::input::Origin;
use crate::stream::STDIN;

/// Links in a row, at most. Linux allows as many.
const MAX_LINKS: usize = 40;

/// A path that is known to be writable, and the format that its ending asks for.
pub struct Output {
    path: PathBuf,
    pub ending: String,
    gzip: bool,
    /// A pipe or a device, which is written to and never replaced.
    is_stream: bool,
}

/// Where a path leads, even through a link to a file that does not exist yet.
fn follow_links(path: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = path.parent().unwrap_or(&path).join(target);
    }
    Ok(path)
}

impl Output {
    /// Checks that the path ends in one of `endings`, or that and `.gz`, and that it can be
    /// written.
    pub fn new(path: &Path, endings: &[&str]) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        let checked = || {
            let ending = endings.iter().find(|&ending| plain.ends_with(ending));
            let ending = ending
                .ok_or_else(|| invalid!("the name must end in one of {}", endings.join(", ")))?;
            let is_stream = match path.metadata() {
                Ok(found) if found.is_dir() => return Err(invalid!("this is a folder")),
                Ok(found) if !found.is_file() => true,
                Ok(_) => OpenOptions::new().append(true).open(path).map(|_| false)?,
                Err(error) if error.kind() == ErrorKind::NotFound => false,
                Err(error) => return Err(error.into()),
            };
            let path = if is_stream { std::path::absolute(path)? } else { follow_links(path)? };
            Ok(Self { path, ending: (*ending).into(), gzip: plain.len() < name.len(), is_stream })
        };
        let output = checked().map_err(|error: Error| error.in_file(path))?;
        output.require_space(1).map(|()| output)
    }

    /// Refuses a disk, a quota or a limit on file size that has no room for this many bytes.
    pub(crate) fn require_space(&self, bytes: u64) -> Result<()> {
        /// Writing this much takes no time, and meets any limit that is already reached.
        const TRIED: u64 = 1 << 16;
        let bytes = if self.gzip { bytes.div_ceil(1000) } else { bytes };
        let probe = || {
            let mut file = self.temporary()?;
            file.write_all(&vec![0; bytes.min(TRIED) as usize])?;
            // Not every file system tells its free space.
            if bytes > TRIED && fs4::available_space(file.path()).is_ok_and(|free| free < bytes) {
                return Err(std::io::Error::from(ErrorKind::StorageFull).into());
            }
            Ok(())
        };
        if self.is_stream {
            Ok(())
        } else {
            probe().map_err(|error: Error| error.in_file(&self.path))
        }
    }

    /// Refuses to replace the file that a problem came from.
    pub fn spare(&self, origin: Origin) -> Result<()> {
        let Some(source) = origin.path.filter(|_| !self.is_stream) else { return Ok(()) };
        let source = match source {
            _ if source == STDIN => Handle::stdin().ok(),
            // Opening a named pipe again would wait for ever.
            _ => source.is_file().then(|| Handle::from_path(source).ok()).flatten(),
        };
        require!(
            source.is_none() || source != Handle::from_path(&self.path).ok(),
            "the tour would replace the problem file; choose another name"
        );
        Ok(())
    }

    /// Writes what would otherwise be lost. If that fails, it goes to the temporary folder or to the
    /// current one, and the error says where.
    pub(crate) fn write_somewhere(
        &self,
        content: impl Fn(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let Err(failure) = self.write(&content) else { return Ok(()) };
        let suffix = format!("{}{}", self.ending, if self.gzip { ".gz" } else { "" });
        let rescue = |folder: &Path| {
            let name =
                tempfile::Builder::new().prefix("claec-tsp-").suffix(&suffix).tempfile_in(folder);
            let name = name.ok()?.into_temp_path();
            Self::new(&name, &[&self.ending]).ok()?.write(&content).ok()?;
            name.keep().ok()
        };
        let Some(path) = rescue(&std::env::temp_dir()).or_else(|| rescue(Path::new("."))) else {
            return Err(failure);
        };
        Err(std::io::Error::other(format!("{failure}; it was saved as {} instead", path.display()))
            .into())
    }

    fn temporary(&self) -> Result<NamedTempFile> {
        // Opened as any new file is, so that it gets the usual permissions and not the owner's
        // alone.
        let create = |path: &Path| File::create_new(path);
        let folder = self.path.parent().unwrap_or(Path::new("."));
        Ok(tempfile::Builder::new().prefix(".claec-tsp-").make_in(folder, create)?)
    }

    /// Writes beside the path, and renames once all is on disk.
    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let fill = |file: &File| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            if self.gzip {
                let mut packed = BufWriter::new(GzEncoder::new(&mut out, Compression::fast()));
                content(&mut packed)?;
                packed.into_inner().map_err(|error| error.into_error())?.finish()?;
            } else {
                content(&mut out)?;
            }
            Ok(out.flush()?)
        };
        let written = || {
            if self.is_stream {
                return fill(&OpenOptions::new().write(true).open(&self.path)?);
            }
            let file = self.temporary()?;
            if let Ok(old) = self.path.metadata() {
                file.as_file().set_permissions(old.permissions())?;
            }
            fill(file.as_file())?;
            file.as_file().sync_all()?;
            file.persist(&self.path).map_err(|error| error.error)?;
            Ok(())
        };
        written().map_err(|error: Error| error.in_file(&self.path))
    }
}
