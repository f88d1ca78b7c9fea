//! What a cell holds. Every value travels as text, with its kind beside it.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    Empty,
    #[default]
    Text,
    /// A whole number that a double, and so a spreadsheet, holds exactly.
    Integer,
    /// One that needs 64 bits.
    LongInteger,
    Float,
    Bool,
    /// As in `2024-03-01`.
    Date,
    /// As in `2024-03-01 17:30:00`, with no zone.
    DateTime,
    /// A time of day or a duration, as in `17:30:00`.
    Time,
    /// A list, an object, or a number with more digits than any of those holds.
    Json,
}

/// A spreadsheet shows this many digits of a number.
const SHEET_DIGITS: usize = 15;

impl Kind {
    pub const ALL: [Self; 10] = [
        Self::Empty,
        Self::Text,
        Self::Integer,
        Self::LongInteger,
        Self::Float,
        Self::Bool,
        Self::Date,
        Self::DateTime,
        Self::Time,
        Self::Json,
    ];

    /// The kind that keeps every digit of a valid JSON number.
    pub fn of_number(number: &str) -> Self {
        fn digits(number: &str) -> String {
            let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
            mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
        }
        let is_short = number.len() - usize::from(number.starts_with('-')) <= SHEET_DIGITS;
        let is_exact = |float: f64| float.is_finite() && digits(&format!("{float:e}")) == digits(number);
        match number.contains(['.', 'e', 'E']) {
            false if is_short => Self::Integer,
            false if number.parse::<i64>().is_ok() => Self::LongInteger,
            true if is_short && !number.contains(['e', 'E']) || number.parse().is_ok_and(is_exact) => Self::Float,
            _ => Self::Json,
        }
    }

    /// The kind of a valid JSON value.
    pub fn of_json(value: &str) -> Self {
        match value.as_bytes().first() {
            Some(b'"') => Self::Text,
            Some(b'[' | b'{') => Self::Json,
            Some(b't' | b'f') => Self::Bool,
            Some(b'n') | None => Self::Empty,
            Some(_) => Self::of_number(value),
        }
    }

    /// The kind of a CSV cell: a number only if it would be written back as it is, so `007` is text.
    pub fn of_plain(cell: &str) -> Self {
        let plain = cell.strip_suffix(".0").unwrap_or(cell);
        let is_same = |number: f64| number.is_finite() && number.to_string() == plain;
        match cell {
            "" => Self::Empty,
            _ if cell.parse().is_ok_and(is_same) && Self::of_number(cell).is_number() => Self::of_number(cell),
            _ => Self::Text,
        }
    }

    /// The same for a column of them.
    pub fn of_plain_column(rows: &[Vec<String>], column: usize) -> Self {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| Self::of_plain(cell)).fold(Self::Empty, Self::join)
    }

    /// Whether a double holds it.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Float)
    }

    /// Whether its text is JSON as it stands.
    pub fn is_json(self) -> bool {
        matches!(self, Self::Integer | Self::LongInteger | Self::Float | Self::Bool | Self::Json)
    }

    /// The kind of a column that holds both.
    pub fn join(self, other: Self) -> Self {
        let are = |a, b| (self, other) == (a, b) || (other, self) == (a, b);
        match (self, other) {
            (kind, Self::Empty) | (Self::Empty, kind) => kind,
            _ if self == other => self,
            _ if are(Self::Integer, Self::LongInteger) => Self::LongInteger,
            _ if are(Self::Integer, Self::Float) => Self::Float,
            _ if are(Self::Date, Self::DateTime) => Self::DateTime,
            _ if self.is_json() && other.is_json() => Self::Json,
            _ => Self::Text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Kind::{self, *};

    #[test]
    fn no_digit_is_lost_to_a_number() {
        let numbers = ["-12", "1234567890123456789", "0.30000000000000004", "1e-7", "123456789012345678901", "1e999"];
        assert_eq!(numbers.map(Kind::of_number), [Integer, LongInteger, Float, Float, Json, Json]);
        assert_eq!(Kind::of_number("1234567890.123456789"), Json);
        let cells = ["4", "4.0", "-4.5", "007", "1.10", "+33", "1e5", "1234567890123456", "inf", ""];
        assert_eq!(cells.map(Kind::of_plain), [Integer, Float, Float, Text, Text, Text, Text, Text, Text, Empty]);
    }

    #[test]
    fn a_column_has_one_kind_whatever_the_order_of_its_rows() {
        for (index, kind) in Kind::ALL.into_iter().enumerate() {
            assert_eq!(kind as usize, index);
            for [a, b] in Kind::ALL.into_iter().flat_map(|a| Kind::ALL.map(|b| [a, b])) {
                assert_eq!(kind.join(a).join(b), b.join(kind).join(a));
            }
        }
    }
}
