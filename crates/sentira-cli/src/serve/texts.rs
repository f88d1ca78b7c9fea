//! `POST /v1/analyze`.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    sync::{
        Arc, PoisonError, RwLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hyper::StatusCode;
use prometheus_client::metrics::counter::Counter;
use sentira::{
    Language, Model, Rules,
    lexicon::{self, Categories, Lexicon},
    opinions::Topics,
};
use sentira_io::{Results, text_of};
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use super::{
    body::{MOST_ANSWER_BYTES, check_answer},
    reply::Refusal,
};
use crate::{
    analysis::{Analysis, prefix},
    contexts::Contexts,
    engine::Engine,
    fields::Lists,
    scoring::{Scoring, Window, analyzer, check_can_parse, check_has_target},
    translation::Translation,
};

pub const MOST_BYTES: usize = 8 << 20;
const MOST_TEXTS: usize = 10_000;
const QUICK_BYTES: usize = 4096;
const MOST_KEPT: usize = 64;
/// Each word may match each of a request's own rules and topics, and each match repeats a name.
const MOST_RULE_BYTES: usize = 16 << 10;
const MOST_RULES: usize = 100;
const MOST_NAME_BYTES: usize = 64;
const MOST_RULED_BYTES: usize = 64 << 10;

/// No member of it is a path.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request<'a> {
    #[serde(borrow, deserialize_with = "even_if_null")]
    text: Option<&'a RawValue>,
    texts: Option<Vec<&'a RawValue>>,
    #[serde(deserialize_with = "even_if_null")]
    target: Option<&'a RawValue>,
    targets: Option<Vec<&'a RawValue>>,
    lang: Option<Language>,
    window: Option<usize>,
    probabilities: bool,
    explain: bool,
    sentences: bool,
    emotions: bool,
    aspects: bool,
    prefix: Option<String>,
    topics: Option<Listed>,
    lexicon: Option<BTreeMap<String, f64>>,
    rules: Option<String>,
    categories: Option<Listed>,
}

