//! Opens a file or standard input, and tells by its first bytes what it holds.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

use crate::error::{Result, invalid};

/// The path that stands for standard input.
pub const STDIN: &str = "-";
/// How much of a text is looked at to tell its layout.
const HEAD: u64 = 1 << 20;

pub type Stream<'a> = Box<dyn Read + 'a>;

pub enum Content<'a> {
    Npy(Stream<'a>),
    Text(Text<'a>),
    /// Anything else, as it stands.
    Binary(Stream<'a>),
}

/// A text whose beginning is at hand.
pub struct Text<'a> {
    head: Vec<u8>,
    rest: Stream<'a>,
    /// What parts its cells, if we wrote it ourselves.
    pub separator: Option<u8>,
}

impl<'a> Text<'a> {
    /// The first whole lines.
    pub fn head(&self) -> &[u8] {
        let cut =
            memchr::memrchr2(b'\n', b'\r', &self.head).filter(|_| self.head.len() as u64 == HEAD);
        &self.head[..cut.unwrap_or(self.head.len())]
    }

    /// All of it, from the start.
    pub fn into_stream(self) -> Stream<'a> {
        Box::new(Cursor::new(self.head).chain(self.rest))
    }

    fn peek(mut rest: Stream<'a>, bytes: u64) -> Result<Self> {
        let mut head = Vec::new();
        rest.by_ref().take(bytes).read_to_end(&mut head)?;
        Ok(Self { head, rest, separator: None })
    }

    /// A table that we made of a file in another format.
    pub fn of_table(csv: &'a [u8], separator: u8) -> Result<Self> {
        Ok(Self { separator: Some(separator), ..Self::peek(Box::new(csv), HEAD)? })
    }
}

/// A stream that fails once its reader has been interrupted.
struct Interruptible<'a>(Stream<'a>, &'a dyn Fn() -> bool);

impl Read for Interruptible<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.1)() { Err(io::Error::other("interrupted")) } else { self.0.read(buffer) }
    }
}

pub fn open<'a>(path: &Path, interrupted: &'a dyn Fn() -> bool) -> Result<Stream<'a>> {
    let stream: Stream =
        if path == STDIN { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    Ok(Box::new(Interruptible(stream, interrupted)))
}

/// The members of a gzip file, one after another. Unlike flate2's own reader of several members,
/// it skips the zeros with which tape and tar pad a file, as `gzip` does.
struct Members<'a> {
    current: Option<GzDecoder<BufReader<Stream<'a>>>>,
    /// What the decoder said of damaged data.
    damage: Option<String>,
}

impl Read for Members<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.current.take() {
            let len = member.read(buffer).inspect_err(|error| {
                self.damage = (error.kind() != io::ErrorKind::Other).then(|| error.to_string());
            })?;
            if len > 0 || buffer.is_empty() {
                self.current = Some(member);
                return Ok(len);
            }
            let mut rest = member.into_inner();
            while rest.fill_buf()?.first() == Some(&0) {
                rest.consume(1);
            }
            self.current = (!rest.fill_buf()?.is_empty()).then(|| GzDecoder::new(rest));
        }
        Ok(0)
    }
}

/// Hands the content, unpacked and decoded, to `read`.
pub fn identify<T>(stream: Stream<'_>, read: impl FnOnce(Content) -> Result<T>) -> Result<T> {
    let start = Text::peek(stream, 2)?;
    if start.head != [0x1f, 0x8b] {
        return read(unpacked(start.into_stream())?);
    }
    let packed = BufReader::with_capacity(1 << 16, start.into_stream());
    let mut members = Members { current: Some(GzDecoder::new(packed)), damage: None };
    let outcome = unpacked(Box::new(&mut members)).and_then(read);
    // The checksum stands at the very end, which `read` need not have reached.
    let drained = io::copy(&mut members, &mut io::sink());
    match members.damage {
        Some(damage) => Err(invalid!("the gzip file is damaged: {damage}")),
        None => drained.map_err(Into::into).and(outcome),
    }
}

fn unpacked(stream: Stream<'_>) -> Result<Content<'_>> {
    let start = Text::peek(stream, 6)?;
    if start.head == b"\x93NUMPY" {
        return Ok(Content::Npy(start.into_stream()));
    }
    // A Parquet file need have no zero among its first bytes.
    if start.head.starts_with(b"PAR1\x15") {
        return Ok(Content::Binary(start.into_stream()));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    let decoded = decoder.utf8_passthru(true).strip_bom(true).build(start.into_stream());
    let text = Text::peek(Box::new(decoded), HEAD)?;
    Ok(if text.head.contains(&0) {
        Content::Binary(text.into_stream())
    } else {
        Content::Text(text)
    })
}

/// All of a file that a library takes in one piece. It will need `factor` times its size in memory.
pub fn whole(mut stream: Stream<'_>, factor: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        claec_tsp_core::memory::grow(&mut bytes, HEAD as usize)?;
        if stream.by_ref().take(HEAD).read_to_end(&mut bytes)? == 0 {
            claec_tsp_core::memory::require_room(
                factor * bytes.len() as u64,
                "reading this format",
            )?;
            return Ok(bytes);
        }
    }
}
