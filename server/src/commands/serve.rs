//! `replab serve`

use anyhow::Result;
use tokio::net::TcpListener;

use crate::{http, site};

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on. 0.0.0.0 lets other machines join
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on. 0 picks a free one
    #[arg(long, default_value_t = 8080)]
    port: u16,
}

#[tokio::main]
pub async fn run(options: Options) -> Result<()> {
    let listener = TcpListener::bind((options.host, options.port)).await?;
    if site::ASSETS.is_empty() {
        eprintln!("{}", site::HOW_TO_GET_THE_CLIENT);
    }
    println!("Replab is at http://{}/", listener.local_addr()?);
    Ok(axum::serve(listener, http::router()).await?)
}
