//! One JSON object a line, with keys in order and integers in full however long.

use std::fmt::{self, Display, Write};

use sparselife::{Engine, Int, Rect, Rule};

/// A JSON object: `Object::new().with("period", 4).with("name", None::<&str>)`.
#[derive(Default)]
pub struct Object {
    members: String,
}

impl Object {
    pub fn new() -> Self {
        Self::default()
    }

    #[must_use]
    pub fn with(mut self, key: &str, value: impl Value) -> Self {
        let comma = if self.members.is_empty() { "" } else { "," };
        self.members.extend([comma, "\"", key, "\":", &value.to_json()]);
        self
    }

    /// Leaves the key out if there is no value, where [`Self::with`] would write `null`.
    #[must_use]
    pub fn with_some(self, key: &str, value: Option<impl Value>) -> Self {
        value.into_iter().fold(self, |object, value| object.with(key, value))
    }
}

impl Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}", self.members)
    }
}

/// What can stand after a key.
pub trait Value {
    fn to_json(&self) -> String;
}

macro_rules! written_as_displayed {
    ($($type:ty)*) => {$(
        impl Value for $type {
            fn to_json(&self) -> String {
                self.to_string()
            }
        }
    )*};
}
written_as_displayed!(bool i32 i64 u32 u64 usize Int Object);

macro_rules! written_as_text {
    ($($type:ty)*) => {$(
        impl Value for $type {
            fn to_json(&self) -> String {
                self.to_string().as_str().to_json()
            }
        }
    )*};
}
written_as_text!(String Engine Rule);

/// Always with a decimal point, so that readers see one type.
impl Value for f64 {
    fn to_json(&self) -> String {
        if self.is_finite() { format!("{self:?}") } else { "null".into() }
    }
}

impl Value for str {
    fn to_json(&self) -> String {
        let mut json = String::from('"');
        for c in self.chars() {
            match c {
                '"' | '\\' => json.extend(['\\', c]),
                c if c.is_control() => _ = write!(json, "\\u{:04x}", u32::from(c)),
                c => json.push(c),
            }
        }
        json + "\""
    }
}

impl Value for Rect {
    fn to_json(&self) -> String {
        let corner = Object::new().with("x", self.x()).with("y", self.y());
        corner.with("width", self.width()).with("height", self.height()).to_json()
    }
}

impl<T: Value + ?Sized> Value for &T {
    fn to_json(&self) -> String {
        T::to_json(self)
    }
}

impl<T: Value> Value for Option<T> {
    fn to_json(&self) -> String {
        self.as_ref().map_or_else(|| "null".into(), T::to_json)
    }
}

impl<T: Value> Value for [T] {
    fn to_json(&self) -> String {
        format!("[{}]", self.iter().map(T::to_json).collect::<Vec<_>>().join(","))
    }
}

impl<T: Value> Value for Vec<T> {
    fn to_json(&self) -> String {
        self.as_slice().to_json()
    }
}

/// A pair is a list of two, as `[x,y]`.
impl<T: Value> Value for (T, T) {
    fn to_json(&self) -> String {
        [&self.0, &self.1].to_json()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_and_numbers_are_whole() {
        let object = Object::new()
            .with("text", "a\"b\\c\n\u{1b}é")
            .with("far", Int::from(1) << 80)
            .with("cells", vec![(1, -2)])
            .with("heat", 4.0)
            .with("name", None::<&str>);
        assert_eq!(
            object.to_string(),
            r#"{"text":"a\"b\\c\u000a\u001bé","far":1208925819614629174706176,"cells":[[1,-2]],"heat":4.0,"name":null}"#
        );
    }
}
