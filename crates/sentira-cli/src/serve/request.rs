//! The body of `POST /v1/analyze`, and its answer.

use std::{borrow::Cow, collections::BTreeMap, sync::atomic::AtomicUsize};

use anyhow::{Result, anyhow, ensure};
use hyper::StatusCode;
use prometheus_client::metrics::counter::Counter;
use sentira::{Language, lexicon::Categories};
use sentira_io::text_of;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{body::check_answer, reply::Refusal};
use crate::{engine::Engine, fields::Lists};

const MOST_TEXTS: usize = 10_000;
/// Each word may match each of a request's own rules and topics, and each match repeats a name.
const MOST_RULE_BYTES: usize = 16 << 10;
const MOST_RULES: usize = 100;
pub const MOST_NAME_BYTES: usize = 64;
const MOST_RULED_BYTES: usize = 64 << 10;

/// No member of it is a path.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request<'a> {
    #[serde(borrow, deserialize_with = "even_if_null")]
    text: Option<&'a RawValue>,
    texts: Option<Vec<&'a RawValue>>,
    #[serde(deserialize_with = "even_if_null")]
    target: Option<&'a RawValue>,
    targets: Option<Vec<&'a RawValue>>,
    pub lang: Option<Language>,
    window: Option<usize>,
    probabilities: bool,
    explain: bool,
    sentences: bool,
    emotions: bool,
    aspects: bool,
    pub prefix: Option<String>,
    pub topics: Option<Listed>,
    pub lexicon: Option<BTreeMap<String, f64>>,
    pub rules: Option<String>,
    pub categories: Option<Listed>,
}

fn even_if_null<'a, D: serde::Deserializer<'a>>(value: D) -> Result<Option<&'a RawValue>, D::Error> {
    Deserialize::deserialize(value).map(Some)
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give `topics` and `categories` as a list of names, or as an object of lists of words")]
pub enum Listed {
    Names(Vec<String>),
    Words(BTreeMap<String, Vec<String>>),
}

impl Listed {
    fn names(&self) -> Vec<&String> {
        match self {
            Self::Names(names) => names.iter().collect(),
            Self::Words(lists) => lists.keys().collect(),
        }
    }

    /// With `has_names`, each name is one of its own words.
    pub fn to_categories(&self, has_names: bool) -> Categories {
        let mut all = Categories::default();
        match self {
            Self::Names(names) => names.iter().for_each(|name| all.add(name, name)),
            Self::Words(lists) => lists.iter().for_each(|(name, words)| {
                words.iter().chain(has_names.then_some(name)).for_each(|word| all.add(name, word));
            }),
        }
        all
    }
}

/// The options of a request whose engine is kept: its lists, its language, and with a target its window.
pub type Usual = (Lists, Option<Language>, Option<Option<usize>>);

