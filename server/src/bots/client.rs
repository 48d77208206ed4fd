//! The client that a bot runs: a full one, or a light one for load tests.

use replab_shared::{Bot, Client, Disconnect, Drone};

pub enum BotClient {
    /// The same `Client` as a page runs.
    Full(Client, Bot),
    Light(Drone),
}

impl BotClient {
    pub fn new(name: &str, is_light: bool) -> Self {
        let seed = fastrand::u64(..);
        if is_light {
            Self::Light(Drone::new(name, seed))
        } else {
            Self::Full(Client::new(name), Bot::new(seed))
        }
    }

    /// Returns whether it now holds a pawn.
    pub fn receive(&mut self, packet: &[u8]) -> Result<bool, Disconnect> {
        match self {
            Self::Full(client, _) => client.receive(packet).map(|()| client.is_playing()),
            Self::Light(drone) => drone.receive(packet).map(|()| drone.is_playing()),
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
            Self::Light(drone) => Ok(Some(drone.tick())),
        }
    }
}
