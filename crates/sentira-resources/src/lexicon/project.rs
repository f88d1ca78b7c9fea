//! Translates a lexicon through a dictionary (Saralegi and San Vicente 2013, section 3.2).

use std::collections::BTreeMap;

use sentira_core::{
    lexicon::{Entry, Grammar, Lexicon},
    model::Model,
    syntax::Tag,
    text::Language,
};
use serde::Serialize;

use super::{
    Dictionary,
    witness::{Witness, language_of},
};
use crate::{ResourceError, rounded};

/// For each language, an adjective's ending and its adverb's. The first that fits makes the adverb.
const ADVERBS: [(&str, &[(&str, &str)]); 5] = [
    ("en", &[("ic", "ically"), ("le", "ly"), ("ll", "lly"), ("ue", "uly"), ("y", "ily"), ("", "ly")]),
    ("es", &[("o", "amente"), ("dor", "doramente"), ("", "mente")]),
    (
        "fr",
        &[
            ("eux", "eusement"),
            ("eur", "eusement"),
            ("if", "ivement"),
            ("ant", "amment"),
            ("ent", "emment"),
            ("el", "ellement"),
            ("er", "èrement"),
            ("e", "ement"),
            ("é", "ément"),
            ("i", "iment"),
            ("u", "ument"),
            ("", "ement"),
        ],
    ),
    ("ru", &[("ский", "ски"), ("щий", "ще"), ("ый", "о"), ("ий", "о"), ("ой", "о")]),
    ("zh", &[("", "")]),
];
/// A translation is kept if this share of the words that it translates lean its way...
const LEAST_SUPPORT: f64 = 0.3;
/// ...or the evidence leans its way by this much. It is dropped if that leans the other way by as much.
const LEAST_OPINION: f64 = 0.2;

/// How a translation was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// The dictionary has the word.
    Dictionary,
    /// It has the word that this is a plural, a participle or another form of.
    Lemma,
    /// It has the adjective that this adverb comes from, and an adverb was made of each translation.
    Adverb,
}

impl Route {
    /// Its name in a review file.
    pub fn as_str(self) -> &'static str {
        ["dictionary", "lemma", "adverb"][self as usize]
    }
}

/// A translation of one or more of a lexicon's terms.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The translation.
    pub term: String,
    /// The mean score of those terms.
    pub score: f64,
    /// Its part of speech.
    pub tag: Option<Tag>,
    /// The terms.
    pub sources: Vec<String>,
    /// The most direct way by which one led to it.
    pub route: Route,
    /// Of all the words that it translates, the share that lean its way, less the share that lean the other.
    pub support: f64,
    /// What the evidence says of it by itself, from -1 to 1.
    pub evidence: Option<f64>,
    /// Whether it belongs in the lexicon, until someone has checked.
    pub keep: bool,
}

/// How much of a lexicon was translated.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Its different positive and negative terms.
    pub terms: usize,
    /// How many of them have a translation.
    pub translated: usize,
    /// That as a share.
    pub coverage: f64,
    /// How many were translated by each [`Route`].
    pub routes: BTreeMap<&'static str, usize>,
    /// How many have a translation that is kept.
    pub translated_and_kept: usize,
    /// How many different translations there are.
    pub candidates: usize,
    /// How many of those are kept.
    pub kept: usize,
}

/// A lexicon in another language, for someone to check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Projection {
    /// By the first term that each translates, and then the likeliest first.
    pub candidates: Vec<Candidate>,
    /// How much was translated.
    pub coverage: Coverage,
}

type Translation = (String, Option<Tag>);

struct Translator<'a> {
    dictionary: &'a Dictionary,
    languages: [Option<Language>; 2],
}

impl Translator<'_> {
    fn adverbs(&self, side: usize) -> &'static [(&'static str, &'static str)] {
        let language = self.languages[side];
        ADVERBS.iter().find(|(code, _)| language.is_some_and(|own| own.as_str() == *code)).map_or(&[], |own| own.1)
    }

    /// Those with one of these parts of speech, or all if there are none such.
    fn look_up(&self, word: &str, tags: &[Tag]) -> Option<Vec<Translation>> {
        let all = self.dictionary.forward.get(word)?.iter().filter(|(_, tag)| *tag != Some(Tag::Propn));
        let fitting =
            Vec::from_iter(all.clone().filter(|(_, tag)| tag.is_some_and(|tag| tags.contains(&tag))).cloned());
        Some(if fitting.is_empty() { all.cloned().collect() } else { fitting }).filter(|found| !found.is_empty())
    }

    fn translate(&self, word: &str, tags: &[Tag]) -> Option<(Route, Vec<Translation>)> {
        let spellings = [word.to_owned(), word.replace('-', " "), word.replace('-', "")];
        let direct = spellings.iter().find_map(|word| self.look_up(word, tags));
        let by_lemma = || {
            Grammar::builtin().lemmas(word, self.languages[0]?).find_map(|lemma| self.look_up(&lemma.concat(), tags))
        };
        let routes = direct.map(|found| (Route::Dictionary, found));
        routes.or_else(|| Some((Route::Lemma, by_lemma()?))).or_else(|| Some((Route::Adverb, self.by_adjective(word)?)))
    }

    fn by_adjective(&self, adverb: &str) -> Option<Vec<Translation>> {
        let mut adjectives =
            self.adverbs(0).iter().filter_map(|(old, new)| Some([adverb.strip_suffix(new)?, old].concat()));
        let mut found = adjectives.find_map(|adjective| self.look_up(&adjective, &[Tag::Adj]))?;
        found.retain(|(word, tag)| !word.contains(' ') && tag.is_none_or(|tag| tag == Tag::Adj));
        let adverb =
            |word: &str| self.adverbs(1).iter().find_map(|(old, new)| Some([word.strip_suffix(old)?, new].concat()));
        let adverbs = Vec::from_iter(found.iter().filter_map(|(word, _)| Some((adverb(word)?, Some(Tag::Adv)))));
        (!adverbs.is_empty()).then_some(adverbs)
    }
}

