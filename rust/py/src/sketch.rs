//! What matplotlib is to draw, as dictionaries. Points are x and y in turn.

use claec_tsp_io::{Corner, START, Scene, hex};
use numpy::{IntoPyArray, PyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

type Corners = Py<PyArray1<f64>>;

#[derive(IntoPyObject)]
pub struct Sketch {
    pub caption: String,
    pub globe: bool,
    pub scene: SceneObject,
}

/// See [`Scene`].
#[derive(IntoPyObject)]
pub struct SceneObject {
    view: [f64; 4],
    squeeze: f64,
    line_width: f64,
    /// Each one's colour, label, paths, and legs with an arrow.
    layers: Vec<(String, Option<&'static str>, Vec<Corners>, Corners)>,
    dots: Corners,
    /// With its colour.
    start: Option<(Corner, String)>,
    numbers: Vec<(Corner, usize)>,
    inset: Option<Py<PyAny>>,
}

impl SceneObject {
    pub fn new(py: Python<'_>, scene: Scene) -> PyResult<Self> {
        let Scene { view, squeeze, line_width, layers, dots, start, numbers, inset } = scene;
        let array = |corners: Vec<Corner>| corners.into_flattened().into_pyarray(py).unbind();
        let layers = layers.into_iter().map(|layer| {
            let paths = layer.paths.into_iter().map(array).collect();
            (hex(layer.colour), layer.label, paths, array(layer.arrows.into_flattened()))
        });
        Ok(Self {
            view,
            squeeze,
            line_width,
            layers: layers.collect(),
            dots: array(dots),
            start: start.map(|at| (at, hex(START))),
            numbers,
            inset: inset.map(|inset| Self::new(py, *inset)?.into_py_any(py)).transpose()?,
        })
    }
}
