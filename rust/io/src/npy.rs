//! NumPy's `.npy` arrays, of any real type and either order.

use std::io::{BufReader, Write};

use npyz::{DType, NpyFile, Order, TypeChar, WriterBuilder};

use crate::error::{Result, invalid, require};
use crate::source::Stream;

/// The values in row-major order, and the shape.
pub fn read(stream: Stream<'_>) -> Result<(Vec<f64>, Vec<usize>)> {
    let broken = |error: std::io::Error| invalid!("not a whole .npy file: {error}");
    let file = NpyFile::new(BufReader::with_capacity(1 << 16, stream)).map_err(broken)?;
    let shape: Vec<usize> = file.shape().iter().map(|&side| side as usize).collect();
    let bytes = shape.iter().fold(8_u64, |bytes, &side| bytes.saturating_mul(side as u64));
    claec_tsp_core::memory::require_room(bytes, &format!("an array of shape {shape:?}"))?;
    let by_column = file.order() == Order::Fortran && shape.len() > 1;
    require!(!by_column || shape.len() == 2, "save an array of shape {shape:?} in C order");
    let DType::Plain(kind) = file.dtype() else {
        return Err(invalid!("the array holds records, not numbers"));
    };

    // Untouched pages cost nothing, so a header that lies about the size is harmless.
    let mut values = vec![0.0; bytes as usize / 8];
    let place = |at: usize| if by_column { at % shape[0] * shape[1] + at / shape[0] } else { at };
    macro_rules! load {
        ($type:ty, $convert:expr) => {
            for (at, value) in
                file.data::<$type>().map_err(|error| invalid!("{error}"))?.enumerate()
            {
                values[place(at)] = $convert(value.map_err(broken)?);
            }
        };
    }
    match (kind.type_char(), kind.size_field()) {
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
        (TypeChar::Uint, 1) => load!(u8, f64::from),
        _ => return Err(invalid!("the array's type is {kind}, not a real number")),
    }
    Ok((values, shape))
}

pub fn write<T: npyz::AutoSerialize>(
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
