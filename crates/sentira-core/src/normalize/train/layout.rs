//! Chooses a normaliser's words, and lays them out as its dictionary.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use compact_str::CompactString;

use super::{
    super::{
        dictionary::{Dictionary, Entry, Id, Reading, SKELETON_WORDS, STEPS, flag, key, skeleton_key},
        letters::{outline, plain, skeleton},
    },
    Material,
    counts::Counts,
};
use crate::{
    storage::{KeyFilter, KeyTableBuilder},
    text::{Doc, TextTables},
};

/// Among how many of the most frequent any word, and a correct one, must be to have an entry. Rarer correct
/// words are left alone, but never suggested.
const MOST_WORDS: [usize; 2] = [60_000, 150_000];
const MOST_BIGRAMS: usize = 250_000;
const SKELETONS: usize = 3000;
const MOST_LETTERS: usize = 40;
const BITS_PER_RARE_WORD: usize = 13;
const LONGEST_FORM_BYTES: usize = 60;
/// What is taken off each bigram's count, for those that were not seen.
const DISCOUNT: f64 = 0.75;
/// How much commoner than a word its accented twin is, if that is what it usually stands for.
const ACCENTED_ODDS: f64 = 3.5;
/// A correct word is doubted only if several of its pairs change it, and more than one in this many.
const RAREST_CHANGE: u16 = 8;

#[derive(Default)]
struct Draft {
    cased: Option<CompactString>,
    /// Its share of all words.
    share: f64,
    flags: u8,
    /// Whether the rules or the pairs name it.
    is_needed: bool,
    /// What it stands for, with the count and the place in the rules.
    readings: BTreeMap<CompactString, (u16, u16)>,
}

type Drafts = HashMap<CompactString, Draft>;

/// The dictionary, and its letters.
pub fn dictionary(tables: &TextTables, material: &Material, counts: &Counts) -> (Dictionary, String) {
    let mut drafts = drafts(tables, material, counts);
    add_readings(tables, material, &mut drafts);
    let mut ranked = Vec::from_iter(drafts.iter().filter(|(form, _)| (1..=LONGEST_FORM_BYTES).contains(&form.len())));
    ranked.sort_unstable_by(|a, b| b.1.share.total_cmp(&a.1.share).then(a.0.cmp(b.0)));
    let is_kept = |rank: usize, draft: &Draft| {
        draft.is_needed || rank < MOST_WORDS[usize::from(draft.flags & flag::COMMON != 0)] && draft.share > 0.0
    };
    let [kept, rare] = [true, false].map(|wanted| {
        Vec::from_iter((0..).zip(&ranked).filter(|(rank, own)| is_kept(*rank, own.1) == wanted).map(|(_, &own)| own))
    });
    let rare = Vec::from_iter(rare.iter().filter(|own| own.1.flags & flag::COMMON != 0).map(|own| key(own.0)));

    let pause = (&CompactString::default(), &Draft::default());
    let mut words = Vec::from_iter(kept.iter().chain([&pause]).map(|&(form, draft)| (outline_of(form), form, draft)));
    // A word that is its own outline comes first, so that one key finds both it and the others.
    words.sort_by_cached_key(|(outline, form, _)| (outline.clone(), outline != *form));
    let unaccented = Vec::from_iter(words.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| {
        alike.iter().map(move |(_, form, draft)| {
            let is_accented = |own: &str| own.chars().map(plain).eq(form.chars()) && own != *form;
            alike.iter().any(|(_, own, other)| is_accented(own) && other.share > ACCENTED_ODDS * draft.share)
        })
    }));
    let ids: HashMap<&str, Id> = words.iter().map(|own| own.1.as_str()).zip(0..).collect();
    let (followers, backoffs) = bigrams(counts, &ids);

    let (mut entries, mut spellings, mut readings) = (Vec::new(), String::from(" "), Vec::new());
    let first_follower = |id: Id| followers.partition_point(|own| own.0 < id) as u32;
    for (id, (outline, form, draft)) in (0..).zip(&words) {
        let joins = words.get(id as usize + 1).is_some_and(|next| next.0 == *outline);
        let more = [
            (joins, flag::JOINS_NEXT),
            (draft.cased.is_some(), flag::CASED),
            (unaccented[id as usize], flag::UNACCENTED),
        ];
        entries.push(Entry {
            spelling: spellings.len() as u32,
            followers: first_follower(id),
            frequency: steps((draft.share * 1e9).log10()) as u8,
            backoff: backoffs[id as usize],
            flags: more.into_iter().fold(draft.flags, |flags, (holds, flag)| flags | if holds { flag } else { 0 }),
            unused: 0,
        });
        spellings.push_str(draft.cased.as_ref().unwrap_or(form));
        let reading = |(to, &(count, listed)): (&CompactString, _)| {
            Some(Reading { from: id, to: *ids.get(&**to)?, count, listed })
        };
        readings.extend(draft.readings.iter().filter_map(reading));
    }
    entries.push(Entry { spelling: spellings.len() as u32, followers: followers.len() as u32, ..Entry::default() });

    let mut keys = KeyTableBuilder::default();
    kept.iter().for_each(|(form, _)| _ = keys.insert(key(form), 2 * ids[form.as_str()]));
    words.iter().zip(0..).skip(1).for_each(|(own, id)| _ = keys.insert(key(&own.0), 2 * id + 1));
    let common = || kept.iter().filter(|own| own.1.flags & flag::COMMON != 0).take(SKELETONS);
    let (mut bones, mut letters) = (String::new(), BTreeMap::<char, usize>::new());
    for (form, _) in common() {
        let (outline, value) = (outline_of(form), 2 * ids[form.as_str()]);
        skeleton(&outline, &mut bones);
        (0..SKELETON_WORDS).find(|&rank| *keys.insert(skeleton_key(&bones, rank), value) == value);
        outline.chars().filter(|own| own.is_alphabetic()).for_each(|own| *letters.entry(own).or_default() += 1);
    }
    let mut alphabet = Vec::from_iter(letters.keys().copied());
    alphabet.sort_by_key(|letter| Reverse(letters[letter]));
    alphabet.truncate(MOST_LETTERS);
    alphabet.sort_unstable();

    // A section cannot be empty.
    readings.insert(0, Reading::default());
    let dictionary = Dictionary {
        keys: keys.build(),
        entries: entries.into(),
        spellings: spellings.into_bytes().into(),
        followers: Vec::from_iter(followers.iter().map(|own| own.1).chain([0])).into(),
        readings: readings.into(),
        rare: KeyFilter::new(rare.iter().copied(), rare.len() * BITS_PER_RARE_WORD / 8),
    };
    (dictionary, alphabet.into_iter().collect())
}

