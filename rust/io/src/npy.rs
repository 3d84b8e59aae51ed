//! NumPy's `.npy` arrays, of any real type and either order.

use std::io::{Read, Write};
use std::path::Path;

use claec_tsp_core::{MAX_CITIES, Numbers, memory};
use npyz::{AutoSerialize, DType, Endianness, NpyHeader, Order, TypeChar, WriterBuilder};

use crate::error::{Error, Result, invalid, require};
use crate::mapped;
use crate::stream::Stream;

/// Values converted at a time.
const BLOCK: usize = 1 << 13;

fn broken(error: std::io::Error) -> Error {
    invalid!("not a whole .npy file: {error}")
}

/// A file whose header has been read.
pub struct Array<'a> {
    stream: Stream<'a>,
    header: NpyHeader,
    pub shape: Vec<usize>,
}

impl<'a> Array<'a> {
    pub fn open(mut stream: Stream<'a>) -> Result<Self> {
        let header = NpyHeader::from_reader(&mut stream).map_err(broken)?;
        Ok(Self {
            shape: header.shape().iter().map(|&side| side as usize).collect(),
            header,
            stream,
        })
    }

    fn count(&self) -> usize {
        self.shape.iter().fold(1_usize, |count, &side| count.saturating_mul(side))
    }

    /// The values in row-major order, in 32 bits if those hold them all. Many floats are not copied,
    /// if the array is all of a plain `file`.
    pub fn numbers(self, file: Option<&Path>) -> Result<Numbers> {
        let mapped = file.filter(|_| self.header.order() == Order::C).and_then(|file| {
            match self.header.dtype() {
                kind if kind == f32::default_dtype() => {
                    mapped::numbers(file, self.count()).map(Numbers::Single)
                }
                kind if kind == f64::default_dtype() => {
                    mapped::numbers(file, self.count()).map(Numbers::Double)
                }
                _ => None,
            }
        });
        let is_narrow = matches!(self.header.dtype(), DType::Plain(kind)
            if kind.size_field() <= if kind.type_char() == TypeChar::Float { 4 } else { 2 });
        Ok(match mapped {
            Some(numbers) => numbers,
            None if is_narrow => self.values(|value| value as f32)?.into(),
            None => self.values(|value| value)?.into(),
        })
    }

    /// The values in row-major order.
    pub fn values<T: Clone + Default>(self, mut narrow: impl FnMut(f64) -> T) -> Result<Vec<T>> {
        let (count, Self { mut stream, header, shape }) = (self.count(), self);
        require!(
            count as u64 <= 6 * MAX_CITIES as u64,
            "an array of shape {shape:?} is past the limit of {MAX_CITIES} cities, and would take {:.0} \
         GB of memory",
            8e-9 * count as f64
        );
        memory::require_room(
            (size_of::<T>() * count) as u64,
            format_args!("an array of shape {shape:?}"),
        )?;
        let by_column = header.order() == Order::Fortran && shape.len() > 1;
        require!(!by_column || shape.len() == 2, "save an array of shape {shape:?} in C order");
        let DType::Plain(kind) = header.dtype() else {
            return Err(invalid!("the array holds records, not numbers"));
        };

        // Untouched pages cost nothing, so a header that lies about the size is harmless.
        let mut values = vec![T::default(); count];
        let place =
            |at: usize| if by_column { at % shape[0] * shape[1] + at / shape[0] } else { at };
        macro_rules! load {
            ($type:ty, $convert:expr) => {{
                let mut block = vec![[0; size_of::<$type>()]; BLOCK];
                for first in (0..count).step_by(BLOCK) {
                    let block = &mut block[..BLOCK.min(count - first)];
                    stream.read_exact(block.as_flattened_mut()).map_err(broken)?;
                    if kind.endianness() == Endianness::Big {
                        block.iter_mut().for_each(|bytes| bytes.reverse());
                    }
                    for (at, &bytes) in (first..).zip(&*block) {
                        values[place(at)] = narrow($convert(<$type>::from_le_bytes(bytes)));
                    }
                }
            }};
        }
        match (kind.type_char(), kind.size_field()) {
            (TypeChar::Float, 16) => load!(u128, long_double),
            (TypeChar::Float, 8) => load!(f64, f64::from),
            (TypeChar::Float, 4) => load!(f32, f64::from),
            (TypeChar::Float, 2) => load!(half::f16, f64::from),
            (TypeChar::Int, 8) => load!(i64, |value| value as f64),
            (TypeChar::Int, 4) => load!(i32, f64::from),
            (TypeChar::Int, 2) => load!(i16, f64::from),
            (TypeChar::Int, 1) => load!(i8, f64::from),
            (TypeChar::Uint, 8) => load!(u64, |value| value as f64),
            (TypeChar::Uint, 4) => load!(u32, f64::from),
            (TypeChar::Uint, 2) => load!(u16, f64::from),
            (TypeChar::Uint | TypeChar::Bool, 1) => load!(u8, f64::from),
            _ => return Err(invalid!("the array's type is {kind}, not a real number")),
        }
        Ok(values)
    }
}

/// NumPy's `longdouble`. The file does not say which it is, so like NumPy we take this machine's:
/// x87's 80 bits with padding on x86, and IEEE's binary128 elsewhere. Both have a sign and 15 bits
/// of exponent; the digits become 64 bits with the leading 1 written out.
fn long_double(bits: u128) -> f64 {
    let (head, digits) = if cfg!(target_arch = "x86_64") {
        ((bits >> 64) as u16, bits as u64)
    } else {
        ((bits >> 112) as u16, (bits >> 49) as u64 | 1 << 63)
    };
    let size = match head & 0x7fff {
        0x7fff if digits << 1 == 0 => f64::INFINITY,
        0x7fff => f64::NAN,
        exponent => digits as f64 / 2f64.powi(63) * 2f64.powi(i32::from(exponent) - 16383),
    };
    if head >> 15 == 1 { -size } else { size }
}

pub fn write<T: AutoSerialize>(
    out: &mut dyn Write,
    shape: &[u64],
    values: impl Iterator<Item = T>,
) -> Result<()> {
    let buffered = std::io::BufWriter::new(out);
    let mut writer =
        npyz::WriteOptions::new().default_dtype().shape(shape).writer(buffered).begin_nd()?;
    writer.extend(values)?;
    Ok(writer.finish()?)
}
