//! A scenario while it runs. Cloning one is a checkpoint.

use std::sync::Arc;

use super::link::{Flight, Wire};
use super::{Direction, Entry, Kind, Machine, Rules, act};
use crate::engine::trace::{MAX_ENTRIES_AT_ONCE, Tracer};
use crate::engine::{NetMode, World, hash};
use crate::game::triggers::round;
use crate::scenario::{Action, ClientPlan, SERVER, Step};
use crate::{Bot, Client, ConnectionId, Controls, Scenario, Server};

/// What happened in one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub entries: Vec<Entry>,
    /// The packets sent.
    pub flights: Vec<Flight>,
    /// Some machine did more than the trace can hold.
    pub is_cut_short: bool,
}

/// One of the scenario's clients.
#[derive(Clone)]
pub(super) struct Seat {
    pub name: Arc<str>,
    /// From joining to leaving. A host has none.
    connected: Option<(ConnectionId, Client)>,
    pub has_left: bool,
    pub up: Wire,
    pub down: Wire,
    rules: Rules,
    pub movement: [f32; 2],
    pub aim: f32,
    pub fire: bool,
    pub bot: Option<Bot>,
}

#[derive(Clone)]
pub struct Run {
    server: Server,
    pub(super) seats: Vec<Seat>,
    /// The seat whose player is on the server.
    host: Option<usize>,
    /// As the scenario and the steps on the server have left them.
    pub(super) rules: Rules,
    server_name: Arc<str>,
    seed: u64,
    tick: u32,
    entries_ever: u64,
    record: Record,
}

impl Seat {
    fn new(index: usize, plan: &ClientPlan, rules: Rules) -> Self {
        Self {
            name: plan.name.clone(),
            connected: None,
            has_left: false,
            up: Wire::new(index, &plan.name, Direction::Up, plan.link.up),
            down: Wire::new(index, &plan.name, Direction::Down, plan.link.down),
            rules,
            movement: [0.0; 2],
            aim: 0.0,
            fire: false,
            bot: None,
        }
    }
}

impl Run {
    pub fn new(scenario: &Scenario) -> Self {
        let host = scenario.clients.iter().position(|client| client.is_host);
        let net_mode = host.map_or(NetMode::DedicatedServer, |_| NetMode::ListenServer);
        let mut run = Self {
            server: Server::with_trace(&scenario.level, net_mode, scenario.seed, Tracer::on()),
            seats: Vec::new(),
            host,
            rules: scenario.rules,
            server_name: SERVER.into(),
            seed: scenario.seed,
            tick: 0,
            entries_ever: 0,
            record: Record::default(),
        };
        run.seat_newcomers(scenario);
        run.collect(Machine::Server);
        run
    }

    /// Makes room for clients that were added to the scenario since this run began.
    pub(super) fn seat_newcomers(&mut self, scenario: &Scenario) {
        let plans = scenario.clients.iter().enumerate().skip(self.seats.len());
        self.seats.extend(plans.map(|(index, plan)| Seat::new(index, plan, self.rules)));
    }