fn steps(logarithm: f64) -> f64 {
    (logarithm * f64::from(STEPS)).round()
}

fn outline_of(form: &str) -> String {
    let mut out = String::new();
    outline(form.chars(), &mut out);
    out
}

/// A word or phrase as the tokeniser folds it.
fn folded(tables: &TextTables, term: &str, doc: &mut Doc) -> CompactString {
    let (tokens, mut form) = (tables.tokenize_term(term, doc), Vec::new());
    for index in tokens.clone() {
        form.extend((index > tokens.start && !doc.touches_next(index - 1)).then_some(b' '));
        form.extend(doc.form(&doc.tokens()[index]));
    }
    CompactString::from_utf8_lossy(&form)
}

/// Every word of the texts and the lists.
fn drafts(tables: &TextTables, Material { words, frequencies, .. }: &Material, counts: &Counts) -> Drafts {
    let (mut drafts, doc) = (Drafts::new(), &mut Doc::default());
    let total: f64 = frequencies.iter().map(|own| own.1).sum();
    for (word, count) in frequencies.iter().filter(|own| own.1 > 0.0) {
        drafts.entry(folded(tables, word, doc)).or_default().share += count / total / 2.0;
    }
    let part = if frequencies.is_empty() { 1.0 } else { 0.5 } / counts.words.max(1) as f64;
    for counted in &counts.forms {
        let draft = drafts.entry(counted.form.clone()).or_default();
        // Beside a larger corpus, one sighting would overstate a rare word.
        draft.share += (f64::from(counted.count) - if frequencies.is_empty() { 0.0 } else { DISCOUNT }).max(0.0) * part;
        draft.cased = counted.usual_case().map(Into::into);
        if words.is_empty() {
            draft.flags = if draft.cased.is_some() && counted.small == 0 { flag::NAME } else { flag::COMMON };
        }
    }
    for word in words {
        let draft = drafts.entry(folded(tables, word, doc)).or_default();
        draft.flags |= if word.contains(char::is_uppercase) { flag::NAME } else { flag::COMMON };
    }
    for word in words.iter().filter(|word| word.contains(char::is_uppercase)) {
        let draft = drafts.entry(folded(tables, word, doc)).or_default();
        if draft.flags == flag::NAME {
            draft.cased.get_or_insert(word.into());
        }
    }
    drafts.retain(|form, _| !form.contains(' '));
    drafts
}

