//! Telling each page how things stand.

use super::member::Member;
use super::presenter::Classroom;
use super::{LinkReport, Notice, Overview, Post, Postman, Room, Standing, Student, StudentId};
use crate::ConnectionId;
use crate::engine::TICKS_PER_SECOND;
use crate::game::pawn::life;

/// Even with no news. In a freeze this is how a page knows that its socket lives.
const STANDING_TICKS: u32 = 2 * TICKS_PER_SECOND;
const OVERVIEW_TICKS: u32 = TICKS_PER_SECOND / 2;

impl Room {
    pub(super) fn post_notices(&mut self, post: Postman) {
        let has_news = self.class.as_mut().is_some_and(|c| std::mem::take(&mut c.has_news));
        for (id, member) in &self.members {
            // Each on a tick of its own.
            let is_due = (u64::from(self.clock) + id.0).is_multiple_of(STANDING_TICKS.into());
            if let Some(socket) = member.page().filter(|_| has_news || member.has_news || is_due) {
                post(socket, Post::Notice(&Notice::Standing(self.standing(*id, member))));
            }
        }
        self.members.values_mut().for_each(|member| member.has_news = false);

        let refusal = self.class.as_mut().and_then(|class| class.refusal.take());
        let Some(class @ &Classroom { presenter: Some(presenter), .. }) = self.class.as_ref()
        else {
            return;
        };
        if let Some(why) = refusal {
            post(presenter, Post::Notice(&Notice::Refused(why)));
        }
        if has_news || self.clock.is_multiple_of(OVERVIEW_TICKS) {
            post(presenter, Post::Notice(&Notice::Overview(self.overview(class))));
        }
    }

    fn standing(&self, id: ConnectionId, member: &Member) -> Standing {
        let standing = Standing { link: link_report(member), ..Standing::default() };
        let Some(Classroom { is_frozen, inspection, poll, .. }) = &self.class else {
            return standing;
        };
        let watching = inspection.watching;
        Standing {
            is_class: true,
            is_frozen: *is_frozen,
            is_spotlit: watching.is_spotlit && watching.student == Some(StudentId(id.0)),
            ue5: self.server.world.rules.ue5,
            poll: poll.as_ref().map(|poll| poll.report()),
            vote: poll.as_ref().zip(member.key.as_ref()).and_then(|(poll, key)| poll.vote_of(key)),
            ..standing
        }
    }

    fn overview(&self, class: &Classroom) -> Overview {
        let world = &self.server.world;
        let student = |(id, member): (&ConnectionId, &Member)| {
            let pawn = self.server.pawn_of(*id);
            Student {
                id: StudentId(id.0),
                name: pawn.map(|pawn| world.name(pawn).to_string()).unwrap_or_default(),
                seat: pawn.map_or(0, |pawn| world.get(pawn, life::SEAT)),
                is_bot: member.is_bot(),
                is_away: member.held_until().is_some(),
                link: link_report(member),
            }
        };
        Overview {
            students: self.members.iter().map(student).collect(),
            is_frozen: class.is_frozen,
            is_locked: class.keys_inside.is_some(),
            has_damage: world.rules.damage,
            has_restart_plate: world.rules.restarts,
            lag: class.lag,
            poll: class.poll.as_ref().map(|poll| poll.report()),
        }
    }
}

fn link_report(&Member { round_trip_ms, given_lag, own_lag_ms, .. }: &Member) -> LinkReport {
    LinkReport { round_trip_ms, given_lag, own_lag_ms }
}
