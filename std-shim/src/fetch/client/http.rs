//! HTTP requests, made with hyper.
//!
//! reqwest is not used, because a server that floods it with `100 Continue` holds it past any
//! deadline, and because its pool has no bound on the number of hosts.

use std::collections::VecDeque;
use std::error::Error;
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};
use std::{io, iter};

use base64::prelude::{BASE64_STANDARD, Engine};
use http_body_util::{BodyExt, Empty, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1;
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::http::Extensions;
use hyper::{Uri, rt};
use hyper_rustls::{DefaultServerNameResolver, HttpsConnector, ResolveServerName};
use hyper_util::client::legacy::connect::proxy::{SocksV4, SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connection, HttpInfo};
use hyper_util::client::proxy::matcher::Intercept;
use percent_encoding::percent_decode_str;
use robotgate_core::fetch::{Failure, Meaning, Policy};
use rustls::ClientConfig;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tower_service::Service;
use url::Position;

use super::body::{Body, Ending, broken};
use super::connect::Connector;
use super::error::{ClientError, Fault};
use super::proxy::Proxies;
use crate::fetch::exchange::{Limit, Request, Response};

/// hyper's default of 100 would make a site that sets many cookies unreachable.
const MAX_HEADERS: usize = 1000;

/// How many 1xx responses may come before the real one.
const MAX_INTERIM: usize = 100;

/// How many connections are kept for reuse, and for how long. A router may forget an older one.
const MAX_IDLE: usize = 128;
const IDLE_TIME: Duration = Duration::from_secs(30);

type BoxError = Box<dyn Error + Send + Sync>;
type Message = hyper::Request<Empty<Bytes>>;

trait Stream: rt::Read + rt::Write + Connection + Send + Unpin {}

impl<T: rt::Read + rt::Write + Connection + Send + Unpin> Stream for T {}

#[derive(Debug)]
pub(super) struct Http {
    user_agent: HeaderValue,
    tls: Arc<ClientConfig>,
    connector: Connector,
    /// The oldest is first.
    idle: Mutex<VecDeque<(Instant, Link)>>,
}

/// An open connection. Dropping it closes it, also when a deadline cancels its request.
#[derive(Debug)]
struct Link {
    route: Route,
    sender: http1::SendRequest<Empty<Bytes>>,
    peer: Option<IpAddr>,
    interim_responses: Arc<AtomicUsize>,
    _io: JoinSet<hyper::Result<()>>,
}

/// A site, and whether the guard on private addresses chose the way to it.
type Route = (Uri, bool);

impl Http {
    pub(super) fn new(
        user_agent: &str,
        mut tls: ClientConfig,
        connector: Connector,
    ) -> Result<Self, ClientError> {
        let user_agent = HeaderValue::from_str(user_agent.trim()).ok().filter(|it| !it.is_empty());
        let user_agent = user_agent.ok_or(ClientError::UserAgent)?;
        // The caller's own configuration may offer HTTP/2.
        tls.alpn_protocols.retain(|protocol| protocol == b"http/1.1");
        Ok(Self { user_agent, tls: Arc::new(tls), connector, idle: Mutex::default() })
    }

    pub(super) async fn get(
        &self,
        request: &Request,
        proxies: &Proxies,
    ) -> Result<Response, Fault> {
        let site: Uri = request.url.origin().ascii_serialization().parse().map_err(explain)?;
        let proxy = proxies.for_web(&site);
        // Such a proxy is asked for the page itself, and may answer in the site's place.
        let relay = proxy.as_ref().filter(|it| is_http_proxy(it) && request.url.scheme() == "http");
        let message = self.message(request, relay)?;
        let route = (site, request.must_be_public);
        // An origin's robots.txt is asked for once a day, so its connection is not worth keeping.
        let is_page = matches!(request.limit, Limit::Bytes(_));

        // The server may have closed an idle connection just now, and a GET is safe to repeat.
        let (link, reply) = if is_page
            && let Some(mut link) = self.take_idle(&route)
            && let Ok(reply) = link.send(message.clone()).await
        {
            (link, reply)
        } else {
            let stream = self.connect(request, &route.0, proxy.as_ref()).await?;
            let mut link = Link::new(route, stream).await?;
            let reply = link.send(message).await?;
            (link, reply)
        };

        let (head, body) = reply.into_parts();
        let mut response = Response::http(head.status.as_u16());
        for (name, value) in &head.headers {
            response = response.with_header(name.as_str(), value);
        }
        // A proxy's own address says nothing about the site's.
        if let Some(peer) = link.peer.filter(|_| proxy.is_none()) {
            response = response.with_peer(peer);
        }
        let is_reusable = if Policy::new().meaning(head.status.as_u16()) == Meaning::Found {
            let (body, is_truncated) = read_body(body, &response, request.limit).await?;
            response = response.with_decoded_body(body, is_truncated);
            is_page && !is_truncated
        } else {
            is_page && skip_body(body).await
        };
        if is_reusable {
            self.idle().push_back((Instant::now(), link));
        }
        Ok(response)
    }

    fn take_idle(&self, route: &Route) -> Option<Link> {
        let mut idle = self.idle();
        let index = idle.iter().rposition(|(_, link)| link.route == *route)?;
        idle.remove(index).map(|(_, link)| link)
    }

    /// The idle connections that are still worth keeping, with room for one more.
    fn idle(&self) -> MutexGuard<'_, VecDeque<(Instant, Link)>> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        while idle.len() >= MAX_IDLE || idle.front().is_some_and(|it| it.0.elapsed() > IDLE_TIME) {
            idle.pop_front();
        }
        idle
    }

    async fn connect(
        &self,
        request: &Request,
        site: &Uri,
        proxy: Option<&Intercept>,
    ) -> Result<Box<dyn Stream>, Fault> {
        match proxy {
            None => self.open(self.guarded(request), site, site).await,
            Some(proxy) if !is_http_proxy(proxy) => self.open_by_socks(proxy, request, site).await,
            Some(proxy) if request.url.scheme() == "https" => {
                self.open_by_tunnel(proxy, site).await
            }
            Some(proxy) => self.open(self.connector.clone(), proxy.uri(), proxy.uri()).await,
        }
    }

    fn guarded(&self, request: &Request) -> Connector {
        self.connector.with_public_only(request.must_be_public)
    }

    /// Connects to `address` by way of `connector`. For https, the certificate must be `owner`'s.
    async fn open<C>(
        &self,
        connector: C,
        address: &Uri,
        owner: &Uri,
    ) -> Result<Box<dyn Stream>, Fault>
    where
        C: Service<Uri, Response: Stream + 'static, Future: Send + 'static, Error: Into<BoxError>>,
    {
        let owner = owner.clone();
        let name = Arc::new(move |_: &Uri| DefaultServerNameResolver::default().resolve(&owner));
        let opening = HttpsConnector::new(connector, Arc::clone(&self.tls), false, name)
            .call(address.clone());
        Ok(Box::new(opening.await.map_err(explain)?))
    }

    async fn open_by_tunnel(
        &self,
        proxy: &Intercept,
        site: &Uri,
    ) -> Result<Box<dyn Stream>, Fault> {
        let mut headers = HeaderMap::from_iter([(header::USER_AGENT, self.user_agent.clone())]);
        headers.extend(proxy.basic_auth().map(|it| (header::PROXY_AUTHORIZATION, it.clone())));
        let to_proxy = HttpsConnector::from((self.connector.clone(), Arc::clone(&self.tls)));
        self.open(Tunnel::new(proxy.uri().clone(), to_proxy).with_headers(headers), site, site)
            .await
    }

    /// As in curl, `socks4a` and `socks5h` leave the lookup to the proxy, and the others do not.
    async fn open_by_socks(
        &self,
        proxy: &Intercept,
        request: &Request,
        site: &Uri,
    ) -> Result<Box<dyn Stream>, Fault> {
        let (scheme, mut address) = (proxy.uri().scheme_str().unwrap_or_default(), site.clone());
        if matches!(scheme, "socks4" | "socks5") {
            let found = self.guarded(request).addresses(site.host().unwrap_or_default()).await?;
            // SOCKS 4 has no IPv6, and a SOCKS 5 proxy may not.
            let host = found.iter().find(|it| it.is_ipv4()).unwrap_or(&found[0]);
            let host = SocketAddr::new(*host, request.url.port_or_known_default().unwrap_or(0));
            address = format!("{}://{host}", request.url.scheme()).parse().map_err(explain)?;
        }
        let (uri, to_proxy) = (proxy.uri().clone(), self.connector.clone());
        if scheme.starts_with("socks4") {
            return self.open(SocksV4::new(uri, to_proxy), &address, site).await;
        }
        let mut socks = SocksV5::new(uri, to_proxy);
        if let Some((user, password)) = proxy.raw_auth() {
            socks = socks.with_auth(user.to_owned(), password.to_owned());
        }
        self.open(socks, &address, site).await
    }

    /// The GET as it is put to the site or to an HTTP proxy.
    fn message(&self, request: &Request, relay: Option<&Intercept>) -> Result<Message, Fault> {
        let url = &request.url;
        let host = &url[Position::BeforeHost..Position::AfterPort];
        let path = &url[Position::BeforePath..Position::AfterQuery];
        let target = if relay.is_some() { format!("http://{host}{path}") } else { path.to_owned() };
        let mut message = hyper::Request::get(target)
            .header(header::HOST, host)
            .header(header::USER_AGENT, &self.user_agent)
            .header(header::ACCEPT, "*/*")
            .header(header::ACCEPT_ENCODING, "gzip");
        if let Some(login) = relay.and_then(Intercept::basic_auth) {
            message = message.header(header::PROXY_AUTHORIZATION, login);
        }
        if !url.username().is_empty() || url.password().is_some() {
            let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
            let login = BASE64_STANDARD.encode(percent_decode_str(&login).collect::<Vec<_>>());
            message = message.header(header::AUTHORIZATION, format!("Basic {login}"));
        }
        let mut own = HeaderMap::new();
        for (name, value) in request.headers() {
            let header = HeaderName::try_from(name).ok().zip(HeaderValue::from_bytes(value).ok());
            let unsendable = || Fault::connection(format_args!("the header {name:?} is malformed"));
            let (name, value) = header.ok_or_else(unsendable)?;
            own.try_append(name, value).map_err(explain)?;
        }
        let mut message = message.body(Empty::new()).map_err(explain)?;
        message.headers_mut().extend(own);
        Ok(message)
    }
}

