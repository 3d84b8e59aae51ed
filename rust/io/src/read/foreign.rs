//! Names the formats that people bring and that we do not read.

use std::path::Path;

use crate::error::{Error, invalid};
use crate::text;

/// Lines in which a text's format shows.
const LINES: usize = 40;

pub const JSON: &str = "JSON";
pub const GPX: &str = "GPX";

pub fn refusal(format: &str) -> Error {
    invalid!(
        "this is {format}, a format that claec-tsp does not read; it reads TSPLIB, tables such as \
         CSV, Excel and Parquet, GeoJSON, GPX, and .npy"
    )
}

/// The refusal of a file that is no text.
pub fn binary(head: &[u8]) -> Error {
    match infer::get(head).map(|kind| kind.extension()) {
        Some(ending) if ending != "zip" => refusal(&format!("a .{ending} file")),
        _ => invalid!(
            "this is neither text nor .npy, and claec-tsp does not read its format; save it as \
             CSV, in UTF-8 or in UTF-16 with a byte order mark"
        ),
    }
}

/// Whether a line is a run of letters that each have a number, such as `G1 X10 Y-2.5` or `X015Y02`.
fn is_machine_code(line: &str) -> bool {
    let code = line.split([';', '(']).next().unwrap_or(line).trim_end_matches('*');
    let mut values = code.split(|letter: char| letter.is_ascii_alphabetic());
    values.next() == Some("")
        && code.contains(['G', 'X'])
        && values.all(|value| text::number(value.trim_end().as_bytes()).is_some())
}

/// The format of a text, if it is neither TSPLIB nor a table.
pub fn text(head: &[u8]) -> Option<&'static str> {
    let lines = head.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let shout = |line: &[u8]| String::from_utf8_lossy(&line[..line.len().min(400)]).to_uppercase();
    let lines: Vec<String> = lines.filter(|line| !line.is_empty()).take(LINES).map(shout).collect();
    let opens = |starts: &[&str]| starts.iter().any(|start| lines[0].starts_with(start));
    let has = |start: &str| lines.iter().any(|line| line.starts_with(start));
    let mentions = |word: &str| lines.iter().any(|line| line.contains(word));
    let after_bracket = lines.first()?.strip_prefix('[').map(str::trim_start);
    let format = match () {
        () if opens(&["<"]) && mentions("<SVG") => "SVG",
        () if opens(&["<"]) && mentions("<GPX") => GPX,
        () if opens(&["<"]) && mentions("<KML") => "KML",
        () if opens(&["<?XML", "<!DOCTYPE", "<HTML"]) => "XML or HTML",
        () if opens(&["{"]) && mentions("\"") => JSON,
        () if after_bracket.is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '{'])) => {
            JSON
        }
        () if opens(&["%PDF", "%!PS"]) => "PDF or PostScript",
        () if has("PROBLEM_FILE") => "one of LKH's parameter files (give its PROBLEM_FILE instead)",
        () if has("%FS") || has("G04 ") => "a Gerber file",
        () if lines.iter().any(|line| line == "M48") => "an Excellon drill file",
        () if lines.iter().filter(|line| is_machine_code(line) && line.len() > 2).count() > 1 => {
            "G-code or a drill file"
        }
        () if opens(&["IN;"]) => "HP-GL",
        () if lines.iter().take(4).any(|line| line == "SECTION") && opens(&["0", "999"]) => "DXF",
        () if lines[0] == "PLY" => "PLY",
        () => return None,
    };
    Some(format)
}

/// Why a text is no table, if it is JSON below a comment or inside Markdown's fence.
pub fn buried_json(head: &[u8]) -> Option<Error> {
    let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).take(LINES);
    lines
        .any(|line| line == b"{" || line.starts_with(b"{\""))
        .then(|| invalid!("this is JSON with other text around it; remove that text"))
}

/// The refusal of a file that could not be read, if its name says why.
pub fn by_ending(path: &Path) -> Option<Error> {
    const ENDINGS: &[&str] = &[
        "drl", "dxf", "gbr", "gcode", "hpgl", "ini", "md", "nc", "ngc", "npz", "obj", "osm", "pcd",
        "pkl", "plt", "py", "shp", "stl", "toml", "xln", "yaml", "yml",
    ];
    let ending = path.extension()?.to_string_lossy().to_lowercase();
    ENDINGS.contains(&ending.as_str()).then(|| refusal(&format!("a .{ending} file")))
}
