//! Reads requests' bodies, within limits of size, of time, and of how much all of them hold together.

use std::{sync::Arc, time::Duration};

use http_body_util::BodyExt;
use hyper::{
    Request, StatusCode,
    body::{Body, Bytes, Incoming},
    header,
};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use super::reply::Refusal;

const MOST_HELD_BYTES: usize = 96 << 20;
/// One answer may have this many, and those that wait to be read twice as many together.
pub const MOST_ANSWER_BYTES: usize = 256 << 20;
/// A body or an answer this small is not counted, so that large ones never shut it out.
const FREE_BYTES: usize = 16 << 10;
const LINGER: Duration = Duration::from_secs(5);

/// The room for bodies, and for answers.
pub struct Bodies {
    received: Arc<Semaphore>,
    unread: Arc<Semaphore>,
}

/// A body or an answer, with its part of that room.
pub struct Held {
    pub bytes: Vec<u8>,
    room: Option<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Bodies {
    pub fn new() -> Self {
        Self { received: Semaphore::new(MOST_HELD_BYTES).into(), unread: Semaphore::new(2 * MOST_ANSWER_BYTES).into() }
    }

    /// Its room stays taken until the client has read it.
    pub fn answer(&self, bytes: Vec<u8>) -> Result<Bytes, Refusal> {
        let take = || self.unread.clone().try_acquire_many_owned(bytes.len() as u32).map_err(|_| Refusal::busy());
        let room = (bytes.len() > FREE_BYTES).then(take).transpose()?;
        Ok(Bytes::from_owner(Held { bytes, room }))
    }

    pub async fn read(
        &self,
        request: &mut Request<Incoming>,
        most: usize,
        patience: Duration,
    ) -> Result<Held, Refusal> {
        if request.headers().get(header::CONTENT_ENCODING).is_some_and(|own| own != "identity") {
            return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "send the body with no Content-Encoding"));
        }
        if request.headers().get(header::CONTENT_TYPE).is_some_and(|own| own.as_bytes().starts_with(b"multipart/")) {
            let advice = "send the bytes themselves as the body, as curl's --data-binary does, and no form";
            return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, advice));
        }
        let late = |_| {
            Refusal::new(StatusCode::REQUEST_TIMEOUT, format!("the body took over {} s to arrive", patience.as_secs()))
        };
        timeout(patience, self.collect(request.body_mut(), most)).await.map_err(late)?
    }

    async fn collect(&self, body: &mut Incoming, most: usize) -> Result<Held, Refusal> {
        let mut held = Held { bytes: Vec::new(), room: None };
        while (held.bytes.len() as u64).saturating_add(body.size_hint().lower()) <= most as u64 {
            let Some(frame) = body.frame().await else { return Ok(held) };
            let data = frame
                .map_err(|_| Refusal::bad("the body is cut short or badly chunked"))?
                .into_data()
                .unwrap_or_default();
            // Room is taken as bytes arrive, so a client cannot take it by only promising them.
            if held.bytes.len() + data.len() > FREE_BYTES {
                let more =
                    self.received.clone().try_acquire_many_owned(data.len() as u32).map_err(|_| Refusal::busy())?;
                match &mut held.room {
                    Some(room) => room.merge(more),
                    none => *none = Some(more),
                }
            }
            held.bytes.extend_from_slice(&data);
        }
        Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body is over the limit of {} MiB; split it", most >> 20),
        ))
    }
}

pub fn check_answer(bytes: usize) -> Result<(), Refusal> {
    let problem =
        || format!("the answer would be over the limit of {} MiB; split the request", MOST_ANSWER_BYTES >> 20);
    if bytes > MOST_ANSWER_BYTES { Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, problem())) } else { Ok(()) }
}

/// Throws away the rest of a refused body for a while. Closing at once would cut the client off before it read why.
pub fn discard(request: Request<Incoming>) {
    if !request.body().is_end_stream() && !request.headers().contains_key(header::EXPECT) {
        let mut body = request.into_body();
        tokio::spawn(timeout(LINGER, async move { while let Some(Ok(_)) = body.frame().await {} }));
    }
}
