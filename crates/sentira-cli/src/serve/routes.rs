//! Leads each request to its work, and keeps large work off the threads that take requests.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use hyper::{
    Method, Request, StatusCode,
    body::Incoming,
    header::{self, HeaderValue},
};
use serde_json::json;
use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};

use super::{
    access::Access,
    body::{Bodies, discard},
    metrics::{self, Metrics},
    openapi,
    reply::{HTML, JSON, Refusal, Reply, reply},
    texts::{self, Texts},
    uploads::{self, Uploads, Wanted},
};
use crate::{console::Console, scoring::Scoring, translation::Translation};

const MOST_QUEUED: usize = 64;
const MOST_UPLOADS: usize = 2;
/// Work may take this many times as long as a slow client.
const PATIENCES: u32 = 10;

#[derive(Clone, Copy)]
enum Route {
    /// Its kind and its text.
    File(&'static str, &'static str),
    Health,
    Document,
    Metrics,
    Model,
    Analyze,
    Upload(Wanted),
}

const ROUTES: [(&str, Route); 10] = [
    ("/v1/analyze", Route::Analyze),
    ("/v1/model", Route::Model),
    ("/v1/table/columns", Route::Upload(Wanted::Columns)),
    ("/v1/table/report", Route::Upload(Wanted::Report)),
    ("/v1/table/scored", Route::Upload(Wanted::Scored)),
    ("/health", Route::Health),
    ("/metrics", Route::Metrics),
    ("/openapi.json", Route::Document),
    ("/", Route::File(HTML, include_str!("page.html"))),
    ("/page.js", Route::File("text/javascript; charset=utf-8", include_str!("page.js"))),
];

pub struct Server {
    /// How long a slow client is waited for.
    pub patience: Duration,
    access: Access,
    bodies: Bodies,
    metrics: Metrics,
    texts: Texts,
    uploads: Uploads,
    threads: usize,
    queue: Arc<Semaphore>,
    uploading: Arc<Semaphore>,
}

impl Server {
    pub fn new(
        access: Access,
        scoring: Scoring,
        translation: Translation,
        threads: usize,
        patience: Duration,
    ) -> Result<Self> {
        Ok(Self {
            patience,
            access,
            bodies: Bodies::new(),
            metrics: Metrics::new(),
            texts: Texts::new(&scoring, translation.clone())?,
            uploads: Uploads { scoring, translation, threads },
            threads,
            queue: Semaphore::new(MOST_QUEUED).into(),
            uploading: Semaphore::new(MOST_UPLOADS).into(),
        })
    }

    pub async fn answer(self: Arc<Self>, mut request: Request<Incoming>) -> Reply {
        let (started, found) = (Instant::now(), ROUTES.into_iter().find(|own| own.0 == request.uri().path()));
        let reply = self.follow(found.map(|own| own.1), &mut request).await.unwrap_or_else(Refusal::into_reply);
        discard(request);
        self.metrics.record(found.map_or("other", |own| own.0), reply.status(), started.elapsed());
        reply
    }

    async fn follow(self: &Arc<Self>, route: Option<Route>, request: &mut Request<Incoming>) -> Result<Reply, Refusal> {
        if !matches!(route, Some(Route::Health)) {
            self.access.check_site(request.headers())?;
        }
        let route = route
            .ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such path; /openapi.json lists them"))?;
        let method = if matches!(route, Route::Analyze | Route::Upload(_)) { "POST" } else { "GET" };
        if request.method() != method && (request.method(), method) != (&Method::HEAD, "GET") {
            let mut reply =
                Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("this path takes {method}")).into_reply();
            reply.headers_mut().insert(header::ALLOW, HeaderValue::from_static(method));
            return Ok(reply);
        }
        if !matches!(route, Route::File(..) | Route::Health | Route::Document) {
            self.access.check_token(request.headers())?;
        }
        Ok(match route {
            Route::File(kind, text) => reply(kind, text),
            Route::Health => reply(JSON, json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION") }).to_string()),
            Route::Document => reply(JSON, openapi::document().to_string()),
            Route::Metrics => reply(metrics::KIND, self.metrics.to_text(MOST_QUEUED - self.queue.available_permits())),
            Route::Model => reply(JSON, self.texts.describe().to_string()),
            Route::Analyze => self.analyze(request).await?,
            Route::Upload(wanted) => self.upload(wanted, request).await?,
        })
    }

    async fn analyze(self: &Arc<Self>, request: &mut Request<Incoming>) -> Result<Reply, Refusal> {
        if request.uri().query().is_some_and(|own| !own.is_empty()) {
            return Err(Refusal::bad("give the options in the JSON body, not in the address"));
        }
        let body = self.bodies.read(request, texts::MOST_BYTES, self.patience).await?;
        if let Some(answer) = self.texts.answer_quickly(&body.bytes, &self.metrics.texts)? {
            return Ok(reply(JSON, answer));
        }
        self.apart(&self.queue, move |server| Ok((JSON, server.texts.answer(body.as_ref(), &server.metrics.texts)?)))
            .await
    }

    async fn upload(self: &Arc<Self>, wanted: Wanted, request: &mut Request<Incoming>) -> Result<Reply, Refusal> {
        let query = uploads::Query::new(wanted, request.uri().query().unwrap_or_default())?;
        let body = self.bodies.read(request, uploads::MOST_BYTES, self.patience).await?;
        self.apart(&self.uploading, move |server| server.uploads.answer(&query, body.as_ref())).await
    }

    /// Does work on threads of its own, if the queue has room. It is stopped if it is too slow, or the client goes.
    async fn apart(
        self: &Arc<Self>,
        queue: &Arc<Semaphore>,
        work: impl FnOnce(&Self) -> Result<(&'static str, Vec<u8>), Refusal> + Send + 'static,
    ) -> Result<Reply, Refusal> {
        let (place, server) = (queue.clone().try_acquire_owned().map_err(|_| Refusal::busy())?, self.clone());
        let (console, most) = (Console::new(None), self.patience * PATIENCES);
        let _stopper = StopOnDrop(console.clone());
        let running = spawn_blocking(move || (console.run(server.threads, || Ok(work(&server))), place).0);
        let late = format!("the work took over {} s; split the request", most.as_secs());
        let done = timeout(most, running).await.map_err(|_| Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, late))?;
        // A panic's own words might quote a text.
        let (kind, answer) =
            done.map_err(|_| Refusal::failed("a request's work ended early"))?.map_err(Refusal::failed)??;
        Ok(reply(kind, self.bodies.answer(answer)?))
    }
}

struct StopOnDrop(Arc<Console>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop.request();
    }
}
