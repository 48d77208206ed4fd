//! The client that a bot runs: a full one, or a light one for load tests.

use replab_arena::LoadClient;
use replab_shared::{Bot, Client, Disconnect};

pub enum BotClient {
    /// The same client as a page runs.
    Full(Client, Bot),
    Light(LoadClient),
}

impl BotClient {
    pub fn new(name: &str, is_light: bool) -> Self {
        let seed = fastrand::u64(..);
        if is_light {
            Self::Light(LoadClient::new(name, seed, replab_script::link))
        } else {
            Self::Full(Client::new(name), Bot::new(seed))
        }
    }

    /// Returns whether it now holds a pawn.
    pub fn receive(&mut self, packet: &[u8]) -> Result<bool, Disconnect> {
        match self {
            Self::Full(client, _) => client.receive(packet).map(|()| client.is_playing()),
            Self::Light(client) => client.receive(packet).map(|()| client.is_playing()),
        }
    }

    /// Gives the packet to send, if there is one.
    pub fn tick(&mut self) -> Result<Option<Vec<u8>>, Disconnect> {
        match self {
            Self::Full(client, bot) => {
                let controls = bot.play(client);
                client.tick(Some(controls))?;
                Ok(client.outgoing().map(Vec::from))
            }
            Self::Light(client) => Ok(Some(client.tick())),
        }
    }
}
