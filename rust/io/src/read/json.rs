//! JSON whose long arrays are parsed an item at a time. A tree of the whole file would take tens of
//! times its size.

use std::collections::HashMap;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Error, Result, invalid};

fn broken(error: serde_json::Error) -> Error {
    invalid!("not JSON: {error}")
}

/// A value whose syntax has been checked, but which is still text.
#[derive(Clone, Copy)]
pub struct Json<'a>(&'a RawValue);

impl<'a> Json<'a> {
    pub fn new(file: &'a [u8]) -> Result<Self> {
        serde_json::from_slice(file).map(Self).map_err(broken)
    }

    pub fn tree(self) -> Result<Value> {
        serde_json::from_str(self.0.get()).map_err(broken)
    }

    /// The items, if this is an array.
    pub fn items(self) -> Option<Vec<Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.0.get()).ok()?;
        Some(items.into_iter().map(Self).collect())
    }

    /// What is no object has no members.
    pub fn members(self) -> Members<'a> {
        Members(serde_json::from_str(self.0.get()).unwrap_or_default())
    }
}

pub struct Members<'a>(HashMap<String, &'a RawValue>);

impl<'a> Members<'a> {
    /// Those of a whole file, whose syntax this checks.
    pub fn of(file: &'a [u8]) -> Result<Self> {
        match serde_json::from_slice(file) {
            Err(error) if !error.is_data() => Err(broken(error)),
            members => Ok(Self(members.unwrap_or_default())),
        }
    }

    pub fn get(&self, name: &str) -> Option<Json<'a>> {
        self.0.get(name).copied().map(Json)
    }

    /// A member that is absent is null.
    pub fn tree(&self, name: &str) -> Result<Value> {
        self.get(name).map_or(Ok(Value::Null), Json::tree)
    }
}
