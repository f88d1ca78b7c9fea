//! One connection to Jetstream, read on a thread of its own so that no server can hold up the run.

use std::io::{self, ErrorKind};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use rustls::ClientConfig;
use rustls_platform_verifier::BuilderVerifierExt;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Bytes, Connector, HandshakeError, Message, WebSocket};

use crate::Error;
use crate::error::excerpt;
use crate::retry::Failure;

pub(super) const MAX_MESSAGE_BYTES: usize = 4 << 20;
const QUEUED_MESSAGES: usize = 32;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// After this much silence the server is pinged, and after as much again it is taken to be gone.
const SILENCE: Duration = Duration::from_secs(30);

type Connection = WebSocket<MaybeTlsStream<TcpStream>>;

pub(super) struct Request {
    pub server: String,
    pub endpoint: (String, u16),
    pub is_encrypted: bool,
    pub path: String,
    pub hello: Option<String>,
}

pub(super) struct Socket {
    /// The last is a failure.
    pub messages: Receiver<Result<Bytes, Failure>>,
    stream: TcpStream,
}

impl Socket {
    pub fn open(request: Request) -> Result<Self, Failure> {
        let unreachable = |error: io::Error| Failure::Unreachable(error.to_string());
        let stream = connect(&request.endpoint).map_err(unreachable)?;
        let mut connection = handshake(request, stream.try_clone().map_err(unreachable)?)?;
        let (sender, messages) = mpsc::sync_channel(QUEUED_MESSAGES);
        thread::spawn(move || {
            loop {
                let message = next_message(&mut connection);
                let is_last = message.is_err();
                if sender.send(message).is_err() || is_last {
                    break;
                }
            }
        });
        Ok(Self { messages, stream })
    }
}

impl Drop for Socket {
    /// Wakes the reading thread, which then ends.
    fn drop(&mut self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}

fn connect(endpoint: &(String, u16)) -> io::Result<TcpStream> {
    let mut stream = Err(ErrorKind::NotFound.into());
    for address in endpoint.to_socket_addrs()? {
        stream = stream.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
    }
    let stream = stream?;
    stream.set_read_timeout(Some(SILENCE))?;
    stream.set_write_timeout(Some(SILENCE))?;
    Ok(stream)
}

fn handshake(request: Request, stream: TcpStream) -> Result<Connection, Failure> {
    let Request { server, is_encrypted, path, hello, .. } = request;
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let connector = is_encrypted.then(tls).transpose().map_err(|error| Failure::Unreachable(error.to_string()))?;
    match tungstenite::client_tls_with_config(format!("{server}{path}"), stream, Some(config), connector) {
        Ok((mut connection, _)) => {
            hello.map_or(Ok(()), |hello| connection.send(Message::text(hello))).map_err(failure)?;
            Ok(connection)
        }
        Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
            let status = response.status();
            let problem = format!("answered {status}, and not as Jetstream does; check the URL");
            let lasting = Failure::Lasting(Error::Server { server, problem });
            Err(Failure::from_status(status, response.headers()).unwrap_or(lasting))
        }
        Err(HandshakeError::Failure(error)) => Err(failure(error)),
        Err(HandshakeError::Interrupted(_)) => Err(Failure::silent()),
    }
}

fn tls() -> Result<Connector, rustls::Error> {
    let builder = ClientConfig::builder_with_provider(crate::tls::provider());
    let config = builder.with_safe_default_protocol_versions()?.with_platform_verifier()?.with_no_client_auth();
    Ok(Connector::Rustls(Arc::new(config)))
}

fn next_message(connection: &mut Connection) -> Result<Bytes, Failure> {
    let is_timeout = |error: &io::Error| matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut);
    let mut has_pinged = false;
    loop {
        match connection.read() {
            Ok(message @ (Message::Text(_) | Message::Binary(_))) => return Ok(message.into_data()),
            Ok(_) => has_pinged = false,
            // Passed on empty, to be counted as malformed: a new connection would only bring it again.
            Err(tungstenite::Error::Utf8(_)) => return Ok(Bytes::new()),
            Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::Interrupted => {}
            Err(tungstenite::Error::Io(error)) if is_timeout(&error) && !has_pinged => {
                has_pinged = true;
                connection.send(Message::Ping(Bytes::new())).map_err(failure)?;
            }
            Err(error) => return Err(failure(error)),
        }
    }
}

fn failure(error: tungstenite::Error) -> Failure {
    use tungstenite::Error::{Capacity, ConnectionClosed, Io, Protocol};
    use tungstenite::error::ProtocolError::{HandshakeIncomplete, ResetWithoutClosingHandshake};
    match error {
        Io(error) => Failure::from_io(&error),
        ConnectionClosed | Protocol(HandshakeIncomplete | ResetWithoutClosingHandshake) => Failure::dropped(),
        Capacity(_) => Failure::Passing(format!("a message is over {} MiB", MAX_MESSAGE_BYTES >> 20), None),
        other => Failure::Unreachable(excerpt(&other.to_string())),
    }
}
