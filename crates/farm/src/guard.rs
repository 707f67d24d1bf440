//! Any site that the user has open can make their browser call a port on loopback. Only our own page is answered.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn only_own_page(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_from_own_page(&request, port) {
        return (StatusCode::FORBIDDEN, format!("FArM answers only its own page, at http://127.0.0.1:{port}/"))
            .into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn is_from_own_page(request: &Request, port: u16) -> bool {
    let given = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    // Another name that leads here belongs to a site that has pointed it at loopback.
    let host =
        given("host").filter(|host| ["127.0.0.1", "localhost"].iter().any(|name| **host == format!("{name}:{port}")));
    // Browsers name the origin of all but plain reads. Of those, they still say whether another site has caused them.
    let is_own = |host: &str| match given("origin") {
        Some(origin) => origin == format!("http://{host}"),
        None if request.uri().path() == "/" => request.method() == Method::GET,
        None => {
            request.method() == Method::GET && matches!(given("sec-fetch-site"), None | Some("same-origin" | "none"))
        }
    };
    host.is_some_and(is_own)
}
