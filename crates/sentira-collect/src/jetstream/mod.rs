//! Bluesky's Jetstream: a WebSocket of events, which can be replayed from a time.

mod event;
mod socket;
mod subscription;

use std::time::{Duration, Instant};

use jiff::Timestamp;

use crate::retry::{Backoff, Failure};
use crate::run::{Halt, Run, Step};
use crate::{Error, Notice};
use event::{Action, Event};
use socket::Socket;
pub(crate) use subscription::Subscription;

/// The time of the latest event, in microseconds as all times here are.
const LATEST: &str = "latest";
/// When the first connection was made, which serves until an event has come.
const CONNECTED: &str = "connected";
/// A reconnection starts this far back, as Jetstream advises, so that nothing falls between the two.
const REWIND: i64 = 5_000_000;
/// About what a server keeps.
const DAY: i64 = 86_400_000_000;
/// A server that begins with this many, and no event, is some other service.
const MOST_MALFORMED_AT_FIRST: u64 = 100;
const NOTE_EVERY: Duration = Duration::from_secs(1);
/// A connection that lasted this long was sound, even if the wanted accounts said nothing.
const SOUND_AFTER: Duration = Duration::from_secs(30);

pub(crate) fn collect(subscription: &Subscription, run: &mut Run) -> Step {
    run.need_more()?;
    let mut stream = Stream { subscription, latest: run.store.position(LATEST), noted: Instant::now() };
    if let Some(age) = stream.cursor(run).map(|cursor| now().saturating_sub(cursor)).filter(|&age| age > DAY) {
        (run.notify)(Notice::PossibleGap(Duration::from_micros(age.unsigned_abs())));
    }
    let mut backoff = Backoff::new(subscription.address.origin());
    loop {
        let request = subscription.request(stream.cursor(run), &run.filter);
        let failure = match run.wait_for(move || Socket::open(request))? {
            Ok(socket) => {
                let (before, opened) = (stream.latest, Instant::now());
                let failure = stream.read(&socket, run);
                if !matches!(failure, Err(Halt::Failed(_))) {
                    stream.note(run)?;
                }
                if stream.latest > before || opened.elapsed() > SOUND_AFTER {
                    backoff.reset();
                }
                failure?
            }
            Err(failure) => failure,
        };
        backoff.endure(failure, run)?;
    }
}

struct Stream<'a> {
    subscription: &'a Subscription,
    latest: Option<i64>,
    noted: Instant,
}

impl Stream<'_> {
    /// Where to start; `None` for the present.
    fn cursor(&self, run: &Run) -> Option<i64> {
        let start = self.subscription.start;
        let resumed = self.latest.or_else(|| run.store.position(CONNECTED).filter(|_| start.is_none()));
        resumed.map(|time| time.saturating_sub(REWIND).max(0)).max(start)
    }

    /// Reads until the connection fails.
    fn read(&mut self, socket: &Socket, run: &mut Run) -> Step<Failure> {
        if self.cursor(run).is_none() {
            run.store.note(CONNECTED, now())?;
        }
        loop {
            let message = match run.receive(&socket.messages)? {
                Some(Ok(message)) => message,
                Some(Err(failure)) => return Ok(failure),
                None => return Ok(Failure::dropped()),
            };
            match Event::parse(&message, &run.filter) {
                Some(event) => self.apply(event, run)?,
                None => run.malformed += 1,
            }
            if self.latest.is_none() && run.malformed >= MOST_MALFORMED_AT_FIRST {
                let problem = "sends messages that are not Jetstream's events; check the URL".into();
                return Err(Error::Server { server: self.subscription.address.origin(), problem }.into());
            }
            run.need_more()?;
        }
    }

    fn apply(&mut self, Event { time, action }: Event, run: &mut Run) -> Result<(), Error> {
        // One event from the far future must not carry the cursor past all the real ones.
        let plausible = Some(time).filter(|&time| time < now() + DAY);
        if self.latest.is_none() {
            self.latest = plausible;
            self.note(run)?;
        }
        match action {
            Action::Put(post) => run.store.put(post, plausible)?,
            Action::Remove(id) => run.store.remove(&id, plausible)?,
            Action::RemoveAccount(did) => run.store.remove_account(&did, plausible)?,
            Action::Nothing => {}
        }
        self.latest = self.latest.max(plausible);
        if self.noted.elapsed() >= NOTE_EVERY { self.note(run) } else { Ok(()) }
    }

    fn note(&mut self, run: &mut Run) -> Result<(), Error> {
        self.noted = Instant::now();
        self.latest.map_or(Ok(()), |latest| run.store.note(LATEST, latest))
    }
}

fn now() -> i64 {
    Timestamp::now().as_microsecond()
}
