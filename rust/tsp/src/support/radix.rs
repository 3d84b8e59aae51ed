//! A radix sort, for keys whose low bits only say what they stand for.

/// Sorts by the top 24 bits, in three passes of a radix sort.
pub fn sort_by_top_bits(keys: &mut Vec<u64>) {
    if keys.len() < 256 {
        return keys.sort_unstable();
    }
    let mut counts = [[0_usize; 256]; 3];
    for key in keys.iter() {
        (0..3).for_each(|pass| counts[pass][usize::from((key >> (40 + 8 * pass)) as u8)] += 1);
    }
    let mut sorted = vec![0; keys.len()];
    for (pass, places) in counts.iter_mut().enumerate() {
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        for &key in keys.iter() {
            let place = &mut places[usize::from((key >> (40 + 8 * pass)) as u8)];
            sorted[*place] = key;
            *place += 1;
        }
        std::mem::swap(keys, &mut sorted);
    }
}
