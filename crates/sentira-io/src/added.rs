//! The fields that are added to each row.

/// A field's name and type.
#[derive(Clone, Debug)]
pub struct Added {
    /// Its name.
    pub name: String,
    /// What it holds, for formats whose columns have types.
    pub shape: Shape,
}

/// What a field holds. Any may be null.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A string.
    Text,
    /// True or false.
    Boolean,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A list of these.
    List(Box<Shape>),
    /// An object with these members.
    Object(Vec<(String, Shape)>),
}

impl Shape {
    /// An object with these members.
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Object(members.into_iter().map(|(name, shape)| (name.to_owned(), shape)).collect())
    }
}
