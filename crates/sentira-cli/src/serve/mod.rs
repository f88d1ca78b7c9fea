//! `sentira serve`.

mod access;
mod body;
mod metrics;
mod openapi;
mod reply;
mod request;
mod routes;
mod texts;
mod uploads;

use std::{convert::Infallible, io::Write, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
};
use tokio::{
    net::TcpListener,
    sync::{Notify, Semaphore},
    time::sleep,
};
use tokio_io_timeout::TimeoutStream;

use crate::{console::threads_or_cores, print::note, scoring::Scoring, translation::Translation};
use access::Access;
use routes::Server;

/// It is under the usual limit on a process's open files.
const MOST_CONNECTIONS: usize = 900;
const MOST_HEAD_BYTES: usize = 64 << 10;
const BUSY: &[u8] =
    b"HTTP/1.1 429 Too Many Requests\r\nretry-after: 1\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

#[derive(clap::Args)]
pub struct Arguments {
    /// The address to listen on; any but a loopback one needs a token
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port; 0 takes any that is free
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// What requests must send as `Authorization: Bearer TOKEN`; SENTIRA_TOKEN gives it without showing it to other users
    #[arg(long)]
    token: Option<String>,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// How long a client may take to send a request's head or its body, or may leave an answer unread
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    #[command(flatten)]
    scoring: Scoring,
    #[command(flatten)]
    translation: Translation,
}

pub fn run(Arguments { host, port, token, threads, timeout, scoring, translation }: Arguments) -> Result<()> {
    let host = host.trim_matches(['[', ']']);
    let access = Access::new(host, token.or_else(|| std::env::var("SENTIRA_TOKEN").ok()))?;
    let threads = threads_or_cores(threads).get();
    let server = Arc::new(Server::new(access, scoring, translation, threads, Duration::from_secs(timeout))?);
    let stop = Arc::new(Notify::new());
    let signalled = stop.clone();
    // This fails, rightly, where signals are ignored, as under nohup.
    let _ = ctrlc::try_set_handler(move || signalled.notify_one());

    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
    let served = runtime.block_on(async {
        let listener = TcpListener::bind((host, port)).await;
        let listener = listener
            .with_context(|| format!("cannot listen on {host}, port {port}; choose another --host or --port"))?;
        note(format!("listening on http://{}", listener.local_addr()?));
        serve(listener, server, &stop).await;
        Ok(())
    });
    // Work that has been stopped removes its files meanwhile.
    runtime.shutdown_timeout(Duration::from_secs(10));
    served
}

/// Takes connections until it is told to stop, and then finishes the requests that have begun.
async fn serve(listener: TcpListener, server: Arc<Server>, stop: &Notify) {
    let (graceful, room, mut http) =
        (GracefulShutdown::new(), Arc::new(Semaphore::new(MOST_CONNECTIONS)), http1::Builder::new());
    http.timer(TokioTimer::new()).header_read_timeout(server.patience).max_buf_size(MOST_HEAD_BYTES);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = stop.notified() => break,
        };
        let Ok((stream, _)) = accepted else {
            // The process may be out of files for a moment.
            sleep(Duration::from_millis(10)).await;
            continue;
        };
        let Ok(place) = room.clone().try_acquire_owned() else {
            let _ = stream.into_std().and_then(|mut own| own.write_all(BUSY));
            continue;
        };
        let _ = stream.set_nodelay(true);
        let (mut stream, server) = (TimeoutStream::new(stream), server.clone());
        stream.set_write_timeout(Some(server.patience));
        let answer = service_fn(move |request| {
            let server = server.clone();
            async move { Ok::<_, Infallible>(server.answer(request).await) }
        });
        let connection = graceful.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), answer));
        tokio::spawn(async move { drop((connection.await, place)) });
    }
    drop(listener);
    // A second signal does not wait.
    tokio::select! {
        () = graceful.shutdown() => {}
        () = stop.notified() => {}
    }
}
