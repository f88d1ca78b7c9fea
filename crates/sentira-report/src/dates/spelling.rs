//! Reads one date, as people and programs write it.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, Weekday};

use super::DateOrder;

const YEARS: std::ops::RangeInclusive<i32> = 1900..=2100;
/// Excel's numbers for the days of 1970 to 2099.
const SERIALS: std::ops::Range<f64> = 25_569.0..73_051.0;

/// A word names a month if it is the start of one of these, and has three letters.
const MONTHS: [&str; 12] = [
    "january enero janvier января январь",
    "february febrero février fevrier февраля февраль",
    "march marzo mars марта",
    "april abril avril апреля апрель",
    "may mayo mai мая май",
    "june junio juin июня июнь",
    "july julio juillet июля июль",
    "august agosto août aout августа",
    "september septiembre setiembre septembre сентября сентябрь",
    "october octubre octobre октября октябрь",
    "november noviembre novembre ноября ноябрь",
    "december diciembre décembre decembre декабря декабрь",
];

/// What a cell says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spelt {
    Plain(NaiveDateTime),
    /// Three numbers whose order the cell does not show.
    Numbers {
        numbers: [u16; 3],
        hour: u8,
        is_dotted: bool,
    },
}

impl Spelt {
    /// Any time zone is ignored: a row belongs to the day on its writer's calendar.
    pub fn read(cell: &str) -> Option<Self> {
        if cell.len() > 120 {
            return None;
        }
        let number = cell.split_once(['.', ',']).map_or([cell, ""], Into::into);
        if number.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit())) && number[0].len() > 2 {
            return of_number(number[0], number[1]).filter(|own| YEARS.contains(&own.year())).map(Self::Plain);
        }
        let Parts { numbers, month, hour, unit } = Parts::of(&cell.to_lowercase())?;
        let plain = |year, month, day| moment(year, month, day, hour).map(Self::Plain);
        let is_year = |number: u16| number >= 1000;
        match (&numbers[..], month) {
            (&[year, month, day], _) if is_year(year) || cell.contains('年') => plain(year, month, day),
            (&[a, b, c], _) => {
                let is_dotted = cell.split(' ').next().is_some_and(|date| date.matches('.').count() > 1);
                Some(Self::Numbers { numbers: [a, b, c], hour, is_dotted })
            }
            (&[year, day], Some(month)) if is_year(year) => plain(year, month, day),
            (&[day, year], Some(month)) => plain(year, month, day),
            // Excel writes a month as "Mar-24", and a day as "24-Mar".
            (&[year], Some(month))
                if is_year(year) || cell.ends_with(char::is_numeric) && cell.contains(['-', '\'', '’']) =>
            {
                plain(year, month, 1)
            }
            (&[year, month] | &[month, year], None) if is_year(year) => match unit {
                None => plain(year, month, 1),
                Some('q' | 't') if (1..=4).contains(&month) => plain(year, 3 * month - 2, 1),
                Some('w') => NaiveDate::from_isoywd_opt(year.into(), month.into(), Weekday::Mon)
                    .filter(|monday| YEARS.contains(&monday.year()))
                    .map(|monday| Self::Plain(monday.into())),
                Some(_) => None,
            },
            _ => None,
        }
    }

    pub fn in_order(self, order: DateOrder) -> Option<NaiveDateTime> {
        match (self, order) {
            (Self::Plain(moment), _) => Some(moment),
            (Self::Numbers { numbers: [day, month, year], hour, .. }, DateOrder::DayFirst)
            | (Self::Numbers { numbers: [month, day, year], hour, .. }, DateOrder::MonthFirst)
            | (Self::Numbers { numbers: [year, month, day], hour, .. }, DateOrder::YearFirst) => {
                moment(year, month, day, hour)
            }
        }
    }
}

fn moment(year: u16, month: u16, day: u16, hour: u8) -> Option<NaiveDateTime> {
    let year = i32::from(year)
        + if year < 70 {
            2000
        } else if year < 100 {
            1900
        } else {
            0
        };
    let date = NaiveDate::from_ymd_opt(year, month.into(), day.into()).filter(|_| YEARS.contains(&year))?;
    date.and_hms_opt(hour.into(), 0, 0)
}

/// A year, Excel's number for a day, digits run together, or Unix time in any unit.
fn of_number(whole: &str, fraction: &str) -> Option<NaiveDateTime> {
    let part = |from: usize, len: usize| whole.get(from..from + len)?.parse::<u16>().ok();
    let unix = |seconds: i64| Some(DateTime::from_timestamp(seconds, 0)?.naive_utc());
    match whole.len() {
        4 if fraction.bytes().any(|digit| digit != b'0') => moment(part(0, 4)?, fraction.parse().ok()?, 1, 0),
        4 => moment(part(0, 4)?, 1, 1, 0),
        5 => {
            let days = format!("{whole}.{fraction}0").parse().ok().filter(|days| SERIALS.contains(days))?;
            unix(((days - SERIALS.start) * 86_400.0_f64).round() as i64)
        }
        6 => moment(part(0, 4)?, part(4, 2)?, 1, 0),
        8 | 12 | 14 => moment(part(0, 4)?, part(4, 2)?, part(6, 2)?, part(8, 2).unwrap_or(0) as u8),
        9 | 10 => unix(whole.parse().ok()?),
        13 | 16 | 19 => unix(whole[..10].parse().ok()?),
        _ => None,
    }
}

/// The numbers of a date, without those of its time and zone.
#[derive(Default)]
struct Parts {
    numbers: Vec<u16>,
    month: Option<u16>,
    hour: u8,
    /// The first letter of any other word, which may mark a quarter or a week, as in 2024-Q1.
    unit: Option<char>,
}