fn is_http_proxy(proxy: &Intercept) -> bool {
    matches!(proxy.uri().scheme_str(), Some("http" | "https"))
}

impl Link {
    async fn new(route: Route, stream: Box<dyn Stream>) -> Result<Self, Fault> {
        let mut about = Extensions::new();
        stream.connected().get_extras(&mut about);
        let peer = about.get::<HttpInfo>().map(|it| it.remote_addr().ip());
        let interim_responses = Arc::default();
        let handshake = http1::Builder::new()
            // Browsers forgive these, and a site is not unreachable for a sloppy header.
            .ignore_invalid_headers_in_responses(true)
            .allow_obsolete_multiline_headers_in_responses(true)
            .allow_spaces_after_header_name_in_responses(true)
            .max_headers(MAX_HEADERS)
            .handshake(InterimLimit { stream, seen: Arc::clone(&interim_responses) });
        let (sender, connection) = handshake.await.map_err(explain)?;
        Ok(Self { route, sender, peer, interim_responses, _io: JoinSet::from_iter([connection]) })
    }

    /// Sends `message`, and waits for the head of its response.
    async fn send(&mut self, mut message: Message) -> Result<hyper::Response<Incoming>, Fault> {
        let seen = Arc::clone(&self.interim_responses);
        seen.store(0, Relaxed);
        hyper::ext::on_informational(&mut message, move |_| _ = seen.fetch_add(1, Relaxed));
        self.sender.ready().await.map_err(explain)?;
        self.sender.send_request(message).await.map_err(explain)
    }
}