impl<'a> Request<'a> {
    pub fn new(body: &'a [u8]) -> Result<Self, Refusal> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        if !body.trim_ascii_start().starts_with(b"{") {
            return Err(Refusal::bad(r#"the body must be a JSON object, such as {"text": "I love it"}"#));
        }
        let own: Self =
            serde_json::from_slice(body).map_err(|error| Refusal::bad(format!("cannot read the body: {error}")))?;
        let (count, topics) = (own.texts().len(), own.topics.as_ref().map(Listed::names).unwrap_or_default());
        let too_large = |what: String| Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, what));
        Err(Refusal::bad(match &own {
            _ if count > MOST_TEXTS => return too_large(format!("there are over {MOST_TEXTS} texts; split them")),
            Self { rules: Some(rules), .. }
                if rules.len() > MOST_RULE_BYTES || rules.matches([':', '：']).count() > MOST_RULES =>
            {
                return too_large(
                    "`rules` is over the limit of 16 KiB or 100 rules; start the server with --rules".into(),
                );
            }
            _ if topics.len() > MOST_RULES => return too_large("there are over 100 `topics`; split them".into()),
            _ if (own.rules.is_some() || own.topics.is_some())
                && own.texts().iter().any(|text| text.get().len() > MOST_RULED_BYTES) =>
            {
                return too_large("with `rules` or `topics`, a text is over the limit of 64 KiB; split it".into());
            }
            _ if topics.iter().copied().chain(&own.prefix).any(|name| name.len() > MOST_NAME_BYTES) => {
                "`prefix` or a topic's name is over 64 bytes; shorten it"
            }
            Self { categories: Some(_), rules: None, .. } => "`categories` are for `rules`; give those too",
            _ if own.text.is_some() == own.texts.is_some() => "give either `text` or `texts`",
            Self { target: Some(_), targets: Some(_), .. } => "give either `target` or `targets`",
            Self { targets: Some(all), .. } if all.len() != count => "give `targets` one for each text",
            Self { window: Some(_), target: None, targets: None, .. } => "`window` needs `target` or `targets`",
            _ => return Ok(own),
        }))
    }

    fn texts(&self) -> &[&'a RawValue] {
        self.texts.as_deref().unwrap_or(self.text.as_slice())
    }

    pub fn window(&self) -> Option<Option<usize>> {
        (self.target.is_some() || self.targets.is_some()).then_some(self.window)
    }

    pub fn lists(&self) -> Lists {
        let &Self { probabilities, explain, sentences, emotions, .. } = self;
        Lists { probabilities, explain, sentences, emotions, aspects: self.aspects || self.topics.is_some() }
    }

    pub fn usual(&self) -> Option<Usual> {
        let is_usual = matches!(self, Self { prefix: None, topics: None, lexicon: None, rules: None, .. });
        is_usual.then(|| (self.lists(), self.lang, self.window()))
    }

    /// Each text's fields and its target, end to end.
    fn cells(&self, width: usize) -> Result<Vec<Cow<'a, str>>> {
        let (texts, mut cells) = (self.texts(), Vec::new());
        let fields = width - usize::from(self.window().is_some());
        for (row, &text) in texts.iter().enumerate() {
            let listed: Option<Vec<&RawValue>> =
                serde_json::from_str(if fields > 1 { text.get() } else { "null" }).unwrap_or(None);
            let own = listed.as_deref().unwrap_or(std::slice::from_ref(&text));
            ensure!(own.len() <= fields, "text {} has more than the model's {fields} fields", row + 1);
            for field in own.iter().map(|own| own.get()) {
                let problem =
                    || anyhow!("text {} is a list or an object; give a string, or several as `texts`", row + 1);
                cells.push((!field.starts_with(['[', '{'])).then(|| text_of(field)).ok_or_else(problem)?);
            }
            cells.resize(row * width + fields, Cow::default());
            cells.extend(self.targets.as_ref().map(|all| all[row]).or(self.target).map(|own| text_of(own.get())));
        }
        Ok(cells)
    }

    pub fn answer(
        &self,
        engine: &Engine,
        counter: &Counter,
        score: impl Fn(&[&str], &AtomicUsize) -> Result<Vec<Vec<u8>>>,
    ) -> Result<Vec<u8>, Refusal> {
        let cells = self.cells(engine.width).map_err(Refusal::bad)?;
        let parts = score(&Vec::from_iter(cells.iter().map(AsRef::as_ref)), &AtomicUsize::new(0));
        let parts = parts.map_err(|error| Refusal::of_work(&format!("{error:#}")))?;
        let bytes = parts.iter().map(Vec::len).sum();
        check_answer(bytes)?;
        counter.inc_by((cells.len() / engine.width) as u64);
        let [start, end] = if self.texts.is_some() { ["{\"results\":[", "]}"] } else { [""; 2] };
        let mut answer = Vec::with_capacity(bytes + 16);
        answer.extend_from_slice(start.as_bytes());
        parts.iter().for_each(|part| answer.extend_from_slice(part));
        answer.pop_if(|last| *last == b',');
        answer.extend_from_slice(end.as_bytes());
        Ok(answer)
    }
}
