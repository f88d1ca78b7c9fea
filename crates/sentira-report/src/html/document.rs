//! A plain page of headings, sentences, tables and simple charts.

use askama::Template;

/// Figures, laid out once for a terminal or for a page.
#[derive(Clone, Debug, Default, Template)]
#[template(path = "document.html")]
pub struct Document {
    /// What it is, such as "Evaluation".
    pub title: String,
    /// What it is of.
    pub subject: String,
    /// Its parts, in order.
    pub blocks: Vec<Block>,
}

/// A part of a [`Document`].
#[derive(Clone, Debug)]
pub enum Block {
    /// The title of what follows.
    Heading(String),
    /// A sentence or two.
    Text(String),
    /// Something that the reader must not miss.
    Warning(String),
    /// Rows of cells, the first of which is the header.
    Table {
        /// The cells.
        rows: Vec<Vec<String>>,
        /// Which columns hold text, and not numbers.
        is_text: Vec<bool>,
        /// Whether its rows and columns stand for the same things, so that the diagonal matters.
        is_matrix: bool,
    },
    /// A bar to either side for each of some things.
    Bars {
        /// What the left and the right stand for.
        ends: [String; 2],
        /// Each thing's name, and its value from -1 to 1.
        bars: Vec<(String, f64)>,
    },
    /// Scatter plots side by side. Only a page has them.
    Scatters(Vec<Scatter>),
}

/// A square of points.
#[derive(Clone, Debug)]
pub struct Scatter {
    /// What they are.
    pub title: String,
    /// What runs to the right, and what runs up.
    pub axes: [String; 2],
    /// Each one's name, and its place along each axis from 0 to 1.
    pub points: Vec<(String, [f64; 2])>,
}

impl Block {
    /// A table that is no matrix.
    pub fn table(rows: Vec<Vec<String>>, is_text: impl Fn(usize) -> bool) -> Self {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        Self::Table { rows, is_text: (0..width).map(is_text).collect(), is_matrix: false }
    }

    /// A table of numbers whose rows and columns have the same names.
    pub fn matrix(rows: Vec<Vec<String>>) -> Self {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        Self::Table { rows, is_text: (0..width).map(|column| column == 0).collect(), is_matrix: true }
    }
}

impl Document {
    /// The whole page.
    pub fn to_html(&self) -> String {
        self.to_string()
    }
}