/// Reads past a body that nobody wants, unless that costs more than a new connection would.
async fn skip_body(body: Incoming) -> bool {
    let skip = Limited::new(body, 64 << 10).collect();
    matches!(timeout(Duration::from_millis(50), skip).await, Ok(Ok(_)))
}

async fn read_body(
    mut incoming: Incoming,
    head: &Response,
    limit: Limit,
) -> Result<(Vec<u8>, bool), Fault> {
    let is_chunked = |value: &[u8]| value.to_ascii_lowercase().ends_with(b"chunked");
    let ends_at_close = head.headers("content-length").next().is_none()
        && !head.headers("transfer-encoding").any(is_chunked);
    let mut body = Body::new(limit, head.codings());
    let ending = loop {
        if body.is_full() {
            break Ending::Stopped;
        }
        match incoming.frame().await {
            None => break Ending::Complete,
            Some(Ok(frame)) => body.push(frame.data_ref().map_or(&[], |data| data)),
            Some(Err(error)) => {
                let mut kinds = causes(&error).filter_map(<dyn Error>::downcast_ref::<io::Error>);
                let is_closed = kinds.any(|it| it.kind() == io::ErrorKind::UnexpectedEof);
                let ending =
                    if is_closed && ends_at_close { Ending::Unconfirmed } else { Ending::BrokeOff };
                break ending(broken(root_cause(&error)));
            }
        }
    };
    body.finish(ending)
}

/// Fails to read once [`MAX_INTERIM`] is exceeded. hyper skips 1xx responses without yielding to the
/// runtime, so no timer could stop it.
struct InterimLimit {
    stream: Box<dyn Stream>,
    seen: Arc<AtomicUsize>,
}

impl rt::Read for InterimLimit {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: rt::ReadBufCursor<'_>,
    ) -> Poll<io::Result<()>> {
        if self.seen.load(Relaxed) > MAX_INTERIM {
            let why = format!("more than {MAX_INTERIM} interim responses, such as 100 Continue");
            return Poll::Ready(Err(io::Error::other(why)));
        }
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl rt::Write for InterimLimit {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

fn explain(error: impl Into<BoxError>) -> Fault {
    let error = error.into();
    if let Some(fault) = causes(&*error).find_map(<dyn Error>::downcast_ref::<Fault>) {
        return fault.clone();
    }
    let is_tls = causes(&*error).any(<dyn Error>::is::<rustls::Error>);
    Fault::new(if is_tls { Failure::Tls } else { Failure::Connection }, root_cause(&*error))
}

/// The outer messages say only that there was an error.
fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a dyn Error {
    causes(error).last().unwrap_or(error)
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    iter::successors(Some(error), |&error| match error.downcast_ref::<io::Error>() {
        // `io::Error::source` skips the error that it wraps.
        Some(error) => error.get_ref().map(|inner| inner as _),
        None => error.source(),
    })
}
