use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use akb_cli::args::annotate::AnnotateArgs;
use akb_cli::output::print;
use akb_meshes::MAX_MESH_BYTES;
use anyhow::{Context, Result};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::json;

use crate::command::Command;
use crate::session::Session;
use crate::view::shape_bytes;
use crate::work::PartId;

const MAX_COMMAND_BYTES: usize = 64 << 10;
/// The address, file and type of each piece of the page.
const PAGE: [[&str; 3]; 3] = [
    ["/", "index.html", "text/html; charset=utf-8"],
    ["/main.js", "main.js", "text/javascript"],
    ["/main.css", "main.css", "text/css"],
];

type Shared = State<Arc<Session>>;

pub fn serve(args: AnnotateArgs) -> Result<()> {
    let wanted = args.port.unwrap_or(0);
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)).with_context(|| format!("cannot listen on port {wanted}"))?;
    let (port, is_json) = (listener.local_addr()?.port(), args.output.json);
    let mut router = api();
    for [address, file, kind] in PAGE {
        let text = akb_files::read_text(&akb_files::share_dir().join("farm").join(file))
            .context("the page is not installed")?;
        router = router.route(address, get(async move || ([(header::CONTENT_TYPE, kind)], text)));
    }
    let router = router
        .layer(middleware::from_fn_with_state(port, crate::guard::only_own_page))
        .with_state(Session::open(args)?.into());
    let url = format!("http://127.0.0.1:{port}/");
    print(&if is_json { json!({ "url": url }).to_string() } else { url })?;
    eprintln!("akb: open that address in a browser. Each change is saved at once, so Ctrl-C loses nothing");
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { Ok(axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await?) })
}

fn api() -> Router<Arc<Session>> {
    let command = async |session: Shared, Path(revision), Json(command): Json<Command>| {
        answer(session, move |session| session.run(revision, command).map(Json)).await
    };
    let scan = async |session: Shared, Path((revision, name)): Path<(u64, String)>, bytes: Bytes| {
        answer(session, move |session| session.add_scan(revision, &name, &bytes).map(Json)).await
    };
    let shape = async |session: Shared, Path(name): Path<String>| {
        answer(session, move |session| Ok(shape_bytes(&*session.setting.store.shell(&name)?))).await
    };
    let sweep = async |session: Shared, Path(part): Path<PartId>| {
        answer(session, move |session| session.draft().sweep(part).map(Json)).await
    };
    let picture = async |session: Shared, Path((_revision, name)): Path<(u64, String)>| {
        answer(session, move |session| Ok(([(header::CONTENT_TYPE, "image/png")], session.draft().picture(&name)?)))
            .await
    };
    let templates =
        |session: &Session| Ok(Json(session.setting.templates().into_iter().map(|one| one.0).collect::<Vec<_>>()));
    Router::new()
        .route("/api/state", get(async |session| answer(session, |session| session.state().map(Json)).await))
        .route("/api/edges", get(async |session| answer(session, |session| session.draft().edges().map(Json)).await))
        .route("/api/templates", get(async move |session| answer(session, templates).await))
        .route("/api/shapes/{name}", get(shape))
        .route("/api/sweep/{part}", get(sweep))
        .route("/api/pictures/{revision}/{name}", get(picture))
        .route("/api/commands/{revision}", post(command).layer(DefaultBodyLimit::max(MAX_COMMAND_BYTES)))
        .route("/api/scans/{revision}/{name}", post(scan).layer(DefaultBodyLimit::max(MAX_MESH_BYTES as usize)))
}

/// Works on another thread. A failure is answered with its causes, as plain text.
async fn answer<T: IntoResponse + Send + 'static>(
    State(session): Shared,
    work: impl FnOnce(&Session) -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(move || work(&session)).await {
        Ok(Ok(answer)) => answer.into_response(),
        Ok(Err(cause)) => (StatusCode::UNPROCESSABLE_ENTITY, format!("{cause:#}")).into_response(),
        Err(cause) => (StatusCode::INTERNAL_SERVER_ERROR, format!("that failed, and the work is as it was: {cause}"))
            .into_response(),
    }
}