fn add_readings(tables: &TextTables, Material { rules, examples, .. }: &Material, drafts: &mut Drafts) {
    let doc = &mut Doc::default();
    let mut add = |typed: &str, meant: &str, count: u16, listed: u16| {
        let [from, to] = [typed, meant].map(|term| folded(tables, term, doc));
        if !from.is_empty() && !to.is_empty() {
            if listed > 0 && meant.contains(char::is_uppercase) {
                drafts.entry(to.clone()).or_default().cased = Some(meant.into());
            }
            let reading = drafts.entry(from).or_default().readings.entry(to).or_default();
            *reading = (reading.0.saturating_add(count), if reading.1 > 0 { reading.1 } else { listed });
        }
    };
    for rule in &rules.forms {
        rule.meant.iter().zip(1..=u16::MAX).for_each(|(meant, place)| add(&rule.typed, meant, 0, place));
    }
    for example in examples {
        example.pairs.iter().for_each(|(bytes, normal)| add(&example.text[bytes.clone()], normal, 1, 0));
    }
    let mut meant = Vec::from_iter(rules.interjections.iter().map(|own| folded(tables, own, doc)));
    for (form, draft) in drafts.iter_mut() {
        let kept = draft.readings.get(form).map_or(0, |own| own.0);
        let is_correct = draft.flags & (flag::COMMON | flag::NAME) != 0 || !form.contains(char::is_alphabetic);
        draft.readings.retain(|to, &mut (count, listed)| {
            to == form || listed > 0 || !is_correct || count > 1 + kept / RAREST_CHANGE
        });
        if is_correct && draft.readings.keys().all(|to| to == form) {
            draft.readings.clear();
        }
        if !draft.readings.is_empty() {
            (draft.flags, draft.is_needed) = (draft.flags | flag::INFORMAL, true);
            meant.extend(draft.readings.keys().filter(|&to| to != form).cloned());
        }
    }
    for form in meant {
        let shares = form.split(' ').map(|word| drafts.get(word).map_or(0.0, |own| own.share));
        let share = shares.fold(f64::MAX, f64::min);
        let draft = drafts.entry(form.clone()).or_default();
        (draft.share, draft.is_needed) = (share, true);
        // A phrase is as good as a word, though none is typed as one.
        draft.flags |= if form.contains(' ') { flag::COMMON } else { 0 };
    }
}

/// The commonest bigrams, each as its first word and its entry among the followers; and every word's backoff.
fn bigrams(counts: &Counts, ids: &HashMap<&str, Id>) -> (Vec<(Id, u32)>, Vec<u8>) {
    let counted = |place: u32| &counts.forms[place as usize];
    let id = |place: u32| ids.get(counted(place).form.as_str()).copied();
    let known =
        counts.bigrams.iter().filter_map(|(&pair, &count)| Some((Reverse(count), id(pair[0])?, id(pair[1])?, pair)));
    let mut kept = Vec::from_iter(known);
    kept.sort_unstable();
    kept.truncate(MOST_BIGRAMS);
    kept.sort_unstable_by_key(|own| (own.1, own.2));
    let total: f64 = counts.forms.iter().map(|own| f64::from(own.count)).sum();
    let (mut followers, mut backoffs) = (Vec::new(), vec![0; ids.len()]);
    for own in kept.chunk_by(|a, b| a.1 == b.1) {
        let share = |count: u32| (f64::from(count) - DISCOUNT) / f64::from(counted(own[0].3[0]).count.max(1));
        let left = (1.0 - own.iter().map(|own| share(own.0.0)).sum::<f64>()).max(1e-3);
        backoffs[own[0].1 as usize] = steps(-left.log10()) as u8;
        followers.extend(own.iter().map(|&(Reverse(count), first, second, pair)| {
            let lift = share(count) * total / f64::from(counted(pair[1]).count) + left;
            (first, second << 8 | u32::from((steps(lift.log10()) + 128.0) as u8))
        }));
    }
    (followers, backoffs)
}
