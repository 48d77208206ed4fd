//! The timeline's content: a lane for each machine, with arrows for the packets that bring news.

use super::Mark;
use crate::{Direction, Lab};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    InFlight,
    Arrived,
    Lost,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arrow {
    pub client: usize,
    pub direction: Direction,
    pub sent: u32,
    pub arrives: u32,
    pub fate: Fate,
    pub is_resend: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// The weightiest of each machine and tick.
    pub marks: Vec<Mark>,
    pub arrows: Vec<Arrow>,
}

impl Lab {
    /// What happened in this many ticks up to now.
    pub fn chart(&self, ticks: u32) -> Chart {
        let (ticks, mut chart) = (self.tick().saturating_sub(ticks)..self.tick(), Chart::default());
        for mark in self.journal.marks(ticks.clone()).filter(|mark| mark.weight > 0) {
            let same_tick =
                chart.marks.iter_mut().rev().take_while(|other| other.tick == mark.tick);
            match same_tick.into_iter().find(|other| other.on == mark.on) {
                Some(other) if mark.weight >= other.weight => *other = mark.clone(),
                Some(_) => {}
                None => chart.marks.push(mark.clone()),
            }
        }
        for transmission in
            self.journal.transmissions(ticks).filter(|transmission| transmission.is_news)
        {
            let mut departures =
                self.journal.marks(transmission.first_sent..transmission.first_sent + 1);
            let arrow = Arrow {
                client: transmission.client,
                direction: transmission.direction,
                sent: transmission.sent,
                arrives: transmission.arrives,
                fate: Fate::of(transmission.is_lost, transmission.arrives, self.tick()),
                is_resend: transmission.is_resend(),
            };
            if departures.any(|mark| mark.weight > 0) && chart.arrows.last() != Some(&arrow) {
                chart.arrows.push(arrow);
            }
        }
        chart
    }
}

impl Fate {
    pub(crate) fn of(is_lost: bool, arrives: u32, now: u32) -> Self {
        match (is_lost, arrives < now) {
            (true, _) => Self::Lost,
            (false, true) => Self::Arrived,
            (false, false) => Self::InFlight,
        }
    }
}
