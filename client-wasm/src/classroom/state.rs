//! The presenter's state, which every part of the page shares, and the socket that feeds it.

use std::rc::Rc;

use replab_engine::Level;
use replab_room::{Message, Notice, Order, Overview, SceneReport, Student, StudentId, Watching};
use replab_scenario::Scenario;

use super::storage::{self, SavedClassroom};
use crate::dom::*;
use crate::room::{Room, Socket, SocketEvent, Status};

/// The server's world and the watched student's, as each reported it at one moment.
#[derive(Clone, Default)]
pub struct Reports {
    pub server: SceneReport,
    pub student: Option<SceneReport>,
}

/// A handle, to be copied into whatever needs it.
#[derive(Clone, Copy)]
pub struct PresenterState {
    pub classroom: RwSignal<SavedClassroom>,
    /// For its classes, which say what is replicated.
    pub level: StoredValue<Level>,
    pub status: RwSignal<Status>,
    pub overview: RwSignal<Overview>,
    pub reports: RwSignal<Reports>,
    pub watching: RwSignal<Watching>,
    pub hides_names: RwSignal<bool>,
    /// The lesson that was last put to the vote, as a share link has it, unless it is a stock one.
    pub own_lesson: RwSignal<Option<String>>,
    /// Why the last thing that was asked could not be done.
    pub notice: RwSignal<Option<String>>,
    socket: StoredValue<Option<Rc<Socket>>, LocalStorage>,
}

impl PresenterState {
    pub fn connect(room: &Room, classroom: SavedClassroom, build_id: &str) -> Self {
        let presenter = Self {
            classroom: RwSignal::new(classroom),
            level: StoredValue::new(replab_scenario::arena()),
            status: RwSignal::default(),
            overview: RwSignal::default(),
            reports: RwSignal::default(),
            watching: RwSignal::default(),
            hides_names: RwSignal::default(),
            own_lesson: RwSignal::default(),
            notice: RwSignal::default(),
            socket: StoredValue::new_local(None),
        };
        let address = room.socket_address(build_id, ("present", ""));
        let socket = Socket::open(address, move |_, event| untrack(|| presenter.handle(event)));
        presenter.socket.set_value(Some(socket));
        presenter
    }

    fn handle(self, event: SocketEvent) {
        match event {
            SocketEvent::Opened => self.open(),
            SocketEvent::Notice(Notice::Overview(overview)) => {
                self.overview.set(overview);
                if self.watching.get().student.is_some() && self.watched().is_none() {
                    self.watch(Watching::default());
                }
            }
            SocketEvent::Notice(Notice::SceneReports { server, student }) => {
                let student = student.filter(|(id, _)| Some(*id) == self.watching.get().student);
                let student = student.and_then(|(_, packed)| SceneReport::unpack(&packed));
                self.reports.set(Reports {
                    server: SceneReport::unpack(&server).unwrap_or_default(),
                    student,
                });
            }
            SocketEvent::Notice(Notice::Refused(why)) => self.notice.set(Some(why)),
            SocketEvent::Notice(_) | SocketEvent::Packet(_) => {}
        }
    }

    /// The server may have restarted, and then this is what brings the classroom's level back.
    fn open(self) {
        let level = self.classroom.read().level.clone();
        let scenario = level.as_deref().and_then(|text| Scenario::parse(text).ok());
        self.level
            .set_value(scenario.map_or_else(replab_scenario::arena, |scenario| scenario.level));
        self.order(Order::Open { level });
        self.order(Order::Watch(self.watching.get()));
    }

    pub fn order(self, order: Order) {
        let token = self.classroom.read_untracked().token.clone();
        self.with_socket(|socket| socket.send(&Message::Order { token, order }));
    }

    pub fn change_level(self, level: Option<String>) -> Result<(), String> {
        level.as_deref().map(storage::level_title).transpose()?;
        self.classroom.write().level = level;
        self.watching.set(Watching::default());
        self.open();
        self.classroom.read().save()
    }

    pub fn watch(self, watching: Watching) {
        if self.watching.get_untracked().student != watching.student {
            self.reports.write().student = None;
        }
        self.watching.set(watching);
        self.order(Order::Watch(watching));
    }

    pub fn watch_student(self, student: Option<StudentId>) {
        self.watch(Watching { student, ..Watching::default() });
    }

    pub fn student(self, id: StudentId) -> Option<Student> {
        self.overview.read().students.iter().find(|student| student.id == id).cloned()
    }

    pub fn watched(self) -> Option<Student> {
        self.student(self.watching.get().student?)
    }

    /// What the projector may call the player in that seat.
    pub fn shown_name(self, name: &str, seat: u32) -> String {
        match name {
            "" => "Joining…".into(),
            _ if self.hides_names.get() => format!("Player {}", seat + 1),
            name => name.into(),
        }
    }

    pub fn tick(self) {
        self.with_socket(|socket| {
            socket.tick();
            if *self.status.read_untracked() != socket.status() {
                self.status.set(socket.status());
            }
        });
    }

    pub fn rejoin(self) {
        self.with_socket(Socket::rejoin);
    }

    fn with_socket(self, act: impl FnOnce(&Socket)) {
        if let Some(socket) = self.socket.get_value() {
            act(&socket);
        }
    }
}
