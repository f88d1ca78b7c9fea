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
/// A body this small is not counted, so that large ones never shut it out.
const FREE_BYTES: usize = 16 << 10;
const LINGER: Duration = Duration::from_secs(5);

pub struct Bodies(Arc<Semaphore>);

/// A body, and later its answer, with their part of what may be held.
pub struct Held {
    pub bytes: Vec<u8>,
    room: Option<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Held {
    /// The room stays taken until the client has read the answer.
    pub fn answer(self, bytes: Vec<u8>) -> Bytes {
        Bytes::from_owner(Self { bytes, ..self })
    }
}

impl Bodies {
    pub fn new() -> Self {
        Self(Semaphore::new(MOST_HELD_BYTES).into())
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
                let more = self.0.clone().try_acquire_many_owned(data.len() as u32).map_err(|_| Refusal::busy())?;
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

/// Throws away the rest of a refused body for a while. Closing at once would cut the client off before it read why.
pub fn discard(request: Request<Incoming>) {
    if !request.body().is_end_stream() && !request.headers().contains_key(header::EXPECT) {
        let mut body = request.into_body();
        tokio::spawn(timeout(LINGER, async move { while let Some(Ok(_)) = body.frame().await {} }));
    }
}
