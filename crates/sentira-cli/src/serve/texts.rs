//! The models and engines that answer `POST /v1/analyze`.

use std::{
    borrow::Cow,
    collections::HashMap,
    sync::{Arc, PoisonError, RwLock, atomic::Ordering},
};

use anyhow::{Context, Result, bail, ensure};
use prometheus_client::metrics::counter::Counter;
use sentira::{
    Language, Model, Rules,
    lexicon::{self, Categories, Lexicon},
    opinions::Topics,
};
use sentira_io::Results;
use serde_json::{Value, json};

use super::{
    body::MOST_ANSWER_BYTES,
    reply::Refusal,
    request::{MOST_NAME_BYTES, Request, Usual},
};
use crate::{
    analysis::{Analysis, prefix},
    contexts::Contexts,
    engine::Engine,
    scoring::{Scoring, Window, analyzer, check_can_parse, check_has_target},
    translation::Translation,
};

pub const MOST_BYTES: usize = 8 << 20;
const QUICK_BYTES: usize = 4096;
const MOST_KEPT: usize = 64;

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
