//! Compiles Unicode's data, OpenCC's and text.toml into a model's text tables.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use ferrous_opencc::{OpenCC, config::BuiltinConfig};
use sentira_core::text::{Folding, Pattern, TextTables, TextTablesBuilder, class};
use serde::Deserialize;
use unicode_normalization::{UnicodeNormalization, char::compose};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeEmoji, UnicodeGeneralCategory};

const ACCENTS: std::ops::RangeInclusive<char> = '\u{300}'..='\u{36f}';

/// The contents of text.toml.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextSettings {
    emoticons: BTreeMap<char, String>,
    folds: BTreeMap<char, String>,
    lookalikes: Lookalikes,
    words: Words,
}

#[derive(Deserialize)]
struct Lookalikes {
    latin: String,
    cyrillic: String,
}

#[derive(Deserialize)]
struct Words {
    block_tags: String,
    inline_tags: String,
    code_tags: String,
    domains: String,
    abbreviations: String,
    letters: String,
}

pub fn build(settings: &TextSettings) -> Result<TextTables> {
    let TextSettings { emoticons, folds, lookalikes, words } = settings;
    let simplifier = OpenCC::from_config(BuiltinConfig::T2s)?;
    let folds: HashMap<char, char> =
        folds.iter().flat_map(|(&to, from)| from.chars().map(move |from| (from, to))).collect();
    let fold = |character| folded(character, &folds, &simplifier);

    let mut builder = TextTablesBuilder::default();
    let lists = [
        (Pattern::Tag, &words.block_tags, '\n'),
        (Pattern::Tag, &words.inline_tags, ' '),
        (Pattern::Tag, &words.code_tags, '{'),
        (Pattern::Domain, &words.domains, '.'),
        (Pattern::Abbreviation, &words.abbreviations, '.'),
    ];
    for (pattern, list, value) in
        lists.into_iter().chain(emoticons.iter().map(|(&emoji, list)| (Pattern::Emoticon, list, emoji)))
    {
        for item in list.split_whitespace() {
            builder.insert(pattern, &item.chars().map(fold).collect::<String>(), value);
        }
    }
    for (pattern, pairs) in
        [(Pattern::LatinLookalike, &lookalikes.latin), (Pattern::CyrillicLookalike, &lookalikes.cyrillic)]
    {
        for pair in pairs.split_whitespace() {
            let (at, twin) =
                pair.char_indices().nth(1).with_context(|| format!("{pair:?} is not a pair of letters"))?;
            builder.insert(pattern, &pair[..at], twin);
        }
    }
    for letter in ('a'..'\u{2000}').filter(|letter| letter.is_lowercase()) {
        for (accent, composed) in ACCENTS.filter_map(|accent| Some((accent, compose(letter, accent)?))) {
            builder.insert(
                Pattern::Composition,
                &format!("{letter}{accent}"),
                fold(composed).chars().next().unwrap_or(composed),
            );
        }
    }
    for letter in words.letters.chars().filter(|letter| letter.is_alphabetic()) {
        builder.insert_letter(letter, letter.nfd().next().unwrap_or(letter));
    }
    Ok(builder.build(|character| folding(character, &fold(character))))
}

/// A character in lower case, at its ordinary width, and Simplified.
fn folded(character: char, folds: &HashMap<char, char>, simplifier: &OpenCC) -> String {
    if let Some(other) = folds.get(&character) {
        return other.to_string();
    }
    let compatible: String =
        character.nfkc().flat_map(char::to_lowercase).filter(|part| !ACCENTS.contains(part)).collect();
    let compatible =
        compatible.chars().map(|part| folds.get(&part).copied().unwrap_or(part)).collect::<String>().replace('œ', "oe");
    let mut parts = compatible.chars();
    let usable = match (parts.next(), parts.next()) {
        (Some(single), None) if is_han(single) => return simplifier.convert(&compatible),
        // Spacing accents would become spaces, and emoji such as ™ and ‼ would lose their meaning.
        (Some(single), None) => single.is_whitespace() == character.is_whitespace() && !is_emoji(character),
        _ => {
            character == '…'
                || character.is_alphabetic()
                    && compatible.len() <= 4
                    && compatible.chars().all(|part| part.is_ascii_alphabetic())
        }
    };
    if usable { compatible } else { character.to_string() }
}

fn folding(character: char, folded: &str) -> Folding {
    match character {
        '\u{200d}' => return Folding::JOIN,
        _ if ACCENTS.contains(&character) => return Folding::COMBINE,
        // Variation selectors, skin tones, the keycap, and blank fillers.
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{20e3}' | '\u{3164}' => {
            return Folding::DROP;
        }
        _ if character.general_category() == GeneralCategory::Format => return Folding::DROP,
        _ => {}
    }
    let mut bits = folded.chars().next().map_or(0, class_of);
    if bits & class::LETTER != 0 && character.is_uppercase() {
        bits |= class::UPPER;
    }
    let changed = !folded.chars().eq([character]);
    changed.then(|| Folding::replace(folded, bits)).flatten().unwrap_or(Folding::keep(bits))
}

fn class_of(character: char) -> u8 {
    let group = character.general_category_group();
    match character {
        _ if character.is_whitespace() || character.is_control() => class::SPACE,
        _ if is_han(character) => class::HAN,
        _ if is_emoji(character) => class::EMOJI,
        _ if character.general_category() == GeneralCategory::DecimalNumber => class::DIGIT,
        _ if !matches!(group, GeneralCategoryGroup::Letter | GeneralCategoryGroup::Mark) => 0,
        '\0'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' => class::LATIN,
        '\u{400}'..='\u{52f}' => class::CYRILLIC,
        _ => class::OTHER_LETTER,
    }
}

fn is_han(character: char) -> bool {
    matches!(character, '〇' | '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Unassigned places among the pictographs count, since they will be emoji.
fn is_emoji(character: char) -> bool {
    character > '\u{2000}' && character.is_emoji_char() || ('\u{1f900}'..='\u{1faff}').contains(&character)
}
