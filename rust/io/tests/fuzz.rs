//! Damaged files give a problem, a tour or an error; never a panic.
//!
//! `PROPTEST_CASES=5000000 cargo test --release -p claec-tsp-io` makes a long run of it.

use claec_tsp_core::{Cities, Matrix, Metric, Points, Problem};
use claec_tsp_io::{Kind, Origin, ReadOptions, SavedTour, parse, parse_tour};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

const SAMPLES: &[&[u8]] = &[
    b"NAME: a\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nFIXED_EDGES_SECTION\n1 2\n-1\nNODE_COORD_SECTION\n1 0 0\n3 1 1\n2 2 0\nEOF\n",
    b"DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_DIAG_ROW\nEDGE_WEIGHT_SECTION\n0 1 2 0 3 0\n",
    b"Title\n\nid;\"x\";y\n1;0,0;0\n2;2;0\n3;1;1\n",
    b"# lat lon\n0 0\n2 0\n1 1\n",
    b"x1,y1,x2,y2\n0,0,1,1\n2,2,3,3\n",
    b",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n",
    b"TYPE: TOUR\nDIMENSION: 3\nTOUR_SECTION\n1 3 2\n-1\n",
    b"3 3\n0 1 5\n1 2 5\n2 0 5\n",
    b"3\n0 2 1\n",
    b"0 0 2 0 1 1 output 1 2 3 1\n",
    b"name,at\na,POINT (0 0)\nb,\"2.0, 0\"\n",
    b"DIMENSION: 3\nSCALE: 2\nEDGE_WEIGHT_TYPE: EXACT_2D\nNODE_COORD_SECTION\n1 0 0 a\n0 1 1\n2 2 0\n",
    b"id,name\n1,a\n0,b\n2,c\n",
    b"from,to,minutes\na,b,1\nb,c,2\nc,a,3\n",
    b"TYPE: HCP\nDIMENSION: 3\nEDGE_DATA_FORMAT: EDGE_LIST\nEDGE_DATA_SECTION\n1 2\n2 3\n3 1\n-1\n",
    br#"{"durations":[[0,1],[null,0]],"sources":[{"name":"a","location":[4,52]},{"location":[5,52]}]}"#,
    br#"{"type":"Feature","properties":{"lat":1},"geometry":{"type":"MultiPoint","coordinates":[[0,0],[2,0]]}}"#,
    br#"<gpx version="1.1"><wpt lat="0" lon="0"><name>a</name></wpt><wpt lat="2" lon="0"></wpt></gpx>"#,
    b"\x93NUMPY\x01\x00\x3a\x00{'descr': '|u1', 'fortran_order': True, 'shape': (3, 2), }\x00\x02\x01\x00\x00\x01",
];
const SPLINTERS: &[&[u8]] = &[
    b"",
    b"\n",
    b"\r",
    b",",
    b";",
    b" ",
    b"\"",
    b"#",
    b"0",
    b"1",
    b"3",
    b"-1",
    b".",
    b"x",
    b"nan",
    b"inf",
    b"1e999",
    b"30000",
    b"4294967296",
    b"99999999999999999999",
    b"\xff\xfe",
    b"\x1f\x8b",
    b"\nDIMENSION: 0\n",
    b"\nEDGE_WEIGHT_TYPE: EUC_3D\n",
    b"\nNODE_COORD_SECTION\n",
    b"\nEOF\n",
];

const KINDS: &[Option<Kind>] = &[None, None, Some(Kind::Matrix), Some(Kind::Strokes)];

/// A sample with a few stretches replaced.
fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let any_byte = any::<u8>().prop_map(|byte| vec![byte]);
    let splinter = prop_oneof![4 => select(SPLINTERS).prop_map(<[u8]>::to_vec), 1 => any_byte];
    let edit = (any::<Index>(), prop_oneof![4 => 0..3_usize, 1 => 0..60_usize], splinter);
    (select(SAMPLES), prop::collection::vec(edit, 0..6)).prop_map(|(sample, edits)| {
        let mut bytes = sample.to_vec();
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed), inserted);
        }
        bytes
    })
}

fn config() -> Config {
    let cases =
        if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { 30_000 };
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_problem_that_is_read_is_usable(bytes in damaged(), kind in select(KINDS)) {
        let options = ReadOptions { kind, keep_rows: true, ..ReadOptions::default() };
        if let Ok(input) = parse(Box::new(&bytes[..]), &options) {
            let tour: Vec<u32> = (0..input.problem.len() as u32).collect();
            prop_assert!(tour.len() <= bytes.len());
            prop_assert!(!input.problem.length(&tour, &[]).value().is_nan());
        }
    }

    #[test]
    fn a_tour_that_is_read_is_a_permutation(bytes in damaged(), cities in select(&[0, 1, 3, 3, 3][..]), matrix: bool) {
        let points = Points::new([0.0, 0.0, 2.0, 0.0, 1.0, 1.0][..2 * cities].to_vec(), 2, Metric::EUCLIDEAN).unwrap();
        let distances = Matrix::new(vec![1.0; cities * cities], cities).unwrap();
        let problem: Problem = if matrix { Cities::Matrix(distances) } else { Cities::Points(points) }.into();
        if let Ok(SavedTour { mut tour, .. }) = parse_tour(Box::new(&bytes[..]), Origin::default(), &problem, &ReadOptions::default()) {
            tour.sort_unstable();
            prop_assert_eq!(tour, (0..cities as u32).collect::<Vec<_>>());
        }
    }
}
