use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};

use tempfile::NamedTempFile;
use ureq::http::Response;

pub fn replab(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_replab"));
    // Not the key of whoever runs the tests.
    command.env("REPLAB_KEY_FILE", concat!(env!("CARGO_TARGET_TMPDIR"), "/key"));
    command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Gives the exit status, standard output and standard error.
pub fn run(arguments: &[&str]) -> (i32, String, String) {
    let output = replab(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

pub fn scenario_file(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(contents.as_ref()).unwrap();
    file
}

#[cfg(unix)]
fn signal(child: &Child, name: &str) {
    let script = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

/// A command that runs beside a test, and ends with it.
pub struct Process(Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(command.stderr(Stdio::inherit()).spawn().unwrap())
    }

    /// Presses Ctrl-C, and gives its standard output.
    #[cfg(unix)]
    pub fn interrupt(mut self) -> String {
        signal(&self.0, "INT");
        std::io::read_to_string(self.0.stdout.take().unwrap()).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A running server, on a port of its own.
pub struct Replab {
    child: Child,
    /// Host and port.
    pub address: String,
}

impl Replab {
    pub fn start() -> Self {
        Self::start_with(&["--port", "0"])
    }

    pub fn with_level(scenario: &str) -> Self {
        let file = scenario_file(scenario);
        Self::start_with(&["serve", "--port", "0", "--level", file.path().to_str().unwrap()])
    }

    pub fn start_with(arguments: &[&str]) -> Self {
        Self::start_as(&mut replab(arguments))
    }

    pub fn start_as(command: &mut Command) -> Self {
        let mut server = Self { child: command.spawn().unwrap(), address: String::new() };
        let mut line = String::new();
        BufReader::new(server.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let (_, url) = line.split_once("http://").expect("no address was printed");
        server.address = url.trim().trim_end_matches('/').to_owned();
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    pub fn get(&self, path: &str, headers: &[(&str, &str)]) -> Response<Vec<u8>> {
        let config = ureq::config::Config::builder().http_status_as_error(false).proxy(None);
        let mut request = config.build().new_agent().get(self.url() + path);
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let read = |body: ureq::Body| body.into_with_config().read_to_vec().unwrap();
        request.call().unwrap().map(read)
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.get(path, &[]).into_body()).unwrap()
    }

    pub fn metric(&self, name: &str) -> Option<u64> {
        let metrics = self.text("metrics");
        metrics.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        signal(&self.child, name);
    }

    #[cfg(target_os = "linux")]
    pub fn peak_memory_kb(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let (_, rest) = status.split_once("VmHWM:").unwrap();
        rest.split_whitespace().next().unwrap().parse().unwrap()
    }

    /// Asks it to stop, and gives its log.
    #[cfg(unix)]
    pub fn stop(&mut self) -> String {
        self.signal("TERM");
        let (status, log) = self.finish();
        assert!(status.success(), "{log}");
        log
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }

    /// Waits for the end, and gives the exit status and standard error.
    pub fn finish(&mut self) -> (ExitStatus, String) {
        let mut errors = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        (self.child.wait().unwrap(), errors)
    }

    pub fn kill(&mut self) {
        self.child.kill().unwrap();
    }
}

impl Drop for Replab {
    fn drop(&mut self) {
        self.kill();
        if self.child.stderr.is_some() {
            let (_, errors) = self.finish();
            assert!(std::thread::panicking() || !errors.contains("panicked"), "{errors}");
        }
    }
}
