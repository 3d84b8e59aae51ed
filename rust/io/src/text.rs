//! Lines, words and numbers, straight from bytes and back.

use std::borrow::Cow;
use std::io::Read;

use claec_tsp_core::memory;

use crate::error::{Result, invalid};
use crate::stream::Stream;

/// Reads lines that end in LF, CRLF or CR, without copying them.
pub struct Lines<'a> {
    stream: Stream<'a>,
    buffer: Vec<u8>,
    start: usize,
    number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(stream: Stream<'a>) -> Self {
        Self { stream, buffer: Vec::new(), start: 0, number: 0 }
    }

    /// The next line that is not blank, trimmed, with its number.
    pub fn next(&mut self) -> Result<Option<(u64, &[u8])>> {
        loop {
            let Some(line) = self.next_range()? else { return Ok(None) };
            self.number += 1;
            if !self.buffer[line.clone()].trim_ascii_start().is_empty() {
                return Ok(Some((self.number, self.buffer[line].trim_ascii())));
            }
        }
    }

    #[inline]
    fn next_range(&mut self) -> Result<Option<std::ops::Range<usize>>> {
        loop {
            let rest = &self.buffer[self.start..];
            let found = memchr::memchr2(b'\n', b'\r', rest);
            // A CR at the buffer's end may be half of a CRLF, so it waits for more.
            let (len, ending) = match found.filter(|&len| len + 1 < rest.len()) {
                Some(len) => (len, 1 + usize::from(rest[len..].starts_with(b"\r\n"))),
                None if self.refill()? => continue,
                None if self.buffer.is_empty() => return Ok(None),
                None => (self.buffer.len(), 0),
            };
            let start = self.start;
            self.start += len + ending;
            return Ok(Some(start..start + len));
        }
    }

    /// Returns whether there was more to read.
    fn refill(&mut self) -> Result<bool> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let more = self.buffer.len().max(1 << 16);
        memory::grow(&mut self.buffer, more)?;
        Ok(self.stream.by_ref().take(more as u64).read_to_end(&mut self.buffer)? > 0)
    }
}

pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// A decimal number, `inf` or `nan`.
#[inline]
pub fn number(word: &[u8]) -> Option<f64> {
    #[cold]
    fn with_typeset_minus(word: &[u8]) -> Option<f64> {
        fast_float2::parse(word.strip_prefix("\u{2212}".as_bytes())?).ok().map(|size: f64| -size)
    }
    fast_float2::parse(word).ok().or_else(|| with_typeset_minus(word))
}

/// Appends the numbers of a line, or says which word is none.
#[inline]
pub fn push_numbers(line: u64, mut text: &[u8], numbers: &mut Vec<f64>) -> Result<()> {
    while !text.is_empty() {
        match fast_float2::parse_partial(text) {
            Ok((value, len)) if text.get(len).is_none_or(u8::is_ascii_whitespace) => {
                memory::grow(numbers, 1)?;
                numbers.push(value);
                text = text[len..].trim_ascii_start();
            }
            _ => {
                return Err(invalid!(
                    "line {line}: {} is not a number",
                    shown(words(text).next().unwrap_or(text))
                ));
            }
        }
    }
    Ok(())
}

/// A number that is whole, not negative, and fits an index.
pub fn index(value: f64) -> Option<u32> {
    (f64::from(value as u32) == value).then_some(value as u32)
}

/// Part of a file, quoted and shortened for a message.
pub fn shown(text: &[u8]) -> String {
    const LONGEST: usize = 40;
    let ellipsis = if text.len() > LONGEST { "..." } else { "" };
    format!("{:?}{ellipsis}", String::from_utf8_lossy(&text[..text.len().min(LONGEST)]))
}

/// Text that must be decoded. A file does not say which other encoding it has.
pub fn utf8(text: &[u8]) -> Result<&str> {
    str::from_utf8(text)
        .map_err(|_| invalid!("{} is not UTF-8; save the file as \"CSV UTF-8\"", shown(text)))
}

/// Appends the shortest text that reads back as the same number.
pub fn write_number(out: &mut Vec<u8>, value: f64) {
    if (value as i64) as f64 == value {
        out.extend_from_slice(itoa::Buffer::new().format(value as i64).as_bytes());
    } else {
        out.extend_from_slice(zmij::Buffer::new().format(value).as_bytes());
    }
}

/// Appends a line of numbers.
pub fn write_line(out: &mut Vec<u8>, values: impl IntoIterator<Item = f64>, separator: u8) {
    for value in values {
        write_number(out, value);
        out.push(separator);
    }
    out.pop();
    out.push(b'\n');
}

/// Keeps a spreadsheet from running a cell as a formula.
pub fn as_text(cell: &[u8]) -> Cow<'_, [u8]> {
    let numeric =
        || cell.iter().all(|byte| b"0123456789+-.,eE ".contains(byte)) || number(cell).is_some();
    match cell.trim_ascii_start() {
        [b'=' | b'@', _, ..] => [b"'", cell].concat().into(),
        [b'+' | b'-', _, ..] if !numeric() => [b"'", cell].concat().into(),
        _ => cell.into(),
    }
}

/// Text with spaces for the letters that XML forbids.
pub fn without_controls(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// Keeps text from being read as markup.
pub fn as_xml(text: &str) -> String {
    without_controls(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
