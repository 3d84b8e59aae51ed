//! What the names in a header say that their columns hold.

/// Words that add nothing to a coordinate's name: units, and the like.
const NEUTRAL: &[&str] = &[
    "",
    "mm",
    "cm",
    "m",
    "km",
    "um",
    "in",
    "ft",
    "px",
    "deg",
    "utm",
    "grid",
    "coord",
    "coordinate",
    "pos",
];

/// Parts of the name of a column whose cells each hold a latitude and a longitude.
pub const PLACES: &[&str] = &["coord", "koord", "location", "geo", "gps", "wkt", "lat"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    X,
    Y,
    Z,
    Latitude,
    Longitude,
    Id,
}

#[derive(Clone)]
pub struct Meaning {
    pub role: Role,
    /// For a stroke, which end: its place in a rising order.
    pub end: Option<usize>,
    /// The rest of the name, such as `pickup` in `pickup_lat`. `x` beside `x_error` has none.
    rest: String,
    /// Whether the name may say so by chance, as `salon` and `z_score` do.
    doubtful: bool,
}

impl Meaning {
    /// Whether the name is a coordinate's and nothing more.
    pub fn is_bare(&self) -> bool {
        self.rest.is_empty() && self.end.is_none()
    }
}

/// The meaning of each name. A doubtful one counts only beside a partner that is named alike.
pub fn meanings<'a>(names: impl Iterator<Item = Option<&'a str>>) -> Vec<Option<Meaning>> {
    let alone: Vec<_> = names.map(|name| meaning(name?)).collect();
    let confirmed = |own: &Meaning| {
        let partner = match own.role {
            Role::Latitude => Role::Longitude,
            Role::Longitude => Role::Latitude,
            _ => Role::X,
        };
        !own.doubtful
            || alone.iter().flatten().any(|other| other.role == partner && other.rest == own.rest)
    };
    alone.iter().map(|own| own.clone().filter(confirmed)).collect()
}

fn meaning(name: &str) -> Option<Meaning> {
    let words = words(name);
    let end = words.iter().find_map(|word| stroke_end(word));
    let as_axis = |at: usize| {
        let (role, prefix) = axis(&words[at])?;
        let others = words[..at].iter().chain(&words[at + 1..]).map(String::as_str);
        let telling = others.filter(|word| !NEUTRAL.contains(word) && stroke_end(word).is_none());
        let rest: String = telling.chain([prefix]).collect();
        // `sales_east` is no coordinate.
        if matches!(words[at].as_str(), "east" | "north") && !rest.is_empty() {
            return None;
        }
        let doubtful = !prefix.is_empty() || (role == Role::Z && !rest.is_empty());
        Some(Meaning { role, end, rest, doubtful })
    };
    let id = |word: &String| {
        matches!(word.as_str(), "id" | "index" | "no" | "nr" | "node" | "city" | "name" | "unnamed")
    };
    let is_id = words.iter().any(id) || words.iter().all(String::is_empty);
    let id = Meaning { role: Role::Id, end: None, rest: String::new(), doubtful: false };
    (0..words.len()).find_map(as_axis).or(is_id.then_some(id))
}

/// A name's words in lower case. `pickupLat` and `x1` are two words each.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if (before.is_lowercase() && letter.is_uppercase())
            || before.is_numeric() != letter.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|letter: char| !letter.is_alphanumeric()).map(String::from).collect()
}

/// The axis that a word names, and what stands before a short form, as in `gpslat`.
fn axis(word: &str) -> Option<(Role, &str)> {
    const LONG_FORMS: [(Role, [&str; 4]); 2] = [
        (Role::Latitude, ["latit", "lattit", "breite", "\u{7eac}\u{5ea6}"]),
        (Role::Longitude, ["longit", "longtit", "länge", "\u{7ecf}\u{5ea6}"]),
    ];
    const SHORT_FORMS: [(Role, &str); 4] = [
        (Role::Latitude, "lat"),
        (Role::Longitude, "lon"),
        (Role::Longitude, "lng"),
        (Role::Longitude, "long"),
    ];
    match word.trim_end_matches("coord").trim_end_matches("pos") {
        "x" | "east" | "easting" => Some((Role::X, "")),
        "y" | "north" | "northing" => Some((Role::Y, "")),
        "z" => Some((Role::Z, "")),
        word => {
            let long = LONG_FORMS.iter().find(|form| form.1.iter().any(|stem| word.contains(stem)));
            let short = |&(role, ending): &(Role, &str)| Some((role, word.strip_suffix(ending)?));
            long.map(|form| (form.0, "")).or_else(|| SHORT_FORMS.iter().find_map(short))
        }
    }
}

fn stroke_end(word: &str) -> Option<usize> {
    match word {
        "0" | "start" | "from" => Some(0),
        "1" => Some(1),
        "2" | "end" | "to" => Some(2),
        _ => None,
    }
}

/// Whether a name is one that a program makes up: `0`, `column_1`, `V2`.
pub fn is_generic(name: &str) -> bool {
    name.trim_start_matches("column_").trim_start_matches('V').parse::<u8>().is_ok()
}
