//! Respellings of a token's form, which is UTF-8 held as bytes.

use super::tables::TextTables;

/// How many bytes the character that starts with this one has.
#[inline(always)]
pub(super) fn char_len(first: u8) -> usize {
    (first.leading_ones() as usize).clamp(1, 4)
}

/// The characters of a form.
#[inline]
pub fn chars(mut form: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        // Branches on the usual lengths let the processor run ahead.
        let len = match *form.first()? {
            ..0x80 => 1,
            0xc0..0xe0 => 2,
            first => char_len(first),
        };
        form.split_off(..len)
    })
}

/// How many characters a form has.
#[inline]
pub fn char_count(form: &[u8]) -> usize {
    form.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// Where the last character starts.
#[inline]
pub fn last_char_start(form: &[u8]) -> usize {
    form.iter().rposition(|&byte| byte & 0xc0 != 0x80).unwrap_or(0)
}

/// Each character, with how many of the same come just before it.
#[inline(always)]
fn with_repeats(form: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let (mut previous, mut repeats) = (0, 0);
    chars(form).map(move |letter| {
        let packed = match *letter {
            [ascii] => ascii.into(),
            [first, second] => u16::from_be_bytes([first, second]).into(),
            _ => letter.iter().fold(0, |packed, &byte| packed << 8 | u32::from(byte)),
        };
        repeats = if packed == previous { repeats + 1 } else { 0 };
        previous = packed;
        (letter, repeats)
    })
}

/// How many letters are drawn out, to three or more: two in "reeeallyyy".
pub fn elongations(form: &[u8]) -> usize {
    with_repeats(form).filter(|&(letter, repeats)| repeats == 2 && !letter[0].is_ascii_digit()).count()
}

/// Writes `form` with each drawn-out letter cut to one, or to two if its bit in `doubled` is set.
pub fn shorten(form: &[u8], mut doubled: u32, out: &mut Vec<u8>) {
    out.clear();
    for (letter, repeats) in with_repeats(form) {
        if repeats < 2 {
            out.extend(letter);
        } else if repeats == 2 {
            out.truncate(out.len() - if doubled & 1 == 0 { letter.len() } else { 0 });
            doubled >>= 1;
        }
    }
}

/// Writes `form` with no accents.
pub fn unaccent(tables: &TextTables, form: &[u8], out: &mut Vec<u8>) {
    out.clear();
    if form.is_ascii() {
        return out.extend_from_slice(form);
    }
    for letter in chars(form) {
        match tables.plain_letter(letter) {
            Some([ascii, 0]) => out.push(ascii),
            Some(pair) => out.extend(pair),
            None => out.extend(letter),
        }
    }
}

/// Writes `form` with no accents, apostrophes or doubled letters: what is most often mistyped.
pub fn loosen(tables: &TextTables, form: &[u8], out: &mut Vec<u8>) {
    out.clear();
    for (letter, _) in with_repeats(form).filter(|&(_, repeats)| repeats == 0) {
        match tables.plain_letter(letter) {
            Some([b'\'', _]) => {}
            Some([ascii, 0]) => out.push(ascii),
            Some(pair) => out.extend(pair),
            None => out.extend(letter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawn_out_letters_shorten_to_one_or_two() {
        let shortened = |form: &str, doubled| {
            let mut out = Vec::new();
            shorten(form.as_bytes(), doubled, &mut out);
            String::from_utf8(out).unwrap()
        };
        assert_eq!(elongations("reeeallllyyy".as_bytes()), 3);
        assert_eq!(shortened("reeeallllyyy", 0b010), "really");
        assert_eq!(shortened("клаааасс", 0), "класс");
        assert_eq!(elongations(b"1000th"), 0);
    }
}
