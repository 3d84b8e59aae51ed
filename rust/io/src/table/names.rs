//! What a column's name says that it holds.

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    X,
    Y,
    Z,
    Latitude,
    Longitude,
    Id,
}

/// What a name says its column is, and for a stroke which end: its place in a rising order.
pub fn role(name: &str) -> Option<(Role, Option<usize>)> {
    // `pickupLat` and `x1` are two words each.
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if (before.is_lowercase() && letter.is_uppercase())
            || before.is_numeric() != letter.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    let words: Vec<&str> = spaced.split(|letter: char| !letter.is_alphanumeric()).collect();
    let says = |word: &str, endings: &[&str], stems: &[&str]| {
        endings.iter().any(|ending| word.ends_with(ending))
            || stems.iter().any(|stem| word.contains(stem))
    };
    let axis = words.iter().find_map(|word| {
        match word.trim_end_matches("coord").trim_end_matches("pos") {
            "x" | "east" | "easting" => Some(Role::X),
            "y" | "north" | "northing" => Some(Role::Y),
            "z" => Some(Role::Z),
            word if says(word, &["lat"], &["latit", "lattit", "breite", "\u{7eac}\u{5ea6}"]) => {
                Some(Role::Latitude)
            }
            word if says(
                word,
                &["lon", "lng", "long"],
                &["longit", "longtit", "länge", "\u{7ecf}\u{5ea6}"],
            ) =>
            {
                Some(Role::Longitude)
            }
            _ => None,
        }
    });
    let end = words.iter().find_map(|&word| match word {
        "0" | "start" | "from" => Some(0),
        "1" => Some(1),
        "2" | "end" | "to" => Some(2),
        _ => None,
    });
    let id = |word: &&str| {
        matches!(*word, "id" | "index" | "no" | "nr" | "node" | "city" | "name" | "unnamed")
    };
    let is_id = words.iter().any(id) || words.iter().all(|word| word.is_empty());
    axis.map(|axis| (axis, end)).or(is_id.then_some((Role::Id, None)))
}

/// Whether a name is a coordinate's and nothing more: `x` beside `x_error` is the coordinate.
pub fn is_bare(name: &str) -> bool {
    ["x", "y", "z", "lat", "lon", "lng", "long", "latitude", "longitude"]
        .iter()
        .any(|bare| name.eq_ignore_ascii_case(bare))
}

/// Whether a name is one that a program makes up: `0`, `column_1`, `V2`.
pub fn is_generic(name: &str) -> bool {
    name.trim_start_matches("column_").trim_start_matches('V').parse::<u8>().is_ok()
}