impl Projection {
    /// Translates the positive and negative terms. `evidence` is a model of the other language, which
    /// ranks a term's translations and overrules those that have lost its feeling.
    pub fn new(
        model: &Model,
        lexicon: &Lexicon,
        dictionary: &Dictionary,
        evidence: Option<&Model>,
    ) -> Result<Self, ResourceError> {
        let mut senses = BTreeMap::<String, Vec<&Entry>>::new();
        for entry in lexicon.entries.iter().filter(|entry| entry.score != 0.0 && !entry.term.ends_with('*')) {
            senses.entry(entry.term.to_lowercase()).or_default().push(entry);
        }
        let mean = |scores: Vec<f64>| scores.iter().sum::<f64>() / scores.len() as f64;
        let score_of =
            |word: &str| senses.get(word).map_or(0.0, |own| mean(own.iter().map(|entry| entry.score).collect()));
        let languages = [
            language_of(model, dictionary.forward.keys().map(String::as_str)),
            language_of(model, dictionary.backward.keys().map(String::as_str)),
        ];
        let (translator, mut coverage) = (Translator { dictionary, languages }, Coverage::default());
        let mut found = BTreeMap::<String, Candidate>::new();
        for (word, entries) in &senses {
            let tags = Vec::from_iter(entries.iter().filter_map(|entry| entry.tag));
            let Some((route, translations)) = translator.translate(word, &tags) else { continue };
            *coverage.routes.entry(route.as_str()).or_default() += 1;
            for (term, tag) in translations {
                let (sources, evidence) = (Vec::new(), None);
                let new = Candidate {
                    term: term.clone(),
                    score: 0.0,
                    tag,
                    sources,
                    route,
                    support: 0.0,
                    evidence,
                    keep: false,
                };
                let own = found.entry(term).or_insert(new);
                own.route = own.route.min(route);
                own.sources.extend((own.sources.last() != Some(word)).then(|| word.clone()));
            }
        }
        let mut witness = evidence.map(|evidence| Witness::new(evidence, languages[1])).transpose()?;
        let mut candidates = Vec::from_iter(found.into_values());
        for own in &mut candidates {
            own.score = rounded(mean(own.sources.iter().map(|word| score_of(word)).collect()));
            let others =
                dictionary.backward.get(&own.term).into_iter().flatten().filter(|word| !own.sources.contains(word));
            let vote = |word: &String| f64::from((score_of(word) * own.score + 0.0).total_cmp(&0.0) as i8);
            own.support = rounded(mean(own.sources.iter().chain(others).map(vote).collect()));
            own.evidence = witness.as_mut().map(|witness| witness.opinion(&own.term));
            own.keep = own.leaning() > -LEAST_OPINION
                && (own.support >= LEAST_SUPPORT || own.support > 0.0 && own.leaning() >= LEAST_OPINION);
        }
        candidates.sort_by(|a, b| {
            a.sources[0]
                .cmp(&b.sources[0])
                .then(b.leaning().total_cmp(&a.leaning()))
                .then(b.support.total_cmp(&a.support))
        });
        let kept = || candidates.iter().filter(|own| own.keep);
        let translated = coverage.routes.values().sum();
        let coverage = Coverage {
            terms: senses.len(),
            translated,
            coverage: rounded(translated as f64 / senses.len().max(1) as f64),
            translated_and_kept: std::collections::BTreeSet::from_iter(kept().flat_map(|own| &own.sources)).len(),
            candidates: candidates.len(),
            kept: kept().count(),
            ..coverage
        };
        Ok(Self { candidates, coverage })
    }

    /// The translations that are kept.
    pub fn lexicon(&self) -> Lexicon {
        self.candidates
            .iter()
            .filter(|own| own.keep)
            .map(|own| Entry { tag: own.tag, ..Entry::new(&own.term, own.score) })
            .collect()
    }
}

impl Candidate {
    /// How far the evidence leans its way.
    fn leaning(&self) -> f64 {
        self.evidence.map_or(0.0, |evidence| evidence * self.score.signum() + 0.0)
    }
}