    /// The tick that runs next.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    pub fn server(&self) -> &Server {
        &self.server
    }

    /// The client that plays on the server, if that is a listen server.
    pub fn host(&self) -> Option<usize> {
        self.host
    }

    /// The machine that a name stands for, which for the host's is the server.
    pub fn home(&self, machine: Machine) -> Machine {
        if self.host.map(Machine::Client) == Some(machine) { Machine::Server } else { machine }
    }

    /// None before it joins and after it leaves, and for the host.
    pub fn client(&self, index: usize) -> Option<&Client> {
        self.seats.get(index)?.connected.as_ref().map(|(_, client)| client)
    }

    pub fn name(&self, machine: Machine) -> &Arc<str> {
        match machine {
            Machine::Server => &self.server_name,
            Machine::Client(index) => &self.seats[index].name,
        }
    }

    pub(super) fn world(&self, machine: Machine) -> Option<&World> {
        match self.home(machine) {
            Machine::Server => Some(&self.server.world),
            Machine::Client(index) => self.client(index)?.world(),
        }
    }

    /// Whether that machine has run that line of script, counted as in the trace.
    pub fn has_run_line(&self, machine: Machine, line: u32) -> bool {
        self.world(machine).is_some_and(|world| world.script.lines_run.contains(line as usize))
    }

    /// Runs one tick: the steps, then the server, then the clients.
    pub fn advance(&mut self, scenario: &Scenario) -> Record {
        for (index, plan) in scenario.clients.iter().enumerate().take(self.seats.len()) {
            if plan.join == self.tick && !self.seats[index].has_left {
                self.join(index, plan, scenario);
            }
        }
        scenario.steps_at(self.tick).for_each(|step| self.take_step(step));
        self.on(Machine::Server, Self::tick_server);
        for index in 0..self.seats.len() {
            if let Err(why) = self.on(Machine::Client(index), |run| run.tick_client(index)) {
                self.leave(index, &why.to_string());
            }
        }
        self.tick += 1;
        std::mem::take(&mut self.record)
    }

    fn join(&mut self, index: usize, plan: &ClientPlan, scenario: &Scenario) {
        if plan.is_host {
            return self.on(Machine::Server, |run| run.server.admit_host(&plan.name, &plan.setup));
        }
        let classes = scenario.level.classes.clone();
        let mut client = Client::with_trace(&plan.name, classes, Tracer::on());
        client.set_rules(self.seats[index].rules);
        self.seats[index].connected = Some((self.server.connect_as(plan.setup.clone()), client));
    }

    /// What the host holds and presses goes straight into the server's world.
    fn play_host(&mut self) {
        let world = &mut self.server.world;
        let Some((index, pawn)) = self.host.zip(world.player) else { return };
        let seat = &mut self.seats[index];
        let held = (Controls::new(seat.movement, seat.aim, seat.fire), Vec::new());
        let (controls, presses) = seat.bot.as_mut().map_or(held, |bot| bot.decide(world));
        for (function, args) in presses {
            world.dispatch(pawn, function, args);
        }
        self.server.host_controls = controls;
    }

    fn tick_server(&mut self) {
        self.play_host();
        for Seat { connected, up, .. } in &mut self.seats {
            while let (Some(packet), Some((id, _))) = (up.next_arrival(self.tick), &connected) {
                self.server.receive(*id, &packet);
            }
        }
        self.server.tick();
        let seat_of = |seats: &[Seat], id| {
            seats.iter().position(|seat| seat.connected.as_ref().is_some_and(|(of, _)| *of == id))
        };
        for (id, packet) in self.server.outgoing() {
            if let Some(index) = seat_of(&self.seats, id) {
                self.seats[index].down.send(packet, self.tick, self.seed, &mut self.record.flights);
            }
        }
        for (id, _) in self.server.ended() {
            if let Some(index) = seat_of(&self.seats, id) {
                self.seats[index].connected = None;
            }
        }
    }

    fn tick_client(&mut self, index: usize) -> Result<(), crate::Disconnect> {
        let seat = &mut self.seats[index];
        let Some((_, client)) = &mut seat.connected else { return Ok(()) };
        while let Some(packet) = seat.down.next_arrival(self.tick) {
            client.receive(&packet)?;
        }
        let held = Controls::new(seat.movement, seat.aim, seat.fire);
        let controls = seat.bot.as_mut().map_or(held, |bot| bot.play(client));
        client.tick(Some(controls))?;
        if let Some(packet) = client.outgoing() {
            seat.up.send(packet, self.tick, self.seed, &mut self.record.flights);
        }
        Ok(())
    }

    fn leave(&mut self, index: usize, why: &str) {
        self.seats[index].has_left = true;
        if let Some((id, _)) = self.seats[index].connected.take() {
            self.on(Machine::Server, |run| run.server.disconnect(id, why));
        } else if self.host == Some(index) {
            self.on(Machine::Server, |run| run.server.dismiss_host(why));
        }
    }

    fn take_step(&mut self, Step { on, action }: &Step) {
        if let (Machine::Server, Action::Rules(changes)) = (on, action) {
            self.rules.switch(changes);
        }
        let home = self.home(*on);
        let seats = match *on {
            Machine::Server => &mut self.seats[..],
            Machine::Client(index) => &mut self.seats[index..=index],
        };
        match (action, *on) {
            (Action::Leave, Machine::Client(index)) => self.leave(index, "The client left."),
            (Action::Link(_) | Action::Drop(_), _) if home == Machine::Server => {
                self.on(home, |run| run.act(home, action));
            }
            (Action::Input { .. } | Action::Link(_) | Action::Drop(_), _)
            | (Action::Rules(_) | Action::Bot(_), _) => {
                seats.iter_mut().for_each(|seat| adjust(seat, action, self.tick, self.seed));
            }
            _ => self.on(home, |run| run.act(home, action)),
        }
    }

    /// Takes a step that acts on a world.
    fn act(&mut self, on: Machine, action: &Action) {
        let label: Arc<str> = match action {
            Action::Event(event) => event.clone(),
            Action::Call { actor, function, .. } => format!("{actor}.{function}").into(),
            Action::Set { path, .. } | Action::Destroy(path) => path.as_str().into(),
            Action::Spawn { .. } => "Spawn".into(),
            Action::Link(_) => "link".into(),
            Action::Drop(_) => "drop".into(),
            _ => "Restart".into(),
        };
        let mut unconnected = Tracer::on();
        unconnected.first_id = self.entries_ever;
        let tracer = self.tracer(on).unwrap_or(&mut unconnected);
        tracer.cause = tracer.record(Entry::new(Kind::Step, None, label.clone()));
        let done = self.try_act(on, action);
        let tracer = self.tracer(on).unwrap_or(&mut unconnected);
        if let Err(why) = done {
            tracer.record(Entry { why: Some(why), ..Entry::new(Kind::Skip, None, label) });
        }
        tracer.cause = None;
        self.stamp(on, unconnected.entries);
    }

    fn try_act(&mut self, on: Machine, action: &Action) -> Result<(), String> {
        let mut session = match on {
            Machine::Server => None,
            Machine::Client(index) => {
                let client = self.seats[index].connected.as_mut();
                let session = client.and_then(|(_, client)| client.session.as_mut());
                Some(session.ok_or("This client is not in the game, so it holds no actors.")?)
            }
        };
        let world = session.as_mut().map_or(&mut self.server.world, |session| &mut session.world);
        match action {
            Action::Event(event) => world.fire_event(event, None, None),
            Action::Call { actor, function, args } => {
                let (id, slot, args) = act::prepare_call(world, actor, function, args)?;
                if world.player != Some(id) || world.is_server() {
                    world.dispatch(id, slot, args);
                } else if let Some(session) = session {
                    session.press(slot, args);
                }
            }
            Action::Set { path, to } => act::set(world, path, to)?,
            Action::Spawn { class, settings } => act::spawn(world, *class, settings)?,
            Action::Destroy(path) => world.destroy(act::held(world, path)?),
            Action::Link(_) | Action::Drop(_) => {
                return Err("The host plays on the server itself, so it has no link.".into());
            }
            _ => round::restart(world),
        }
        Ok(())
    }

    fn tracer(&mut self, machine: Machine) -> Option<&mut Tracer> {
        match machine {
            Machine::Server => Some(&mut self.server.world.trace),
            Machine::Client(index) => Some(self.seats[index].connected.as_mut()?.1.tracer()),
        }
    }

    /// Lets one machine work, and adds what it traces to the record.
    fn on<T>(&mut self, machine: Machine, work: impl FnOnce(&mut Self) -> T) -> T {
        let next_id = self.entries_ever;
        if let Some(tracer) = self.tracer(machine) {
            tracer.first_id = next_id;
        }
        let result = work(self);
        self.collect(machine);
        result
    }

    fn collect(&mut self, machine: Machine) {
        if let Some(tracer) = self.tracer(machine).filter(|tracer| !tracer.entries.is_empty()) {
            let entries = std::mem::take(&mut tracer.entries);
            self.stamp(machine, entries);
        }
    }

    fn stamp(&mut self, machine: Machine, entries: Vec<Entry>) {
        self.entries_ever += entries.len() as u64;
        let (tick, on) = (self.tick, self.name(machine).clone());
        let room = MAX_ENTRIES_AT_ONCE - self.record.entries.len();
        self.record.is_cut_short |= entries.len() >= room;
        let stamped = entries.into_iter().map(|entry| Entry { tick, on: on.clone(), ..entry });
        self.record.entries.extend(stamped.take(room));
    }
}

/// Takes a step that changes a client's controls, link or rules.
fn adjust(seat: &mut Seat, action: &Action, tick: u32, seed: u64) {
    match action {
        Action::Input { movement, aim, fire } => {
            seat.movement = movement.unwrap_or(seat.movement);
            seat.aim = aim.unwrap_or(seat.aim);
            seat.fire = fire.unwrap_or(seat.fire);
        }
        Action::Link(link) => (seat.up.quality, seat.down.quality) = (link.up, link.down),
        Action::Drop(Direction::Up) => seat.up.dropped_tick = Some(tick),
        Action::Drop(Direction::Down) => seat.down.dropped_tick = Some(tick),
        Action::Bot(plays) => {
            seat.bot = plays.then(|| Bot::new(seed ^ hash(&seat.name.to_lowercase())));
        }
        Action::Rules(changes) => {
            seat.rules.switch(changes);
            if let Some((_, client)) = &mut seat.connected {
                client.set_rules(seat.rules);
            }
        }
        _ => {}
    }
}
