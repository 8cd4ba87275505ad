//! The files of the page, which are built into the binary.

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use grundy::Error;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../web/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "icon.svg",
    "style.css",
    "board.css",
    "formula.css",
    "api.js",
    "board.js",
    "calculator.js",
    "dom.js",
    "explanation.js",
    "explorer.js",
    "formula.js",
    "gallery.js",
    "games.js",
    "main.js",
    "picture.js",
    "play.js",
    "state.js",
    "tasks.js",
    "trainer.js",
    "transport.js",
];

pub(super) async fn file(method: Method, uri: Uri) -> Response {
    let wanted = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let found = FILES.iter().find(|(name, _)| *name == wanted);
    let Some((name, text)) = found.filter(|_| matches!(method, Method::GET | Method::HEAD)) else {
        return super::refusal(StatusCode::NOT_FOUND, &Error::input("there is no such page"));
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}
