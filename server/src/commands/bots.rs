//! `replab bots`

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use clap::value_parser;
use tokio::task::JoinSet;
use tokio::time::timeout;
use url::Url;

use crate::bots::{self, Player, Report};
use crate::rooms::RoomCode;
use crate::{limits, output, signals};

#[derive(clap::Args)]
pub struct Options {
    /// The page's address, such as http://127.0.0.1:8080/
    #[arg(long, value_parser = page_url)]
    url: Url,
    /// The room to join [default: the one in the URL, or else ARENA]
    #[arg(long, value_name = "CODE", value_parser = room_code)]
    room: Option<RoomCode>,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8)]
    #[arg(value_parser = value_parser!(u32).range(1..=limits::PLAYERS as i64))]
    count: u32,
    /// Spread them over this many rooms, called CODE-1, CODE-2 and so on
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=limits::PLAYERS as i64))]
    rooms: Option<u32>,
    /// Have each leave after about this many seconds, and a new one join in its place
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    stay: Option<u32>,
    /// Play blind, keeping no world, so that one core can run a thousand
    #[arg(long)]
    light: bool,
    /// How long they play. Ctrl-C ends it sooner
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    seconds: u32,
    /// Report as one JSON object
    #[arg(long)]
    json: bool,
}

#[tokio::main]
pub async fn run(options: Options) -> Result<()> {
    let room = chosen_room(&options.url, options.room)?;
    let urls: Vec<_> = match options.rooms {
        None => vec![socket_url(&options.url, &room)?],
        Some(rooms) => (1..=rooms)
            .map(|number| {
                socket_url(&options.url, &room_code(&format!("{}-{number}", room.as_str()))?)
            })
            .collect::<Result<_>>()?,
    };
    let stay = options.stay.map(|seconds| Duration::from_secs(seconds.into()));
    limits::allow_many_sockets();
    let stop = signals::stop_token()?;
    let mut playing: JoinSet<_> = (1..=options.count)
        .zip(urls.iter().cycle())
        .map(|(number, url)| {
            let (url, name) = (url.clone(), format!("Bot {number}"));
            Player { url, name, is_light: options.light, stay }.play(stop.clone())
        })
        .collect();

    let mut outcomes = Vec::new();
    let mut collect = async || {
        while let Some(visits) = playing.join_next().await {
            outcomes.extend(visits?);
        }
        anyhow::Ok(())
    };
    // This ends early if no bot is left, or on Ctrl-C.
    timeout(Duration::from_secs(options.seconds.into()), collect()).await.unwrap_or(Ok(()))?;
    stop.cancel();
    collect().await?;

    let report = Report::of(&outcomes);
    if options.json {
        output::print_line(serde_json::to_string(&report)?)?;
    } else {
        output::print_line(report)?;
    }
    bots::ensure_none_failed(&outcomes)
}

fn page_url(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let url = url.ok_or_else(|| anyhow!("give the page's address, starting with http://"))?;
    ensure!(url.scheme() == "http", "bots have no TLS: give the server's own http:// address");
    Ok(url)
}

fn room_code(text: &str) -> Result<RoomCode> {
    text.parse().map_err(|refusal| anyhow!("{refusal}"))
}

fn chosen_room(page: &Url, flag: Option<RoomCode>) -> Result<RoomCode> {
    match (flag, page.query_pairs().find(|(key, _)| key == "room")) {
        (Some(room), _) => Ok(room),
        (None, Some((_, code))) => room_code(&code),
        (None, None) => Ok(RoomCode::default()),
    }
}

/// The socket is beside the page, which may be under a sub-path.
fn socket_url(page: &Url, room: &RoomCode) -> Result<Url> {
    let mut url = page.join(&format!("ws?room={}", room.as_str()))?;
    url.set_scheme("ws").map_err(|()| anyhow!("{page} cannot have a WebSocket"))?;
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_socket_is_beside_the_page_and_the_flag_outranks_the_links_room() {
        let socket = |page: &str, room: Option<&str>| {
            let room = room.map(|code| room_code(code).unwrap());
            let page = page_url(page).unwrap();
            socket_url(&page, &chosen_room(&page, room).unwrap()).unwrap().to_string()
        };
        assert_eq!(socket("http://a.test:81", None), "ws://a.test:81/ws?room=ARENA");
        assert_eq!(socket("http://a.test/lab/?room=b#c", None), "ws://a.test/lab/ws?room=B");
        assert_eq!(socket("http://a.test/index.html?room=b", Some("c")), "ws://a.test/ws?room=C");
    }
}