fn even_if_null<'a, D: serde::Deserializer<'a>>(value: D) -> Result<Option<&'a RawValue>, D::Error> {
    Deserialize::deserialize(value).map(Some)
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give `topics` and `categories` as a list of names, or as an object of lists of words")]
enum Listed {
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
    fn to_categories(&self, has_names: bool) -> Categories {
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
type Usual = (Lists, Option<Language>, Option<Option<usize>>);

pub struct Texts {
    /// The models for whole texts or windows, and for targets.
    whole: Cow<'static, Model>,
    aimed: Cow<'static, Model>,
    categories: Categories,
    lang: Option<Language>,
    translation: Translation,
    kept: RwLock<HashMap<Usual, Arc<Engine>>>,
}

impl Texts {
    pub fn new(scoring: &Scoring, translation: Translation) -> Result<Self> {
        let whole = scoring.open(Some(Window { window: Some(1) }))?;
        let is_own = scoring.model.is_some() || scoring.escalation.escalate.is_some();
        let aimed = if is_own { whole.clone() } else { scoring.open(Some(Window { window: None }))? };
        scoring.analyzer(&whole, None)?;
        check_can_parse(&whole, false)?;
        Ok(Self {
            whole,
            aimed,
            categories: scoring.ruled.categories()?,
            lang: scoring.lang,
            translation,
            kept: RwLock::default(),
        })
    }

    pub fn describe(&self) -> Value {
        let Self { whole: model, .. } = self;
        json!({
            "name": model.card().name, "labels": model.labels().names(), "task": model.labels().task(),
            "fields": model.fields(), "languages": model.languages(), "needs_target": model.needs_target(),
            "escalates_to": model.escalation().map(|own| &own.card().name),
        })
    }

    /// `None` if it would take long enough to hold up other requests.
    pub fn answer_quickly(&self, body: &[u8], counter: &Counter) -> Result<Option<Vec<u8>>, Refusal> {
        let Some(request) = (body.len() <= QUICK_BYTES).then(|| Request::new(body)).transpose()? else {
            return Ok(None);
        };
        let engine = self.known(&request).filter(|own| own.is_quick(body.len()));
        engine.map(|own| request.answer(&own, counter, |cells, _| Ok(vec![own.score(cells)?]))).transpose()
    }

    /// It uses rayon's threads.
    pub fn answer(&self, body: &[u8], counter: &Counter) -> Result<Vec<u8>, Refusal> {
        let request = Request::new(body)?;
        let engine = self.known(&request).map_or_else(|| self.engine(&request), Ok).map_err(Refusal::bad)?;
        request.answer(&engine, counter, |cells, taken| {
            engine.score_in_parts(cells, |bytes| taken.fetch_add(bytes, Ordering::Relaxed) <= MOST_ANSWER_BYTES)
        })
    }

    fn known(&self, request: &Request) -> Option<Arc<Engine>> {
        self.kept.read().unwrap_or_else(PoisonError::into_inner).get(&request.usual()?).cloned()
    }

    fn engine(&self, request: &Request) -> Result<Arc<Engine>> {
        let (target, lang) = (request.window().map(|window| Window { window }), request.lang.or(self.lang));
        let model = self.model(request)?;
        check_has_target(&model, target.is_some())?;
        analyzer(&model, lang, target)?;
        let topics = request.topics.as_ref().map(|own| Topics::new(sentira::builtin(), &own.to_categories(true)));
        let text_columns = if model.fields().len() > 1 { model.fields().to_vec() } else { vec!["text".to_owned()] };
        let width = text_columns.len() + usize::from(target.is_some());
        let analysis = Analysis {
            prefix: prefix(request.prefix.as_deref().unwrap_or("sentiment"))?,
            lists: request.lists(),
            translation: self.translation.clone(),
            contexts: Contexts::plain(target.is_some()),
            model,
            lang,
            target,
            topics,
            text_columns,
        };
        let engine = Arc::new(Engine::new(analysis, width, Results::json));
        if let Some(usual) = request.usual() {
            let mut kept = self.kept.write().unwrap_or_else(PoisonError::into_inner);
            if kept.len() == MOST_KEPT {
                kept.clear();
            }
            kept.insert(usual, engine.clone());
        }
        Ok(engine)
    }

    /// The server's, with the request's lexicon over its own and the request's rules in place of its own.
    fn model(&self, request: &Request) -> Result<Cow<'static, Model>> {
        let mut model = if request.window() == Some(None) { &self.aimed } else { &self.whole }.clone();
        if let Some(terms) = request.lexicon.as_ref().filter(|own| !own.is_empty()) {
            let read =
                lexicon::read(sentira::builtin(), &json!(terms).to_string(), None).context("cannot use `lexicon`")?;
            if let Some(first) = read.malformed.first() {
                bail!("cannot use `lexicon`: {first}");
            }
            let all: Vec<Lexicon> = model.lexicon().cloned().into_iter().chain([read.lexicon]).collect();
            model = Cow::Owned(model.with_overlay(lexicon::merge(sentira::builtin(), &all))?);
        }
        if let Some(rules) = &request.rules {
            let mut categories = self.categories.clone();
            categories.merge(request.categories.as_ref().map(|own| own.to_categories(false)).unwrap_or_default());
            let rules: Rules = rules.parse().context("in `rules`")?;
            ensure!(
                rules.labels().iter().all(|own| own.len() <= MOST_NAME_BYTES),
                "a rule's label is over 64 bytes; shorten it"
            );
            let ruled = model.with_rules(rules, &categories, sentira::builtin());
            model = Cow::Owned(ruled.context("in `rules`")?);
        }
        Ok(model)
    }
}

impl<'a> Request<'a> {
    fn new(body: &'a [u8]) -> Result<Self, Refusal> {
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

    fn window(&self) -> Option<Option<usize>> {
        (self.target.is_some() || self.targets.is_some()).then_some(self.window)
    }

    fn lists(&self) -> Lists {
        let &Self { probabilities, explain, sentences, emotions, .. } = self;
        Lists { probabilities, explain, sentences, emotions, aspects: self.aspects || self.topics.is_some() }
    }

    fn usual(&self) -> Option<Usual> {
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

    fn answer(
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
