//! The workload of ../README.md. It knows nothing about any replication engine.

pub const WARM_UP_TICKS: usize = 600;
pub const RUNS: usize = 5;
pub const RUN_TICKS: usize = 300;
pub const ACK_DELAY: usize = 3;

const MAX_SPEED: i32 = 20;
pub const RADIUS: i32 = 1600;
const DX: [i32; 8] = [20, 14, 0, -14, -20, -14, 0, 14];
const DY: [i32; 8] = [0, 14, 20, 14, 0, -14, -20, -14];
const AIM_STEP: [i8; 8] = [-4, -3, -2, -1, 1, 2, 3, 4];

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub pawns: usize,
    pub clients: usize,
    pub stride: usize,
    /// Every `stride`-th of this many pawns moves. With 0, nothing changes at all.
    pub movers_among: usize,
    pub culled: bool,
    pub wanders: bool,
    /// Of the square floor, in centimetres.
    pub side: u16,
}

const CLASS: Case = Case {
    name: "class",
    pawns: 32,
    clients: 32,
    stride: 1,
    movers_among: 32,
    culled: false,
    wanders: false,
    side: 6400,
};
pub const HALL: Case = Case { name: "hall", pawns: 256, clients: 256, movers_among: 256, ..CLASS };
pub const SPARSE: Case =
    Case { name: "sparse", pawns: 1024, clients: 64, stride: 20, movers_among: 1024, ..CLASS };
pub const IDLE: Case = Case { name: "idle", movers_among: 0, ..SPARSE };
pub const CULLED: Case = Case { name: "culled", culled: true, ..HALL };
const WANDER: Case = Case { name: "wander", wanders: true, ..CLASS };

pub const CASES: [Case; 6] = [CLASS, HALL, SPARSE, IDLE, CULLED, WANDER];

pub struct Rng(pub u32);

impl Rng {
    pub fn below(&mut self, n: u32) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0 % n
    }
}

#[derive(Clone, Copy)]
pub struct Pawn {
    pub x: u16,
    pub y: u16,
    pub aim: u8,
    pub health: u8,
    pub weapon: u8,
    pub flashlight: bool,
    dir: usize,
    velocity: [i32; 2],
}

impl Pawn {
    fn new(rng: &mut Rng, side: u16) -> Self {
        Self {
            x: rng.below(u32::from(side) + 1) as u16,
            y: rng.below(u32::from(side) + 1) as u16,
            aim: rng.below(256) as u8,
            health: 100,
            weapon: rng.below(4) as u8,
            flashlight: false,
            dir: rng.below(8) as usize,
            velocity: [0, 0],
        }
    }

    fn walk(&mut self, rng: &mut Rng, side: i32) {
        let (x, y) = (i32::from(self.x), i32::from(self.y));
        if rng.below(30) == 0 {
            self.dir = (self.dir + 1 + rng.below(7) as usize) % 8;
        }
        if !(0..=side).contains(&(x + DX[self.dir])) {
            self.dir = (12 - self.dir) % 8;
        }
        if !(0..=side).contains(&(y + DY[self.dir])) {
            self.dir = (8 - self.dir) % 8;
        }
        self.x = (x + DX[self.dir]) as u16;
        self.y = (y + DY[self.dir]) as u16;
    }

    fn wander(&mut self, rng: &mut Rng, side: i32) {
        for (position, speed) in [&mut self.x, &mut self.y].into_iter().zip(&mut self.velocity) {
            *speed = (*speed + rng.below(7) as i32 - 3).clamp(-MAX_SPEED, MAX_SPEED);
            if !(0..=side).contains(&(i32::from(*position) + *speed)) {
                *speed = -*speed;
            }
            *position = (i32::from(*position) + *speed) as u16;
        }
    }

    fn step(&mut self, rng: &mut Rng, case: Case) {
        if case.wanders {
            self.wander(rng, case.side.into());
        } else {
            self.walk(rng, case.side.into());
        }
        if rng.below(2) == 0 {
            self.aim = self.aim.wrapping_add_signed(AIM_STEP[rng.below(8) as usize]);
        }
        if rng.below(150) == 0 {
            self.health = 1 + (self.health + rng.below(99) as u8) % 100;
        }
        if rng.below(150) == 0 {
            self.weapon = (self.weapon + 1 + rng.below(3) as u8) % 4;
        }
        if rng.below(150) == 0 {
            self.flashlight = !self.flashlight;
        }
    }

    pub fn sees(&self, other: &Pawn) -> bool {
        let dx = i32::from(self.x) - i32::from(other.x);
        let dy = i32::from(self.y) - i32::from(other.y);
        dx * dx + dy * dy <= RADIUS * RADIUS
    }

    fn fields(&self) -> [u32; 6] {
        let Pawn { x, y, aim, health, weapon, flashlight, .. } = *self;
        [x.into(), y.into(), aim.into(), health.into(), weapon.into(), flashlight.into()]
    }
}

pub struct Workload {
    pub case: Case,
    pub pawns: Vec<Pawn>,
    pub actors: Vec<[u32; 2]>,
    /// The actor that the last step changed.
    pub bumped: Option<usize>,
    rng: Rng,
}

impl Workload {
    pub fn new(case: Case) -> Self {
        let mut rng = Rng(2463534242);
        let pawns = (0..case.pawns).map(|_| Pawn::new(&mut rng, case.side)).collect();
        let actors = (0..64).map(|_| [rng.below(1000), rng.below(1000)]).collect();
        Self { case, pawns, actors, bumped: None, rng }
    }

    pub fn moving(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.case.movers_among).step_by(self.case.stride)
    }

    pub fn step(&mut self) {
        for i in self.moving() {
            self.pawns[i].step(&mut self.rng, self.case);
        }
        self.bumped = None;
        if self.case.movers_among != 0 && self.rng.below(10) == 0 {
            let k = self.rng.below(128) as usize;
            self.actors[k / 2][k % 2] += 1;
            self.bumped = Some(k / 2);
        }
    }

    /// The checksum of what client 0 should hold now.
    pub fn checksum(&self) -> u32 {
        let relevant = self.pawns.iter().filter(|p| !self.case.culled || self.pawns[0].sees(p));
        checksum(relevant.map(Pawn::fields)).wrapping_add(checksum(self.actors.iter().copied()))
    }
}

pub fn checksum<const N: usize>(objects: impl Iterator<Item = [u32; N]>) -> u32 {
    let mix = |h: u32, field: u32| {
        let h = (h ^ field).wrapping_mul(16777619);
        h ^ (h >> 15)
    };
    objects.map(|fields| fields.into_iter().fold(2166136261, mix)).fold(0, u32::wrapping_add)
}
