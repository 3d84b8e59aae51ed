//! Opens a file or standard input, and tells by its first bytes what it holds.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::error::Result;

/// How much of a text is looked at to tell its layout.
const HEAD: u64 = 1 << 20;

pub type Stream<'a> = Box<dyn Read + 'a>;

pub enum Source<'a> {
    Npy(Stream<'a>),
    Text(Text<'a>),
}

/// A text whose beginning is at hand.
pub struct Text<'a> {
    head: Vec<u8>,
    rest: Stream<'a>,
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
        Ok(Self { head, rest })
    }
}

/// `-` is standard input.
pub fn open(path: &Path) -> Result<Stream<'static>> {
    Ok(if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path)?)
    })
}

pub fn identify(stream: Stream<'_>) -> Result<Source<'_>> {
    let mut start = Text::peek(stream, 6)?;
    if start.head.starts_with(&[0x1f, 0x8b]) {
        start = Text::peek(Box::new(MultiGzDecoder::new(start.into_stream())), 6)?;
    }
    if start.head == b"\x93NUMPY" {
        return Ok(Source::Npy(start.into_stream()));
    }
    let decoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(start.into_stream());
    let text = Text::peek(Box::new(decoded), HEAD)?;
    crate::error::require!(
        !text.head.contains(&0),
        "this is neither text nor .npy; save it as CSV, in UTF-8 or in UTF-16 with a byte order \
         mark"
    );
    Ok(Source::Text(text))
}