impl Parts {
    fn has_date(&self) -> bool {
        self.numbers.len() + usize::from(self.month.is_some()) >= 3
    }

    fn of(cell: &str) -> Option<Self> {
        let (mut parts, mut rest, mut has_time) = (Self::default(), cell, false);
        let mut numbers_before_time = 0;
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        while let Some(first) = rest.chars().next() {
            let token;
            (token, rest) = rest.split_at(match first {
                '0'..='9' => digits(rest),
                _ if first.is_alphabetic() => rest.find(|own: char| !own.is_alphabetic()).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            });
            let is_hour = rest.strip_prefix([':', 'h', '时', '点']).is_some_and(|minutes| digits(minutes) > 0);
            let just_timed = has_time && parts.numbers.len() == numbers_before_time;
            match token {
                _ if first.is_ascii_digit() && is_hour && !has_time => {
                    let is_afternoon = parts.hour == 12;
                    (parts.hour, has_time, numbers_before_time) = (token.parse().ok()?, true, parts.numbers.len());
                    parts.hour += 12 * u8::from(is_afternoon && parts.hour < 12);
                    parts.hour -=
                        12 * u8::from(parts.hour == 12 && ["上午", "凌晨"].iter().any(|own| cell.contains(own)));
                    rest = rest.trim_start_matches(|own: char| own.is_ascii_digit() || ":.,h时点分秒".contains(own));
                }
                "+" | "-" if has_time && (token == "+" || parts.has_date() || just_timed && digits(rest) == 4) => {
                    // A zone's offset.
                    rest = rest.trim_start_matches(|own: char| own.is_ascii_digit() || own == ':');
                }
                _ if first.is_ascii_digit() => parts.numbers.push(token.parse().ok()?),
                "pm" | "p" | "下午" | "晚上" | "日下午" if parts.hour < 12 => parts.hour += 12,
                "am" | "a" if parts.hour == 12 && (token == "am" || rest.starts_with(".m")) => parts.hour = 0,
                _ if first.is_alphabetic() => {
                    // The last such word, since "mar" is also a Tuesday.
                    parts.month = month(token).or(parts.month);
                    parts.unit = parts.unit.or(Some(first).filter(|own| !"年月".contains(*own)));
                }
                _ => {}
            }
        }
        Some(parts)
    }
}

fn month(word: &str) -> Option<u16> {
    let is_named = |names: &&str| names.split(' ').any(|name| name.starts_with(word));
    (word.chars().count() >= 3).then(|| MONTHS.iter().position(is_named)).flatten().map(|index| index as u16 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str) -> Option<String> {
        Some(Spelt::read(cell)?.in_order(DateOrder::DayFirst)?.format("%F %H").to_string())
    }

    #[test]
    fn usual_spellings_give_the_same_day() {
        let days = "2024-03-05|2024/3/5|2024.03.05|20240305|05/03/2024|5.3.24|5-3-2024|5 March 2024|March 5th, 2024|05-Mar-24|\
            Tue, 5 MAR 2024|mar. 5 mars 2024|5 de marzo de 2024|5 марта 2024 г.|2024年3月5日|24年3月5日|45356|45356.0|1709596800|\
            Reviewed in the United States on March 5, 2024|5/3/2024 12:00 AM|5/3/2024 12:30 a.m.|2024年3月5日 上午12:30|mar 05/03/2024";
        for cell in days.split('|') {
            assert_eq!(read(cell).as_deref(), Some("2024-03-05 00"), "{cell}");
        }
        let evenings = "2024-03-05T17:30:00Z|2024-03-05 17:30:00.123-08:00|2024-03-05T17:30:00+0100|05/03/2024 5:30 PM|\
            Tue Mar 05 17:30:00 +0000 2024|Tue Mar 05 17:30:00 -0800 2024|Tue Mar 05 17:30:00 PDT 2024|Tue, 5 Mar 2024 17:30:00 -0800|\
            5 mars 2024 à 17h30|17:30 2024-03-05|5:30 PM - 5 Mar 2024|2024/03/05 5:30:00 PM GMT+1|2024年3月5日 下午5:30|45356,73|\
            1709659800000|1709659800.5|20240305173000|202403051730|Tue Mar 05 2024 17:30:00 GMT-0800 (Pacific Standard Time)";
        for cell in evenings.split('|') {
            assert_eq!(read(cell).as_deref(), Some("2024-03-05 17"), "{cell}");
        }
        for cell in
            ["2024-03", "03/2024", "March 2024", "2024年3月", "202403", "2024.03", "2024.3", "Mar-24", "Mar '24"]
        {
            assert_eq!(read(cell).as_deref(), Some("2024-03-01 00"), "{cell}");
        }
        assert!(["2024Q2", "Q2 2024", "2024-W14"].iter().all(|cell| read(cell).as_deref() == Some("2024-04-01 00")));
    }

    #[test]
    fn other_things_are_no_dates() {
        for cell in [
            "3 days ago",
            "2024-Q5",
            "5-Mar",
            "2024-02-30",
            "March 5",
            "17:30",
            "5",
            "0000-00-00",
            "99999999",
            "n/a",
            ".",
        ] {
            assert_eq!(read(cell), None, "{cell}");
        }
    }

    #[test]
    fn no_cell_causes_a_panic() {
        let (mut rng, pieces) = (
            fastrand::Rng::with_seed(1),
            ["1", "20", "255", "9999", ":", "-", "+", ".", " ", "pm", "mar", "年", "h", "下午", "é"],
        );
        let cells =
            (0..50_000).map(|_| (0..rng.usize(..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>());
        assert!(cells.filter_map(|cell| read(&cell)).all(|date| ("1900".."2101").contains(&date.as_str())));
    }
}
