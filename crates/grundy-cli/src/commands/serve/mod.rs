//! `grundy serve`: the page, and the library's JSON API behind it.

mod guard;
mod page;
mod work;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use grundy::{Error, ErrorKind, Result};
use guard::Guard;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use work::Workshop;

use crate::args::Limits;
use crate::output::{self, STRONG};

#[derive(clap::Args)]
#[command(after_help = "The limits are for each request. --threads is 1 by default.")]
pub struct Args {
    /// The port to listen on; 0 takes any that is free
    #[arg(long, value_name = "N", default_value = "8080")]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets in the whole network, with no password
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// Also answer to this host name
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Let pages from this origin call the API, as in http://localhost:3000
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    #[command(flatten)]
    limits: Limits,
}

const MAX_BODY: usize = 1 << 16;
/// How long a client may take to send its headers or its body, or stay idle between requests.
const PATIENCE: Duration = Duration::from_secs(10);

pub fn run(args: &Args) -> Result<()> {
    let address = SocketAddr::new(args.host, args.port);
    let failed = |cause: io::Error| match cause.kind() {
        io::ErrorKind::AddrInUse => {
            Error::io(address, cause).with_hint("choose another with --port")
        }
        _ => Error::io(address, cause),
    };
    let guard = Arc::new(Guard::new(args.host, &args.allow_host, &args.allow_origin));
    let router = Router::new()
        .route("/api/{route}", any(api))
        .with_state(Arc::new(Workshop::new(&args.limits)))
        .fallback(page::file)
        .layer(axum::middleware::from_fn_with_state(guard, guard::check));
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    // As much stack as the main thread has, since the solver runs on these threads.
    runtime.enable_all().thread_stack_size(8 << 20).build().map_err(failed)?.block_on(async {
        let listener = tokio::net::TcpListener::bind(address).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        output::print(format!(
            "Open {STRONG}http://{address}/{STRONG:#} in a browser. Ctrl-C stops the server.\n"
        ))?;
        loop {
            // A fault here is that of one client, or a lack of descriptors that the timeouts will mend.
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let mut server = hyper::server::conn::http1::Builder::new();
            server.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
            tokio::spawn(
                server.serve_connection(
                    TokioIo::new(stream),
                    TowerToHyperService::new(router.clone()),
                ),
            );
        }
    })
}

async fn api(
    State(workshop): State<Arc<Workshop>>,
    Path(route): Path<String>,
    method: Method,
    body: Body,
) -> Response {
    let Some(&route) = grundy::web::ROUTES.iter().find(|&&known| known == route) else {
        let error = Error::input("there is no such route")
            .with_hint(format!("the routes are: {}", grundy::web::ROUTES.join(", ")));
        return refusal(StatusCode::NOT_FOUND, &error);
    };
    if method != Method::POST && (method != Method::GET || route != "games") {
        let refusal = refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            &Error::input("send the request as JSON, by POST"),
        );
        return ([(header::ALLOW, "POST")], refusal).into_response();
    }
    let request = match tokio::time::timeout(PATIENCE, axum::body::to_bytes(body, MAX_BODY)).await {
        Ok(Ok(bytes)) => String::from_utf8_lossy(&bytes).into_owned(),
        Ok(Err(_)) => {
            let error = Error::input(format!("a request may have at most {MAX_BODY} bytes"));
            return refusal(StatusCode::PAYLOAD_TOO_LARGE, &error);
        }
        Err(_) => {
            return refusal(
                StatusCode::REQUEST_TIMEOUT,
                &Error::input("the request came too slowly"),
            );
        }
    };
    match workshop.answer(route, request).await {
        Ok(answer) => json(StatusCode::OK, answer),
        Err(error) => match error.kind() {
            ErrorKind::Input => refusal(StatusCode::BAD_REQUEST, &error),
            ErrorKind::Cancelled => {
                ([(header::RETRY_AFTER, "1")], refusal(StatusCode::TOO_MANY_REQUESTS, &error))
                    .into_response()
            }
            _ if error.is_limit() => refusal(StatusCode::UNPROCESSABLE_ENTITY, &error),
            _ => refusal(StatusCode::INTERNAL_SERVER_ERROR, &error),
        },
    }
}

fn json(status: StatusCode, body: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body).into_response()
}

fn refusal(status: StatusCode, error: &Error) -> Response {
    json(status, serde_json::json!({ "error": error }).to_string())
}
