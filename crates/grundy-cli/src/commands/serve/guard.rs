//! Keeps other sites' pages out: by Origin, and by Host, which shows a name that has been rebound
//! to this address.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use grundy::Error;

use super::refusal;

const POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub(super) struct Guard {
    is_loopback: bool,
    hosts: Vec<String>,
    origins: Vec<String>,
}

impl Guard {
    pub(super) fn new(address: IpAddr, hosts: &[String], origins: &[String]) -> Self {
        let hosts = hosts.iter().cloned().chain(["localhost".to_owned()]).collect();
        let origins =
            origins.iter().map(|origin| origin.trim_end_matches('/').to_owned()).collect();
        Self { is_loopback: address.is_loopback(), hosts, origins }
    }

    /// The port is not compared, since a tunnel may change it. A bare address cannot be rebound.
    fn knows(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
            return false;
        };
        match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) if address.is_loopback() || !self.is_loopback => true,
            _ => self.hosts.iter().any(|known| known.eq_ignore_ascii_case(authority.host())),
        }
    }
}

pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let forbid =
        |message, hint| refusal(StatusCode::FORBIDDEN, &Error::input(message).with_hint(hint));
    let host =
        request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !guard.knows(host) {
        return forbid(
            "this server does not answer to that host name",
            "use its address, or start it with --allow-host",
        );
    }
    let is_own = |origin: &&HeaderValue| {
        ["http", "https"].iter().any(|scheme| **origin == format!("{scheme}://{host}"))
    };
    let foreign = request.headers().get(header::ORIGIN).filter(|origin| !is_own(origin)).cloned();
    if foreign.as_ref().is_some_and(|origin| !guard.origins.iter().any(|allowed| origin == allowed))
    {
        return forbid(
            "pages from that origin may not use this server",
            "start it with --allow-origin",
        );
    }
    let mut response = if foreign.is_some() && request.method() == Method::OPTIONS {
        let allowed = [
            (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST"),
            (header::ACCESS_CONTROL_ALLOW_HEADERS, "content-type"),
        ];
        (StatusCode::NO_CONTENT, allowed).into_response()
    } else {
        next.run(request).await
    };
    let headers = response.headers_mut();
    headers.extend(foreign.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "origin"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}
